"""Saved games: the graphs' part of one, and the service that saves and loads."""

"""Wireplay: a 2D game engine whose gameplay is node graphs."""

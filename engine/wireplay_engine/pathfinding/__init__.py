"""Paths over a grid of cells."""

"""Graphs as SVG and PNG files, with no window, and their differences as those or in words."""

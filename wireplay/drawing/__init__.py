"""Graphs and their differences as SVG and PNG files, with no window."""

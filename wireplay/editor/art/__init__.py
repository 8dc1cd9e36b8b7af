"""Importing files, and the pictures and thumbnails that panels show of them."""

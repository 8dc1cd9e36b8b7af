"""Painting maps in the viewport, the Tiles panel, and the tab of a tileset. Start at `session`."""

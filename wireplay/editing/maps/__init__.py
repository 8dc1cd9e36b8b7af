"""Editing Tiled's maps and tilesets, XML or JSON. Start at `elements`.

A command takes a `Change` and a file's key, as those on scenes do. It rewrites only what it
concerns, so whatever else Tiled has put in the file stays, to the byte.
"""

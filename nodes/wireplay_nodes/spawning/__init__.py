"""Spawning and destroying prefabs in machine code, as objects that exist only as rows."""

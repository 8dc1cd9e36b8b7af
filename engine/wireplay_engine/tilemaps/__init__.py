"""Maps made in Tiled. Start at `tile_map.py`. The reader loads with the first map."""

"""Maps made in Tiled. Start at `tile_map.py`; pytiled-parser loads with the first map."""

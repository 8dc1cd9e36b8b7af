"""A game's folder: its settings, Python modules, graphs, scenes and prefabs."""

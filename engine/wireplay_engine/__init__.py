"""Scenes, objects, components and their lifecycle. It knows nothing of graphs."""

"""The workings of tile maps."""

from wireplay_engine.tilemaps.model import Map
from wireplay_engine.tilemaps.tile_map import TileMap


def map_of(component: TileMap) -> Map:
    return component._loaded()


def read_again(component: TileMap) -> None:
    """Its file has changed. Tiles that were set since it was loaded are dropped."""
    component._map = None
    component._reshape()

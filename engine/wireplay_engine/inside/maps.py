"""The workings of tile maps."""

from wireplay_engine.tilemaps.model import Map
from wireplay_engine.tilemaps.tile_map import TileMap


def map_of(component: TileMap) -> Map:
    return component._loaded()


def read_again(component: TileMap) -> None:
    """Its file has changed. Tiles that were set since it was loaded are dropped."""
    component._map = None
    component._reshape()


def files_of(component: TileMap) -> list[str]:
    """The paths that its map was read from."""
    documents = component._map.documents if component._map else ()
    return [path for path in (component.file, component._fields.tileset, *documents) if path]


def follow_files(component: TileMap) -> None:
    """Its files have changed, in a game. The tiles that the game has set stay."""
    from wireplay_engine.tilemaps.respawning import respawn

    if (old := component._map) is None:
        return
    component._source = (component._source[0], None)  # which its fields cannot equal
    new = component._loaded()
    component._reshape()
    if component._awake and component._gate.plays:
        respawn(component, old, new)

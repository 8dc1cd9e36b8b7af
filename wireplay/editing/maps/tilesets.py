"""A tileset as an editor shows it, and the commands on its tiles' collision and properties."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from wireplay.editing.maps.elements import TiledElement, Value
from wireplay.editing.maps.files import editing, parse, path_from, refusing_damage, texts_of
from wireplay.editing.maps.terrain import WangSet, wang_sets_of
from wireplay.editing.scenes.change import Change
from wireplay_engine.files.assets import beside
from wireplay_engine.tilemaps.model import TILE_BITS, Map, Tile
from wireplay_engine.tilemaps.tilesets import Tilesets
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

# Corners, as parts of a tile's size.
FORMS: dict[str, list[tuple[float, float]]] = {
    "Top half": [(0, 0), (1, 0), (1, 0.5), (0, 0.5)],
    "Bottom half": [(0, 0.5), (1, 0.5), (1, 1), (0, 1)],
    "Slope up": [(0, 1), (1, 0), (1, 1)],
    "Slope down": [(0, 0), (1, 1), (0, 1)],
    "Ceiling up": [(0, 0), (1, 0), (0, 1)],
    "Ceiling down": [(0, 0), (1, 0), (1, 1)],
}
_COLLECTION_COLUMNS = 6


class TilesetAddress(NamedTuple):
    """A tileset's own file, or a map and the tileset's place among those that it has."""

    key: str
    place: int | None = None


@dataclass
class Tileset:
    """`tiles` are by id, from 0. A map adds `first` to that."""

    home: TilesetAddress
    name: str
    first: int
    columns: int
    tiles: dict[int, Tile]
    wang_sets: list[WangSet]
    element: TiledElement

    def outlines(self, tile: int) -> list[list[Vec2]]:
        """The corners of each of a tile's collision shapes. An ellipse has those of its box."""
        return [_corners(it) for it in _shapes(_tile(self.element, tile))]


def tilesets_in(change: Change, key: str, top: TiledElement | None = None) -> list[Tileset]:
    """A tileset's file has one. Of a map's, those that cannot be read are left out."""
    top = top or parse(change.text(key), key)
    if top.kind != "map":
        return [_described(change, TilesetAddress(key), top, 1)]
    found = []
    for place, element in enumerate(top.children("tileset")):
        with suppress(Refusal), refusing_damage(key):  # loading the map reports it
            home, first = TilesetAddress(key, place), int(element.get("firstgid"))
            if source := element.get("source"):
                home = TilesetAddress(change.key_of(beside(key, source), ""))
                element = parse(change.text(home.key), home.key)
            found.append(_described(change, home, element, first))
    return found


def tileset_at(change: Change, home: TilesetAddress) -> Tileset:
    found = next((it for it in tilesets_in(change, home.key) if it.home == home), None)
    if found is None:
        raise Refusal("that tileset is no longer there")
    return found


def _described(change: Change, home: TilesetAddress, element: TiledElement, first: int) -> Tileset:
    reader = Tilesets(change.project.root, home.key, Map(), texts_of(change))
    with refusing_damage(home.key):
        node = reader.read(home.key, "tileset" if home.place is None else "map")
        node = node if home.place is None else node["tilesets"][home.place]
        tiles = dict(sorted(reader.tiles_of(node, range(TILE_BITS), home.key).items()))
        columns = len({it.source[0] for it in tiles.values()}) if node.get("image") else 0
        name = str(element.get("name")) or home.key.rpartition("/")[2]
        sets = wang_sets_of(element, first)
    return Tileset(home, name, first, columns or _COLLECTION_COLUMNS, tiles, sets, element)


@contextmanager
def editing_tileset(change: Change, home: TilesetAddress) -> Iterator[TiledElement]:
    with editing(change, home.key) as top:
        yield top if home.place is None else top.children("tileset")[home.place]


def set_collision(change: Change, home: TilesetAddress, tiles: Collection[int], form: str) -> None:
    """One of `FORMS`, "Solid", "Never", or "As its layer", which takes both kinds of mark out."""
    known = tileset_at(change, home).tiles
    if missing := set(tiles) - known.keys():
        raise Refusal(f"the tileset has no tile {min(missing)}")
    with _editing_tiles(change, home, tiles) as elements:
        for element in elements:
            element.set_property("collision", {"Solid": True, "Never": False}.get(form))
            for group in element.children("objectgroup"):
                element.remove(group)
            if form in FORMS:
                size = known[int(element.get("id"))].size
                _add_shape(element, [size * corner for corner in FORMS[form]])


def set_outline(
    change: Change, home: TilesetAddress, tile: int, index: int | None, corners: Sequence[Vec2]
) -> None:
    """Changes one of a tile's shapes, or with no index adds one. No corners remove it."""
    if 0 < len(set(corners)) < 3:
        raise Refusal("a shape needs three corners")
    with _editing_tiles(change, home, [tile]) as (element,):
        shapes = _shapes(element)
        if index is None:
            _add_shape(element, corners)
        elif not 0 <= index < len(shapes):
            raise Refusal("that shape is no longer there")
        elif corners:
            _set_corners(shapes[index], corners)
        else:
            (group,) = element.children("objectgroup")
            group.remove(shapes[index])
            if len(shapes) == 1:
                element.remove(group)


def set_property(
    change: Change, home: TilesetAddress, tiles: Collection[int], name: str, value: Value
) -> None:
    """None takes it out. "class" is the tile's Class, and "prefab" takes a key."""
    if isinstance(value, str) and not value.isprintable():
        raise Refusal("a map cannot hold control characters")
    with _editing_tiles(change, home, tiles) as elements:
        for element in elements:
            if name == "class":  # only Tiled 1.9 calls it that in its files
                element.set("class" if element.get("class") else "type", value or None)
            elif name == "prefab" and isinstance(value, str):
                element.set_property(name, path_from(home.key, value), "file")
            else:
                element.set_property(name, value)


@contextmanager
def _editing_tiles(
    change: Change, home: TilesetAddress, tiles: Collection[int]
) -> Iterator[list[TiledElement]]:
    """A tile is in the file only while there is something to say of it."""
    with editing_tileset(change, home) as tileset:
        known = {int(it.get("id")): it for it in tileset.children("tile")}
        present = [*sorted(known), -1]
        for tile in sorted(set(tiles) - known.keys()):
            later = present[bisect(present, tile, hi=len(present) - 1)]
            known[tile] = tileset.add("tile", known.get(later), id=tile)
        yield (elements := [known[it] for it in dict.fromkeys(tiles)])
        for element in elements:
            if element.is_only("id"):
                tileset.remove(element)


def _tile(tileset: TiledElement, tile: int) -> TiledElement | None:
    return next((it for it in tileset.children("tile") if int(it.get("id")) == tile), None)


def _shapes(tile: TiledElement | None) -> list[TiledElement]:
    groups = tile.children("objectgroup") if tile else []
    return [shape for group in groups for shape in group.children("object")]


def _corners(shape: TiledElement) -> list[Vec2]:
    width, height = shape.number("width"), shape.number("height")
    box = [Vec2(0.0, 0.0), Vec2(width, 0.0), Vec2(width, height), Vec2(0.0, height)]
    origin, degrees = Vec2(shape.number("x"), shape.number("y")), shape.number("rotation")
    return [origin + corner.rotated(degrees) for corner in shape.shape()[1] or box]


def is_box(corners: Sequence[Vec2]) -> bool:
    sides = [corner - corners[index - 1] for index, corner in enumerate(corners)]
    has_two_of_each = all(len({corner[axis] for corner in corners}) == 2 for axis in (0, 1))
    return len(corners) == 4 and has_two_of_each and all(bool(x) != bool(y) for x, y in sides)


def _add_shape(tile: TiledElement, corners: Sequence[Vec2]) -> None:
    if (collision := tile.property_named("collision")) and not collision.is_on("value"):
        tile.remove(collision)
    groups = tile.children("objectgroup") or [tile.add("objectgroup", draworder="index")]
    number = max((int(it.number("id")) for it in _shapes(tile)), default=0) + 1
    _set_corners(groups[0].add("object", id=number), corners)


def _set_corners(shape: TiledElement, corners: Sequence[Vec2]) -> None:
    kind, origin, size = shape.shape()[0], corners[0], None
    if is_box(corners) and kind != "polyline":
        origin = min(corners)
        size = max(corners) - origin
        shape.set_shape(kind if kind == "ellipse" else "")
    else:
        shape.set_shape(kind if kind == "polyline" else "polygon", [it - origin for it in corners])
    if shape.number("rotation"):
        shape.set("rotation", 0)
    for name, value in zip(("x", "y"), origin, strict=True):
        shape.set(name, float(value))
    for name, side in zip(("width", "height"), size or (0, 0), strict=True):
        if side or shape.number(name):
            shape.set(name, float(side))

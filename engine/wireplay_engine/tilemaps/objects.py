"""Tiled's objects and properties, in the engine's terms."""

from __future__ import annotations

import math
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any

import pytiled_parser
from pytiled_parser import tiled_object

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.polygons import convex_parts
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import beside, unsupported
from wireplay_engine.tilemaps.model import TILE_BITS, MapObject, Properties, Shape, Tile
from wireplay_engine.world.values import Color, Vec2

_ELLIPSE_POINTS = 16
_LINE_WIDTH = 1.0
_SETTINGS: dict[str, tuple[type, str]] = {
    "collision": (bool, "bool"),
    "one_way": (bool, "bool"),
    "trigger": (bool, "bool"),
    "fit_collider": (bool, "bool"),
    "physics_layer": (str, "string"),
    "prefab": (str, "file"),
    "draw_layer": (int, "int"),
}


def color_of(color: Any) -> Color:
    return Color(*(part / 255 for part in color))


def properties_of(owner: Any, path: str) -> Properties:
    """Files become paths from the project folder."""
    properties: Properties = {}
    for name, value in (owner.properties or {}).items():
        if isinstance(value, PurePath):
            value = "" if value == Path() else beside(path, value)
        elif isinstance(value, pytiled_parser.Color):
            value = color_of(value)
        if name in _SETTINGS and not isinstance(value, _SETTINGS[name][0]):
            raise GameError(f'the property "{name}" must have the type {_SETTINGS[name][1]}')
        properties[name] = value
    return properties


def label(found: Any) -> str:
    return f'object {found.id} ("{found.name}")' if found.name else f"object {found.id}"


def _placed(found: Any, points: list[Any]) -> list[Vec2]:
    origin = checked_vector(f"the position of {label(found)}", found.coordinates)
    degrees = checked(f"the rotation of {label(found)}", found.rotation)
    return [origin + Vec2(*point).rotated(degrees) for point in points]


def _corners(found: Any) -> list[Vec2]:
    width, height = found.size
    if isinstance(found, tiled_object.Polygon | tiled_object.Polyline):
        return _placed(found, found.points)
    if isinstance(found, tiled_object.Ellipse):
        turns = [math.tau * index / _ELLIPSE_POINTS for index in range(_ELLIPSE_POINTS)]
        ring = [((1 + math.cos(it)) * width / 2, (1 + math.sin(it)) * height / 2) for it in turns]
        return _placed(found, ring)
    if not width and not height:
        return _placed(found, [(0, 0)])
    return _placed(found, [(0, 0), (width, 0), (width, height), (0, height)])


def shapes_of(found: Any, path: str) -> list[Shape]:
    """What an object collides as. Points, text and tile objects do not."""
    corners, (width, height) = _corners(found), found.size
    if len(corners) == 1 or isinstance(found, tiled_object.Text | tiled_object.Tile):
        return []
    try:
        if isinstance(found, tiled_object.Polyline):
            parts = []
            for start, end in pairwise(corners):
                if start != end:
                    side = (end - start).normalized().rotated(90) * _LINE_WIDTH
                    side = -side if side.y < 0 else side
                    parts += convex_parts([start, end, end + side, start + side])
        elif isinstance(found, tiled_object.Ellipse) and width == height:
            parts = [Convex(_placed(found, [(width / 2, height / 2)]), width / 2)]
        else:
            parts = convex_parts(corners)
    except GameError as error:
        raise GameError(f"{label(found)}: {error}") from None
    return [Shape(part, properties_of(found, path)) for part in parts]


def object_of(found: Any, path: str, tiles: dict[int, Tile], layer_prefab: str) -> MapObject:
    size, number = Vec2(*map(float, found.size)), getattr(found, "gid", 0)
    properties, anchor = properties_of(found, path), Vec2(0.0, 0.0)
    if number:
        if number & TILE_BITS not in tiles:
            raise GameError(f"{label(found)} uses tile {number & TILE_BITS}, which no tileset has")
        tile = tiles[number & TILE_BITS]
        size, anchor = size if size.x else tile.size, tile.anchor
        properties = tile.properties | properties
    (center,) = _placed(found, [size * (Vec2(0.5, 0.5) - anchor)])
    prefab = properties.pop("prefab", layer_prefab)
    if number and not prefab and found.rotation:
        raise unsupported(f"{label(found)}: turned tile objects are", "give it a prefab")
    for name, value in properties.items():
        if prefab and isinstance(value, str) and value.startswith("\0"):
            what = f'{label(found)}: "{name}" is a property of type {value[1:]}, which is'
            raise unsupported(what, "use a bool, int, float, string, color or file")
    return MapObject(
        found.id,
        found.name,
        center,
        size,
        float(found.rotation),
        [center] if number else _corners(found),
        number,
        found.visible,
        prefab,
        properties,
    )

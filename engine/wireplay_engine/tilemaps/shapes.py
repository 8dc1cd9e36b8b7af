"""The outlines of Tiled's objects, and the convex shapes that they collide as."""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import combinations, pairwise

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.polygons import convex_parts
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import Node, unsupported
from wireplay_engine.tilemaps.lattices import Isometric, Lattice
from wireplay_engine.world.values import Vec2

_ELLIPSE_POINTS = 16
_LINE_WIDTH = 1.0
_MOST_POINTS = 1024
_MOST_CROSSINGS = 256

Edge = tuple[Vec2, Vec2]  # the upper end first


def label(node: Node) -> str:
    number = f"object {node.get('id', 0)}"
    return f'{number} ("{node["name"]}")' if node.get("name") else number


def size_of(node: Node) -> Vec2:
    size = float(node.get("width", 0)), float(node.get("height", 0))
    return checked_vector(f"the size of {label(node)}", size)


def rotation_of(node: Node) -> float:
    return checked(f"the rotation of {label(node)}", float(node.get("rotation", 0)))


def placed(node: Node, lattice: Lattice, points: list[Vec2], is_flat: bool = True) -> list[Vec2]:
    """Points of an object, in the map. What `is_flat` lies on the ground of an isometric one."""
    position = float(node.get("x", 0)), float(node.get("y", 0))
    origin = lattice.project(checked_vector(f"the position of {label(node)}", position))
    if is_flat:
        points = [lattice.project(point) - lattice.project(Vec2()) for point in points]
    degrees = rotation_of(node)
    return [origin + point.rotated(degrees) for point in points]


def corners_of(node: Node) -> list[Vec2]:
    """From the object's position, before it is turned."""
    width, height = size_of(node)
    if points := node.get("polygon") or node.get("polyline"):
        name = f"a point of {label(node)}"
        return [checked_vector(name, (float(it["x"]), float(it["y"]))) for it in points]
    if not width and not height:
        return [Vec2(0.0, 0.0)]
    if node.get("ellipse"):
        turns = [math.tau * index / _ELLIPSE_POINTS for index in range(_ELLIPSE_POINTS)]
        return [
            Vec2((1 + math.cos(it)) * width / 2, (1 + math.sin(it)) * height / 2) for it in turns
        ]
    return [Vec2(0.0, 0.0), Vec2(width, 0.0), Vec2(width, height), Vec2(0.0, height)]


def convexes_of(node: Node, lattice: Lattice) -> list[Convex]:
    """Points, text, tile objects and whatever has no area give none."""
    corners, (width, height) = placed(node, lattice, corners_of(node)), size_of(node)
    if len(corners) == 1 or node.get("text") or node.get("gid"):
        return []
    try:
        if node.get("capsule"):
            raise unsupported("capsule shapes are", "use a rectangle, an ellipse or a polygon")
        if node.get("polyline"):
            return [part for ends in pairwise(corners) for part in _filled(_widened(*ends))]
        if node.get("ellipse") and width == height and not isinstance(lattice, Isometric):
            return [Convex(placed(node, lattice, [Vec2(width / 2, height / 2)]), abs(width) / 2)]
        return _filled(corners)
    except GameError as error:
        raise GameError(f"{label(node)}: {error}") from None


def _widened(start: Vec2, end: Vec2) -> list[Vec2]:
    side = (end - start).normalized().rotated(90) * _LINE_WIDTH
    side = -side if side.y < 0 else side
    return [start, end, end + side, start + side]


def _filled(outline: list[Vec2]) -> list[Convex]:
    try:
        return convex_parts(outline)
    except GameError:  # drawn by hand: flat, or long, or across itself
        return _trapezoids(outline)


def _trapezoids(outline: list[Vec2]) -> list[Convex]:
    """Covers what Tiled fills: the points that have an odd number of edges to their left."""
    if len(outline) > _MOST_POINTS:
        raise GameError(f"a polygon has at most {_MOST_POINTS} points, not {len(outline)}")
    sides = pairwise([*outline, outline[0]])
    edges = [(a, b) if a.y < b.y else (b, a) for a, b in sides if a.y != b.y]
    crossings = {y for pair in combinations(edges, 2) if (y := _crossing(*pair)) is not None}
    if len(crossings) > _MOST_CROSSINGS:
        raise GameError(f"a polygon crosses itself at most {_MOST_CROSSINGS} times")
    parts: list[Convex] = []
    tops: dict[tuple[Edge, ...], float] = {}  # of the trapezoids that have not ended
    levels = sorted(crossings | {point.y for point in outline})
    for top, bottom in pairwise([*levels, math.inf]):
        across = [edge for edge in edges if edge[0].y <= top and bottom <= edge[1].y]
        across.sort(key=lambda edge: _x_at(edge, (top + bottom) / 2))
        pairs = [tuple(across[index : index + 2]) for index in range(0, len(across), 2)]
        going_on = {pair: tops.pop(pair, top) for pair in pairs}
        for (left, right), start in tops.items():
            corners = ((left, start), (right, start), (right, top), (left, top))
            with suppress(GameError):  # it has no area
                parts += convex_parts([(round(_x_at(edge, y), 9), y) for edge, y in corners])
        tops = going_on
    return parts


def _x_at(edge: Edge, y: float) -> float:
    start, end = edge
    return start.x + (end.x - start.x) * (y - start.y) / (end.y - start.y)


def _crossing(first: Edge, second: Edge) -> float | None:
    """The height at which two edges cross."""
    top, bottom = max(first[0].y, second[0].y), min(first[1].y, second[1].y)
    if top >= bottom:
        return None
    above, below = (_x_at(first, y) - _x_at(second, y) for y in (top, bottom))
    return top + (bottom - top) * above / (above - below) if above * below < -1e-12 else None

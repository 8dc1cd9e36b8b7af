"""What casts shadows: the outer edges of colliders and solid tiles, in their object's space.

An edge is a pair of complex numbers, and goes clockwise round what is solid.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.physics.outline import Outline, Surface
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.collision import Key, Terrain

if TYPE_CHECKING:
    from wireplay_engine.physics.collider import Collider
    from wireplay_engine.physics.geometry import Bounds, Point
    from wireplay_engine.tilemaps.tile_map import TileMap

_NO_EDGES = np.zeros((0, 2), complex)
_STEP = 256  # of the part of a map that is worked out, so that a moving light seldom needs more
_MOST_AREAS = 8  # as each camera has its own
_FINE = 1024  # steps in a unit, within which two edges meet

Edges = dict[str, Array]  # by physics layer


class ColliderOccluder:
    def __init__(self, collider: Collider) -> None:
        self._collider = collider
        self._made_of: object = None
        self._edges: Edges = {}

    def near(self, bounds: Bounds) -> Edges:
        it = self._collider
        made_of = it.shape, it.size, it.radius, list(it.points), it.offset, it.layer, it.trigger
        if made_of != self._made_of:
            self._made_of, self._edges = made_of, {}
            with suppress(GameError):  # the next step reports it
                self._edges = _edges_of(it._outlines())
        return self._edges


class MapOccluder:
    """It has a `Terrain` of its own, since physics must not miss an edit of the map's."""

    _terrain: Terrain

    def __init__(self, tile_map: TileMap) -> None:
        self._map = tile_map
        self._made_of: object = None
        self._known: deque[tuple[Array, Edges]] = deque(maxlen=_MOST_AREAS)

    def near(self, bounds: Bounds) -> Edges:
        self._follow_the_tiles()
        origin, _, scale = self._map.game_object._world()
        low, high = np.sort((np.reshape(bounds, (2, 2)) - origin) / scale, axis=0) / _STEP
        area = np.concatenate([np.floor(low), np.ceil(high)]) * _STEP
        for known, by_layer in self._known:
            if (area[:2] >= known[:2]).all() and (area[2:] <= known[2:]).all():
                return by_layer
        is_near = (self._boxes[:, :2] <= area[2:]) & (self._boxes[:, 2:] >= area[:2])
        by_layer = _edges_of(
            self._outlines[row] for row in np.flatnonzero(is_near.all(axis=1)).tolist()
        )
        self._known.append((area, by_layer))
        return by_layer

    def _follow_the_tiles(self) -> None:
        made_of = tiled, layer = self._map._loaded(), self._map.physics_layer
        edits = self._terrain.edits() if made_of == self._made_of else None
        if edits is None:
            self._made_of, self._terrain = made_of, Terrain(tiled, Surface(layer))
            self._rows: dict[Key, int] = {}
            self._outlines: list[Outline] = []
            self._boxes = np.zeros((0, 4))
            self._known.clear()
            edits = [], self._terrain.outlines()
        dropped, added = edits
        if dropped or added:
            self._known.clear()
        for key in dropped:
            self._boxes[self._rows.pop(key)] = np.nan
        if added:
            self._rows |= {key: row for row, key in enumerate(added, len(self._outlines))}
            self._outlines += added.values()
            boxes = [outline.convex.bounds() for outline in added.values()]
            self._boxes = np.concatenate([self._boxes, boxes])
        if len(self._outlines) > 2 * len(self._rows) + 1000:  # most are dropped ones
            self._made_of = None


def _edges_of(outlines: Iterable[Outline]) -> Edges:
    by_layer: dict[str, list[Sequence[Point]]] = defaultdict(list)
    for convex, surface, _ in outlines:
        if not surface.trigger:
            by_layer[surface.layer].append(convex.rim()[:: 2 if convex.radius else 1])
    return {layer: outer_edges(polygons) for layer, polygons in by_layer.items()}


def outer_edges(polygons: Iterable[Sequence[Point]]) -> Array:
    """Where two polygons meet, their edges cancel. Those that go on in a line become one."""
    lines: dict[tuple[complex, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for polygon in polygons:
        corners = [complex(*point) for point in polygon]
        for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
            if abs(end - start) > 1e-6:
                way = (end - start) / abs(end - start)
                if way.real and way.imag:
                    way = complex(round(way.real, 9), round(way.imag, 9))
                way = way if (way.real, way.imag) > (0, 0) else -way
                first, last = start / way * _FINE, end / way * _FINE
                steps = lines[way, round(first.imag)]
                steps[round(first.real)] += 1
                steps[round(last.real)] -= 1
    edges = []
    for (way, aside), steps in lines.items():
        level, since = 0, 0
        for at, step in sorted(steps.items()):
            before, level = level, level + step
            if (before > 0, before < 0) != (level > 0, level < 0):
                if before:
                    ends = complex(since, aside) * way, complex(at, aside) * way
                    edges.append(ends if before > 0 else ends[::-1])
                since = at
    return np.array(edges) / _FINE if edges else _NO_EDGES

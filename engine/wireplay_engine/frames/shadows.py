"""Finds the edges of colliders and solid tiles that cast a light's shadows.

It reads the physics world and never syncs it, as that would change the run. An edge is a row of
two points, and goes clockwise round what is solid.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.grid import touching
from wireplay_engine.physics.outline import Outline, Surface
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.collision import Terrain
from wireplay_engine.tilemaps.painting import MapPainter
from wireplay_engine.tilemaps.tile_map import TileMap

if TYPE_CHECKING:
    from wireplay_engine.physics.geometry import Point
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.rendering.camera import Light
    from wireplay_engine.scene.scene import Scene

_SLACK = 64.0  # for a collider that is drawn between two steps
_NO_EDGES = np.zeros((0, 2), complex)

Rims = dict[str, Array]  # by physics layer: pairs of complex numbers, in the object's own space


class Casters:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[PhysicsPart, tuple[object, Rims]] = {}

    def edges(
        self, world: dict[str, Array], lamps: Array, lights: Collection[Light]
    ) -> list[Array]:
        """For each light, those that it is behind, around its own position."""
        if not lights:
            return []
        layers = {layer for light in lights for layer in light.blocked_by}
        centers, reach = lamps[:, 0, :2], lamps[:, 0, 2:3] + _SLACK
        bounds = *(centers - reach).min(axis=0).tolist(), *(centers + reach).max(axis=0).tolist()
        if len(self._known) > 2 * len(parts := self._parts_near(bounds, layers)) + 1000:
            self._known = {part: self._known[part] for part in parts if part in self._known}
        rims = [
            (part.game_object._row, layer, edges)
            for part in parts
            for layer, edges in self._rims(part).items()
            if layer in layers
        ]
        if not rims:
            return [np.zeros((0, 4))] * len(lights)
        rows, names, local = zip(*rims, strict=True)
        counts, numbers = [len(it) for it in local], {it: at for at, it in enumerate(layers)}
        objects, on_layer = np.repeat([rows, [numbers[it] for it in names]], counts, axis=1)
        with np.errstate(all="ignore"):
            edges = _placed(np.concatenate(local), objects, world)
            low, high = np.sort(np.stack([edges.real, edges.imag]), axis=2).transpose(2, 1, 0)
            near = np.flatnonzero(((low < bounds[2:]) & (high > bounds[:2])).all(axis=1))
            edges, objects, on_layer, found = edges[near], objects[near], on_layer[near], []
            for lamp, light in zip(lamps, lights, strict=True):
                blocks = np.array([layer in light.blocked_by for layer in numbers])[on_layer]
                # A lamp shines out of whatever carries it.
                for holder in light.game_object._lineage():
                    if holder.get_component(TileMap) is None:
                        blocks &= objects != holder._row
                around = edges[blocks] - complex(*lamp[0, :2])
                found.append(_facing_away(around, lamp[0, 2], lamp[1, 3]))
        return found

    def _parts_near(
        self, bounds: tuple[float, float, float, float], layers: set[str]
    ) -> list[PhysicsPart]:
        painter, physics = self._scene.services.get(MapPainter), self._scene.services.get(Physics)
        parts: list[PhysicsPart] = list(painter.maps) if painter else []
        if physics is not None and "_world" in vars(physics):
            rigs = physics._world.rigs
            placed = (fixture.part for fixture in touching(rigs.index.everything, bounds))
            for part in dict.fromkeys([*placed, *rigs.changed, *rigs.moved()]):
                if isinstance(part, Collider) and part._active and part.layer in layers:
                    parts.append(part)
        return parts

    def _rims(self, part: PhysicsPart) -> Rims:
        if isinstance(part, TileMap):
            tiled = part._loaded()
            made_of: object = tiled, id(tiled.journal), len(tiled.journal), part.physics_layer
        else:
            assert isinstance(part, Collider)
            form = part.shape, part.size, part.radius, list(part.points), part.offset
            made_of = form, part.layer, part.trigger
        if part not in self._known or self._known[part][0] != made_of:
            outlines: Iterable[Outline] = ()
            with suppress(GameError):  # the next step reports it
                if isinstance(part, TileMap):  # whose own `_outlines` is for physics alone
                    outlines = Terrain(tiled, Surface(part.physics_layer)).outlines().values()
                else:
                    outlines = part._outlines()
            self._known[part] = made_of, _rims_of(outlines)
        return self._known[part][1]


def _rims_of(outlines: Iterable[Outline]) -> Rims:
    by_layer: dict[str, list[Sequence[Point]]] = defaultdict(list)
    for convex, surface, _ in outlines:
        if not surface.trigger:
            by_layer[surface.layer].append(convex.rim()[:: 2 if convex.radius else 1])
    return {layer: outer_edges(polygons) for layer, polygons in by_layer.items()}


def outer_edges(polygons: Iterable[Sequence[Point]]) -> Array:
    """Where two polygons meet, their edges cancel. Those that go on in a line become one."""
    lines: dict[tuple[complex, float], Counter[float]] = defaultdict(Counter)
    for polygon in polygons:
        corners = [complex(*point) for point in polygon]
        for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
            if abs(end - start) > 1e-6:
                way = (end - start) / abs(end - start)
                way = complex(round(way.real, 9), round(way.imag, 9))
                way = way if (way.real, way.imag) > (0, 0) else -way
                steps = lines[way, round((start / way).imag, 3)]
                steps[round((start / way).real, 3)] += 1
                steps[round((end / way).real, 3)] -= 1
    edges = []
    for (way, aside), steps in lines.items():
        level, since = 0, 0.0
        for at, step in sorted(steps.items()):
            before, level = level, level + step
            if (before > 0, before < 0) != (level > 0, level < 0):
                if before:
                    ends = complex(since, aside) * way, complex(at, aside) * way
                    edges.append(ends if before > 0 else ends[::-1])
                since = at
    return np.array(edges) if edges else _NO_EDGES


def _placed(edges: Array, objects: Array, world: dict[str, Array]) -> Array:
    x, y, degrees, across, down = (column[objects, None] for column in world.values())
    scaled = edges.real * across + edges.imag * down * 1j
    placed = x + y * 1j + scaled * np.exp(np.radians(degrees) * 1j)
    clockwise: Array = np.where(across * down < 0, placed[:, ::-1], placed)
    return clockwise


def _facing_away(edges: Array, radius: float, softness: float) -> Array:
    """Of a lamp at zero. So a solid thing is lit itself, and its shadow begins behind it."""
    way = (edges[:, 1] - edges[:, 0]) / abs(edges[:, 1] - edges[:, 0])
    along = edges / way[:, None]
    behind, ends = -along[:, 0].imag, along.real
    nearest = np.hypot(behind, np.clip(0, ends[:, 0], ends[:, 1]))
    is_kept = (behind > -softness) & (nearest < radius)
    reach = radius * math.sqrt(2)
    cut = (ends.clip(-reach, reach) - behind[:, None] * 1j) * way[:, None]
    pairs: Array = np.ascontiguousarray(cut[is_kept]).view(np.float64).reshape(-1, 4)
    return pairs

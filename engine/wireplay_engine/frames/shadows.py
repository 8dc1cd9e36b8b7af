"""Finds the edges of colliders and solid tiles that cast a light's shadows.

It reads the physics world and never syncs it, as that would change the run.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames.occluders import ColliderOccluder, MapOccluder
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.grid import touching
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.tilemaps.painting import MapPainter
from wireplay_engine.tilemaps.tile_map import TileMap

if TYPE_CHECKING:
    from wireplay_engine.rendering.light import Light
    from wireplay_engine.scene.scene import Scene

_SLACK = 64.0  # for a collider that is drawn between two steps


class Casters:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[Collider | TileMap, ColliderOccluder | MapOccluder] = {}

    def edges(
        self, world: dict[str, Array], lamps: Array, lights: Collection[Light]
    ) -> list[Array]:
        """For each light, the edges that face away from it, relative to its position."""
        if not lights:
            return []
        layers = {layer for light in lights for layer in light.blocked_by}
        centers, reach = lamps[:, 0, :2], lamps[:, 0, 2:3] + _SLACK
        bounds = *(centers - reach).min(axis=0).tolist(), *(centers + reach).max(axis=0).tolist()
        if len(self._known) > 2 * len(parts := self._parts_near(bounds, layers)) + 100:
            self._known = {part: self._known[part] for part in parts if part in self._known}
        groups = [
            (part.game_object._row, layer, edges)
            for part in parts
            for layer, edges in self._occluder_of(part).near(bounds).items()
            if layer in layers
        ]
        if not groups:
            return [np.zeros((0, 4))] * len(lights)
        rows, names, local = zip(*groups, strict=True)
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
    ) -> list[Collider | TileMap]:
        painter, physics = self._scene.services.get(MapPainter), self._scene.services.get(Physics)
        parts: list[Collider | TileMap] = list(painter.maps) if painter else []
        if physics is not None and "_world" in vars(physics):
            rigs = physics._world.rigs
            placed = (fixture.part for fixture in touching(rigs.index.everything, bounds))
            for part in dict.fromkeys([*placed, *rigs.changed, *rigs.moved()]):
                if isinstance(part, Collider) and part._active and part.layer in layers:
                    parts.append(part)
        return parts

    def _occluder_of(self, part: Collider | TileMap) -> ColliderOccluder | MapOccluder:
        if part not in self._known:
            self._known[part] = (
                MapOccluder(part) if isinstance(part, TileMap) else ColliderOccluder(part)
            )
        return self._known[part]


def _placed(edges: Array, objects: Array, world: dict[str, Array]) -> Array:
    x, y, degrees, across, down = (column[objects, None] for column in world.values())
    scaled = edges.real * across + edges.imag * down * 1j
    placed = x + y * 1j + scaled * np.exp(np.radians(degrees) * 1j)
    clockwise: Array = np.where(across * down < 0, placed[:, ::-1], placed)
    return clockwise


def _facing_away(edges: Array, radius: float, softness: float) -> Array:
    """From a lamp at zero. Only these cast shadows, so that a solid thing is lit itself."""
    way = (edges[:, 1] - edges[:, 0]) / abs(edges[:, 1] - edges[:, 0])
    along = edges / way[:, None]
    behind, ends = -along[:, 0].imag, along.real
    nearest = np.hypot(behind, np.clip(0, ends[:, 0], ends[:, 1]))
    is_kept = (behind > -softness) & (nearest < radius)
    reach = radius * math.sqrt(2)
    cut = (ends.clip(-reach, reach) - behind[:, None] * 1j) * way[:, None]
    pairs: Array = np.ascontiguousarray(cut[is_kept]).view(np.float64).reshape(-1, 4)
    return pairs

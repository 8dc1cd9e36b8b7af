"""Finds the edges of colliders and solid tiles that cast a light's shadows.

It reads the physics world and never syncs it, as that would change the run.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames.occluders import ColliderOccluder, MapOccluder
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.character import CharacterController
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
_LEAST_SOFTNESS = 0.25  # the share of it that a lamp keeps beside a wall


class Shadow(NamedTuple):
    """`edges` face away from a lamp, and are relative to its position."""

    edges: Array
    softness: float


class Casters:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[Collider | TileMap, ColliderOccluder | MapOccluder] = {}

    def shadows(
        self, world: dict[str, Array], lamps: Array, lights: Collection[Light]
    ) -> list[Shadow]:
        """One for each light."""
        if not lights:
            return []
        layers = {layer for light in lights for layer in light.blocked_by}
        centers, reach = lamps[:, 0, :2], lamps[:, 0, 2:3] + _SLACK
        bounds = *(centers - reach).min(axis=0).tolist(), *(centers + reach).max(axis=0).tolist()
        if len(self._known) > 2 * len(parts := self._parts_near(bounds, layers)) + 100:
            self._known = {part: self._known[part] for part in parts if part in self._known}
        groups = [
            (part.game_object._row, _carrier_of(part), layer, edges)
            for part in parts
            for layer, edges in self._occluder_of(part).near(bounds).items()
            if layer in layers
        ]
        if not groups:
            return [Shadow(np.zeros((0, 4)), 0.0)] * len(lights)
        rows, carried_by, names, local = zip(*groups, strict=True)
        counts, numbers = [len(it) for it in local], {it: at for at, it in enumerate(layers)}
        lanes = rows, carried_by, [numbers[it] for it in names]
        objects, carriers, on_layer = np.repeat(lanes, counts, axis=1)
        with np.errstate(all="ignore"):
            edges = _placed(np.concatenate(local), objects, world)
            low, high = np.sort(np.stack([edges.real, edges.imag]), axis=2).transpose(2, 1, 0)
            near = np.flatnonzero(((low < bounds[2:]) & (high > bounds[:2])).all(axis=1))
            edges, carriers, on_layer, found = edges[near], carriers[near], on_layer[near], []
            for lamp, light in zip(lamps, lights, strict=True):
                blocks = np.array([layer in light.blocked_by for layer in numbers])[on_layer]
                # A lamp shines out of whatever carries it.
                for holder in light.game_object._lineage():
                    blocks &= carriers != holder._row
                around = edges[blocks] - complex(*lamp[0, :2])
                found.append(_shadow_of(around, lamp[0, 2], lamp[1, 3]))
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


def _carrier_of(part: Collider | TileMap) -> int:
    """The row of the object whose lights it does not block: its moving body's, or else its own."""
    if isinstance(part, TileMap):
        return 0
    for each in part.game_object._lineage() if part.game_object._parent else ():
        body = each.get_component(Body)
        if each.get_component(CharacterController) or (body and body.kind != "static"):
            return each._row
    return part.game_object._row


def _placed(edges: Array, objects: Array, world: dict[str, Array]) -> Array:
    x, y, degrees, across, down = (column[objects, None] for column in world.values())
    scaled = edges.real * across + edges.imag * down * 1j
    placed = x + y * 1j + scaled * np.exp(np.radians(degrees) * 1j)
    clockwise: Array = np.where(across * down < 0, placed[:, ::-1], placed)
    return clockwise


def _shadow_of(edges: Array, radius: float, softness: float) -> Shadow:
    """For a lamp at zero. Only far edges cast shadows, so that a solid thing is lit itself."""
    way = (edges[:, 1] - edges[:, 0]) / abs(edges[:, 1] - edges[:, 0])
    along = edges / way[:, None]
    behind, ends = -along[:, 0].imag, along.real
    nearest = np.hypot(behind, np.clip(0, ends[:, 0], ends[:, 1]))
    # A lamp that reached into a wall would shade its own side of it.
    softness = max(np.fmin.reduce(nearest, initial=softness), softness * _LEAST_SOFTNESS)
    is_kept = (behind > -softness) & (nearest < radius)
    reach = radius * math.sqrt(2)
    cut = (ends.clip(-reach, reach) - behind[:, None] * 1j) * way[:, None]
    return Shadow(np.ascontiguousarray(cut[is_kept]).view(np.float64).reshape(-1, 4), softness)

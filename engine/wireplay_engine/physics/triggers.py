"""Finds what overlaps each trigger, or crossed it during the step."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from wireplay_engine.physics.contacts import Contacts, key_of
from wireplay_engine.physics.geometry import Point, separation, sweep
from wireplay_engine.physics.rig import LONGEST_MOVE, Fixture, Rig

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Key
    from wireplay_engine.physics.rigs import Rigs

_LEAST_DEPTH = 1e-6  # shapes that only share an edge do not overlap


class Triggers:
    """Only pairs with a side that moved are looked at again."""

    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts
        self._overlaps: dict[Key, tuple[Fixture, Fixture]] = {}

    def find(self) -> None:
        stirred, reshaped = self._rigs.stirred, self._rigs.reshaped
        self._overlaps = {
            key: (a, b)
            for key, (a, b) in self._overlaps.items()
            if not (
                a.rig in stirred or b.rig in stirred or a.part in reshaped or b.part in reshaped
            )
        }
        if self._rigs.trigger_count:
            for rig in stirred:
                path = _path_of(rig)
                for fixture in rig.fixtures:
                    self._look_along(fixture, path)
        for key, (a, b) in self._overlaps.items():
            if not self._contacts.keep(key):
                self._contacts.add(a, b)

    def _look_along(self, fixture: Fixture, path: list[Point]) -> None:
        contacts, radians = self._contacts, fixture.rig.pose[2]
        for (x, y), (next_x, next_y) in pairwise(path):
            start, dx, dy = fixture.local.placed(x, y, radians), next_x - x, next_y - y
            near = self._rigs.near(
                start.bounds(dx, dy), bool(fixture.surface.trigger), True, fixture.rig
            )
            for other in near:
                if not fixture.meets(other) or _is_scenery(fixture, other):
                    continue
                key = key_of(fixture, other)
                if key in self._overlaps:
                    continue
                if separation(fixture.convex, other.convex).amount < -_LEAST_DEPTH:
                    self._overlaps[key] = fixture, other
                elif key not in contacts.known:
                    # In the other's frame, so that a shot does not hit what flies ahead of it.
                    (from_x, from_y), *_, (to_x, to_y) = _path_of(other.rig)
                    ox, oy = (to_x - from_x, to_y - from_y) if len(path) == 2 else (0.0, 0.0)
                    if sweep(start.placed(ox, oy), dx - ox, dy - oy, other.convex, _LEAST_DEPTH):
                        contacts.add(fixture, other)


def _path_of(rig: Rig) -> list[Point]:
    end = rig.pose[:2]
    if rig.path:
        return [*rig.path, end]
    start = rig.step_pose[:2]
    return [start if math.dist(start, end) <= LONGEST_MOVE else end, end]


def _is_scenery(a: Fixture, b: Fixture) -> bool:
    """A coin that was placed half in a tile map's floor has not hit it."""
    if a.part._role != "terrain":
        a, b = b, a
    at_rest = not b.rig.has_moved and b.rig.pose == b.rig.step_pose
    return a.part._role == "terrain" and b.rig.kind == "static" and at_rest

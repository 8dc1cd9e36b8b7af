"""Finds what overlaps each trigger, or crossed it during the step."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from wireplay_engine.physics.contacts import Contacts, key_of
from wireplay_engine.physics.geometry import Point, separation, sweep
from wireplay_engine.physics.grid import met_by
from wireplay_engine.physics.limits import LONGEST_MOVE

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Key
    from wireplay_engine.physics.rig import Fixture, Rig
    from wireplay_engine.physics.rigs import Rigs

_LEAST_DEPTH = 1e-6  # shapes that only share an edge do not overlap


class Triggers:
    """Only pairs with a side that moved are looked at again."""

    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts
        self._of_solids = (rigs.index.triggers,)
        self.overlaps: dict[Key, tuple[Fixture, Fixture]] = {}

    def find(self) -> None:
        rigs = self._rigs
        stirred, again = rigs.stirred, self._forget_stale() if self.overlaps else []
        if not rigs.index.triggers.members:
            return
        for rig in stirred:
            for fixture in rig.fixtures:
                self._look_around(fixture)
        if again or rigs.added:
            for fixture in (*again, *rigs.added):
                if fixture.rig not in stirred:
                    self._look_around(fixture)
        for key, (a, b) in self.overlaps.items():
            if not self._contacts.keep(key):
                self._contacts.add(a, b)

    def _forget_stale(self) -> list[Fixture]:
        """Gives those that overlapped a shape that is gone, and may overlap its neighbour."""
        stirred, again = self._rigs.stirred, []
        for key, (a, b) in list(self.overlaps.items()):
            if a.grid is None or b.grid is None:
                again += [it for it in (a, b) if it.grid is not None]
                del self.overlaps[key]
            elif a.rig in stirred or b.rig in stirred:
                del self.overlaps[key]
        return again

    def _look_around(self, fixture: Fixture) -> None:
        rig = fixture.rig
        left, top, right, bottom = fixture.measure()
        x, y, _ = rig.pose
        dx = dy = 0.0
        for corner in rig.path or (rig.step_pose,):
            dx, dy = dx + abs(corner[0] - x), dy + abs(corner[1] - y)
        grids = self._of_solids if fixture.is_solid else self._rigs.index.everything
        if dx + dy > LONGEST_MOVE or met_by(
            fixture, grids, left - dx, top - dy, right + dx, bottom + dy
        ):
            self._look_along(fixture, _path_of(rig))

    def _look_along(self, fixture: Fixture, path: list[Point]) -> None:
        contacts, radians = self._contacts, fixture.rig.pose[2]
        grids = self._of_solids if fixture.is_solid else self._rigs.index.everything
        for (x, y), (next_x, next_y) in pairwise(path):
            start, dx, dy = fixture.local.placed(x, y, radians), next_x - x, next_y - y
            for other in met_by(fixture, grids, *start.bounds(dx, dy)):
                key = key_of(fixture, other)
                if key in self.overlaps or _is_scenery(fixture, other):
                    continue
                if separation(fixture.convex, other.convex).amount < -_LEAST_DEPTH:
                    self.overlaps[key] = fixture, other
                elif key not in contacts.known:
                    # In the other's frame, so that a shot does not hit what flies ahead of it.
                    (from_x, from_y), *_, (to_x, to_y) = _path_of(other.rig)
                    ox, oy = (to_x - from_x, to_y - from_y) if len(path) == 2 else (0.0, 0.0)
                    if sweep(start.placed(ox, oy), dx - ox, dy - oy, other.convex, _LEAST_DEPTH):
                        contacts.add(fixture, other)


def _path_of(rig: Rig) -> list[Point]:
    end = rig.pose[:2]
    if rig.path:
        return [*(corner[:2] for corner in rig.path), end]
    start = rig.step_pose[:2]
    return [start if math.dist(start, end) <= LONGEST_MOVE else end, end]


def _is_scenery(a: Fixture, b: Fixture) -> bool:
    """Whether one is a tile map and the other never moved, as a coin placed half in the floor."""
    if a.part._role != "terrain":
        a, b = b, a
    at_rest = not b.rig.has_moved and b.rig.pose == b.rig.step_pose
    return a.part._role == "terrain" and b.rig.kind == "static" and at_rest

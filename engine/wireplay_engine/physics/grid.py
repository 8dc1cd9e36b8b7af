"""Finds the fixtures in a part of the scene. No answer depends on how they got there."""

from __future__ import annotations

from collections.abc import Iterable
from math import floor, inf
from operator import attrgetter

from wireplay_engine.physics.geometry import Bounds
from wireplay_engine.physics.rig import Fixture, Rig

Square = float  # the column times `_COLUMN`, plus the row
Level = dict[Square, dict[Fixture, None]]
Cell = tuple[Level, Square]

BY_ORDER = attrgetter("order")
_SMALLEST_CELL = 64.0
_COLUMN = 2.0**26
_FARTHEST = 2.0**24  # in cells; what is beyond goes on a coarser level, to keep squares exact
_FAR = _FARTHEST * _SMALLEST_CELL
_NONE: dict[Fixture, None] = {}
_MOST_CELLS = 160  # a shape that would take more goes on a coarser level
_FEW = 8  # looking at so many fixtures is quicker than looking up cells
_SLACK = 4.0  # a shape that trembles on a cell's edge stays filed as it is


class Grid:
    def __init__(self) -> None:
        self.members: dict[Fixture, None] = {}
        self._levels: list[tuple[float, Level]] = []  # each with the size of its cells

    def file(self, fixture: Fixture, left: float, top: float, right: float, bottom: float) -> None:
        """Puts it in the cells that a box touches. Together they are its `cover`."""
        if fixture.cells:
            self._vacate(fixture)
        self.members[fixture] = None
        size, farthest = _SMALLEST_CELL, max(-left, -top, right, bottom) / _FARTHEST
        while farthest > size or (
            ((right - left) / size + 2) * ((bottom - top) / size + 2) > _MOST_CELLS
        ):
            size *= 8
        columns = range(floor(left / size), floor(right / size) + 1)
        rows = range(floor(top / size), floor(bottom / size) + 1)
        level = self._level(size)
        fixture.cover = columns[0] * size, rows[0] * size, columns.stop * size, rows.stop * size
        fixture.cells = [(level, column * _COLUMN + row) for column in columns for row in rows]
        for _, square in fixture.cells:
            if square in level:
                level[square][fixture] = None
            else:
                level[square] = {fixture: None}

    def _level(self, size: float) -> Level:
        for each, level in self._levels:
            if each == size:
                return level
        self._levels.append((size, {}))
        return self._levels[-1][1]

    def drop(self, fixture: Fixture) -> None:
        self._vacate(fixture)
        self.members.pop(fixture, None)
        fixture.grid, fixture.cells = None, []

    def _vacate(self, fixture: Fixture) -> None:
        for level, square in fixture.cells:
            del level[square][fixture]
            if not level[square]:
                del level[square]

    def is_alone(
        self, fixture: Fixture, left: float, top: float, right: float, bottom: float
    ) -> bool:
        """True only if no other member touches a box near the fixture. False proves nothing."""
        least_x, least_y, most_x, most_y = fixture.cover
        is_inside = least_x < left and least_y < top and right < most_x and bottom < most_y
        if not is_inside or len(self._levels) > 1:
            return False
        for level, square in fixture.cells:  # noqa: SIM110
            if len(level[square]) > 1:
                return False
        return True

    def around(self, left: float, top: float, right: float, bottom: float) -> Iterable[Fixture]:
        """Those whose covers touch a box, and perhaps others, in no particular order."""
        count = len(self.members)
        if count <= _FEW or not (
            (right - left + 64.0) * (bottom - top + 64.0) < count * 4096.0
            and -_FAR < left <= right < _FAR
            and -_FAR < top <= bottom < _FAR
        ):
            return self.members
        found = _NONE
        for size, level in self._levels:
            square = left // size * _COLUMN + top // size
            last = right // size * _COLUMN + bottom // size
            if square == last:
                if square in level:
                    found = found | level[square] if found else level[square]
                continue
            height = bottom // size - top // size
            while square <= last:
                foot = square + height
                while square <= foot:
                    if square in level:
                        found = found | level[square] if found else level[square]
                    square += 1.0
                square += _COLUMN - height - 1.0
        return found


class Index:
    """A grid for triggers, and three for solid shapes: dynamic, static, and driven by the game."""

    def __init__(self) -> None:
        self.triggers, self.loose, self.scenery, self.driven = Grid(), Grid(), Grid(), Grid()
        self.firm = self.scenery, self.driven
        self.movers = self.driven, self.loose
        self.solids = *self.firm, self.loose
        self.everything = *self.solids, self.triggers
        self.scenery_changes = 0
        self._layers: dict[str, int] = {}

    def add(self, fixture: Fixture) -> None:
        surface, rig = fixture.surface, fixture.rig
        fixture.layer = self._bit(surface.layer)
        fixture.accepts = sum({self._bit(name) for name in surface.collides_with}) or -1
        solids = {"dynamic": self.loose, "static": self.scenery}.get(rig.kind, self.driven)
        fixture.grid = self.triggers if surface.trigger else solids
        self.scenery_changes += fixture.grid is self.scenery
        if len(rig.fixtures) == 1:
            rig.roam = -inf, -inf, inf, inf
        self._file(fixture)

    def _bit(self, layer: str) -> int:
        return self._layers.setdefault(layer, 1 << len(self._layers))

    def refile(self, rig: Rig) -> None:
        rig.roam = -inf, -inf, inf, inf
        for fixture in rig.fixtures:
            self._file(fixture)

    def _file(self, fixture: Fixture) -> None:
        rig, reach = fixture.rig, fixture.reach
        x, y, _ = rig.pose
        box = (x - reach, y - reach, x + reach, y + reach) if rig.turns else fixture.measure()
        left, top, right, bottom = box
        assert fixture.grid is not None
        fixture.grid.file(fixture, left - _SLACK, top - _SLACK, right + _SLACK, bottom + _SLACK)
        cover, roam = fixture.cover, rig.roam
        rig.roam = (
            max(roam[0], x + cover[0] - left + 1),
            max(roam[1], y + cover[1] - top + 1),
            min(roam[2], x + cover[2] - right - 1),
            min(roam[3], y + cover[3] - bottom - 1),
        )


def touching(grids: Iterable[Grid], bounds: Bounds) -> list[Fixture]:
    """The fixtures whose bounds touch these, oldest first."""
    left, top, right, bottom = bounds
    found = []
    for grid in grids:
        for other in grid.around(left, top, right, bottom):
            box = other.measure()
            if box[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]:
                found.append(other)
    return sorted(found, key=BY_ORDER)


def met_by(
    fixture: Fixture, grids: Iterable[Grid], left: float, top: float, right: float, bottom: float
) -> list[Fixture]:
    """The same, of only those that a fixture meets."""
    found = []
    accepts = fixture.accepts
    for grid in grids:
        if not grid.members:
            continue
        for other in grid.around(left, top, right, bottom):
            if accepts & other.layer and other is not fixture:
                box = other.bounds if other.bounds_pose is other.rig.pose else other.measure()
                if box[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]:  # noqa: SIM102
                    if fixture.meets(other):
                        found.append(other)
    if len(found) > 1:
        found.sort(key=BY_ORDER)
    return found

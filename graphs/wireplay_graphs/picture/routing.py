"""Leads the wires of boxes that are not at their automatic places."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from wireplay_graphs.picture.parts import Box, Point, Wire

_TURN = 20.0  # how far a wire runs on before it turns
_LANE = 14.0
_SHORTEST_DETOUR = 120.0
_CLEARANCE = 4
_TOP = attrgetter("y")


class _Obstacles:
    """A root's boxes, to be found by how far down they are."""

    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = boxes

    @cached_property
    def _sorted(self) -> tuple[list[Box], float]:
        """The boxes from the top down, and the height of the tallest."""
        return sorted(self._boxes, key=_TOP), max([box.height for box in self._boxes])

    def near(self, top: float, bottom: float) -> list[Box]:
        """All that come within `_CLEARANCE` of these heights, and perhaps more."""
        boxes, tallest = self._sorted
        first = bisect_left(boxes, top - tallest - _CLEARANCE, key=_TOP)
        return boxes[first : bisect_right(boxes, bottom + _CLEARANCE, key=_TOP)]


def reroute(wires: Iterable[Wire], boxes: list[Box]) -> None:
    """A wire whose ends have moved together keeps its route."""
    obstacles = _Obstacles(boxes)
    for wire in wires:
        is_parted = wire.source.offset != wire.target.offset
        wire.detour = _detour(wire, obstacles) if is_parted else None


def _detour(wire: Wire, obstacles: _Obstacles) -> tuple[Point, ...]:
    (left, top), (right, bottom) = wire.ends
    source, target = wire.source, wire.target
    if right < left:
        lane = target.y - _LANE
        if lane < source.y + source.height + 4:  # there is no room between the two rows
            lane = max(source.y + source.height, target.y + target.height) + _LANE
        out, back = left + _TURN, min(each.x for each in (target, *target.feeders)) - _TURN
        return (out, top), (out, lane), (back, lane), (back, bottom)
    if right - left < _SHORTEST_DETOUR:
        return ()

    def between(low: float, high: float) -> list[Box]:
        return [
            it
            for it in obstacles.near(low, high)
            if it.x < right and left < it.x + it.width and it is not source
        ]

    lane, low, high = bottom, min(top, bottom), max(top, bottom)
    if not any(it.y < high and low < it.y + it.height for it in between(low, high)):
        drops_early = wire.input.type is None and bottom - top > 2 * _TURN  # as a branch does
        return ((left + 1.5 * _TURN, bottom),) if drops_early else ()
    while in_the_way := [
        it for it in between(lane, lane) if it.y - _CLEARANCE < lane < it.y + it.height + _CLEARANCE
    ]:
        lane = in_the_way[0].y + in_the_way[0].height + _CLEARANCE + 2
    return (left + 1.5 * _TURN, lane), (right - _TURN, lane)

"""Leads the wires of boxes that are not at their automatic places."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.picture.parts import Box, Point, Wire

_TURN = 20.0  # how far a wire runs on before it turns
_LANE = 14.0
_SHORTEST_DETOUR = 120.0


def reroute(wires: Iterable[Wire], boxes: list[Box]) -> None:
    """A wire whose ends have moved together keeps its route."""
    for wire in wires:
        is_together = wire.source.offset == wire.target.offset
        wire.detour = None if is_together else _detour(wire, boxes)


def _detour(wire: Wire, boxes: list[Box]) -> tuple[Point, ...]:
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
    between = [it for it in boxes if left < it.x + it.width and it.x < right and it is not source]
    lane, low, high = bottom, min(top, bottom), max(top, bottom)
    if not any(it.y < high and low < it.y + it.height for it in between):
        drops_early = wire.input.type is None and bottom - top > 2 * _TURN  # as a branch does
        return ((left + 1.5 * _TURN, bottom),) if drops_early else ()
    for box in sorted(between, key=lambda it: it.y):
        if box.y - 4 < lane < box.y + box.height + 4:
            lane = box.y + box.height + 6
    return (left + 1.5 * _TURN, lane), (right - _TURN, lane)

"""Leads the wires of boxes that are not at their automatic places."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from wireplay_graphs.picture.parts import Box, Point, Wire

_TURN = 20.0  # how far a wire runs on before it turns
_LANE = 14.0
_SHORTEST_DETOUR = 120.0
_CLEARANCE = 4
_BAND = 128  # the height of the strips by which boxes are found


def reroute(wires: Iterable[Wire], boxes: list[Box]) -> None:
    """A wire whose ends have moved together keeps its route."""
    bands: dict[int, list[Box]] = {}
    for wire in wires:
        if wire.source.offset == wire.target.offset:
            wire.detour = None
            continue
        for box in () if bands or _is_short(wire) else sorted(boxes, key=lambda it: it.y):
            for band in _bands(box.y - _CLEARANCE, box.y + box.height + _CLEARANCE):
                bands.setdefault(band, []).append(box)
        wire.detour = _detour(wire, bands)


def _is_short(wire: Wire) -> bool:
    return wire.target.x - wire.source.x - wire.source.width < _SHORTEST_DETOUR


def _bands(top: float, bottom: float) -> range:
    return range(int(top // _BAND), int(bottom // _BAND) + 1)


def _detour(wire: Wire, bands: Mapping[int, list[Box]]) -> tuple[Point, ...]:
    (left, top), (right, bottom) = wire.ends
    source, target = wire.source, wire.target
    if right < left:
        lane = target.y - _LANE
        if lane < source.y + source.height + 4:  # there is no room between the two rows
            lane = max(source.y + source.height, target.y + target.height) + _LANE
        out, back = left + _TURN, min(each.x for each in (target, *target.feeders)) - _TURN
        return (out, top), (out, lane), (back, lane), (back, bottom)
    if _is_short(wire):
        return ()

    def between(low: float, high: float) -> list[Box]:
        return [
            it
            for band in _bands(low, high)
            for it in bands.get(band, ())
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

"""Finds room in one root for boxes that are new or have grown, moving as few others as it can.

Whatever gives way goes right or down, never back, so the moves come to an end.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping

from wireplay_graphs.picture.parts import Box, Point, Rect, Section, Wire, around

_BAND = 128  # the height of the strips by which boxes are found
_CLEAR_ACROSS, _CLEAR_DOWN = 12.0, 1.0  # boxes that are nearer than this collide
_GAP_ACROSS, _GAP_DOWN = 26.0, 10.0  # what giving way leaves between them
_ROW_GAP = 28.0  # with room for the wire that leads back to a row's start
_GUTTER = 40.0
_SAME_ROW = 40.0
_MOST_MOVES_EACH = 30


def collide(one: Rect | Box, other: Rect | Box) -> bool:
    return (
        one.x < other.x + other.width + _CLEAR_ACROSS
        and other.x < one.x + one.width + _CLEAR_ACROSS
        and one.y < other.y + other.height + _CLEAR_DOWN
        and other.y < one.y + one.height + _CLEAR_DOWN
    )


class Room:
    """`placed` are the boxes that have their places already."""

    def __init__(self, section: Section, placed: Iterable[Box]) -> None:
        self._section = section
        self._reader = {feeder: box for box in section.boxes for feeder in box.feeders}
        self._out: dict[Box, list[Wire]] = {}
        self._signal_into: dict[Box, Wire] = {}
        for wire in section.wires:
            self._out.setdefault(wire.source, []).append(wire)
            if wire.input.type is None:
                self._signal_into[wire.target] = wire
        self._bands: dict[int, dict[Box, None]] = {}
        self._placed: dict[Box, None] = {}
        for box in placed:
            self._enter(box)

    def widen(self, box: Box, by: float) -> None:
        """Makes the others give way to a box that is `by` wider, or taller, or has been moved."""
        self._shove([box], by)

    def place_the_rest(self, wanted: Mapping[Box, Point]) -> None:
        """Each goes where it is wanted, or else beside what it is wired to."""
        earlier = None
        for box in self._section.boxes:
            if box not in self._placed:
                group = self._unplaced_tree(box, wanted)
                if box in wanted:
                    x, y = self._past_its_source(box, wanted[box])
                else:
                    x, y = self._beside_its_neighbour(box, earlier, group)
                across, down = round(x - box.x), round(y - box.y)
                for each in group:
                    each.move(across, down)
                self._part_the_chain(box, box in wanted)
                if self._only_rows_below_are_in_the_way(box, group):
                    self._move(group, 0, 0)
                    self._shove(group, 0)
                else:
                    self._slide(group)
            earlier = box if box not in self._reader else earlier

    def _unplaced_tree(self, box: Box, wanted: Mapping[Box, Point]) -> list[Box]:
        group = [box]
        for each in group:  # which grows as it goes
            group += [it for it in each.feeders if it not in self._placed and it not in wanted]
        return group

    def _past_its_source(self, box: Box, at: Point) -> Point:
        """One that is dropped onto the end of the box before it stays on that row."""
        wire, (x, y) = self._signal_into.get(box), at
        if wire and wire.source in self._placed and x > wire.source.x:
            start = wire.ends[0]
            if abs(y + wire.input.y - start[1]) < _SAME_ROW:
                return max(x, start[0] + _GAP_ACROSS), y
        return at

    def _beside_its_neighbour(self, box: Box, earlier: Box | None, group: list[Box]) -> Point:
        wire = self._signal_into.get(box)
        reach = box.x - min(each.x for each in group)
        if wire and wire.turns_back:  # wrapping here would land on the next row
            x, y = wire.ends[0]
            return x + _GUTTER + reach, y - wire.input.y
        starts_loose_chain = box.is_loose and not wire and box not in self._reader
        if starts_loose_chain and self._placed:
            taken = around([each.rect for each in self._placed])
            return taken.x + reach, taken.bottom + 3 * _GAP_DOWN
        anchor = self._reader.get(box) or (wire.source if wire else earlier)
        across, down = anchor.offset if anchor else (0, 0)
        return box.x - box.offset[0] + across, box.y - box.offset[1] + down

    def _part_the_chain(self, box: Box, is_dropped: bool) -> None:
        """What follows a new statement on its row moves right of it."""
        reached = [box]
        for each in reached:  # which grows as it goes
            for wire in self._out.get(each, ()):
                follower = wire.target
                if wire.input.type is not None:
                    continue
                if follower not in self._placed:
                    reached.append(follower)
                    continue
                is_behind = is_dropped and follower.x + follower.width < box.x
                if abs(follower.y - box.y) < _SAME_ROW and not is_behind:
                    unit = self._tree(follower)
                    near = (it.x for it in unit if it.y < box.y + box.height or it is follower)
                    if (by := box.x + box.width + _GAP_ACROSS - min(near)) > 0:
                        self._move(unit, by, 0)
                        self._shove(unit, by)

    def _only_rows_below_are_in_the_way(self, box: Box, group: list[Box]) -> bool:
        """If so, and the statement is level with the one before it, it should keep to its row."""
        wire = self._signal_into.get(box)
        if wire is None or abs(wire.ends[0][1] - wire.ends[1][1]) >= _SAME_ROW:
            return False
        heads = (self._head(other) for each in group for other in self._hits(each))
        return all(head.y >= box.y + _SAME_ROW for head in heads)

    def _slide(self, group: list[Box]) -> None:
        """Moves the boxes down to the first free spot."""
        for box in group:
            self._leave(box)
        while hits := [(box, other) for box in group for other in self._hits(box)]:
            down = max(other.y + other.height + _GAP_DOWN - box.y for box, other in hits)
            for box in group:
                box.move(0, down)
        for box in group:
            self._enter(box)

    def _shove(self, boxes: list[Box], by: float) -> None:
        """`boxes` have come `by` further right. Wires that led forwards still do afterwards."""
        queue = deque((box, by) for box in boxes)
        moves_left = _MOST_MOVES_EACH * len(self._section.boxes)
        while queue:
            box, by = queue.popleft()
            if (moves_left := moves_left - 1) < 0:
                self._slide([box])
                continue
            right = box.x + box.width
            for target in (wire.target for wire in self._out.get(box, ())):
                was_ahead = by > 0 and target.x >= right - by and target in self._placed
                if was_ahead and (short := min(by, right + _GAP_ACROSS - target.x)) > 0:
                    unit = [it for it in self._tree(self._head(target)) if it is not box]
                    self._move(unit, short, 0)
                    queue += ((each, short) for each in unit)
            for other in self._hits(box):
                if collide(box, other):
                    queue += self._give_way(other, box)

    def _give_way(self, other: Box, box: Box) -> list[tuple[Box, float]]:
        """Gives the boxes that moved, each with how far right it went."""
        ours, theirs = self._head(box), self._head(other)
        is_next_on_row = theirs.x > ours.x and abs(theirs.y - ours.y) < _SAME_ROW
        if is_next_on_row or (other.y < box.y and other.x > box.x and theirs is not ours):
            unit, across = self._tree(theirs), box.x + box.width + _GAP_ACROSS - other.x
            self._move(unit, across, 0)
            return [(each, across) for each in unit]
        upper, lower = (box, other) if other.y >= box.y else (other, box)
        unit, gap = self._tree(lower), _GAP_DOWN
        if self._head(lower).y >= self._head(upper).y + _SAME_ROW:
            unit, gap = (
                [it for each in self._row(self._head(lower)) for it in self._tree(each)],
                _ROW_GAP,
            )
        unit = [each for each in unit if each is not upper]
        self._move(unit, 0, upper.y + upper.height + gap - lower.y)
        return [(each, 0) for each in unit]

    def _row(self, statement: Box) -> list[Box]:
        """The statements that one straight signal line joins."""
        found = {statement: None}
        pending = [statement]
        for box in pending:  # which grows as it goes
            for wire in filter(None, (self._signal_into.get(box), *self._out.get(box, ()))):
                other = wire.source if wire.target is box else wire.target
                is_straight = wire.input.type is None and wire.ends[0][1] == wire.ends[1][1]
                if is_straight and other in self._placed and other not in found:
                    found[other] = None
                    pending.append(other)
        return pending

    def _head(self, box: Box) -> Box:
        """The statement that a box feeds."""
        while (reader := self._reader.get(box)) in self._placed and reader:
            box = reader
        return box

    def _tree(self, box: Box) -> list[Box]:
        found = [box]
        for each in found:  # which grows as it goes
            found += [feeder for feeder in each.feeders if feeder in self._placed]
        return found

    def _hits(self, box: Box) -> list[Box]:
        near = {it: None for band in _bands_of(box) for it in self._bands.get(band, ())}
        return [other for other in near if other is not box and collide(box, other)]

    def _move(self, boxes: list[Box], across: float, down: float) -> None:
        for box in boxes:
            self._leave(box)
            box.move(across, down)
            self._enter(box)

    def _enter(self, box: Box) -> None:
        self._placed[box] = None
        for band in _bands_of(box):
            self._bands.setdefault(band, {})[box] = None

    def _leave(self, box: Box) -> None:
        if self._placed.pop(box, box) is None:
            for band in _bands_of(box):
                del self._bands[band][box]


def _bands_of(box: Box) -> range:
    top, bottom = box.y - _CLEAR_DOWN, box.y + box.height + _CLEAR_DOWN
    return range(int(top // _BAND), int(bottom // _BAND) + 1)

"""Places the boxes of one root.

Boxes are placed in the order of the text, each to the right of or below all before it, and none
moves afterwards. So an edit cannot disturb what precedes it. A chain runs along one straight signal
line, with each statement's expressions hanging below that line on its left. Each further branch
starts a row underneath, and a long chain wraps like a line of text.
"""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from math import isqrt

from wireplay_graphs.model import VALUE, Source
from wireplay_graphs.picture.parts import Box, Point, Port, Rect, Role, Section, Wire
from wireplay_graphs.picture.sizing import Sizer
from wireplay_graphs.picture.statements import Step
from wireplay_graphs.picture.theme import HEADER

_GUTTER = 40.0  # after a statement; wires drop through it, so no box stands there
_SIGNAL_DROP = 10.0  # signals drop in the gutter's left part, and values in its right
_FEED = 26.0  # between an expression and what it feeds
_CLEARANCE = 2.0  # below a pill, so that pills on neighbouring pins keep their wires straight
_BOX_CLEARANCE = 10.0
_ROW_GAP = 16.0
_LANE = 9.0
_PAGE_WIDTH = 1300.0
_STEPS_ON_A_PAGE = 24  # about what fills a page of a screen's shape
_SHORTEST_LINE = 750.0
_LONGEST_WIRE = 620.0
_DEEPEST_WIRE = 260.0
_CELL = 4


class _Skyline:
    """How far down the picture is filled, in each narrow column. Nothing lies left of 0."""

    def __init__(self) -> None:
        self._depths: list[float] = []

    def depth(self, left: float, right: float) -> float:
        return max(self._depths[int(left) // _CELL : int(right) // _CELL + 1] or (0.0,))

    def fill(self, left: float, right: float, depth: float) -> None:
        """The caller has placed something below all that was in these columns."""
        first, end, depths = int(left) // _CELL, int(right) // _CELL + 1, self._depths
        if len(depths) < first:
            depths += [0.0] * (first - len(depths))
        depths[first:end] = [depth] * (end - first)

    def level(self, left: float) -> float:
        """The depth of everything from here rightwards, which a new row starts below."""
        first = int(left) // _CELL
        depth = max(self._depths[first:], default=0.0)
        del self._depths[first:]
        self.fill(left, left, depth)
        return depth


def _size(steps: list[Step]) -> int:
    return len(steps) + sum([_size(inner) for step in steps for _, inner in step.branches])


class Layout:
    def __init__(self, section: Section, sizer: Sizer, assigned: Container[Source]) -> None:
        self._section, self._sizer, self._assigned = section, sizer, assigned
        self._outputs: dict[object, tuple[Box, Port, int]] = {}  # with the line that each is on
        self._lanes: dict[Port, float] = {}
        self._lines = count()
        self._right = self._bottom = 0.0
        self._page_width = _PAGE_WIDTH
        self._sky = _Skyline()

    def place(self, chains: list[list[Step]]) -> None:
        """Starts at the origin. A very long root gets a wider page, so it is no thin column."""
        self._page_width *= max(1, isqrt(sum(map(_size, chains)) // _STEPS_ON_A_PAGE))
        for number, steps in enumerate(filter(None, chains)):
            self._sky = _Skyline()
            y = self._bottom + 2 * _ROW_GAP if number else 0
            self._chain(steps, None, 0, y + HEADER / 2, next(self._lines))
        self._section.rect = Rect(0, 0, self._right, self._bottom)

    def _chain(
        self, steps: list[Step], source: tuple[Box, Port] | None, x: float, y: float, line: int
    ) -> None:
        """`x` and `y` are where the signal line starts."""
        margin = x + _GUTTER  # of later lines, clear of the wires to the branches below
        limit = max(self._page_width, x + _SHORTEST_LINE)
        route: tuple[Point, ...] = ((x - _SIGNAL_DROP, y),) if source else ()
        turns_back = False
        for step in steps:
            box = step.box
            reach = self._prepare(box, x, y, line)
            is_full = x + reach + box.width > limit and x - margin > _SHORTEST_LINE / 2
            if is_full and source and not step.is_second_half and not turns_back:
                lane = self._sky.level(margin) + _ROW_GAP / 2
                start = source[0].output_at(source[1])
                x, y, line = margin, lane + _ROW_GAP + HEADER / 2, next(self._lines)
                out, back = start[0] + _GUTTER / 2, x - _GUTTER / 2
                route, turns_back = ((out, start[1]), (out, lane), (back, lane), (back, y)), True
                self._right = max(self._right, out)
                reach = self._prepare(box, x, y, line)
            box.x = x + reach
            if step.entry is None and source:
                self._sky.fill(x, box.x + box.width + _GUTTER, y + _LANE)
                box.y = y + 2 * _LANE
            else:
                self._sky.fill(x, box.x, y + _LANE)
                box.y = y - (step.entry.y if step.entry else HEADER / 2)
            self._settle(box, line)
            if step.entry and source:
                self._join(*source, box, step.entry, route, turns_back)
            x = box.x + box.width + _GUTTER
            if step.entry or step.then:
                y = box.y + (step.then.y if step.then else 0)
                if step.branches:
                    y = self._branches(step, x, line)
                source = (box, step.then) if step.then else None
                route, turns_back = ((x - _SIGNAL_DROP, y),), False

    def _branches(self, step: Step, x: float, line: int) -> float:
        """Gives the height of the signal line that goes on afterwards."""
        box, is_first = step.box, True
        for port, steps in (*step.branches, (step.then, None)):
            y = box.y + (port.y if port else 0)
            if not is_first:
                y = max(y, self._sky.level(x) + _ROW_GAP + HEADER / 2)
            if port and steps:
                self._chain(steps, (box, port), x, y, line)
                is_first = False
        return y

    def _prepare(self, box: Box, x: float, y: float, line: int) -> float:
        """Sizes a box and its feeders, and gives the room that those need on its left."""
        reach = 0.0
        for port in tuple(box.inputs):
            if port.local and not port.feeder and not self._is_near(port.local, x, y, line):
                if port.is_in_title:
                    box.inputs.remove(port)
                else:
                    port.feeder = self._alias(box, port, port.local)
            if feeder := port.feeder:
                needed = self._prepare(feeder, x, y, line) + feeder.width + _FEED
                reach = needed if needed > reach else reach
        self._sizer.size(box)
        return reach

    def _is_near(self, local: Source, x: float, y: float, line: int) -> bool:
        if local.output == VALUE:
            return True
        if local in self._assigned or local not in self._outputs:
            return False
        box, port, its_line = self._outputs[local]
        start = box.output_at(port)
        return (
            its_line == line and 0 < x - start[0] < _LONGEST_WIRE and y - start[1] < _DEEPEST_WIRE
        )

    def _alias(self, reader: Box, port: Port, local: Source) -> Box:
        kind = self._outputs[local][1].type if local in self._outputs else port.type
        pill = Box(
            f"{reader.key}/{reader.inputs.index(port)}", local.node, Role.GETTER, local.output
        )
        pill.outputs.append(Port(local, "", kind))
        pill.statement, pill.is_alias, pill.is_loose = reader.statement, True, reader.is_loose
        return pill

    def _settle(self, box: Box, line: int) -> None:
        """Takes the room for a placed box, then places what feeds it."""
        sky, bottom, right = self._sky, box.y + box.height, box.x + box.width
        sky.fill(box.x, right, bottom + (_CLEARANCE if box.height < HEADER else _BOX_CLEARANCE))
        self._section.boxes.append(box)
        if bottom > self._bottom:
            self._bottom = bottom
        if right > self._right:
            self._right = right
        for port in box.inputs:
            if feeder := port.feeder:
                output = feeder.outputs[0]
                feeder.x = box.x - _FEED - feeder.width
                floor = sky.depth(feeder.x, feeder.x + feeder.width)
                level = box.y + port.y - output.y
                feeder.y = level if level > floor else floor
                self._settle(feeder, line)
                self._join(feeder, output, box, port)
            elif port.local:
                source, output, _ = self._outputs[port.local]
                self._join(source, output, box, port, self._route(source, output, box, port))
        if not box.is_alias:
            for port in box.outputs:
                if port.label and port.type is not None:
                    self._outputs[port.address] = box, port, line

    def _route(self, source: Box, output: Port, target: Box, port: Port) -> tuple[Point, ...]:
        """Leads a wire below whatever stands between its ends."""
        start = source.output_at(output)
        left, right = start[0] + _GUTTER - 4, target.x - _FEED + 2
        if right <= left:
            return ()
        lane = self._sky.depth(left, right - 2 * _CELL) + 3
        if lane == self._lanes.get(output, 0.0) + _LANE + 3:
            lane = self._lanes[output]  # its other readers' wires are there: share their lane
        lane = self._lanes[output] = max(lane, target.y + port.y)
        self._sky.fill(left, right - 2 * _CELL, lane + _LANE)
        self._bottom = max(self._bottom, lane)
        return (start[0] + _SIGNAL_DROP + 2, start[1]), (left, lane), (right, lane)

    def _join(
        self,
        source: Box,
        output: Port,
        target: Box,
        port: Port,
        route: tuple[Point, ...] = (),
        turns_back: bool = False,
    ) -> None:
        output.is_wired = port.is_wired = True
        if route and route[-1] == (target.x, target.y + port.y):
            route = route[:-1]
        self._section.wires.append(Wire(source, output, target, port, route, turns_back))

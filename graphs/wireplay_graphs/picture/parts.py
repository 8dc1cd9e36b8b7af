"""What a picture is made of. Lengths are pixels at a zoom of 1, and y grows downwards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, pairwise
from math import inf
from operator import add
from typing import NamedTuple

from wireplay_graphs.model import Source
from wireplay_graphs.problems import Problem
from wireplay_graphs.types import Type

Point = tuple[float, float]
Curve = tuple[Point, Point, Point, Point]  # a cubic Bezier curve
Measure = Callable[[str, float, bool], float]  # the width of (text, size, is bold)


class Role(StrEnum):
    """What a box does, which decides its colour and shape."""

    EVENT = "event"
    FUNC = "func"
    ACTION = "action"
    WAIT = "wait"
    FLOW = "flow"
    SET = "set"
    SEND = "send"
    PURE = "pure"
    FORMULA = "formula"
    GETTER = "getter"
    UNKNOWN = "unknown"


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def moved(self, across: float, down: float) -> Rect:
        return Rect(self.x + across, self.y + down, self.width, self.height)


NOWHERE = Rect(0, 0, 0, 0)


@dataclass(slots=True, eq=False)
class Port:
    """A pin. It is on its box's left or right edge, `y` below the top. A signal has no type.

    `address` is the model's: (node, pin key or parameter name) for a value input, a `Source` for
    a value output, (node, THEN or branch key or output label) for a signal output, and a node for
    a signal input. It is None for the signal between the two halves of `x = action()`.
    """

    address: tuple[int, str] | int | None
    label: str = ""
    type: Type | None = None
    value: str = ""  # what an unwired input holds, as graph text
    is_default: bool = False  # the text has no pin for it
    is_wired: bool = False
    y: float = 0.0
    value_x: float = 0.0  # of the field that shows `value`, from the box's left
    value_width: float = 0.0
    shown: str = ""  # `value`, shortened to fit
    feeder: Box | None = None  # the expression that only this input reads
    local: Source | None = None  # the named output that it reads
    is_in_title: bool = False  # so it can go, if its wire would be too long


class Note(NamedTuple):
    """A line at the foot of a box."""

    text: str
    tone: str  # "comment", "error", "warning" or "folded"


@dataclass(slots=True, eq=False)
class Box:
    """One node as a person sees it. `nodes` lists every model node that it stands for.

    `node` is the one to select, delete or expand. A box that `is_alias` is a pill that reads a
    local: its `node` declares the local, and its `nodes` is empty.
    """

    key: str
    node: int
    role: Role
    title: str
    nodes: list[int] = field(default_factory=list)
    inputs: list[Port] = field(default_factory=list)
    outputs: list[Port] = field(default_factory=list)
    statement: int = 0  # the statement or root that it is part of
    is_loose: bool = False
    subtitle: str = ""
    doc: str = ""
    folded: tuple[Port, ...] = ()  # optional inputs that are not shown
    problems: tuple[Problem, ...] = ()
    comments: tuple[str, ...] = ()
    is_alias: bool = False
    is_expanded: bool = False  # the top of a formula that is shown operator by operator
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0
    offset: Point = (0.0, 0.0)  # from its automatic place in its root; x and y include this
    header: float = 0.0  # the height of its title bar
    title_lines: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    notes_y: float = 0.0

    @property
    def rect(self) -> Rect:
        return Rect(self.x, self.y, self.width, self.height)

    @property
    def feeders(self) -> list[Box]:
        return [port.feeder for port in self.inputs if port.feeder]

    def move(self, across: float, down: float) -> None:
        self.x, self.y = self.x + across, self.y + down
        self.offset = self.offset[0] + across, self.offset[1] + down

    def input_at(self, port: Port) -> Point:
        return self.x, self.y + port.y

    def output_at(self, port: Port) -> Point:
        return self.x + self.width, self.y + port.y


@dataclass(slots=True, eq=False)
class Wire:
    """`route` leads it round the boxes of the automatic layout, and `detour` round moved ones.

    `points` are the reroute points that a user gave it. One that `turns_back` has square corners.
    """

    source: Box
    output: Port
    target: Box
    input: Port
    route: tuple[Point, ...] = ()
    turns_back: bool = False
    detour: tuple[Point, ...] | None = None
    points: tuple[Point, ...] = ()

    @property
    def ends(self) -> tuple[Point, Point]:
        return self.source.output_at(self.output), self.target.input_at(self.input)

    def curves(self) -> list[Curve]:
        start, end = self.ends
        if self.points:
            return through([start, *self.points, end])
        route, is_square = self.detour, end[0] < start[0]
        if route is None:
            route, is_square = shifted(self.route, *self.source.offset), self.turns_back
        points = [start, *route, end]
        if is_square and route:
            return rounded(points)
        return [ease(points[at], points[at + 1]) for at in range(len(points) - 1)]


def shifted(points: tuple[Point, ...], across: float, down: float) -> tuple[Point, ...]:
    if not points or not (across or down):
        return points
    return tuple([(x + across, y + down) for x, y in points])


def through(points: list[Point]) -> list[Curve]:
    """A curve for each pair. It passes each point level, in the direction that it is going."""
    inner = zip(points, points[2:], strict=False)
    headings = [1, *(1 if after[0] >= before[0] else -1 for before, after in inner), 1]
    curves: list[Curve] = []
    for at, (start, end) in enumerate(pairwise(points)):
        pull = min(140, max(abs(end[0] - start[0]) / 2, abs(end[1] - start[1]) / 3))
        leaving, arriving = start[0] + pull * headings[at], end[0] - pull * headings[at + 1]
        curves.append((start, (leaving, start[1]), (arriving, end[1]), end))
    return curves


def ease(start: Point, end: Point) -> Curve:
    across, down = end[0] - start[0], abs(end[1] - start[1])
    pull = max(across / 2, min(down / 3, across * 0.9)) if across > 0 else min(140, 50 - across / 2)
    return start, (start[0] + pull, start[1]), (end[0] - pull, end[1]), end


def rounded(points: list[Point], radius: float = 12.0) -> list[Curve]:
    """Straight lines through the points, with their corners rounded off."""

    def towards(corner: Point, other: Point) -> Point:
        across, down = other[0] - corner[0], other[1] - corner[1]
        share = min(0.5, radius / (abs(across) + abs(down) or 1))
        return corner[0] + across * share, corner[1] + down * share

    curves: list[Curve] = []
    at = points[0]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        entry, leaving = towards(corner, before), towards(corner, after)
        curves += [(at, at, entry, entry), (entry, corner, corner, leaving)]
        at = leaving
    return [*curves, (at, at, points[-1], points[-1])]


@dataclass(slots=True, eq=False)
class Section:
    """A root, or a `loose` block outside any.

    `rect` is the room that its automatic layout takes, and `extent` the room that it takes now.
    """

    key: str
    node: int
    boxes: list[Box] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    rect: Rect = NOWHERE
    extent: Rect = NOWHERE
    is_automatic: bool = True  # every box is at its automatic place
    is_arranged: bool = False  # a user has placed something in it, so its places are stored

    def move(self, across: float, down: float) -> None:
        if across or down:
            self.rect = self.rect.moved(across, down)
            self.extent = self.extent.moved(across, down)
            for box in self.boxes:
                box.x, box.y = box.x + across, box.y + down
            for wire in self.wires:
                if wire.route or wire.points or wire.detour:
                    wire.route = shifted(wire.route, across, down)
                    wire.points = shifted(wire.points, across, down)
                    wire.detour = wire.detour and shifted(wire.detour, across, down)


@dataclass(slots=True, eq=False)
class Frame:
    """A state, drawn round its roots."""

    key: str
    node: int
    title: str
    subtitle: str
    least_width: float
    sections: list[Section]
    problems: tuple[Problem, ...] = ()
    rect: Rect = NOWHERE


@dataclass(slots=True, eq=False)
class CommentBox:
    """A remark, drawn round some boxes. `header` is the height of its text."""

    text: str
    color: str
    boxes: list[Box]
    rect: Rect = NOWHERE
    lines: tuple[str, ...] = ()
    header: float = 0.0


@dataclass(slots=True, eq=False)
class DeclarationRow:
    """A declaration with no boxes: a prop, var, global, const, event, enum, record or use."""

    node: int
    keyword: str
    name: str
    detail: str  # the text that follows its name
    type: Type | None
    comments: tuple[str, ...]
    problems: tuple[Problem, ...]


@dataclass(slots=True, eq=False)
class Picture:
    sections: list[Section] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    declarations: list[DeclarationRow] = field(default_factory=list)
    comments: list[CommentBox] = field(default_factory=list)
    blocks: list[Section | Frame] = field(default_factory=list)  # states and other roots, in order

    @property
    def boxes(self) -> Iterator[Box]:
        return chain.from_iterable(section.boxes for section in self.sections)

    @property
    def wires(self) -> Iterator[Wire]:
        return chain.from_iterable(section.wires for section in self.sections)

    def bounds(self) -> Rect:
        rects = [each.extent for each in self.sections] + [each.rect for each in self.frames]
        return around(rects + [each.rect for each in self.comments])


def around(rects: list[Rect]) -> Rect:
    if not rects:
        return NOWHERE
    lefts, tops, widths, heights = zip(*rects, strict=True)
    left, top = min(lefts), min(tops)
    return Rect(left, top, max(map(add, lefts, widths)) - left, max(map(add, tops, heights)) - top)


def around_boxes(boxes: Sequence[Box]) -> Rect:
    left = top = inf
    right = bottom = -inf
    for box in boxes:  # in one pass, as each edit asks this of every box several times
        x, y = box.x, box.y
        if x < left:
            left = x
        if y < top:
            top = y
        if x + box.width > right:
            right = x + box.width
        if y + box.height > bottom:
            bottom = y + box.height
    return Rect(left, top, right - left, bottom - top)


def overlaps(one: Rect, other: Rect) -> bool:
    return (
        one.x <= other.x + other.width
        and other.x <= one.x + one.width
        and one.y <= other.y + other.height
        and other.y <= one.y + one.height
    )


def spanning(*points: Point) -> Rect:
    across, down = [it[0] for it in points], [it[1] for it in points]
    return Rect(min(across), min(down), max(across) - min(across), max(down) - min(down))


def grown(rect: Rect, by: float) -> Rect:
    return Rect(rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by)

"""What a picture is made of. Lengths are pixels at a zoom of 1, and y grows downwards."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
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
    subtitle: str = ""
    doc: str = ""
    nodes: list[int] = field(default_factory=list)
    inputs: list[Port] = field(default_factory=list)
    outputs: list[Port] = field(default_factory=list)
    folded: tuple[Port, ...] = ()  # optional inputs that are not shown
    problems: tuple[Problem, ...] = ()
    comments: tuple[str, ...] = ()
    statement: int = 0  # the statement or root that it is part of
    is_alias: bool = False
    is_loose: bool = False
    is_expanded: bool = False  # the top of a formula that is shown operator by operator
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0
    offset: Point = (0.0, 0.0)  # how far a user moved it; x and y include this
    header: float = 0.0  # the height of its title bar
    title_x: float = 0.0
    title_lines: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    notes_y: float = 0.0

    @property
    def rect(self) -> Rect:
        return Rect(self.x, self.y, self.width, self.height)

    def input_at(self, port: Port) -> Point:
        return self.x, self.y + port.y

    def output_at(self, port: Port) -> Point:
        return self.x + self.width, self.y + port.y


@dataclass(slots=True, eq=False)
class Wire:
    """`route` leads it round other boxes. One that `turns_back` has square corners."""

    source: Box
    output: Port
    target: Box
    input: Port
    route: tuple[Point, ...] = ()
    turns_back: bool = False

    def curves(self) -> list[Curve]:
        """Its path. It follows boxes that have been moved, giving up its route."""
        start, end = self.source.output_at(self.output), self.target.input_at(self.input)
        if any(self.source.offset) or any(self.target.offset):
            return [ease(start, end)]
        points = [start, *self.route, end]
        if self.turns_back:
            return rounded(points)
        return [ease(points[at], points[at + 1]) for at in range(len(points) - 1)]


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
    """A root, or a `loose` block outside any. `rect` is its automatic place."""

    key: str
    node: int
    boxes: list[Box] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    rect: Rect = NOWHERE

    def move_down(self, by: float) -> None:
        if by:
            self.rect = self.rect._replace(y=self.rect.y + by)
            for box in self.boxes:
                box.y += by
            for wire in self.wires:
                wire.route = tuple((x, y + by) for x, y in wire.route)


@dataclass(slots=True, eq=False)
class Frame:
    """A state, drawn round its roots."""

    node: int
    title: str
    subtitle: str
    rect: Rect
    problems: tuple[Problem, ...] = ()


@dataclass(slots=True, eq=False)
class Entry:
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
    declarations: list[Entry] = field(default_factory=list)

    @property
    def boxes(self) -> Iterator[Box]:
        return (box for section in self.sections for box in section.boxes)

    @property
    def wires(self) -> Iterator[Wire]:
        return (wire for section in self.sections for wire in section.wires)

    def by_node(self) -> dict[int, Box]:
        """The box that shows each model node."""
        return {node: box for box in self.boxes for node in box.nodes}

    def bounds(self) -> Rect:
        rects = [each.rect for each in self.sections] + [each.rect for each in self.frames]
        return around(rects + [box.rect for box in self.boxes if any(box.offset)])


def around(rects: list[Rect]) -> Rect:
    if not rects:
        return NOWHERE
    left, top = min(each.x for each in rects), min(each.y for each in rects)
    right = max(each.x + each.width for each in rects)
    return Rect(left, top, right - left, max(each.y + each.height for each in rects) - top)

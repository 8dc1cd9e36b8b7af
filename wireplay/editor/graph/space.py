"""Where things are: the camera, and a grid that finds the boxes and wires in an area."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from wireplay.drawing.painter import field_of
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Curve,
    Frame,
    Picture,
    Point,
    Port,
    Rect,
    Section,
    Wire,
    around_boxes,
    grown,
    overlaps,
    shifted,
    spanning,
)

_CELL = 512
_RUN = 32
_MARGIN = 160  # wires swing this far beyond their ends
_LEAST_ZOOM, _MOST_ZOOM = 0.04, 2.5


@dataclass
class Camera:
    """`x` and `y` are the point of the picture at the top left of `screen`."""

    x: float = 0.0
    y: float = 0.0
    zoom: float = 1.0
    screen: Rect = Rect(0, 0, 1, 1)  # noqa: RUF009

    def to_screen(self, x: float, y: float) -> Point:
        return self.screen.x + (x - self.x) * self.zoom, self.screen.y + (y - self.y) * self.zoom

    def to_picture(self, x: float, y: float) -> Point:
        return self.x + (x - self.screen.x) / self.zoom, self.y + (y - self.screen.y) / self.zoom

    def corners(self, rect: Rect) -> tuple[float, float, float, float]:
        x, y = self.to_screen(rect.x, rect.y)
        return x, y, x + rect.width * self.zoom, y + rect.height * self.zoom

    @property
    def seen(self) -> Rect:
        return Rect(self.x, self.y, self.screen.width / self.zoom, self.screen.height / self.zoom)

    def zoom_at(self, point: Point, factor: float) -> None:
        before = self.to_picture(*point)
        self.zoom = min(_MOST_ZOOM, max(_LEAST_ZOOM, self.zoom * factor))
        after = self.to_picture(*point)
        self.x, self.y = self.x + before[0] - after[0], self.y + before[1] - after[1]

    def frame(self, rect: Rect, least_zoom: float = _LEAST_ZOOM) -> None:
        """What is too large for `least_zoom` is shown from its top left."""
        rect = grown(rect, 28)
        fitting = min(self.screen.width / rect.width, self.screen.height / rect.height)
        self.zoom = max(least_zoom, min(1.0, fitting))
        self.x = rect.x - max(0, self.seen.width - rect.width) / 2
        self.y = rect.y - max(0, self.seen.height - rect.height) / 2

    def bring_into_view(self, rect: Rect) -> None:
        rect, seen = grown(rect, 28), self.seen
        self.x = min(rect.x, max(seen.x, rect.x + rect.width - seen.width))
        self.y = min(rect.y, max(seen.y, rect.y + rect.height - seen.height))


class Hit(NamedTuple):
    """What is under the pointer.

    `part` is "input", "output", "field", "folded" or "body" of a box, "wire" or one of its
    reroute "point"s, the title of a "comment" box or of a "state", or "" for nothing.
    """

    part: str = ""
    box: Box | None = None
    port: Port | None = None
    wire: Wire | None = None
    point: int = 0
    comment: CommentBox | None = None
    frame: Frame | None = None


def _cells(rect: Rect) -> Iterator[tuple[int, int]]:
    for row in range(int(rect.y // _CELL), int((rect.y + rect.height) // _CELL) + 1):
        for column in range(int(rect.x // _CELL), int((rect.x + rect.width) // _CELL) + 1):
            yield column, row


class _Curves(dict[Wire, list[Curve]]):
    def __missing__(self, wire: Wire) -> list[Curve]:
        self[wire] = wire.curves()
        return self[wire]


def _reach(items: Sequence[Box | Wire]) -> Rect:
    """A wire keeps near the boxes at its ends, and the points that lead it."""
    wires = [it for it in items if isinstance(it, Wire)]
    boxes = [it for it in items if isinstance(it, Box)]
    rect = around_boxes(boxes + [it.source for it in wires] + [it.target for it in wires])
    points = [(rect.x, rect.y), (rect.right, rect.bottom)]
    for it in wires:
        if it.route or it.points or it.detour:
            points += *it.points, *(it.detour or shifted(it.route, *it.source.offset))
    return grown(spanning(*points), _MARGIN)


class Grid:
    """Things are entered when they first come near the view, so an edit costs what it shows."""

    def __init__(self, picture: Picture) -> None:
        self.curves: dict[Wire, list[Curve]] = _Curves()
        self._cells: dict[tuple[int, int], list[tuple[int, Rect, Box | Wire]]] = {}
        self._anywhere: list[tuple[int, Rect, Box | Wire]] = []  # too large for cells
        self._waiting: list[tuple[Rect, int, Sequence[Box | Wire]]] = []  # runs, not yet entered
        self._picture = picture
        self._last: tuple[Rect, list[Box], list[Wire]] | None = None

    @cached_property
    def _unmeasured(self) -> list[tuple[Rect, int, int, Section]]:
        """Roots, with the places of their first box and wire in the order of painting."""
        sections = self._picture.sections
        boxes = list(accumulate((len(each.boxes) for each in sections), initial=0))
        wires = accumulate((len(each.wires) for each in sections), initial=boxes[-1])
        rects = (grown(each.extent, 2 * _MARGIN) for each in sections)
        return list(zip(rects, boxes, wires, sections, strict=False))

    def _measure(self, area: Rect) -> None:
        """Cuts the roots that reach into it into runs of neighbours."""
        if due := [each for each in self._unmeasured if overlaps(each[0], area)]:
            self._unmeasured = [each for each in self._unmeasured if not overlaps(each[0], area)]
        for _, first_box, first_wire, section in due:
            for first, items in ((first_box, section.boxes), (first_wire, section.wires)):
                for at in range(0, len(items), _RUN):
                    run = items[at : at + _RUN]
                    self._waiting.append((_reach(run), first + at, run))

    def _enter(self, first: int, items: Sequence[Box | Wire]) -> None:
        for number, item in enumerate(items, first):
            if isinstance(item, Box):
                rect = grown(item.rect, 10)
            else:
                rect = grown(spanning(*(it for curve in self.curves[item] for it in curve)), 6)
            if max(rect.width, rect.height) > 16 * _CELL:
                self._anywhere.append((number, rect, item))
                continue
            for cell in _cells(rect):
                self._cells.setdefault(cell, []).append((number, rect, item))

    def within(self, area: Rect) -> tuple[list[Box], list[Wire]]:
        """In the order in which they are painted."""
        if self._last and self._last[0] == area:
            return self._last[1:]
        self._measure(area)
        if due := [each for each in self._waiting if overlaps(each[0], area)]:
            self._waiting = [each for each in self._waiting if not overlaps(each[0], area)]
            for _, first, run in due:
                self._enter(first, run)
        lists = [self._anywhere, *(self._cells.get(cell, []) for cell in _cells(area))]
        found = {at: item for each in lists for at, rect, item in each if overlaps(rect, area)}
        items = [found[at] for at in sorted(found)]
        boxes = [each for each in items if isinstance(each, Box)]
        wires = [each for each in items if isinstance(each, Wire)]
        if area.width:
            self._last = area, boxes, wires
        return boxes, wires

    def hit(self, x: float, y: float) -> Hit:
        point = Rect(x, y, 0, 0)
        boxes, wires = self.within(point)
        for box in reversed(boxes):
            sides = (("input", box.inputs, box.x), ("output", box.outputs, box.x + box.width))
            for part, ports, edge in sides:
                for port in ports:
                    if abs(x - edge) <= 10 and abs(y - box.y - port.y) <= 11:
                        return Hit(part, box, port)
                    if port.value and overlaps(field_of(box, port), point):
                        return Hit("field", box, port)
            if overlaps(box.rect, point):
                is_fold = box.folded and 0 <= y - box.y - box.notes_y <= theme.LINE
                return Hit("folded" if is_fold else "body", box)
        for wire in wires:
            for number, at in enumerate(wire.points):
                if abs(x - at[0]) <= 9 and abs(y - at[1]) <= 9:
                    return Hit("point", wire=wire, point=number)
        for comment in reversed(self._picture.comments):
            if overlaps(comment.rect._replace(height=comment.header), point):
                return Hit("comment", comment=comment)
        for wire in wires:
            for number, curve in enumerate(self.curves[wire]):
                if touches(curve, grown(point, 6)):
                    return Hit("wire", wire=wire, point=number if wire.points else 0)
        for frame in self._picture.frames:
            if overlaps(frame.rect._replace(height=theme.HEADER + 4), point):
                return Hit("state", frame=frame)
        return Hit()


def point_on(curve: Curve, share: float) -> Point:
    rest = 1 - share
    weights = rest**3, 3 * rest * rest * share, 3 * rest * share * share, share**3
    pairs = list(zip(weights, curve, strict=True))
    return sum(by * it[0] for by, it in pairs), sum(by * it[1] for by, it in pairs)


def touches(curve: Curve, area: Rect) -> bool:
    bounds = spanning(*curve)
    if not overlaps(bounds, area):
        return False
    steps = min(400, int((bounds.width + bounds.height) / 4) + 1)
    points = (point_on(curve, step / steps) for step in range(steps + 1))
    return any(area.x <= x <= area.right and area.y <= y <= area.bottom for x, y in points)

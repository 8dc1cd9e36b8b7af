"""Where things are: the camera, and a grid that finds the boxes and wires in an area."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Box, Curve, Picture, Point, Port, Rect, Section, Wire

_CELL = 512
_MARGIN = 160  # wires swing this far out of their root
_LEAST_ZOOM, _MOST_ZOOM = 0.1, 2.5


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
    """`part` is "input", "output", "field", "folded", "body", "wire" or "" for nothing."""

    part: str = ""
    box: Box | None = None
    port: Port | None = None
    wire: Wire | None = None


def field_of(box: Box, port: Port) -> Rect:
    top = box.y + port.y - theme.FIELD_HEIGHT / 2
    return Rect(box.x + port.value_x, top, port.value_width, theme.FIELD_HEIGHT)


def _cells(rect: Rect) -> Iterator[tuple[int, int]]:
    for row in range(int(rect.y // _CELL), int((rect.y + rect.height) // _CELL) + 1):
        for column in range(int(rect.x // _CELL), int((rect.x + rect.width) // _CELL) + 1):
            yield column, row


class Grid:
    """A root is entered when it first comes into view, so an edit costs no more than it shows."""

    def __init__(self, picture: Picture) -> None:
        self.curves: dict[Wire, list[Curve]] = {}
        self._cells: dict[tuple[int, int], list[tuple[int, Rect, Box | Wire]]] = {}
        self._anywhere: list[tuple[int, Rect, Box | Wire]] = []  # too large for cells
        self._count = 0
        self._waiting: list[tuple[Rect, Section]] = []
        for section in picture.sections:
            if any(box.offset != (0, 0) for box in section.boxes):
                self._enter(section)
            else:
                self._waiting.append((grown(section.rect, _MARGIN), section))
        self._last: tuple[Rect, list[Box], list[Wire]] | None = None

    def _enter(self, section: Section) -> None:
        items: list[tuple[Rect, Box | Wire]] = [(grown(it.rect, 10), it) for it in section.boxes]
        for wire in section.wires:
            self.curves[wire] = curves = wire.curves()
            items.append((grown(spanning(*(it for curve in curves for it in curve)), 6), wire))
        for rect, item in items:
            self._count += 1
            if max(rect.width, rect.height) > 16 * _CELL:
                self._anywhere.append((self._count, rect, item))
                continue
            for cell in _cells(rect):
                self._cells.setdefault(cell, []).append((self._count, rect, item))

    def within(self, area: Rect) -> tuple[list[Box], list[Wire]]:
        """In the order in which they are painted."""
        if self._last and self._last[0] == area:
            return self._last[1:]
        if due := [each for each in self._waiting if overlaps(each[0], area)]:
            self._waiting = [each for each in self._waiting if not overlaps(each[0], area)]
            for _, section in due:
                self._enter(section)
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
        near = (it for it in wires if any(_is_near(curve, x, y) for curve in self.curves[it]))
        wire = next(near, None)
        return Hit("wire", wire=wire) if wire else Hit()


def point_on(curve: Curve, share: float) -> Point:
    rest = 1 - share
    weights = rest**3, 3 * rest * rest * share, 3 * rest * share * share, share**3
    pairs = list(zip(weights, curve, strict=True))
    return sum(by * it[0] for by, it in pairs), sum(by * it[1] for by, it in pairs)


def _is_near(curve: Curve, x: float, y: float) -> bool:
    bounds = grown(spanning(*curve), 6)
    if not overlaps(bounds, Rect(x, y, 0, 0)):
        return False
    steps = min(400, int((bounds.width + bounds.height) / 5))
    points = (point_on(curve, step / steps) for step in range(steps + 1))
    return any(abs(px - x) < 6 and abs(py - y) < 6 for px, py in points)

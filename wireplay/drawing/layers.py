"""The parts of a drawing, as shapes: a picture, its legend and its state diagram."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from wireplay.drawing.painter import FADED, Painter, mix
from wireplay.drawing.shapes import Layer, Panel, Polygon, Shape, Stroke, Text, measure
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Box, Curve, DeclarationRow, Picture, Point, Rect, grown
from wireplay_graphs.picture.sizing import shortened
from wireplay_graphs.picture.states import StateDiagram
from wireplay_graphs.picture.theme import NOTE_SIZE, TEXT_SIZE

_LEGEND_ROW = 20.0


class _LayerPainter(Painter):
    """Shapes are opaque, so what should show through is taken to be the background."""

    def __init__(self, bounds: Rect) -> None:
        self.layer = Layer(bounds)
        self._add = self.layer.shapes.append

    def _color(self, color: str, opacity: float = 1) -> str:
        return mix(self._faded(color), theme.BACKGROUND, 1 - opacity)

    def fill(
        self, rect: Rect, color: str, radius: float = 0, opacity: float = 1, is_top: bool = False
    ) -> None:
        self._add(Panel(rect, radius, self._color(color, opacity), square_below=is_top))

    def outline(self, rect: Rect, color: str, radius: float = 0, thickness: float = 1) -> None:
        self._add(Panel(rect, radius, None, self._color(color), thickness))

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float = TEXT_SIZE,
        color: str = theme.TEXT,
        bold: bool = False,
        align: float = 0.0,
    ) -> None:
        left = x - align * measure(words, size, bold)
        self._add(Text(words, left, y, size, self._color(color), bold))

    def stroke(self, curves: list[Curve], color: str, thickness: float, opacity: float = 1) -> None:
        self._add(Stroke(curves, self._color(color, opacity), thickness))

    def line(self, points: list[Point], color: str, thickness: float) -> None:
        self.stroke([(start, start, end, end) for start, end in pairwise(points)], color, thickness)

    def polygon(self, points: list[Point], fill: str, outline: str) -> None:
        self._add(Polygon(points, self._color(fill), self._color(outline)))

    def dot(self, x: float, y: float, radius: float, color: str, opacity: float = 1) -> None:
        self.fill(grown(Rect(x, y, 0, 0), radius), color, radius, opacity)


def picture_layer(picture: Picture, marks: Mapping[Box, str] | None = None) -> Layer:
    """With `marks`, which are keys of `theme.CHANGES`, all that has none is faded."""
    painter = _LayerPainter(picture.bounds())
    for frame in picture.frames:
        painter.frame(frame)
    for comment in picture.comments:
        painter.comment(comment)
    for wire in sorted(picture.wires, key=lambda wire: wire.output.type is None):
        painter.fade = FADED if marks is not None and wire.target not in marks else 0
        painter.wire(wire, wire.curves())
    painter.fade = 0
    for comment in picture.comments:
        painter.comment_title(comment)
    for box in picture.boxes:
        painter.box(box, change=None if marks is None else marks.get(box, ""))
    return painter.layer


def diagram_layer(diagram: StateDiagram) -> Layer:
    painter = _LayerPainter(diagram.bounds())
    painter.diagram(diagram)
    return painter.layer


def legend_layer(
    entries: list[DeclarationRow], room: float, marks: Mapping[int, str] | None = None
) -> Layer:
    """The declarations, in as many columns as fit the room."""
    texts = [(shortened(each.name, 40), shortened(each.detail, 56)) for each in entries]
    keyword = max(measure(each.keyword, NOTE_SIZE, False) for each in entries) + 22
    widths = [measure(name, TEXT_SIZE, True) + measure(it, TEXT_SIZE, False) for name, it in texts]
    rows = max(min(3, len(entries)), -(-len(entries) // max(1, int(room // (max(widths) + 90)))))
    shapes: list[Shape] = []
    x = 16.0
    for first in range(0, len(entries), rows):
        for row, entry in enumerate(entries[first : first + rows]):
            y, (name, detail) = 9 + (row + 0.5) * _LEGEND_ROW, texts[first + row]
            color = theme.TONES["error"] if entry.problems else None
            if marks and entry.node in marks:
                color = theme.CHANGES[marks[entry.node]]
            dot = theme.type_color(entry.type) if entry.type else theme.FAINT
            after = x + keyword + measure(name, TEXT_SIZE, True)
            shapes += [
                Panel(Rect(x, y - 3.5, 7, 7), 3.5, dot),
                Text(entry.keyword, x + 14, y, NOTE_SIZE, color or theme.FAINT),
                Text(name, x + keyword, y, TEXT_SIZE, color or theme.TEXT, True),
                Text(detail, after, y, TEXT_SIZE, color or theme.LABEL),
            ]
        x += keyword + max(widths[first : first + rows]) + 28
    bounds = Rect(0, 0, round(x - 12), rows * _LEGEND_ROW + 18)
    return Layer(bounds, [Panel(bounds, 9, theme.GRID, theme.BODY), *shapes])


def heading_layer(text: str, detail: str = "", size: float = 16) -> Layer:
    after = measure(text, size, True) + 12
    bounds = Rect(0, 0, after + measure(detail, TEXT_SIZE, False), size)
    title = Text(text, 0, size / 2, size, theme.TEXT, True)
    return Layer(bounds, [title, Text(detail, after, size / 2 + 1, TEXT_SIZE, theme.FAINT)])


def key_layer() -> Layer:
    """What the colours of a difference mean."""
    shapes: list[Shape] = []
    x = 0.0
    for name, color in theme.CHANGES.items():
        shapes += [Panel(Rect(x, 0, 12, 12), 3, color), Text(name, x + 18, 6, TEXT_SIZE, color)]
        x += measure(name, TEXT_SIZE, False) + 38
    return Layer(Rect(0, 0, x - 20, 12), shapes)

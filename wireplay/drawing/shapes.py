"""A drawing as a list of plain shapes, which SVG and PNG both show."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wireplay_engine.rendering.typesetting.built_in_face import REPLACEMENT, built_in_face
from wireplay_graphs.picture.parts import Curve, Point, Rect


class Panel(NamedTuple):
    """A rectangle with round corners. With `square_below`, only the top two are round."""

    rect: Rect
    radius: float
    fill: str | None
    outline: str | None = None
    thickness: float = 1.0
    square_below: bool = False


class Polygon(NamedTuple):
    points: list[Point]
    fill: str
    outline: str


class Stroke(NamedTuple):
    curves: list[Curve]
    color: str
    thickness: float


class Text(NamedTuple):
    """One line, from `x`, centred on `y`."""

    text: str
    x: float
    y: float
    size: float
    color: str
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.y + self.size * 0.35


Shape = Panel | Polygon | Stroke | Text


@dataclass(slots=True)
class Layer:
    """Shapes with coordinates of their own, which lie within `bounds`."""

    bounds: Rect
    shapes: list[Shape] = field(default_factory=list)


@dataclass(slots=True)
class Drawing:
    """Each layer comes with what to add to its coordinates."""

    width: float
    height: float
    layers: list[tuple[Point, Layer]]


def stacked(rows: list[list[Layer]], margin: float = 28.0, gap: float = 26.0) -> Drawing:
    """Rows of layers, one below another."""
    placed: list[tuple[Point, Layer]] = []
    width, y = 0.0, margin
    for row in filter(None, rows):
        x = margin
        for layer in row:
            placed.append(((round(x - layer.bounds.x), round(y - layer.bounds.y)), layer))
            x += layer.bounds.width + gap
        width = max(width, x - gap)
        y += max(layer.bounds.height for layer in row) + gap
    return Drawing(round(max(width, margin) + margin), round(max(y - gap, margin) + margin), placed)


def visible(text: str) -> str:
    """With a mark in place of each control character, which no picture can hold."""
    return "".join(each if each.isprintable() else REPLACEMENT for each in text.replace("\t", " "))


@lru_cache(maxsize=16384)
def measure(text: str, size: float, bold: bool) -> float:
    """A text's width in the bundled font. A character that it lacks is given a full square."""
    advances = built_in_face(bold).advances
    return size * sum(advances.get(each, 1.0) for each in visible(text))

"""A curve: a line through some points, which bends an amount from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

MOST_POINTS = 32
SHARP = "sharp"

_STRAIGHT = "0 0, 1 1"
_ADVICE = 'write each point as a time and a value, as in curve("0 0, 0.3 1.2, 1 1")'
_LARGEST_VALUE = 1e12
_LEAST_GAP = 1e-6


class CurvePoint(NamedTuple):
    time: float
    value: float
    is_sharp: bool = False


class Piece(NamedTuple):
    """A cubic, from `start` up to the next piece."""

    start: float
    value: float
    slope: float
    square: float
    cube: float


class Curve(NamedTuple):
    """Points such as `"0 0, 0.3 1.2, 1 1"`: each a time from 0 to 1 and a value.

    The line is smooth except at a point marked `sharp`, and never overshoots between two points.
    With no points it runs straight from 0 to 1.
    """

    text: str = ""

    @classmethod
    def through(cls, points: Iterable[tuple[Any, ...]]) -> Curve:
        """From (time, value) pairs; a third item, if true, is a sharp corner. Raises ValueError."""
        texts = (
            f"{time + 0.0:.9g} {value + 0.0:.9g}{f' {SHARP}' if is_sharp else ''}"
            for time, value, is_sharp in (CurvePoint(*each) for each in points)
        )
        text = ", ".join(texts)
        points_of(text)
        return cls(text)

    @property
    def points(self) -> list[CurvePoint]:
        """Each with a `time`, a `value` and `is_sharp`. Raises ValueError."""
        return points_of(self.text)

    def at(self, amount: float) -> float:
        """Its value at a time. Raises ValueError if the points make no sense."""
        pieces = pieces_of(self.text)
        piece = next((each for each in reversed(pieces) if amount >= each.start), None)
        if piece is None:
            return pieces[0].value
        return float(value_in(piece, min(amount, 1.0)))


def value_in(piece: Iterable[Any], amount: Any) -> Any:
    """Of floats, arrays or IR values, which must all give the same bits."""
    start, value, slope, square, cube = piece
    past = amount - start
    return value + past * (slope + past * (square + past * cube))


def points_of(text: str) -> list[CurvePoint]:
    """Raises ValueError."""
    if text.count(",") > MOST_POINTS:
        raise ValueError(f"a curve has at most {MOST_POINTS} points")
    parts = (text.strip().removesuffix(",") or _STRAIGHT).split(",")
    points = [_point(part, number) for number, part in enumerate(parts, 1)]
    if len(points) > MOST_POINTS:
        raise ValueError(f"a curve has at most {MOST_POINTS} points")
    for number, (before, point) in enumerate(pairwise(points), 2):
        if point.time - before.time < _LEAST_GAP:
            raise ValueError(f"point {number} of this curve must come later than the one before it")
    return points


def _point(text: str, number: int) -> CurvePoint:
    words = text.split()
    is_sharp = words[2:] == [SHARP]
    try:
        time, value = map(float, words[:2] if is_sharp else words)
    except ValueError:
        shown = " ".join(words)[:40]
        raise ValueError(f'point {number} of this curve is "{shown}"; {_ADVICE}') from None
    if not 0 <= time <= 1:
        raise ValueError(f"point {number} of this curve needs a time from 0 to 1, not {time:g}")
    if math.isnan(value) or abs(value) > _LARGEST_VALUE:
        raise ValueError(f"point {number} of this curve cannot have the value {value:g}")
    return CurvePoint(time, value, is_sharp)


@lru_cache(maxsize=256)
def pieces_of(text: str) -> tuple[Piece, ...]:
    """The last one is level. Raises ValueError."""
    points = points_of(text)
    rises = [(to.value - at.value) / (to.time - at.time) for at, to in pairwise(points)]
    slopes = [
        _smooth_slope(*rises[index - 1 : index + 1])
        if 0 < index < len(rises) and not point.is_sharp
        else None
        for index, point in enumerate(points)
    ]
    pieces = []
    for (at, to), rise, ends in zip(pairwise(points), rises, pairwise(slopes), strict=True):
        width, (first, last) = to.time - at.time, _end_slopes(rise, *ends)
        square = (2 * (rise - first) + (rise - last)) / width
        cube = ((first - rise) + (last - rise)) / (width * width)
        pieces.append(Piece(at.time, at.value, first, square, cube))
    return (*pieces, Piece(points[-1].time, points[-1].value, 0.0, 0.0, 0.0))


def _smooth_slope(before: float, after: float) -> float:
    """The harmonic mean is never steep enough to overshoot. A peak or a dip is level."""
    return 2 * before * after / (before + after) if before * after > 0 else 0.0


def _end_slopes(rise: float, first: float | None, last: float | None) -> tuple[float, float]:
    """An end of the curve, or a sharp point, has no slope of its own, and does not bend."""
    if first is None:
        return (rise, rise) if last is None else ((3 * rise - last) / 2, last)
    return first, (3 * rise - first) / 2 if last is None else last

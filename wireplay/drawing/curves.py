"""A curve value as a line to draw."""

from __future__ import annotations

from functools import lru_cache

from wireplay_engine.world.curves import Curve
from wireplay_graphs.picture.parts import Point, Rect
from wireplay_graphs.picture.theme import CURVE_WIDTH


def outline_of(
    curve: Curve, area: Rect, low: float | None = None, high: float | None = None
) -> list[Point]:
    """The area spans the values `low` to `high`, by default all of them. Raises ValueError."""
    points = curve.points
    low = min(0, *(it.value for it in points)) if low is None else low
    high = max(1, *(it.value for it in points)) if high is None else high
    steps = max(8, min(80, int(area.width / 3)))
    times = sorted({*(step / steps for step in range(steps + 1)), *(it.time for it in points)})
    scale = area.height / (high - low)
    return [(area.x + it * area.width, area.bottom - (curve.at(it) - low) * scale) for it in times]


@lru_cache(maxsize=128)
def sample_of(points: str) -> list[Point]:
    """The line in a pin's field, from the middle of its left edge. A bad curve lies flat."""
    try:
        return outline_of(Curve(points), Rect(0, -6, CURVE_WIDTH, 12))
    except ValueError:
        return [(0, 0), (CURVE_WIDTH, 0)]

"""Where the weight of a shape of even density lies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from wireplay_engine.physics.geometry import Convex, Point
from wireplay_engine.world.sums import plain_sum


class Weight(NamedTuple):
    area: float
    center: Point
    spread: float  # the moment of inertia about the centre, for a unit of mass


def weight_of(shapes: Sequence[Convex]) -> Weight:
    weights = [_round(it) if it.radius else _polygon(it.points) for it in shapes]
    if len(weights) == 1:
        return weights[0]
    area = plain_sum(it.area for it in weights)
    x = plain_sum(it.center[0] * it.area / area for it in weights)
    y = plain_sum(it.center[1] * it.area / area for it in weights)
    spreads = ((it.spread + math.dist(it.center, (x, y)) ** 2) * it.area / area for it in weights)
    return Weight(area, (x, y), plain_sum(spreads))


def thickness_of(convex: Convex) -> float:
    spans = (convex.span(*normal) for normal in convex.normals)
    return min((high - low for low, high in spans), default=2 * convex.radius)


def _round(convex: Convex) -> Weight:
    """A circle, or a capsule: two halves of a circle with a box between them."""
    (ax, ay), (bx, by), radius = convex.points[0], convex.points[-1], convex.radius
    length = math.hypot(bx - ax, by - ay)
    ends, middle = math.pi * radius**2, 2 * radius * length
    of_ends = radius**2 / 2 + length**2 / 4 + 4 * radius * length / (3 * math.pi)
    of_middle = (length**2 + 4 * radius**2) / 12
    share = middle / (ends + middle)
    spread = of_ends * (1 - share) + of_middle * share
    return Weight(ends + middle, ((ax + bx) / 2, (ay + by) / 2), spread)


def _polygon(points: Sequence[Point]) -> Weight:
    """Summed over the triangles that its edges make with a point inside."""
    mx, my = (math.fsum(parts) / len(points) for parts in zip(*points, strict=True))
    corners = [(x - mx, y - my) for x, y in points]
    twice_area = x = y = spread = 0.0
    for (ax, ay), (bx, by) in zip(corners, [*corners[1:], corners[0]], strict=True):
        cross = ax * by - ay * bx
        twice_area += cross
        x, y = x + (ax + bx) * cross, y + (ay + by) * cross
        spread += (ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by) * cross
    x, y = x / (3 * twice_area), y / (3 * twice_area)
    center = round(mx + x, 9), round(my + y, 9)
    return Weight(twice_area / 2, center, spread / (6 * twice_area) - x * x - y * y)

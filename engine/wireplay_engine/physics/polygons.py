"""Checks a user's polygon, and cuts a concave one into convex parts."""

from __future__ import annotations

from collections.abc import Sequence, Sized

from wireplay_engine.physics.geometry import Convex, Point, signed_area
from wireplay_engine.physics.limits import checked_vector
from wireplay_engine.scene.errors import GameError

MOST_POINTS = 256
_FLAT = 1e-9


def convex_parts(outline: Sequence[Point]) -> list[Convex]:
    """Convex polygons that together cover the outline, whichever way round it goes."""
    if not isinstance(outline, Sized):
        raise GameError(f"a polygon's points must be a list, not {outline!r}")
    if len(outline) > MOST_POINTS:
        raise GameError(f"a polygon has at most {MOST_POINTS} points, not {len(outline)}")
    points = _without_flat_corners([checked_vector("a polygon's point", it) for it in outline])
    if len(points) < 3:
        raise GameError("a polygon needs three points that are not on one line")
    if _crosses_itself(points):
        raise GameError("a polygon's edges must not cross or touch each other")
    if signed_area(points) < 0:
        points.reverse()
    if _is_convex(points):
        return [Convex(points)]
    return [Convex(_without_flat_corners(part)) for part in _joined(_triangles(points))]


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _is_convex(points: list[Point]) -> bool:
    return all(_turn(points[i - 2], points[i - 1], it) >= -_FLAT for i, it in enumerate(points))


def _without_flat_corners(outline: Sequence[Point]) -> list[Point]:
    points, index = list(outline), 0
    while len(points) >= 3 and index < len(points):
        if abs(_turn(points[index - 1], points[index], points[(index + 1) % len(points)])) < _FLAT:
            del points[index]
            index = 0
        else:
            index += 1
    return points


def _crosses_itself(points: list[Point]) -> bool:
    for i, b in enumerate(points):
        a = points[i - 1]
        for j in range(i + 2, len(points) - (i == 0)):
            c, d = points[j - 1], points[j]
            in_line = not _turn(a, b, c) and not _turn(a, b, d)
            straddle = _turn(a, b, c) * _turn(a, b, d) <= 0 and _turn(c, d, a) * _turn(c, d, b) <= 0
            if straddle and not in_line:
                return True
    return False


def _triangles(points: list[Point]) -> list[list[Point]]:
    """Ear clipping."""
    triangles = []
    while len(points) >= 3:
        for index, c in enumerate(points):
            a, b = points[index - 2], points[index - 1]
            others = (it for it in points if it not in (a, b, c))
            if _turn(a, b, c) > _FLAT and not any(
                _turn(a, b, it) >= 0 and _turn(b, c, it) >= 0 and _turn(c, a, it) >= 0
                for it in others
            ):
                triangles.append([a, b, c])
                del points[index - 1]
                break
        else:
            break
    return triangles


def _joined(triangles: list[list[Point]]) -> list[list[Point]]:
    """Drops each cut that is not needed to keep the parts convex."""
    parts: dict[int, list[Point]] = {}
    part_of_edge: dict[tuple[Point, Point], int] = {}
    for number, part in enumerate(triangles):
        for a, b in zip(part[:], [*part[1:], part[0]], strict=True):
            neighbour = part_of_edge.get((b, a), -1)
            if other := parts.get(neighbour):
                here, there = part.index(b), other.index(a)
                union = (part[here:] + part[:here])[:-1] + (other[there:] + other[:there])[:-1]
                if _is_convex(union):
                    part = union
                    del parts[neighbour]
        parts[number] = part
        part_of_edge |= {(part[index - 1], it): number for index, it in enumerate(part)}
    return list(parts.values())

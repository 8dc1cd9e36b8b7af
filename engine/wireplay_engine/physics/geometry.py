"""Convex shapes: how far apart two are, and when a moving one first touches another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wireplay_engine.world.sums import plain_sum
from wireplay_engine.world.values import Vec2

Point = tuple[float, float]
Pose = tuple[float, float, float]  # x, y and radians
Bounds = tuple[float, float, float, float]

# Upright boxes share this very tuple, which is how the short cuts for them know one.
UPRIGHT = ((0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0))


class Convex:
    """A circle (one point and a radius), a capsule (two), or a polygon, clockwise on screen."""

    __slots__ = ("normals", "points", "radius")

    def __init__(
        self, points: Sequence[Point], radius: float = 0.0, normals: Sequence[Point] | None = None
    ) -> None:
        self.points = points
        self.radius = radius
        self.normals = _edge_normals(points) if normals is None else normals

    @staticmethod
    def box(left: float, top: float, right: float, bottom: float) -> Convex:
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return Convex(corners, 0.0, UPRIGHT)

    @staticmethod
    def capsule(width: float, height: float) -> Convex:
        """The one that fills a box about the origin. Its shorter sides are the round ones."""
        radius = min(width, height) / 2
        x, y = width / 2 - radius, height / 2 - radius
        return Convex([(-x, -y), (x, y)] if x + y > 1e-6 else [(0.0, 0.0)], radius)

    def pieces(self) -> list[Convex]:
        """A capsule, as a box and two circles."""
        (ax, ay), (bx, by) = self.points
        x, y = (part * self.radius for part in self.normals[0])
        box = Convex([(ax + x, ay + y), (bx + x, by + y), (bx - x, by - y), (ax - x, ay - y)])
        return [box, *(Convex([point], self.radius) for point in self.points)]

    def rim(self) -> Sequence[Point]:
        """A polygon to draw it by."""
        if not self.radius:
            return self.points
        nx, ny = self.normals[0] if self.normals else (1.0, 0.0)
        ends = zip((self.points[-1], self.points[0]), (0, 18), strict=True)
        spoke = Vec2(nx, ny) * self.radius
        return [spoke.rotated(10 * (first + it)) + end for end, first in ends for it in range(19)]

    def placed(self, x: float, y: float, radians: float = 0.0) -> Convex:
        """Turned about the origin, then moved."""
        if not radians:
            return Convex([(px + x, py + y) for px, py in self.points], self.radius, self.normals)
        cos, sin = math.cos(radians), math.sin(radians)
        points = [(x + px * cos - py * sin, y + px * sin + py * cos) for px, py in self.points]
        normals = [(nx * cos - ny * sin, nx * sin + ny * cos) for nx, ny in self.normals]
        return Convex(points, self.radius, normals)

    def scaled(self, x: float, y: float) -> Convex | None:
        """None if nothing is left of it. A circle stays round and takes the larger factor."""
        points = [(px * x, py * y) for px, py in self.points]
        if not self.normals:
            radius = self.radius * max(abs(x), abs(y))
            return Convex(points, radius) if radius > 1e-4 else None
        if self.radius:
            left, top, right, bottom = self.bounds()
            whole = Convex.capsule((right - left) * abs(x), (bottom - top) * abs(y))
            middle = (left + right) / 2 * x, (top + bottom) / 2 * y
            return whole.placed(*middle) if whole.radius > 1e-4 else None
        if x * y < 0:
            points.reverse()
        return Convex(points) if signed_area(points) > 1e-6 else None

    def bounds(self, dx: float = 0.0, dy: float = 0.0, margin: float = 0.0) -> Bounds:
        """Left, top, right and bottom of all that it covers while it moves by dx and dy."""
        if self.normals is UPRIGHT:
            (left, top), _, (right, bottom), _ = self.points
        elif not self.normals:
            left, top = right, bottom = self.points[0]
        else:
            xs, ys = zip(*self.points, strict=True)
            left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        margin += self.radius
        left, right = (left + dx, right) if dx < 0 else (left, right + dx)
        top, bottom = (top + dy, bottom) if dy < 0 else (top, bottom + dy)
        return left - margin, top - margin, right + margin, bottom + margin

    def span(self, nx: float, ny: float) -> Point:
        """Where it begins and ends along an axis."""
        along = [x * nx + y * ny for x, y in self.points]
        return min(along) - self.radius, max(along) + self.radius


class Touch(NamedTuple):
    """A gap or a fraction of a move, and the normal that points away from the second shape."""

    amount: float
    nx: float
    ny: float


def to_scene(pose: Pose, x: float, y: float) -> Point:
    """Where a point is that is given in the space of something at `pose`."""
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return pose[0] + x * cos - y * sin, pose[1] + x * sin + y * cos


def to_local(pose: Pose, x: float, y: float) -> Point:
    return to_scene((0.0, 0.0, -pose[2]), x - pose[0], y - pose[1])


def reported_normal(nx: float, ny: float) -> Vec2:
    """As a game is given it. Adding zero turns -0.0, which has another angle, into 0.0."""
    return Vec2(nx + 0, ny + 0)


def signed_area(points: Sequence[Point]) -> float:
    """Above zero if the points go clockwise on screen."""
    ox, oy = points[0]
    pairs = pairwise(points[1:])
    doubled = ((ax - ox) * (by - oy) - (bx - ox) * (ay - oy) for (ax, ay), (bx, by) in pairs)
    return plain_sum(doubled) / 2


def _edge_normals(points: Sequence[Point]) -> Sequence[Point]:
    if len(points) == 1:
        return ()
    edges = zip(points, [*points[1:], points[0]], strict=True)
    normals = tuple(_unit(by - ay, ax - bx) for (ax, ay), (bx, by) in edges)
    return UPRIGHT if normals == UPRIGHT else normals


def _unit(x: float, y: float) -> Point:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else (0.0, -1.0)


def _axes(a: Convex, b: Convex) -> list[tuple[float, float, float]]:
    """The gap between two polygons along each of their normals."""
    if a.normals is UPRIGHT and b.normals is UPRIGHT:
        (left, top), _, (right, bottom), _ = a.points
        (b_left, b_top), _, (b_right, b_bottom), _ = b.points
        return [
            (b_top - bottom, 0.0, -1.0),
            (left - b_right, 1.0, 0.0),
            (top - b_bottom, 0.0, 1.0),
            (b_left - right, -1.0, 0.0),
        ]
    gaps = [
        (min([x * nx + y * ny for x, y in a.points]) - px * nx - py * ny, nx, ny)
        for (px, py), (nx, ny) in zip(b.points, b.normals, strict=True)
    ]
    gaps += [
        (min([x * nx + y * ny for x, y in b.points]) - px * nx - py * ny, -nx, -ny)
        for (px, py), (nx, ny) in zip(a.points, a.normals, strict=True)
    ]
    return gaps


def separation(a: Convex, b: Convex) -> Touch:
    """The gap between them, below zero if they overlap, and the shortest way out for `a`."""
    if a.radius and a.normals:
        return min(separation(piece, b) for piece in a.pieces())
    if b.radius and b.normals:
        return min(separation(a, piece) for piece in b.pieces())
    if a.normals and b.normals:
        return Touch(*max(_axes(a, b)))
    if a.normals:
        gap, nx, ny = separation(b, a)
        return Touch(gap, -nx, -ny)
    cx, cy = a.points[0]
    px, py = b.points[0]
    if b.normals:
        gap, index = max(
            ((cx - x) * nx + (cy - y) * ny, index)
            for index, ((x, y), (nx, ny)) in enumerate(zip(b.points, b.normals, strict=True))
        )
        if gap <= 0:
            return Touch(gap - a.radius, *b.normals[index])
        edges = zip(b.points, [*b.points[1:], b.points[0]], strict=True)
        _, px, py = min(_nearest_on_edge(cx, cy, start, end) for start, end in edges)
    distance = math.sqrt((cx - px) ** 2 + (cy - py) ** 2)
    return Touch(distance - a.radius - b.radius, *_unit(cx - px, cy - py))


def _nearest_on_edge(x: float, y: float, start: Point, end: Point) -> tuple[float, float, float]:
    ex, ey = end[0] - start[0], end[1] - start[1]
    along = ((x - start[0]) * ex + (y - start[1]) * ey) / (ex * ex + ey * ey or 1.0)
    along = min(1.0, max(0.0, along))
    px, py = start[0] + ex * along, start[1] + ey * along
    return (x - px) ** 2 + (y - py) ** 2, px, py


def sweep(a: Convex, dx: float, dy: float, b: Convex, depth: float = 0.0) -> Touch | None:
    """The fraction of its move at which `a` first reaches `depth` into `b`.

    None if it never does, or is that deep already.
    """
    if (a.radius and a.normals) or (b.radius and b.normals):
        return _sweep_capsules(a, dx, dy, b, depth)
    if a.normals and b.normals:
        return _sweep_polygons(a, dx, dy, b, depth)
    if a.normals:
        touch = sweep(b, -dx, -dy, a, depth)
        return touch and Touch(touch.amount, -touch.nx, -touch.ny)
    (cx, cy), radius = a.points[0], max(0.0, a.radius + b.radius - depth)
    first: Touch | None = None
    for index, (nx, ny) in enumerate(b.normals):
        (px, py), (qx, qy) = b.points[index], b.points[(index + 1) % len(b.points)]
        gap, closing = (cx - px) * nx + (cy - py) * ny - radius, -dx * nx - dy * ny
        if closing > 0 and -1e-9 <= gap <= closing:
            time = max(0.0, gap / closing)
            along = (cy + dy * time - py) * nx - (cx + dx * time - px) * ny
            if -1e-9 <= along <= (qy - py) * nx - (qx - px) * ny + 1e-9:
                return Touch(time, nx, ny)
    squared = dx * dx + dy * dy
    if not radius or not squared or (b.normals and separation(a, b).amount < -depth - 1e-9):
        return None
    for px, py in b.points:
        ox, oy = cx - px, cy - py
        closing, outside = -ox * dx - oy * dy, ox * ox + oy * oy - radius * radius
        discriminant = closing * closing - squared * outside
        if closing > 0 and outside >= -1e-9 and discriminant > 0:
            time = max(0.0, (closing - math.sqrt(discriminant)) / squared)
            if time <= 1 and (first is None or time < first.amount):
                first = Touch(time, *_unit(ox + dx * time, oy + dy * time))
    return first


def _sweep_capsules(a: Convex, dx: float, dy: float, b: Convex, depth: float) -> Touch | None:
    if separation(a, b).amount < -depth - 1e-9:
        return None
    of_a, of_b = (it.pieces() if it.radius and it.normals else [it] for it in (a, b))
    touches = (sweep(one, dx, dy, other, depth) for one in of_a for other in of_b)
    return min(filter(None, touches), default=None)


def _sweep_polygons(a: Convex, dx: float, dy: float, b: Convex, depth: float) -> Touch | None:
    enter, leave, normal = -math.inf, math.inf, (0.0, 0.0)
    for gap, nx, ny in _axes(a, b):
        gap += depth
        closing = -dx * nx - dy * ny
        if closing > 1e-12:
            if gap / closing > enter:
                enter, normal = gap / closing, (nx, ny)
        elif gap >= 0:
            return None
        elif closing < -1e-12:
            leave = min(leave, gap / closing)
    return Touch(max(0.0, enter), *normal) if -1e-9 <= enter <= 1 and enter < leave else None


def contact_point(a: Convex, b: Convex, nx: float, ny: float) -> Point:
    """The middle of where two shapes meet, given the normal that points away from `b`."""
    if not a.normals:
        return a.points[0][0] - nx * a.radius, a.points[0][1] - ny * a.radius
    if not b.normals:
        return b.points[0][0] + nx * b.radius, b.points[0][1] + ny * b.radius
    bottom, top = a.span(nx, ny)[0] + a.radius, b.span(nx, ny)[1] - b.radius
    of_a = [y * nx - x * ny for x, y in a.points if x * nx + y * ny < bottom + 0.01]
    of_b = [y * nx - x * ny for x, y in b.points if x * nx + y * ny > top - 0.01]
    along = (max(min(of_a), min(of_b)) + min(max(of_a), max(of_b))) / 2
    top += b.radius
    return top * nx - along * ny, top * ny + along * nx

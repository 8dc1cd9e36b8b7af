"""Moves dynamic bodies. Fast and bouncy ones are swept, so that they stop at what is in the way."""

from __future__ import annotations

from math import hypot
from typing import TYPE_CHECKING

from wireplay_engine.physics.geometry import Point, Pose, Touch, contact_point, separation, sweep
from wireplay_engine.physics.grid import Grid, met_by
from wireplay_engine.physics.rig import FAST

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.rig import Fixture, Rig
    from wireplay_engine.physics.rigs import Rigs

# Two bodies that move by less of their thickness than this cannot get past each other's middles,
# so the solver alone keeps them apart.
_VERY_FAST = 0.5
_SINK = 0.3  # how far a swept body goes into what it hits, so that the solver sees the contact
_CLEARANCE = 1e-4
_MOST_BOUNCES = 8

Goals = list[tuple["Rig", Pose]]


class Flight:
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts
        self._firm = rigs.index.firm

    def move_all(self, goals: Goals, dt: float, rest_speed: float, parts: dict[Rig, int]) -> None:
        """`parts` has those that pymunk has already taken through the step in so many parts."""
        rigs, swept = self._rigs, []
        stirred = rigs.stirred
        for rig, goal in goals:
            pose = rig.pose
            rig.path = (pose,)
            if goal == pose:
                continue
            x, y, _ = goal
            distance = hypot(x - pose[0], y - pose[1])
            may_bounce = rig.bounce and distance > rest_speed * dt
            if parts and rig in parts:
                distance, may_bounce = distance / parts[rig], False
            if distance > rig.thickness * FAST or may_bounce:
                is_fast = rig.bounce or distance > rig.thickness * _VERY_FAST
                grids = rigs.index.solids if is_fast else self._firm
                swept.append((rig.serial, rig, goal, grids))
                continue
            # As `rigs.move`, but pymunk need not hear of it: its body is there already.
            rig.pose, stirred[rig] = goal, None
            left, top, right, bottom = rig.roam
            if not (left < x < right and top < y < bottom):
                rigs.refile(rig)
        swept.sort()
        for _, rig, goal, grids in swept:
            rigs.move(rig, self._fly(rig, goal, grids, dt, rest_speed))
            rigs.displaced[rig] = None

    def _fly(
        self, rig: Rig, goal: Pose, grids: tuple[Grid, ...], dt: float, rest_speed: float
    ) -> Pose:
        x, y, _ = rig.pose
        dx, dy, radians = goal[0] - x, goal[1] - y, goal[2]
        for _ in range(_MOST_BOUNCES):
            hit = self._first_hit(rig, (x, y, radians), dx, dy, grids, rest_speed)
            if hit is None:
                return x + dx, y + dy, radians
            (fraction, nx, ny), own, other, bounces = hit
            x, y = x + dx * fraction, y + dy * fraction
            if not bounces:
                break
            point = contact_point(own.local.placed(x, y, radians), other.convex, nx, ny)
            self._contacts.add(own, other, point, (nx, ny))
            _bounce(own, other, point, nx, ny)
            x, y, dt = x + nx * _CLEARANCE, y + ny * _CLEARANCE, dt * (1 - fraction)
            dx, dy = rig.velocity * dt
            rig.path += ((x, y),)
        return x, y, radians

    def _first_hit(
        self, rig: Rig, pose: Pose, dx: float, dy: float, grids: tuple[Grid, ...], rest_speed: float
    ) -> tuple[Touch, Fixture, Fixture, bool] | None:
        """The touch, the two fixtures, and whether it is a bounce that needs no solver."""
        first = None
        x, y, radians = pose
        for own in rig.fixtures:
            if not own.is_solid:
                continue
            if radians and not own.is_round:
                left, top, right, bottom = own.local.placed(*pose).bounds()
            else:
                left, top, right, bottom = own.box
                left, top, right, bottom = left + x, top + y, right + x, bottom + y
            left, right = (left + dx, right) if dx < 0 else (left, right + dx)
            top, bottom = (top + dy, bottom) if dy < 0 else (top, bottom + dy)
            for other in met_by(own, grids, left, top, right, bottom):
                hit = _hit(own, pose, dx, dy, other, rest_speed)
                if hit and (first is None or (hit[0].amount, own.order) < first[0]):
                    first = (hit[0].amount, own.order), (hit[0], own, other, hit[1])
        return first and first[1]


def _hit(
    own: Fixture, pose: Pose, dx: float, dy: float, other: Fixture, rest_speed: float
) -> tuple[Touch, bool] | None:
    rig, is_loose = own.rig, other.rig.kind == "dynamic"
    (vx, vy), (other_vx, other_vy) = rig.velocity, other.rig.velocity
    if is_loose and hypot(other_vx - vx, other_vy - vy) < 1:
        return None
    convex, touch, bounces = own.local.placed(*pose), None, False
    is_simple = not is_loose and (rig.is_ball or rig.part.fixed_rotation)
    if is_simple and (own.surface.bounce or other.surface.bounce):
        touch = sweep(convex, dx, dy, other.convex)
        bounces = touch is not None and closing(own, other, touch.nx, touch.ny) > rest_speed
    if not bounces:
        touch = sweep(convex, dx, dy, other.convex, min(_SINK, rig.thickness / 4))
    if touch is None and not (other.surface.one_way or own.surface.one_way):
        gap, nx, ny = separation(convex, other.convex)
        if gap < 0 and -dx * nx - dy * ny > rig.thickness * FAST:
            touch = Touch(0.0, nx, ny)
    if touch is None or (is_loose and closing(own, other, touch.nx, touch.ny) < 1):
        return None
    is_solid = other.faces(touch.nx, touch.ny) and own.faces(-touch.nx, -touch.ny)
    return (touch, bounces) if is_solid else None


def closing(own: Fixture, other: Fixture, nx: float, ny: float) -> float:
    """How fast they near each other, along a normal that points away from `other`."""
    (vx, vy), (other_vx, other_vy) = own.rig.velocity, other.rig.velocity
    return (other_vx - vx) * nx + (other_vy - vy) * ny


def _bounce(own: Fixture, other: Fixture, point: Point, nx: float, ny: float) -> None:
    """Off something that does not give way. Impulses are for a unit of mass."""
    rig = own.rig
    (vx, vy), (other_vx, other_vy) = rig.velocity, other.rig.velocity_at(*point)
    rx, ry = vx - other_vx, vy - other_vy
    push = max(0.0, -(rx * nx + ry * ny)) * (1 + max(own.surface.bounce, other.surface.bounce))
    radius, turning = own.local.radius, rig.mass / rig.moment
    slip = rx * -ny + ry * nx - rig.spin * radius
    grip = push * own.surface.grip * other.surface.grip
    rub = max(-grip, min(grip, -slip / (1 + radius * radius * turning)))
    spin = rig.spin - rub * radius * turning
    rig.set_motion(vx + (nx * push + -ny * rub), vy + (ny * push + nx * rub), spin)

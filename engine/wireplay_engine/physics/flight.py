"""Moves dynamic bodies. Fast and bouncy ones are swept, so that they stop at what is in the way."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pymunk

from wireplay_engine.physics.geometry import Touch, contact_point, separation, sweep
from wireplay_engine.physics.rig import Fixture, Pose, Rig

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.rigs import Rigs

_FAST = 0.2  # of a body's thickness in one step
_SINK = 0.3  # how far a swept body goes into what it hits, so that the solver sees the contact
_CLEARANCE = 1e-4
_MOST_BOUNCES = 8


class Flight:
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts

    def move_all(self, dt: float, rest_speed: float) -> None:
        swept: list[tuple[Rig, Pose]] = []
        rigs, advance = self._rigs, pymunk.Body.update_position
        bodies = rigs.by_kind["dynamic"]
        for rig in bodies:
            advance(rig.body, dt)
        for rig, pose in zip(bodies, rigs.readings.poses(bodies), strict=True):
            x, y, _ = rig.pose
            distance = math.hypot(pose[0] - x, pose[1] - y)
            rig.path = [(x, y)]
            if distance > rig.thickness * _FAST or (rig.bounce and distance > rest_speed * dt):
                rig.place(rig.pose)
                swept.append((rig, pose))
            elif not rig.is_centered:
                rigs.move(rig, pose)
            elif pose != rig.pose:  # its body is there already, to the last bit
                rig.pose, rigs.stirred[rig] = pose, None
                rigs.space.reindex_shapes_for_body(rig.body)
        for rig, pose in swept:
            self._fly(rig, pose, dt, rest_speed)

    def _fly(self, rig: Rig, goal: Pose, dt: float, rest_speed: float) -> None:
        x, y, _ = rig.pose
        dx, dy, radians = goal[0] - x, goal[1] - y, goal[2]
        for _ in range(_MOST_BOUNCES):
            hit = self._first_hit(rig, (x, y, radians), dx, dy, rest_speed)
            if hit is None:
                x, y = x + dx, y + dy
                break
            (fraction, nx, ny), own, other, bounces = hit
            x, y = x + dx * fraction, y + dy * fraction
            if not bounces:
                break
            point = contact_point(own.local.placed(x, y, radians), other.convex, nx, ny)
            self._contacts.add(own, other, point, (nx, ny))
            _bounce(own, other, pymunk.Vec2d(*point), pymunk.Vec2d(nx, ny))
            x, y, dt = x + nx * _CLEARANCE, y + ny * _CLEARANCE, dt * (1 - fraction)
            dx, dy = rig.body.velocity * dt
            rig.path.append((x, y))
        self._rigs.move(rig, (x, y, radians))

    def _first_hit(
        self, rig: Rig, pose: Pose, dx: float, dy: float, rest_speed: float
    ) -> tuple[Touch, Fixture, Fixture, bool] | None:
        """The touch, the two fixtures, and whether it is a bounce that needs no solver."""
        first = None
        sink = min(_SINK, rig.thickness / 4)
        for own in rig.fixtures:
            if own.surface.trigger:
                continue
            convex = own.local.placed(*pose)
            for other in self._rigs.near(convex.bounds(dx, dy), skip=rig):
                if not own.meets(other):
                    continue
                touch, bounces = None, False
                simple = other.rig.kind != "dynamic" and (rig.is_ball or rig.part.fixed_rotation)
                if simple and (own.surface.bounce or other.surface.bounce):
                    touch = sweep(convex, dx, dy, other.convex)
                    bounces = touch is not None and _closing(own, other, touch) > rest_speed
                if not bounces:
                    touch = sweep(convex, dx, dy, other.convex, sink)
                if touch is None and not (other.surface.one_way or own.surface.one_way):
                    gap, nx, ny = separation(convex, other.convex)
                    if gap < 0 and -dx * nx - dy * ny > rig.thickness * _FAST:
                        touch = Touch(0.0, nx, ny)
                if touch is None or (first and first[0].amount <= touch.amount):
                    continue
                flies_along = other.rig.kind == "dynamic" and _closing(own, other, touch) < 1
                solid = other.faces(touch.nx, touch.ny) and own.faces(-touch.nx, -touch.ny)
                if solid and not flies_along:
                    first = touch, own, other, bounces
        return first


def _closing(own: Fixture, other: Fixture, touch: Touch) -> float:
    return (other.rig.body.velocity - own.rig.body.velocity).dot((touch.nx, touch.ny))


def _bounce(own: Fixture, other: Fixture, point: pymunk.Vec2d, normal: pymunk.Vec2d) -> None:
    """Off something that does not give way. Impulses are for a unit of mass."""
    body, tangent = own.rig.body, normal.perpendicular()
    relative = body.velocity - other.rig.body.velocity_at_world_point(point)
    push = max(0.0, -relative.dot(normal)) * (1 + max(own.surface.bounce, other.surface.bounce))
    radius, turning = own.local.radius, body.mass / body.moment
    slip = relative.dot(tangent) - body.angular_velocity * radius
    grip = push * own.surface.grip * other.surface.grip
    rub = max(-grip, min(grip, -slip / (1 + radius * radius * turning)))
    body.velocity += normal * push + tangent * rub
    body.angular_velocity -= rub * radius * turning

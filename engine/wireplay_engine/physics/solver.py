"""Hands bodies' velocities to pymunk, which settles them against their contacts."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pymunk

from wireplay_engine.physics.contacts import Contacts, Key, key_of
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.rig import LONGEST_MOVE, PLAIN, SPECIAL, Fixture, Rig
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.rigs import Rigs

_SEAM_DEPTH = 0.5
_ZERO = Vec2(0.0, 0.0)


class Solver:
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts
        self._dt = 0.0
        self._solid: dict[tuple[Fixture, Fixture], None] = {}
        self._was_solid: dict[tuple[Fixture, Fixture], None] = {}
        self._plain: dict[tuple[Fixture, Fixture], Key] = {}  # the pairs that touch
        self._speed_to_keep: dict[Rig, float] = {}
        self.rest_speed = 0.0  # a slower hit does not bounce, so that things come to rest
        rigs.space.iterations = 20
        rigs.space.collision_bias = 0.7**60  # 30% of an overlap goes in each 60th of a second
        rigs.space.on_collision(begin=self._begin)
        rigs.space.on_collision(PLAIN, PLAIN, separate=self._separate)
        for other in (PLAIN, SPECIAL):
            rigs.space.on_collision(other, SPECIAL, pre_solve=self._reconsider)

    def solve(self, gravity: Vec2, dt: float) -> None:
        by_kind = self._rigs.by_kind
        self._dt, self.rest_speed = dt, 3 * gravity.length * dt
        self._was_solid, self._solid, self._speed_to_keep = self._solid, {}, {}
        for rig in (*by_kind["kinematic"], *by_kind["dynamic"]):
            try:
                self._load(rig, gravity, dt)
            except GameError as error:
                part = rig.part
                part.velocity = rig.body.velocity = Vec2(0.0, 0.0)
                part.angular_velocity = rig.body.angular_velocity = rig.spin = 0.0
                part.scene.report(error, part, "physics")
        if by_kind["dynamic"]:
            self._rigs.space.step(dt)
        else:
            _free_removed_shapes(self._rigs.space)
        for key in self._plain.values():
            self._contacts.keep(key)
        # Two contacts at once would otherwise add speed to a perfect ball, or take some.
        for rig, speed in self._speed_to_keep.items():
            if now := rig.body.velocity.length:
                rig.body.velocity *= speed / now

    def _load(self, rig: Rig, gravity: Vec2, dt: float) -> None:
        part: Body = rig.part
        vx, vy = checked_vector("velocity", part.velocity)
        spin = checked("angular_velocity", part.angular_velocity) * RADIANS_PER_DEGREE
        if rig.kind == "kinematic":
            # What a game moved by hand carries and pushes as if it had that velocity.
            dx, dy, turn = (now - then for now, then in zip(rig.pose, rig.step_pose, strict=True))
            if math.hypot(dx, dy) <= LONGEST_MOVE:
                vx, vy = vx + dx / dt, vy + dy / dt
                spin += math.remainder(turn, math.tau) / dt
        else:
            if part.damping:
                kept = math.exp(-checked("damping", part.damping, 0) * dt)
                vx, vy = vx * kept, vy * kept
            if part.angular_damping:
                spin *= math.exp(-checked("angular_damping", part.angular_damping, 0) * dt)
            weight = checked("gravity_scale", part.gravity_scale) * part.mass
            fx, fy = part._force.x + gravity.x * weight, part._force.y + gravity.y * weight
            part._force = _ZERO
            if fx or fy:
                rig.body.force = fx, fy
            elif rig.bounce == 1 and (part.fixed_rotation or rig.is_ball):
                self._speed_to_keep[rig] = pymunk.Vec2d(vx, vy).length
        if (vx, vy) != rig.velocity:
            rig.body.velocity = vx, vy
        if spin != rig.spin:
            rig.body.angular_velocity = rig.spin = spin

    def _fixtures(self, arbiter: pymunk.Arbiter) -> tuple[Fixture, Fixture]:
        shape_a, shape_b = arbiter.shapes
        return self._rigs.fixture_of[shape_a], self._rigs.fixture_of[shape_b]

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = self._fixtures(arbiter)
        if a.is_plain and b.is_plain:
            self._plain[_oldest_first(a, b)] = key_of(a, b)
        self._consider(arbiter, a, b)

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._plain.pop(_oldest_first(*self._fixtures(arbiter)), None)

    def _reconsider(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        if not arbiter.is_first_contact:
            self._consider(arbiter, *self._fixtures(arbiter))

    def _consider(self, arbiter: pymunk.Arbiter, a: Fixture, b: Fixture) -> None:
        if a.rig.kind != "dynamic" and b.rig.kind != "dynamic":
            return
        pair = _oldest_first(a, b)
        if pair not in self._was_solid:
            stops = a.meets(b) and self._stops(arbiter, a, b)
            if stops != arbiter.process_collision:
                arbiter.process_collision = stops
            if not stops:
                return
        self._solid[pair] = None
        if bounce := max(a.surface.bounce, b.surface.bounce):
            closing = (a.rig.body.velocity - b.rig.body.velocity).dot(arbiter.normal)
            arbiter.restitution = bounce if closing > self.rest_speed else 0.0
            for one, other in (pair, pair[::-1]):
                if other.rig.kind == "dynamic" or other.rig.body.velocity != (0, 0):
                    self._speed_to_keep.pop(one.rig, None)
        if not self._contacts.keep(key_of(a, b)):
            points = arbiter.contact_point_set.points
            middle = (points[0].point_b + points[-1].point_b) / 2
            self._contacts.add(a, b, middle, -arbiter.normal)

    def _stops(self, arbiter: pymunk.Arbiter, a: Fixture, b: Fixture) -> bool:
        """Whether a contact that was not solid in the last step is so now."""
        normal = arbiter.normal  # away from a
        if a.surface.one_way or b.surface.one_way:
            closing = (a.rig.body.velocity - b.rig.body.velocity).dot(normal)
            depth = -min(point.distance for point in arbiter.contact_point_set.points)
            from_above = a.faces(*normal) and b.faces(*-normal)
            return from_above and closing >= 0 and depth <= closing * self._dt + 1
        if a.local.normals and b.local.normals and a.rig.kind != b.rig.kind:
            # A box that slides over a seam dips into the next tile's side by a hair.
            across = normal.perpendicular()
            (low_a, high_a), (low_b, high_b) = a.convex.span(*across), b.convex.span(*across)
            return min(high_a - low_b, high_b - low_a) > _SEAM_DEPTH
        return True


def _oldest_first(a: Fixture, b: Fixture) -> tuple[Fixture, Fixture]:
    return (a, b) if a.order < b.order else (b, a)


def _free_removed_shapes(space: pymunk.Space) -> None:
    """pymunk holds them until a step, which may never come, and has no public way to let go."""
    if removed := getattr(space, "_removed_shapes", None):
        removed.clear()

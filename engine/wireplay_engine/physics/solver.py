"""Hands bodies' velocities to pymunk, which settles them against their contacts."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pymunk

from wireplay_engine.errors import GameError
from wireplay_engine.physics.contacts import Contacts, key_of
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.rig import LONGEST_MOVE, Fixture, Rig
from wireplay_engine.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.rigs import Rigs

_SEAM_DEPTH = 0.5


class Solver:
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self._contacts = contacts
        self._dt = 0.0
        self._solid: dict[tuple[Fixture, Fixture], None] = {}
        self._was_solid: dict[tuple[Fixture, Fixture], None] = {}
        self._speed_to_keep: dict[Rig, float] = {}
        self.rest_speed = 0.0  # a slower hit does not bounce, so that things come to rest
        rigs.space.iterations = 20
        rigs.space.collision_bias = 0.7**60  # 30% of an overlap goes in each 60th of a second
        rigs.space.on_collision(pre_solve=self._consider)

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
                part.angular_velocity = rig.body.angular_velocity = 0.0
                part.scene.report(error, part, "physics")
        self._rigs.space.step(dt)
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
            part._force = Vec2(0.0, 0.0)
            if fx or fy:
                rig.body.force = fx, fy
            elif rig.bounce == 1 and (part.fixed_rotation or rig.is_ball):
                self._speed_to_keep[rig] = pymunk.Vec2d(vx, vy).length
        rig.body.velocity = vx, vy
        rig.body.angular_velocity = spin

    def _consider(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        shape_a, shape_b = arbiter.shapes
        a, b = self._rigs.fixture_of[shape_a], self._rigs.fixture_of[shape_b]
        if a.rig.kind != "dynamic" and b.rig.kind != "dynamic":
            return
        pair = (a, b) if a.order < b.order else (b, a)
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
        key, contacts = key_of(a, b), self._contacts
        if key in contacts.known:
            contacts.found[key] = contacts.known[key]
        else:
            points = arbiter.contact_point_set.points
            middle = (points[0].point_b + points[-1].point_b) / 2
            contacts.add(a, b, middle, -arbiter.normal)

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

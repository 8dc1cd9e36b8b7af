"""A pymunk space that holds the bodies that touch or are joined, and the scenery around them.

What pymunk works out depends on its history, which cannot be stored. So a space is made only when
it is needed, in an order that depends on the present alone, and dropped when it is needed no more.
"""

from __future__ import annotations

import math
from struct import Struct
from typing import TYPE_CHECKING, Any

import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies

from wireplay_engine.physics import chipmunk
from wireplay_engine.physics.flight import Goals
from wireplay_engine.physics.limits import IDLE_SPEED, LARGEST
from wireplay_engine.physics.mirror import Mirror
from wireplay_engine.physics.rig import FAST, ZERO, Rig
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.links import Link
    from wireplay_engine.physics.rigs import Rigs

_POSE = BodyFields.ANGLE | BodyFields.POSITION
_FIELDS = BodyFields.BODY_ID | _POSE | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_READING = Struct("6d")
_SECONDS_TO_SLEEP = 0.5
# A chain under a heavy load stretches and shakes unless it is solved this often in a second.
_JOINT_RATE = 240
_SLACKENED_PART = 4  # every so many
_ITERATIONS, _ITERATIONS_FOR_JOINTS = 20, 50
_WORK_FOR_JOINTS = 12_000  # among so many contacts that it would take more, they get fewer

Push = tuple[float, float, float]


def parts_of_a_step(dt: float) -> int:
    return max(2, min(64, math.ceil(dt * _JOINT_RATE - 1e-6)))


class Space(Mirror):
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        super().__init__(rigs, contacts)
        self.pymunk.collision_bias = 0.7**60  # 30% of an overlap goes in each 60th of a second
        self.pymunk.idle_speed_threshold = IDLE_SPEED
        self._buffer = Buffer()
        self._gravity = ZERO
        self.parts: dict[Rig, int] = {}  # those that were moved in parts of the step: how many
        self._pushes: list[tuple[pymunk.Body, Push]] = []

    def begin_step(self, gravity: Vec2, allows_sleep: bool) -> None:
        self._pushes.clear()
        self.parts.clear()
        self.touches.speed_to_keep.clear()
        if gravity == self._gravity and allows_sleep == self._allows_sleep:
            return
        for rig, body in self.loose.items():
            body.activate()
            rig.is_asleep &= allows_sleep
        self.pymunk.gravity = self._gravity = gravity
        self._allows_sleep = allows_sleep
        self.pymunk.sleep_time_threshold = _SECONDS_TO_SLEEP if allows_sleep else math.inf

    def is_dozing_off(self, rig: Rig) -> bool:
        """A body that is nearly asleep is damped no further, as that would keep it awake."""
        part = rig.part
        return (
            self._allows_sleep
            and part.velocity is rig.given
            and part.angular_velocity == math.degrees(rig.spin)
            and part.gravity_scale == rig.gravity_scale
            and rig.velocity.length + abs(rig.spin) * rig.reach < IDLE_SPEED / 2
        )

    def is_calm(self, rigs: list[Rig]) -> bool:
        """Whether they may be falling asleep, which any change to their joints would prevent."""
        return self._allows_sleep and all(it.velocity.length < IDLE_SPEED for it in rigs)

    def load(self, rig: Rig, gravity_scale: float, push: Push) -> None:
        """Gives pymunk a dynamic rig's velocities, and what acts on it in this step."""
        body = self.loose[rig]
        chipmunk.set_motion(body, *rig.velocity, rig.spin)
        if gravity_scale != rig.gravity_scale:
            rig.gravity_scale = gravity_scale

            def update(body: pymunk.Body, gravity: Any, damping: float, dt: float) -> None:
                pymunk.Body.update_velocity(body, gravity * gravity_scale, damping, dt)

            body.velocity_func = pymunk.Body.update_velocity if gravity_scale == 1 else update
        if any(push):
            self._pushes.append((body, push))
        elif rig.bounce == 1 and (rig.part.fixed_rotation or rig.is_ball):
            is_weightless = not gravity_scale or self._gravity == ZERO
            if is_weightless and not any(body.constraints):
                self.touches.speed_to_keep[rig] = body.velocity.length

    def step(self, dt: float, links: list[Link], goals: Goals) -> None:
        """Gives each Body its velocities, and adds where it would go to `goals`."""
        self.touches.dt = dt
        driven = [rig for rig in self._rigs.by_kind["kinematic"] if rig.body is not None]
        for rig in driven:
            chipmunk.set_motion(rig.body, *rig.velocity, rig.spin)
        if links:
            self._solve_in_parts(dt, links, driven)
        else:
            self.pymunk.iterations = _ITERATIONS
            self._solve(dt)
            chipmunk.advance(self._awake(), dt)
        self._read(goals)

    def _solve(self, dt: float) -> None:
        for body, (x, y, torque) in self._pushes:
            body.force, body.torque = (x, y), torque
        self.pymunk.step(dt)
        # Two contacts at once would otherwise add speed to a perfect ball, or take some.
        for rig, speed in self.touches.speed_to_keep.items():
            if now := self.loose[rig].velocity.length:
                self.loose[rig].velocity *= speed / now

    def _solve_in_parts(self, dt: float, links: list[Link], driven: list[Rig]) -> None:
        count = parts_of_a_step(dt)
        affordable = _WORK_FOR_JOINTS // (len(self.touches.pairs) + len(links))
        self.pymunk.iterations = max(_ITERATIONS, min(_ITERATIONS_FOR_JOINTS, affordable))
        # A shot waits until the end, and is then swept: on its way it might pass a thin wall.
        shots = {
            body: None
            for rig, body in self.loose.items()
            if rig.velocity.length * dt / count > rig.thickness * FAST and not any(body.constraints)
        }
        self.parts = {rig: count for rig, body in self.loose.items() if body not in shots}
        driven = [rig for rig in driven if rig.velocity != ZERO or rig.spin]
        firm = [rig.body for rig in driven] + [post for it in links for post in it.moving_posts]
        for part in range(count):
            if part % _SLACKENED_PART == 1:
                for link in links:
                    link.slacken(dt / count, dt / count * min(count, _SLACKENED_PART))
            self._solve(dt / count)
            for link in links:
                link.end_part()
            chipmunk.advance([it for it in self._awake() if it not in shots] + firm, dt / count)
        chipmunk.advance(shots, dt)
        self._rigs.displaced |= dict.fromkeys(driven)

    def _awake(self) -> list[pymunk.Body]:
        if not self._allows_sleep:
            return list(self.loose.values())
        return [body for body in self.loose.values() if not body.is_sleeping]

    def _read(self, goals: Goals) -> None:
        buffer, by_id, new, degrees = self._buffer, self._by_id, tuple.__new__, math.degrees
        buffer.clear()
        get_space_bodies(self.pymunk, _FIELDS, buffer)
        ids, readings = memoryview(buffer.int_buf()).cast("P"), buffer.float_buf()
        allows_sleep, most, stirred = self._allows_sleep, LARGEST**2, self._rigs.stirred
        for body_id, reading in zip(ids, _READING.iter_unpack(readings), strict=True):
            rig = by_id.get(body_id)
            if rig is None:
                continue
            radians, x, y, vx, vy, spin = reading
            part = rig.part
            if allows_sleep and self._sleeps(rig, vx, vy):
                if rig.velocity is not ZERO:
                    part.velocity = rig.velocity = rig.given = ZERO
                    part.angular_velocity = rig.spin = 0.0
                continue
            part.velocity = rig.velocity = rig.given = new(Vec2, (vx, vy))
            part.angular_velocity, rig.spin = degrees(spin), spin
            if not vx * vx + vy * vy + spin * spin < most:
                rig.given = None  # so that the next step checks it
            pose, (left, top, right, bottom) = rig.pose, rig.roam
            dx, dy = x - pose[0], y - pose[1]
            if dx * dx + dy * dy < rig.calm and left < x < right and top < y < bottom:
                # It is slow and stays in its cells, as most of a pile does: `Flight` can skip it.
                rig.pose, rig.path, stirred[rig] = (x, y, radians), (pose,), None
            elif -most < x + y + radians < most:
                goals.append((rig, (x, y, radians)))
            else:
                rig.given = self._rigs.displaced[rig] = None

    def _sleeps(self, rig: Rig, vx: float, vy: float) -> bool:
        """One that was restored asleep counts as that until it moves, though it is solved."""
        is_sleeping = self.loose[rig].is_sleeping
        rig.is_asleep = is_sleeping or (rig.is_asleep and math.hypot(vx, vy) < IDLE_SPEED)
        return is_sleeping

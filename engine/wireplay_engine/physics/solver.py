"""Works out each body's velocity for a step: with pymunk if it touches or is joined, else alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from wireplay_engine.physics.geometry import separation, to_scene
from wireplay_engine.physics.grid import met_by
from wireplay_engine.physics.limits import LONGEST_MOVE, checked, checked_vector
from wireplay_engine.physics.rig import ZERO, Rig
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.flight import Goals
    from wireplay_engine.physics.joints import Joints
    from wireplay_engine.physics.rigs import Rigs
    from wireplay_engine.physics.service import Physics
    from wireplay_engine.physics.space import Space

_REMEMBERED_STEPS = 4  # pymunk has forgotten a contact so long after its end
_NO_PUSH = (0.0, 0.0, 0.0)


class Solver:
    def __init__(self, settings: Physics, rigs: Rigs, contacts: Contacts, joints: Joints) -> None:
        self._settings = settings
        self._rigs = rigs
        self._contacts = contacts
        self._joints = joints
        self.space: Space | None = None
        self.rest_speed = 0.0  # a slower hit does not bounce, so that things come to rest
        self.is_restored = False  # until the next step
        self._quiet_steps = 0

    def solve(self, dt: float) -> Goals:
        """Sets the velocities, and gives where each dynamic body would go with them."""
        rigs = self._rigs
        goals: Goals = []
        bodies = rigs.by_kind["dynamic"]
        if bodies or self.space or self._joints.members:
            self._gather(dt)
        rigs.displaced.clear()
        for rig in rigs.by_kind["kinematic"]:
            if bodies or rig.part.velocity != ZERO or rig.part.angular_velocity != 0:
                self._load_kinematic(rig, dt)
        space, gravity = self.space, self._settings.gravity
        if space:
            space.begin_step(gravity, self._settings.allow_sleep)
        for rig in bodies:
            part = rig.part
            if (
                part.velocity is rig.given
                and part.angular_velocity == math.degrees(rig.spin)
                and part.gravity_scale == rig.gravity_scale
                and not (part._push or part.damping or part.angular_damping or rig.bounce == 1)
            ):
                continue  # pymunk has all that it needs
            try:
                self._load(rig, gravity, dt, goals)
            except GameError as error:
                rig.set_motion(0.0, 0.0, 0.0)
                if space and rig.body:
                    space.load(rig, 0.0, _NO_PUSH)
                part.scene.report(error, part, "physics")
        if bodies:
            self.rest_speed = 3 * gravity.length * dt
        if space:
            space.touches.rest_speed = self.rest_speed
            space.touches.trusts_known = self.is_restored
            space.step(dt, list(self._joints.links.values()), goals)
            self._close_if_quiet(space)
        self.is_restored = False
        return goals

    def _gather(self, dt: float) -> None:
        """Hands pymunk the bodies that need it."""
        if self._joints.members:
            self._joints.review()
        if self.space:
            self.space.catch_up()
        if self._joints.members:
            self._joints.connect(self._open, dt)
        bodies = self._rigs.by_kind["dynamic"]
        if not self.space or len(self.space.loose) < len(bodies):
            for rig in bodies:
                if rig.body is None and self._needs_solving(rig):
                    self._open().admit(rig)

    def _open(self) -> Space:
        if self.space is None:
            # Not at the top: an exported game that has no Body has no pymunk.
            from wireplay_engine.physics.space import Space

            self.space, self._quiet_steps = Space(self._rigs, self._contacts), 0
        return self.space

    def _close_if_quiet(self, space: Space) -> None:
        is_quiet = not space.touches.pairs and not self._joints.links
        self._quiet_steps = self._quiet_steps + 1 if is_quiet else 0
        # A large space waits longer, as it would take longer to make again.
        if self._quiet_steps >= _REMEMBERED_STEPS + len(space.loose) // 8:
            self.close()

    def close(self) -> None:
        if self.space:
            self.space.close()
            self.space = None

    def _needs_solving(self, rig: Rig) -> bool:
        """Whether the rig touches something. Once there is a space, a body nearby is enough."""
        index = self._rigs.index
        margin = 1e-9
        for own in rig.fixtures:
            if not own.is_solid:
                continue
            left, top, right, bottom = own.measure()
            if self.space:
                margin = min(rig.thickness, 16.0) / 2
            box = left - margin, top - margin, right + margin, bottom + margin
            for other in met_by(own, index.solids, *box):
                if self.space and other.rig.kind == "dynamic":
                    return True
                if separation(own.convex, other.convex).amount < 1e-9:
                    return True
        return False

    def _load_kinematic(self, rig: Rig, dt: float) -> None:
        part: Body = rig.part
        try:
            vx, vy = checked_vector("velocity", part.velocity)
            spin = checked("angular_velocity", part.angular_velocity) * RADIANS_PER_DEGREE
        except GameError as error:
            part.velocity, part.angular_velocity = ZERO, 0.0
            vx = vy = spin = 0.0
            part.scene.report(error, part, "physics")
        # What a game moved by hand carries and pushes as if it had that velocity.
        (x, y, radians), (from_x, from_y, from_radians) = rig.pose, rig.step_pose
        if math.hypot(x - from_x, y - from_y) <= LONGEST_MOVE:
            vx, vy = vx + (x - from_x) / dt, vy + (y - from_y) / dt
            spin += math.remainder(radians - from_radians, math.tau) / dt
        rig.velocity, rig.spin = Vec2(vx, vy), spin

    def _load(self, rig: Rig, gravity: Vec2, dt: float, goals: Goals) -> None:
        part: Body = rig.part
        push, part._push = part._push or _NO_PUSH, None
        vx, vy = checked_vector("velocity", part.velocity)
        spin = checked("angular_velocity", part.angular_velocity) * RADIANS_PER_DEGREE
        scale = checked("gravity_scale", part.gravity_scale)
        space = self.space if rig.body else None
        if space and push is _NO_PUSH and space.is_dozing_off(rig):
            return
        if part.damping:
            kept = math.exp(-checked("damping", part.damping, 0) * dt)
            vx, vy = vx * kept, vy * kept
        if part.angular_damping:
            spin *= math.exp(-checked("angular_damping", part.angular_damping, 0) * dt)
        if space:
            rig.velocity, rig.spin = Vec2(vx, vy), spin
            space.load(rig, scale, push)
            return
        weight, lightness = scale * rig.mass, 1 / rig.mass
        vx += (push[0] + gravity.x * weight) * lightness * dt
        vy += (push[1] + gravity.y * weight) * lightness * dt
        spin += push[2] / rig.moment * dt
        rig.set_motion(vx, vy, spin)
        rig.is_asleep = self._settings.allow_sleep and not (vx or vy or spin)
        x, y, radians = rig.pose
        goal = x + vx * dt, y + vy * dt, radians + spin * dt
        if spin and rig.center != (0.0, 0.0):  # it turns about its centre, not its origin
            cx, cy = to_scene((*goal[:2], radians), *rig.center)
            goal = *to_scene((cx, cy, goal[2]), -rig.center[0], -rig.center[1]), goal[2]
        goals.append((rig, goal))

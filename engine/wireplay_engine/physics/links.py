"""A joint, or a hold on a body, as pymunk's constraints."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import pymunk

from wireplay_engine.physics import chipmunk
from wireplay_engine.physics.geometry import Point, Pose, to_scene
from wireplay_engine.physics.joint_reading import frame_of, tuning_of
from wireplay_engine.physics.limits import LONGEST_MOVE, checked, checked_vector
from wireplay_engine.physics.space import Space, parts_of_a_step
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.sums import plain_sum
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.joint import Joint
    from wireplay_engine.physics.joints import End

_ENDLESS = 1e6  # pixels or radians each way, for a joint with no limits
# A joint loses 40% of its force, and mends 10% of its gap, in each 60th of a second. A loaded
# chain comes to rest only if the first is well above the second. What whirls must mend faster.
_FORCE_KEPT = 0.6**60
_GAP_LEFT, _GAP_LEFT_WHIRLING = 0.9**60, 0.6**60
_WHIRLING = 6.0  # radians a second
_FASTEST_MENDING = 3000.0  # pixels a second, as when one end has been teleported
_GRIP_STRENGTH = 30_000.0  # the acceleration that a hold can give
_GRIP_FRICTION = 12.0  # radians a second that it takes from a spin in each second


class Link:
    """An end that is not dynamic gets a post: a static body that is steered to where it must be."""

    tuning: object = None

    def __init__(self, space: Space, own: End, other: End, made_for: object) -> None:
        self._space = space
        self.ends = own, other
        self.made_for = made_for
        self.impulse = 0.0  # in this step
        self.moving_posts: list[pymunk.Body] = []
        self._posts: list[tuple[End, pymunk.Body]] = []
        self._constraints: dict[str, Any] = {}
        self._own, self._other = self._body_of(own), self._body_of(other)
        # Whether its ends can only change along with the rigs.
        self.is_steady = all(
            it.game_object is None
            or (it.rig and it.is_dynamic and it.rig.part.game_object is it.game_object)
            for it in self.ends
        )

    def _body_of(self, end: End) -> pymunk.Body:
        if end.rig is not None and end.is_dynamic:
            if end.rig.body is None:
                self._space.admit(end.rig)
            return self._space.loose[end.rig]
        post = pymunk.Body(body_type=pymunk.Body.STATIC)
        chipmunk.place(post, *frame_of(end.game_object))
        self._space.pymunk.add(post)
        if end.game_object is not None:
            self._posts.append((end, post))
        return post

    def _add(self, name: str, constraint: pymunk.Constraint) -> None:
        constraint.error_bias, constraint.max_bias = _GAP_LEFT, _FASTEST_MENDING
        self._constraints[name] = constraint
        self._space.pymunk.add(constraint)

    def _keep(self, name: str, is_wanted: bool, kind: Any, *arguments: object) -> Any:
        """The constraint of that name, which is made or removed as needed."""
        if is_wanted and name not in self._constraints:
            self._add(name, kind(self._other, self._own, *arguments))
        elif not is_wanted and name in self._constraints:
            self._space.pymunk.remove(self._constraints.pop(name))
        return self._constraints.get(name)

    def check_posts(self) -> None:
        for end, _ in self._posts:
            x, y, radians = frame_of(end.game_object)
            checked_vector("the position of its fixed end", (x, y))
            checked("the rotation of its fixed end", radians)

    def prepare(self, dt: float) -> None:
        self.impulse = 0.0
        self.moving_posts.clear()
        for end, post in self._posts:
            self._steer(post, _pose_after(end, dt), dt)

    def _steer(self, post: pymunk.Body, goal: Pose, dt: float) -> None:
        dx, dy = goal[0] - post.position.x, goal[1] - post.position.y
        turn = goal[2] - post.angle
        if abs(dx) + abs(dy) + abs(turn) < 1e-9:
            chipmunk.set_motion(post, 0.0, 0.0, 0.0)
            return
        if math.hypot(dx, dy) > LONGEST_MOVE:
            chipmunk.place(post, *goal)
            dx = dy = turn = 0.0
        chipmunk.set_motion(post, dx / dt, dy / dt, math.remainder(turn, math.tau) / dt)
        self.moving_posts.append(post)
        self._constraints["main"].activate_bodies()

    def end_part(self) -> None:
        self.impulse += abs(self._constraints["main"].impulse)

    def slacken(self, dt: float, interval: float) -> None:
        """For the next part of the step, which takes `dt`. It happens once in each `interval`."""

    def remove(self) -> None:
        self._space.pymunk.remove(*self._constraints.values())
        for end, body in zip(self.ends, (self._own, self._other), strict=True):
            if not end.is_dynamic:
                self._space.pymunk.remove(body)


def _pose_after(end: End, dt: float) -> Pose:
    """Where its object will be when a kinematic body has taken this step."""
    x, y, radians = frame_of(end.game_object)
    rig = end.rig
    if rig is None or rig.kind != "kinematic":
        return x, y, radians
    try:
        vx, vy = checked_vector("velocity", rig.part.velocity)
        turn = math.radians(checked("angular_velocity", rig.part.angular_velocity)) * dt
    except GameError:  # the solver reports it
        return x, y, radians
    moved = rig.pose[0] + vx * dt, rig.pose[1] + vy * dt, turn
    return *to_scene(moved, x - rig.pose[0], y - rig.pose[1]), radians + turn


class JointLink(Link):
    """In each constraint the other end comes first, so that angles are those of its own object."""

    def __init__(self, space: Space, joint: Joint, own: End, other: End) -> None:
        super().__init__(space, own, other, joint.collide)
        self._joint = joint
        self._weights: object = None
        self._rigs = [it.rig for it in self.ends if it.rig and it.is_dynamic]
        self._is_slack = self._whirls = False
        self._rest = rest = joint._current_rest()
        self._anchor = to_scene(own.origin, *joint._scaled(joint.anchor))
        self._point = Vec2(*to_scene(other.origin, *rest.point))
        self._axis = rest.axis.rotated(math.degrees(other.origin[2]))
        self._radians = rest.radians - own.origin[2] + other.origin[2]
        bodies, anchors = (self._other, self._own), (self._point, self._anchor)
        if joint.kind == "rope":
            self._add("main", pymunk.SlideJoint(*bodies, *anchors, 0, 0))
        elif joint.kind == "spring":
            self._add("main", pymunk.DampedSpring(*bodies, *anchors, 0, 0, 0))
        elif joint.kind == "slider":
            self._add("main", pymunk.GrooveJoint(*bodies, (0, 0), (1, 0), self._anchor))
        else:
            self._add("main", pymunk.PivotJoint(*bodies, *anchors))
        self._apart = [] if joint.collide else [(a, b) for a in own.solids for b in other.solids]
        self._count_pairs(1)
        rig = own.rig if own.is_dynamic else other.rig
        if rig is not None and own.solids and other.solids:
            space.renew_contacts(rig)

    def _count_pairs(self, change: int) -> None:
        for pair in self._apart:
            for one, other in (pair, pair[::-1]):
                one.joined[other] = one.joined.get(other, 0) + change
                if not one.joined[other]:
                    del one.joined[other]

    def remove(self) -> None:
        super().remove()
        self._count_pairs(-1)

    def prepare(self, dt: float) -> None:
        super().prepare(dt)
        joint, weights = self._joint, [(it.mass, it.moment) for it in self._rigs]
        if self.tuning != tuning_of(joint) or weights != self._weights:
            self.tuning, self._weights = tuning_of(joint), weights
            self._tune(joint, dt / parts_of_a_step(dt))
        if any(abs(it.spin) > _WHIRLING for it in self._rigs) != self._whirls:
            self._whirls = not self._whirls
            self._constraints["main"].error_bias = _GAP_LEFT_WHIRLING if self._whirls else _GAP_LEFT
        if piston := self._constraints.get("piston"):
            piston.anchor_a = self._piston_goal(joint, dt)

    def _piston_goal(self, joint: Joint, dt: float) -> Vec2:
        """It closes in on a point ahead of itself, at no more than the motor's speed."""
        here = Vec2(*self._other.world_to_local(self._own.local_to_world(self._anchor)))
        lead = joint.motor_speed * (dt + 0.05)
        if joint.limited:  # a strong motor would overpower the end of the rail
            along = (here - self._point).dot(self._axis)
            lead = max(joint.min_limit - along, min(joint.max_limit - along, lead))
        return here + self._axis * lead

    def slacken(self, dt: float, interval: float) -> None:
        """pymunk starts from the last solve's forces, and in a taut chain they only ever grow.

        The chain then rings like a string. Taking some away in each step gives it a little give.
        """
        if self._joint.kind != "spring" and not self._space.is_calm(self._rigs):
            main = self._constraints["main"]
            main.max_force, self._is_slack = main.impulse / dt * _FORCE_KEPT**interval, True

    def end_part(self) -> None:
        super().end_part()
        if self._is_slack:
            self._constraints["main"].max_force, self._is_slack = math.inf, False

    def _tune(self, joint: Joint, dt: float) -> None:
        main, bodies = self._constraints["main"], (self._other, self._own)
        # pymunk divides by zero if it is to turn two bodies of which neither can turn.
        turns = any(it.moment < math.inf for it in bodies)
        is_hinge, is_slider = joint.kind == "hinge" and turns, joint.kind == "slider"
        low, high = (joint.min_limit, joint.max_limit) if joint.limited else (-_ENDLESS, _ENDLESS)
        if joint.kind == "rope":
            main.max = joint.length or self._rest.length
        elif joint.kind == "spring":
            main.rest_length, main.damping = joint.length or self._rest.length, joint.damping
            main.stiffness = min(joint.stiffness, self._least_mass() / dt**2)  # or it would explode
        elif is_slider:
            main.groove_a = self._point + self._axis * low
            main.groove_b = self._point + self._axis * max(high, low + 1e-4)
        is_rigid = joint.kind in ("slider", "weld") and turns
        self._keep("lock", is_rigid, pymunk.GearJoint, self._radians, 1)
        if motor := self._keep("motor", is_hinge and joint.motor, pymunk.SimpleMotor, 0):
            motor.rate, motor.max_force = -math.radians(joint.motor_speed), joint.motor_force
        anchors = self._point, self._anchor
        if piston := self._keep("piston", is_slider and joint.motor, pymunk.PivotJoint, *anchors):
            piston.max_bias, piston.max_force = abs(joint.motor_speed), joint.motor_force
            piston.error_bias = 0.0
        if stops := self._keep("stops", is_hinge and joint.limited, pymunk.RotaryLimitJoint, 0, 0):
            stops.error_bias = _GAP_LEFT_WHIRLING
            stops.min, stops.max = (self._radians + math.radians(it) for it in (low, high))

    def _least_mass(self) -> float:
        """That a force between its ends can meet, whichever way it pulls."""
        ends: list[tuple[pymunk.Body, Point]] = [
            (self._own, self._anchor),
            (self._other, self._point),
        ]
        return 1 / plain_sum(
            1 / body.mass + math.dist(point, body.center_of_gravity) ** 2 / body.moment
            for body, point in ends
        )


class GripLink(Link):
    """Pulls a point of a body to a goal, with a strength that a wall can withstand."""

    def __init__(self, space: Space, body: Body, own: End, other: End) -> None:
        assert body._grip is not None
        super().__init__(space, own, other, (own.rig, body._grip.point))
        self._holder = body
        self._add("main", pymunk.PivotJoint(self._other, self._own, (0, 0), body._grip.point))
        self._constraints["main"].error_bias = 0.7**60

    def prepare(self, dt: float) -> None:
        super().prepare(dt)
        assert self._holder._grip is not None
        main, body = self._constraints["main"], self._own
        main.anchor_a, main.max_force = self._holder._grip.goal, body.mass * _GRIP_STRENGTH
        if friction := self._keep("friction", body.moment < math.inf, pymunk.SimpleMotor, 0):
            friction.max_force = body.moment * _GRIP_FRICTION

"""What holds two bodies together, or one to the world."""

from __future__ import annotations

import math
from typing import ClassVar, Literal, NamedTuple, get_args

from wireplay_engine.physics.geometry import to_local, to_scene
from wireplay_engine.physics.joint_reading import frame_of, layout_of
from wireplay_engine.physics.limits import checked, checked_choice, checked_vector, require_finite
from wireplay_engine.physics.service import Physics
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import UsedWhen
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.world.values import Vec2

Kind = Literal["hinge", "slider", "spring", "rope", "weld"]


class Rest(NamedTuple):
    """How the two stood when they were joined, in the space of the other object or the world."""

    point: Vec2 = Vec2(0.0, 0.0)
    axis: Vec2 = Vec2(1.0, 0.0)
    radians: float = 0.0
    length: float = 0.0


class JointState(NamedTuple):
    rest: Rest | None = None
    force: float = 0.0
    has_lost_other: bool = False


class Joint(Component):
    """Joins its object to another, or to the world, as they stand in its first fixed step.

    kind: a hinge turns, a slider slides, a spring and a rope span a gap, and a weld is rigid.
    other: the object at the other end; none is the world.
    anchor: where it is fixed, as a point of its own object.
    other_anchor: a point of the other object. For the world: from where its own object starts.
    axis: the direction that it slides in, in its own object's space.
    length: a rope's length, or a spring's at rest. 0 takes the gap that it starts with.
    stiffness: the spring's force for each pixel of stretch.
    damping: the spring's force against each pixel a second of movement.
    limited: whether it stops at min_limit and max_limit.
    min_limit: in degrees clockwise or pixels along the axis, from where it starts.
    max_limit: the other end of its range.
    motor: whether it drives itself at motor_speed.
    motor_speed: degrees or pixels a second.
    motor_force: the most torque or force that the motor has.
    break_force: a greater force than this breaks it; 0 never does.
    collide: whether the two bodies still hit each other.
    """

    _role: ClassVar[str] = "joint"
    _rest: Rest | None = None
    _rest_layout: tuple[object, ...] = ()
    _force = 0.0
    _has_lost_other = False  # in a saved game, where a destroyed object is none

    kind: Kind = "hinge"
    other: GameObject | None = None
    anchor: Vec2 = Vec2(0.0, 0.0)
    other_anchor: Vec2 = Vec2(0.0, 0.0)
    axis: Vec2 = Vec2(1.0, 0.0)
    length: float = 0.0
    stiffness: float = 100.0
    damping: float = 2.0
    limited: bool = False
    min_limit: float = -45.0
    max_limit: float = 45.0
    motor: bool = False
    motor_speed: float = 90.0
    motor_force: float = 1e8
    break_force: float = 0.0
    collide: bool = False

    _used_when: ClassVar[UsedWhen] = {
        **dict.fromkeys(("other_anchor", "length"), ("kind", "spring", "rope")),
        **dict.fromkeys(("stiffness", "damping"), ("kind", "spring")),
        **dict.fromkeys(("limited", "motor"), ("kind", "hinge", "slider")),
        **dict.fromkeys(("min_limit", "max_limit"), ("limited", True)),
        **dict.fromkeys(("motor_speed", "motor_force"), ("motor", True)),
        "axis": ("kind", "slider"),
    }

    on_joint_broken = Hook(
        "A force above break_force broke it. It is disabled next.", other=GameObject, force=float
    )

    @property
    def force(self) -> float:
        """How hard it pulled or pushed in the last fixed step."""
        return self._force

    @property
    def world_anchor(self) -> Vec2:
        """Where its own end is in the scene."""
        return Vec2(*to_scene(frame_of(self.game_object), *self._scaled(self.anchor)))

    @property
    def world_other_anchor(self) -> Vec2:
        """Where its other end is in the scene."""
        if self._is_orphaned:
            return self.world_anchor
        return Vec2(*to_scene(frame_of(self.other), *self._current_rest().point))

    @property
    def angle(self) -> float:
        """How far its object has turned against the other since they were joined, in degrees."""
        if self._is_orphaned:
            return 0.0
        radians = frame_of(self.game_object)[2] - frame_of(self.other)[2]
        return math.degrees(radians - self._current_rest().radians)

    @property
    def distance(self) -> float:
        """The gap between its ends. For a slider: how far it has slid along its axis."""
        gap = self.world_anchor - self.world_other_anchor
        return gap.dot(self._world_axis()) if self.kind == "slider" and any(gap) else gap.length

    @property
    def _is_orphaned(self) -> bool:
        return self._has_lost_other if self.other is None else not self.other.is_valid

    def _scaled(self, point: Vec2) -> Vec2:
        return self.game_object.world_scale * Vec2(*point)

    def _world_axis(self) -> Vec2:
        return self._current_rest().axis.rotated(math.degrees(frame_of(self.other)[2]))

    def _current_rest(self) -> Rest:
        """As it was joined, or as it would be now."""
        if self._rest is not None and layout_of(self) == self._rest_layout:
            return self._rest
        own, other, start = frame_of(self.game_object), frame_of(self.other), self.world_anchor
        end = start[:]
        if self.kind in ("spring", "rope") and self.other is None:
            end = to_scene(own, *self._scaled(self.other_anchor))
        elif self.kind in ("spring", "rope") and self.other is not None:
            end = to_scene(other, *self.other.world_scale * Vec2(*self.other_anchor))
        radians = own[2] - other[2]
        axis = self._scaled(self.axis).normalized().rotated(math.degrees(radians))
        return Rest(Vec2(*to_local(other, *end)), axis, radians, math.dist(start, end))

    def _drawn_ends(self) -> tuple[Vec2, Vec2] | None:
        try:
            self._check()
        except GameError:  # a step reports it
            return None
        return None if self._is_orphaned else (self.world_anchor, self.world_other_anchor)

    def _check(self) -> None:
        checked_choice("kind", self.kind, *get_args(Kind))
        if self.other is not None and getattr(self.other, "scene", None) is not self.scene:
            raise GameError(f"other must be an object of this scene, or none; not {self.other!r}")
        for name in ("anchor", "other_anchor", "axis"):
            checked_vector(name, getattr(self, name))
        for name in ("length", "stiffness", "damping", "motor_force", "break_force"):
            checked(name, getattr(self, name), 0)
        for name in ("min_limit", "max_limit", "motor_speed"):
            checked(name, getattr(self, name))
        if self.limited and self.min_limit > self.max_limit:
            raise GameError(f"min_limit is {self.min_limit:g}, above max_limit, {self.max_limit:g}")
        if self.kind == "slider" and not self._scaled(self.axis).length:
            raise GameError("a slider's axis must not be zero")
        for name, end in (("its object", self.game_object), ("other", self.other)):
            if end is not None and end.is_valid:
                position, degrees, scale = end._world()
                checked_vector(f"the position of {name}", position)
                checked_vector(f"the scale of {name}", scale)
                checked(f"the rotation of {name}", degrees)

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        self._rest, self._force = None, 0.0
        if active and self.scene.mode != "prefab":
            self.scene.services[Physics]._world.joints.add(self)

    def _capture(self) -> JointState:
        rest = self._rest if layout_of(self) == self._rest_layout else None
        is_lost = isinstance(self.other, GameObject | None) and self._is_orphaned
        return JointState(rest, self._force, is_lost)

    def _restore(self, state: JointState) -> None:
        require_finite("a joint's state", state)
        if state.rest and self.kind == "slider" and not 0.9 < state.rest.axis.length < 1.1:
            raise ValueError(f"a slider's axis cannot be {state.rest.axis}")
        self._rest, self._force, self._has_lost_other = state
        self._rest_layout = layout_of(self)

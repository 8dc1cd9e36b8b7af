"""What makes colliders move."""

from __future__ import annotations

from typing import ClassVar, Literal, NamedTuple

from wireplay_engine.physics.geometry import to_local, to_scene
from wireplay_engine.physics.limits import IDLE_SPEED, checked, checked_vector, require_finite
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.physics.rig import Rig
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.hideable import Hideable, hideable_property
from wireplay_engine.scene.fields import UsedWhen, watched
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2


class Grip(NamedTuple):
    """A hold on a body."""

    point: Vec2 = Vec2(0.0, 0.0)  # in the body's space
    goal: Vec2 = Vec2(0.0, 0.0)  # in the scene
    by_pointer: bool = False


class BodyState(NamedTuple):
    push: tuple[float, float, float] | None = None  # the force and torque for the next step
    grip: Grip | None = None


class Body(Hideable, PhysicsPart):
    """Moves its object, with the colliders on it and under it, in each fixed step.

    kind: dynamic is pushed by forces and hits; kinematic only follows its velocity; static stays.
    velocity: pixels a second.
    angular_velocity: degrees a second, clockwise.
    mass: how hard it is to push.
    gravity_scale: how much of the scene's gravity it feels.
    damping: how quickly it slows down; at 1 it keeps 37% of its speed after a second.
    angular_damping: how quickly it stops spinning.
    fixed_rotation: whether hits are kept from turning it.
    draggable: whether the player can pick it up with the pointer, by holding "click".
    """

    _role = "body"
    _push: tuple[float, float, float] | None = None
    _grip: Grip | None = None

    kind: Literal["dynamic", "kinematic", "static"] = watched("dynamic")
    velocity: Vec2 = Vec2(0.0, 0.0)
    angular_velocity: float = 0.0
    mass: float = watched(1.0)
    gravity_scale: float = 1.0
    damping: float = 0.0
    angular_damping: float = 0.0
    fixed_rotation: bool = watched(False)
    draggable: bool = False

    _hideable: ClassVar[set[str]] = {"draggable"}
    _used_when: ClassVar[UsedWhen] = {
        **dict.fromkeys(("velocity", "angular_velocity"), ("kind", "dynamic", "kinematic")),
        **dict.fromkeys(
            ("mass", "gravity_scale", "damping", "angular_damping", "fixed_rotation"),
            ("kind", "dynamic"),
        ),
        "draggable": ("kind", "dynamic"),
    }

    @hideable_property
    def is_sleeping(self) -> bool:
        """Whether it has come to rest and is left alone. Only with `physics.allow_sleep`."""
        rig = self.scene.services[Physics]._world.rigs.rig_of.get(self)
        return bool(rig and rig.is_asleep and self._active and self.velocity.length < IDLE_SPEED)

    @hideable_property
    def is_held(self) -> bool:
        """Whether the pointer or `grab` has hold of it."""
        return self._grip is not None

    def add_force(self, force: Vec2) -> None:
        """Pushes a dynamic body during the next fixed step. Call it in each step to keep on."""
        self._add_push(*checked_vector("a force", force), 0.0)

    def add_torque(self, torque: float) -> None:
        """Turns a dynamic body clockwise during the next fixed step: a force times its lever."""
        self._add_push(0.0, 0.0, checked("a torque", torque))

    def add_impulse(self, impulse: Vec2) -> None:
        """Changes a dynamic body's velocity at once, by the impulse divided by its mass."""
        impulse = checked_vector("an impulse", impulse)
        if self.kind == "dynamic":
            self.velocity = impulse / checked("mass", self.mass, 1e-6) + self.velocity

    def add_impulse_at(self, impulse: Vec2, point: Vec2) -> None:
        """Strikes a dynamic body at a point of the scene, which also makes it spin."""
        impulse, point = checked_vector("an impulse", impulse), checked_vector("point", point)
        self.add_impulse(impulse)
        if rig := self._dynamic_rig():
            x, y = point - to_scene(rig.pose, *rig.center)
            spin = (x * impulse.y - y * impulse.x) / rig.moment
            self.angular_velocity += spin / RADIANS_PER_DEGREE

    def grab(self, point: Vec2) -> None:
        """Takes hold of a dynamic body at a point of the scene, until `let_go`."""
        point = checked_vector("point", point)
        if rig := self._dynamic_rig():
            self._grip = Grip(Vec2(*to_local(rig.pose, *point)), point)
            self.scene.services[Physics]._world.joints.add(self)

    def drag_to(self, point: Vec2) -> None:
        """Pulls the place where it is held towards a point of the scene. Walls still stop it."""
        point = checked_vector("point", point)
        if self._grip is not None:
            self._grip = self._grip._replace(goal=point)

    def let_go(self) -> None:
        """Ends a hold. It flies on as fast as it was dragged."""
        self._grip = None

    def _dynamic_rig(self) -> Rig | None:
        if self.kind != "dynamic" or not self._active or self.scene.mode == "prefab":
            return None
        rigs = self.scene.services[Physics]._world.rigs
        rigs.sync()
        return rigs.rig_of.get(self)

    def _add_push(self, x: float, y: float, torque: float) -> None:
        if self.kind == "dynamic" and self._active and (x or y or torque):
            before = self._push or (0.0, 0.0, 0.0)
            self._push = before[0] + x, before[1] + y, before[2] + torque

    def _capture(self) -> BodyState:
        return BodyState(self._push, self._grip)

    def _restore(self, state: BodyState) -> None:
        require_finite("a body's push and grip", state)
        self._push, self._grip = state

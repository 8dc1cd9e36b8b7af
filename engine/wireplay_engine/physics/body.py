"""What makes colliders move."""

from __future__ import annotations

from typing import ClassVar, Literal

from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.scene.fields import UsedWhen, watched
from wireplay_engine.world.values import Vec2


class Body(PhysicsPart):
    """Moves its object, with the colliders on it and under it, in each fixed step.

    kind: dynamic is pushed by forces and hits; kinematic only follows its velocity; static stays.
    velocity: pixels a second.
    angular_velocity: degrees a second, clockwise.
    mass: how hard it is to push.
    gravity_scale: how much of the scene's gravity it feels.
    damping: how quickly it slows down; at 1 it keeps 37% of its speed after a second.
    angular_damping: how quickly it stops spinning.
    fixed_rotation: whether hits are kept from turning it.
    """

    _role = "body"
    _force = Vec2(0.0, 0.0)

    kind: Literal["dynamic", "kinematic", "static"] = watched("dynamic")
    velocity: Vec2 = Vec2(0.0, 0.0)
    angular_velocity: float = 0.0
    mass: float = watched(1.0)
    gravity_scale: float = 1.0
    damping: float = 0.0
    angular_damping: float = 0.0
    fixed_rotation: bool = watched(False)

    _used_when: ClassVar[UsedWhen] = {
        **dict.fromkeys(("velocity", "angular_velocity"), ("kind", "dynamic", "kinematic")),
        **dict.fromkeys(
            ("mass", "gravity_scale", "damping", "angular_damping", "fixed_rotation"),
            ("kind", "dynamic"),
        ),
    }

    def add_force(self, force: Vec2) -> None:
        """Pushes a dynamic body during the next fixed step. Call it in each step to keep on."""
        force = checked_vector("a force", force)
        if self.kind == "dynamic" and self._active:
            self._force += force

    def add_impulse(self, impulse: Vec2) -> None:
        """Changes a dynamic body's velocity at once, by the impulse divided by its mass."""
        impulse = checked_vector("an impulse", impulse)
        if self.kind == "dynamic":
            self.velocity = impulse / checked("mass", self.mass, 1e-6) + self.velocity

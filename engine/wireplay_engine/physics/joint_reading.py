"""What a step reads of a joint and of its ends."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, TypeGuard

from wireplay_engine.physics.geometry import Pose
from wireplay_engine.physics.rig import AT_ORIGIN
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import RADIANS_PER_DEGREE

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.joint import Joint

# A change to one of the first joins the objects anew, where they are. The second only tune it.
layout_of = attrgetter("kind", "other", "anchor", "other_anchor", "axis")
tuning_of = attrgetter(
    *("length", "stiffness", "damping", "limited", "min_limit", "max_limit"),
    *("motor", "motor_speed", "motor_force", "break_force"),
)


def frame_of(game_object: GameObject | None) -> Pose:
    if game_object is None:
        return AT_ORIGIN
    (x, y), degrees, _ = game_object._world()
    return x, y, degrees * RADIANS_PER_DEGREE


def is_joint(component: object) -> TypeGuard[Joint]:
    return getattr(component, "_role", "") == "joint"


def is_body(component: object) -> TypeGuard[Body]:
    return getattr(component, "_role", "") == "body"

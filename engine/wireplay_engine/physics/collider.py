"""The shape that physics sees."""

from __future__ import annotations

from typing import ClassVar, Literal

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.physics.limits import checked, checked_choice, checked_vector
from wireplay_engine.physics.outline import Outline, Surface, checked_layers
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.physics.polygons import convex_parts
from wireplay_engine.scene.fields import UsedWhen, watched
from wireplay_engine.world.values import Vec2


class Collider(PhysicsPart):
    """A solid shape or a trigger. It is static unless a Body is on its object or above it.

    shape: which of size, radius and points gives its form.
    size: a box's or a capsule's width and height.
    radius: a circle's radius.
    points: a polygon's corners, in order. It may be concave.
    offset: where the shape is, from its object.
    trigger: whether things pass through it and are only reported.
    friction: how much it grips; 0 is ice.
    bounce: how much speed a hit keeps, from 0 to 1. The larger of a pair's counts.
    one_way: whether it stops only what comes from above.
    layer: the name that other colliders and queries know it by.
    collides_with: the layers that it meets; all of them if empty.
    """

    shape: Literal["box", "circle", "polygon", "capsule"] = watched("box")
    size: Vec2 = watched(Vec2(32.0, 32.0))
    radius: float = watched(16.0)
    points: list[Vec2] = watched([])
    offset: Vec2 = watched(Vec2(0.0, 0.0))
    trigger: bool = watched(False)
    friction: float = watched(0.5)
    bounce: float = watched(0.0)
    one_way: bool = watched(False)
    layer: str = watched("default")
    collides_with: list[str] = watched([])

    _used_when: ClassVar[UsedWhen] = {
        "size": ("shape", "box", "capsule"),
        "radius": ("shape", "circle"),
        "points": ("shape", "polygon"),
        **dict.fromkeys(("friction", "bounce", "one_way"), ("trigger", False)),
    }

    def _outlines(self) -> list[Outline]:
        surface = Surface(
            *checked_layers(self.layer, self.collides_with),
            self.trigger,
            self.one_way,
            checked("friction", self.friction, 0),
            checked("bounce", self.bounce, 0, 1),
        )
        checked_choice("shape", self.shape, "box", "circle", "polygon", "capsule")
        if self.shape == "box":
            x, y = checked_vector("size", self.size, 0) / 2
            parts = [Convex.box(-x, -y, x, y)]
        elif self.shape == "circle":
            parts = [Convex([(0.0, 0.0)], checked("radius", self.radius, 0))]
        elif self.shape == "capsule":
            parts = [Convex.capsule(*checked_vector("size", self.size, 0))]
        else:
            parts = convex_parts(self.points)
        offset = checked_vector("offset", self.offset)
        return [Outline(part.placed(*offset), surface) for part in parts]

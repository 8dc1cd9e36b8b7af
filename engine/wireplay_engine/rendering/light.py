"""Lights, and opting out of them. `frames/lighting.py` draws them."""

from __future__ import annotations

from typing import ClassVar, Literal, get_args

from wireplay_engine.rendering.drawable import Drawable, choice_field, list_field
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.fields import UsedWhen
from wireplay_engine.world.values import Color

LightKind = Literal["point", "cone"]


class Light(Drawable):
    """Adds its light to the scene's ambient colour, around its object.

    kind: a point shines all round, and a cone the way that its object is turned.
    color: its colour.
    intensity: multiplies the colour.
    radius: how far it reaches.
    falloff: how it fades on the way; 1 is evenly, more is sooner, and 0 not at all.
    angle: how wide a cone is, in degrees.
    blocked_by: the physics layers whose colliders and solid tiles cast its shadows.
    softness: the radius of the lamp itself; the larger, the softer its shadows.
    """

    kind: LightKind = choice_field(get_args(LightKind))
    color: Color = Color()
    intensity: float = 1.0
    radius: float = 200.0
    falloff: float = 1.5
    angle: float = 60.0
    blocked_by: list[str] = list_field()
    softness: float = 8.0

    _used_when: ClassVar[UsedWhen] = {"angle": ("kind", "cone")}


class Unlit(ColumnComponent):
    """What its object draws keeps its own colours, whatever the lights and the ambient colour."""

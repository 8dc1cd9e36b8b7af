"""Rectangles, circles and polygons on objects."""

from __future__ import annotations

from typing import ClassVar, Literal, get_args

from wireplay_engine.rendering.batch import WHITE
from wireplay_engine.rendering.drawable import Drawable, choice_field, list_field
from wireplay_engine.scene.fields import UsedWhen
from wireplay_engine.world.values import Color, Vec2

ShapeKind = Literal["rect", "circle", "polygon"]
RECT, CIRCLE, POLYGON = range(3)


class Shape(Drawable):
    """Draws a smooth rectangle, circle or polygon at its object.

    kind: which of them.
    size: a rectangle's width and height.
    radius: a circle's radius.
    points: a polygon's corners, around the object; it may be concave.
    corner_radius: rounds a rectangle's corners.
    origin: the point of a rectangle or circle that lies at the object, from 0,0 (top left) to 1,1.
    color: its fill; a transparent one leaves only the outline.
    outline: the width of a border just inside its edge.
    outline_color: the border's colour.
    glow: how far a soft halo reaches beyond its edge.
    layer: higher layers cover lower ones.
    y_sort: within its layer, it covers what stands higher on the screen.
    additive: adds its light to what is behind it.
    """

    kind: ShapeKind = choice_field(get_args(ShapeKind))
    size: Vec2 = Vec2(32.0, 32.0)
    radius: float = 16.0
    points: list[Vec2] = list_field()
    corner_radius: float = 0.0
    origin: Vec2 = Vec2(0.5, 0.5)
    color: Color = WHITE
    outline: float = 0.0
    outline_color: Color = WHITE
    glow: float = 0.0
    layer: int = 0
    y_sort: bool = False
    additive: bool = False

    _used_when: ClassVar[UsedWhen] = {
        "size": ("kind", "rect"),
        "corner_radius": ("kind", "rect"),
        "radius": ("kind", "circle"),
        "points": ("kind", "polygon"),
        "origin": ("kind", "rect", "circle"),
    }

"""A number that the player sets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, middle_and_extent, rect_around
from wireplay_engine.ui.control import Control
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_KEY_STEPS = 20
_DIGITS = 12  # so that three steps of 0.1 make 0.3
_LENGTH = 10  # times the handle's size


class Slider(Control):
    """A number to drag, or to step with the arrows. One that is taller than it is wide rises.

    value: where its handle is.
    minimum: the value at its left or lower end.
    maximum: the value at its other end.
    step: what the player's values go up by. With 0 the mouse is free, and a key moves a twentieth.
    color: the colour of the filled part.
    track_color: the colour of the rest.
    handle_color: the colour of its handle.
    thickness: how thick its track is.
    handle_size: how wide its plain handle is.
    image: the image of its track.
    fill_image: the image of the filled part.
    handle_image: the image of its handle, at its own size.
    """

    value: float = 0.5
    minimum: float = 0.0
    maximum: float = 1.0
    step: float = 0.0
    color: Color = style.ACCENT
    track_color: Color = style.FIELD
    handle_color: Color = style.TEXT
    thickness: float = 8.0
    handle_size: float = 20.0
    fill_image: Image = Image("")
    handle_image: Image = Image("")

    on_value_changed = Hook("The player has moved the slider.", value=float)

    @property
    def fraction(self) -> float:
        """How far along it is, from 0 to 1."""
        span = self.maximum - self.minimum
        return min(1.0, max(0.0, (self.value - self.minimum) / span)) if span else 0.0

    def _take_key(self, actions: Sequence[str]) -> bool:
        box, span = self._ui._arrangement.box_of(self), self.maximum - self.minimum
        less, more = ("down", "up") if box and _is_upright(box) else ("left", "right")
        if sign := (more in actions) - (less in actions):
            stride = self.step / abs(span) if self.step > 0 and span else 1 / _KEY_STEPS
            self._move_to(self.fraction + sign * stride)
        return bool(sign)

    def _take_pointer(self, box: Box, point: Vec2) -> None:
        # A handle that is taken off its middle does not jump.
        handle = rect_around(self._handle_center(box), self._handle() * box.zoom)
        self._ui._state.grip = (
            point - self._handle_center(box) if handle.contains(point) else Vec2()
        )
        self._follow_pointer(box, point)

    def _follow_pointer(self, box: Box, point: Vec2) -> None:
        (start, end), point = self._ends(box), point - (self._ui._state.grip or Vec2())
        if length := (end - start).dot(end - start):
            self._move_to((point - start).dot(end - start) / length)

    def _move_to(self, fraction: float) -> None:
        span, fraction = self.maximum - self.minimum, min(1.0, max(0.0, fraction))
        if not math.isfinite(distance := abs(span) * fraction):
            return
        if self.step > 0 and fraction < 1 and math.isfinite(distance / self.step):
            distance = min(abs(span), round(distance / self.step) * self.step)
        value = round(float(self.minimum + (distance if span > 0 else -distance)), _DIGITS)
        if value != round(self.value, _DIGITS):
            self.value = value
            self._ui._fire_later(self, "on_value_changed", value)
            if self.step > 0 or self._ui._state.held is not self:  # or it would sound every frame
                self._play_sound()

    def _handle(self) -> Vec2:
        return self._own_size(self.handle_image) or Vec2(self.handle_size, self.handle_size)

    def _ends(self, box: Box) -> tuple[Vec2, Vec2]:
        """Of the way that the handle's middle goes."""
        reach = (box.extent - self._handle() * box.zoom) / 2
        half = Vec2(0, -max(0.0, reach.y)) if _is_upright(box) else Vec2(max(0.0, reach.x), 0)
        return box.center - half, box.center + half

    def _handle_center(self, box: Box) -> Vec2:
        start, end = self._ends(box)
        return start + (end - start) * self.fraction

    def _measure(self, box: Box) -> tuple[float, float]:
        handle = self._handle()
        if self.size[1] > max(self.size[0], 3 * handle.y):
            return max(handle.x * 1.4, self.thickness), self.size[1]
        return _LENGTH * max(handle), max(handle.y * 1.4, self.thickness)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        thickness, handle = self.thickness * box.zoom, self._handle_center(box)
        if _is_upright(box):
            track = rect_around(box.center, Vec2(thickness, box.extent.y))
            filled = track._replace(top=handle.y)
        else:
            track = rect_around(box.center, Vec2(box.extent.x, thickness))
            filled = track._replace(right=handle.x)
        tint = self._shade(style.tint(self.track_color, style.FIELD))
        if not self._draw_sliced(batch, box, self.image, track, tint):
            self._draw_field(batch, box, track, self.track_color, self.thickness, False)
        tint = self._shade(style.tint(self.color, style.ACCENT))
        if not self._draw_sliced(batch, box, self.fill_image, filled, tint):
            color, radius = self._ink(self.color, box), 0.0 if self.image else thickness
            batch.rect(*middle_and_extent(filled), color, 0, radius, layer=box.layer)
        self._draw_handle(batch, box, rect_around(handle, self._handle() * box.zoom))

    def _draw_handle(self, batch: SpriteBatch, box: Box, rect: Rect) -> None:
        (center, size), layer = middle_and_extent(rect), box.layer
        is_lit = self._is_lit or self._ui._state.held is self
        tint = self._shade(style.tint(self.handle_color, style.TEXT))
        if self._draw_sliced(batch, box, self.handle_image, rect, tint, is_sliced=False):
            if is_lit:
                self._draw_frame(batch, box, rect)
            return
        radius, shadow = size.x / 2, self._ink(style.faded(style.BLACK, 0.5), box)
        if is_lit:
            halo = self._ink(self.focus_color, box)
            batch.circle(center, radius * 1.3, halo, glow=radius * 0.8, layer=layer)
        batch.circle(center + Vec2(0, box.zoom), radius, shadow, glow=3 * box.zoom, layer=layer)
        face = (
            self.handle_color
            if self.clickable
            else style.mixed(self.handle_color, style.FIELD, 0.6)
        )
        batch.circle(center, radius, style.faded(face, box.opacity), layer=layer)


def _is_upright(box: Box) -> bool:
    return box.size[1] > box.size[0]

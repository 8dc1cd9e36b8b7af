"""A gauge."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, rect_around
from wireplay_engine.ui.skinned import Skinned
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_RIM = 2.0


class Bar(Skinned):
    """A gauge for health or progress. One that is taller than it is wide fills upwards.

    value: how much it shows.
    maximum: the value at which it is full.
    color: the colour of the filled part.
    track_color: the colour of the rest.
    corner_radius: how round its ends are.
    image: the image of its track.
    fill_image: the image of the filled part.
    """

    value: float = 1.0
    maximum: float = 1.0
    color: Color = style.BAR
    track_color: Color = style.BAR_TRACK
    corner_radius: float = 8.0
    fill_image: Image = Image("")

    _stretches: ClassVar[bool] = False
    _hideable: ClassVar[set[str]] = Skinned._hideable | {"image"}

    @property
    def fraction(self) -> float:
        """How full it is, from 0 to 1."""
        return min(1.0, max(0.0, self.value / self.maximum)) if self.maximum > 0 else 0.0

    def _measure(self, box: Box) -> tuple[float, float]:
        width, height = super()._measure(box)
        return max(200.0, width), max(16.0, height)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        center, size, layer = box.center, box.extent, box.layer
        radius, opacity = self.corner_radius * box.zoom, box.opacity * self.color[3]
        fields, tint = self._fields, style.tint(self.track_color, style.BAR_TRACK)
        if self._draw_sliced(batch, box, fields.image, box.rect, tint):
            radius = 0.0
        else:
            border = style.faded(style.BORDER, opacity)
            batch.rect(center, size, style.faded(self.track_color, opacity), 0, radius, layer=layer)
            batch.rect(center, size, border, box.zoom, radius, layer=layer)
        if not self.fraction:
            return
        rim = 0.0 if fields.fill_image else min(_RIM * box.zoom, min(size) / 6)
        full = size - Vec2(2 * rim, 2 * rim)
        upright = box.size[1] > box.size[0]
        filled = full * (Vec2(1, self.fraction) if upright else Vec2(self.fraction, 1))
        middle = center + (full - filled) * Vec2(-0.5, 0.5)
        tint, color = style.tint(self.color, style.BAR), style.faded(self.color, box.opacity)
        if not self._draw_sliced(batch, box, fields.fill_image, rect_around(middle, filled), tint):
            batch.rect(middle, filled, color, 0, max(0.0, radius - rim), layer=layer)

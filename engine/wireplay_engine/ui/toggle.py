"""A box to tick."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, middle_and_extent, rect_around
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.worded import Worded, measure, write
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_SIDE, _GAP = 1.15, 0.5  # times the size of its text
_TICK = [(-0.3, 0.03), (-0.2, -0.07), (-0.08, 0.05), (0.2, -0.24), (0.3, -0.14), (-0.08, 0.25)]


class Toggle(Control, Worded):
    """A box that a click or `accept` ticks and clears, with words beside it.

    checked: whether it is ticked.
    text_color: the colour of its letters and of its tick.
    color: what its box is filled with while it is ticked.
    empty_color: what its box is filled with otherwise.
    corner_radius: how round the corners of its box are.
    image: the image of its box, at its own size.
    checked_image: the image of its box while it is ticked.
    """

    checked: bool = False
    text_color: Color = style.TEXT
    color: Color = style.ACCENT
    empty_color: Color = style.FIELD
    corner_radius: float = 6.0
    checked_image: Image = Image("")

    on_toggled = Hook("The player has ticked or cleared the toggle.", checked=bool)

    def _activate(self, by_mouse: bool) -> None:
        self.checked = not self.checked
        self._announce("on_toggled", self.checked)

    def _square(self) -> Vec2:
        return self._own_size(self.image) or Vec2(_SIDE, _SIDE) * self.text_size

    def _measure(self, box: Box) -> tuple[float, float]:
        square, text = self._square(), measure(self, self._lettering(False))
        words = text.x + _GAP * self.text_size if self.text else 0.0
        return square.x + words, max(square.y, text.y) + self.text_size * 0.2

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        size = self._square() * box.zoom
        square = rect_around(Vec2(box.rect.left + size.x / 2, box.center.y), size)
        self._draw_square(batch, box, square)
        if self.text:
            at = Vec2(square.right + _GAP * self.text_size * box.zoom, box.center.y)
            color = self._ink(self.text_color, box)
            write(batch, box, self._lettering(False), at, color, "left", self.visible_characters)

    def _draw_square(self, batch: SpriteBatch, box: Box, square: Rect) -> None:
        image = (self.checked and self.checked_image) or self.image
        has_image = self._draw_sliced(
            batch, box, image, square, self._shade(style.WHITE), is_sliced=False
        )
        if not has_image:
            fill = self.color if self.checked else self.empty_color
            self._draw_field(batch, box, square, fill, self.corner_radius, False)
        center, size = middle_and_extent(square)
        if self._is_lit and has_image:
            self._draw_frame(batch, box, square)
        elif self._is_lit:
            color, zoom = self._ink(style.mixed(self.focus_color, style.WHITE, 0.3), box), box.zoom
            ring, radius = size + Vec2(8, 8) * zoom, (self.corner_radius + 4) * zoom
            batch.rect(center, ring, color, 2 * zoom, radius, glow=5 * zoom, layer=box.layer)
        if self.checked and not (has_image and self.checked_image):
            tick = [center + size * point for point in _TICK]
            batch.polygon(tick, self._ink(self.text_color, box), layer=box.layer)

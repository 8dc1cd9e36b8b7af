"""What the widgets that can be drawn with images have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import NOWHERE, Box
from wireplay_engine.ui.nine_slice import draw_sliced
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch


class Skinned(Widget):
    """A widget that an image can stand in for.

    image: drawn in place of its plain shape. A colour that is changed from its default tints it.
    image_border: how many pixels at each side of its images keep their size when they stretch.
    image_scale: how large one pixel of its images is drawn.
    """

    image: Image = Image("")
    image_border: Rect = NOWHERE
    image_scale: float = 1.0

    def _draw_sliced(
        self,
        batch: SpriteBatch,
        box: Box,
        image: str,
        rect: Rect,
        tint: Color,
        is_sliced: bool = True,
    ) -> bool:
        """False if there is no such image, so that the plain shape must be drawn."""
        if not image:
            return False
        fields, tint = self._fields, style.faded(tint, box.opacity)
        border, scale = fields.image_border if is_sliced else NOWHERE, fields.image_scale * box.zoom
        return draw_sliced(batch, self, image, rect, border, scale, tint, box.layer)

    def _own_size(self, image: str) -> Vec2 | None:
        size = self.scene.services[ImageSizes].of(image, self) if image else None
        return size and Vec2(*size) * self._fields.image_scale

    def _shows_image(self, path: str) -> bool:
        return any(getattr(self, it) == path for it in self._info.defaults if it.endswith("image"))

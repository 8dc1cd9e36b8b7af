"""An image on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.rendering.bounds import PLACEHOLDER_SIZE
from wireplay_engine.rendering.image_files import CAMERA_PREFIX
from wireplay_engine.rendering.image_sheets import is_sheet
from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import NOWHERE, Box
from wireplay_engine.ui.nine_slice import draw_sliced
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_MISSING = Color(1.0, 0.0, 1.0, 1.0)


class Picture(Widget):
    """An image on the screen. Given only a width or a height, it keeps its shape.

    image: the file that it shows.
    color: multiplies the image's colours.
    frame: which cell of a sheet it shows, from 0.
    columns: how many cells the sheet has across.
    rows: how many cells the sheet has down.
    image_border: how many pixels at each side keep their size when it stretches.
    image_scale: how large one pixel of the image is, unless it has a size.
    """

    image: Image = Image("")
    color: Color = style.WHITE
    frame: int = 0
    columns: int = 1
    rows: int = 1
    image_border: Rect = NOWHERE
    image_scale: float = 1.0

    _stretches: ClassVar[bool] = False
    _is_themed: ClassVar[bool] = False
    _camera_size: tuple[int, int] | None = None

    def _is_polled(self) -> bool:
        return (self.image or "").startswith(CAMERA_PREFIX)

    def _poll(self) -> None:
        """The camera may come later than the picture, or change its `image_size`."""
        size = self.scene.services[ImageSizes].of_camera(self.image, only_active=True)
        if size != self._camera_size:
            self._camera_size = size
            self._note_change("size")

    def _cell(self) -> Vec2 | None:
        """In the image's pixels."""
        size = self.scene.services[ImageSizes].of(self.image, self, self.frame)
        return size and Vec2(size[0] / max(1, self.columns), size[1] / max(1, self.rows))

    def _note_change(self, field: str) -> None:
        # The frames of a JSON sheet may differ in size.
        super()._note_change("image" if field == "frame" and is_sheet(self.image) else field)
        if field == "image" and self._is_polled() and (ui := self.scene.services.get(UI)):
            ui._arrangement.regroup()

    def _shows_image(self, path: str) -> bool:
        return path == self.image

    def _measure(self, box: Box) -> tuple[float, float]:
        cell = self._cell() or Vec2(PLACEHOLDER_SIZE, PLACEHOLDER_SIZE)
        return cell * (self.size[0] / cell.x or self.size[1] / cell.y or self._fields.image_scale)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        cell, border = self._cell(), self._fields.image_border
        if cell and any(border):
            row, column = divmod(self.frame, max(1, self.columns))
            corner = Vec2(column, row % max(1, self.rows)) * cell
            scale, tint = self._fields.image_scale * box.zoom, style.faded(self.color, box.opacity)
            source = Rect(*corner, *(corner + cell))
            draw_sliced(batch, self, self.image, box.rect, border, scale, tint, box.layer, source)
        elif cell:
            batch.sprite(
                self.image,
                box.center,
                box.extent,
                style.faded(self.color, box.opacity),
                frame=self.frame,
                columns=self.columns,
                rows=self.rows,
                flip_x=box.scale.x < 0,
                flip_y=box.scale.y < 0,
                layer=box.layer,
            )
        elif self.image:
            batch.rect(box.center, box.extent, style.faded(_MISSING, box.opacity), layer=box.layer)

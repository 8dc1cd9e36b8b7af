"""An image on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from wireplay_engine.assets import AssetError, Assets
from wireplay_engine.rendering.bounds import PLACEHOLDER_SIZE
from wireplay_engine.rendering.png import png_size
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.widget import Widget
from wireplay_engine.values import Color, Image, Vec2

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
    """

    image: Image = Image("")
    color: Color = style.WHITE
    frame: int = 0
    columns: int = 1
    rows: int = 1

    _stretches: ClassVar[bool] = False
    _measured_image = ""
    _pixels: tuple[int, int] | None = None

    def _image_size(self) -> tuple[int, int] | None:
        if self.image != self._measured_image:
            self._measured_image, self._pixels = self.image, None
            try:
                self._pixels = self._read_size() if self.image else None
            except AssetError as error:
                self.scene.report(error, self, "loading an image")
        return self._pixels

    def _shows_image(self, path: str) -> bool:
        return path == self.image

    def _read_size(self) -> tuple[int, int]:
        try:
            with self.scene.services[Assets].locate(self.image).open("rb") as file:
                size = png_size(file.read(24))
        except OSError as error:
            raise AssetError(f'cannot read "{self.image}": {error.strerror}') from None
        if size is None or not all(size):
            raise AssetError(f'"{self.image}" is not a PNG image')
        return size

    def _measure(self, box: Box) -> tuple[float, float]:
        cell = Vec2(PLACEHOLDER_SIZE, PLACEHOLDER_SIZE)
        if pixels := self._image_size():
            cell = Vec2(pixels[0] / max(1, self.columns), pixels[1] / max(1, self.rows))
        return cell * (self.size[0] / cell.x or self.size[1] / cell.y or 1.0)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        if self._image_size():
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

"""Pictures on objects."""

from __future__ import annotations

import inspect
from typing import Any, ClassVar

from wireplay_engine.rendering.batch import WHITE
from wireplay_engine.rendering.drawable import Drawable, image_field
from wireplay_engine.rendering.hideable import Hideable
from wireplay_engine.rendering.image_sheets import Sheet
from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import pure
from wireplay_engine.world.values import Color, Image, Vec2

FLASH_COLUMNS = ("flash.r", "flash.g", "flash.b", "flash.a", "flash.seconds", "flash.end")


class Sprite(Hideable, Drawable):
    """Draws an image, or one frame of a sheet, at its object.

    image: a picture, or the JSON of an Aseprite or TexturePacker sheet.
    color: multiplies the picture's colours and opacity.
    frame: which cell of the sheet shows, from 0, row by row.
    columns: how many cells the sheet has across.
    rows: how many cells the sheet has down.
    flip_x: mirrors it left to right, about its origin.
    flip_y: mirrors it top to bottom, about its origin.
    origin: the point that lies at the object, from 0,0 (top left) to 1,1.
    size: its width and height; a part that is zero is the frame's own.
    tiled: repeats the frame to fill `size`, instead of stretching it.
    parallax: how much it scrolls with the camera; 1 is like the world and 0 not at all.
    layer: higher layers cover lower ones.
    y_sort: within its layer, it covers what stands higher on the screen.
    additive: adds its light to what is behind it.
    margin: the pixels around the cells of the sheet.
    spacing: the pixels between the cells of the sheet.
    """

    image: Image = image_field()
    color: Color = WHITE
    frame: int = 0
    columns: int = 1
    rows: int = 1
    flip_x: bool = False
    flip_y: bool = False
    origin: Vec2 = Vec2(0.5, 0.5)
    size: Vec2 = Vec2(0.0, 0.0)
    tiled: bool = False
    parallax: float = 1.0
    layer: int = 0
    y_sort: bool = False
    additive: bool = False
    margin: int = 0
    spacing: int = 0

    _hideable: ClassVar[set[str]] = {"margin", "spacing"}

    def __init_subclass__(cls, **options: Any) -> None:
        # What hides one of these stays out of the column that the renderer reads.
        own = cls._hideable & {*vars(cls), *inspect.get_annotations(cls)}
        cls._column_fields = {
            it: field for it, field in cls._column_fields.items() if it not in own
        }
        super().__init_subclass__(**options)

    @pure
    def frame_named(self, name: str) -> int:
        """The number of a frame of its JSON sheet. The name's ending may be left out."""
        sheet = self._sheet()
        if sheet is None or name not in sheet.names:
            raise GameError(f'"{self.image}" has no frame named "{name}"')
        return sheet.names[name]

    def flash(self, seconds: float = 0.1, color: Color = WHITE) -> None:
        """Fills its silhouette with a colour that fades away, as when it is hit."""
        self._require_alive()
        values = (*color, seconds, self.scene.time.real_now + seconds)
        for name, value in zip(FLASH_COLUMNS, values, strict=True):
            self._table.column(name, "float").cells[self._row] = value

    def _sheet(self) -> Sheet | None:
        return self.scene.services[ImageSizes].sheet(self.image, self)

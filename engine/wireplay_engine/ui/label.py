"""Text on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from wireplay_engine.rendering.typesetting.fonts import Lettering
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, choose
from wireplay_engine.ui.worded import Worded, measure, write
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}


class Label(Worded):
    """Text on the screen.

    color: the colour of its letters.
    bold: whether the letters are heavy.
    align: which side its lines keep to.
    wrap: whether lines break to fit its width, or else that of what it is in.
    outline: the width of a border around the letters.
    outline_color: the colour of that border.
    """

    color: Color = style.TEXT
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"
    wrap: bool = True
    outline: float = 0.0
    outline_color: Color = style.BLACK

    _nesting: ClassVar[int] = 3

    def _wrapped(self, box: Box) -> Lettering:
        return self._lettering(self.bold, max(1.0, box.room) if self.wrap else 0.0)

    def _measure(self, box: Box) -> tuple[float, float]:
        return measure(self, self._wrapped(box))

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        x = box.rect.left + box.extent.x * choose("align", self.align, _ALIGN)
        at, color = Vec2(x, box.center.y), style.faded(self.color, box.opacity)
        outline = self.outline, style.faded(self.outline_color, box.opacity * self.color[3])
        shown = self._fields.visible_characters
        write(batch, box, self._wrapped(box), at, color, self.align, shown, outline)

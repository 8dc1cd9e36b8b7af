"""Text on the screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from wireplay_engine.rendering.text_metrics import measure_text, wrap_text
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, choose
from wireplay_engine.ui.widget import Widget
from wireplay_engine.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}


class Label(Widget):
    """Text on the screen.

    text: what it says.
    text_size: the height of its letters.
    color: the colour of its letters.
    bold: whether the letters are heavy.
    align: which side its lines keep to.
    wrap: whether lines break to fit its width, or else that of what it is in.
    outline: the width of a border around the letters.
    outline_color: the colour of that border.
    """

    text: str = ""
    text_size: float = 22.0
    color: Color = style.TEXT
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"
    wrap: bool = True
    outline: float = 0.0
    outline_color: Color = style.BLACK

    _nesting: ClassVar[int] = 3

    def _wrap_width(self, box: Box) -> float:
        return max(1.0, box.room) if self.wrap else 0.0

    def _measure(self, box: Box) -> tuple[float, float]:
        return measure_text(str(self.text), self.text_size, self.bold, self._wrap_width(box))

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        # Broken before it is scaled, so that lines do not jump while it grows.
        lines = wrap_text(str(self.text), self.text_size, self.bold, self._wrap_width(box))
        x = box.rect.left + box.extent.x * choose("align", self.align, _ALIGN)
        batch.text(
            "\n".join(lines),
            Vec2(x, box.center.y),
            self.text_size * box.zoom,
            style.faded(self.color, box.opacity),
            self.align,
            "middle",
            self.bold,
            outline=self.outline * box.zoom,
            outline_color=style.faded(self.outline_color, box.opacity * self.color[3]),
            layer=box.layer,
        )

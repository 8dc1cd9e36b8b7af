"""Words in the world."""

from __future__ import annotations

from wireplay_engine.rendering.batch import BLACK, WHITE, Align
from wireplay_engine.rendering.drawable import Drawable, choice_field
from wireplay_engine.values import Color


class Text(Drawable):
    """Draws text in the world, centred vertically on its object.

    text: what it says; it may have several lines.
    size: the font's size.
    color: the letters' colour.
    bold: uses the heavy weight.
    align: which side of the text lies at the object.
    wrap_width: the width at which lines break; zero never breaks them.
    outline: the width of a border around the letters.
    outline_color: the border's colour.
    layer: higher layers cover lower ones.
    y_sort: within its layer, it covers what stands higher on the screen.
    """

    text: str = ""
    size: float = 20.0
    color: Color = WHITE
    bold: bool = False
    align: Align = choice_field(("center", "left", "right"))
    wrap_width: float = 0.0
    outline: float = 0.0
    outline_color: Color = BLACK
    layer: int = 0
    y_sort: bool = False

"""Words in the world."""

from __future__ import annotations

from typing import ClassVar

from wireplay_engine.rendering.batch import BLACK, WHITE, Align
from wireplay_engine.rendering.drawable import Drawable, choice_field, marked_field
from wireplay_engine.rendering.hideable import Hideable, hideable_property
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.rendering.typesetting.layout import TextLayout
from wireplay_engine.world.values import Color, Font


class Text(Hideable, Drawable):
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
    font: a TTF, OTF or BMFont file. With none it has the game's font.
    markup: whether tags such as `[b]` and `[color=red]` style the text.
    visible_characters: how many characters show, in their final places; -1 shows them all.
    """

    text: str = marked_field("")
    size: float = 20.0
    color: Color = WHITE
    bold: bool = False
    align: Align = choice_field(("center", "left", "right"))
    wrap_width: float = 0.0
    outline: float = 0.0
    outline_color: Color = BLACK
    layer: int = 0
    y_sort: bool = False
    font: Font = marked_field(Font(""))
    markup: bool = marked_field(False)
    visible_characters: int = marked_field(-1)

    _hideable: ClassVar[set[str]] = {"font", "markup", "visible_characters"}
    _translated: ClassVar[frozenset[str]] = frozenset({"text"})

    @hideable_property
    def character_count(self) -> int:
        """How many characters it has without its tags: the last value for `visible_characters`."""
        return len(self._layout().text)

    def _layout(self) -> TextLayout:
        style = self.size, self.bold, self.wrap_width, self._fields.font, self._fields.markup
        return self.scene.services[Fonts].lay_out(Lettering(str(self.text), *style), self)

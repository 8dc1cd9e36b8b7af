"""What the widgets that show words have in common."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from wireplay_engine.rendering.batch import BLACK, Align, TextDraw
from wireplay_engine.rendering.hideable import hideable_property
from wireplay_engine.rendering.text import Text
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Color, Font, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch
    from wireplay_engine.scene.scene import Scene


class Worded(Widget):
    """A widget with words.

    text: what it says.
    text_size: the height of its letters.
    font: a TTF, OTF or BMFont file. With none it has the game's font.
    markup: whether tags such as `[b]` and `[color=red]` style the text.
    visible_characters: how many characters show, in their final places; -1 shows them all.
    """

    text: str = ""
    text_size: float = 22.0
    font: Font = Font("")
    markup: bool = False
    visible_characters: int = -1

    @hideable_property
    def character_count(self) -> int:
        """How many characters it has without its tags: the last value for `visible_characters`."""
        return len(self.scene.services[Fonts].lay_out(self._lettering(False), self).text)

    def _lettering(self, bold: bool, wrap_width: float = 0.0) -> Lettering:
        font, markup = self._fields.font, self._fields.markup
        return Lettering(str(self.text), self.text_size, bold, wrap_width, font, markup)


def shows_markup(scene: Scene) -> bool:
    """Whether a text or a widget has the built-in `markup` on."""
    ui, table = scene.services.get(UI), scene.tables.by_name.get(Text._table_name)
    widgets = chain.from_iterable(ui._arrangement._widgets.values() if ui else ())
    return any(
        isinstance(each, Text | Worded) and each._fields.markup
        for each in chain(widgets, table.owners if table else ())
    )


def measure(widget: Widget, lettering: Lettering) -> Vec2:
    return widget.scene.services[Fonts].lay_out(lettering, widget).extent(lettering.size)


def write(
    batch: SpriteBatch,
    box: Box,
    lettering: Lettering,
    position: Vec2,
    color: Color,
    align: Align = "center",
    visible_characters: int = -1,
    outline: tuple[float, Color] = (0.0, BLACK),
    layer: int | None = None,
) -> None:
    """Draws words around the height of `position`, magnified as their box is."""
    text, size, bold, wrap_width, font, markup = lettering
    draw = TextDraw(text, position, size, color, align, "middle", bold, wrap_width, 0.0, *outline)
    draw = draw._replace(font=font, markup=markup, visible_characters=visible_characters)
    batch._add(draw._replace(scale=box.zoom), box.layer if layer is None else layer)

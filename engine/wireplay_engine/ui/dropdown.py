"""One choice out of a list that folds away."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.rendering.typesetting.fonts import Lettering
from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, middle_and_extent, overlap
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.interaction import OpenList
from wireplay_engine.ui.nine_slice import draw_sliced
from wireplay_engine.ui.overlays import OVER_EVERYTHING
from wireplay_engine.ui.worded import measure, write
from wireplay_engine.world.values import Color, Font, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_MOST_ROWS = 8
_SIDE, _ARROW, _RIM, _BAR = 0.6, 1.2, 0.25, 0.3  # times the size of its text
_CHEVRON = [(-0.3, -0.1), (-0.22, -0.18), (0, 0.04), (0.22, -0.18), (0.3, -0.1), (0, 0.2)]


class _Sheet(NamedTuple):
    """Where the open list is. `rows` is how many options it shows at once."""

    rect: Rect
    inner: Rect
    row_height: float
    rows: int


class Dropdown(Control):
    """One choice out of several. A click or `accept` opens the list, and `cancel` closes it.

    options: what there is to choose from.
    selected: the index of the choice, or -1 for none.
    placeholder: what it says while nothing is selected.
    text_size: the height of its letters.
    font: a TTF, OTF or BMFont file. With none it has the game's font.
    text_color: the colour of its letters.
    color: what it is filled with.
    list_color: what its list is filled with.
    corner_radius: how round its corners are.
    focus_image: its image while it has the focus. With none, `focus_color` frames its image.
    list_image: the image behind its list.
    """

    options: list[str] = []
    selected: int = 0
    placeholder: str = ""
    text_size: float = 22.0
    font: Font = Font("")
    text_color: Color = style.TEXT
    color: Color = style.BUTTON
    list_color: Color = style.TOOLTIP
    corner_radius: float = 10.0
    focus_image: Image = Image("")
    list_image: Image = Image("")

    on_option_selected = Hook("The player has chosen another option.", index=int)

    _seen_options: Sequence[str] = ()

    @property
    def selected_text(self) -> str:
        """The option that is selected, or an empty string."""
        return str(self.options[self.selected]) if 0 <= self.selected < len(self.options) else ""

    @property
    def is_open(self) -> bool:
        """Whether its list shows."""
        open_list = self._ui._state.open_list
        return open_list is not None and open_list.widget is self

    def _is_polled(self) -> bool:
        return True

    def _poll(self) -> None:
        if self._seen_options != self.options:  # a list can change in place
            self._seen_options = self.options[:]
            self._note_change("options")

    def _look(self) -> object:
        return super()._look(), self.is_open

    # Input. While the list is open, every press comes here.

    def _activate(self, by_mouse: bool) -> None:
        if self.options and (box := self._ui._arrangement.box_of(self)):
            self._ui._state.open_list = open_list = OpenList(self, self.selected)
            open_list.first_row = self.selected - self._sheet(box).rows // 2
            self._highlight(open_list, box, self.selected)

    def _take_in_list(self, open_list: OpenList, box: Box, actions: Sequence[str]) -> None:
        sheet, point = self._sheet(box), self._ui._input.pointer()
        moves = {"up": -1, "down": 1, "page_up": -sheet.rows, "page_down": sheet.rows}
        moves |= {"home": -len(self.options), "end": len(self.options)}
        if "cancel" in actions or ("click" in actions and not sheet.rect.contains(point)):
            self._ui._state.open_list = None
        elif "accept" in actions:
            self._choose(open_list.highlighted)
        elif "click" in actions:
            bar = sheet.inner.right - 2 * _BAR * self.text_size * box.zoom
            open_list.is_bar_held = len(self.options) > sheet.rows and point.x > bar
            self._point_in_list(open_list, box, point)
        elif notches := ("wheel_up" in actions) - ("wheel_down" in actions):
            self._turn_list(open_list, box, notches)
        elif move := sum(step for action, step in moves.items() if action in actions):
            self._highlight(open_list, box, open_list.highlighted + move)

    def _release_in_list(self, open_list: OpenList, box: Box, point: Vec2) -> None:
        self._point_in_list(open_list, box, point)
        was_on_bar, open_list.is_bar_held = open_list.is_bar_held, False
        if not was_on_bar and self._sheet(box).inner.contains(point):
            self._choose(open_list.highlighted)

    def _point_in_list(self, open_list: OpenList, box: Box, point: Vec2) -> None:
        sheet = self._sheet(box)
        row = (point.y - sheet.inner.top) / sheet.row_height if sheet.row_height > 0 else 0.0
        if open_list.is_bar_held:
            open_list.first_row = row / sheet.rows * len(self.options) - sheet.rows / 2
            open_list.first_row = self._first_row(open_list, sheet)
        elif sheet.inner.contains(point):
            open_list.highlighted = self._first_row(open_list, sheet) + min(
                sheet.rows - 1, int(row)
            )

    def _turn_list(self, open_list: OpenList, box: Box, notches: float) -> None:
        last = max(0, len(self.options) - self._sheet(box).rows)
        open_list.first_row = min(last, max(0.0, open_list.first_row - notches))
        self._point_in_list(open_list, box, self._ui._input.pointer())

    def _highlight(self, open_list: OpenList, box: Box, index: int) -> None:
        sheet = self._sheet(box)
        open_list.highlighted = index = max(0, min(len(self.options) - 1, index))
        first = self._first_row(open_list, sheet)
        open_list.first_row = max(index - sheet.rows + 1, min(index, first))

    def _reveal_option(self, index: int) -> Vec2:
        """Scrolls the open list to an option, and gives that option's middle on the screen."""
        open_list, box = self._ui._state.open_list, self._ui._arrangement.box_of(self)
        assert open_list is not None and box is not None
        self._highlight(open_list, box, index)
        sheet = self._sheet(box)
        row = index - self._first_row(open_list, sheet) + 0.5
        return Vec2(box.center.x, sheet.inner.top + row * sheet.row_height)

    def _first_row(self, open_list: OpenList, sheet: _Sheet) -> int:
        return max(0, min(len(self.options) - sheet.rows, round(open_list.first_row)))

    def _choose(self, index: int) -> None:
        self._ui._state.open_list = None
        if index != self.selected and index < len(self.options):
            self.selected = index
            self._announce("on_option_selected", index)

    # Its look.

    def _words(self, text: str) -> Lettering:
        return Lettering(str(text), self.text_size, font=self.font)

    def _measure(self, box: Box) -> tuple[float, float]:
        sizes = [measure(self, self._words(it)) for it in (self.placeholder, *self.options)]
        width = max(it.x for it in sizes) + (2 * _SIDE + _ARROW) * self.text_size
        return width, sizes[0].y + self.text_size * 0.7

    def _sheet(self, box: Box) -> _Sheet:
        """Below the box, or above it if more rows fit there."""
        unit, (left, top, right, bottom) = self.text_size * box.zoom, box.rect
        row = measure(self, self._words("")).y * box.zoom + 0.4 * unit
        wanted, rim = min(_MOST_ROWS, len(self.options)), _RIM * unit
        below, above = (
            (it - 3 * rim) // row if row > 0 else 0 for it in (box.screen[1] - bottom, top)
        )
        rows = int(max(1, min(wanted, max(below, above))))
        height = rows * row + 2 * rim
        start = bottom + rim if below >= rows else top - rim - height
        inner = Rect(left + rim, start + rim, right - rim, start + height - rim)
        return _Sheet(Rect(left, start, right, start + height), inner, row, rows)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        is_lit, rect, unit = self._is_lit or self.is_open, box.rect, self.text_size * box.zoom
        tint, color = style.tint(self.color, style.BUTTON), self._ink(self.text_color, box)
        if not self._draw_sliced_lit(batch, box, rect, tint, self.focus_image, is_lit):
            self._draw_field(batch, box, rect, self.color, self.corner_radius, is_lit)
        tip, size = Vec2(rect.right - (_SIDE + 0.3) * unit, box.center.y), Vec2(unit, unit)
        size *= (1, -1 if self.is_open else 1)
        batch.polygon([tip + size * point for point in _CHEVRON], color, layer=box.layer)
        batch._clip = overlap(rect._replace(right=rect.right - (_SIDE + 0.8) * unit), box.clip)
        color = color if self.selected_text else style.faded(color, 0.5)
        at = Vec2(rect.left + _SIDE * unit, box.center.y)
        write(batch, box, self._words(self.selected_text or self.placeholder), at, color, "left")

    def _draw_list(self, batch: SpriteBatch, box: Box) -> None:
        open_list = self._ui._state.open_list
        sheet, unit = self._sheet(box), self.text_size * box.zoom
        assert open_list is not None
        has_image = self._draw_sheet(batch, box, sheet.rect)
        inner, first, layer = sheet.inner, self._first_row(open_list, sheet), OVER_EVERYTHING
        radius = 0.0 if has_image else max(0.0, self.corner_radius * box.zoom - _RIM * unit)
        if len(self.options) > sheet.rows:
            each = (inner.bottom - inner.top) / len(self.options)
            length = max(unit, sheet.rows * each)
            top = inner.top + (inner.bottom - inner.top - length) * first / (
                len(self.options) - sheet.rows
            )
            bar = Rect(inner.right - _BAR * unit, top, inner.right, top + length)
            color = style.faded(self.text_color, 0.35)
            batch.rect(*middle_and_extent(bar), color, 0, radius, layer=layer)
            inner = inner._replace(right=bar.left - _RIM * unit)
        for row, index in enumerate(range(first, min(len(self.options), first + sheet.rows))):
            top = inner.top + row * sheet.row_height
            center, size = middle_and_extent(inner._replace(top=top, bottom=top + sheet.row_height))
            if index in (open_list.highlighted, self.selected):
                is_chosen = index == open_list.highlighted
                fill = self.focus_color if is_chosen else style.faded(self.text_color, 0.1)
                batch.rect(center, size, fill, 0, radius, layer=layer)
            batch._clip, at = inner, Vec2(sheet.rect.left + _SIDE * unit, center.y)
            words = self._words(self.options[index])
            write(batch, box, words, at, self.text_color, "left", layer=layer)
            batch._clip = None

    def _draw_sheet(self, batch: SpriteBatch, box: Box, rect: Rect) -> bool:
        """Says whether it has an image."""
        layer, zoom, tint = OVER_EVERYTHING, box.zoom, style.tint(self.list_color, style.TOOLTIP)
        image, scale = self.list_image or self.image, self.image_scale * zoom
        if draw_sliced(batch, self, image, rect, self.image_border, scale, tint, layer):
            return True
        (center, size), radius = middle_and_extent(rect), self.corner_radius * zoom
        shadow = style.faded(style.BLACK, 0.45)
        batch.rect(center + Vec2(0, 4 * zoom), size, shadow, 0, radius, glow=14 * zoom, layer=layer)
        batch.rect(center, size, self.list_color, 0, radius, layer=layer)
        batch.rect(center, size, style.FIELD_BORDER, zoom, radius, layer=layer)
        return False

"""A line that the player types."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wireplay_engine.input.typing import Stroke
from wireplay_engine.rendering.typesetting.breaking import grapheme_edges
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.rendering.typesetting.layout import TextLayout
from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Box, middle_and_extent, overlap
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.interaction import Activation, Editing
from wireplay_engine.ui.line_editing import Line
from wireplay_engine.ui.worded import measure, write
from wireplay_engine.world.values import Color, Font, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

LONGEST_LINE = 1000

_SIDE, _WIDTH = 0.55, 11  # times the size of its text
_BLINK_SECONDS, _DOUBLE_CLICK_SECONDS = 0.53, 0.4


class TextField(Control):
    """One line to type. While it is being edited, no key reaches the game.

    text: what it holds.
    placeholder: what it says while it is empty.
    max_length: how many characters the player can put in it, up to 1,000.
    text_size: the height of its letters.
    font: a TTF, OTF or BMFont file. With none it has the game's font.
    text_color: the colour of its letters.
    color: what it is filled with.
    corner_radius: how round its corners are.
    focus_image: its image while it has the focus. With none, `focus_color` frames its image.
    """

    text: str = ""
    placeholder: str = ""
    max_length: int = 200
    text_size: float = 22.0
    font: Font = Font("")
    text_color: Color = style.TEXT
    color: Color = style.FIELD
    corner_radius: float = 8.0
    focus_image: Image = Image("")

    on_text_changed = Hook("The player has changed the field's text.", text=str)
    on_submitted = Hook(
        "The player has ended the field's editing with Enter or `accept`.", text=str
    )
    _translated = frozenset({"placeholder", "tooltip"})  # not what the player types

    @property
    def is_editing(self) -> bool:
        """Whether typing goes into it."""
        return self._editing is not None

    @property
    def selected_text(self) -> str:
        """What is selected while it is being edited."""
        line = self._line
        return line.text[line.selection]

    def edit(self, select_all: bool = False) -> None:
        """Lets the player type into it from the end of this frame, if it can be reached."""
        self._ui._activate_later(Activation(self, bool(select_all)))

    def stop_editing(self) -> None:
        """Gives the keys back to the game."""
        if self._editing:
            self._ui._set_editing(None)

    @property
    def _editing(self) -> Editing | None:
        editing = self._ui._state.editing
        return editing if editing and editing.widget is self and self._active else None

    @property
    def _line(self) -> Line:
        """Its text as it is shown: on one line, and with letters and their marks composed."""
        text = unicodedata.normalize("NFC", str(self.text)).replace("\r", "").replace("\n", " ")
        editing, text = self._editing, text[:LONGEST_LINE]
        places = (editing.caret, editing.anchor) if editing else (0, 0)
        return Line(text, *(min(len(text), it) for it in places))

    def _note_change(self, field: str) -> None:
        super()._note_change(field)
        if field == "text" and self._awake and (editing := self._editing):
            before, editing.length = editing.length, len(str(self.text))
            if editing.length != before:
                editing.caret = editing.anchor = editing.length

    # Input

    def _begin(self, selects_all: bool = False) -> None:
        if self.focusable:
            self._ui._focus(self, by_pointer=True)
        if not self._editing:
            end = len(self._line.text)
            self._ui._set_editing(Editing(self, end, end, end, self.scene.time.real_now))
        line = self._line
        self._apply(Line(line.text, len(line.text), 0) if selects_all else line)

    def _run_activation(self, activation: Activation) -> None:
        self._begin(activation.selects_all)

    def _focus_arrived(self) -> None:
        self._begin()

    def _apply(self, line: Line) -> None:
        if (editing := self._editing) is None:
            return
        if line.text != self._line.text:
            self.text = line.text
            self._announce("on_text_changed", line.text)
        editing.caret, editing.anchor = line.caret, line.anchor
        editing.moved_at = self.scene.time.real_now
        if box := self._ui._arrangement.box_of(self):
            editing.slide = self._slide(box)

    def _submit(self) -> None:
        self._ui._set_editing(None)
        self._announce("on_submitted", str(self.text))

    @property
    def _most(self) -> int:
        return min(LONGEST_LINE, self.max_length)

    def _take_text(self, text: str) -> None:
        self._apply(self._line.typed(text, self._most))

    def _take_stroke(self, stroke: Stroke) -> None:
        line, (key, selects, is_shortcut, by_word) = self._line, stroke
        if key in ("enter", "keypad_enter"):
            self._submit()
        elif key == "escape":
            self.stop_editing()
        elif key in ("left", "right"):
            sign = 1 if (key == "right") != _is_rtl(line.text) else -1
            self._apply(line.stepped(sign, by_word, selects))
        elif key in ("home", "end"):
            self._apply(line.moved_to(len(line.text) if key == "end" else 0, selects))
        elif key in ("backspace", "delete"):
            self._apply(line.erased(1 if key == "delete" else -1, by_word))
        elif is_shortcut and key == "a":
            self._apply(Line(line.text, len(line.text), 0))
        elif is_shortcut and key in ("c", "x", "insert") and line.caret != line.anchor:
            self._ui._input._typing.copied = line.text[line.selection]
            self._apply(line.erased(1) if key == "x" else line)

    def _take_key(self, actions: Sequence[str]) -> bool:
        """Of a gamepad, or of a test that presses actions."""
        editing, line = self._editing, self._line
        if "accept" in actions:
            is_pad = any(action.startswith("pad_") for action in actions)
            if editing and (editing.is_spelling or not is_pad):
                self._submit()
                return True
            self._begin()
            if is_pad and (editing := self._editing):
                editing.is_spelling = True
                self._apply(self._line if line.text else line.with_next_letter(self._most))
            return True
        if editing is None:
            return False
        if "cancel" in actions:
            self.stop_editing()
        elif editing.is_spelling and (sign := ("down" in actions) - ("up" in actions)):
            self._apply(line.spelt(sign, self._most))
        elif editing.is_spelling and "right" in actions:
            self._apply(line.with_next_letter(self._most))
        elif editing.is_spelling and "left" in actions:
            self._apply(line.erased(-1))
        elif key := next((it for it in ("left", "right") if it in actions), None):
            self._take_stroke(self._ui._input._typing.stroke(key))
            is_pad = any(action.startswith("pad_") for action in actions)
            return not is_pad or self._line != line  # past its end, a gamepad moves the focus
        else:
            return False
        return True

    def _take_pointer(self, box: Box, point: Vec2) -> None:
        index, now = self._index_at(box, point), self.scene.time.real_now
        selects = self._editing is not None and self._ui._input._typing.stroke("").selects
        self._begin()
        editing = self._editing
        assert editing is not None
        line = self._line.moved_to(index, selects)
        is_double = now - editing.clicked_at < _DOUBLE_CLICK_SECONDS and line == self._line
        editing.clicked_at, editing.is_spelling = now, False
        self._ui._state.grip = None if is_double else point
        self._apply(line.with_word_selected() if is_double else line)

    def _follow_pointer(self, box: Box, point: Vec2) -> None:
        state = self._ui._state
        if state.grip is not None and state.grip != point:
            state.grip = point
            self._apply(self._line.moved_to(self._index_at(box, point), selects=True))

    # Its look. Lengths along the text are unscaled, from the text's left end.

    def _words(self, text: str) -> Lettering:
        return Lettering(text, self.text_size, font=self.font)

    def _layout(self) -> TextLayout:
        return self.scene.services[Fonts].lay_out(self._words(self._line.text), self)

    def _caret_x(self, layout: TextLayout, index: int) -> float:
        cells = layout.cells
        before = cells[min(index, len(cells)) - 1][1] if cells else 0.0
        return (cells[0][0] if cells and not index else before) * self.text_size

    def _slide(self, box: Box) -> float:
        """How far the text is moved to the left, so that the caret shows."""
        layout, line, editing = self._layout(), self._line, self._editing
        room = box.size[0] - 2 * _SIDE * self.text_size
        excess = layout.width * self.text_size - room
        if excess <= 0 or editing is None:
            return excess if _is_rtl(line.text or self.placeholder) else 0.0
        caret = self._caret_x(layout, line.caret)
        return max(0.0, caret - room, min(editing.slide, caret, excess))

    def _text_left(self, box: Box) -> float:
        return box.rect.left + (_SIDE * self.text_size - self._slide(box)) * box.zoom

    def _index_at(self, box: Box, point: Vec2) -> int:
        layout, x = self._layout(), (point.x - self._text_left(box)) / (box.zoom or 1.0)
        edges = grapheme_edges(self._line.text)
        return min(edges, key=lambda index: abs(self._caret_x(layout, index) - x))

    def _measure(self, box: Box) -> tuple[float, float]:
        return _WIDTH * self.text_size, measure(self, self._words("")).y + self.text_size * 0.7

    def _look(self) -> object:
        if (editing := self._editing) is None:
            return super()._look()
        marks = editing.caret, editing.anchor, editing.slide, editing.is_spelling
        return marks, self._shows_caret(editing)

    def _shows_caret(self, editing: Editing) -> bool:
        return (self.scene.time.real_now - editing.moved_at) // _BLINK_SECONDS % 2 == 0

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        rect, editing, text = box.rect, self._editing, self._line.text
        tint, is_lit = style.tint(self.color, style.FIELD), self._is_lit or editing is not None
        if not self._draw_sliced_lit(batch, box, rect, tint, self.focus_image, is_lit):
            self._draw_field(batch, box, rect, self.color, self.corner_radius, is_lit)
        side, color = _SIDE * self.text_size * box.zoom * 0.6, self._ink(self.text_color, box)
        batch._clip = overlap(
            rect._replace(left=rect.left + side, right=rect.right - side), box.clip
        )
        at = Vec2(self._text_left(box), box.center.y)
        if editing:
            self._draw_marks(batch, box, editing, at)
        if text:
            write(batch, box, self._words(text), at, color, "left")
        elif self.placeholder:
            words, pale = self._words(str(self.placeholder)), style.faded(color, 0.4)
            write(batch, box, words, at, pale, "right" if _is_rtl(words.text) else "left")

    def _draw_marks(self, batch: SpriteBatch, box: Box, editing: Editing, at: Vec2) -> None:
        """The selection and the caret."""
        layout, line, unit = self._layout(), self._line, self.text_size * box.zoom
        half = min(layout.face.line_height, 1.3) * unit / 2

        def mark(left: float, right: float, color: Color) -> None:
            rect = Rect(at.x + left, at.y - half, at.x + right, at.y + half)
            batch.rect(*middle_and_extent(rect), self._ink(color, box), layer=box.layer)

        marked = line.stepped(-1, selects=True) if editing.is_spelling else line
        for left, right in _joined(layout.cells[marked.selection]):
            mark(left * unit, right * unit, style.faded(self.focus_color, 0.6))
        if self._shows_caret(editing) and marked.caret == marked.anchor:
            x, width = self._caret_x(layout, line.caret) * box.zoom, max(1.0, unit / 14)
            mark(x - width / 2, x + width / 2, self.text_color)


def _is_rtl(text: str) -> bool:
    kinds = (kind for kind in map(unicodedata.bidirectional, str(text)) if kind in ("L", "R", "AL"))
    return next(kinds, "L") != "L"


def _joined(cells: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """In text of two directions, one selection may be several pieces."""
    pieces: list[tuple[float, float]] = []
    for left, right in sorted(map(sorted, cells)):
        if pieces and left <= pieces[-1][1] + 1e-6:
            left = pieces.pop()[0]
        pieces.append((left, right))
    return pieces

"""The editor that suits the value on a pin."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.popups import Prompt
from wireplay.editor.ui import theme, widgets
from wireplay_graphs import types
from wireplay_graphs.editing import pins, snippets
from wireplay_graphs.editing.structure import Input
from wireplay_graphs.picture.sizing import swatch
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.strings import literal_of

NUMBER = re.compile(r"-?\d{1,15}(?:\.(\d+))?")
_VECTOR = re.compile(r"vec2\((-?[\d.]+), *(-?[\d.]+)\)")
_FILES = {
    "image": widgets.IMAGE_SUFFIXES,
    "sound": widgets.SOUND_SUFFIXES,
    "prefab": (".prefab",),
    "scene": (".scene",),
}


def scrubbed(text: str, kind: types.Type | None, pixels: float) -> str:
    """A number after a drag. It moves in steps of its last digit, and keeps its decimals."""
    decimals = len(text.partition(".")[2])
    if not decimals and kind is types.FLOAT and abs(float(text)) < 10:
        decimals = 1
    value = float(text) + round(pixels / 4) / 10**decimals
    return f"{value + 0.0:.{decimals}f}" if round(pixels / 4) else text


class ValueEditor:
    def __init__(
        self, document: GraphDocument, at: Input, text: str, kind: types.Type | None, label: str
    ) -> None:
        self._document, self._at, self._text = document, at, text
        self._kind = kind
        self._title = label if label == str(kind) else f"{label or 'value'}: {kind}"
        self._words = ""
        self._choices: dict[str, str] = {}
        self._color: list[float] = []
        self._vector: list[float] = []

    def set(self, text: str) -> None:
        with self._document.edit("Change a value", ("value", self._document.key, self._at)):
            pins.set_text(self._document.graph, self._at, text)

    def as_expression(self) -> Prompt:
        return Prompt(self._title, "" if self._text == "_" else self._text, self.set)

    def popup(self) -> Callable[[], object]:
        text = self._text
        if choices := self._offered():
            self._choices = choices
            return self._pick
        if sample := swatch(text):
            digits = text[8:-2]
            alpha = {4: digits[3:] * 2, 8: digits[6:]}.get(len(digits), "ff")
            self._color = [each / 255 for each in bytes.fromhex(sample[1:] + alpha)]
            return self._pick_color
        if found := _VECTOR.fullmatch(text):
            self._vector = [float(found[1]), float(found[2])]
            return self._drag_vector
        is_text = text[:1] == '"' or (text == "_" and self._kind == types.STRING)
        if is_text:
            return Prompt(self._title, text[1:-1].replace('\\"', '"'), self._set_string)
        return self.as_expression()

    def _set_string(self, words: str) -> None:
        self.set('"' + words.replace('"', '\\"') + '"')

    def _offered(self) -> dict[str, str]:
        """Each choice's label and its text."""
        kind, project = self._kind, self._document.editor.project
        names: list[str] = []
        if isinstance(kind, types.Enum):
            unit = self._document.graph.unit
            prefix = "" if kind.reads_as_string else f"{snippets.type_text(unit, kind)}."
            return {each: prefix + each for each in kind.choices}
        if isinstance(kind, types.Choice):
            names = list(kind.choices)
        elif isinstance(kind, types.Path) and kind.name in _FILES:
            names = project.files.keys(_FILES[kind.name])
        elif isinstance(kind, types.Name) and kind.what in _FILES:
            names = project.files.keys(_FILES[kind.what])
        elif isinstance(kind, types.Name) and kind.what == "input action":
            with suppress(GraphError):
                names = list(project.config.input)
        return {each: literal_of(each).spelling for each in names}

    def _pick(self) -> None:
        widgets.text(self._title, theme.FAINT)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._words = widgets.search_field("choice", self._words, 260)
        shown = {
            it: text for it, text in self._choices.items() if self._words.lower() in it.lower()
        }
        chosen = None
        if imgui.is_key_pressed(imgui.Key.enter) and self._words:
            typed = literal_of(self._words).spelling
            chosen = self._choices.get(self._words) or next(iter(shown.values()), typed)
        rows = min(len(self._choices), 10)
        imgui.begin_child("choices", ImVec2(260, rows * imgui.get_text_line_height_with_spacing()))
        for label, text in shown.items():
            if imgui.selectable(label, text == self._text)[0]:
                chosen = text
        imgui.end_child()
        if chosen:
            imgui.close_current_popup()
            self.set(chosen)

    def _pick_color(self) -> None:
        flags = imgui.ColorEditFlags_
        imgui.set_next_item_width(220)
        options = flags.alpha_bar | flags.no_side_preview | flags.display_hex
        changed, color = imgui.color_picker4("##colour", self._color, options)
        widgets.mark("colour")
        if changed:
            self._color = list(color)
            digits = bytes(round(each * 255) for each in self._color).hex()
            self.set(f'color("#{digits.removesuffix("ff")}")')

    def _drag_vector(self) -> None:
        widgets.text(self._title, theme.FAINT)
        for index, name in enumerate("xy"):
            if index:
                imgui.same_line()
            imgui.set_next_item_width(90)
            speed = 0.01 if abs(self._vector[index]) < 2 else 0.5
            changed, value = imgui.drag_float(name, self._vector[index], speed, format="%g")
            if changed:
                self._vector[index] = round(value, 4)
                self.set("vec2({:.7g}, {:.7g})".format(*self._vector))

"""The editor that suits the value on a pin."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from imgui_bundle import imgui

from wireplay.authoring.choices import Choices, Chooser
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.picker import Picker
from wireplay.editor.graph.popups import Prompt
from wireplay.editor.ui import theme, widgets
from wireplay.project.names import name_pin
from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.editing import nodes, pins
from wireplay_graphs.editing.entry import Entry
from wireplay_graphs.editing.structure import Input

NUMBER = re.compile(r"-?\d{1,15}(?:\.(\d+))?")
_NUMBERS = re.compile(r"(?:(\w+) = )?(?<![\w.])(-?\d+\.?\d*(?:e[-+]?\d+)?)")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def as_typed(text: str) -> str:
    """A string of a graph, without its quotes."""
    return text[1:-1].replace('\\"', '"')


def as_written(words: str) -> str:
    """`{score}` and `\\n` keep their meaning, and any other backslash is a plain one."""
    escaped = re.sub(r'\\[\\n]|[\\"]', lambda found: found[0].rjust(2, "\\"), words)
    return f'"{escaped}"'


def _parts(text: str, names: str, start: list[float]) -> list[float]:
    """The numbers in `vec2(1, y = 2)`, over `start`."""
    parts = dict(zip(names, start, strict=True))
    for position, (label, number) in zip(names, _NUMBERS.findall(text), strict=False):
        parts[label if label in parts else position] = float(number)
    return list(parts.values())


def color_in(text: str) -> list[float]:
    if named := _STRING.search(text):
        with suppress(ValueError):
            return list(Color.parse(named[0][1:-1]))
    return _parts("" if named else text, "rgba", [1.0] * 4)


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
        self._kind, self._label = kind, label
        self._title = label if label == str(kind) else f"{label or 'value'}: {kind}"
        self._color: list[float] = []
        self._vector: list[float] = []

    def set(self, text: str) -> None:
        with self._document.edit("Change a value", ("value", self._document.key, self._at)):
            pins.set_text(self._document.graph, self._at, text)

    def as_expression(self) -> Prompt:
        return Prompt(self._title, "" if self._text == "_" else self._text, self.set)

    def click(self) -> Callable[[], object] | None:
        """Turns a bool over. For any other type, gives the contents of the popup to open."""
        text, kind = self._text, self._kind
        if text in ("true", "false") or kind is types.BOOL:
            self.set("false" if text == "true" else "true")
            return None
        if picker := self._picker():
            return picker
        if kind and kind.name == "color":
            self._color = color_in(text)
            return self._pick_color
        if kind and kind.name == "vec2":
            self._vector = _parts(text, "xy", [0.0, 0.0])
            return self._drag_vector
        if text[:1] == '"' or kind == types.STRING:
            words = as_typed(text) if text[:1] == '"' else ""
            advice = "{name} shows the value of a variable."
            return Prompt(self._title, words, lambda it: self.set(as_written(it)), advice=advice)
        return self.as_expression()

    def _picker(self) -> Picker | None:
        unit, kind = self._document.graph.unit, self._kind
        is_list = isinstance(kind, types.ListOf)
        if is_list and not name_pin(unit, self._at):
            return None
        choices = Chooser(self._document.editor.project, self._document.graph).at(self._at, kind)
        if choices is None:
            return None
        title = ": ".join(dict.fromkeys([self._label or "value", choices.what]))
        if not is_list:
            return Picker(title, choices, [self._text], lambda texts: self._choose(choices, *texts))
        now = _STRING.findall(self._text)
        return Picker(title, choices, now, lambda texts: self.set(f"[{', '.join(texts)}]"), True)

    def _choose(self, choices: Choices, text: str) -> None:
        """One with a type of its own is wired in, so that the node's other pins follow suit."""
        kind = next((each.type for each in choices.listed if each.text == text), None)
        if kind is None:
            self.set(text)
            return
        with self._document.edit("Change a value"):
            nodes.add(
                self._document.graph, Entry(text, "", "", text, result=kind), to_input=self._at
            )

    def _pick_color(self) -> None:
        flags = imgui.ColorEditFlags_
        imgui.set_next_item_width(220)
        options = flags.alpha_bar | flags.no_side_preview | flags.display_hex
        changed, color = imgui.color_picker4("##colour", self._color, options)
        widgets.mark("colour")
        if changed:
            self._color = list(color)
            digits = bytes(round(each * 255) for each in self._color).hex()
            self.set(f'color("#{digits[:6] + digits[6:].removesuffix("ff")}")')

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

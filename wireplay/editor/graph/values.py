"""The editor that suits the value on a pin."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from imgui_bundle import imgui

from wireplay.authoring.choices import Choice, Choices, Chooser
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.picker import Picker
from wireplay.editor.graph.popups import Prompt
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.curves import PRESETS, CurveEditor
from wireplay.project.names import name_pin
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.editing import accepting, nodes, pins
from wireplay_graphs.editing.entry import Entry
from wireplay_graphs.editing.structure import Input
from wireplay_graphs.model import Kind
from wireplay_nodes.running.references import CURVE

NUMBER = re.compile(r"-?\d{1,15}(?:\.(\d+))?")
_NUMBERS = re.compile(r"(?:(\w+) = )?(?<![\w.])(-?\d+\.?\d*(?:e[-+]?\d+)?)")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_SPECIAL = re.compile(r'\{\{|\{[^{}]*\}|\\[\\n]|[\\"]')
TEXT_ADVICE = "{name} shows the value of a variable, and {} makes a pin."


def as_typed(text: str) -> str:
    """A string of a graph, without its quotes."""
    return text[1:-1].replace('\\"', '"').replace("{_}", "{}")


def as_written(words: str) -> str:
    """`{score}` and `\\n` keep their meaning, `{}` is a pin, and any other backslash is plain."""

    def spelled(found: re.Match[str]) -> str:
        return {"{}": "{_}", "\\": "\\\\", '"': '\\"'}.get(found[0], found[0])

    return f'"{_SPECIAL.sub(spelled, words)}"'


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


def curve_in(text: str) -> Curve:
    points = _STRING.search(text)
    return Curve(points[0][1:-1] if points else "")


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
        self._curve, self._curve_editor = curve_in(text), CurveEditor()
        self._named_curves: Picker | None = None  # while they are shown

    def set(self, text: str) -> None:
        with self._document.edit("Change a value", ("value", self._document.key, self._at)):
            graph, node_id = self._document.graph, self._at[0]
            if node_id in graph.model.dag and graph.model[node_id].kind is Kind.LITERAL:
                pins.set_formula(graph, node_id, text)  # a Value node's pin holds only a literal
            else:
                pins.set_text(graph, self._at, text)

    def as_expression(self) -> Prompt:
        return Prompt(self._title, "" if self._text == "_" else self._text, self.set)

    def click(self) -> Callable[[], object] | None:
        """Turns a bool over. For any other type, gives the contents of the popup to open."""
        text, kind = self._text, self._kind
        if text in ("true", "false") or kind is types.BOOL:
            self.set("false" if text == "true" else "true")
            return None
        if kind == CURVE or self._named_curves_at():
            self._named_curves = None if kind == CURVE else self._curve_picker()
            return self._edit_curve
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
            return Prompt(
                self._title, words, lambda it: self.set(as_written(it)), advice=TEXT_ADVICE
            )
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

    def _named_curves_at(self) -> tuple[str, ...]:
        """The names that the pin takes, if it also takes a drawn curve, as a tween's does."""
        graph = self._document.graph
        index = accepting.parameter_at(graph.unit, self._at)
        forms = accepting.overloads_for(graph, self._at) if index is not None else []
        kinds = [each.parameters[index or 0].type for each in forms]
        named = (each.choices for each in kinds if isinstance(each, types.Choice))
        return next(named, ()) if CURVE in kinds else ()

    def _curve_picker(self) -> Picker:
        def choose(texts: list[str]) -> None:
            self.set(texts[0])
            if texts[0] == drawn.text:
                self._curve, self._named_curves = curve_in(drawn.text), None

        points = self._curve.text if self._kind == CURVE else PRESETS["Overshoot"]
        drawn = Choice("Draw a curve...", f'curve("{points}")')
        names = [Choice(each, f'"{each}"') for each in self._named_curves_at()]
        choices = Choices("curve", [*names, drawn])
        return Picker(self._label, choices, [self._text], choose, stays_open_for=drawn.text)

    def _edit_curve(self) -> None:
        if self._named_curves:
            self._named_curves()
            return
        if new := self._curve_editor.draw(self._curve):
            self._curve = new
            self.set(f'curve("{new.text}")')
        if self._named_curves_at() and imgui.button("Use a named curve", (-1, 0)):
            self._named_curves = self._curve_picker()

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
                imgui.same_line(0, 14)
            imgui.align_text_to_frame_padding()
            widgets.text(name.upper(), theme.LABEL)
            imgui.same_line()
            if imgui.is_window_appearing() and not index:
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(90)
            speed = 0.01 if abs(self._vector[index]) < 2 else 0.5
            changed, value = imgui.drag_float(f"##{name}", self._vector[index], speed, format="%g")
            if changed:
                self._vector[index] = round(value, 4)
                self.set("vec2({:.7g}, {:.7g})".format(*self._vector))
        if widgets.is_enter_pressed():
            imgui.close_current_popup()

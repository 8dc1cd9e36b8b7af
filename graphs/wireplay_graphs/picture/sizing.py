"""The size of a box, and where its title, ports and notes go."""

from __future__ import annotations

import re
import textwrap
from functools import cache, partial
from math import ceil

from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Box, Measure, Note, Port, Role
from wireplay_graphs.picture.theme import LINE, PADDING, ROW
from wireplay_graphs.problems import Code

EMPTY = "choose…"  # what the field of a pin with no value says

_LONGEST_VALUE = 32
_LONGEST_LABEL = 40
_TITLE_COLUMNS = 44
_NOTE_COLUMNS = 38
_FEWEST_COLUMNS = 22
_NOTE_LETTER = 5.6  # about how wide one is
_MOST_LINES = 5
_COMPACT = (Role.GETTER, Role.FORMULA)
_COLOR = re.compile(r'color\("#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"\)')
_CURVE = re.compile(r'curve\((?:text = )?"([^"]*)"\)')


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def swatch(value: str) -> str | None:
    """The colour that a pin's text spells, as `#rrggbb`."""
    if not (found := _COLOR.fullmatch(value)):
        return None
    digits = found[1]
    return "#" + (digits if len(digits) > 4 else "".join(each * 2 for each in digits))[:6]


def curve_points(value: str) -> str | None:
    """The points of the curve that a pin's text spells. Its field shows their line, and no text."""
    found = _CURVE.fullmatch(value)
    return found[1] if found else None


def is_compact(box: Box) -> bool:
    """Whether its title is graph text, in plain type, and not the name of a node."""
    return box.role in _COMPACT


def _lines(text: str, columns: int) -> tuple[str, ...]:
    if len(text) <= columns:
        return (text,)
    start = text[: columns * (_MOST_LINES + 2)]
    return tuple(textwrap.wrap(start, columns, max_lines=_MOST_LINES, placeholder=" …")) or ("",)


class Sizer:
    """Titles, labels and values recur, so each is shortened and measured once."""

    def __init__(self, measure: Measure) -> None:
        self._width = measure
        self._title = cache(partial(_measured_title, measure))
        self._label = cache(partial(_measured_label, measure))
        self._field = cache(partial(_measured_field, measure))

    def size(self, box: Box) -> None:
        compact = box.role in _COMPACT
        box.title_lines, height, width = self._title(box.title, compact)
        box.header = height
        if box.subtitle:
            box.subtitle = shortened(box.subtitle, _LONGEST_LABEL)
            width += 10 + self._width(box.subtitle, theme.NOTE_SIZE, False)
        width += 2 * PADDING + 2
        inputs, outputs = box.inputs, box.outputs
        # An unlabelled first port on either side goes in the title bar.
        middle = (theme.PILL if compact else theme.HEADER) / 2
        if inputs and (inputs[0].type is None or (compact and _stands_alone(inputs))):
            inputs[0].y, inputs[0].label, inputs = middle, "", inputs[1:]
        if outputs and not outputs[0].label:
            outputs[0].y, outputs = middle, outputs[1:]
        if inputs or outputs:
            widths = self._rows(height + 3 + ROW / 2, inputs, outputs)
            width = max(width, max(widths) + 2 * PADDING, 64)
            height += len(widths) * ROW + 7
        if (box.comments or box.problems or box.folded) and (notes := _notes(box, width)):
            box.notes, box.notes_y = notes, height + (-3 if inputs or outputs else 4)
            widths = [self._width(note.text, theme.NOTE_SIZE, False) for note in box.notes]
            width = max(width, max(widths) + 2 * PADDING)
            height = box.notes_y + LINE * len(box.notes) + 6
        box.width, box.height = ceil(width), height

    def _rows(self, top: float, inputs: list[Port], outputs: list[Port]) -> list[float]:
        """Places the ports below the title bar, and gives the width of each row."""
        widths: list[float] = []
        labels, y = 0.0, top  # fields line up, to the right of the widest of their labels
        for port in inputs:
            port.y, y = y, y + ROW
            port.label, width = self._label(port.label)
            widths.append(width)
            if port.value and port.label and width + 8 > labels:
                labels = width + 8
        for row, port in enumerate(inputs):
            if port.value:
                port.shown, port.value_width = self._field(port.value)
                port.value_x = PADDING + ceil(labels)
                widths[row] = labels + port.value_width
        if outputs:
            widths += [0.0] * (len(outputs) - len(inputs))
            for row, port in enumerate(outputs):
                port.y = top + row * ROW
                port.label, width = self._label(port.label)
                widths[row] += 18 + width
        return widths


def _measured_title(
    measure: Measure, text: str, compact: bool
) -> tuple[tuple[str, ...], float, float]:
    """Its lines, their height and their width."""
    lines = _lines(text, _TITLE_COLUMNS)
    size = theme.TEXT_SIZE if compact else theme.TITLE_SIZE
    height = (theme.PILL if compact else theme.HEADER) + LINE * (len(lines) - 1)
    return lines, height, max(measure(line, size, not compact) for line in lines)


def _measured_label(measure: Measure, text: str) -> tuple[str, float]:
    shown = shortened(text, _LONGEST_LABEL)
    return shown, measure(shown, theme.TEXT_SIZE, False)


def _measured_field(measure: Measure, value: str) -> tuple[str, float]:
    """The text that a pin's field shows, and the field's width."""
    shown = EMPTY if value == "_" else shortened(value, _LONGEST_VALUE)
    width = measure(shown, theme.TEXT_SIZE, False) + (theme.SWATCH if swatch(value) else 0)
    if curve_points(value) is not None:
        shown, width = "", theme.CURVE_WIDTH
    return shown, ceil(max(width, 10) + 2 * theme.FIELD_PADDING)


def _stands_alone(inputs: list[Port]) -> bool:
    only = inputs[0]
    return len(inputs) == 1 and (only.is_in_title or (not only.label and only.feeder is not None))


def _notes(box: Box, width: float) -> tuple[Note, ...]:
    """A problem comes and goes, so it widens its box, and pushes others, as little as it can."""
    fitting = max(_FEWEST_COLUMNS, int((width - 2 * PADDING) / _NOTE_LETTER))
    notes = [Note(f"+ {len(box.folded)} optional", "folded")] if box.folded else []
    if box.comments:
        notes += [Note(line, "comment") for line in _lines(" ".join(box.comments), _NOTE_COLUMNS)]
    shows_empty_pin = any(port.value == "_" for port in box.inputs)
    unsaid = [it for it in box.problems if not (shows_empty_pin and it.code is Code.EMPTY_PIN)]
    for problem in unsaid[:2]:
        tone = "warning" if problem.is_warning else "error"
        columns = min(_NOTE_COLUMNS, max(fitting, len(problem.message) // (_MOST_LINES - 2)))
        notes += [Note(line, tone) for line in _lines(problem.message, columns)]
    return tuple(notes)

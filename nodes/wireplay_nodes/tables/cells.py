"""Reads the text of one cell as a value of a type."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.problems import did_you_mean, it_has
from wireplay_graphs.types import Type
from wireplay_nodes.tables.numbers import read_float, read_int
from wireplay_nodes.tables.source import BadValue, folded, quoted

LIST_SEPARATORS = "|\n;,"  # the first of these that a column has is the one that it uses

# Spreadsheets save TRUE and FALSE in their user's language.
_TRUE = "true yes y on 1 x ✓ ✔ wahr vrai verdadero verdadeiro vero waar sant sand prawda истина"
_FALSE = "false no n off 0 falsch faux falso onwaar falskt usann falsk fałsz ложь"
_BOOLS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_IN_BRACKETS = re.compile(r"\w*\((.*)\)|\[(.*)\]|\{(.*)\}", re.DOTALL)
_ENTRY = re.compile(r"([^:=]*)[:=](.*)", re.DOTALL)


def is_in_one_cell(kind: Type) -> bool:
    """Whether a cell's text can spell a value of this type."""
    if isinstance(kind, types.ListOf):
        return _is_simple(kind.item)
    if isinstance(kind, types.MapOf):
        return _is_simple(kind.key) and _is_simple(kind.value)
    return _is_simple(kind)


def _is_simple(kind: Type) -> bool:
    if isinstance(kind, types.Record):
        return all(each in (types.INT, types.FLOAT) for each in kind.fields.values())
    return isinstance(kind, types.Scalar | types.Choice | types.Name | types.Path | types.Enum)


@dataclass(frozen=True)
class CellReader:
    """A record comes as a list of its fields' values.

    `mark` and `usual_mark` are for `read_float`. `on_path` is told the kind and the path of each
    file that a cell names.
    """

    on_path: Callable[[str, str], None]
    mark: str = ""
    usual_mark: str = "."
    list_separator: str = ""

    def read(self, text: str, kind: Type) -> Any:
        """Raises BadValue."""
        if kind is types.INT:
            return read_int(text, self.mark, self.usual_mark)
        if kind is types.FLOAT:
            return read_float(text, self.mark, self.usual_mark)
        if kind is types.BOOL:
            if (truth := _BOOLS.get(text.casefold())) is None:
                raise BadValue(f"{quoted(text)} is neither true nor false")
            return truth
        if isinstance(kind, types.Enum | types.Choice):
            return _choice(text, kind.name, kind.choices)
        if kind == types.STRING:
            return text
        if isinstance(kind, types.Path):
            self.on_path(kind.name, path := text.replace("\\", "/"))
            return kind.python(path)
        if not is_in_one_cell(kind):
            raise BadValue(f"{quoted(text)} is not {a(kind)}")
        if isinstance(kind, types.Record):
            return _color(text) if _is_named_color(text, kind) else self._numbers(text, kind)
        if isinstance(kind, types.ListOf):
            return [self.read(each, kind.item) for each in self._items(text, kind.item)]
        assert isinstance(kind, types.MapOf)
        return self._entries(text, kind)

    def _items(self, text: str, item: Type) -> list[str]:
        usable = LIST_SEPARATORS[:2] if isinstance(item, types.Record) else LIST_SEPARATORS
        separator = self.list_separator or next((it for it in usable if it in text), "|")
        if separator not in usable or (separator == "," == self.mark and item is types.FLOAT):
            separator = "|"
        return [each for each in map(str.strip, text.split(separator)) if each]

    def _entries(self, text: str, kind: types.MapOf) -> dict[Any, Any]:
        entries = {}
        for item in self._items(text, kind.value):
            if (entry := _ENTRY.fullmatch(item)) is None:
                raise BadValue(f"{quoted(item)} is not an entry; write them like `a: 1 | b: 2`")
            key = hashable(self.read(entry[1].strip(), kind.key))
            if key in entries:
                raise BadValue(f"{quoted(entry[1].strip())} is there twice")
            entries[key] = self.read(entry[2].strip(), kind.value)
        return entries

    def _numbers(self, text: str, kind: types.Record) -> list[Any]:
        inside = found[found.lastindex or 0] if (found := _IN_BRACKETS.fullmatch(text)) else text
        parts = re.split(r"\s*;\s*|,?\s+", inside.strip())
        parts = parts[0].split(",") if len(parts) == 1 else parts
        if kind.python is Color and len(parts) == 3:
            parts.append("1")
        if len(parts) != len(kind.fields):
            form = "; ".join(kind.fields)
            raise BadValue(f"{quoted(text)} is not {a(kind)}; write its parts like `{form}`")
        reader = replace(self, usual_mark=".")
        values = [reader.read(*pair) for pair in zip(parts, kind.fields.values(), strict=True)]
        if kind.python is Color and max(values) > 1:
            raise BadValue('a colour\'s parts are from 0 to 1; or write it like "#ff8800"')
        return values


def hashable(value: Any) -> Any:
    """A record as the key of a map."""
    return tuple(map(hashable, value)) if isinstance(value, list) else value


def _is_named_color(text: str, kind: types.Record) -> bool:
    return kind.python is Color and not any(each in text for each in ",; ")


def _color(text: str) -> list[float]:
    try:
        return list(Color.parse(f"#{text}" if re.fullmatch("[0-9a-fA-F]{6}", text) else text[:40]))
    except ValueError as error:
        raise BadValue(str(error)) from None


def _choice(text: str, name: str, choices: Sequence[str]) -> str:
    if text in choices:
        return text
    wanted = folded(text.removeprefix(f"{name}."))
    alike = [each for each in choices if folded(each) == wanted]
    if len(alike) == 1:
        return alike[0]
    hint = did_you_mean(text, choices) or it_has(choices)
    raise BadValue(f"{quoted(text)} is not a choice of {name}" + hint)

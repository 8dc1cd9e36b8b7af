"""Saved data as a graph's value, although its type may have changed since it was saved."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from wireplay_engine.saves.values import FrozenMap, to_json
from wireplay_engine.world.copying import fold
from wireplay_graphs import types
from wireplay_graphs.conversion import checked, to_text
from wireplay_graphs.grids import CellGrid, is_whole
from wireplay_graphs.sequences import deep_copy

_MOST_PROBLEMS_SHOWN, _LONGEST_SHOWN = 3, 60
ABSENT: Any = object()


class _Unreadable(Exception):
    pass


class Reader:
    """Reads as much of one key's value as it can, and says what it could not.

    `name` is what its problems call the value.
    `field_defaults` gives the defaults that a record's declaration has, by name.
    """

    def __init__(
        self, name: str, field_defaults: Callable[[types.Record], Mapping[str, Any]]
    ) -> None:
        self.problem_count = 0
        self.is_of_another_type = False  # as a whole, so that `read` gave the default
        self._problems: list[str] = []
        self._name = name
        self._field_defaults = field_defaults
        self._steps: list[tuple[str, Any]] = []  # from the whole value to the part being read

    @property
    def problems(self) -> str:
        more = self.problem_count - len(self._problems)
        return "; ".join([*self._problems, *[f"and {more:,} more"] * bool(more)])

    def read(self, kind: types.Type, stored: Any, default: Any) -> Any:
        try:
            return self._value(kind, stored, default)
        except _Unreadable as error:
            if kind is types.INT and type(stored) is float and default is not ABSENT:
                self._note(f"{error}; write the default of `saved` as {default}.0")
            else:
                self.is_of_another_type = True
                self._note(f"{error}, so the default is used")
            return default

    def _note(self, problem: str) -> None:
        self.problem_count += 1
        if len(self._problems) < _MOST_PROBLEMS_SHOWN:
            steps = (f".{it}" if how == "field" else f"[{_shown(it)}]" for how, it in self._steps)
            self._problems.append(f"{self._called(self._name + ''.join(steps))} {problem}")

    def _called(self, path: str) -> str:
        """What a problem calls that part of the value."""
        return path

    def _part(self, step: tuple[str, Any], kind: types.Type, stored: Any, default: Any) -> Any:
        """A field or an item, or `ABSENT` if it cannot be read."""
        self._steps.append(step)
        try:
            return self._value(kind, stored, default)
        except _Unreadable as error:
            outcome = "it is left out" if step[0] == "item" else "it gets its default"
            self._note(f"{error}, so {outcome}")
            return ABSENT
        finally:
            self._steps.pop()

    def _value(self, kind: types.Type, stored: Any, default: Any) -> Any:
        """`default` is the same part of the value that `saved` was given, or `ABSENT`."""
        if isinstance(kind, types.GridOf):
            return self._grid(kind, stored)
        if isinstance(kind, types.Record) and not kind.is_vector:
            return self._record(kind, stored, default)
        if isinstance(kind, types.ListOf) and isinstance(stored, list):
            return self._list(kind, stored)
        if isinstance(kind, types.MapOf) and isinstance(stored, dict):
            return self._map(kind, stored, default)
        if isinstance(kind, types.Path) and stored == "":
            return None
        if kind is types.INT and type(stored) is float and stored.is_integer():
            stored = int(stored)
        if isinstance(kind, types.Reference):
            raise mismatch(kind, stored)
        try:
            return checked(kind, stored, None)
        except TypeError:
            raise mismatch(kind, stored) from None

    def _record(self, kind: types.Record, stored: Any, default: Any) -> Any:
        if isinstance(stored, list) and stored:  # format 1 has no names
            if len(stored) > len(kind.fields):
                counts = f"{len(stored)} fields with no names, but {kind} has {len(kind.fields)}"
                self._note(f"was saved as {counts}, so the first are used")
            stored = dict(zip(kind.fields, stored, strict=False))
        if not isinstance(stored, dict) or stored.keys().isdisjoint(kind.fields):
            raise mismatch(kind, stored)
        parts = []
        for index, (name, field) in enumerate(kind.fields.items()):
            given = ABSENT if default is ABSENT else default[index]
            part = ABSENT
            if name in stored:
                part = self._part(("field", name), field, stored[name], given)
            parts.append(self._field_default(kind, name, given) if part is ABSENT else part)
        return tuple.__new__(kind.python, parts)

    def _field_default(self, kind: types.Record, name: str, given: Any = ABSENT) -> Any:
        value = self._field_defaults(kind).get(name, given)
        return self._zero(kind.fields[name]) if value is ABSENT else deep_copy(value)

    def _zero(self, kind: types.Type) -> Any:
        if isinstance(kind, types.Record):
            parts = [
                0.0 if kind.is_vector else self._field_default(kind, name) for name in kind.fields
            ]
            return tuple.__new__(kind.python, parts)
        if isinstance(kind, types.ListOf | types.MapOf):
            return [] if isinstance(kind, types.ListOf) else {}
        if isinstance(kind, types.Enum):
            return kind.choices[0]
        return None if isinstance(kind, types.Reference) else kind.lanes[0].zero

    def _grid(self, kind: types.GridOf, stored: Any) -> CellGrid[Any]:
        parts = [stored.get(name) for name in kind.fields] if isinstance(stored, dict) else None
        if parts is None or not is_whole(parts):
            raise mismatch(kind, stored)
        grid: CellGrid[Any] = CellGrid._make(parts)
        return grid._replace(values=self._cells(kind.item, grid.values))

    def _cells(self, kind: types.Type, stored: list[Any]) -> list[Any]:
        """A cell cannot be left out, so one that cannot be read starts afresh."""
        values = [self._part(("cell", at), kind, it, ABSENT) for at, it in enumerate(stored)]
        return [self._zero(kind) if it is ABSENT else it for it in values]

    def _list(self, kind: types.ListOf, stored: list[Any]) -> list[Any]:
        before = self.problem_count
        items = [self._part(("item", at), kind.item, it, ABSENT) for at, it in enumerate(stored)]
        items = [item for item in items if item is not ABSENT]
        if stored and not items:
            raise self._nothing_fits(kind, stored, before)
        return items

    def _map(self, kind: types.MapOf, stored: dict[Any, Any], default: Any) -> dict[Any, Any]:
        before, entries = self.problem_count, {}
        for stored_key, stored_item in stored.items():
            key = self._part(("item", stored_key), kind.key, fold(stored_key, _thawed), ABSENT)
            if key is ABSENT:
                continue
            if key in entries:
                self._note(f"has two keys that are now both {to_text(key)}, so one is left out")
                continue
            given = ABSENT if default is ABSENT else default.get(key, ABSENT)
            item = self._part(("item", stored_key), kind.value, stored_item, given)
            if item is not ABSENT:
                entries[key] = item
        if stored and not entries:
            raise self._nothing_fits(kind, stored, before)
        return entries

    def _nothing_fits(self, kind: types.Type, stored: Any, count_before: int) -> _Unreadable:
        """One problem with a whole list or map, in place of one for each item."""
        self.problem_count = count_before
        del self._problems[count_before:]
        return mismatch(kind, stored)


def _thawed(key: Any, parts: list[Any]) -> Any:
    if isinstance(key, dict):
        return {name: part for name, (_, part) in zip(key, parts, strict=True)}
    return parts if isinstance(key, tuple) else key


def mismatch(kind: types.Type, stored: Any) -> _Unreadable:
    if isinstance(kind, types.Enum) and isinstance(stored, str):
        return _Unreadable(f"was saved as {_shown(stored)}, which is not a choice of {kind}")
    name = {"str": "string", "dict": "map"}.get(type(stored).__name__, type(stored).__name__)
    return _Unreadable(f"was saved as the {name} {_shown(stored)}, but is read as {kind}")


def _beginning(stored: Any, turns: Iterator[int]) -> Any:
    """Each item takes a turn, since a saved game's value may be huge, or hold itself."""
    if isinstance(stored, dict):
        entries = zip(turns, stored.items(), strict=False)
        return FrozenMap({_beginning(k, turns): _beginning(it, turns) for _, (k, it) in entries})
    if isinstance(stored, list | tuple):
        items = zip(turns, stored, strict=False)
        return tuple([_beginning(it, turns) for _, it in items])
    if isinstance(stored, str):
        return stored[:_LONGEST_SHOWN]
    return stored if isinstance(stored, int | float | None) else f"<{type(stored).__name__}>"


def _shown(stored: Any) -> str:
    beginning = _beginning(stored, iter(range(_LONGEST_SHOWN)))
    text = json.dumps(to_json(beginning), ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 3]}..."

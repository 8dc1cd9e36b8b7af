"""Reads a saved game's values as a graph's types, with what was shared still shared."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wireplay_engine.saves.conforming import Conformer
from wireplay_graphs import types
from wireplay_graphs.conversion import is_plainly
from wireplay_graphs.recursion import deep_recursion
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_values.defaults import FieldDefaults
from wireplay_nodes.saved_values.reading import ABSENT, Reader, mismatch


class GameValues:
    def __init__(self, runtime: Runtime, conformer: Conformer) -> None:
        self.runtime, self.conformer = runtime, conformer
        self.defaults = runtime.scene.services[FieldDefaults]
        self.collections: dict[tuple[int, types.Type], Any] = {}
        self.originals: list[Any] = []  # so that no other value gets the identity of one

    def read(
        self, kind: types.Type, stored: Any, name: str = "", owner: str = ""
    ) -> tuple[Any, str]:
        """Gives the value or `ABSENT`, and what could not be read."""
        if is_plainly(kind, stored):
            return stored, ""
        reader = _SharingReader(name, owner, self)
        with deep_recursion():
            value = reader.read(kind, stored, ABSENT)
        return value, reader.problems if reader.problem_count else ""


class _SharingReader(Reader):
    """It recurses through plain calls only, which take none of C's stack however deep they go."""

    def __init__(self, name: str, owner: str, values: GameValues) -> None:
        super().__init__(name, values.defaults.of)
        self._owner, self._values = owner, values

    def _called(self, path: str) -> str:
        return f"`{path}` of {self._owner}"

    def _value(self, kind: types.Type, stored: Any, default: Any) -> Any:
        if isinstance(kind, types.Reference):
            try:
                kind.unwrap(self._values.runtime, stored)
            except TypeError:
                raise mismatch(kind, stored) from None
            return stored
        if kind is types.ANY:
            return self._anything(stored)
        if isinstance(kind, types.Path) and stored in (None, ""):
            return stored
        if isinstance(kind, types.ListOf):
            if isinstance(stored, tuple):  # Python code has put it there
                return self._list(kind, list(stored))
            if not isinstance(stored, list):
                raise mismatch(kind, stored)
            return self._shared(kind, stored, lambda: self._list(kind, stored))
        if isinstance(kind, types.MapOf):
            if not isinstance(stored, dict):
                raise mismatch(kind, stored)
            return self._shared(kind, stored, lambda: self._map(kind, stored, ABSENT))
        return super()._value(kind, stored, default)

    def _anything(self, stored: Any) -> Any:
        conformer = self._values.conformer
        if isinstance(stored, Context):
            memory = conformer.copy(stored.memory)
            return Context(stored.scene, stored.game_object, stored.component, memory)
        return conformer.copy(stored)

    def _cells(self, kind: types.Type, stored: list[Any]) -> list[Any]:
        """A waiting run holds a grid's cells as a plain list, so they are shared as one."""
        as_list, read = types.ListOf(kind), super()._cells
        cells: list[Any] = self._shared(as_list, stored, lambda: read(kind, stored))
        if len(cells) != len(stored):
            raise mismatch(as_list, stored)
        return cells

    def _shared(self, kind: types.Type, stored: Any, read: Callable[[], Any]) -> Any:
        """Calls `read` only the first time that it meets a stored list or map."""
        known, key = self._values.collections, (id(stored), kind)
        if key not in known:
            self._values.originals.append(stored)
            known[key] = ABSENT  # meanwhile, as no list may hold itself
            known[key] = read()
            self._values.conformer.copies.setdefault(id(stored), (stored, known[key]))
        if known[key] is ABSENT:
            raise mismatch(kind, stored)
        return known[key]

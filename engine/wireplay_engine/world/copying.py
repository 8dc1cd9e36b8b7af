"""Deep copies of values, in which what was shared is still shared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from wireplay_engine.world.values import Color, Vec2

IMMUTABLE = frozenset({bool, int, float, str, bytes, type(None), Vec2, Color})


class Copier:
    """Copies lists, dicts, sets and tuples. `replace` is given everything else, at any depth."""

    def __init__(self, replace: Callable[[Any], Any] | None = None) -> None:
        self._replace = replace
        # By identity. An original is held too, so that no other value gets its address.
        self.copies: dict[int, tuple[Any, Any]] = {}
        self._unfilled: list[tuple[Any, Any]] = []

    def copy(self, value: Any) -> Any:
        result = self._part(value)
        while self._unfilled:  # not by recursion, as a chain of lists may be of any length
            original, copy = self._unfilled.pop()
            if isinstance(copy, dict):
                keys, items = self._parts(original), self._parts(original.values())
                copy.update(dict(zip(keys, items, strict=True)))
            elif isinstance(copy, set):
                copy.update(self._parts(original))
            else:
                copy.extend(self._parts(original))
        return result

    def copy_into(self, original: Any, collection: Any) -> Any:
        """Has `collection` be the copy of `original`, from the end of the next `copy` on."""
        collection.clear()
        self.copies[id(original)] = pair = original, collection
        self._unfilled.append(pair)
        return collection

    def _parts(self, items: Iterable[Any]) -> Iterable[Any]:
        if IMMUTABLE.issuperset(map(type, items)):
            return items
        return [item if type(item) in IMMUTABLE else self._part(item) for item in items]

    def _part(self, value: Any) -> Any:
        kind = type(value)
        if kind in IMMUTABLE:
            return value
        if id(value) in self.copies:
            return self.copies[id(value)][1]
        if kind is list or kind is dict or kind is set:
            return self.copy_into(value, kind())
        if kind is tuple or (isinstance(value, tuple) and hasattr(kind, "_make")):
            parts = self._parts(value)
            return value if parts is value else tuple.__new__(kind, parts)
        return self._other(value)

    def _other(self, value: Any) -> Any:
        return value if self._replace is None else self._replace(value)


def copy_value(value: Any, replace: Callable[[Any], Any] | None = None) -> Any:
    return value if type(value) in IMMUTABLE else Copier(replace).copy(value)

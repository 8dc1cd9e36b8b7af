"""Going through a value's parts: to copy it with its sharing, or to spell it out as a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from wireplay_engine.world.values import Color, Vec2

IMMUTABLE: frozenset[type] = frozenset({bool, int, float, str, bytes, type(None), Vec2, Color})
_COLLECTIONS = (list, tuple, dict, set, frozenset)


class Copier:
    """Copies lists, dicts, sets and tuples. `replace` is given everything else, at any depth.

    A list, dict or set gets one empty copy, which is filled later, so it may be shared or hold
    itself. A subclass makes copies of another form through the last four methods.
    """

    def __init__(
        self, replace: Callable[[Any], Any] | None = None, plain: frozenset[type] = IMMUTABLE
    ) -> None:
        self._replace, self._plain = replace, plain  # a value of a plain class is its own copy
        # By identity. An original is held too, so that no other value gets its address.
        self.copies: dict[int, tuple[Any, Any]] = {}
        self._unfilled: list[tuple[Any, Any]] = []
        self._keyed: list[tuple[Any, Iterable[Any]]] = []

    def copy(self, value: Any) -> Any:
        result = self._part(value)
        while self._unfilled:  # not by recursion, as a chain of lists may be of any length
            self._fill(*self._unfilled.pop())
        while self._keyed:  # last, as a key's hash may need its own parts
            copy, parts = self._keyed.pop()
            copy.update(dict(parts) if isinstance(copy, dict) else parts)
        return result

    def copy_into(self, original: Any, collection: Any) -> Any:
        """Has `collection` be the copy of `original`, from the end of the next `copy` on."""
        collection.clear()
        return self._fill_later(original, collection)

    def _fill_later(self, original: Any, copy: Any) -> Any:
        self.copies[id(original)] = pair = original, copy
        self._unfilled.append(pair)
        return copy

    def _parts(self, items: Iterable[Any]) -> Iterable[Any]:
        """Gives `items` itself if all are plain."""
        plain = self._plain
        if plain.issuperset(map(type, items)):
            return items
        return [item if type(item) in plain else self._part(item) for item in items]

    def _part(self, value: Any) -> Any:
        kind = type(value)
        if kind in self._plain:
            return value
        if id(value) in self.copies:
            return self.copies[id(value)][1]
        if kind is list or kind is dict or kind is set:
            return self._fill_later(value, self._empty(kind))
        if kind is tuple or (isinstance(value, tuple) and hasattr(kind, "_fields")):
            return self._join(value, self._parts(value))
        return self._other(value)

    def _empty(self, kind: type) -> Any:
        return kind()

    def _fill(self, original: Any, copy: Any) -> None:
        if isinstance(copy, dict):
            keys, items = self._parts(original), self._parts(original.values())
            self._keyed.append((copy, zip(keys, items, strict=True)))
        elif isinstance(copy, set):
            self._keyed.append((copy, self._parts(original)))
        else:
            copy.extend(self._parts(original))

    def _join(self, original: Any, parts: Iterable[Any]) -> Any:
        """For a tuple or a record."""
        return original if parts is original else tuple.__new__(type(original), parts)

    def _other(self, value: Any) -> Any:
        return value if self._replace is None else self._replace(value)


def copy_value(value: Any, replace: Callable[[Any], Any] | None = None) -> Any:
    return value if type(value) in IMMUTABLE else Copier(replace).copy(value)


def fold(
    value: Any,
    join: Callable[[Any, list[Any]], Any],
    leaf: Callable[[Any], Any] = lambda value: value,
    levels: int = 512,
) -> Any:
    """`join` is given each collection with its folded parts, which for a dict are its pairs.

    `leaf` is given everything else, and any collection that lies deeper than `levels`.
    """
    if not levels or not isinstance(value, _COLLECTIONS):
        return leaf(value)
    parts = []
    for part in value.items() if isinstance(value, dict) else value:
        parts.append(fold(part, join, leaf, levels - 1))  # no comprehension, which takes a frame
    return join(value, parts)

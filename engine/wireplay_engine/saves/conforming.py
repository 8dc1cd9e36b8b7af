"""Reads decoded values as Python's annotations have them."""

from __future__ import annotations

import types
import typing
from collections import deque
from copy import copy as shallow_copy
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, Literal

from wireplay_engine.saves.decoding import StoredInstance, StoredMethod, StoredRecord
from wireplay_engine.saves.game_names import GameNames
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.fields import resolve_type
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.schema import is_built_in, schema_of
from wireplay_engine.world.copying import Copier, fold
from wireplay_engine.world.values import AssetPath, Color, Vec2


class Mismatch(ValueError):
    pass


class Conformer(Copier):
    """Its `copy` of a decoded value has real records and instances."""

    def __init__(self, names: GameNames) -> None:
        super().__init__()
        self._names = names
        self._checked: set[tuple[int, Any]] = set()

    def field(self, annotation: Any, value: Any, may_be_none: bool) -> Any:
        """Raises Mismatch. Nothing holds a field to its annotation in play, so some slack stays."""
        if type(value) is annotation and annotation in (float, int, bool, str):
            return value
        value = self.copy(value)
        is_number = annotation in (int, float) and type(value) in (int, float, bool)
        if is_number or (value is None and may_be_none):
            return value
        return self._typed(annotation, value)

    def state(self, kind: Any, stored: dict[str, Any]) -> Any:
        """A NamedTuple of the engine's, whose missing fields get their defaults."""
        return self._typed(kind, StoredRecord(stored))

    def _other(self, value: Any) -> Any:
        kind = type(value)
        if kind is StoredRecord:
            return self._record_of_the_game(value)
        if kind is frozenset:
            # A `copy` within a `copy` recurses, so only a hash that reads attributes gets one.
            hashes_itself = fold(value, lambda _, parts: any(parts), _has_own_hash)
            return frozenset(map(self.copy, value) if hashes_itself else self._parts(value))
        if kind is StoredMethod:
            return types.MethodType(value.function, self._part(value.owner))
        if kind is StoredInstance:
            is_namespace = value.kind is types.SimpleNamespace
            made = value.kind() if is_namespace else object.__new__(value.kind)
            return self._fill_later(value, made)
        if isinstance(value, list | dict | set | deque):
            return self.copy_into(value, shallow_copy(value))
        return value

    def _fill_later(self, original: Any, copy: Any) -> Any:
        self.copies[id(copy)] = copy, copy  # as a typed field reads its parts again
        return super()._fill_later(original, copy)

    def _fill(self, original: Any, copy: Any) -> None:
        if isinstance(original, StoredInstance):
            schema, pairs = schema_of(original.kind), original.attributes.items()
            schema.put_attributes(copy, {n: self._part(it) for n, it in pairs if schema.owns(n)})
        else:
            super()._fill(original, copy)

    def _record_of_the_game(self, stored: StoredRecord) -> tuple[Any, ...]:
        kind = self._names.find(stored.name)
        defaults = getattr(kind, "_field_defaults", {})
        if not (_is_record(kind) and all(it in stored or it in defaults for it in kind._fields)):
            kind = _plain_record(stored.name, tuple(stored))
            return tuple.__new__(kind, [self._part(it) for it in stored.values()])
        parts = [self._part(stored[it]) if it in stored else defaults[it] for it in kind._fields]
        record: tuple[Any, ...] = tuple.__new__(kind, parts)
        return record

    def _typed(self, annotation: Any, value: Any) -> Any:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is typing.Annotated:
            return self._typed(arguments[0], value)
        if origin is typing.Union or origin is types.UnionType:
            for each in arguments:
                try:
                    return self._typed(each, value)
                except Mismatch:
                    continue
        elif origin is Literal:
            if any(type(value) is type(it) and value == it for it in arguments):
                return value
        elif origin in (list, dict, set, tuple):
            if isinstance(value, list | tuple if origin in (list, tuple) else origin):
                return self._collection(annotation, value)
        elif origin is not None or annotation is Any or not isinstance(annotation, type):
            return self.copy(value)
        else:
            return self._of_class(annotation, value)
        raise _mismatch(annotation, value)

    def _of_class(self, kind: Any, value: Any) -> Any:
        if kind is Vec2 or kind is Color:
            if isinstance(value, tuple) and len(value) == len(kind._fields):
                return kind._make([self._of_class(float, it) for it in value])
        elif _is_record(kind) and is_built_in(kind):
            stored = (
                dict(zip(value._fields, value, strict=True)) if _is_record(type(value)) else value
            )
            if isinstance(stored, dict):
                return self._record(kind, stored)
        elif issubclass(kind, AssetPath) and isinstance(value, str):
            return kind(value)
        elif isinstance(value := self.copy(value), (float, int) if kind is float else kind):
            return value
        elif issubclass(kind, GameObject | Component) and value is None:
            raise _Lost(kind)
        raise _mismatch(kind, value)

    def _record(self, kind: Any, stored: dict[str, Any]) -> Any:
        fields = _field_types(kind)
        if missing := [it for it in fields if it not in stored and it not in kind._field_defaults]:
            raise Mismatch(f"a {kind.__name__} has no `{missing[0]}`")
        return kind(**{n: self._typed(fields[n], it) for n, it in stored.items() if n in fields})

    def _collection(self, annotation: Any, value: Any) -> Any:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is tuple and arguments[-1:] != (...,):
            if len(value) != len(arguments):
                raise _mismatch(annotation, value)
            return tuple([self._typed(*pair) for pair in zip(arguments, value, strict=True)])
        if (id(value), annotation) in self._checked:
            return value
        items = []
        for item in value.items() if origin is dict else value:
            try:
                if origin is dict:
                    items.append(
                        (self._typed(arguments[0], item[0]), self._typed(arguments[1], item[1]))
                    )
                else:
                    items.append(self._typed(arguments[0], item))
            except _Lost:
                continue
        if isinstance(value, tuple):
            return tuple(items)
        value.clear()  # in place, as others may share it
        (value.extend if isinstance(value, list) else value.update)(items)
        self._checked.add((id(value), annotation))
        return value


class _Lost(Mismatch):
    """A reference to something that the game no longer has. A collection leaves it out."""

    def __init__(self, kind: type) -> None:
        super().__init__(f"its {kind.__name__} is missing")


def _has_own_hash(value: Any) -> bool:
    kind: Any = value.kind if type(value) is StoredInstance else object
    return kind.__hash__ is not object.__hash__


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields")


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    written = {n: getattr(it, "__forward_arg__", it) for n, it in kind.__annotations__.items()}
    return {name: resolve_type(kind, annotation) for name, annotation in written.items()}


@lru_cache(256)
def _plain_record(name: str, fields: tuple[str, ...]) -> type[tuple[Any, ...]]:
    """For a graph's record that only Python holds."""
    members = {it: property(itemgetter(at)) for at, it in enumerate(fields) if it[:1] != "_"}
    members_of_any = {"__slots__": (), "_fields": fields, "_make": classmethod(tuple.__new__)}
    return type(name, (tuple,), members | members_of_any)


def _mismatch(annotation: Any, value: Any) -> Mismatch:
    wanted = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    wanted = wanted.replace("typing.", "")
    return Mismatch(f"it was saved as {type(value).__name__}, but is read as {wanted}")

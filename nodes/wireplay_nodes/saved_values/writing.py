"""A graph's value as plain data. Nothing in it depends on the order of a declaration."""

from __future__ import annotations

from typing import Any

from wireplay_engine.saves.values import SaveError, as_key
from wireplay_engine.world.copying import fold
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs import types
from wireplay_graphs.conversion import along_type


def plain(kind: types.Type, value: Any) -> Any:
    """A record is a map of its fields, a vector a list, and an enum its choice's name."""
    try:
        return fold(along_type(kind, value, _lasting, None), _by_names)
    except TypeError as error:  # Python code has put something else in a list
        raise SaveError(str(error)) from None


def _lasting(kind: types.Type, value: Any, host: None) -> Any:
    if isinstance(kind, types.Reference):
        raise SaveError(f"a value of type {kind} lasts only for one run; save a name or a number")
    return str(value or "") if isinstance(kind, types.Path) else value


def _by_names(collection: Any, parts: list[Any]) -> Any:
    if isinstance(collection, dict):
        return {as_key(key): item for key, item in parts}
    if hasattr(collection, "_fields") and not isinstance(collection, Vec2 | Color):
        return dict(zip(collection._fields, parts, strict=True))
    return parts if isinstance(collection, list | tuple) else collection

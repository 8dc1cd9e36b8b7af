"""A graph's value as plain data. Nothing in it depends on the order of a declaration."""

from __future__ import annotations

from typing import Any

from wireplay_engine.saves.values import SaveError, as_key
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs import types


def plain(kind: types.Type, value: Any) -> Any:
    """A record is a map of its fields, a vector a list, and an enum its choice's name."""
    if isinstance(kind, types.Reference):
        raise SaveError(f"a value of type {kind} lasts only for one run; save a name or a number")
    if isinstance(kind, types.Path):
        return str(value or "")
    if isinstance(kind, types.Record) and not kind.is_vector:
        parts = zip(kind.fields.items(), value, strict=True)
        return {name: plain(field, part) for (name, field), part in parts}
    if isinstance(value, dict):
        key_kind, item_kind = getattr(kind, "key", types.ANY), getattr(kind, "value", types.ANY)
        return {as_key(plain(key_kind, key)): plain(item_kind, it) for key, it in value.items()}
    if kind is types.ANY and hasattr(value, "_fields") and not isinstance(value, Vec2 | Color):
        return plain(kind, dict(zip(value._fields, value, strict=True)))
    if isinstance(value, list | tuple):
        return [plain(getattr(kind, "item", types.ANY), item) for item in value]
    return value

"""What saved data may hold, and how it is spelled in JSON."""

from __future__ import annotations

import itertools
import math
from typing import Any

from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.copying import fold

VERSION = 2
# A JSON object's keys are strings, so any other map is `{"$pairs": [[key, value], ...]}`.
_PAIRS = "$pairs"
_DEEPEST = 128
_MOST_VALUES = 1_000_000


class SaveError(GameError):
    """A value cannot be saved, or the save file cannot be read or written."""


class FrozenMap(dict[Any, Any]):
    """A map that is a key of another map, as the fields of a record may be."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def as_key(value: Any) -> Any:
    """A plain value in a form that can be a map's key."""
    return fold(value, lambda it, parts: FrozenMap(parts) if isinstance(it, dict) else tuple(parts))


def checked_copy(value: object) -> Any:
    """A copy made of plain values that come back from the file as they went in."""
    counter = itertools.count()

    def copy(item: object, depth: int, is_key: bool) -> Any:
        if depth > _DEEPEST or next(counter) > _MOST_VALUES:
            raise SaveError(f"it nests over {_DEEPEST} deep or has over {_MOST_VALUES:,} values")
        if isinstance(item, bool):
            return item
        if isinstance(item, str):
            return str(item)
        if isinstance(item, int):
            if not -(2**63) <= item < 2**63:
                raise SaveError("a whole number must fit in 64 bits")
            return int(item)
        if isinstance(item, float):
            if not math.isfinite(item):
                raise SaveError(f"{item} is not a finite number")
            return float(item)
        if isinstance(item, list) or (is_key and isinstance(item, tuple)):
            return [copy(entry, depth + 1, is_key) for entry in item]
        if isinstance(item, dict):
            return {
                copy_key(key, depth + 1): copy(entry, depth + 1, is_key)
                for key, entry in item.items()
            }
        kind = "null" if item is None else f"a {type(item).__name__}"
        raise SaveError(f"{kind} is not a bool, int, float, str, list or map")

    def copy_key(key: object, depth: int) -> Any:
        return str(key) if isinstance(key, str) else as_key(copy(key, depth, True))

    return copy(value, 0, False)


def to_json(value: Any) -> Any:
    """What `json.dumps` is given for a value that `checked_copy` has passed."""
    return fold(value, _join_as_json)


def _join_as_json(collection: Any, parts: list[Any]) -> Any:
    if not isinstance(collection, dict):
        return parts
    has_plain_keys = _PAIRS not in collection and all(isinstance(key, str) for key in collection)
    return dict(parts) if has_plain_keys else {_PAIRS: parts}


def from_json(value: Any, version: int = VERSION) -> Any:
    """The checked value for what `json.loads` gave. Format 1 has only maps with string keys."""
    try:
        return checked_copy(fold(value, _join_from_json) if version > 1 else value)
    except RecursionError:
        raise SaveError(f"it nests over {_DEEPEST} deep") from None


def _join_from_json(collection: Any, parts: list[Any]) -> Any:
    if not isinstance(collection, dict):
        return parts
    if _PAIRS not in collection:
        return dict(parts)
    pairs = dict(parts)[_PAIRS]
    if not isinstance(pairs, list) or any(type(it) is not list or len(it) != 2 for it in pairs):
        raise SaveError(f'"{_PAIRS}" must be a list of [key, value]')
    return {as_key(key): item for key, item in pairs}

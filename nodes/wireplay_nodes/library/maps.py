"""Maps. They keep their keys in the order these were added."""

from collections.abc import Sequence
from typing import TypeVar

from wireplay_graphs.conversion import is_none
from wireplay_graphs.ir.values import Mutable, Value, when
from wireplay_graphs.machine import fast_maps as fast
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.declaring import built_in

K = TypeVar("K")
V = TypeVar("V")


@built_in("map/length", native=fast.length)
def length(entries: dict[K, V]) -> int:
    """How many keys a map has."""
    return len(entries)


@built_in("map/is_empty", native=fast.is_empty)
def is_empty(entries: dict[K, V]) -> bool:
    """Whether a map has no keys."""
    return not entries


def _get_from_const(site: CallSite, arguments: Sequence[Value]) -> Value:
    entries, key, default = arguments
    result = Mutable(default)
    with when(operators.contains(entries, key)):
        result.set(operators.deep_copy(operators.get_item(entries, key, site.result_type)))
    return result.get()


@built_in("map/get", native=fast.get, build_for_const=_get_from_const)
def get(entries: dict[K, V], key: K | None, default: V | None) -> V:
    """The value for a key, or `default` if the map lacks it."""
    return entries.get(key, default)  # type: ignore[arg-type, return-value]


@built_in("map/keys", native=fast.keys)
def keys(entries: dict[K, V]) -> list[K]:
    """A new list of its keys."""
    return list(entries)


@built_in("map/values", native=fast.values, gives_from_first=True)
def values(entries: dict[K, V]) -> list[V]:
    """A new list of its values."""
    return list(entries.values())


@built_in("map/remove", Effect.CHANGES_FIRST, native=fast.remove)
def remove(entries: dict[K, V], key: K | None) -> bool:
    """Takes out a key, and says whether the map had it."""
    if key is None:  # which is what a key reads as once it is destroyed
        key = next(filter(is_none, entries), None)
    had_it = key in entries
    entries.pop(key, None)  # type: ignore[arg-type]
    return had_it


@built_in("map/clear", Effect.CHANGES_FIRST, native=fast.clear)
def clear(entries: dict[K, V]) -> None:
    """Takes out every key."""
    entries.clear()


@built_in("map/copy", native=fast.copy, gives_from_first=True)
def copy(entries: dict[K, V]) -> dict[K, V]:
    """A new map with the same keys and values."""
    return entries.copy()

"""The fast paths of the operations on maps."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir.values import Mutable, Value, store, when
from wireplay_graphs.machine import flat, heap
from wireplay_graphs.machine.fast_paths import FastPath, NoFastPath, native
from wireplay_graphs.machine.flat import FlatList, FlatMap
from wireplay_graphs.machine.state import Heap
from wireplay_graphs.machine.translating import call_routine


@native
def new(fast: FastPath) -> Value:
    layout = flat.layout_of(fast, fast.result_type)
    return call_routine(fast.builder, heap.new_value, layout, 0, 0, 0)


@native
def length(fast: FastPath, value: Value) -> Any:
    return FlatMap(fast, value).length


@native
def is_empty(fast: FastPath, value: Value) -> Any:
    return FlatMap(fast, value).length == 0


def _value_at(entries: FlatMap, entry: Value) -> Value:
    return entries.fitted(entries.value_at(entry), entries.fast.result_type)


@native
def item(fast: FastPath, value: Value, key: Value) -> Value:
    entries = FlatMap(fast, value)
    entry = entries.look_up(key)
    fast.leave_if(entry == 0)
    return _value_at(entries, entry)


@native
def get(fast: FastPath, value: Value, key: Value, default: Value) -> Value:
    entries = FlatMap(fast, value)
    entry = entries.look_up(key)
    with when(entry == 0):
        fast.give(entries.fitted(default, fast.result_type))
    return _value_at(entries, entry)


@native
def set_item(fast: FastPath, value: Value, key: Value, new_value: Value) -> None:
    entries = FlatMap(fast, value)
    key = entries.fitted(key, entries.key_type)
    key_hash = entries.hash_of(key)
    entry = Mutable(entries.find(key, key_hash))
    with when(entry.get() == 0):
        entry.set(entries.call(heap.add_entry, value, key_hash, entries.stride))
        flat.write(entry.get().plus(1), key)
    flat.write(entries.place_of_value(entry.get()), entries.fitted(new_value, entries.value_type))


@native
def contains(fast: FastPath, value: Value, key: Value) -> Any:
    return FlatMap(fast, value).look_up(key) != 0


def _first_gone(entries: FlatMap) -> Any:
    kind, found = entries.key_type, Mutable(entries.fast.int(0))
    if not isinstance(kind, types.Reference):
        raise NoFastPath
    with entries.entries() as entry, when(~kind.exists(entries.key_at(entry))):
        found.set(entry)
        entries.builder.jump("break")
    return found.get()


@native
def holds_gone(fast: FastPath, value: Value) -> Any:
    return _first_gone(FlatMap(fast, value, is_read_whole=True)) != 0


@native
def remove(fast: FastPath, value: Value, key: Value) -> Any:
    entries = FlatMap(fast, value)
    entry = Mutable(entries.look_up(key))
    if isinstance(key.type, types.Reference):
        with when(flat.as_python_has_it(key).apply("==_int", 0)):
            entry.set(_first_gone(entries))
    with when(entry.get() != 0):
        entries.call(heap.remove_entry, value, entry.get(), entries.stride)
    return entry.get() != 0


@native
def clear(fast: FastPath, value: Value) -> None:
    FlatMap(fast, value)
    for name in ("length", "capacity", "extra"):
        store(Heap.column(name), value, fast.int(0))


@native
def copy(fast: FastPath, value: Value) -> Any:
    entries = FlatMap(fast, value, is_read_whole=True)
    return entries.call(heap.copy_map, value, entries.stride)


def _listed(fast: FastPath, value: Value, part_at: Any) -> Value:
    entries = FlatMap(fast, value, is_read_whole=True)
    result, count = FlatList.new(fast, fast.result_type, entries.length), Mutable(fast.int(0))
    with entries.entries() as entry:
        part = part_at(entries, entry)
        if part.type != result.item_type:
            raise NoFastPath
        flat.write(result.at(count.get()), part)
        count.set(count.get().plus(1))
    return result.value


@native
def keys(fast: FastPath, value: Value) -> Value:
    return _listed(fast, value, FlatMap.key_at)


@native
def values(fast: FastPath, value: Value) -> Value:
    return _listed(fast, value, FlatMap.value_at)

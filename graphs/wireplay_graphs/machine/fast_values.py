"""Comparing and copying values that hold lists and maps, to any depth."""

from __future__ import annotations

import operator

from wireplay_graphs import sequences, types
from wireplay_graphs.ir.hosting import ask_host
from wireplay_graphs.ir.values import Value, lanes_of
from wireplay_graphs.machine import flat, heap
from wireplay_graphs.machine.fast_paths import FastPath, NoFastPath, native
from wireplay_graphs.machine.flat import FlatList, FlatMap


def build_equal(one: Value, other: Value) -> Value:
    """`==` of two strings, lists or maps."""
    test = sequences.equal_with_floats if types.has_floats(one.type) else operator.eq
    return ask_host(test, types.BOOL, one, other, only_looks=True, trust="exact", native=_equal)


def same_item(one: Value, other: Value) -> Value:
    """As Python compares the items of lists."""
    same = one.like(True)
    for left, right in zip(one.split(), other.split(), strict=True):
        is_deep = types.has_containers(left.type)
        same &= build_equal(left, right) if is_deep else flat.same_lane(left, right)
    return same


@native
def _equal(fast: FastPath, one: Value, other: Value) -> Value:
    if one.type != other.type or types.may_hold_itself(one.type):
        raise NoFastPath
    if isinstance(one.type, types.ListOf):
        left, right = (FlatList(fast, it, is_read_whole=True) for it in (one, other))
        fast.give_if(left.length != right.length, False)
        with left.indexes() as index:
            fast.give_if(~same_item(left.stored(index), right.stored(index)), False)
    elif isinstance(one.type, types.MapOf):
        first, second = (FlatMap(fast, it, is_read_whole=True) for it in (one, other))
        fast.give_if(first.length != second.length, False)
        with first.entries() as entry:
            key = first.key_at(entry)
            match = second.find(key, second.hash_of(key))
            fast.give_if(match == 0, False)
            fast.give_if(~same_item(first.value_at(entry), second.value_at(match)), False)
    else:
        return flat.same_lane(one, other)
    return one.like(True)


def build_copy(value: Value) -> Value:
    """The value, with a copy of each list and map in it."""
    parts = [
        ask_host(sequences.deep_copy, it.type, it, only_looks=True, native=_copy)
        if types.has_containers(it.type)
        else it
        for it in value.split()
    ]
    return Value(value.builder, value.type, lanes_of(parts))


@native
def _copy(fast: FastPath, value: Value) -> Value:
    if types.may_hold_itself(value.type):  # its depth has no bound, and the native stack has
        raise NoFastPath
    if isinstance(value.type, types.ListOf):
        items = FlatList(fast, value, is_read_whole=True)
        copy = FlatList.new(fast, value.type, items.length)
        copy.copy_from(0, items, 0, items.length)
        if types.has_containers(items.item_type):
            with copy.indexes() as index:
                item = build_copy(copy.stored(index))
                flat.write(copy.at(index), item)
        return copy.value
    original = FlatMap(fast, value, is_read_whole=True)
    handle = original.call(heap.copy_map, value, original.stride)
    entries = FlatMap(fast, Value(fast.builder, value.type, handle.lanes), is_new=True)
    if types.has_containers(entries.value_type):
        with entries.entries() as entry:
            flat.write(entries.place_of_value(entry), build_copy(entries.value_at(entry)))
    return entries.value


@native
def handle_of(_: FastPath, value: Value) -> Value:
    return value

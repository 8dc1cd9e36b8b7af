"""Builds the operators on strings, lists and maps. Each is a host call with a fast path."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from wireplay_graphs import sequences, types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Effects, HostFunction
from wireplay_graphs.ir.hosting import ask_host, call_host
from wireplay_graphs.ir.values import Value, lanes_of
from wireplay_graphs.machine import fast_lists, fast_maps, fast_strings, fast_values
from wireplay_graphs.types import BOOL, INT, NOTHING, STRING, ListOf, MapOf, Type

_MOST_ARGUMENTS = 32
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _by_holder(holder: Value, of_string: Any, of_list: Any, of_map: Any = None) -> Any:
    kind = holder.type
    return of_list if isinstance(kind, ListOf) else of_map if isinstance(kind, MapOf) else of_string


def _change(function: Any, native: Any, *arguments: Value) -> None:
    call_host(function, NOTHING, *arguments, effects=Effects.CHANGES_ITEMS, native=native)


def new_list(builder: Builder, kind: Type, items: Sequence[Value] = ()) -> Value:
    first = items[:_MOST_ARGUMENTS]
    parameters = tuple([item.type for item in first])
    making = HostFunction(sequences.list_of, parameters, kind, Effects.READS, native=fast_lists.of)
    result = Value(builder, kind, builder.host(making, lanes_of(first)))
    for at in range(_MOST_ARGUMENTS, len(items), _MOST_ARGUMENTS):
        extend(result, new_list(builder, kind, items[at : at + _MOST_ARGUMENTS]))
    return result


def new_map(builder: Builder, kind: Type) -> Value:
    making = HostFunction(dict, (), kind, Effects.READS, native=fast_maps.new)
    return Value(builder, kind, builder.host(making, ()))


def length(holder: Value) -> Value:
    native = _by_holder(holder, fast_strings.length, fast_lists.length, fast_maps.length)
    return ask_host(len, INT, holder, trust="exact", native=native)


def get_item(holder: Value, index: Value, kind: Type) -> Value:
    native = _by_holder(holder, fast_strings.item, fast_lists.item, fast_maps.item)
    return ask_host(sequences.get_item, kind, holder, index, native=native)


def set_item(holder: Value, index: Value, value: Value) -> None:
    if isinstance(holder.type, ListOf):
        _change(sequences.set_item, fast_lists.set_item, holder, index, value)
        return
    for part in index.split():
        if part.type is types.FLOAT:
            (part != part).is_an_error("a map's key cannot be NaN, which equals nothing")
    _change(sequences.set_entry, fast_maps.set_item, holder, index, value)


def append(items: Value, item: Value) -> None:
    _change(list.append, fast_lists.append, items, item)


def append_if_room(items: Value, item: Value) -> None:
    _change(sequences.append, fast_lists.append, items, item)


def extend(items: Value, more: Value) -> None:
    _change(sequences.extend, fast_lists.extend, items, more)


def joined(one: Value, other: Value) -> Value:
    native = _by_holder(one, fast_strings.concatenated, fast_lists.joined)
    return ask_host(sequences.joined, one.type, one, other, native=native)


def items_now(holder: Value, item: Type) -> Value:
    """A new list of a list's items, or of a map's keys."""
    native = _by_holder(holder, None, fast_lists.copy, fast_maps.keys)
    return ask_host(list, ListOf(item), holder, native=native)


def values_now(entries: Value, item: Type) -> Value:
    return ask_host(sequences.values_of, ListOf(item), entries, native=fast_maps.values)


def deep_copy(value: Value) -> Value:
    return fast_values.build_copy(value)


def equal(one: Value, other: Value) -> Value:
    return fast_values.build_equal(one, other)


def in_order(symbol: str, one: Value, other: Value) -> Value:
    native = fast_strings.ORDERS[symbol]
    return call_host(_ORDERS[symbol], BOOL, one, other, effects=Effects.READS, native=native)


def contains(holder: Value, item: Value) -> Value:
    native = _by_holder(holder, fast_strings.contains, fast_lists.contains, fast_maps.contains)
    test = sequences.holds_floats if types.has_floats(item.type) else operator.contains
    return ask_host(test, BOOL, holder, item, trust="exact", native=native)


def holds_gone(holder: Value) -> Value:
    native = _by_holder(holder, None, fast_lists.holds_gone, fast_maps.holds_gone)
    return ask_host(sequences.holds_gone, BOOL, holder, native=native)


def concatenated(pieces: Sequence[Value]) -> Value:
    while len(pieces) > _MOST_ARGUMENTS:
        starts = range(0, len(pieces), _MOST_ARGUMENTS)
        pieces = [concatenated(pieces[at : at + _MOST_ARGUMENTS]) for at in starts]
    return ask_host(sequences.concatenated, STRING, *pieces, native=fast_strings.concatenated)

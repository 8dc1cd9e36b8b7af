"""The fast paths of the operations on lists."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir.operations import INT_MAX
from wireplay_graphs.ir.values import Mutable, Value, counting, load, store, when
from wireplay_graphs.machine import flat, heap, sorting
from wireplay_graphs.machine.fast_paths import FastPath, NoFastPath, native
from wireplay_graphs.machine.fast_values import same_item
from wireplay_graphs.machine.flat import WORD, FlatList
from wireplay_graphs.sequences import LONGEST_SEQUENCE

_MODEST = 1 << 60  # sums and differences of such ints cannot overflow


def from_either_end(fast: FastPath, index: Any, length: Any) -> Any:
    """An index as Python takes it."""
    index = (index < 0).select(index.plus(length), index)
    fast.leave_if((index < 0) | (index >= length))
    return index


def clamped(index: Any, length: Any) -> Any:
    """A slice's bound as Python takes it."""
    if index.type is types.NONE:
        return length
    index = (index < 0).select(index.plus(length), index)
    return (index < 0).select(0, (index > length).select(length, index))


def _whole(fast: FastPath, value: Value) -> FlatList:
    return FlatList(fast, value, is_read_whole=True)


@native
def of(fast: FastPath, *items: Value) -> Value:
    result = FlatList.new(fast, fast.result_type, len(items))
    for index, each in enumerate(items):
        result.put(index, each)
    return result.value


@native
def between(fast: FastPath, *bounds: Any) -> Value:
    first, end, step = bounds if len(bounds) == 3 else (fast.int(0), bounds[0], fast.int(1))
    for each in (first, end, step):
        fast.leave_if((each > _MODEST) | (each < -_MODEST))
    fast.leave_if(step == 0)
    count = fast.int(0).minus(first.minus(end).apply("floor_divide_int", step))
    fast.leave_if(count > LONGEST_SEQUENCE)
    result = FlatList.new(fast, fast.result_type, (count < 0).select(0, count))
    with result.indexes() as index:
        result.put(index, first.plus(index.times(step)))
    return result.value


@native
def repeat(fast: FastPath, each: Value, count: Any) -> Value:
    result = FlatList.new(fast, fast.result_type, (count < 0).select(0, count))
    with result.indexes() as index:
        result.put(index, each)
    return result.value


@native
def length(fast: FastPath, value: Value) -> Any:
    return FlatList(fast, value).length


@native
def is_empty(fast: FastPath, value: Value) -> Any:
    return FlatList(fast, value).length == 0


@native
def item(fast: FastPath, value: Value, index: Value) -> Any:
    items = FlatList(fast, value)
    if items.item_type != fast.result_type:
        raise NoFastPath
    return items.get(from_either_end(fast, index, items.length))


@native
def set_item(fast: FastPath, value: Value, index: Value, new: Value) -> None:
    items = FlatList(fast, value)
    items.put(from_either_end(fast, index, items.length), new)


@native
def append(fast: FastPath, value: Value, new: Value) -> None:
    items = FlatList(fast, value)
    items.put(items.lengthen(1), new)


@native
def extend(fast: FastPath, value: Value, other: Value) -> None:
    items, more = FlatList(fast, value), _whole(fast, other)
    count = more.length
    items.copy_from(items.lengthen(count), more, 0, count)


@native
def insert(fast: FastPath, value: Value, index: Value, new: Value) -> None:
    items = FlatList(fast, value)
    before = items.lengthen(1)
    at = clamped(index, before)
    items.copy_from(at.plus(1), items, at, before.minus(at))
    items.put(at, new)


def _take_out(items: FlatList, index: Value) -> None:
    last = items.length.minus(1)
    with when(index != last):
        items.copy_from(index, items, index.plus(1), last.minus(index))
    items.set_length(last)


@native
def pop(fast: FastPath, value: Value, index: Value) -> Any:
    items = FlatList(fast, value)
    at = from_either_end(fast, index, items.length)
    taken = items.get(at)
    _take_out(items, at)
    return taken


@native
def clear(fast: FastPath, value: Value) -> None:
    FlatList(fast, value).set_length(fast.int(0))


def _first(items: FlatList, test: Any) -> Any:
    found = Mutable(items.fast.int(-1))
    with items.indexes() as index, when(test(items.stored(index))):
        found.set(index)
        items.builder.jump("break")
    return found.get()


def _is_gone(reference: Value) -> Value:
    assert isinstance(reference.type, types.Reference)
    return ~reference.type.exists(reference)


def _index_of(items: FlatList, wanted: Value) -> Any:
    """A reference that is none or destroyed finds itself, or else any other such."""
    wanted = items.fitted(wanted, items.item_type)
    index = Mutable(_first(items, lambda each: same_item(each, wanted)))
    if isinstance(wanted.type, types.Reference):
        with when(_is_gone(wanted) & ((index.get() < 0) | wanted.apply("==_int", 0))):
            index.set(_first(items, _is_gone))
    return index.get()


@native
def index_of(fast: FastPath, value: Value, wanted: Value) -> Any:
    return _index_of(_whole(fast, value), wanted)


@native
def contains(fast: FastPath, value: Value, wanted: Value) -> Any:
    return _index_of(_whole(fast, value), wanted) >= 0


@native
def holds_gone(fast: FastPath, value: Value) -> Any:
    items = _whole(fast, value)
    if not isinstance(items.item_type, types.Reference):
        raise NoFastPath
    return _first(items, _is_gone) >= 0


@native
def remove(fast: FastPath, value: Value, wanted: Value) -> Any:
    items = _whole(fast, value)
    index = _index_of(items, wanted)
    with when(index >= 0):
        _take_out(items, index)
    return index >= 0


def _part(items: FlatList, first: Any, count: Any) -> Value:
    result = FlatList.new(items.fast, items.fast.result_type, count)
    result.copy_from(0, items, first, count)
    return result.value


@native
def slice_of(fast: FastPath, value: Value, start: Value, end: Value) -> Value:
    items = FlatList(fast, value)
    first, last = clamped(start, items.length), clamped(end, items.length)
    return _part(items, first, (last < first).select(0, last.minus(first)))


@native
def copy(fast: FastPath, value: Value) -> Value:
    items = _whole(fast, value)
    return _part(items, 0, items.length)


@native
def joined(fast: FastPath, one: Value, other: Value) -> Value:
    left, right = _whole(fast, one), _whole(fast, other)
    result = FlatList.new(fast, fast.result_type, left.length.plus(right.length))
    result.copy_from(0, left, 0, left.length)
    result.copy_from(left.length, right, 0, right.length)
    return result.value


def _picked(items: FlatList, index_for: Any) -> Value:
    result = FlatList.new(items.fast, items.value.type, items.length)
    with result.indexes() as index:
        flat.write(result.at(index), items.stored(index_for(index)))
    return result.value


@native
def reversed_list(fast: FastPath, value: Value) -> Value:
    items = _whole(fast, value)
    return _picked(items, lambda index: items.length.minus(1).minus(index))


def in_order_of(items: FlatList, key_for: Any, are_texts: bool = False) -> Value:
    """A new list, sorted stably by an int, a float or a string for each index."""
    builder, count = items.builder, items.length
    keys = items.call(heap.take_words, count)
    with counting(items.fast.int(0), count) as index:
        key = key_for(index)
        if key.type is types.FLOAT:  # as an int that has the same order
            bits = (key + 0.0).apply("float_bits")
            key = (bits < 0).select(bits.apply("bit_xor", INT_MAX), bits)
        store(WORD, keys.plus(index), key.select(1, 0) if key.type is types.BOOL else key)
    order = items.call(sorting.sort_order, keys, count, are_texts)
    return _picked(items, lambda index: load(builder, WORD, order.plus(index)))


@native
def sorted_list(fast: FastPath, value: Value, by: Value) -> Value:
    items = _whole(fast, value)
    keys = items if by.type is types.NONE else _whole(fast, by)
    kind = keys.item_type
    if kind not in (types.INT, types.FLOAT, types.BOOL, types.STRING) and not isinstance(
        kind, types.Enum
    ):
        raise NoFastPath
    fast.leave_if(keys.length != items.length)
    if kind is types.FLOAT:
        fast.leave_if(_first(keys, lambda key: key != key) >= 0)
    return in_order_of(items, keys.stored, kind == types.STRING)


@native
def sum_of(fast: FastPath, value: Value) -> Value:
    items = _whole(fast, value)
    is_float = items.item_type is types.FLOAT
    if items.item_type is not fast.result_type:
        raise NoFastPath
    total = Mutable(value.like(0.0 if is_float else 0))
    with items.indexes() as index:
        each = items.stored(index)
        if not is_float:
            for part in (each, total.get()):
                fast.leave_if((part > _MODEST) | (part < -_MODEST))
        total.set(total.get() + each if is_float else total.get().plus(each))
    return total.get()

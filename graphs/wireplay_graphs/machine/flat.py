"""Builds a fast path's reads and writes of the lists and maps that lie in the heap.

Each use first checks the value's layout. One that Python holds, or that has another type's
layout, is left to Python, so machine code never reads a value as what it is not.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir import code, hosting
from wireplay_graphs.ir.values import Mutable, Value, break_if, counting, load, scalar, store, when
from wireplay_graphs.machine import heap, state, texts
from wireplay_graphs.machine.fast_paths import FastPath, NoFastPath
from wireplay_graphs.machine.state import Heap, Words
from wireplay_graphs.machine.translating import call_routine
from wireplay_graphs.types import BOOL, FLOAT, STRING, Type

WORD = Words.column("word")


def header(value: Value, name: str) -> Any:
    return load(value.builder, Heap.column(name), value)


def is_text(kind: Type) -> bool:
    return kind == STRING or isinstance(kind, types.Path)


def read(kind: Type, at: Value) -> Value:
    """As it is stored, so with references to what is gone."""
    lanes: list[code.Operand] = []
    for offset, lane in enumerate(kind.lanes):
        word = load(at.builder, WORD, at.plus(offset) if offset else at)
        is_int = lane.kind in ("int", "object")
        lanes += (
            word if is_int else word != 0 if lane.kind == "bool" else word.apply("bits_float")
        ).lanes
    return Value(at.builder, kind, tuple(lanes))


def write(at: Value, value: Value) -> None:
    for offset, part in enumerate(value.split()):
        store(WORD, at.plus(offset) if offset else at, _word(part))


def _word(part: Value) -> Value:
    if part.type is FLOAT:
        return part.apply("float_bits")
    return part.select(1, 0) if part.type is BOOL else scalar(part.builder, part.lane)


def move_words(to: Value, source: Value, count: Value) -> None:
    to.builder.add(code.Move(WORD, (to.lane, source.lane, count.lane)))


def as_python_has_it(value: Value) -> Value:
    """With none in the place of each reference to what is gone."""
    parts = [
        it.type.or_none(it) if isinstance(it.type, types.Reference) else it for it in value.split()
    ]
    return Value(value.builder, value.type, tuple([part.lane for part in parts]))


def same_text(one: Value, other: Value) -> Value:
    same = call_routine(one.builder, texts.are_same, one, other)
    if isinstance(one.type, types.Path):  # none is not the empty path
        same &= one.apply("==_int", heap.NONE) == other.apply("==_int", heap.NONE)
    return same


class _Flat:
    def __init__(self, fast: FastPath, value: Value, is_new: bool, is_read_whole: bool) -> None:
        self.fast, self.value, self.builder = fast, value, fast.builder
        if is_new:
            return
        layout = layout_of(fast, value.type)
        with when(header(value, "layout") != layout):
            if not is_read_whole:
                start = header(value, "start")
                store(Heap.column("start"), value, (start < 0).select(start.plus(1), start))
                fast.leave_if(start < 0)
            arguments = scalar(self.builder, value.lane), layout, value.like(is_read_whole)
            host = hosting.provided(self.builder, state.HOST)
            fast.leave_if(~hosting.call_host(hosting.method("flatten"), BOOL, host, *arguments))

    @property
    def length(self) -> Any:
        return header(self.value, "length")

    def call(self, routine: Any, *arguments: Any) -> Any:
        return call_routine(self.builder, routine, *arguments)

    def fitted(self, value: Value, kind: Type) -> Value:
        if value.type != kind:
            raise NoFastPath
        return as_python_has_it(value)


def layout_of(fast: FastPath, kind: Type) -> Value:
    return scalar(fast.builder, fast.builder.number(kind))


class FlatList(_Flat):
    def __init__(
        self, fast: FastPath, value: Value, is_new: bool = False, is_read_whole: bool = False
    ) -> None:
        if not isinstance(value.type, types.ListOf):
            raise NoFastPath
        self.item_type = value.type.item
        self.stride = len(self.item_type.lanes)
        super().__init__(fast, value, is_new, is_read_whole)

    @classmethod
    def new(cls, fast: FastPath, kind: Type, length: Any) -> FlatList:
        assert isinstance(kind, types.ListOf)
        arguments = layout_of(fast, kind), length, len(kind.item.lanes)
        handle = call_routine(fast.builder, heap.new_list, *arguments)
        return cls(fast, Value(fast.builder, kind, handle.lanes), is_new=True)

    def at(self, index: Any) -> Any:
        return header(self.value, "start").plus(self.value.like(index).times(self.stride))

    def stored(self, index: Any) -> Value:
        return read(self.item_type, self.at(index))

    def get(self, index: Any) -> Any:
        return as_python_has_it(self.stored(index))

    def put(self, index: Any, item: Value) -> None:
        write(self.at(index), self.fitted(item, self.item_type))

    def copy_from(self, index: Any, other: FlatList, first: Any, count: Any) -> None:
        if other.item_type != self.item_type:
            raise NoFastPath
        move_words(self.at(index), other.at(first), self.value.like(count).times(self.stride))

    def set_length(self, length: Value) -> None:
        store(Heap.column("length"), self.value, length)

    def lengthen(self, more: Any) -> Value:
        """Gives the length that it had. The caller writes the new items."""
        before = self.length
        after = before.plus(more)
        with when(after > header(self.value, "capacity")):
            self.call(heap.make_room, self.value, after, self.stride)
        self.set_length(after)
        return before  # type: ignore[no-any-return]

    @contextmanager
    def indexes(self) -> Iterator[Any]:
        with counting(self.fast.int(0), self.length) as index:
            yield index


class FlatMap(_Flat):
    def __init__(
        self, fast: FastPath, value: Value, is_new: bool = False, is_read_whole: bool = False
    ) -> None:
        if not isinstance(value.type, types.MapOf):
            raise NoFastPath
        self.key_type, self.value_type = value.type.key, value.type.value
        if not all(map(_can_be_hashed, types.parts_of(self.key_type))):
            raise NoFastPath
        self.stride = 1 + len(self.key_type.lanes) + len(self.value_type.lanes)
        super().__init__(fast, value, is_new, is_read_whole)

    def hash_of(self, key: Value) -> Value:
        """`wireplay_nodes` works out the same when it moves a dict into the heap."""
        result = self.fast.int(0)
        for part in key.split():
            if is_text(part.type):
                word = self.call(texts.hash_of, part)
            else:  # adding zero makes the two zeros one
                word = _word(part + 0.0 if part.type is FLOAT else part)
            result = self.call(heap.mix, result, word)
        return result

    def find(self, key: Value, key_hash: Value) -> Any:
        """Where the key's entry begins, or 0."""
        builder, found = self.builder, Mutable(self.fast.int(0))
        with when(self.length != 0):
            start, mask = (
                header(self.value, "start"),
                header(self.value, "capacity").times(2).minus(1),
            )
            slot = Mutable(key_hash.apply("bit_and", mask))
            with builder.loop():
                offset = load(builder, WORD, start.plus(slot.get()))
                break_if(offset == 0)
                entry = start.plus(offset)
                with when(load(builder, WORD, entry) == key_hash):
                    is_same = key.like(True)
                    for one, other in zip(key.split(), self.key_at(entry).split(), strict=True):
                        is_same &= same_lane(one, other)
                    with when(is_same):
                        found.set(entry)
                        builder.jump("break")
                slot.set(slot.get().plus(1).apply("bit_and", mask))
        return found.get()

    def look_up(self, key: Value) -> Any:
        key = self.fitted(key, self.key_type)
        return self.find(key, self.hash_of(key))

    def key_at(self, entry: Value) -> Value:
        return read(self.key_type, entry.plus(1))

    def place_of_value(self, entry: Value) -> Value:
        return entry.plus(1 + len(self.key_type.lanes))

    def value_at(self, entry: Value) -> Value:
        return read(self.value_type, self.place_of_value(entry))

    @contextmanager
    def entries(self) -> Iterator[Value]:
        """Where each begins, in order."""
        first = header(self.value, "start").plus(header(self.value, "capacity").times(2))
        with counting(self.fast.int(0), header(self.value, "extra")) as index:
            entry = first.plus(index.times(self.stride))
            with when(load(self.builder, WORD, entry) != heap.REMOVED):
                yield entry


def _can_be_hashed(kind: Type) -> bool:
    return kind.lanes[0].kind != "object" or is_text(kind)


def same_lane(one: Value, other: Value) -> Value:
    """Of two parts that are not lists or maps, as Python compares them."""
    if is_text(one.type):
        return same_text(one, other)
    if not _can_be_hashed(one.type):
        raise NoFastPath
    return one.apply(f"==_{one.lane.kind}", other)

"""Between Python's strings, lists and dicts, and the words and chars that machine code reads."""

from __future__ import annotations

import codecs
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wireplay_engine.world.columns import Table
from wireplay_graphs import types
from wireplay_graphs.machine import heap as flat
from wireplay_graphs.machine import texts
from wireplay_graphs.machine.flat import is_text
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_nodes.running.heap import Heap
    from wireplay_nodes.running.runtime import Runtime

_encode, _decode, _ERRORS = codecs.utf_32_le_encode, codecs.utf_32_le_decode, "surrogatepass"
_EXACTLY: dict[Type, type] = {types.INT: int, types.FLOAT: float, types.BOOL: bool}

Words = list[int]  # one lane of each item


class _Unfit(Exception):
    """Python code has put in an item that would not come out the same."""


def lanes_of_layout(kind: Type) -> list[Type]:
    """The type of each word of an item, or of an entry."""
    if isinstance(kind, types.ListOf):
        return types.parts_of(kind.item)
    assert isinstance(kind, types.MapOf)
    return [types.INT, *types.parts_of(kind.key), *types.parts_of(kind.value)]


class Flattener:
    def __init__(self, runtime: Runtime, heap: Heap) -> None:
        self._runtime, self._heap, self._machine = runtime, heap, runtime.machine
        self.layouts: dict[int, Type] = {}
        self.grave_tables: dict[str, Table] = {}  # those that flat values may refer into
        self._graves_made = 0

    def add_layout(self, number: int, kind: Type) -> None:
        self.layouts[number] = kind
        for part in lanes_of_layout(kind):
            if isinstance(part, types.Reference) and part.can_be_destroyed:
                table = self.grave_tables[part.table] = self._runtime.tables[part.table]
                table.graves = table.graves or {}

    def put_text(self, handle: int, text: str) -> None:
        rows, start = self._machine.heap, flat.take_chars(self._machine, len(text))
        if text:
            chars: Any = self._machine.chars.char
            chars[start : start + len(text)].cast("B")[:] = _encode(text, _ERRORS)[0]
        rows.layout[handle], rows.start[handle], rows.length[handle] = flat.TEXT, start, len(text)

    # Out of the heap

    def take(self, handle: int, value_of: Callable[[int], Any]) -> Any:
        """Python's form of a flat value. `value_of` gives those that it holds."""
        rows, words = self._machine.heap, self._machine.words.word
        start, length = rows.start[handle], rows.length[handle]
        if rows.layout[handle] == flat.TEXT:
            chars: Any = self._machine.chars.char
            return _decode(chars[start : start + length], _ERRORS, True)[0]
        kind = self.layouts[rows.layout[handle]]
        stride = len(lanes_of_layout(kind))
        if isinstance(kind, types.MapOf):
            start, length = start + 2 * rows.capacity[handle], rows.extra[handle]
        block: Any = words[start : start + length * stride]  # type: ignore[index]
        lanes = [block[lane::stride].tolist() for lane in range(stride)]
        if isinstance(kind, types.ListOf):
            return self._values(kind.item, iter(lanes), value_of)
        assert isinstance(kind, types.MapOf)
        if length != rows.length[handle]:
            kept = [at for at, key_hash in enumerate(lanes[0]) if key_hash != flat.REMOVED]
            lanes = [[lane[at] for at in kept] for lane in lanes]
        rest = iter(lanes[1:])
        keys = self._values(kind.key, rest, value_of)
        return dict(zip(keys, self._values(kind.value, rest, value_of), strict=True))

    def _values(
        self, kind: Type, lanes: Iterator[Words], value_of: Callable[[int], Any]
    ) -> list[Any]:
        if isinstance(kind, types.Record):
            fields = [self._values(each, lanes, value_of) for each in kind.fields.values()]
            return [tuple.__new__(kind.python, parts) for parts in zip(*fields, strict=True)]
        words = next(lanes)
        if kind is types.FLOAT:
            return list(struct.unpack(f"{len(words)}d", struct.pack(f"{len(words)}q", *words)))
        if isinstance(kind, types.Reference):
            graves = self._runtime.tables[kind.table].graves or {}
            return [graves[it] if it in graves else self._owner(kind, it) for it in words]
        if isinstance(kind, types.Enum):
            return [kind.choices[word] for word in words]
        if kind is types.INT:
            return words
        return list(map(bool if kind is types.BOOL else value_of, words))

    def _owner(self, kind: types.Reference, handle: int) -> Any:
        owner, graves = kind.wrap(self._runtime, handle), self._runtime.tables[kind.table].graves
        if owner is None and handle and graves is not None:
            if handle not in graves:
                graves[handle] = kind.tombstone(self._runtime)
            return graves[handle]
        return owner

    # Into the heap

    def put(self, handle: int, layout: int, value: list[Any] | dict[Any, Any]) -> bool:
        """Makes a list or a map flat. Gives False, and leaves it, if it does not fit the layout."""
        kind = self.layouts[layout]
        try:
            if isinstance(kind, types.ListOf) and isinstance(value, list):
                self._put_list(handle, self._lanes(kind.item, value))
            elif isinstance(kind, types.MapOf) and isinstance(value, dict):
                keys = self._lanes(kind.key, list(value))
                self._put_map(handle, kind, keys, self._lanes(kind.value, list(value.values())))
            else:
                return False
        except _Unfit:
            return False
        self._machine.heap.layout[handle] = layout
        return True

    def _put_list(self, handle: int, lanes: list[Words]) -> None:
        rows, length, stride = self._machine.heap, len(lanes[0]), len(lanes)
        start = flat.take_words(self._machine, length * stride)
        words = self._runtime.tables["words"].columns["word"].array
        for offset, lane in enumerate(lanes if length else ()):
            words[start + offset : start + length * stride : stride] = lane
        rows.start[handle], rows.length[handle], rows.capacity[handle] = start, length, length

    def _put_map(
        self, handle: int, kind: types.MapOf, keys: list[Words], values: list[Words]
    ) -> None:
        machine, rows, parts = self._machine, self._machine.heap, types.parts_of(kind.key)
        rows.length[handle] = rows.capacity[handle] = rows.extra[handle] = 0
        for entry in zip(*keys, *values, strict=True):
            key_hash = 0  # as `FlatMap.hash_of` builds it
            for part, word in zip(parts, entry, strict=False):
                is_minus_zero = part is types.FLOAT and word == -1 << 63
                word = texts.hash_of(machine, word) if is_text(part) else word * (not is_minus_zero)
                key_hash = flat.mix(machine, key_hash, word)
            begins = flat.add_entry(machine, handle, key_hash, 1 + len(entry))
            for at, word in enumerate(entry, begins + 1):
                machine.words.word[at] = word

    def _lanes(self, kind: Type, items: Sequence[Any]) -> list[Words]:
        classes = set(map(type, items))
        if isinstance(kind, types.Record):
            if not all(isinstance(it, tuple) and len(it) == len(kind.fields) for it in items):
                raise _Unfit
            fields = enumerate(kind.fields.values())
            return [it for at, each in fields for it in self._lanes(each, [i[at] for i in items])]
        if isinstance(kind, types.Reference):
            return [self._handles(kind, items)]
        if isinstance(kind, types.Enum):
            if classes - {str} or not kind.indexes.keys() >= set(items):
                raise _Unfit
            return [[kind.indexes[item] for item in items]]
        if kind not in _EXACTLY:
            wanted = (str, type(None)) if isinstance(kind, types.Path) else str
            if is_text(kind) and not all(issubclass(each, wanted) for each in classes):
                raise _Unfit
            return [list(map(self._heap.hold, items))]
        if classes - {_EXACTLY[kind]}:
            raise _Unfit
        try:
            packed = struct.pack(f"{len(items)}{'d' if kind is types.FLOAT else 'q'}", *items)
        except struct.error:
            raise _Unfit from None
        return [memoryview(packed).cast("q").tolist()]

    def _handles(self, kind: types.Reference, items: Sequence[Any]) -> Words:
        """What is gone keeps its identity, through a handle that leads only to its grave."""
        try:
            handles = [kind.unwrap(self._runtime, item) for item in items]
        except TypeError:
            raise _Unfit from None
        gone = [at for at, item in enumerate(items) if item is not None and not handles[at]]
        if gone:
            graves = self._runtime.tables[kind.table].graves
            assert graves is not None
            known = {id(owner): handle for handle, owner in graves.items()}
            for at in gone:
                self._graves_made += 1
                handles[at] = known.setdefault(id(items[at]), self._graves_made << 32)
                graves[handles[at]] = items[at]
        return handles

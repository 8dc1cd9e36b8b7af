"""A scene's strings, lists, maps and Python values, behind the handles that columns hold.

A list or a map is in one of two places. Either it lies flat among the words, where machine code
works on it, or it is a real `list` or `dict` that its handle stands for. It comes out when Python
asks for it, and goes back once machine code keeps missing it and Python holds it no longer.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.world.columns import Column
from wireplay_engine.world.copying import Copier
from wireplay_graphs.machine.heap import EMPTY_TEXT, FREE, IN_PYTHON, NONE, TEXT, new_value
from wireplay_nodes.running.collector import Collector
from wireplay_nodes.running.flattening import Flattener

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime

NO_FLOOR = 1 << 63
# Moving an item in and out again costs about this share of one access through Python.
_ITEMS_FOR_A_MISS = 16
_ITEMS_FOR_A_MOVE = 24  # the fixed cost of a move, which a list that is used once does not repay
_USES_BETWEEN_ASKING = 32
_CONTAINERS = (list, dict)
_HOLDERS, _DEEPEST_WEIGHED = (list, dict, tuple, str), 8


def _holders(values: dict[int, Any], handle: int) -> int:
    return sys.getrefcount(values[handle])


_ONLY_THE_HEAP = _holders({0: []}, 0)


class KeptHeap(NamedTuple):
    values: dict[int, Any]
    has_machine_code: bool
    collector: Any


class _Values(dict[int, Any]):
    """Python's form of each value that has one. Asking for any other brings it out."""

    heap: Heap

    def __missing__(self, handle: int) -> Any:
        return self.heap.bring_out(handle)


class Heap:
    def __init__(self, runtime: Runtime) -> None:
        self._machine = machine = runtime.machine
        self._rows, self._owed_below = machine.heap, machine.room.owed_below
        self.values = _Values({NONE: None, EMPTY_TEXT: ""})
        self.values.heap = self
        self._by_identity = {id(None): NONE, id(""): EMPTY_TEXT}
        self._pins: dict[object, tuple[int, Any]] = {
            id(None): (NONE, None),
            id(""): (EMPTY_TEXT, ""),
        }
        self._misses: Counter[int] = Counter()
        # While machine code has taken over from Python frames: how often those refer to each
        # list, by its identity, and the emptied lists to fill again before they go on.
        self._lendable: Counter[int] = Counter()
        self.lent: dict[int, Any] = {}
        self.flattener = Flattener(runtime, self)
        self.collector = Collector(runtime, self)
        self._has_machine_code = False
        # Machine code further up the stack may hold any handle that was born by then.
        self.floor = 0
        self._rows.layout[NONE], self._rows.layout[EMPTY_TEXT] = IN_PYTHON, TEXT

    def hold(self, value: Any) -> int:
        """Its handle, which lasts while a column, or a value that one leads to, has it."""
        handle = self._by_identity.get(id(value))
        if handle is None:
            handle = self._by_identity[id(value)] = new_value(self._machine, IN_PYTHON, 0, 0, 0)
            self.values[handle] = value
            if isinstance(value, str):
                if self._has_machine_code:
                    self.flattener.put_text(handle, value)
                else:
                    self.collector.charge(len(value))
            elif type(value) in _CONTAINERS:
                self.collector.charge(self.weight_of(value))
        return handle

    def weight_of(self, value: Any, depth: int = 0) -> int:
        """Roughly how many values and characters it keeps alive, judged by its last item."""
        if depth and (id(value) in self._by_identity or depth > _DEEPEST_WEIGHED):
            return 1  # one with a handle of its own is counted by itself
        if type(value) is list or type(value) is dict:
            last = next(reversed(value.values() if type(value) is dict else value), None)
            each = self.weight_of(last, depth + 1) if isinstance(last, _HOLDERS) else 1
            return len(value) * each or 1
        if isinstance(value, tuple):
            return sum([self.weight_of(part, depth + 1) for part in value])
        return 1 + len(value) if isinstance(value, str) else 1

    def pin(self, value: Any) -> int:
        """A handle that lasts for good, and that no checkpoint has for another value."""
        # Each version of a graph has its own copies of the same strings.
        key = (type(value), value) if isinstance(value, str) and value else id(value)
        if key not in self._pins:
            self._pins[key] = handle, _ = self.collector.add_pinned_handle(), value
            self._place_pinned(handle, value)
        return self._pins[key][0]

    def _place_pinned(self, handle: int, value: Any) -> None:
        self._rows.layout[handle], self.values[handle] = IN_PYTHON, value
        self._by_identity.setdefault(id(value), handle)
        if isinstance(value, str) and self._has_machine_code:
            self.flattener.put_text(handle, value)

    def put(self, cells: Any, row: int, value: Any) -> None:
        old, handle = cells[row], self._by_identity.get(id(value)) or self.hold(value)
        if old != handle:
            cells[row] = handle
            if type(dropped := self.values.get(old)) in _CONTAINERS:
                self.collector.charge(len(dropped))  # type: ignore[arg-type]
        if self.floor < self._owed_below[0]:
            self.collector.collect_since(self.floor)

    def read(self, column: Column, row: int) -> Any:
        return self.values[column.cells[row]] if column.kind == "object" else column.cells[row]

    def write(self, column: Column, row: int, lane: Any) -> None:
        if column.kind == "object":
            self.put(column.cells, row, lane)
        else:
            column.cells[row] = lane

    def peek(self, handle: int) -> Any:
        """The value, or a copy of it, without moving it. Only look at it."""
        if handle in self.values or self._rows.layout[handle] == TEXT:
            return self.values[handle]
        return self.flattener.take(handle, self.peek)

    def look(self, column: Column, row: int) -> Any:
        return self.peek(column.cells[row]) if column.kind == "object" else column.cells[row]

    def bring_out(self, handle: int) -> Any:
        value = self.flattener.take(handle, self.values.__getitem__)
        if self._rows.layout[handle] != TEXT:
            if (emptied := self.lent.pop(handle, None)) is not None:
                (emptied.extend if isinstance(emptied, list) else emptied.update)(value)
                value = emptied
            self._rows.layout[handle], self._rows.length[handle] = IN_PYTHON, 0
        self.values[handle] = value
        self._by_identity.setdefault(id(value), handle)
        return value

    def flatten(self, handle: int, layout: int, is_read_whole: bool) -> bool:
        """Machine code has missed a list or a map. Says whether it is flat now."""
        if handle not in self.values or type(self.values[handle]) not in _CONTAINERS:
            return False
        identity, length = id(self.values[handle]), len(self.values[handle])
        if _holders(self.values, handle) > _ONLY_THE_HEAP + self._lendable[identity]:
            self._rows.start[handle] = -_USES_BETWEEN_ASKING
            return False
        self._misses[handle] += length if is_read_whole else _ITEMS_FOR_A_MISS
        if self._misses[handle] < length + _ITEMS_FOR_A_MOVE * (not is_read_whole):
            return False
        del self._misses[handle]
        if not self.flattener.put(handle, layout, self.values[handle]):
            return False
        if self._lendable[identity]:
            self.lent[handle] = self.values[handle]
            self.lent[handle].clear()
        self.forget(handle)
        return True

    def forget(self, handle: int) -> None:
        identity = id(self.values.pop(handle))
        if self._by_identity.get(identity) == handle:
            del self._by_identity[identity]
        self._misses.pop(handle, None)

    @contextmanager
    def lending(self, references: Counter[int]) -> Iterator[None]:
        """Meanwhile these references, of frames that stand still, do not keep a list in Python."""
        outer, self._lendable = self._lendable, references
        try:
            yield
        finally:
            self._lendable = outer
            while self.lent:
                self.bring_out(next(iter(self.lent)))

    def expect_machine_code(self) -> None:
        """From now on every string is flat too."""
        if not self._has_machine_code:
            self._has_machine_code = True
            self._flatten_strings()

    def _flatten_strings(self) -> None:
        for handle, value in self.values.items():
            if isinstance(value, str) and self._rows.layout[handle] != TEXT:
                self.flattener.put_text(handle, value)

    def keep(self, copier: Copier) -> KeptHeap:
        """Copies for a checkpoint, since a list that it held could never become flat again."""
        collector = self.collector.keep()
        return KeptHeap(copier.copy(dict(self.values)), self._has_machine_code, collector)

    def put_back(self, kept: KeptHeap, copier: Copier) -> None:
        self.collector.put_back(kept.collector)
        self.values.clear()
        self.values.update(copier.copy(kept.values))
        self._by_identity = dict(zip(map(id, self.values.values()), self.values, strict=True))
        self._by_identity |= {id(None): NONE, id(""): EMPTY_TEXT}
        self._misses.clear()
        for handle, value in self._pins.values():
            if self._rows.layout[handle] == FREE:
                self._place_pinned(handle, value)
        if self._has_machine_code and not kept.has_machine_code:
            self._flatten_strings()

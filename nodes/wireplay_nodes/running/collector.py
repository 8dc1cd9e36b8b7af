"""Gives the heap its room, and takes back what nothing can reach.

It marks from the columns that hold handles, with NumPy, and then packs what is left together.
Garbage is first collected when no graph is running. If a run makes far more than that allows,
it is collected in the run, at one of machine code's safepoints.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.world.columns import Column
from wireplay_graphs import types
from wireplay_graphs.backends.llvm.conventions import EXCHANGE
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.machine.heap import EMPTY_TEXT, FREE, IN_PYTHON, NONE, TEXT
from wireplay_graphs.machine.state import Frames, Stretches
from wireplay_nodes.running.flattening import lanes_of_layout

if TYPE_CHECKING:
    from wireplay_nodes.running.heap import Heap
    from wireplay_nodes.running.runtime import Runtime

Numbers = NDArray[np.int64]

MOST_BYTES = 1 << 30  # while its table doubles, the process holds twice as much
_TOO_LARGE = f"the game's strings, lists and maps cannot take more than {MOST_BYTES >> 30} GiB"
_BYTES = {"handles": 64, "words": 8, "chars": 4, "items": 0}
# At least this much may be made between two collections; with more alive, as much again.
_LEAST_ALLOWANCE = {"handles": 1 << 16, "words": 1 << 19, "chars": 1 << 21, "items": 1 << 20}
_URGENT = 4  # times the allowance
# For `owed_below`: only when no graph is running, or at any safepoint.
_AT_THE_TOP, _ANYWHERE = 1, 1 << 62
_FEWEST_GRAVES = 1024
_BYTES_WORTH_SPARING = 1 << 16
# A Python list grows unseen, so a scene also collects after so many frames; a large heap, later.
_LONGEST_REST, _HANDLES_FOR_A_FRAME = 256, 16


class Collector:
    def __init__(self, runtime: Runtime, heap: Heap) -> None:
        self._heap, self._room, self._tables = heap, runtime.machine.room, runtime.tables
        self._functions = runtime.functions
        self._rows = self._tables["heap"]
        self.roots: dict[Column, str] = {}  # each with its table's name
        self.pinned = {NONE, EMPTY_TEXT}
        self._frames_at_rest = 0  # since the last collection
        self._births_then = 0  # how many values had been made by the last collection
        self._room.births[0] = _AT_THE_TOP
        self._room.words_top[0] = self._room.words_limit[0] = 1  # so that no entry begins at 0
        self._handles_top = EMPTY_TEXT + 1
        self._unused = np.zeros(0, np.int64)  # the free rows that are not on the stack yet
        self._alive = dict.fromkeys(_BYTES, 0)
        self._granted = dict.fromkeys(_BYTES, 0)  # since the last collection
        self._allowance = dict(_LEAST_ALLOWANCE)
        self._portion = {what: least >> 10 for what, least in _LEAST_ALLOWANCE.items()}
        self._most_graves = _FEWEST_GRAVES
        self._rows.extent = self._handles_in_use
        self._tables["words"].extent = lambda: self._room.words_top[0]
        self._tables["chars"].extent = lambda: self._room.chars_top[0]

    def _column(self, name: str) -> Numbers:
        return self._rows.columns[name].array

    # Room

    def _grant(self, what: str, needed: int) -> int:
        allowance, before = self._allowance[what], self._granted[what]
        self._portion[what] = min(self._portion[what] * 2, allowance // 8)
        amount = max(needed, self._portion[what])
        in_use = sum((self._alive[it] + self._granted[it]) * size for it, size in _BYTES.items())
        if in_use + amount * _BYTES[what] > MOST_BYTES:
            self._room.owed_below[0] = _ANYWHERE
            raise RunFailure(Cause.TOO_LARGE, _TOO_LARGE)
        self._granted[what] += amount
        if before + amount > allowance * _URGENT or in_use > MOST_BYTES // 2 > self._bytes_alive():
            self._room.owed_below[0] = _ANYWHERE
        elif before + amount > allowance:
            self._room.owed_below[0] = self._room.owed_below[0] or _AT_THE_TOP
        return amount

    def _bytes_alive(self) -> int:
        return sum(self._alive[what] * size for what, size in _BYTES.items())

    def charge(self, items: int) -> None:
        """Counts the items of Python's own strings and lists towards the next collection."""
        self._granted["items"] += items
        if self._granted["items"] > self._allowance["items"]:
            self._room.owed_below[0] = _ANYWHERE

    def add_handles(self) -> None:
        count = self._grant("handles", 1)
        rows, self._unused = self._unused[:count], self._unused[count:]
        if not len(rows):
            rows = np.arange(self._handles_top, self._handles_top + count)
            self._handles_top += count
            self._rows.reserve(self._handles_top)
        self._granted["handles"] -= count - len(rows)
        self._column("free")[: len(rows)] = rows[::-1]
        self._room.free_count[0] = len(rows)

    def add_pinned_handle(self) -> int:
        self.pinned.add(handle := self._handles_top)
        self._handles_top += 1
        self._rows.reserve(self._handles_top)
        return handle

    def add_words(self, count: int) -> None:
        self._room.words_limit[0] += self._grant("words", count)
        self._tables["words"].reserve(self._room.words_limit[0])

    def add_chars(self, count: int) -> None:
        self._room.chars_limit[0] += self._grant("chars", count)
        self._tables["chars"].reserve(self._room.chars_limit[0])

    # Checkpoints

    def _handles_in_use(self) -> int:
        taken = np.flatnonzero(self._column("layout")[: self._handles_top])
        return max(int(taken[-1]) + 1, self._room.free_count[0])

    def keep(self) -> Any:
        """Its state, for a checkpoint. If there may be much garbage, that is collected first."""
        if sum(self._granted[what] * size for what, size in _BYTES.items()) > _BYTES_WORTH_SPARING:
            self.collect_since(0)
        accounts = self._alive, self._granted, self._allowance, self._portion
        return self._unused, self._handles_top, self._births_then, [dict(each) for each in accounts]

    def put_back(self, kept: Any) -> None:
        unused, top_then, self._births_then, accounts = kept
        # The rows that were added since are free again, or each restore would leave some behind.
        added = np.setdiff1d(np.arange(top_then, self._handles_top), list(self.pinned), True)
        self._unused = np.concatenate([unused, added])
        self._alive, self._granted, self._allowance, self._portion = map(dict, accounts)

    # Collecting

    def between_frames(self) -> None:
        tables = self._heap.flattener.grave_tables
        has_many_graves = tables and self._count_graves() > self._most_graves
        self._frames_at_rest += 1
        is_late = (
            self._frames_at_rest > _LONGEST_REST + self._alive["handles"] // _HANDLES_FOR_A_FRAME
            and self._room.births[0] != self._births_then
        )
        if (self._room.owed_below[0] or has_many_graves or is_late) and not self._heap.floor:
            self.collect_since(0)

    def _count_graves(self) -> int:
        count = 0
        for table in self._heap.flattener.grave_tables.values():
            count += len(table.graves or ())
        return count

    def collect(self, births: int) -> None:
        """Machine code calls this at a safepoint, with its live handles in the exchange."""
        self.collect_since(births)
        if held := self._tables[EXCHANGE].columns.get("object"):
            held.array[:] = NONE

    def collect_since(self, births: int) -> None:
        """Frees the unreachable values that were made after the first `births`."""
        self._frames_at_rest, self._births_then = 0, self._room.births[0]
        layouts = self._column("layout")[: self._handles_top]
        is_kept = np.zeros(len(layouts), bool)
        roots = self._root_handles()
        self._mark(is_kept, roots)
        is_old = (self._column("born")[: len(layouts)] <= births) & (layouts != FREE)
        doubtful = np.flatnonzero(is_old & ~is_kept)
        self._mark(is_kept, doubtful)
        values = self._heap.values
        in_python = np.fromiter(values, np.int64, len(values))
        for handle in in_python[~is_kept[in_python]].tolist():
            self._heap.forget(handle)
        layouts[~is_kept] = FREE
        self._unused, self._room.free_count[0] = np.flatnonzero(~is_kept), 0
        kept = np.flatnonzero(is_kept)
        self._pack_chars(kept[layouts[kept] == TEXT])
        self._pack_words(kept[layouts[kept] > TEXT])
        self._forget_graves(kept)
        self._alive |= {"handles": len(kept), "items": self._items_in_python(kept)}
        self._granted = dict.fromkeys(_BYTES, 0)
        self._allowance = {it: max(self._alive[it], _LEAST_ALLOWANCE[it]) for it in _BYTES}
        self._allowance["handles"] += len(roots) // 4
        self._room.owed_below[0] = births if self._is_much(doubtful) else 0

    def _is_much(self, handles: Numbers) -> bool:
        """Whether so much was too old to free that the calling function should collect too."""
        if not len(handles):
            return False
        size = self._items_in_python(handles) + int(self._column("length")[handles].sum())
        return size > _LEAST_ALLOWANCE["words"] or len(handles) > _LEAST_ALLOWANCE["handles"]

    def _items_in_python(self, handles: Numbers) -> int:
        handles = handles[self._column("layout")[handles] == IN_PYTHON]
        values = map(self._heap.values.get, handles.tolist())
        return sum(map(self._heap.weight_of, values))

    def _root_handles(self) -> Numbers:
        is_unused = self._tables[Frames.table].columns["function"].array == 0
        for column, table in self.roots.items():
            if table == Frames.table:
                column.array[is_unused] = NONE
        pinned = np.array([*self.pinned, *self._heap.lent], np.int64)
        return np.concatenate([pinned, *[column.array for column in self.roots]])

    def _mark(self, is_kept: NDArray[np.bool_], reached: Numbers) -> None:
        while len(reached := reached[~is_kept[reached]]):
            is_kept[reached] = True
            # Not `np.unique`, whose first call takes 20 ms to import more of NumPy.
            holders = np.sort(reached[self._column("layout")[reached] > TEXT])
            holders = holders[np.diff(holders, prepend=-1) != 0]
            held = self._words_of(holders, lambda it: it.lanes[0].kind == "object")
            reached = np.concatenate([reached[:0], *held])

    def _by_layout(self, handles: Numbers) -> list[tuple[types.Type, Numbers]]:
        layouts, known = self._column("layout")[handles], self._heap.flattener.layouts
        present = np.flatnonzero(np.bincount(layouts)).tolist()
        return [(known[it], handles[layouts == it]) for it in present if it > TEXT]

    def _words_of(self, handles: Numbers, is_wanted: Any) -> list[Numbers]:
        """Those lanes of the items of flat lists and maps whose type `is_wanted`."""
        words, found = self._tables["words"].columns["word"].array, []
        for kind, members in self._by_layout(handles):
            lanes = lanes_of_layout(kind)
            if wanted := [offset for offset, part in enumerate(lanes) if is_wanted(part)]:
                starts, counts = self._column("start")[members], self._column("length")[members]
                if isinstance(kind, types.MapOf):
                    starts = starts + 2 * self._column("capacity")[members]
                    counts = self._column("extra")[members]
                items = _ranges(starts, counts, len(lanes))
                found += [words[items + offset] for offset in wanted]
        return found

    def _pack_words(self, handles: Numbers) -> None:
        sizes = np.zeros(self._handles_top, np.int64)
        for kind, members in self._by_layout(handles):
            each = len(lanes_of_layout(kind)) + 2 * isinstance(kind, types.MapOf)
            sizes[members] = self._column("capacity")[members] * each
        starts = self._column("start")
        handles = handles[np.argsort(starts[handles], kind="stable")]
        starts[handles], top = self._slide(starts[handles], sizes[handles], of_chars=False)
        self._room.words_top[0] = self._room.words_limit[0] = self._alive["words"] = top

    def _pack_chars(self, handles: Numbers) -> None:
        """Strings that share chars go on sharing them."""
        column = self._column("start")
        handles = handles[np.argsort(column[handles], kind="stable")]
        starts = column[handles]
        reach = np.maximum.accumulate(starts + self._column("length")[handles])
        is_first = np.concatenate(([True], starts[1:] >= reach[:-1]))
        firsts, stretch = starts[is_first], np.cumsum(is_first) - 1
        lengths = reach[np.concatenate((is_first[1:], [True]))] - firsts
        moved, top = self._slide(firsts, lengths, of_chars=True)
        column[handles], self._column("capacity")[handles] = starts + (moved - firsts)[stretch], 0
        self._room.chars_top[0] = self._room.chars_limit[0] = self._alive["chars"] = top

    def _slide(self, starts: Numbers, sizes: Numbers, of_chars: bool) -> tuple[Numbers, int]:
        """Closes the gaps between stretches, in order. Gives their new starts, and their end."""
        table, first = self._tables[Stretches.table], int(not of_chars)
        if (core := self._functions.core) is not None:  # or nothing is flat
            table.reserve(len(starts))
            table.columns["start"].array[: len(starts)] = starts
            table.columns["size"].array[: len(starts)] = sizes
            core.enter(core.slide, len(starts), first, of_chars)
        return first + np.cumsum(sizes) - sizes, first + int(sizes.sum())

    def _forget_graves(self, kept: Numbers) -> None:
        for name, table in self._heap.flattener.grave_tables.items():
            if table.graves:
                held = self._words_of(kept, lambda it, name=name: getattr(it, "table", "") == name)
                visited = {handle for words in held for handle in words.tolist()}
                table.graves = {at: owner for at, owner in table.graves.items() if at in visited}
        self._most_graves = _FEWEST_GRAVES + 2 * self._count_graves() + len(kept) // 4


def _ranges(starts: Numbers, counts: Numbers, step: int = 1) -> Numbers:
    """All of `range(start, start + count * step, step)`, for each pair in turn."""
    before = np.cumsum(counts) - counts
    return np.repeat(starts - before * step, counts) + np.arange(int(counts.sum())) * step

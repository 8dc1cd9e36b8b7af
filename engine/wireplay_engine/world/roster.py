"""A set in a fixed order, kept in columns so that machine code can walk and change it."""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from wireplay_engine.world.columns import Tables

_COLUMNS = ("member", "order", "first", "end", "count", "room")
_FEWEST_TO_COMPACT = 8


class Roster:
    """The rows from `first` up to `end` of the column `member` hold `count` members, and zeros.

    Leaving only makes a gap, so joining and leaving do not depend on the roster's size.
    """

    def __init__(self, tables: Tables, name: str) -> None:
        self._table = table = tables[name]
        self.table_name, table.is_state = name, False
        self._members, self._orders, self._first, self._end, self._count, self._room = (
            table.column(it, "int") for it in _COLUMNS
        )
        self._first.cells[0] = self._end.cells[0] = 1
        self._orders.cells[0] = -1

    def add(self, order: int, member: int) -> None:
        end, orders = self._end.cells[0], self._orders.cells
        row = end if order > orders[end - 1] else bisect_left(orders, order, 1, end)
        if row == end or orders[row] != order:
            self._table.reserve(end + 1)
            orders = self._orders.cells
            if row < end:
                for cells in (self._members.cells, orders):
                    cells[row + 1 : end + 1] = cells[row:end]
            orders[row], self._end.cells[0] = order, end + 1
            self._room.cells[0] = self._table.capacity
        self._members.cells[row] = member
        self._count.cells[0] += 1
        if row < self._first.cells[0]:
            self._first.cells[0] = row

    def remove(self, order: int) -> None:
        self._members.cells[bisect_left(self._orders.cells, order, 1, self._end.cells[0])] = 0
        self._count.cells[0] -= 1
        self.tidy()

    def tidy(self) -> None:
        """After members have left."""
        cells, count, end = self._members.cells, self._count.cells[0], self._end.cells[0]
        if end > 2 * count + _FEWEST_TO_COMPACT:
            rows = np.flatnonzero(self._members.array[:end])
            for column in (self._members, self._orders):
                column.array[1 : count + 1] = column.array[rows]
            self._first.cells[0], self._end.cells[0] = 1, count + 1
            return
        first = self._first.cells[0]
        while first < end and not cells[first]:
            first += 1
        self._first.cells[0] = first

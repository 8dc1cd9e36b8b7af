"""A set in a fixed order, kept in columns so that machine code can walk it."""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from wireplay_engine.world.columns import Table

_FEWEST_TO_COMPACT = 8


class Roster:
    """The rows from `first` up to `end` of the column `member` hold `count` members, and zeros.

    Leaving only makes a gap, so joining and leaving do not depend on the roster's size.
    """

    def __init__(self, table: Table) -> None:
        self._table, table.is_state = table, False
        self._members, self._first, self._end, self._count = (
            table.column(name, "int") for name in ("member", "first", "end", "count")
        )
        self._orders = [-1]  # by row
        self._first.cells[0] = self._end.cells[0] = 1

    def add(self, order: int, member: int) -> None:
        orders = self._orders
        row = len(orders) if order > orders[-1] else bisect_left(orders, order)
        if row == len(orders) or orders[row] != order:
            orders.insert(row, order)
            self._table.reserve(len(orders))
            cells = self._members.cells
            cells[row + 1 : len(orders)] = cells[row : len(orders) - 1]
            self._end.cells[0] = len(orders)
        self._members.cells[row] = member
        self._count.cells[0] += 1
        if row < self._first.cells[0]:
            self._first.cells[0] = row

    def remove(self, order: int) -> None:
        cells, orders = self._members.cells, self._orders
        cells[bisect_left(orders, order)] = 0
        self._count.cells[0] = count = self._count.cells[0] - 1
        if len(orders) > 2 * count + _FEWEST_TO_COMPACT:
            rows = np.flatnonzero(self._members.array[: len(orders)])
            self._members.array[1 : count + 1] = self._members.array[rows]
            orders[1:] = [orders[row] for row in rows.tolist()]
            self._first.cells[0], self._end.cells[0] = 1, count + 1
        first = self._first.cells[0]
        while first < len(orders) and not cells[first]:
            first += 1
        self._first.cells[0] = first

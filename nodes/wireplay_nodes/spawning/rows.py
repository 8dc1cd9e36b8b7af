"""Builds, in the IR, what the engine's tables, rosters and schedules do in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wireplay_engine.scene import schedule
from wireplay_engine.world import columns
from wireplay_engine.world.columns import FREE, LAST_ROW, LEDGER, RELEASED, ROOM, SERIAL
from wireplay_engine.world.roster import Roster
from wireplay_graphs import types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import call_host, known
from wireplay_graphs.ir.values import Mutable, Value, break_if, constant, load, store, when


class Cells:
    """One table's cells, with Python's numbers allowed for rows and values."""

    def __init__(self, builder: Builder, table: str) -> None:
        self.builder, self.table = builder, table
        self._zero = constant(builder, 0)

    def get(self, name: str, row: Any = 0, kind: types.Kind = "int") -> Value:
        return load(self.builder, Column(self.table, name, kind), self._zero.like(row))

    def set(self, name: str, row: Any, value: Any) -> None:
        value = self._zero.like(value)
        store(Column(self.table, name, value.lane.kind), self._zero.like(row), value)

    def add(self, name: str, amount: int | Value) -> Value:
        """Adds to the column's row 0, and gives the sum."""
        self.set(name, 0, total := self.get(name).plus(amount))
        return total

    def rarely(self, method: Callable[..., None], owner: object, *arguments: Value) -> None:
        call_host(method, types.NOTHING, known(self.builder, owner), *arguments, is_rare=True)


def allocate(cells: Cells, table: columns.Table) -> tuple[Value, Value]:
    """Gives the row and its handle."""
    table.open_ledger()
    height = cells.get(FREE)
    row = Mutable(cells.get(FREE, height))
    with when(height != 0):
        cells.set(FREE, 0, height.minus(1))
    with cells.builder.otherwise():
        row.set(cells.get(LEDGER, LAST_ROW).plus(1))
        with when(row.get() >= cells.get(LEDGER, ROOM)):
            cells.rarely(columns.Table.make_room, table)
        cells.set(LEDGER, LAST_ROW, row.get())
    taken, former = row.get(), cells.get(LEDGER, SERIAL)
    last = columns.SERIAL_MASK - columns.ROW_MASK
    serial = (former == last).select(-columns.SERIAL_STEP, former).plus(columns.SERIAL_STEP)
    cells.set(LEDGER, SERIAL, serial)
    cells.set("handle", taken, handle := serial.plus(taken))
    return taken, handle


def release(cells: Cells, row: Value) -> None:
    cells.set("handle", row, 0)
    cells.set(RELEASED, cells.add(RELEASED, 1), row)


def _index_of(cells: Cells, order: Value, first: Any, end: Value) -> Value:
    """As `bisect_left` gives it."""
    low, high = Mutable(order.like(first)), Mutable(end)
    with cells.builder.loop():
        break_if(low.get() >= high.get())
        middle = low.get().plus(high.get()).apply("shift_right", 1)
        is_later = cells.get("order", middle) < order
        low.set(is_later.select(middle.plus(1), low.get()))
        high.set(is_later.select(high.get(), middle))
    return low.get()


def enrol(builder: Builder, roster: Roster, order: Value, member: Value) -> None:
    cells = Cells(builder, roster.table_name)
    end = cells.get("end")
    with when((end < cells.get("room")) & (order > cells.get("order", end.minus(1)))):
        cells.set("order", end, order)
        cells.set("member", end, member)
        cells.set("end", 0, end.plus(1))
        cells.add("count", 1)
    with builder.otherwise():
        cells.rarely(Roster.add, roster, order, member)


def strike_off(builder: Builder, roster: Roster, order: Value) -> None:
    """The roster is tidied at the delete point."""
    cells = Cells(builder, roster.table_name)
    cells.set("member", _index_of(cells, order, 1, cells.get("end")), 0)
    cells.add("count", -1)


def vacate(builder: Builder, callback: str, order: Value) -> None:
    """Empties a component's slot in an update set, if that has been laid."""
    slots, orders = schedule.table_names(callback)
    cells = Cells(builder, orders)
    index = _index_of(cells, order, 0, count := cells.get("count"))
    with when(index < count), when(cells.get("order", index) == order):
        code = index.like(schedule.VACANT_CODE)
        store(Column(slots, "part", "char"), index.times(schedule.PARTS), code)
        cells.add("vacancies", 1)

"""The slots of an update set, in creation order.

Leaving only marks a slot vacant, and new slots are laid between passes, so nothing moves under a
running pass and toggling does not depend on the set's size.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.world.columns import Tables

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component

VACANT_CODE, COMPONENT_CODE = 0, 1
PARTS = 3  # of a slot in the table
_MOST_SINGLE_INSERTS = 64


class Slot:
    __slots__ = ("component", "next", "object_row", "order", "row", "runner")

    component: Component
    next: Slot
    object_row: int
    order: int
    row: int
    runner: Runner


class Runner:
    """`run(slot, stop)` runs that slot, and the next ones while they have this runner.

    It returns the first slot that it did not run, at the latest `stop`; that may be the one it
    was given, if that has a new runner. `code` stands for the runner in `Schedule.table`.
    """

    __slots__ = ("code", "run")

    def __init__(self, code: int, run: Callable[[Slot, Slot], Slot]) -> None:
        self.code = code
        self.run = run


def _skip_vacant(slot: Slot, stop: Slot) -> Slot:
    while slot.runner is VACANT and slot is not stop:
        slot = slot.next
    return slot


VACANT = Runner(VACANT_CODE, _skip_vacant)


def table_names(callback: str) -> tuple[str, str]:
    """One has the column `part`. The other has `order`, and in row 0 `count` and `vacancies`."""
    return f"slots of {callback}", f"order of {callback}"


class Schedule:
    """Slots in order: a linked list for Python, and `table` for machine code.

    Each row of the table has a slot's runner code, its row and its object's row. A component that
    exists only as rows has None in `slots`, and the linked list has a gap in its place.
    """

    def __init__(self, tables: Tables, callback: str) -> None:
        self.slots: list[Slot | None] = []
        self.end = _gap(1 << 62)
        self.has_gaps = False
        self._parts, self._index = (tables[name] for name in table_names(callback))
        self._parts.is_state = self._index.is_state = False
        self._part, self._order = (
            self._parts.column("part", "char"),
            self._index.column("order", "int"),
        )
        self._count, self._vacancies = (
            self._index.column(it, "int") for it in ("count", "vacancies")
        )
        self._fetch()

    def _fetch(self) -> None:
        self._room = min(self._index.capacity, self._parts.capacity // PARTS)
        self.table = self._part.array[: self._room * PARTS].reshape(-1, PARTS)
        self.address: int = self._part.address
        self._cells, self._orders = self._part.cells, self._order.cells
        self.vacancies = self._vacancies.cells  # in row 0

    def _resize(self, count: int) -> None:
        if count > self._room:
            self._index.reserve(count)
            self._parts.reserve(self._index.capacity * PARTS)
            self._fetch()
        self._count.cells[0] = count

    def index_of(self, slot: Slot) -> int:
        return bisect_left(self._orders, slot.order, 0, len(self.slots))

    def order_at(self, index: int) -> int:
        order: int = self._orders[index]
        return order

    def publish(self, slot: Slot, index: int) -> None:
        cells, start = self._cells, index * PARTS
        cells[start] = slot.runner.code
        cells[start + 1] = slot.row
        cells[start + 2] = slot.object_row

    def vacate(self, slot: Slot) -> None:
        slot.runner = VACANT
        del slot.component
        self._cells[bisect_left(self._orders, slot.order, 0, len(self.slots)) * PARTS] = VACANT_CODE
        self.vacancies[0] += 1

    def lay(self, arrivals: list[Slot]) -> None:
        """Adds slots, which come in order."""
        slots, between = self.slots, []
        self._resize(len(slots) + len(arrivals))
        orders = self._orders
        for slot in arrivals:
            index = len(slots)
            if not index or slot.order > orders[index - 1]:
                slots.append(slot)
                orders[index], slot.next = slot.order, self.end
                if index and (before := slots[index - 1]) is not None:
                    before.next = slot
                self.publish(slot, index)
            elif orders[index := self.index_of(slot)] == slot.order:
                self.vacancies[0] -= 1
                self._put(slot, index)
            else:
                between.append(slot)
        if len(between) > _MOST_SINGLE_INSERTS:
            for index, slot in enumerate(between, len(slots)):
                orders[index] = slot.order
                self.publish(slot, index)
            slots += between
            self._keep(0, np.argsort(self._order.array[: len(slots)], kind="stable"))
        else:
            for slot in between:
                self._insert(slot)
        self._count.cells[0] = len(slots)

    def lay_bare(self, orders: NDArray[np.int64], parts: NDArray[Any]) -> None:
        """Adds rows of the table, which come in order, for components that exist only as rows."""
        first, end = len(self.slots), len(self.slots) + len(orders)
        start = bisect_left(self._orders, int(orders[0]), 0, first)
        self._resize(end)
        self._order.array[first:end], self.table[first:end] = orders, parts
        self.slots += [None] * len(orders)
        self.has_gaps = True
        if start < first:
            self._keep(start, start + np.argsort(self._order.array[start:end], kind="stable"))
        else:
            self._link(first - 1)

    def adopt(self, slot: Slot) -> bool:
        """Gives a slot the place that its component had as rows, if it had one."""
        index = self.index_of(slot)
        if is_there := index < len(self.slots) and self._orders[index] == slot.order:
            self._put(slot, index)
        return is_there

    def _put(self, slot: Slot, index: int) -> None:
        self.slots[index] = slot
        self.publish(slot, index)
        self._link(index - 1)
        self._link(index)

    def _link(self, index: int) -> None:
        if index >= 0 and (slot := self.slots[index]) is not None:
            following = self.slots[index + 1] if index + 1 < len(self.slots) else self.end
            slot.next = following or _gap(slot.order + 1)

    def _insert(self, slot: Slot) -> None:
        index, count, cells = self.index_of(slot), len(self.slots), self._cells
        self.slots.insert(index, None)
        self._orders[index + 1 : count + 1] = self._orders[index:count]
        self._orders[index] = slot.order
        cells[(index + 1) * PARTS : (count + 1) * PARTS] = cells[index * PARTS : count * PARTS]
        self._put(slot, index)

    def drop_after(self, order: int) -> None:
        """After a restore, the vacant slots whose orders are to be given out again."""
        if self.slots and self._orders[len(self.slots) - 1] > order:
            self.compact()

    def compact(self) -> None:
        self._keep(0, np.flatnonzero(self.table[: len(self.slots), 0]))
        self.vacancies[0], self.has_gaps = 0, None in self.slots

    def _keep(self, start: int, indexes: Any) -> None:
        """From `start` on, it has only those."""
        end, slots, orders = start + len(indexes), self.slots, self._order.array
        self.table[start:end], orders[start:end] = self.table[indexes], orders[indexes]
        slots[start:] = [slots[index] for index in indexes.tolist()]
        self._count.cells[0] = end
        following: Slot | None = self.end
        for slot in reversed(slots[max(0, start - 1) :]):
            if slot is not None:
                slot.next = following or _gap(slot.order + 1)
            following = slot


def _gap(order: int) -> Slot:
    """Where a runner stops. `index_of` gives the next row of the table."""
    gap = Slot()
    gap.runner, gap.order = VACANT, order
    return gap


def run_in_python(schedule: Schedule) -> None:
    """The plain driver of a pass. Every component in it must have its Python object."""
    if schedule.has_gaps:
        schedule.compact()
    end = schedule.end
    slot = (schedule.slots and schedule.slots[0]) or end
    while slot is not end:
        slot = slot.runner.run(slot, end)

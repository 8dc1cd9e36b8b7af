"""The components that one per-frame callback runs for, in creation order.

Each member has a `Slot`. Leaving only marks the slot vacant, and new slots are laid between
passes, so nothing moves under a running pass and toggling does not depend on the set's size.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.scene import hooks
from wireplay_engine.scene.hooks import Action, Callback

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component

VACANT_CODE, COMPONENT_CODE = 0, 1
_MOST_SINGLE_INSERTS = 64
_FEWEST_TO_COMPACT = 64
_by_order = attrgetter("_order")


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


class Schedule:
    """Slots in order: a linked list for Python, and `table` for machine code.

    Each row of the table has a slot's runner code, its row and its object's row.
    """

    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self.orders: list[int] = []
        self.end = Slot()
        self.end.runner = VACANT
        self.end.order = 1 << 62
        self.vacancies = 0
        self._allocate(64)

    def _allocate(self, capacity: int) -> None:
        self.table = np.zeros((capacity, 3), np.int32)
        self.address: int = self.table.ctypes.data
        self._cells = self.table.reshape(-1).data

    def index_of(self, slot: Slot) -> int:
        return bisect_left(self.orders, slot.order)

    def publish(self, slot: Slot, index: int) -> None:
        cells, start = self._cells, index * 3
        cells[start] = slot.runner.code
        cells[start + 1] = slot.row
        cells[start + 2] = slot.object_row

    def vacate(self, slot: Slot) -> None:
        slot.runner = VACANT
        del slot.component
        self._cells[bisect_left(self.orders, slot.order) * 3] = VACANT_CODE
        self.vacancies += 1

    def lay(self, arrivals: list[Slot]) -> None:
        """Adds slots, which come in order."""
        slots, orders = self.slots, self.orders
        if len(slots) + len(arrivals) > len(self.table):
            old = self.table
            self._allocate(2 * (len(slots) + len(arrivals)))
            self.table[: len(old)] = old
        between = []
        for slot in arrivals:
            index = len(slots)
            if not orders or slot.order > orders[-1]:
                slots.append(slot)
                orders.append(slot.order)
                slot.next = self.end
            elif orders[index := bisect_left(orders, slot.order)] == slot.order:
                slot.next, slots[index] = slots[index].next, slot
                self.vacancies -= 1
            else:
                between.append(slot)
                continue
            if index:
                slots[index - 1].next = slot
            self.publish(slot, index)
        if len(between) > _MOST_SINGLE_INSERTS:
            self._merge(between)
        else:
            for slot in between:
                self._insert(slot)

    def _insert(self, slot: Slot) -> None:
        index, count = self.index_of(slot), len(self.slots)
        slot.next = self.slots[index]
        if index:
            self.slots[index - 1].next = slot
        self.slots.insert(index, slot)
        self.orders.insert(index, slot.order)
        self._cells[index * 3 + 3 : count * 3 + 3] = self._cells[index * 3 : count * 3]
        self.publish(slot, index)

    def _merge(self, arrivals: list[Slot]) -> None:
        for index, slot in enumerate(arrivals, len(self.slots)):
            self.publish(slot, index)
        self.slots += arrivals
        self.orders += [slot.order for slot in arrivals]
        self._keep(np.argsort(self.orders, kind="stable"))

    def compact(self) -> None:
        self._keep(np.flatnonzero(self.table[: len(self.slots), 0]))
        self.vacancies = 0

    def _keep(self, indexes: Any) -> None:
        self.table[: len(indexes)] = self.table[indexes]
        old = self.slots
        self.slots = slots = [old[index] for index in indexes.tolist()]
        self.orders = [slot.order for slot in slots]
        following = self.end
        for slot in reversed(slots):
            slot.next = following
            following = slot


class UpdateSet:
    """Read-only for games: `in`, `len` and iteration."""

    def __init__(self, callback: Callback) -> None:
        self._callback = callback
        self._starts_owed = callback in (hooks.UPDATE, hooks.FIXED_UPDATE)
        self._members: dict[Component, Slot | None] = {}
        self._arrivals: dict[Component, None] = {}
        self._left_in_pass: dict[Component, Slot] | None = None
        self._schedule = Schedule()
        self._one_by_one = Runner(COMPONENT_CODE, self._run_components)
        self._method_arguments: tuple[Any, ...] = ()
        self._hook_arguments: tuple[Any, ...] = ()

    def __contains__(self, component: object) -> bool:
        return component in self._members

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Component]:
        return iter(sorted(self._members, key=_by_order))

    def _add(self, component: Component) -> None:
        """Makes it a member, or looks again at how a member runs."""
        slot = self._members.get(component)
        if slot is None and self._left_in_pass and component in self._left_in_pass:
            slot = self._left_in_pass.pop(component)
            self._schedule.vacancies -= 1
        self._members[component] = slot
        if slot is None:
            self._arrivals[component] = None
        else:
            self._assign(slot, component)
            self._schedule.publish(slot, self._schedule.index_of(slot))

    def _discard(self, component: Component) -> None:
        slot = self._members.pop(component, None)
        if slot is None:
            self._arrivals.pop(component, None)
            return
        self._schedule.vacate(slot)
        if self._left_in_pass is not None:
            self._left_in_pass[component] = slot

    def _sleep(self, component: Component) -> None:
        """It stays a member, but costs nothing until it is added again."""
        if component in self._members and not component._gate.methods & self._callback.bit:
            self._discard(component)
            self._members[component] = None

    def _assign(self, slot: Slot, component: Component) -> None:
        slot.component = component
        slot.row = 0
        slot.object_row = component.game_object._row
        runner = None
        callback = self._callback
        if component._started and not component._gate.methods & callback.bit:
            action = component._hooks.values[callback.hook]
            if isinstance(action, Action):
                runner = action.runner_for(slot, callback.hook)
        slot.runner = runner or self._one_by_one

    def _open(self) -> None:
        schedule = self._schedule
        if schedule.vacancies > max(_FEWEST_TO_COMPACT, len(schedule.slots) // 2):
            schedule.compact()
        if self._arrivals:
            arrivals = []
            for component in sorted(self._arrivals, key=_by_order):
                self._members[component] = slot = Slot()
                slot.order = component._order
                self._assign(slot, component)
                arrivals.append(slot)
            self._arrivals.clear()
            schedule.lay(arrivals)

    def _run(self, driver: Callable[[Schedule], None], *arguments: Any) -> None:
        """One pass. `arguments` go to the methods; only the render hook gets them too."""
        if self._left_in_pass is not None:
            raise RuntimeError(f"a {self._callback.name} pass cannot start inside another")
        self._open()
        self._set_arguments(arguments)
        self._left_in_pass = {}
        try:
            driver(self._schedule)
        finally:
            self._left_in_pass = None

    def _run_only(self, components: Iterable[Component], *arguments: Any) -> None:
        self._set_arguments(arguments)
        for component in [each for each in components if each in self._members]:
            if component._active:
                self._run_component(component)

    def _set_arguments(self, arguments: tuple[Any, ...]) -> None:
        self._method_arguments = arguments
        self._hook_arguments = arguments if self._callback is hooks.RENDER else ()

    def _run_components(self, slot: Slot, stop: Slot) -> Slot:
        runner, callback = self._one_by_one, self._callback
        while True:
            component = slot.component
            if not slot.row and not component._gate.methods & callback.bit:
                # If it had not started when its slot was laid, its action may now take over.
                self._start_if_owed(component)
                if slot.runner is runner and component._started:
                    self._assign_again(slot)
                if slot.runner is not runner:
                    return slot
            self._run_component(component)
            slot = slot.next
            if slot.runner is not runner or slot is stop:
                return slot

    def _assign_again(self, slot: Slot) -> None:
        if isinstance(slot.component._hooks.values.get(self._callback.hook), Action):
            self._add(slot.component)

    def _start_if_owed(self, component: Component) -> None:
        if not component._started and self._starts_owed and component._told_enabled:
            component._start()

    def _run_component(self, component: Component) -> None:
        if not component._started:
            self._start_if_owed(component)
            if not component._started or not component._active:
                return
        callback, gate = self._callback, component._gate
        if gate.methods & callback.bit:
            try:
                getattr(component, callback.method)(*self._method_arguments)
            except Exception as error:
                component.scene.report(error, component, callback.method)
        if component._hooks.bits & gate.hooks & callback.bit and component._active:
            component._run_hook(callback.hook, self._hook_arguments)


def run_in_python(schedule: Schedule) -> None:
    """The plain driver of a pass."""
    end = schedule.end
    slot = schedule.slots[0] if schedule.slots else end
    while slot is not end:
        slot = slot.runner.run(slot, end)

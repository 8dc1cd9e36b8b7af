"""The components that one per-frame callback runs for, in creation order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene import hooks
from wireplay_engine.scene.hooks import Action, Callback
from wireplay_engine.scene.schedule import COMPONENT_CODE, Runner, Schedule, Slot
from wireplay_engine.world.columns import Tables

if TYPE_CHECKING:
    from wireplay_engine.scene.bare import BareObjects
    from wireplay_engine.scene.component import Component

_FEWEST_TO_COMPACT = 64
_by_order = attrgetter("_order")


class UpdateSet:
    """Read-only for games: `in`, `len` and iteration."""

    def __init__(self, callback: Callback, tables: Tables) -> None:
        self.callback = callback
        self.starts_owed = callback in (hooks.UPDATE, hooks.FIXED_UPDATE)
        self._members: dict[Component, Slot | None] = {}
        self._arrivals: dict[Component, None] = {}
        self.left_in_pass: dict[Component, Slot] | None = None
        self.schedule = Schedule(tables, callback.name)
        self.bare: BareObjects | None = None  # if some of those may belong here
        self.one_by_one = Runner(COMPONENT_CODE, self._run_components)
        self._method_arguments: tuple[Any, ...] = ()
        self.hook_arguments: tuple[Any, ...] = ()

    def __contains__(self, component: object) -> bool:
        return component in self._members

    def __len__(self) -> int:
        return len(self._everyone())

    def __iter__(self) -> Iterator[Component]:
        return iter(sorted(self._everyone(), key=_by_order))

    def _everyone(self) -> dict[Component, Slot | None]:
        if self.bare is not None:
            self.bare.wake_all()
        return self._members

    def adopt(self, component: Component) -> None:
        """Makes it a member, in the slot that it had while it existed only as rows."""
        slot = Slot()
        slot.order = component._order
        self._assign(slot, component)
        if self.schedule.adopt(slot):
            self._members[component] = slot
        else:
            self.add(component)

    def add(self, component: Component) -> None:
        """Makes it a member, or looks again at how a member runs."""
        slot = self._members.get(component)
        if slot is None and self.left_in_pass and component in self.left_in_pass:
            slot = self.left_in_pass.pop(component)
            self.schedule.vacancies[0] -= 1
        self._members[component] = slot
        if slot is None:
            self._arrivals[component] = None
        else:
            self._assign(slot, component)
            self.schedule.publish(slot, self.schedule.index_of(slot))

    def _discard(self, component: Component) -> None:
        slot = self._members.pop(component, None)
        if slot is None:
            self._arrivals.pop(component, None)
            return
        self.schedule.vacate(slot)
        if self.left_in_pass is not None:
            self.left_in_pass[component] = slot

    def put_to_sleep(self, component: Component) -> None:
        """The component stays a member, but costs nothing until it is added again."""
        if component in self._members and not component._gate.methods & self.callback.bit:
            self._discard(component)
            self._members[component] = None

    def _assign(self, slot: Slot, component: Component) -> None:
        slot.component = component
        slot.row = 0
        slot.object_row = component.game_object._row
        runner = None
        callback = self.callback
        if component._started and not component._gate.methods & callback.bit:
            action = component._hooks.values[callback.hook]
            if isinstance(action, Action):
                runner = action.runner_for(slot, callback.hook)
        slot.runner = runner or self.one_by_one

    def lay_arrivals(self) -> None:
        schedule = self.schedule
        if schedule.vacancies[0] > max(_FEWEST_TO_COMPACT, len(schedule.slots) // 2):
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
        if self.bare is not None:
            self.bare.lay(self)

    def _run(self, driver: Callable[[Schedule], None], *arguments: Any) -> None:
        """One pass. `arguments` go to the methods; only the render hook gets them too."""
        if self.left_in_pass is not None:
            raise RuntimeError(f"a {self.callback.name} pass cannot start inside another")
        self.lay_arrivals()
        self._set_arguments(arguments)
        self.left_in_pass = {}
        try:
            driver(self.schedule)
        finally:
            self.left_in_pass = None

    def _run_only(self, components: Iterable[Component], *arguments: Any) -> None:
        self._set_arguments(arguments)
        for component in [each for each in components if each in self._members]:
            if component._active:
                self._run_component(component)

    def _set_arguments(self, arguments: tuple[Any, ...]) -> None:
        self._method_arguments = arguments
        self.hook_arguments = arguments if self.callback is hooks.RENDER else ()

    def _run_components(self, slot: Slot, stop: Slot) -> Slot:
        runner, callback = self.one_by_one, self.callback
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
        if isinstance(slot.component._hooks.values.get(self.callback.hook), Action):
            self.add(slot.component)

    def _start_if_owed(self, component: Component) -> None:
        if not component._started and self.starts_owed and component._told_enabled:
            component._start()

    def _run_component(self, component: Component) -> None:
        if not component._started:
            self._start_if_owed(component)
            if not component._started or not component._active:
                return
        callback, gate = self.callback, component._gate
        if gate.methods & callback.bit:
            try:
                getattr(component, callback.method)(*self._method_arguments)
            except Exception as error:
                component.scene.report(error, component, callback.method)
        if component._hooks.bits & gate.hooks & callback.bit and component._active:
            component._run_hook(callback.hook, self.hook_arguments)

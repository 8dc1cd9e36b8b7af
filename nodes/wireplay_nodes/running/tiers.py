"""Moves each program of a scene to machine code, and walks an update set through both tiers."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.scenes import stop_bare_spawning
from wireplay_engine.scene.schedule import VACANT, Schedule, run_in_python
from wireplay_graphs.ir.code import Function
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.compiling import CORE, NativeModule, has_machine_code
from wireplay_nodes.running.functions import Entrance, Export
from wireplay_nodes.running.linking import LinkedModule

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime

# A scene that is over sooner than this, as most in a test are, is not worth compiling for.
_WARM_UP_SECONDS = 0.25
_INSTALLING_SECONDS = 0.001  # in one frame


class Linked:
    """One program in one scene."""

    def __init__(self, runtime: Runtime, compiled: Compiled) -> None:
        self.compiled, program = compiled, compiled.program
        self.python = python = LinkedModule(runtime, compiled.python)
        self.exports: dict[Function, Export] = {
            each: runtime.functions.export(each, program.unit.model.file, python[each])
            for each in program.functions
            if each.is_exported
        }
        self.entrances: dict[Function, Entrance] = {}
        self.is_put_off = False  # its machine code is not ordered until it runs again
        self._callables = runtime.functions.callables

    @property
    def is_native(self) -> bool:
        return all(export.native for export in self.exports.values())

    def __getitem__(self, function: Function) -> Callable[..., Any]:
        """An exported function, on its present tier."""
        callee: Callable[..., Any] = self._callables[self.exports[function].number]
        return callee


class Tiers:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._scene, self._functions = runtime, runtime.scene, runtime.functions
        self.linked: dict[Compiled, Linked] = {}
        self._awaited: list[Linked] = []
        self._compiles_at = perf_counter() + _WARM_UP_SECONDS
        self._is_held_back: Callable[[Compiled], bool] | None = None
        self.has_machine_code = self._scene.tier != "python" and has_machine_code()
        self.is_all_in_python = True
        self.spawned_by_python: dict[str, str] = {}  # why, by the prefab's path
        self._scene.driver = self._run_pass
        # For a bare component that is yet to start. Gives the slot to go on from.
        self.take_bare_turn: Callable[[Schedule, int], int] = lambda _, index: index + 1

    def link(self, compiled: Compiled, may_run_once: bool = False) -> Linked:
        if compiled not in self.linked:
            linked = self.linked[compiled] = Linked(self._runtime, compiled)
            if self.has_machine_code and linked.exports and not compiled.stays_in_python:
                if self._scene.tier == "native":
                    compiled.whole.settle()
                if compiled.whole.is_settled:
                    self._install(linked)
                elif may_run_once and not any(it.waits for it in compiled.program.functions):
                    linked.is_put_off = True
                else:
                    self._awaited.append(linked)
        self._runtime.retiring.recall(self.linked[compiled])
        return self.linked[compiled]

    def note_second_run(self, linked: Linked) -> None:
        linked.is_put_off = False
        self._awaited.append(linked)

    def unlink(self, linked: Linked) -> None:
        """For a program that nothing in this scene can reach any more."""
        compiled, core = linked.compiled, self._functions.core
        del self.linked[compiled]
        if linked in self._awaited:
            self._awaited.remove(linked)
        linked.python.close()
        self._functions.release(compiled.program.functions)
        self._runtime.taking_over.forget(compiled)
        for module in (compiled.whole.module, compiled.regions.module):
            if core is not None and module is not None:
                core.uninstall(module)

    def why_in_python(self, compiled: Compiled) -> str:
        if self._scene.tier == "python":
            return ""
        if not self.has_machine_code:
            return "llvmlite is not installed"
        if not self.may_be_native(compiled):
            return "it is being debugged"
        if compiled in self.linked and self.linked[compiled].is_put_off:
            return "it has run only once"
        return compiled.whole.why_not or "it is being compiled"

    def may_be_native(self, compiled: Compiled) -> bool:
        is_held_back = self._is_held_back is not None and self._is_held_back(compiled)
        return not (is_held_back or compiled.stays_in_python)

    def hold_back(
        self, test: Callable[[Compiled], bool] | None
    ) -> Callable[[Compiled], bool] | None:
        """Keeps those programs in Python, where a debugger can see them. Gives the former test."""
        former, self._is_held_back = self._is_held_back, test
        if test is not former:
            stop_bare_spawning(self._runtime.scene)
            self.is_all_in_python = True
            for linked in self.linked.values():
                self._switch(linked)
        return former

    def between_frames(self) -> None:
        if not self._awaited or (started := perf_counter()) < self._compiles_at:
            return
        # Another scene may have ordered some of them, so they can come in any order.
        if not all(it.compiled.whole.is_ordered for it in self._awaited):
            self._awaited.sort(key=lambda it: -len(self._runtime.tables[_table_of(it)]))
            for linked in self._awaited:
                linked.compiled.whole.order()
        for linked in [it for it in self._awaited if it.compiled.whole.is_settled]:
            self._awaited.remove(linked)
            self._install(linked)
            if perf_counter() > started + _INSTALLING_SECONDS:
                break

    def entrances_of(self, module: NativeModule) -> dict[Function, Entrance]:
        if self._functions.core is None:
            from wireplay_nodes.running.native import Core

            assert CORE.module is not None
            self._functions.core = Core(self._runtime, CORE.module)
            self._functions.publish_all()
        return self._functions.core.install(module)

    def _install(self, linked: Linked) -> None:
        if (module := linked.compiled.whole.module) is not None:
            linked.entrances = self.entrances_of(module)
            self._switch(linked)

    def _switch(self, linked: Linked) -> None:
        entrances = linked.entrances if self.may_be_native(linked.compiled) else {}
        self.is_all_in_python &= not entrances
        for function, export in linked.exports.items():
            export.native = entrances.get(function)
            self._functions.publish(export)

    def _run_pass(self, schedule: Schedule) -> None:
        self._runtime.enter(run_in_python if self.is_all_in_python else self._run_mixed, schedule)

    def _run_mixed(self, schedule: Schedule) -> None:
        core, is_native = self._functions.core, self._functions.is_native
        assert core is not None
        slots, end = schedule.slots, schedule.end
        index, count = 0, len(slots)
        while index < count:
            slot = slots[index]
            if slot is None or slot.runner is VACANT or is_native[slot.runner.code]:
                reached = core.run(core.drive, schedule.address, index, count)
                is_stuck = reached == index and slots[index] is None
                index = self.take_bare_turn(schedule, index) if is_stuck else reached
            else:
                following = slot.runner.run(slot, end)
                index = index + 1 if following is slot.next else schedule.index_of(following)


def _table_of(linked: Linked) -> str:
    return linked.compiled.program.unit.instance_type.table

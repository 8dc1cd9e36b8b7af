"""One graph in one scene: its table of instances, and the code that they run."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.inside.components import attachments_of, require_alive
from wireplay_engine.inside.objects import is_gone, row_of
from wireplay_engine.inside.scenes import stop_bare_spawning, wake_all
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.schedule import VACANT, Runner, Slot
from wireplay_engine.world.columns import Column
from wireplay_graphs import conversion
from wireplay_graphs.checking.unit import Event, Variable
from wireplay_graphs.ir import code
from wireplay_graphs.lowering import storage
from wireplay_graphs.lowering.entries import Entry
from wireplay_graphs.lowering.events import GRAPHS
from wireplay_graphs.registry import RootKind
from wireplay_nodes.running import failures
from wireplay_nodes.running.arguments import lanes_of_call
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.reloading import reload
from wireplay_nodes.running.tiers import Linked

if TYPE_CHECKING:
    from wireplay_engine.frames.shading import Shading
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.runtime import Runtime

_END = Slot()
_END.runner = VACANT


def _shading(loaded: Loaded, graph: Graph) -> Shading:
    from wireplay_nodes.running.shading import GraphShading

    return GraphShading(loaded, graph)


class Loaded:
    def __init__(self, runtime: Runtime, graph: Graph) -> None:
        self.runtime = runtime
        self.kind = kind = graph.kind
        self.table = runtime.tables[kind.table]
        self.row = runtime.tables[GRAPHS].allocate(self)
        self.members = runtime.column(storage.member(graph.unit))
        self.events: dict[str, Event] = {}
        self._funcs: dict[str, Linked] = {}
        self.active = runtime.column(storage.active(graph.unit))
        self.objects = runtime.column(kind.column("object", "int"))
        self.first = runtime.column(kind.first_on_object)
        self._programs: list[Linked] = []  # the present version's, retired at a reload
        self._link(graph)
        self.declare_globals()

    def declare_globals(self) -> None:
        self.has_its_globals = True
        self.runtime.globals.declare_those_of(self.linked)

    def go_back_to(self, graph: Graph | None) -> None:
        """Returns to the version that a checkpoint had. None means that it was not in use yet."""
        self.has_its_globals = graph is not None
        self._funcs.clear()  # as they may have had globals of their own
        if graph is None:
            self.runtime.forget_versions_of(self)
        elif graph is not self.graph:
            self._link(graph)

    def _link(self, graph: Graph) -> None:
        runtime, program = self.runtime, graph.program
        self.graph = graph
        if graph.pixel_root and not runtime.scene.headless:
            runtime.scene.services[View].shadings[self] = partial(_shading, self, graph)
        elif view := runtime.scene.services.get(View):
            view.shadings.pop(self, None)
        self.variables: dict[str, tuple[Variable, list[Column]]] = {}
        for name, (variable, columns) in program.variables.items():
            self.variables[name] = variable, [runtime.column(column) for column in columns]
            for column, stored in zip(columns, self.variables[name][1], strict=True):
                if repr(stored.default) != repr(default := runtime.default_of(column)):
                    self.table.set_default(stored, default)
        runtime.retiring.retire(self._programs)
        self.linked = linked = runtime.tiers.link(graph.compiled)
        self._programs = [linked]
        self.has_members, self.initialise = program.has_members, program.initialise
        for event in self.events.values():
            runtime.events.set_handler(self, event, 0)
        self.events = {}
        self.heard: dict[str, Entry] = {}
        self.runners: dict[str, Runner] = {}
        self._funcs.clear()
        for name, entry in program.entries.items():
            export = linked.exports[entry.function]
            if export.runner is not None:
                self.runners[name] = export.runner
            elif not isinstance(entry.trigger, RootKind):
                self.events[name] = entry.trigger
                runtime.events.set_handler(self, entry.trigger, export.number)
            elif not entry.trigger.is_lifecycle:
                self.heard[name] = entry
        self.rosters = [runtime.events.roster_of(event) for event in self.events.values()]

    @property
    def everyone(self) -> list[Instance]:
        wake_all(self.runtime.scene)
        return [each for each in self.table.owners if each and not is_gone(each._component)]

    def instance_on(self, component: Component) -> Instance:
        for attachment in attachments_of(component):
            if isinstance(attachment, Instance) and attachment._loaded is self:
                return attachment
        return self.graph.instance_class(self, component)

    def run_root(self, instance: Instance, name: str, arguments: tuple[Any, ...]) -> None:
        if (runner := self.runners.get(name)) is not None:
            self.runtime.enter(self._run_one_slot, runner, instance)
        elif entry := self.graph.program.entries.get(name):  # a reloaded graph may have lost it
            self.run_entry(instance, entry, arguments)

    def _run_one_slot(self, runner: Runner, instance: Instance) -> None:
        functions, slot = self.runtime.functions, Slot()
        slot.row, slot.object_row = instance._row, row_of(instance._component.game_object)
        if functions.core is not None and functions.is_native[runner.code]:
            table = np.array([runner.code, slot.row, slot.object_row], np.int32)
            functions.core.run(runner.code, table.__array_interface__["data"][0], 0, 1)
        else:
            slot.runner, slot.next = runner, _END
            runner.run(slot, _END)

    def run_entry(self, instance: Instance, entry: Entry, arguments: tuple[Any, ...]) -> None:
        runtime, lanes = self.runtime, []
        try:
            for parameter, value in zip(entry.parameters, arguments, strict=False):
                lanes += conversion.to_lanes(parameter.type, value, runtime)
            if len(arguments) < entry.values_read:
                raise TypeError(f"`on {entry.name}` needs more values than it was given")
        except Exception as error:
            failures.add_sites(error, [entry.site])
            runtime.fail(error, instance)
            return
        lanes += [code.zero(it.kind).value for it in entry.function.parameters[3 + len(lanes) :]]
        runtime.call(instance, self.linked[entry.function], *lanes)

    def link_func(self, name: str) -> Linked:
        """The program through which Python calls a func."""
        if name not in self._funcs:
            self._funcs[name] = self.runtime.tiers.link(
                self.graph.func_code(name), may_run_once=True
            )
            self.runtime.globals.declare_those_of(self._funcs[name])
            if self._funcs[name] not in self._programs:
                self._programs.append(self._funcs[name])
        return self._funcs[name]

    def call_func(
        self, instance: Instance, name: str, arguments: tuple[Any, ...], named: Mapping[str, Any]
    ) -> Any:
        """Its result, or None if it is still waiting or has failed."""
        require_alive(instance._component)
        runtime, func = self.runtime, self.graph.funcs[name]
        outcome = self.enter_func(instance, name, lanes_of_call(func, arguments, named, runtime))
        if func.result.lanes and outcome[0]:
            return conversion.from_lanes(func.result, iter(outcome[1:]), runtime)
        return None

    def enter_func(self, instance: Instance, name: str, lanes: list[Any]) -> Any:
        """Gives whether it has ended, and the lanes of its result if it has one."""
        if (linked := self._funcs.get(name)) is None:
            linked = self.link_func(name)
        elif linked.is_put_off:
            self.runtime.tiers.note_second_run(linked)
        assert linked.compiled.program.main is not None
        function = linked[linked.compiled.program.main]
        object_row = row_of(instance._component.game_object)
        return self.runtime.enter(function, instance._row, object_row, 0, *lanes)

    def reload(self, graph: Graph) -> None:
        """Every instance runs the new graph from now. Runs that are waiting finish as they were."""
        stop_bare_spawning(self.runtime.scene)
        reload(self, graph)

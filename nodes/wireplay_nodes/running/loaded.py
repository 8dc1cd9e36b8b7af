"""One graph in one scene: its table of instances, and the code that they run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from wireplay_engine.columns import Column
from wireplay_engine.component import GONE, Component
from wireplay_engine.update_set import VACANT, Slot
from wireplay_graphs.checking.unit import Event, Variable
from wireplay_graphs.compiler import storage
from wireplay_graphs.compiler.entries import RunKind
from wireplay_graphs.problems import did_you_mean
from wireplay_graphs.registry import REQUIRED, RootKind
from wireplay_nodes.instance import Instance, checked_argument
from wireplay_nodes.running.linking import LinkedModule
from wireplay_nodes.running.reloading import reload
from wireplay_nodes.running.runs import without_waiting

if TYPE_CHECKING:
    from wireplay_nodes.graph import Graph
    from wireplay_nodes.running.tiers import GraphRunner
    from wireplay_nodes.runtime import Runtime

_END = Slot()
_END.runner = VACANT


class Loaded:
    def __init__(self, runtime: Runtime, graph: Graph) -> None:
        self.runtime = runtime
        self.kind = kind = graph.kind
        self.table = runtime.tables[kind.table]
        self.instances = runtime.column(storage.instances(graph.unit))
        self.active = runtime.column(storage.active(graph.unit))
        self.objects = runtime.column(kind.column("object", "int"))
        self.first = runtime.column(kind.first_on_object)
        self._link(graph)

    def _link(self, graph: Graph) -> None:
        runtime, program = self.runtime, graph.program
        self.graph = graph
        self.variables: dict[str, tuple[Variable, list[Column]]] = {}
        for name, (variable, columns) in program.variables.items():
            self.variables[name] = variable, [runtime.column(column) for column in columns]
            for column, stored in zip(columns, self.variables[name][1], strict=True):
                if repr(stored.default) != repr(column.default):
                    self.table.set_default(stored, column.default)
        module = LinkedModule(runtime, graph.python)
        self.initialise = module[program.initialise] if program.initialise else None
        self.entries: dict[str, Callable[..., Any]] = {}
        self.heard: dict[str, Callable[..., Any]] = {}
        self.events: dict[str, tuple[Event, Callable[..., Any]]] = {}
        self.runners: dict[str, GraphRunner] = {}
        self._funcs: dict[str, tuple[Callable[..., Any], bool]] = {}
        for name, entry in program.entries.items():
            self.entries[name] = function = module[entry.function]
            if entry.per_frame:
                self.runners[name] = runtime.tiers.new_runner(graph, entry, function)
            elif not isinstance(entry.trigger, RootKind):
                self.events[name] = entry.trigger, function
            elif not entry.trigger.is_lifecycle:
                self.heard[name] = function

    @property
    def everyone(self) -> list[Instance]:
        return [each for each in self.table.owners if each and each._component._life != GONE]

    def instance_on(self, component: Component) -> Instance:
        for attachment in component._attachments:
            if isinstance(attachment, Instance) and attachment._loaded is self:
                return attachment
        return self.graph.instance_class(self, component)

    def run_root(self, instance: Instance, name: str, arguments: tuple[Any, ...]) -> None:
        if (runner := self.runners.get(name)) is not None:
            slot = Slot()
            slot.row, slot.object_row = instance._row, instance._component.game_object._row
            slot.runner, slot.next = runner, _END
            self.runtime.with_own_fuel(runner.run, slot, _END)
        elif name in self.entries:  # a reloaded graph may have lost it
            self.runtime.call(instance, self.entries[name], arguments)

    def call_func(
        self, instance: Instance, name: str, arguments: tuple[Any, ...], named: Mapping[str, Any]
    ) -> Any:
        """Its result, or None if it is still waiting or has failed."""
        instance._component._require_alive()
        parameters = {each.name: each for each in self.graph.funcs[name].parameters}
        if len(arguments) > len(parameters):
            raise TypeError(f"`{name}` takes {len(parameters)} arguments, not {len(arguments)}")
        values = {}
        for key, value in (dict(zip(parameters, arguments, strict=False)) | dict(named)).items():
            if key not in parameters:
                raise TypeError(f"`{name}` has no parameter `{key}`{did_you_mean(key, parameters)}")
            values[key] = checked_argument(key, parameters[key].type, value, self.runtime)
        for key, parameter in parameters.items():
            if key not in values and parameter.default is REQUIRED:
                raise TypeError(f"`{name}` also needs `{key}`")
        if name not in self._funcs:
            module = self.graph.func_module(name)
            caller = module.program.caller
            assert caller is not None
            self._funcs[name] = LinkedModule(self.runtime, module)[caller], caller.waits
        function, waits = self._funcs[name]
        fixed = (instance._row, instance._component.game_object._row, 0, values)
        steps = function(*fixed) if waits else without_waiting(function, fixed)
        runtime = self.runtime
        return runtime.with_own_fuel(
            runtime.runs.begin, steps, instance, RunKind(name, waits)
        ).result

    def reload(self, graph: Graph) -> None:
        """Every instance runs the new graph from now. Runs that are waiting finish as they were."""
        reload(self, graph)

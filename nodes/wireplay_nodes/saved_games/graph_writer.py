"""The graphs' part of a saved game: instances, globals and the values that they hold."""

from __future__ import annotations

from typing import Any

from wireplay_engine.inside.components import attachments_of, hooks_of
from wireplay_engine.saves.encoding import Encoder
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import StateError
from wireplay_engine.world.columns import ROW_MASK, Column
from wireplay_graphs import conversion
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine.heap import TEXT
from wireplay_graphs.types import ListOf, Type
from wireplay_nodes.binding.actions import GraphAction
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.references import Task
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games.renumbering import fingerprints_of


class GraphWriter:
    """It only looks, so every list stays where machine code has it."""

    def __init__(self, runtime: Runtime, encoder: Encoder) -> None:
        self.runtime, self.encoder = runtime, encoder
        self.runs: dict[int, int] = {}  # each waiting run's number in the file, by its row
        self._looked_at: dict[int, Any] = {}
        self._unfilled: list[int] = []
        self._ended_tasks: dict[int, int] = {}
        self._in_use: dict[Graph, None] = {}
        encoder.other = self._other

    def value_at(self, handle: int) -> Any:
        """With no recursion, as a tree may be deep."""
        value = self._yet_to_fill(handle)
        while self._unfilled:
            handle = self._unfilled.pop()
            items = self.runtime.heap.flattener.take(handle, self._yet_to_fill)
            holder = self._looked_at[handle]
            (holder.extend if isinstance(holder, list) else holder.update)(items)
        return value

    def _yet_to_fill(self, handle: int) -> Any:
        heap, layout = self.runtime.heap, self.runtime.machine.heap.layout[handle]
        if handle in heap.values or layout == TEXT:
            return heap.values[handle]
        if handle not in self._looked_at:
            self._looked_at[handle] = (
                [] if isinstance(heap.flattener.layouts[layout], ListOf) else {}
            )
            self._unfilled.append(handle)
        return self._looked_at[handle]

    def lane(self, column: Column, row: int) -> Any:
        return self.value_at(column.cells[row]) if column.kind == "object" else column.cells[row]

    def value(self, kind: Type, columns: list[Column], row: int) -> Any:
        lanes = iter([self.lane(column, row) for column in columns])
        return conversion.from_lanes(kind, lanes, self.runtime)

    def key_of(self, graph: Graph) -> str:
        key, file = graph.unit.key, graph.unit.model.file
        if not key.startswith(f"{file}#"):
            return key
        if self.encoder.only_compares:
            return file
        raise StateError(f"{self.encoder.place} is a graph made from text, which is in no file")

    def _other(self, value: Any) -> list[Any] | None:
        encode = self.encoder.encode
        if isinstance(value, Instance):
            return ["graph", encode(value._component), self.key_of(value._loaded.graph)]
        if isinstance(value, GraphAction):
            return ["action", self.key_of(value.graph), value.name, encode(value.settings or None)]
        if isinstance(value, Context):
            return ["context", encode(value.component), encode(value.memory)]
        if not isinstance(value, Task):
            return None
        if value._host is self.runtime and not value.is_done:
            return ["task", self.runs[value._handle & ROW_MASK]]
        return ["ended task", self._ended_tasks.setdefault(value._handle, len(self._ended_tasks))]

    def describe(self, component: Component, entry: dict[str, Any]) -> dict[str, Any]:
        """Adds its instances. Gives its hooks, but for those that a whole graph brings along."""
        hooks: dict[str, Any] = dict(hooks_of(component).values)
        for instance in attachments_of(component):
            assert isinstance(instance, Instance)
            entry.setdefault("graphs", []).append(self._instance(instance))
            for hook, action in instance._loaded.graph.hooks.values.items():
                assert isinstance(action, GraphAction)
                if instance._is_whole and instance._entry_on(hook) == action.name:
                    del hooks[hook]
                elif instance._is_whole:
                    hooks.setdefault(hook, None)
        return hooks

    def _instance(self, instance: Instance) -> dict[str, Any]:
        loaded, row, encoder = instance._loaded, instance._row, self.encoder
        who = f'{loaded.graph.unit.model.file} on "{instance._component.game_object}"'
        self._in_use[loaded.graph] = None
        encoder.place, unit = who, loaded.graph.unit
        entry: dict[str, Any] = {"file": self.key_of(loaded.graph), "is_whole": instance._is_whole}
        if unit.states.choices and (number := instance._cells(storage.state(unit))[row]):
            entry["state"] = unit.states.choices[number - 1]
        variables = loaded.variables.items()
        parts = {
            "variables": {name: self.value(it.type, at, row) for name, (it, at) in variables},
            "memory": {},
            "waiting": {},
        }
        for name, column in sorted(loaded.table.columns.items()):
            if storage.is_memory(name) and column.cells[row]:
                parts["memory"][name] = self.lane(column, row)
            elif name.startswith(storage.WAITING):
                task = Task(self.runtime, column.cells[row])
                if not task.is_done:
                    parts["waiting"][name.removeprefix(storage.WAITING)] = task
        return entry | {part: encoder.by_name(it, who) for part, it in parts.items() if it}

    def fingerprints(self) -> dict[str, Any]:
        """Of the graphs that have instances. They are no state, so they are not compared."""
        graphs = {} if self.encoder.only_compares else self._in_use
        return {self.key_of(graph): fingerprints_of(graph.program) for graph in graphs}

    def globals(self) -> dict[str, Any]:
        """Consts are left out, so that a patch changes them."""
        runtime, values = self.runtime, {}
        for name, (variable, _) in sorted(runtime.globals.declared.items()):
            columns = [runtime.column(it) for it in storage.variable_columns(variable)]
            values[name] = self.value(variable.type, columns, 0)
        return self.encoder.by_name(values, "the globals")

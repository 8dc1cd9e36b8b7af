"""Makes the graph instances of a saved game, and gives them and the globals their values."""

from __future__ import annotations

from typing import Any

from wireplay_engine.inside.components import hooks_of, set_hooks
from wireplay_engine.inside.objects import is_gone
from wireplay_engine.saves.decoding import expect
from wireplay_engine.saves.scene_reader import Entry, SceneReader
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import HookTable
from wireplay_engine.world.columns import Column
from wireplay_graphs import conversion
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.lowering import storage
from wireplay_graphs.types import Type
from wireplay_nodes.binding.actions import GraphAction
from wireplay_nodes.binding.graph import Graph, Library
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.references import TASK
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games.renumbering import Renumbering
from wireplay_nodes.saved_games.values import GameValues
from wireplay_nodes.saved_values.reading import ABSENT


class GraphReader:
    """`stateless` are the instances that are to enter a state once the game is loaded."""

    def __init__(
        self, runtime: Runtime, library: Library | None, scene_reader: SceneReader, document: Entry
    ) -> None:
        self.runtime, self._library, self._document = runtime, library, document
        self.decoder, self.warn = scene_reader.decoder, scene_reader.warn
        self.values = GameValues(runtime, scene_reader.conformer)
        self.instances: list[tuple[Instance, Entry]] = []
        self.stateless: dict[Instance, str] = {}
        self._components = scene_reader.components
        self._graphs: dict[str, Graph | None] = {}
        self._renumberings: dict[Graph, Renumbering] = {}
        self.decoder.others |= {"graph": self._instance, "action": self._action}
        self.decoder.others["context"] = self._context

    def graph(self, key: str) -> Graph | None:
        """Raises GraphError for one that has errors."""
        if key not in self._graphs:
            self._graphs[key] = None
            try:
                if self._library is None or not expect(key, str).lower().endswith(".graph"):
                    raise MissingFile(key)
                found = self._library.workspace.files.key_of(key, "")
            except MissingFile:
                self.warn(f"the graph {key} is gone")
            else:
                self._graphs[key] = self.runtime.load(self._library.load(found)).graph
        return self._graphs[key]

    def root_today(self, key: str, label: str) -> str:
        """The label that a root of that graph has after any patch, or "" if it is gone."""
        graph = self._graphs.get(key)
        return self._renumberings[graph].root(label) if graph in self._renumberings else label

    def make(self) -> None:
        for component, entry in self._components:
            for each in entry.get("graphs", ()):
                if (graph := self.graph(each["file"])) is None:
                    continue
                if graph.instance_on(component) is not None:
                    raise ValueError("a component has one graph twice")
                if graph not in self._renumberings:
                    saved = self._document.get("fingerprints", {}).get(each["file"], {})
                    self._renumberings[graph] = Renumbering(saved, graph.program)
                is_whole = expect(each["is_whole"], bool)
                instance = graph.instance_maker(is_whole)(component)
                if is_whole:
                    _add_hooks(component, graph)
                self.instances.append((instance, each))

    def fill(self) -> None:
        """Before Python's values are read, so that those share the graphs' lists."""
        runtime = self.runtime
        for name, stored in self.decoder.by_name(self._document["globals"]).items():
            if variable := runtime.globals.find(self._library, name):
                columns = [runtime.column(it) for it in storage.variable_columns(variable)]
                self._put(name, "the globals", variable.type, stored, columns, 0)
            else:
                self.warn(f"the global `{name}` is gone")
        for instance, entry in self.instances:
            self._fill_variables(instance, entry)
            self._fill_memory(instance, entry)
            self._fill_state(instance, entry)

    def give_defaults(self) -> None:
        """Sets the variables that a patch has added. Their objects must be whole by now."""
        for instance, _ in self.instances:
            instance._prepare()

    def _put(
        self, name: str, owner: str, kind: Type, stored: Any, columns: list[Column], row: int
    ) -> bool:
        value, problems = self.values.read(kind, stored, name, owner)
        if problems:
            self.warn(problems)
        if value is ABSENT:
            return False
        lanes = conversion.to_lanes(kind, value, self.runtime)
        for column, lane in zip(columns, lanes, strict=True):
            self.runtime.heap.write(column, row, lane)
        return True

    def _fill_variables(self, instance: Instance, entry: Entry) -> None:
        variables, key = instance._loaded.variables, instance._loaded.graph.unit.key
        for name, stored in self.decoder.by_name(entry.get("variables", {})).items():
            if name not in variables:
                self.warn(f"`{name}` of {key} is gone")
                continue
            variable, columns = variables[name]
            is_read = self._put(name, key, variable.type, stored, columns, instance._row)
            if is_read and instance._given is not None:
                instance._given.add(name)

    def _fill_memory(self, instance: Instance, entry: Entry) -> None:
        loaded, row = instance._loaded, instance._row
        today, key = self._renumberings[loaded.graph], loaded.graph.unit.key
        for saved, stored in self.decoder.by_name(entry.get("memory", {})).items():
            name = today.memory(saved)
            if storage.is_memory(name) and (column := self._column_of(instance, name)):
                self._put(name, key, self.runtime.column_types[column], stored, [column], row)
        for name, task in self.decoder.by_name(entry.get("waiting", {})).items():
            if column := loaded.table.columns.get(storage.WAITING + today.root(name)):
                column.cells[row] = TASK.unwrap(self.runtime, task)

    def _column_of(self, instance: Instance, name: str) -> Column | None:
        """A func that only Python calls has no columns until it is first needed."""
        loaded = instance._loaded
        if name not in loaded.table.columns:
            for func in loaded.graph.funcs:
                if f"@func_{func}." in name:
                    loaded.link_func(func)
        return loaded.table.columns.get(name)

    def _fill_state(self, instance: Instance, entry: Entry) -> None:
        unit, name = instance._loaded.graph.unit, entry.get("state")
        if name in unit.states.choices:
            instance._cells(storage.state(unit))[instance._row] = unit.states.indexes[name] + 1
        elif unit.states.choices and name is not None:
            self.warn(f"the state {name} of {unit.key} is gone, so its first is entered")
            self.stateless[instance] = unit.states.choices[0]

    # What the decoder asks for

    def _instance(self, component: Any, key: str) -> Instance | None:
        owner, graph = self.decoder.decode_part(component), self.graph(key)
        if not isinstance(owner, Component) or graph is None:
            return None
        if is_gone(owner) and graph.instance_on(owner) is None:
            graph.instance_class._adopt(self.runtime.load(graph), owner, 0)
        return graph.instance_on(owner)

    def _action(self, key: str, name: str, settings: Any) -> GraphAction | None:
        graph = self.graph(key)
        given = settings and self.values.conformer.copy(self.decoder.decode(settings))
        if graph is None:
            return None
        try:
            return graph.action(name, **given) if given else graph[name]
        except (KeyError, TypeError) as error:
            self.warn(f"a hook is left empty: {error.args[0]}")
            return None

    def _context(self, component: Any, memory: Any) -> Context | None:
        owner, stored = self.decoder.decode_part(component), self.decoder.decode_part(memory)
        if not isinstance(owner, Component):
            return None
        return Context(owner.scene, owner.game_object, owner, expect(stored, dict))


def _add_hooks(component: Component, graph: Graph) -> None:
    """Binds the hooks that the graph has today, which a patch may have changed."""
    bound = hooks_of(component).values
    set_hooks(component, HookTable({**graph.hooks.values, **bound}) if bound else graph.hooks)

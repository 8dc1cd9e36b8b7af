"""Compiled graphs, and the library that a project's graphs come from."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.components import attachments_of, hooks_of, require_alive, set_hooks
from wireplay_engine.rendering.effect import Effect
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import UNIT, Files, MissingFile, Workspace, with_all_used
from wireplay_graphs.dependencies import Dependencies
from wireplay_graphs.lowering.program import Lowering, Observer, Program
from wireplay_graphs.model import Kind, Model
from wireplay_graphs.problems import Code, GraphError, Problem, did_you_mean
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.registry import Registry
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.text.printer import print_model
from wireplay_graphs.types import Type
from wireplay_nodes.binding.actions import GraphAction
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.instance import Instance, checked_argument, instance_class, instances_on
from wireplay_nodes.running.references import GraphType
from wireplay_nodes.running.runtime import Runtime

if TYPE_CHECKING:
    import networkx as nx

_GRAPH = "graph"
_unsaved_graphs = itertools.count(1)


class NoFiles:
    """For graphs that are only text."""

    def key_of(self, path: str, user: str) -> str:
        raise MissingFile(f'"{path}" cannot be used, as this graph is not in a folder')

    def model(self, key: str) -> Model:
        raise GraphError([Problem("there is no such file", key, code=Code.MISSING_FILE)])

    def text(self, key: str) -> str:
        raise GraphError([Problem("there is no such file", key, code=Code.MISSING_FILE)])

    def sharing(self) -> Iterable[str]:
        return ()


class Library:
    """Compiles each graph once, and again when something that its code is made of has changed.

    If `files` has a `root`, that tells it from other projects.
    """

    def __init__(
        self,
        registry: Registry,
        files: Files | None = None,
        dependencies: Dependencies | None = None,
    ) -> None:
        self.registry = registry
        self.observer: Observer | None = None  # may instrument the graphs as they compile
        # Told of each scene that one of its graphs is about to be loaded into.
        self.on_scene: Callable[[Scene], None] | None = None
        self.type_of = partial(GraphType, home=str(getattr(files, "root", "")))
        self.workspace = Workspace(registry, files or NoFiles(), self.type_of, dependencies)
        self._dependencies = self.workspace.dependencies

    def unit(self, key: str) -> Unit:
        """The checked file, errors and all. Raises GraphError if it cannot be read."""
        self._dependencies.note((UNIT, key))
        return self.workspace.check(key)

    def errors(self, key: str) -> list[Problem]:
        """The errors of a file and of the files that it uses."""

        def find() -> list[Problem]:
            unit = self.unit(key)
            for each in with_all_used(unit):
                self._dependencies.note((UNIT, each.key))
            return [it for it in self.workspace.problems(unit) if not it.is_warning]

        try:
            return self._dependencies.result(("errors", key), find)
        except GraphError as error:
            return list(error.problems)

    def load(self, key: str) -> Graph:
        """Raises GraphError with every error of the file and of those that it uses."""

        def make() -> Graph:
            try:
                graph = Graph(self, self.unit(key))
            except GraphError:  # it grew too large, perhaps in a func of another file
                self.errors(key)
                raise
            graph.key = key
            graph._note_files_in(graph.program)
            return graph

        with deep_recursion():  # so that the collector looks once, and not after each step
            if errors := self.errors(key):
                raise GraphError(errors)
            return self._dependencies.result((_GRAPH, key), make)

    def is_current(self, graph: Graph) -> bool:
        return self._dependencies.known((_GRAPH, graph.key)) is graph

    def parse(self, text: str, file: str = "<graph>") -> Graph:
        key = f"{file}#{next(_unsaved_graphs)}"
        with deep_recursion():
            return Graph(self, self.workspace.check(key, read_model(text, file)))

    def global_code(self, name: str) -> Compiled | None:
        """The code that gives one of the project's globals its first value."""
        if (variable := self.workspace.project_global(name)) is None:
            return None
        program = self.load(variable.unit.key)._relinked().lowering().one_global(variable)
        return Compiled(program, stays_in_python=True)


class Graph:
    """A checked and compiled graph. Any number of components, in any scenes, can share one."""

    key = ""  # its file's, or empty for a graph made from text, which has no newer versions
    is_twin = False  # whether it is a copy that a debugger has instrumented

    def __init__(self, library: Library, unit: Unit, observer: Observer | None = None) -> None:
        problems = library.workspace.problems(unit)
        if errors := [problem for problem in problems if not problem.is_warning]:
            raise GraphError(errors)
        assert isinstance(unit.instance_type, GraphType)
        self.library = library
        self.unit = unit
        self.kind = unit.instance_type
        self._observer = observer or library.observer
        self._stays_in_python = self._observer is not None and self._observer.needs_python
        self.program = self.lowering().whole_graph()
        self.funcs = {root.name: root for root in unit.roots if root.kind is Kind.FUNC}
        self.pixel_root = next((root for root in unit.roots if root.is_per_pixel), None)
        self.compiled = Compiled(self.program, self._stays_in_python)
        self._actions: dict[str, GraphAction] = {}
        self._func_code: dict[str, Compiled] = {}

    @property
    def dag(self) -> nx.MultiDiGraph[int]:
        """Its nodes and wires."""
        return self.unit.model.dag

    def to_text(self) -> str:
        """Its canonical text."""
        return print_model(self.unit.model)

    @cached_property
    def props(self) -> dict[str, Type]:
        variables = self.program.variables.items()
        return {name: it.type for name, (it, _) in variables if it.kind is Kind.PROP}

    def __getitem__(self, name: str) -> GraphAction:
        """Its roots of one kind, or one of its funcs, to assign to a hook."""
        if name not in self._actions:
            self._actions[name] = self.action(name)
        return self._actions[name]

    def __contains__(self, name: str) -> bool:
        return name in self.program.entries or name in self.funcs

    def __iter__(self) -> Iterator[str]:
        """The names that `graph[name]` takes."""
        return iter({**self.program.entries, **self.funcs})

    def __repr__(self) -> str:
        return f"<Graph {self.unit.model.file}>"

    def action(self, name: str, /, **settings: Any) -> GraphAction:
        """As `graph[name]`, with values for props or for the func's parameters."""
        if name not in self:
            known = list(self)
            hint = did_you_mean(name, known) or f"; it has {', '.join(known) or 'none'}"
            raise KeyError(f"{self.unit.model.file} has no root or func `{name}`{hint}")
        return GraphAction(self, name, settings)

    def attach(self, target: GameObject | Component, /, **props: Any) -> Instance:
        """Binds every root to a component. Given an object, it adds a `Script` or an `Effect`."""
        if not isinstance(target, GameObject | Component):
            raise TypeError(f"a graph attaches to an object or a component, not to {target!r}")
        self.require_props(props)
        values = self.checked_props(props, target.scene)
        with target.scene.batch():
            kind = Effect if self.pixel_root else Script
            component = target.add_component(kind) if isinstance(target, GameObject) else target
            require_alive(component)
            instance = self.bind_all(component)
            for name, value in values.items():
                instance._set(name, value)
        return instance

    def instance_on(self, target: GameObject | Component) -> Instance | None:
        """Its instance on a component, or its first on an object, however that was made."""
        if isinstance(target, Component):
            found = [it for it in attachments_of(target) if isinstance(it, Instance)]
        elif isinstance(target, GameObject):
            found = instances_on(target)
        else:
            raise TypeError(f"a graph's instance is on an object or a component, not {target!r}")
        return next((it for it in found if it._loaded.kind.table == self.kind.table), None)

    # The rest is for the engine's own layers.

    @property
    def latest(self) -> Graph:
        if self.key and not self.library.is_current(self):
            with suppress(GraphError):
                return self.library.load(self.key)
        return self

    def lowering(self) -> Lowering:
        return Lowering(self.unit, self.library.registry, self._observer)

    def twin(self, observer: Observer) -> Graph:
        """The same graph, with the observer's statements in it."""
        twin = Graph(self.library, self._relinked().unit, observer)
        twin.is_twin = True
        return twin

    def _relinked(self) -> Graph:
        """This graph or an identical one, whose unit refers to other files as they are now."""
        latest = self.latest
        if not self.key or latest.unit.model.lines != self.unit.model.lines:
            return self
        self.library.workspace.check(self.key)
        return latest

    def _note_files_in(self, program: Program) -> None:
        """A program has its own copy of every func that it reaches."""
        for unit in {root.unit for root in program.roots}:
            self.library.workspace.dependencies.graph.add_edge((UNIT, unit.key), (_GRAPH, self.key))

    @cached_property
    def instance_class(self) -> type[Instance]:
        return instance_class(self)

    @cached_property
    def hooks(self) -> hooks.HookTable:
        names = self.program.entries
        return hooks.HookTable(
            {it.hook: self[it.name] for it in hooks.CALLBACKS if it.name in names}
        )

    def func_code(self, name: str) -> Compiled:
        if name not in self._func_code:
            graph = self._relinked()
            program = graph.lowering().one_func(graph.funcs[name])
            if self.library.is_current(graph):
                graph._note_files_in(program)
            self._func_code[name] = Compiled(program, self._stays_in_python)
        return self._func_code[name]

    def is_same_as(self, other: Graph) -> bool:
        return self is other or (
            self.unit.model.lines == other.unit.model.lines
            and self.unit.data_texts == other.unit.data_texts
            and self.compiled.python.source == other.compiled.python.source
            and self.compiled.python.sites == other.compiled.python.sites
        )

    def require_props(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.props:
                hint = did_you_mean(name, self.props)
                if name in self.program.variables:
                    hint = "; that is a `var`, so declare it with `prop` instead"
                raise TypeError(f"{self.unit.model.file} has no prop `{name}`{hint}")

    def checked_props(self, values: Mapping[str, Any], scene: Scene) -> dict[str, Any]:
        host = scene.services[Runtime]
        return {key: checked_argument(key, self.props[key], it, host) for key, it in values.items()}

    def bind_all(self, component: Component) -> Instance:
        """Call it inside a batch."""
        loaded = component.scene.services[Runtime].load(self)
        table = loaded.graph.hooks
        if bound := hooks_of(component).values:
            if taken := [hook for hook in table.values if hook in bound]:
                raise ValueError(f"{taken[0]} of {component!r} is occupied; clear it first")
            table = hooks.HookTable({**bound, **table.values})
        instance = loaded.instance_on(component)
        instance._make_whole()
        set_hooks(component, table)
        return instance

    def instance_maker(self, is_whole: bool) -> Callable[[Component], Instance]:
        return self._make_whole_instance if is_whole else self._make_instance

    def _make_instance(self, component: Component) -> Instance:
        return component.scene.services[Runtime].load(self).instance_on(component)

    def _make_whole_instance(self, component: Component) -> Instance:
        instance = self._make_instance(component)
        instance._make_whole()
        return instance

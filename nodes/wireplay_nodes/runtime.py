"""The scene service that graphs run on. Generated code knows it as `host`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine import columns
from wireplay_engine.errors import GameError
from wireplay_engine.game_object import GameObject
from wireplay_engine.scene import Scene
from wireplay_graphs.checking.unit import Event, Unit
from wireplay_graphs.compiler import storage
from wireplay_graphs.compiler.context import TOO_DEEP, TOO_LONG, RunEnded
from wireplay_graphs.compiler.entries import RunKind
from wireplay_graphs.conversion import RunFailure
from wireplay_graphs.ir.code import Column
from wireplay_nodes.instance import Instance, checked_argument, instances_on
from wireplay_nodes.running import failures
from wireplay_nodes.running.globals import Globals
from wireplay_nodes.running.loaded import Loaded
from wireplay_nodes.running.runs import Run, Runs, Steps, without_waiting
from wireplay_nodes.running.tiers import Tiers

if TYPE_CHECKING:
    from wireplay_nodes.graph import Graph

T = TypeVar("T")

# Emits 200 deep take more frames than Python allows by default.
_RECURSION_NEEDED = 3000
# An emit that a handler makes counts as this many calls, which is about what it costs.
_CALLS_FOR_AN_EMIT = 10
_STARTED = RunKind("", True)


class Runtime:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.tables = scene.tables
        self.objects = scene.tables["objects"]
        self.runs = Runs(self)
        self.globals = Globals(self)
        self.tiers = Tiers(self)
        self.fork = self.runs.fork
        self.inside = self.runs.inside
        # Each is told of every event: its name, its values and the object that it is for.
        self.on_emit: list[Callable[[str, tuple[Any, ...], GameObject | None], None]] = []
        self.on_log: Callable[[str], None] = print
        self.by_table: dict[str, Loaded] = {}
        self._by_graph: dict[Graph, Loaded] = {}
        self._fuel = self.column(storage.FUEL).cells
        self._limit = self.column(storage.LIMIT).cells
        self._nesting = self._nested_calls = 0
        self._is_runaway = self._ran_out = False
        self.refuel()
        scene.stages.frame_begin.append(self.refuel)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_NEEDED))

    def column(self, column: Column) -> columns.Column:
        if column.provide is not None:
            column.provide(self)
        return self.tables[column.table].column(column.name, column.kind, column.default)

    def load(self, graph: Graph) -> Loaded:
        """A changed version of a graph that is already here takes its place, for every instance."""
        loaded = self._by_graph.get(graph)
        if loaded is None:
            if graph.library.on_scene is not None:
                graph.library.on_scene(self.scene)
            loaded = self.by_table.get(graph.kind.table)
            if loaded is None:
                loaded = self.by_table[graph.kind.table] = Loaded(self, graph)
            self._by_graph[graph] = loaded
            if not loaded.graph.is_same_as(graph):
                loaded.reload(graph)
        return loaded

    def refuel(self) -> None:
        self._fuel[0] = self._limit[0] = self.scene.loop_limit

    def with_own_fuel(self, function: Callable[..., T], *arguments: Any) -> T:
        """For a run that may begin in the middle of another."""
        fuel = self._fuel
        outer = fuel[0]
        self.refuel()
        try:
            return function(*arguments)
        finally:
            fuel[0] = outer

    def call(
        self, instance: Instance, entry: Callable[..., Any], arguments: Any, depth: int = 0
    ) -> None:
        object_row = instance._component.game_object._row
        try:
            self.with_own_fuel(entry, instance._row, object_row, depth, arguments)
        except Exception as error:
            self.fail(error, instance)

    def emit_from_python(
        self, event: str, arguments: Sequence[Any] = (), to: GameObject | None = None
    ) -> None:
        """Sends an event, as `emit` does, with every one of its values."""
        handlers = (
            each.events[event][0] for each in self.by_table.values() if event in each.events
        )
        if (declared := next(handlers, None)) is None:
            for listener in self.on_emit:
                listener(event, tuple(arguments), to)
            return
        if len(arguments) != len(declared.parameters):
            raise TypeError(
                f"`{event}` takes {len(declared.parameters)} values, not {len(arguments)}"
            )
        pairs = zip(declared.parameters, arguments, strict=True)
        values = tuple([checked_argument(it.name, it.type, value, self) for it, value in pairs])
        self.emit(declared, values, ... if to is None else to, 0)

    # What generated code calls.

    def fail(self, error: Exception, instance: Instance | None) -> None:
        if isinstance(error, RunEnded):
            return
        # What went too deep once would do so again from every level on the way back.
        if self._nesting and isinstance(error, RunFailure) and str(error) in (TOO_DEEP, TOO_LONG):
            self._is_runaway = self._is_runaway or self._nesting > 1
            self._ran_out = True
        self.scene.report(
            failures.located(error), instance._component if instance else None, "a graph"
        )

    def begin(
        self,
        instance: Instance,
        kind: RunKind,
        root: Callable[..., Any],
        arguments: tuple[Any, ...],
    ) -> None:
        steps = root(*arguments) if kind.waits else without_waiting(root, arguments)
        self.runs.begin(steps, instance, kind, arguments[2])

    def start(
        self, owner: Instance, func: Callable[..., Any], waits: bool, arguments: tuple[Any, ...]
    ) -> Run:
        """A func that a run starts on its own instance is cancelled whenever that run would be."""
        current, kind = self.runs.current, _STARTED
        if current is not None and current.owner is owner:
            kind = RunKind(current.kind.entry, True, has_state_runs=current.kind.has_state_runs)
        steps: Steps = func(*arguments) if waits else without_waiting(func, arguments)
        self._enter()
        try:
            return self.with_own_fuel(self.runs.begin, steps, owner, kind, arguments[2])
        finally:
            self._leave()

    def emit(self, event: Event, arguments: tuple[Any, ...], to: Any, depth: int) -> None:
        """`to` is an object, or `...` for the whole scene."""
        if to is None:
            raise RunFailure("the object after `to` is none, or was destroyed")
        for listener in self.on_emit:
            listener(event.name, arguments, None if to is ... else to)
        self._enter()
        try:
            for instance in self._listeners(event, to):
                handler = instance._loaded.events.get(event.name)
                if handler and instance._component._active and not self._is_runaway:
                    self.call(instance, handler[1], arguments, depth)
        finally:
            self._leave()

    def _listeners(self, event: Event, to: Any) -> list[Instance]:
        handling = [each for each in self.by_table.values() if event.name in each.events]
        for loaded in handling:
            other = loaded.events[event.name][0]
            if other is not event and other.signature != event.signature:
                raise GameError(
                    f"{other.unit.model.file} declares `{event.name}` with other values"
                )
        found: Iterable[Instance] = (each for loaded in handling for each in loaded.everyone)
        if to is not ...:
            found = (each for each in instances_on(to) if each._loaded in handling)
        hearing = [
            it
            for it in found
            if it._is_whole and it._component._active and it._component._gate.plays
        ]
        return sorted(hearing, key=lambda instance: instance._component._order)

    def _enter(self) -> None:
        if self._is_runaway:
            raise RunEnded
        self._nested_calls = self._nested_calls + _CALLS_FOR_AN_EMIT if self._nesting else 0
        if self._nested_calls > self.scene.loop_limit and self._nesting > 1:
            raise RunFailure(TOO_LONG)
        self._nesting += 1

    def _leave(self) -> None:
        self._nesting -= 1
        if self._ran_out:  # or a loop could begin one endless run after another, ten million times
            self._fuel[0] //= 16
            self._ran_out = False
        self._is_runaway = self._is_runaway and self._nesting > 0

    def leave_state(self, instance: Instance) -> None:
        for run in instance._own_runs():
            if run.kind.has_state_runs is not None:
                run.cancel()

    def library_row(self, user: Instance, unit: Unit) -> int:
        loaded = self.load(user._loaded.graph.library.load(unit.key))
        instance = loaded.instance_on(user._component)
        instance._prepare()
        return instance._row

    def close(self) -> None:
        self._by_graph.clear()

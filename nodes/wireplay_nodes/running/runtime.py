"""The scene service that graphs run on. Generated code knows it as `host`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine.inside.objects import row_of
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.services import Storage
from wireplay_engine.world import columns
from wireplay_engine.world.copying import Copier
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.failures import Cause, cause_of
from wireplay_graphs.ir.code import Column
from wireplay_graphs.machine import runs
from wireplay_nodes.running import failures, machine
from wireplay_nodes.running.checkpoints import Kept, RuntimeCheckpoints
from wireplay_nodes.running.events import Events
from wireplay_nodes.running.functions import Functions
from wireplay_nodes.running.globals import Globals
from wireplay_nodes.running.heap import Heap
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.loaded import Loaded
from wireplay_nodes.running.members import Members
from wireplay_nodes.running.retiring import Retiring
from wireplay_nodes.running.scheduler import Scheduler
from wireplay_nodes.running.taking_over import PATIENCE, TakingOver
from wireplay_nodes.running.tiers import Tiers

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph, Library

T = TypeVar("T")

# Emits 200 deep take more frames than Python allows by default.
_RECURSION_NEEDED = 3000


class Runtime(Storage):
    """Owns all that one scene's graphs need: their code, their heap and their waiting runs."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.tables = scene.tables
        self.objects = scene.tables["objects"]
        # The graph type of each column that holds a graph's values.
        self.column_types: dict[columns.Column, types.Type] = {}
        self.library: Library | None = None  # the one that the latest loaded graph came from
        self.functions = Functions(scene.tables)
        self.machine = machine.new_machine(scene.tables, self.functions.callables)
        self.heap = Heap(self)
        self.members = Members(self)
        self.scheduler = Scheduler(self)
        self.events = Events(self)
        self.globals = Globals(self)
        self.tiers = Tiers(self)
        self.retiring = Retiring(self)
        machine.serve(self.machine, self.scheduler, self.events, self.heap, self.heap.collector)
        self.announce = self.events.announce
        self.taking_over = TakingOver(self)
        self.take_over = self.taking_over.take_over
        self.on_log: Callable[[str], None] = print
        self.by_table: dict[str, Loaded] = {}
        self.by_graph: dict[Graph, Loaded] = {}
        self.is_running = False  # whether a graph is; Python may call one between frames too
        self._now = self.machine.now
        self._takes_over = self.tiers.has_machine_code and scene.tier == "auto"
        self._now.patience[0] = -1
        self._set_limit()
        self._checkpoints = RuntimeCheckpoints(self)
        scene.stages.frame_begin.append(self._begin_frame)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_NEEDED))

    def column(self, column: Column) -> columns.Column:
        if column.provide is not None:
            column.provide(self)
        table = self.tables[column.table]
        if column.name not in table.columns:
            stored = table.column(column.name, column.kind, self.default_of(column))
            if column.kind == "object":
                self.heap.collector.roots[stored] = column.table
            if column.holds is not None:
                self.column_types[stored] = column.holds
        return table.columns[column.name]

    def default_of(self, column: Column) -> Any:
        return self.heap.pin(column.default) if column.kind == "object" else column.default

    def number_of(self, thing: object) -> int:
        number = self.functions.number_of(thing)
        if isinstance(thing, types.Type):
            self.heap.flattener.add_layout(number, thing)
        return number

    def load(self, graph: Graph) -> Loaded:
        """A changed version of a graph that is already here takes its place, for every instance."""
        loaded = self.by_graph.get(graph)
        if loaded is None and (latest := graph.latest) is not graph:
            loaded = self.by_graph[graph] = self.load(latest)
        elif loaded is None:
            self.library = graph.library
            if graph.library.on_scene is not None:
                graph.library.on_scene(self.scene)
            loaded = self.by_table.get(graph.kind.table)
            if loaded is None:
                loaded = self.by_table[graph.kind.table] = Loaded(self, graph)
            self.by_graph[graph] = loaded
            if not loaded.graph.is_same_as(graph):
                loaded.reload(graph)
        if not loaded.has_its_globals:
            loaded.declare_globals()
        return loaded

    def replace(self, loaded: Loaded, graph: Graph) -> None:
        """Puts `graph`, the library's latest version, in the place of what `loaded` runs."""
        if graph in self.by_graph and loaded.graph.is_twin:
            return
        for known in [known for known, it in self.by_graph.items() if it is loaded]:
            if known.key and known.library is graph.library:  # these find the latest themselves
                del self.by_graph[known]
        loaded.reload(graph)
        self.load(graph)

    def forget_versions_of(self, loaded: Loaded) -> None:
        """After this, whichever version is loaded next replaces the one that `loaded` runs."""
        for graph in [graph for graph, it in self.by_graph.items() if it is loaded]:
            del self.by_graph[graph]

    def keep(self, copier: Copier) -> Kept:
        self._require_at_rest()
        return self._checkpoints.keep(copier)

    def _require_at_rest(self) -> None:
        if self.is_running:
            raise RuntimeError("a checkpoint cannot be taken or restored while a graph is running")

    def let_go(self) -> None:
        self._require_at_rest()
        self.scheduler.close_generators()

    def put_back(self, kept: Kept | None, copier: Copier) -> None:
        self._checkpoints.put_back(kept, copier)
        self._set_limit()

    def _begin_frame(self) -> None:
        self.retiring.between_frames()
        self.tiers.between_frames()
        self.heap.collector.between_frames()

    def _set_limit(self) -> None:
        now = self._now
        now.fuel[0] = now.limit[0] = self._limit = limit = self.scene.loop_limit
        if self._takes_over:
            now.patience[0] = limit - PATIENCE

    def enter(self, function: Callable[..., T], *arguments: Any) -> T:
        """The one way from Python into graphs. It may be taken in the middle of another run."""
        now = self._now
        fuel, nesting, top, run = now.fuel[0], now.nesting[0], now.listeners_top[0], now.current[0]
        now.fuel[0] = self._limit
        if self._limit != self.scene.loop_limit:
            self._set_limit()
        was_running, self.is_running = self.is_running, True
        try:
            return function(*arguments)
        except BaseException:  # a strict scene's error, or an interrupt
            now.nesting[0], now.listeners_top[0] = nesting, top
            now.is_runaway[0] = now.is_runaway[0] and nesting > 0
            if now.current[0] != run:
                runs.abandon(self.machine, now.current[0], run)
            raise
        finally:
            now.fuel[0], self.is_running = fuel, was_running

    def call(self, instance: Instance, function: Callable[..., Any], *lanes: Any) -> None:
        try:
            self.enter(function, instance._row, row_of(instance._component.game_object), 0, *lanes)
        except Exception as error:
            self.fail(error, instance)

    def fail(self, error: BaseException, instance: Instance | None) -> None:
        if not isinstance(error, Exception):
            raise error
        cause, now = cause_of(error), self._now
        if cause is Cause.ENDED:
            return
        # What went too deep once would do so again from every level on the way back.
        if now.nesting[0] and cause in (Cause.TOO_DEEP, Cause.ENDLESS):
            now.is_runaway[0] = now.is_runaway[0] or now.nesting[0] > 1
            now.ran_out[0] = True
        component = instance._component if instance else None
        self.scene.report(failures.located(error), component, "a graph")

    # What only generated code calls.

    def fail_in(self, error: BaseException, table: str, row: int) -> None:
        self.fail(error, self.tables[table].owner_at(row))

    def library_row(self, table: str, row: int, unit: Unit) -> int:
        user: Instance = self.tables[table].owner_at(row)
        loaded = self.load(user._loaded.graph.library.load(unit.key))
        instance, owed = loaded.instance_on(user._component), self.scene.batch().prepare
        if owed and owed[-1] is instance and not self.scene.batch().is_open:
            owed.pop()
        instance._prepare()
        return instance._row

    def close(self) -> None:
        self.by_graph.clear()

"""What a checkpoint keeps of the runtime, beside the tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.world.columns import TableImage
from wireplay_engine.world.copying import Copier
from wireplay_graphs.backends.llvm import conventions
from wireplay_graphs.lowering.events import GRAPHS, WATCHED_EVENTS
from wireplay_graphs.machine import state
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.heap import KeptHeap

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.loaded import Loaded
    from wireplay_nodes.running.retiring import Hold
    from wireplay_nodes.running.runtime import Runtime

# These tables describe compiled code, not the game, so a restore leaves them alone.
_OF_THE_CODE = (conventions.Functions.table, conventions.Unwinding.table, GRAPHS, WATCHED_EVENTS)


class Kept(NamedTuple):
    heap: KeptHeap
    memories: list[tuple[Context, dict[str, Any]]]
    rows_given: dict[str, int]
    globals: dict[str, Any]
    graphs: dict[Loaded, Graph]  # the graphs in use, each with the version that it had
    code: Hold


class RuntimeCheckpoints:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        for name in _OF_THE_CODE:
            runtime.tables[name].is_state = False
        # For a checkpoint from before the scene had any graph.
        self._first = self.keep(Copier())
        tables = (it.table for it in (state.Now, state.Room, state.Heap, state.Runs))
        self._first_images: dict[str, TableImage] = {
            it: runtime.tables[it].image() for it in tables
        }

    def keep(self, copier: Copier) -> Kept:
        runtime = self._runtime
        runtime.scheduler.require_no_generator()
        heap = runtime.heap.keep(copier)
        contexts = (it for it in heap.values.values() if type(it) is Context)
        return Kept(
            heap,
            [(it, copier.copy(it.memory)) for it in contexts],
            dict(runtime.scheduler.rows_given),
            dict(runtime.globals.declared),
            {it: it.graph for it in runtime.by_table.values() if it.has_its_globals},
            runtime.retiring.hold(),
        )

    def put_back(self, kept: Kept | None, copier: Copier) -> None:
        runtime = self._runtime
        if kept is None:
            kept = self._first
            for name, image in self._first_images.items():
                runtime.tables[name].restore(image)
        runtime.heap.put_back(kept.heap, copier)
        for context, memory in kept.memories:
            context.memory.clear()
            context.memory.update(copier.copy(memory))
        runtime.scheduler.rows_given = dict(kept.rows_given)
        runtime.globals.declared = dict(kept.globals)
        for loaded in runtime.by_table.values():
            loaded.go_back_to(kept.graphs.get(loaded))

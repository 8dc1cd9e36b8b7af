"""Puts instrumented twins in the place of the graphs that are being debugged, and back."""

from __future__ import annotations

from collections.abc import Callable

from wireplay_graphs.checking.unit import Event
from wireplay_graphs.lowering.program import Observer
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.loaded import Loaded
from wireplay_nodes.running.runtime import Runtime


class Twins:
    """`wants(graph)` says which get one. While it wants none, the runtime is left as it is."""

    def __init__(self, observer: Observer, wants: Callable[[Graph], bool]) -> None:
        self._observer, self._wants = observer, wants
        self._twins: dict[Graph, Graph] = {}
        self._plain: dict[Graph, Graph] = {}
        self._lent: list[tuple[Loaded, Event]] = []

    def is_twin(self, graph: Graph) -> bool:
        return graph in self._plain

    def fit(self, runtime: Runtime, wants_any: bool) -> None:
        """Call it between frames."""

        def load(graph: Graph) -> Loaded:
            is_known = graph in runtime.by_graph
            loaded = Runtime.load(runtime, graph)
            if not is_known:
                self._fit(loaded)
            return loaded

        self.take_back()
        vars(runtime).pop("load", None)
        for loaded in list(runtime.by_table.values()):
            self._fit(loaded)
        if wants_any:
            vars(runtime)["load"] = load

    def lend_handlers(self, runtime: Runtime, event: str) -> None:
        """Instruments only the handlers of one event, which can be done in mid-frame."""
        for loaded in runtime.by_table.values():
            if event in loaded.events and not self.is_twin(loaded.graph):
                _hear_with(self._twin_of(loaded.graph), loaded, loaded.events[event])
                self._lent.append((loaded, loaded.events[event]))

    def take_back(self) -> None:
        while self._lent:
            loaded, event = self._lent.pop()
            if event is loaded.events.get(event.name):
                _hear_with(loaded.graph, loaded, event)

    def _twin_of(self, graph: Graph) -> Graph:
        if graph not in self._twins:
            twin = self._twins[graph] = graph.twin(self._observer)
            self._plain[twin] = graph
        return self._twins[graph]

    def _fit(self, loaded: Loaded) -> None:
        plain = self._plain.get(loaded.graph, loaded.graph)
        wanted = self._twin_of(plain) if self._wants(plain) else plain
        if wanted is not loaded.graph:
            # Or whatever still names this one would bring it back later.
            loaded.runtime.by_graph[wanted] = loaded
            loaded.reload(wanted)


def _hear_with(graph: Graph, loaded: Loaded, event: Event) -> None:
    exports = loaded.runtime.tiers.link(graph.compiled).exports
    number = exports[graph.program.entries[event.name].function].number
    loaded.runtime.events.set_handler(loaded, event, number)

"""Graphs as scenes and prefabs hold them, so that editing a graph's roots leaves those alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_graphs.registry import REQUIRED
from wireplay_graphs.types import Type
from wireplay_nodes.binding.graph import Graph, Library
from wireplay_nodes.running.references import GraphType


class RootOutline(NamedTuple):
    kind: Kind
    name: str
    waits: bool
    inputs: dict[str, Type]  # of a func
    required: tuple[str, ...]  # those that have no default
    is_per_pixel: bool


class GraphFile(Graph):
    """Stands for whichever version of a graph its library has now, even one with errors.

    What reads only `kind`, `props` and `roots` depends on no more than those.
    """

    def __init__(self, library: Library, key: str, kind: GraphType) -> None:
        self.library, self.key, self.kind = library, key, kind
        self._dependencies = library.workspace.dependencies

    @property
    def latest(self) -> Graph:
        return self.library.load(self.key)

    @property
    def is_readable(self) -> bool:
        return self._dependencies.summary(("readable", self.key), lambda: bool(self._unit()))

    @property
    def props(self) -> dict[str, Type]:
        return self._dependencies.summary(("props", self.key), self._props)

    @property
    def roots(self) -> list[RootOutline]:
        return self._dependencies.summary(("roots", self.key), self._roots)

    def __repr__(self) -> str:
        return f"<Graph {self.key}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            return self.library.unit(self.key) if name == "unit" else getattr(self.latest, name)

    def _unit(self) -> Unit | None:
        try:
            return self.library.unit(self.key)
        except GraphError:
            return None

    def _props(self) -> dict[str, Type]:
        variables = unit.variables if (unit := self._unit()) else ()
        return {it.name: it.type for it in variables if it.kind is Kind.PROP}

    def _roots(self) -> list[RootOutline]:
        unit = self._unit()
        return [
            RootOutline(
                root.kind,
                root.name,
                "waits" in root.traits,
                {it.name: it.type for it in inputs},
                tuple([it.name for it in inputs if it.default is REQUIRED]),
                root.is_per_pixel,
            )
            for root in (unit.roots if unit else ())
            for inputs in [root.parameters if root.kind is Kind.FUNC else ()]
        ]

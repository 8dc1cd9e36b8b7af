"""Turns the names of locals into wires."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import networkx as nx

from wireplay_graphs.model import Kind, Model, Node, Source
from wireplay_graphs.problems import Place


class _Read(NamedTuple):
    name: str
    place: Place
    reader: int
    key: str | None  # None: the name stands as a statement, and `reader` is that statement


class Scopes:
    """The locals in sight while one root is read, from top to bottom."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._visible: dict[str, list[int]] = {}
        self._declared: list[str] = []
        self._in_loose = False
        self._loose_nodes: list[int] = []
        self._live_locals: dict[str, int] = {}
        self._loose_locals: dict[str, int] = {}
        self._unresolved: list[_Read] = []

    def add(self, node: Node) -> int:
        node_id = self._model.add(node)
        if self._in_loose:
            self._loose_nodes.append(node_id)
        return node_id

    @contextmanager
    def block(self, *, is_loose: bool) -> Iterator[None]:
        count, was_loose = len(self._declared), self._in_loose
        self._in_loose |= is_loose
        try:
            yield
        finally:
            self._in_loose = was_loose
            while len(self._declared) > count:
                self._visible[self._declared.pop()].pop()

    @contextmanager
    def inside(self, node_id: int, names: Iterable[str]) -> Iterator[None]:
        """A part of an expression that has locals of its own."""
        with self.block(is_loose=False):
            for name in names:
                self.declare(name, node_id)
            yield

    def declare(self, name: str, node_id: int) -> None:
        self._visible.setdefault(name, []).append(node_id)
        self._declared.append(name)
        (self._loose_locals if self._in_loose else self._live_locals).setdefault(name, node_id)

    def read(self, name: str, place: Place, reader: int, key: str | None) -> None:
        read = _Read(name, place, reader, key)
        if visible := self._visible.get(name):
            self._connect(read, visible[-1])
        elif self._in_loose:
            self._unresolved.append(read)
        else:
            self._connect(read, None)

    def take_back(self, first: int) -> None:
        """Removes the nodes from this id on, which a syntax error has left half made."""
        self._model.remove(it for it in range(first, self._model.next_id) if it in self._model.dag)
        self._loose_nodes = [it for it in self._loose_nodes if it < first]
        self._unresolved = [it for it in self._unresolved if it.reader < first]
        self._live_locals = {name: it for name, it in self._live_locals.items() if it < first}
        self._loose_locals = {name: it for name, it in self._loose_locals.items() if it < first}

    def end_root(self) -> None:
        """Give loose statements the locals that are out of their sight: the first of each name."""
        among_loose = []
        for read in self._unresolved:
            if read.name in self._loose_locals and read.name not in self._live_locals:
                among_loose.append((read, self._loose_locals[read.name]))
            else:
                self._connect(read, self._live_locals.get(read.name))
        if among_loose:
            wires = [(source, read.reader) for read, source in among_loose]
            allowed = without_cycles(self._model, self._loose_nodes, wires)
            for read, source in among_loose:
                self._connect(read, source if (source, read.reader) in allowed else None)
        self._loose_nodes, self._unresolved = [], []
        self._live_locals, self._loose_locals = {}, {}

    def _connect(self, read: _Read, source: int | None) -> None:
        model = self._model
        if source is not None:
            model.wire(Source(source, read.name), read.reader, read.key or "value")
        elif read.key is None:
            statement = model[read.reader]
            statement.kind, statement.name, statement.pins = Kind.NAME, read.name, []
        else:
            name = self.add(Node(Kind.NAME, read.name, place=read.place))
            model.wire(Source(name), read.reader, read.key)


def without_cycles(
    model: Model, loose_nodes: Iterable[int], wires: list[tuple[int, int]]
) -> set[tuple[int, int]]:
    """Picks, from new wires among loose nodes, those that would be part of no cycle."""
    trial = nx.DiGraph([*model.dag.edges(loose_nodes), *wires])
    groups = enumerate(nx.strongly_connected_components(trial))
    group_of = {node_id: number for number, group in groups for node_id in group}
    return {(source, reader) for source, reader in wires if group_of[source] != group_of[reader]}

"""Results that are kept until something that they were made from changes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

import networkx as nx

from wireplay_graphs.problems import GraphError

T = TypeVar("T")
# What something is, and then which one: ("text", "ball.graph"), ("template", "main.scene").
Subject = tuple[Hashable, ...]

TEXT = "text"  # of a file
_MAKING = "making"  # of a summary


class Dependencies:
    """`graph` has an edge from each subject to each result that read it while it was being made.

    A change drops all that its subject leads to. It stops at a *summary* whose value stays the
    same, which is how a scene depends on a graph's props and not on the rest of that graph.
    """

    def __init__(self) -> None:
        self.graph: nx.DiGraph[Subject] = nx.DiGraph()
        self.readers: list[Subject | None] = []  # the results being made, the innermost last
        self.on_drop: list[Callable[[set[Subject]], None]] = []
        self._results: dict[Subject, Any] = {}
        self._summarisers: dict[Subject, Callable[[], Any]] = {}
        self._doubted: dict[Subject, None] = {}

    def known(self, subject: Subject) -> Any:
        """Its result, or None if that has not been made or has been dropped."""
        return self._results.get(subject)

    def note(self, subject: Subject) -> None:
        """The result that is being made depends on this."""
        reader = self.readers[-1] if self.readers else None
        if reader is not None and not self.graph.has_edge(subject, reader):
            self.graph.add_edge(subject, reader)

    def notes_of_reader(self) -> dict[str, Any]:
        """A place for anything that is to last as long as the result that is being made."""
        if not self.readers or (reader := self.readers[-1]) is None:
            return {}
        self.graph.add_node(reader)
        return self.graph.nodes[reader]

    def reading_for(self, reader: Subject | None, read: Callable[[], T]) -> T:
        self.readers.append(reader)
        try:
            return read()
        finally:
            self.readers.pop()

    def result(self, subject: Subject, make: Callable[[], T]) -> T:
        """Made once. A GraphError is kept too, and raised each time."""
        self.note(subject)
        if subject not in self._results:
            try:
                self._results[subject] = self.reading_for(subject, make)
            except GraphError as error:
                self._results[subject] = GraphError(error.problems)
        found: T | GraphError = self._results[subject]
        if isinstance(found, GraphError):
            raise GraphError(found.problems)
        return found

    def gathering(self, what: str, get: Callable[[str], T]) -> Gathering[T]:
        return self.result(("gathering", what), lambda: Gathering(self, what, get))

    def summary(self, subject: Subject, make: Callable[[], T]) -> T:
        """A result whose readers are dropped only if it comes out unequal. It must not raise."""
        self.note(subject)
        if subject not in self._results:
            self._results[subject] = self.reading_for((_MAKING, subject), make)
            self._summarisers[subject] = make
        found: T = self._results[subject]
        return found

    def forget_reads_of(self, subject: Subject) -> None:
        """For a result that is about to be made again without dropping its readers."""
        if subject in self.graph:
            sources = list(self.graph.predecessors(subject))
            self.graph.remove_edges_from([(it, subject) for it in sources])
            self._remove_lone(sources)

    def _remove_lone(self, subjects: Iterable[Subject]) -> None:
        self.graph.remove_nodes_from([it for it in subjects if not self.graph.degree(it)])

    def drop(self, subjects: Iterable[Subject]) -> None:
        """These have changed. Call `settle` before anything is asked for again."""
        graph, dropped = self.graph, set(subjects)
        for layer in nx.bfs_layers(graph, [it for it in dropped if it in graph]):
            dropped.update(layer)
        sources = {it for each in dropped if each in graph for it in graph.predecessors(each)}
        graph.remove_nodes_from(dropped)
        self._remove_lone(sources - dropped)
        for subject in dropped:
            self._results.pop(subject, None)
            if subject[0] == _MAKING:
                self._doubted[subject[1]] = None  # type: ignore[index]
        for listener in self.on_drop:
            listener(dropped)

    def settle(self) -> None:
        """Makes again the summaries that a drop has reached, and drops what read a changed one."""
        while self._doubted:
            subject = next(iter(self._doubted))
            if subject not in self.graph:  # nothing reads it any more
                del self._doubted[subject], self._results[subject], self._summarisers[subject]
                continue
            former = self._results[subject]
            self._results[subject] = self.reading_for(
                (_MAKING, subject), self._summarisers[subject]
            )
            del self._doubted[subject]
            if self._results[subject] != former:
                self.drop(list(self.graph.successors(subject)))


class Gathering(Generic[T]):
    """The results `(what, key)` of many files, of which few are of any interest.

    Asking again takes time only for those that have been dropped since.
    """

    def __init__(self, dependencies: Dependencies, what: str, get: Callable[[str], T]) -> None:
        self._what, self._get = what, get
        self._keys: list[str] = []
        self.members: set[str] = set()
        self._stale: set[Hashable] = set()
        self._kept: dict[str, T] = {}
        dependencies.on_drop.append(self._note_dropped)

    def those(self, keys: list[str], is_of_interest: Callable[[T], object]) -> dict[str, T]:
        """In the order of their keys."""
        if keys != self._keys:
            self._keys, self.members, self._kept = keys, set(keys), {}
            self._stale.update(keys)
        for key in sorted(self.members.intersection(self._stale)):
            if is_of_interest(found := self._get(key)):
                self._kept[key] = found
            else:
                self._kept.pop(key, None)
        self._stale.clear()
        return {key: self._kept[key] for key in sorted(self._kept)}

    def _note_dropped(self, dropped: set[Subject]) -> None:
        self._stale.update(subject[1] for subject in dropped if subject[0] == self._what)

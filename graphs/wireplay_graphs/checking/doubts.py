"""Tells the problems that only follow from a syntax error from those that are real."""

from __future__ import annotations

import re

import networkx as nx

from wireplay_graphs.model import Kind, Model
from wireplay_graphs.problems import Code, Problem

_UNKNOWN = (
    *(Code.UNKNOWN_NAME, Code.UNKNOWN_NODE, Code.UNKNOWN_TYPE, Code.UNKNOWN_EVENT),
    *(Code.UNKNOWN_STATE, Code.NOT_CALLABLE),
)


class Doubts:
    """Of a model that has syntax errors, so whatever is left unsaid, it does not run."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._root_of: dict[int, int] = {}  # for the nodes of damaged declarations
        self._shapeless: set[int] = set()
        self._words: dict[int | None, set[str]] = {None: set()}  # None: those at the top
        wires = model.dag.to_undirected(as_view=True)
        for declaration in model.declarations:
            if not (damage := model[declaration].damage):
                continue
            self._words[None] |= self._unread_words(declaration)
            for root in (declaration, *model[declaration].members):
                nodes = nx.node_connected_component(wires, root)
                self._root_of |= dict.fromkeys(nodes, root)
                self._words[root] = {word for it in nodes for word in self._unread_words(it)}
                if damage.has_lost_shape:
                    self._shapeless.add(root)

    def _unread_words(self, node_id: int) -> set[str]:
        return set(re.findall(r"\w+", self._model[node_id].unread))

    def explain(self, problem: Problem) -> bool:
        assert problem.node is not None
        node, root = self._model[problem.node], self._root_of.get(problem.node)
        if problem.code in _UNKNOWN and any(
            problem.covered in self._words[it] for it in (None, root)
        ):
            return True
        if root is None:
            return problem.code is Code.STALLS  # what is unread may be what waits first
        if problem.code is Code.WRONG_RESULT and (
            node.kind is Kind.FUNC or self._model[root].unread
        ):
            return True
        return problem.is_warning or bool(node.unread) or root in self._shapeless

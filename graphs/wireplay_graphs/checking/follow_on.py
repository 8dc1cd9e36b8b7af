"""Tells the problems that only follow from a syntax error from those that are real."""

from __future__ import annotations

import re
from collections.abc import Iterable

import networkx as nx

from wireplay_graphs.model import Kind, Model, Node
from wireplay_graphs.problems import Code, Problem

_UNKNOWN = (
    *(Code.UNKNOWN_NAME, Code.UNKNOWN_NODE, Code.UNKNOWN_TYPE, Code.UNKNOWN_EVENT),
    *(Code.UNKNOWN_STATE, Code.NOT_CALLABLE),
)
_DOTTED_NAME = re.compile(r"[\w.]*")


def unread_at_top(model: Model) -> set[str]:
    """The words that syntax errors hide outside any block. Each may be a name that is declared."""
    return {word for node_id in model.declarations for word in _words(model[node_id])}


def _words(node: Node) -> list[str]:
    return re.findall(r"\w+", node.unread) if node.unread else []


def is_about_unread_name(problem: Problem, others: Iterable[Model]) -> bool:
    """Whether it says that a name is unknown which a syntax error hides in one of these files."""
    if problem.code not in (*_UNKNOWN, Code.UNKNOWN_MEMBER):
        return False
    written = _DOTTED_NAME.match(problem.source_line, max(problem.place.column - 1, 0))
    name = written[0] if written and problem.code is Code.UNKNOWN_TYPE else problem.covered
    return any(name.rpartition(".")[2] in unread_at_top(model) for model in others)


class FollowOnErrors:
    """For a model with syntax errors. It does not run, so hiding a real problem does no harm."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._root_of: dict[int, int] = {}  # for the nodes of damaged declarations
        self._shapeless: set[int] = set()
        self._words: dict[int | None, set[str]] = {None: unread_at_top(model)}
        wires = model.dag.to_undirected(as_view=True)
        for declaration in model.declarations:
            if not (damage := model[declaration].damage):
                continue
            for root in (declaration, *model[declaration].members):
                nodes = nx.node_connected_component(wires, root)
                self._root_of |= dict.fromkeys(nodes, root)
                self._words[root] = {word for it in nodes for word in _words(model[it])}
                if damage.has_lost_shape:
                    self._shapeless.add(root)

    def include(self, problem: Problem) -> bool:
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

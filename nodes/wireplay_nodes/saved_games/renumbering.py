"""Finds a saved game's roots, and its nodes with memory, after a patch has renumbered them.

The second `on update` of a file is labelled `on_update#2`, and a node's memory has the number of
that node in its root. So a saved game also has a fingerprint of each.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from wireplay_graphs.lowering.program import Program
from wireplay_graphs.text.fingerprints import fingerprint

_NODE_IN_A_COLUMN = re.compile(r"(?<=@).*?\.\d+")
Namesakes = dict[Hashable, dict[str, str]]  # for each group, the fingerprints by label


def fingerprints_of(program: Program) -> dict[str, Any]:
    """Of its own file's roots and nodes."""
    unit, model = program.unit, program.unit.model
    roots = {
        label: fingerprint(model, root.node).digest
        for root, label in program.labels.items()
        if root.unit is unit
    }
    nodes = {
        label: fingerprint(model, node).digest
        for label, (root, node) in program.memories.items()
        if root.unit is unit
    }
    return {"roots": roots, "nodes": nodes}


class Renumbering:
    """Gives today's label for a saved one, or "" for what is gone."""

    def __init__(self, saved: dict[str, Any], program: Program) -> None:
        saved, today = {"roots": {}, "nodes": {}} | saved, fingerprints_of(program)
        self._roots = _paired(_roots_by_kind(saved["roots"]), _roots_by_kind(today["roots"]))
        self._nodes = _paired(
            _nodes_by_root(saved["nodes"], self._roots), _nodes_by_root(today["nodes"], {})
        )

    def root(self, label: str) -> str:
        return self._roots.get(label, label)

    def memory(self, column: str) -> str:
        return _NODE_IN_A_COLUMN.sub(lambda it: self._nodes.get(it[0], it[0]), column, count=1)


def _roots_by_kind(fingerprints: dict[str, str]) -> Namesakes:
    groups: Namesakes = defaultdict(dict)
    for label, digest in fingerprints.items():
        groups[label.partition("#")[0]][label] = digest
    return groups


def _nodes_by_root(fingerprints: dict[str, str], roots_today: dict[str, str]) -> Namesakes:
    groups: Namesakes = defaultdict(dict)
    for label, digest in fingerprints.items():
        root, _, name = label.rpartition(".")[0].partition(".")
        groups[roots_today.get(root, root), name][label] = digest
    return groups


def _paired(saved: Namesakes, today: Namesakes) -> dict[str, str]:
    """In each group, those that are unchanged find each other, and the rest pair off in order."""
    pairs: dict[str, str] = {}
    for group, labels in saved.items():
        free = dict(today.get(group, {}))
        for label, digest in labels.items():
            if twin := next((it for it in free if free[it] == digest), None):
                pairs[label] = twin
                del free[twin]
        rest = iter(free)
        pairs |= {label: next(rest, "") for label in labels if label not in pairs}
    return pairs

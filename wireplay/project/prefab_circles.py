"""Finding a prefab that contains itself, at the same place whichever file is checked first."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import networkx as nx

from wireplay.project.files import suffix_of
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay.project.project import Project


def circle_closed_by(project: Project, user: str, prefab: str, deepest: int) -> list[str]:
    """The files of a circle that `user` closes by naming `prefab`, or none.

    Each circle is closed where it comes back to the first of its files, in alphabetical order.
    """
    if prefab > user or suffix_of(user) != ".prefab":
        return []
    contains: nx.DiGraph[str] = nx.DiGraph()
    contains.add_node(prefab)
    layer = [prefab]
    for _ in range(deepest):
        edges = [(key, it) for key in layer for it in _prefabs_in(project, key) if it > prefab]
        layer = list(dict.fromkeys(it for _, it in edges if it not in contains))
        contains.add_edges_from(edges)
        if user in contains or not layer:
            break
    return [*nx.shortest_path(contains, prefab, user), prefab] if user in contains else []


def _prefabs_in(project: Project, key: str) -> list[str]:
    def find() -> list[str]:
        found: dict[str, None] = {}
        with suppress(GraphError):
            entries = project.document(key).objects[:1]
            for entry in entries:  # which grows as it goes
                entries += entry.children
            for path in dict.fromkeys(it.prefab for it in entries if it.prefab):
                with suppress(MissingFile):
                    found[project.files.key_of(path, key)] = None
        return [it for it in found if suffix_of(it) == ".prefab"]

    return project.dependencies.summary(("prefabs in", key), find)

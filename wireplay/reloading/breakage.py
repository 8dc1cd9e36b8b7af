"""Finding what an edit breaks, without checking the files that it cannot reach."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import networkx as nx

from wireplay.project.asset_checks import asset_report
from wireplay.project.file_kinds import FIELD_SUFFIXES
from wireplay.project.files import suffix_of
from wireplay.project.project import Project, Version
from wireplay.reloading.versions import changed_keys
from wireplay_graphs.checking.shared_names import shared_in
from wireplay_graphs.checking.workspace import INTERFACE
from wireplay_graphs.dependencies import Subject
from wireplay_graphs.problems import Code, GraphError, Problem
from wireplay_nodes.tables.decoding import DATA_SUFFIXES

_WORD = re.compile(r"\w+")
_FILE_NAME = re.compile(r'(?<=["/\\])[^"/\\\n]+\.\w+(?=[":])')
_MAP_KINDS = {suffix: kind for kind in ("map", "tileset") for suffix in FIELD_SUFFIXES[kind]}


def errors_in(project: Project, key: str) -> list[Problem]:
    """Those of a file and of what it needs."""
    suffix = suffix_of(key)
    try:
        if suffix in DATA_SUFFIXES:  # the other tables are checked with their graphs
            project.translation_file()
        elif suffix == ".graph":
            return project.library.errors(key)
        elif suffix in _MAP_KINDS:
            found = asset_report(project, _MAP_KINDS[suffix], key).findings
            return [_in_map(key, message) for code, message in found if code is Code.BAD_ASSET]
        elif suffix in (".scene", ".prefab"):
            draft = project.playable(key)
            if draft.has_errors or any(map(project.library.errors, draft.graphs)):
                return project.template(key).errors
    except GraphError as error:
        return list(error.problems)
    return []


def _in_map(key: str, message: str) -> Problem:
    return Problem(message.removeprefix(f"{key}: "), key, code=Code.BAD_ASSET)


class Trial:
    """Tries edits on a frozen project.

    The project knows what depends on what only among the files that the game has loaded. So the
    others are found by the names in their texts.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._naming: nx.DiGraph[Any] = nx.DiGraph()  # from each name to `(key,)` of its users
        self._indexed: Version = {}

    def errors_from(self, texts: Mapping[str, str], scenes: Collection[str]) -> list[Problem]:
        """The project takes the texts, unless there are errors. Of the scenes, only these count."""
        project, good = self._project, self._project.version
        graphs = [key for key in texts if suffix_of(key) == ".graph"]
        for key in filter(good.__contains__, graphs):
            errors_in(project, key)  # so that the project can tell whether its interface changes
        shared = self._shared_names(graphs)
        reshaped = self._go_to({**good, **texts})
        changed = [key for key in texts if key not in graphs or key in reshaped or key not in good]
        if errors := self._in_edited(texts) or self._in_users(changed, shared, scenes):
            candidate = project.version
            project.go_to(good)
            errors = self._caused_by_edits(errors, texts)
            if not errors:
                project.go_to(candidate)
        return errors[0][1] if errors else []

    def _go_to(self, version: Version) -> set[object]:
        """Gives the graphs whose interfaces it has changed."""
        dropped: set[Subject] = set()
        listeners = self._project.dependencies.on_drop
        listeners.append(dropped.update)
        try:
            self._project.go_to(version)
        finally:
            listeners.remove(dropped.update)
        return {subject[1] for subject in dropped if subject[0] == INTERFACE}

    def _in_edited(self, texts: Mapping[str, str]) -> list[tuple[str, list[Problem]]]:
        return [(key, errors) for key in texts if (errors := self._errors_in_edited(key))]

    def _errors_in_edited(self, key: str) -> list[Problem]:
        try:
            if suffix_of(key) == ".graph":
                self._project.graph(key)  # compiling can find that it is too large
        except GraphError as error:
            return list(error.problems)
        return errors_in(self._project, key)

    def _in_users(
        self, changed: list[str], names: set[str], scenes: Collection[str]
    ) -> list[tuple[str, list[Problem]]]:
        if not changed:
            return []
        self._index_names()
        users, seen = [], set(changed)
        while changed:
            names |= {posixpath.basename(key).casefold() for key in changed}
            names |= self._shared_names(changed)
            naming = {key for it in names if it in self._naming for (key,) in self._naming[it]}
            changed, names = sorted(naming - seen), set()
            users += changed
            seen.update(changed)
        scenes = [key for key in scenes if not self._project.is_unchanged(key)]
        found = ((key, errors_in(self._project, key)) for key in (*users, *scenes))
        return [(key, errors) for key, errors in found if errors]

    def _caused_by_edits(
        self, found: list[tuple[str, list[Problem]]], texts: Mapping[str, str]
    ) -> list[tuple[str, list[Problem]]]:
        """Without what was broken before the edits. The project is at that version again."""
        caused = []
        for key, errors in found:
            if suffix_of(key) in _MAP_KINDS:  # a game plays on with a map that has some errors
                before = errors_in(self._project, key) if key in self._project.version else []
                errors = [it for it in errors if it not in before]
            elif key not in texts and not any(it.file in texts for it in errors):
                errors = [] if errors_in(self._project, key) else errors
            if errors:
                caused.append((key, errors))
        return caused

    def _shared_names(self, keys: list[str]) -> set[str]:
        """Of the globals and events that these declare."""
        files, names = self._project.files, set()
        for key in (it for it in keys if it in files.overlay and suffix_of(it) == ".graph"):
            with suppress(GraphError):
                names |= {name for _, name in shared_in(files.model(key))}
        return names

    def _index_names(self) -> None:
        former, self._indexed = self._indexed, self._project.version
        for key in changed_keys(former, self._indexed):
            if (key,) in self._naming:
                names = list(self._naming.predecessors((key,)))
                self._naming.remove_node((key,))
                self._naming.remove_nodes_from([it for it in names if not self._naming[it]])
            if key in self._indexed and suffix_of(key) not in (".scene", *DATA_SUFFIXES):
                names = _names_in(key, self._indexed[key])
                self._naming.add_edges_from((name, (key,)) for name in names)


def _names_in(key: str, text: str) -> list[str]:
    words = _WORD.findall(text) if suffix_of(key) == ".graph" else []
    return list({*words, *(name.casefold() for name in _FILE_NAME.findall(text))})

"""Versions of a project: each has its own texts, and does not change when the files do."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from wireplay.project.files import ProjectFiles, suffix_of
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Problem
from wireplay_nodes.tables.decoding import DATA_SUFFIXES


def source_keys(files: ProjectFiles) -> list[str]:
    """The graphs, scenes and prefabs that belong to a game."""
    return files.keys() if files.is_project else files._named_by_lone_file()


def freeze(project: Project) -> Project:
    """Makes a project keep the texts that it has now, also those that it has yet to compile."""
    sources = source_keys(project.files)
    for key in (*sources, *project.table_keys(sources)):
        with suppress(GraphError):  # reported if the game comes to need it
            project.files.overlay[key] = project.files.text(key)
    return project


def frozen(edited: Project) -> Project:
    """A project of its own, with the texts that another has now, saved or not."""
    return freeze(_copy(edited))


def with_texts(project: Project, texts: Mapping[str, str]) -> Project:
    """The next version of a frozen project. It has the same settings and Python classes."""
    version = _copy(project)
    version.files.overlay |= texts
    version.modules = project.modules
    vars(version).update(config=project.config, registry=project.registry)
    return version


def errors_in(project: Project, key: str) -> list[Problem]:
    """Those of a file and of what it needs."""
    try:
        if suffix_of(key) in DATA_SUFFIXES:  # the other tables are checked with their graphs
            project.translation_file()
        else:
            (project.graph if suffix_of(key) == ".graph" else project.plan)(key)
    except GraphError as error:
        return list(error.problems)
    return []


def _copy(project: Project) -> Project:
    copy = Project(project.root, project.files.lone_file, has_config=project.files.is_project)
    copy.files.overlay |= project.files.overlay
    return copy

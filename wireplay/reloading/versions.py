"""Versions of a project: its texts as they were at one time, whatever the files have since."""

from __future__ import annotations

from contextlib import suppress

from wireplay.project.files import SOURCE_SUFFIXES, suffix_of
from wireplay.project.project import Project, Version
from wireplay_engine.tilemaps.documents import TILED_SUFFIXES
from wireplay_graphs.problems import GraphError


def freeze(project: Project) -> Project:
    """Makes a project keep the texts that it has now, also those that it has yet to compile."""
    files, texts = project.files, project.version
    suffixes = (*SOURCE_SUFFIXES, *TILED_SUFFIXES)
    keys = files.keys(suffixes) if files.is_project else files.source_keys()
    for key in (*keys, *project.table_keys(keys)):
        with suppress(GraphError):  # reported if the game comes to need it
            files.overlay[key] = files.text(key)
    texts |= files.overlay  # in place, as scenes may have it as their version already
    return project


def frozen(edited: Project) -> Project:
    """A project of its own, with the texts that another has now, saved or not."""
    copy = Project(edited.root, edited.files.lone_file, has_config=edited.files.is_project)
    copy.files.overlay |= edited.files.overlay
    return freeze(copy)


def changed_keys(former: Version, version: Version) -> set[str]:
    return {key for key, _ in former.items() ^ version.items()} if former is not version else set()


def changed_maps(former: Version, version: Version) -> set[str]:
    return {key for key in changed_keys(former, version) if suffix_of(key) in TILED_SUFFIXES}

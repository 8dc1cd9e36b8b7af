"""Deciding which edits a running game can take."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Mapping
from typing import Any

from wireplay.project.file_kinds import MEDIA_SUFFIXES
from wireplay.project.files import SOURCE_SUFFIXES, ProjectFiles, suffix_of
from wireplay.project.project import Project
from wireplay.reloading.breakage import Trial
from wireplay_engine.tilemaps.documents import TILED_SUFFIXES
from wireplay_graphs.problems import GraphError, Problem
from wireplay_nodes.tables.decoding import DATA_SUFFIXES


def for_banner(problem: object) -> str:
    """The font over the game cannot line a caret up."""
    return "\n".join(it for it in str(problem).splitlines() if it.strip() != "^")


class Reloader:
    """`version` is the last good one, for `swap_in`. `problems` are of the edits held back.

    It takes a frozen project. An edit is held back while it, or anything that it would break, has
    errors, and is tried again with each later one.
    """

    def __init__(self, project: Project) -> None:
        self.project, self.version = project, project.version
        self.problems: list[Problem] = []
        self._trial = Trial(project)
        self._held: dict[str, str] = {}
        self._unreadable: dict[str, list[Problem]] = {}

    @property
    def message(self) -> str:
        """To show over the game."""
        if not self.problems:
            return ""
        count = f"This is the first of {len(self.problems)} errors. " * (len(self.problems) > 1)
        return f"{for_banner(self.problems[0])}\n{count}The last good version is still running."

    def followed(self, files: ProjectFiles, keys: Iterable[str]) -> list[str]:
        """Of some changed files, the sources and the tables in use; and tables that are new."""
        keys = list(keys)
        sources = [key for key in keys if suffix_of(key) in (*SOURCE_SUFFIXES, *TILED_SUFFIXES)]
        named = files.tables_named_by([*sources, *self._held])
        known = ChainMap[str, Any](self.version, self._held, self._unreadable)
        tables = [key for key in keys if suffix_of(key) in DATA_SUFFIXES and key in known]
        return [*sources, *tables, *(key for key in named if key not in known)]

    def update(self, files: ProjectFiles, keys: Iterable[str], playing: str = "") -> list[str]:
        """Looks at files that may have changed, and gives the keys of those that it took.

        Of the scenes that an edit would break, only the one that is `playing` holds it back.
        """
        texts, held_before, keys = self.version, dict(self._held), list(keys)
        has_new_media = self._take_media(keys)
        was_unreadable = bool(self._unreadable)
        for key in self.followed(files, keys):
            self._held.pop(key, None)
            self._unreadable.pop(key, None)
            # A deleted file lives on: some editors save by deleting and renaming.
            if key in files.overlay or (files.root / key).is_file():
                try:
                    if (text := files.text(key)) != texts.get(key):
                        self._held[key] = text
                except GraphError as error:
                    self._unreadable[key] = list(error.problems)
        is_as_before = self._held == held_before and not (was_unreadable or self._unreadable)
        if is_as_before and not (has_new_media and self._held):
            return []
        waiting = list(self._held)
        problems = self._try(self._held, playing) if self._held else []
        # One broken file must not hold the others back.
        if broken := {it.file for it in problems} & self._held.keys():
            others = {key: text for key, text in self._held.items() if key not in broken}
            if others:
                self._try(others, playing)
        self.problems = [*(it for found in self._unreadable.values() for it in found), *problems]
        return [key for key in waiting if key not in self._held]

    def _take_media(self, keys: list[str]) -> bool:
        """Whether an image, a sound or a font came or changed. An edit may be waiting for it."""
        media = [
            key for key in keys if suffix_of(key) in MEDIA_SUFFIXES and key not in self.version
        ]
        if present := [key for key in media if (self.project.root / key).is_file()]:
            self.project.files_changed(present)
        return bool(present)

    def _try(self, texts: Mapping[str, str], playing: str) -> list[Problem]:
        self.project.go_to(self.version)  # the game may be in its past
        scenes = [key for key in (playing, self.project.config.theme) if key in self.version]
        if errors := self._trial.errors_from(texts, scenes):
            return errors
        self.version = self.project.version
        self._held = {key: text for key, text in self._held.items() if key not in texts}
        return []

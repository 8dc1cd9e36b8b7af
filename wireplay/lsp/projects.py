"""The projects that a client has files open in, kept in step with those files and with the disk."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pygls.uris import from_fs_path, to_fs_path

from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import SOURCE_SUFFIXES, project_above, suffix_of
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.reloading.watcher import Watcher
from wireplay_graphs.problems import GraphError, Problem

# A text with no file yet gets a name by its language, in a folder that does not exist.
_UNTITLED = {"wireplay-graph": "untitled.graph", "wireplay-scene": "untitled.scene"}
_NO_FOLDER = Path(__file__).resolve().with_name("no folder")


class OpenProject:
    """`uris` and `texts` are those of its open files, by key and as the client sent them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.uris: dict[str, str] = {}
        self.texts: dict[str, str] = {}
        self._inspection = Inspection(project)
        self._checked: tuple[int, dict[str, list[Problem]]] = -1, {}
        # A lone file may lie in any folder, with anything under it.
        folders = () if project.files.is_project else [project.root]
        self._watcher = Watcher(project.root, folders) if project.root.is_dir() else None

    def follow_disk(self) -> bool:
        """Whether anything has changed there."""
        keys = self._watcher.take() if self._watcher else []
        if keys:
            self.project.files_changed(keys)
        return bool(keys)

    def problems(self) -> dict[str, list[Problem]]:
        if self._checked[0] != (revision := self.project.revision):
            files = self.project.files
            keys = None if files.is_project else [files.lone_file]
            self._checked = revision, self._inspection.by_file(keys)
        return self._checked[1]

    def uri(self, file: str) -> str:
        """Of a key or a whole path."""
        return self.uris.get(file) or from_fs_path(str(self.project.root / file)) or file

    def text(self, file: str) -> str:
        if file not in self.texts:
            with suppress(GraphError):
                return self.project.files.text(file)
        return self.texts.get(file, "")

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self.project.modules.close()


class OpenFile(NamedTuple):
    owner: OpenProject
    key: str

    @property
    def project(self) -> Project:
        return self.owner.project


class Projects:
    """Only a project in one of the `trusted` folders has its Python modules run."""

    def __init__(self) -> None:
        self.trusted: Sequence[Path] = ()
        self.files: dict[str, OpenFile] = {}  # by URI
        self._open: dict[tuple[Path, str], OpenProject] = {}

    def all(self) -> list[OpenProject]:
        return list(self._open.values())

    def open(self, uri: str, text: str, language: str = "") -> None:
        path = path_of(uri)
        if path is None and uri.startswith("untitled:") and language in _UNTITLED:
            file = OpenFile(self._lone(uri, _NO_FOLDER, _UNTITLED[language]), _UNTITLED[language])
        elif path is None or suffix_of(path.name) not in SOURCE_SUFFIXES:
            return
        elif owner := self.around(path.parent):
            file = OpenFile(owner, key_in(owner.project, path))
        else:
            file = OpenFile(self._lone(path.name, path.parent, path.name), path.name)
        self.files[uri] = file
        file.owner.uris[file.key] = uri
        self.change(uri, text)

    def change(self, uri: str, text: str) -> None:
        if file := self.files.get(uri):
            file.owner.texts[file.key] = text
            file.project.edit(file.key, text)

    def close(self, uri: str) -> None:
        """A project stays, so that its problems stay in view."""
        if file := self.files.pop(uri, None):
            file.owner.uris.pop(file.key, None)
            file.owner.texts.pop(file.key, None)
            file.project.edit(file.key, None)
            file.project.files_changed([file.key])  # it may have been saved just now
            if not file.project.files.is_project:
                self._drop(file.owner)

    def around(self, folder: Path) -> OpenProject | None:
        """The project that a folder is in."""
        if (root := project_above(folder)) is None:
            return None
        if (root, "") not in self._open:
            is_trusted = any(root.is_relative_to(each) for each in self.trusted)
            self._open[root, ""] = OpenProject(Project(root, trusted=is_trusted))
        return self._open[root, ""]

    def follow_disk(self) -> bool:
        """Whether anything has changed there. A file follows a game.toml that comes or goes."""
        changed = [each for each in self.all() if each.follow_disk()]
        for each in changed:
            if each.project.files.is_project != (each.project.root / CONFIG_FILE).exists():
                self._drop(each)
                for key, uri in each.uris.items():
                    self.open(uri, each.texts[key])
        return bool(changed)

    def close_all(self) -> None:
        for each in self.all():
            self._drop(each)

    def _lone(self, name: str, folder: Path, key: str) -> OpenProject:
        if (folder, name) not in self._open:
            self._open[folder, name] = OpenProject(
                Project(folder, key, has_config=False, trusted=False)
            )
        return self._open[folder, name]

    def _drop(self, owner: OpenProject) -> None:
        self._open = {name: each for name, each in self._open.items() if each is not owner}
        owner.close()


def path_of(uri: str) -> Path | None:
    """With the links among its folders followed, as a project's root has."""
    written = to_fs_path(uri) if uri.startswith("file:") else None
    if not written or "\0" in written:
        return None
    return Path(os.path.realpath(Path(written).parent), Path(written).name)


def key_in(project: Project, path: Path) -> str:
    return path.relative_to(project.root).as_posix()

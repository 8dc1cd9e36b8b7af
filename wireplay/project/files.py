"""The files under one folder. A *key* is a file's path from that folder, with forward slashes."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wireplay.project.config import CONFIG_FILE
from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.files.letter_case import Spellings
from wireplay_graphs.checking.workspace import MENTIONS_SHARED, MissingFile
from wireplay_graphs.model import Model
from wireplay_graphs.problems import MOST_HINTS, Fix, GraphError, with_fix
from wireplay_graphs.text.files import normalise, read_text
from wireplay_graphs.text.model_cache import cached_model
from wireplay_graphs.text.parser import read_model
from wireplay_nodes.tables.decoding import DATA_SUFFIXES, read_data

SOURCE_SUFFIXES = (".graph", ".scene", ".prefab")

_QUOTED_SOURCE = re.compile(r'"([^"\n]+\.(?:graph|scene|prefab))[":]')
_QUOTED_TABLE = re.compile(r'\bdata\s*\(\s*(?:path\s*=\s*)?"([^"\n]+)"')


def project_above(path: Path) -> Path | None:
    """The nearest folder with a `game.toml`, from `path` upwards."""
    return next((it for it in (path, *path.parents) if os.path.exists(it / CONFIG_FILE)), None)


EXPORT_RECEIPT = ".wireplay-export"


def is_foreign(names: list[str]) -> bool:
    """Whether a folder with these files is a Python environment or an exported game."""
    return "pyvenv.cfg" in names or EXPORT_RECEIPT in names


def walk(folder: Path, suffixes: tuple[str, ...], into_projects: bool = False) -> Iterator[Path]:
    """The files under a folder, in order, without hidden and foreign folders."""
    for directory, folders, names in os.walk(folder):
        is_other_project = CONFIG_FILE in names and not into_projects
        if directory != str(folder) and (is_other_project or is_foreign(names)):
            folders.clear()
            continue
        folders[:] = sorted(it for it in folders if it[0] != "." and it != "__pycache__")
        for name in sorted(names):
            if name.lower().endswith(suffixes) and name[0] != ".":
                yield Path(directory, name)


def suffix_of(key: str) -> str:
    return posixpath.splitext(key)[1].lower()


class ProjectFiles:
    """`overlay` holds unsaved texts by key. With no project, `lone_file` is the one opened."""

    def __init__(self, root: Path, is_project: bool, lone_file: str = "") -> None:
        self.root = root
        self.is_project = is_project
        self.lone_file = lone_file
        self.overlay: dict[str, str] = {}
        self.hinted: set[str] = set()  # the missing files for which a like name is looked for
        self._spellings = Spellings(root)

    def forget(self) -> None:
        """Files may have come, gone or been renamed."""
        self.hinted.clear()
        self._spellings = Spellings(self.root)

    def key_of(self, path: str, user: str = "") -> str:
        """The key for a path that the file `user` mentions. Raises MissingFile.

        It has the disk's letter case, so that a file has one key however it is written.
        """
        return self._on_disk(self.as_written(path, user))

    def _on_disk(self, key: str) -> str:
        return key if key in self.overlay else self._spellings.of(key)

    def case_warning(self, path: str, user: str = "") -> str:
        """For a path that this system finds only as it ignores letter case, or else nothing."""
        try:
            key = self._on_disk(written := self.as_written(path, user))
        except MissingFile:
            return ""
        if unicodedata.normalize("NFC", written) == unicodedata.normalize("NFC", key):
            return ""
        message = f'the file is spelled "{key}"; on Linux, "{written}" will not be found'
        return with_fix(message, Fix(path, key))

    def as_written(self, path: str, user: str = "") -> str:
        """As `key_of`, but in the path's own letter case."""
        key = posixpath.normpath(path.replace("\\", "/"))
        if not self.is_project and "/" in user:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(user), key))
            if os.path.isfile(self.root / beside):
                key = beside
        if key not in self.overlay:
            with_hint = len(self.hinted) < MOST_HINTS or key in self.hinted
            try:
                locate(self.root, key, with_hint=with_hint)
            except AssetError as error:
                if with_hint:
                    self.hinted.add(key)
                fix = Fix(path, error.meant) if error.meant else None
                raise MissingFile(with_fix(str(error), fix)) from None
        return key

    def text(self, key: str) -> str:
        """Raises GraphError."""
        if key in self.overlay:
            return normalise(self.overlay[key], key)
        if suffix_of(key) in DATA_SUFFIXES:
            return read_data(self.root / key, key)[0]
        return read_text(self.root / key, key)

    def model(self, key: str) -> Model:
        return (read_model if key in self.overlay else cached_model)(self.text(key), key)

    def keys(self, suffixes: tuple[str, ...] = SOURCE_SUFFIXES) -> list[str]:
        """Every file with one of these endings, saved or not."""
        found = {
            file.relative_to(self.root).as_posix()
            for file in walk(self.root, suffixes)
            if file.resolve().is_relative_to(self.root)
        }
        return sorted(found | {key for key in self.overlay if key.endswith(suffixes)})

    def tables_named_by(self, keys: Iterable[str]) -> list[str]:
        """The keys of the data files that these graphs read, as far as those exist."""
        found: dict[str, None] = {}
        for user in (key for key in keys if suffix_of(key) == ".graph"):
            for path in _QUOTED_TABLE.findall(self._text_or_nothing(user)):
                with suppress(MissingFile):  # reported when `user` is checked
                    found[self.key_of(path)] = None
        return [key for key in found if suffix_of(key) in DATA_SUFFIXES]

    def sharing(self) -> Iterable[str]:
        keys = self.keys((".graph",)) if self.is_project else self._named_by_lone_file()
        graphs = (key for key in keys if suffix_of(key) == ".graph")
        return [key for key in graphs if MENTIONS_SHARED.search(self._text_or_nothing(key))]

    def _named_by_lone_file(self) -> list[str]:
        """With no project, unrelated files in the same folder must not affect each other."""
        reached = [self.lone_file] if self.lone_file else []
        seen = set(reached)
        for user in reached:  # which grows as it goes
            for path in dict.fromkeys(_QUOTED_SOURCE.findall(self._text_or_nothing(user))):
                try:
                    key = self.key_of(path, user)
                except MissingFile:  # reported when `user` is checked
                    continue
                if key not in seen:
                    seen.add(key)
                    reached.append(key)
        return reached

    def _text_or_nothing(self, key: str) -> str:
        try:
            return self.text(key)
        except GraphError:
            return ""

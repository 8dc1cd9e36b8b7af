"""The files under one folder. A *key* is a file's path from that folder, with forward slashes."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wireplay.project.config import CONFIG_FILE
from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.files.letter_case import Spellings, folded
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_graphs.checking.workspace import MENTIONS_SHARED, MissingFile
from wireplay_graphs.dependencies import TEXT, Dependencies, Subject
from wireplay_graphs.model import Model
from wireplay_graphs.problems import MOST_HINTS, Fix, GraphError, Problem, with_fix
from wireplay_graphs.text.files import normalise, read_text
from wireplay_graphs.text.model_cache import cached_model
from wireplay_graphs.text.parser import read_model
from wireplay_nodes.tables.decoding import DATA_SUFFIXES, read_data

SOURCE_SUFFIXES = (".graph", ".scene", ".prefab")
LARGE_SCENE = 50_000  # characters. Storing a smaller one would save next to nothing.

# What a result can depend on, besides a file's text.
BYTES = "bytes"  # of one file that is read by other means than `text`, such as an image
MEDIA = ("media",)  # of every such file: for what reads a font or a map, which name others
_FILE = "file"  # whether a path exists
_FOLDER = "folder"  # the names in a folder, from which "did you mean" picks
_LISTING = "listing"  # the files that have certain endings

EXPORT_RECEIPT = ".wireplay-export"
_FOREIGN_MARKS = ("pyvenv.cfg", EXPORT_RECEIPT)
_BORDERS = (CONFIG_FILE, *_FOREIGN_MARKS)  # a folder with one of these is not the project's own

_QUOTED_SOURCE = re.compile(r'"([^"\n]+\.(?:graph|scene|prefab))[":]')
_QUOTED_TABLE = re.compile(r'\bdata\s*\(\s*(?:path\s*=\s*)?"([^"\n]+)"')


def project_above(path: Path) -> Path | None:
    """The nearest folder with a `game.toml`, from `path` upwards."""
    return next((it for it in (path, *path.parents) if os.path.exists(it / CONFIG_FILE)), None)


def is_foreign(names: list[str]) -> bool:
    """Whether a folder with these files is a Python environment or an exported game."""
    return any(mark in names for mark in _FOREIGN_MARKS)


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
    """`overlay` holds unsaved texts by key. With no project, `lone_file` is the one opened.

    Whatever is read or looked for here is noted among the `dependencies`.
    """

    def __init__(self, root: Path, is_project: bool, lone_file: str = "") -> None:
        self.root = root
        self.is_project = is_project
        self.lone_file = lone_file
        self.overlay: dict[str, str] = {}
        self._ever_edited: set[str] = set()  # their texts are too fleeting for the disk cache
        self.revision = 0
        self.forget()

    def forget(self) -> None:
        """Any file may have changed, so all that was made from them is void."""
        self.revision += 1
        self.dependencies = Dependencies()
        self._edited_at: dict[str, int] = {}  # the revision of each graph's last change
        self._rearranged_at = self.revision  # when a file came or went, or a table changed
        self._spellings = Spellings(self.root)
        self._present: set[str] = set()  # the keys that were found to be there
        self._never_saved = {it for it in self.overlay if not os.path.isfile(self.root / it)}
        self._links: dict[str, set[str]] = {}  # the other keys that lead to each file
        self._texts_read: dict[str, object] = {}  # each text, or why it could not be read
        self._models: dict[str, tuple[str, Model]] = {}
        self._listings: dict[tuple[str, ...], list[str]] = {}
        self._sharing: list[str] | None = None
        self._edited: dict[str, None] = {}
        self._changes: set[Subject] = set()

    # Changes

    def changed(self, keys: Iterable[str]) -> None:
        """These files may have changed, come or gone, here or on the disk."""
        self.revision += 1
        for key in keys:
            is_on_disk = os.path.isfile(self.root / key)
            is_there = is_on_disk or key in self.overlay
            is_new = is_there and not is_on_disk
            if (is_there, is_new) != (key in self._present, key in self._never_saved):
                (self._never_saved.add if is_new else self._never_saved.discard)(key)
                self._came_or_went(key, is_there)
            elif not is_there:
                self._changes.add((_FOLDER, folded(posixpath.dirname(key))))
                # A font or a sheet may have named a picture that nothing here has looked for.
                if key not in self._texts_read and suffix_of(key) not in PICTURE_SUFFIXES:
                    continue  # such as the temporary file of a save
            self._edited[key] = None
            if suffix_of(key) == ".graph":
                self._edited_at[key] = self.revision
            elif suffix_of(key) in DATA_SUFFIXES:
                self._rearranged_at = self.revision
            if key in self.overlay:
                self._ever_edited.add(key)
            if suffix_of(key) not in (*SOURCE_SUFFIXES, ".layout"):
                self._changes |= {(BYTES, key), MEDIA}
            elif self._sharing is not None and suffix_of(key) == ".graph":
                shares = is_there and key in self.keys((".graph",)) and self._shares(key)
                if shares != (key in self._sharing):
                    self._sharing = sorted({*self._sharing} ^ {key})

    def graphs_edited_since(self, revision: int) -> list[str] | None:
        """For the canvas's own workspace. None if more than graphs' texts may have changed."""
        if revision < self._rearranged_at or not self.is_project:
            return None
        return [key for key, edited_at in self._edited_at.items() if edited_at > revision]

    @property
    def has_changes(self) -> bool:
        return bool(self._edited or self._changes)

    def take_changes(self) -> tuple[list[str], set[Subject]]:
        """The files whose texts are not as they were read, and the other subjects that changed."""
        edited, changes, self._edited, self._changes = self._edited, self._changes, {}, set()
        if not self.is_project:  # then nothing watches the folder
            edited |= dict.fromkeys(self._texts_read)
        read = self._texts_read
        keys = [key for key in edited if key not in read or read[key] != self._reading(key)]
        for key in keys:
            read.pop(key, None)
            if key not in self._present:
                self._models.pop(key, None)
        return keys, changes

    def files_at(self, keys: Iterable[str]) -> list[str]:
        """These, those that are or were inside the folders among them, and links to them."""
        found = list(keys)
        for key in list(found):
            if key not in self._present or os.path.isdir(self.root / key):
                found += [it for it in self._present if it.startswith(f"{key}/")]
                inside = walk(self.root / key, ("",))
                found += [it.relative_to(self.root).as_posix() for it in inside]
        return list(
            dict.fromkeys([*found, *(it for key in found for it in self._links.get(key, ()))])
        )

    def _came_or_went(self, key: str, is_there: bool) -> None:
        (self._present.add if is_there else self._present.discard)(key)
        self._spellings, self._rearranged_at = Spellings(self.root), self.revision
        self._changes |= {(_FILE, folded(key)), (_FOLDER, folded(posixpath.dirname(key)))}
        self._changes |= {MEDIA} if suffix_of(key) == ".prefab" else set()  # a map may name it
        moves_a_border = posixpath.basename(key) in _BORDERS
        for suffixes in list(self._listings):
            if moves_a_border or key.lower().endswith(suffixes):
                del self._listings[suffixes]
                self._changes.add((_LISTING, suffixes))
        self._sharing = None if moves_a_border else self._sharing

    # Finding files

    def key_of(self, path: str, user: str = "") -> str:
        """The key for a path that the file `user` mentions. Raises MissingFile.

        It has the disk's letter case, so that a file has one key however it is written.
        """
        key = self._on_disk(self.as_written(path, user))
        self._present.add(key)
        return key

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
            self.dependencies.note((_FILE, folded(beside)))
            if os.path.isfile(self.root / beside):
                key = beside
        self.dependencies.note((_FILE, folded(key)))
        if key not in self.overlay:
            try:
                file = locate(self.root, key, with_hint=False)
            except AssetError:
                raise self._missing(path, key) from None
            if file != self.root / key and file.is_relative_to(self.root):
                self._links.setdefault(file.relative_to(self.root).as_posix(), set()).add(key)
        return key

    def _missing(self, path: str, key: str) -> MissingFile:
        """Looking for a like name is slow, so only a reader's first few missing files get one."""
        missed = self.dependencies.notes_of_reader().setdefault("missed", set())
        if with_hint := len(missed) < MOST_HINTS or key in missed:
            missed.add(key)
            self.dependencies.note((_FOLDER, folded(posixpath.dirname(key))))
        try:
            locate(self.root, key, with_hint=with_hint)
        except AssetError as error:
            fix = Fix(path, error.meant) if error.meant else None
            return MissingFile(with_fix(str(error), fix))
        return MissingFile(f'there is no file "{key}"')  # it has come only now

    def keys(self, suffixes: tuple[str, ...] = SOURCE_SUFFIXES) -> list[str]:
        """Every file with one of these endings, saved or not."""
        self.dependencies.note((_LISTING, suffixes))
        if suffixes not in self._listings or not self.is_project:
            found = {
                file.relative_to(self.root).as_posix()
                for file in walk(self.root, suffixes)
                if not file.is_symlink() or file.resolve().is_relative_to(self.root)
            }
            found |= {key for key in self.overlay if key.endswith(suffixes)}
            self._listings[suffixes] = sorted(found)
            self._present |= found
        return list(self._listings[suffixes])

    def source_keys(self) -> list[str]:
        """The graphs, scenes and prefabs that belong to the game."""
        return self.keys() if self.is_project else self._named_by_lone_file()

    def is_own(self, key: str) -> bool:
        """Whether a file is outside the folders that `walk` leaves to other projects and tools."""
        folders = (self.root / it for it in PurePosixPath(key).parents[:-1])
        return not any(os.path.exists(folder / name) for folder in folders for name in _BORDERS)

    # Reading them

    def text(self, key: str) -> str:
        """Raises GraphError."""
        self.dependencies.note((TEXT, key))
        found = self._reading(key)
        if self._texts_read.setdefault(key, found) != found:
            self._texts_read[key] = None  # results were made from two versions of it
        if not isinstance(found, str):
            raise GraphError(found)
        return found

    def _reading(self, key: str) -> str | tuple[Problem, ...]:
        try:
            if key in self.overlay:
                return normalise(self.overlay[key], key)
            if suffix_of(key) in DATA_SUFFIXES:
                return read_data(self.root / key, key)[0]
            return read_text(self.root / key, key)
        except GraphError as error:
            return error.problems

    def model(self, key: str) -> Model:
        """Shared by all who ask, so not to be changed."""
        text = self.text(key)
        if key not in self._models or self._models[key][0] != text:
            read = read_model if key in self._ever_edited else cached_model
            self._models[key] = text, read(text, key)
        return self._models[key][1]

    @property
    def has_been_edited(self) -> bool:
        return bool(self._ever_edited)

    def is_worth_storing(self, key: str) -> bool:
        """Whether it is a large scene that is not being edited."""
        is_scene = suffix_of(key) == ".scene" and key not in self._ever_edited
        with suppress(GraphError, MissingFile):
            return is_scene and len(self.text(self.key_of(key))) >= LARGE_SCENE
        return False

    def python_texts(self) -> list[str]:
        return [self._text_or_nothing(key) for key in self.keys((".py",))]

    def tables_named_by(self, keys: Iterable[str]) -> list[str]:
        """The keys of the data files that these graphs read, as far as those exist."""
        found: dict[str, None] = {}
        for user in (key for key in keys if suffix_of(key) == ".graph"):
            for path in _QUOTED_TABLE.findall(self._text_or_nothing(user)):
                with suppress(MissingFile):  # reported when `user` is checked
                    found[self.key_of(path)] = None
        return [key for key in found if suffix_of(key) in DATA_SUFFIXES]

    def sharing(self) -> Iterable[str]:
        if not self.is_project:
            keys = self._named_by_lone_file()
            return [key for key in keys if suffix_of(key) == ".graph" and self._shares(key)]
        if self._sharing is None:
            self._sharing = list(filter(self._shares, self.keys((".graph",))))
        return self._sharing

    def _shares(self, key: str) -> bool:
        text = self._reading(key)
        return isinstance(text, str) and MENTIONS_SHARED.search(text) is not None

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

"""Copying files into a project, with the files that they need."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from wireplay.editing.file_names import allowed_name, usual_folder
from wireplay.editing.maps.files import path_from, relinked
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.files import suffix_of, walk
from wireplay.project.project import Project
from wireplay_engine.audio.formats import sound_format
from wireplay_engine.files.assets import AssetError, beside
from wireplay_engine.rendering.image_files import require_usable_picture
from wireplay_engine.rendering.typesetting.bmfont import read_description
from wireplay_engine.tilemaps.documents import TILED_SUFFIXES
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import text_from_bytes
from wireplay_nodes.tables.decoding import DATA_SUFFIXES

MOST_FILES = 2000
MOST_BYTES = 128 << 20  # in one import, which undo keeps in memory

# Each kind's endings, by the folder that it gets in a project that has none of the kind.
_KINDS = {
    "art": SUFFIXES["image"],
    "sounds": SUFFIXES["sound"],
    "fonts": SUFFIXES["font"],
    "maps": TILED_SUFFIXES,
    "data": DATA_SUFFIXES,
    "graphs": (".graph",),
    "prefabs": (".prefab",),
    "scenes": (".scene",),
}
IMPORTABLE = tuple(suffix for suffixes in _KINDS.values() for suffix in suffixes)
_IN_FOLDERS = tuple(it for it in IMPORTABLE if it != ".txt")  # which would be a pack's notes

_ADVICE = {
    **dict.fromkeys((".ase", ".aseprite"), "export it from Aseprite as a sheet with JSON data"),
    **dict.fromkeys((".svg", ".kra", ".xcf"), "export it as a PNG"),
    **dict.fromkeys((".m4a", ".aac", ".aiff", ".opus", ".mid"), "convert it to WAV or Ogg Vorbis"),
    **dict.fromkeys((".zip", ".rar", ".7z"), "unpack it first"),
}
_PICTURE_OF_SHEET = re.compile(r'("image"\s*:\s*")([^"\n]+)(")')


class Import:
    """What to write, by key. No file is replaced, and one that is there already is used again.

    With no `folder`, each file goes where the project keeps its kind. Raises Refusal at a limit.
    """

    def __init__(self, project: Project, paths: Iterable[Path], folder: str | None = None) -> None:
        self.contents: dict[str, bytes] = {}
        self.keys: list[str] = []  # of the files that were asked for
        self.left_out: list[str] = []  # each with the reason
        self._project, self._folder = project, folder
        self._brought: dict[Path, str] = {}
        self._folders: dict[str, str] = {}
        self._taken = {key.lower(): key for key in project.files.keys(IMPORTABLE)}
        self._size = 0
        for path, inside in self._files_in(paths):
            if key := self._try(path, inside):
                self.keys.append(key)

    def _files_in(self, paths: Iterable[Path]) -> list[tuple[Path, str]]:
        """Each with the folders that it keeps around it."""
        found: list[tuple[Path, str]] = []
        for path in paths:
            is_folder, before = os.path.isdir(path), len(found)
            for file in walk(path, _IN_FOLDERS, into_projects=True) if is_folder else [path]:
                steps = file.relative_to(path.parent).parts[:-1]
                found.append((file, "/".join(map(allowed_name, steps))))
                if len(found) > MOST_FILES:
                    raise Refusal(f"that is more than {MOST_FILES:,} files; import fewer at a time")
            if len(found) == before:
                self.left_out.append(f"{allowed_name(path.name)}: nothing in it is for a game")
        return found

    def _try(self, path: Path, inside: str = "", folder: str | None = None) -> str:
        """Its key, or nothing if it is left out."""
        try:
            return self._bring(
                Path(os.path.realpath(path)), allowed_name(path.name), inside, folder
            )
        except OSError as error:
            reason = f"{allowed_name(path.name)}: {error.strerror}"
        except (AssetError, GraphError) as error:
            reason = str(error).partition("\n")[0]
        if reason not in self.left_out:
            self.left_out.append(reason)
        return ""

    def _bring(self, file: Path, name: str, inside: str, folder: str | None) -> str:
        if file in self._brought:
            return self._brought[file]
        if (suffix := suffix_of(name)) not in IMPORTABLE:
            advice = _ADVICE.get(suffix, "a game cannot use this kind of file")
            raise AssetError(f"{name}: {advice}")
        size = file.stat().st_size
        if not file.is_file():
            raise AssetError(f"{name}: it is not an ordinary file")
        if file.is_relative_to(self._project.root):
            return file.relative_to(self._project.root).as_posix()
        self._size += size
        if self._size > MOST_BYTES:
            raise Refusal(f"that is more than {MOST_BYTES >> 20} MiB; import less at a time")
        data = file.read_bytes()
        kind = _kind_of(suffix, data)
        if kind == "art" and suffix != ".json":
            require_usable_picture(file, name)
        elif kind == "sounds":
            sound_format(file, name)
        wanted = posixpath.join(self._folder_for(kind, inside) if folder is None else folder, name)
        self._brought[file] = wanted  # files may name each other
        try:
            if suffix == ".fnt":
                self._bring_pages(file, wanted, data)
            elif kind == "maps" or (kind, suffix) == ("art", ".json"):
                data = self._with_needs(file, wanted, data, kind)
        finally:
            del self._brought[file]
        self._brought[file] = self._store(wanted, data)
        return self._brought[file]

    def _folder_for(self, kind: str, inside: str) -> str:
        if kind not in self._folders:
            self._folders[kind] = usual_folder(self._project, _KINDS[kind], kind)
        folder = self._folders[kind] if self._folder is None else self._folder
        first, _, rest = inside.partition("/")
        is_repeated = first.lower() == posixpath.basename(folder).lower()
        return posixpath.join(folder, rest if is_repeated else inside).strip("/")

    def _bring_pages(self, font: Path, key: str, data: bytes) -> None:
        """A font may be binary, so its pictures must keep the paths that it has for them."""
        for page in read_description(data, font.name).pages.values():
            wanted = beside(key, page)
            folder = posixpath.dirname(wanted)
            if (
                wanted.startswith(("../", "/"))
                or self._try(font.parent / page, "", folder) != wanted
            ):
                raise AssetError(f"{font.name}: its picture cannot be put at {wanted}")

    def _with_needs(self, file: Path, key: str, data: bytes, kind: str) -> bytes:
        """Brings the files that it names, and gives its content with their new paths."""
        old = text = text_from_bytes(data, file.name)
        if kind == "maps":
            try:
                text = relinked(text, file.as_posix(), key, partial(self._moved, file, key))
            except Refusal as refusal:
                if self._size > MOST_BYTES:
                    raise
                raise AssetError(refusal.reason.replace(file.as_posix(), file.name)) from None
        else:

            def moved(found: re.Match[str]) -> str:
                new = self._try(file.parent / found[2], folder=posixpath.dirname(key))
                return found[1] + path_from(key, new) + found[3] if new else found[0]

            text = _PICTURE_OF_SHEET.sub(moved, text)
        return data if text == old else text.encode()

    def _moved(self, user: Path, key: str, path: str) -> str:
        """What cannot be brought keeps the path that it had."""
        if not os.path.isabs(path):
            return path
        # A stranger's map must not pull in the user's own documents.
        is_document = suffix_of(path) in DATA_SUFFIXES and suffix_of(path) != ".json"
        brought = "" if is_document else self._try(Path(path))
        return brought or beside(key, path_from(user.as_posix(), path))

    def _store(self, wanted: str, data: bytes) -> str:
        stem, suffix = posixpath.splitext(wanted)
        key, number = wanted, 1
        while (other := self._taken.get(key.lower())) or os.path.lexists(self._project.root / key):
            with suppress(OSError):
                if other and data == (
                    self.contents.get(other) or (self._project.root / other).read_bytes()
                ):
                    return other
            number += 1
            key = f"{stem}_{number}{suffix}"
        self.contents[key], self._taken[key.lower()] = data, key
        return key


def _kind_of(suffix: str, data: bytes) -> str:
    """JSON may be a sheet of frames, one of Tiled's files, or data."""
    with suppress(ValueError, RecursionError):
        if suffix == ".json" and isinstance(document := json.loads(data), dict):
            if "frames" in document and "meta" in document:
                return "art"
            if "tilewidth" in document and ("layers" in document or "tilecount" in document):
                return "maps"
    return next(kind for kind, suffixes in _KINDS.items() if suffix in suffixes)

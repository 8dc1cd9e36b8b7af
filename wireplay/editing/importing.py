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
from wireplay.editing.scenes.renaming import with_paths
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.files import SOURCE_SUFFIXES, project_above, suffix_of, walk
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
_IN_FOLDERS = tuple(it for it in IMPORTABLE if it != ".txt")  # in a pack, that is a readme
_DEEPEST_SOURCE = 3  # folders, for a graph or a prefab that is in no project

_ADVICE = {
    **dict.fromkeys((".ase", ".aseprite"), "export it from Aseprite as a sheet with JSON data"),
    **dict.fromkeys((".svg", ".kra", ".xcf"), "export it as a PNG"),
    **dict.fromkeys((".m4a", ".aac", ".aiff", ".opus", ".mid"), "convert it to WAV or Ogg Vorbis"),
    **dict.fromkeys((".zip", ".rar", ".7z"), "unpack it first"),
}
_PICTURE_OF_SHEET = re.compile(r'("image"\s*:\s*)("(?:[^"\\]|\\.)+")')


class Import:
    """What to write, by key. No file is replaced, and one that is there already is used again.

    With no `folder`, each file goes where the project keeps its kind. Raises Refusal at a limit.
    """

    def __init__(self, project: Project, paths: Iterable[Path], folder: str | None = None) -> None:
        self.contents: dict[str, bytes] = {}
        self.keys: list[str] = []  # of the files that were asked for
        self.left_out: list[str] = []  # each with the reason; also what a file names in vain
        self._project, self._folder = project, folder
        self._brought: dict[Path, str] = {}
        self._folders: dict[str, str] = {}
        self._taken = {key.lower(): key for key in project.files.keys(IMPORTABLE)}
        self._size = 0
        self._under_way: dict[Path, str] = {}  # files being imported, with the keys they want
        self._inside = dict(self._files_in(paths))
        for path in self._inside:
            if key := self._try(path):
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

    def _try(self, path: Path, folder: str | None = None) -> str:
        """Its key, or nothing if it is left out."""
        try:
            return self._bring(
                Path(os.path.realpath(path)),
                allowed_name(path.name),
                self._inside.get(path, ""),
                folder,
            )
        except OSError as error:
            reason = f"{allowed_name(path.name)}: {error.strerror}"
        except (AssetError, GraphError) as error:
            reason = str(error).partition("\n")[0]
        if reason not in self.left_out:
            self.left_out.append(reason)
        return ""

    def _bring(self, file: Path, name: str, inside: str, folder: str | None) -> str:
        if file in self._under_way and file not in self._brought:  # a cycle of references
            self._brought[file] = key = self._free_key(self._under_way[file], None)
            self._taken[key.lower()] = key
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
        self._under_way[file] = wanted
        try:
            if suffix == ".fnt":
                self._bring_pages(file, wanted, data)
            elif kind == "maps" or suffix in SOURCE_SUFFIXES or (kind, suffix) == ("art", ".json"):
                data = self._with_needs(file, wanted, data, kind)
        finally:
            del self._under_way[file]
        key = self._brought.get(file) or self._free_key(wanted, data)
        if file in self._brought or key.lower() not in self._taken:
            self.contents[key] = data
        self._brought[file] = self._taken[key.lower()] = key
        return key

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
            if wanted.startswith(("../", "/")) or self._try(font.parent / page, folder) != wanted:
                raise AssetError(f"{font.name}: its picture cannot be put at {wanted}")

    def _with_needs(self, file: Path, key: str, data: bytes, kind: str) -> bytes:
        """Brings the files that it names, and gives its content with their new paths."""
        old = text = text_from_bytes(data, file.name)
        try:
            if kind == "maps":
                text = relinked(text, file.as_posix(), key, partial(self._moved, file, key))
            elif kind == "art":
                text = _PICTURE_OF_SHEET.sub(partial(self._picture_of_sheet, file, key), text)
            else:
                text = with_paths(text, file.name, partial(self._named_by_source, file))
        except Refusal as refusal:
            if self._size > MOST_BYTES:
                raise
            raise AssetError(refusal.reason.replace(file.as_posix(), file.name)) from None
        return data if text == old else text.encode()

    def _picture_of_sheet(self, sheet: Path, key: str, found: re.Match[str]) -> str:
        path = json.loads(found[2]).replace("\\", "/")
        new = self._try(sheet.parent / path, posixpath.dirname(key))
        is_same = not new or path_from(key, new) == path
        return found[0] if is_same else found[1] + json.dumps(path_from(key, new))

    def _named_by_source(self, user: Path, path: str) -> str | None:
        """Its paths start at its own project, or without one at some folder above it."""
        path = posixpath.normpath(path.replace("\\", "/"))
        if suffix_of(path) not in IMPORTABLE or path.startswith(("../", "/")) or "{" in path:
            return None
        home = project_above(user.parent)
        roots = [home] if home else user.parents[:_DEEPEST_SOURCE]
        file = next((root / path for root in roots if os.path.isfile(root / path)), None)
        if file is None and path.lower() not in self._taken:
            self.left_out.append(
                f"{path}: {allowed_name(user.name)} names it, but it was not found"
            )
        key = self._try(file) if file else ""
        return key if key and key != path else None

    def _moved(self, user: Path, key: str, path: str) -> str:
        """What cannot be brought keeps the path that it had."""
        if not os.path.isabs(path):
            return path
        # A stranger's map must not pull in the user's own documents.
        is_document = suffix_of(path) in DATA_SUFFIXES and suffix_of(path) != ".json"
        brought = "" if is_document else self._try(Path(path))
        return brought or beside(key, path_from(user.as_posix(), path))

    def _free_key(self, wanted: str, data: bytes | None) -> str:
        """One that no file has, or that of a file with the same data."""
        stem, suffix = posixpath.splitext(wanted)
        key, number, root = wanted, 1, self._project.root
        while (other := self._taken.get(key.lower())) or os.path.lexists(root / key):
            with suppress(OSError):
                if other and data == (self.contents.get(other) or (root / other).read_bytes()):
                    return other
            number += 1
            key = f"{stem}_{number}{suffix}"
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

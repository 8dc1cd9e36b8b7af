"""Listing, making, moving and deleting a project's files. Each command may raise Refusal."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path

from wireplay.editing.scenes.renaming import rename_paths
from wireplay.editor.state.editor import Editor
from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import is_foreign
from wireplay_graphs.editing.refusal import Refusal

_BAD_LETTER = re.compile(r'[\x00-\x1f<>:"|?*{}]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def listing(editor: Editor) -> list[str]:
    """Every file's key, saved or not, and every folder's with a slash at its end."""
    root, found = editor.project.root, set(editor.documents.unsaved)
    for directory, folders, names in os.walk(root):
        if directory != str(root) and is_foreign(names):
            folders.clear()
            continue
        base = Path(directory).relative_to(root)
        folders[:] = [it for it in folders if it[0] != "." and it != "__pycache__"]
        found |= {(base / name).as_posix() for name in names if name[0] != "."}
        found |= {f"{(base / name).as_posix()}/" for name in folders}
        if not editor.project.files.is_project and len(base.parts) > 1:  # it may be a home folder
            folders.clear()
    for key in editor.documents.unsaved:
        found |= {f"{above.as_posix()}/" for above in Path(key).parents[:-1]}
    return sorted(key for key in found if key.isprintable() and not key.endswith(".graph.layout"))


def create(editor: Editor, path: str, suffix: str) -> str:
    """A graph, a scene or a prefab. Gives its key."""
    key = _free_key(editor, path, suffix)
    stem = re.sub(r"[^A-Za-z0-9]+", " ", Path(key).stem).title().replace(" ", "")
    name = stem if stem[:1].isalpha() else f"Object{stem}"
    texts = {".graph": "on update {\n}\n", ".scene": "", ".prefab": f"object {name} {{\n}}\n"}
    editor.documents.change(f"New {key}", {key: texts[suffix]})
    return key


def create_folder(editor: Editor, path: str) -> None:
    key = _free_key(editor, path)
    try:
        (editor.project.root / key).mkdir(parents=True)
    except OSError as error:
        raise Refusal(f"cannot make {key}: {error.strerror}") from None
    editor.files_changed([key])


def move(editor: Editor, key: str, path: str) -> None:
    """Renames a file or a folder, and mends the files that name it."""
    documents, old = editor.documents, key.rstrip("/")
    suffix = "" if key.endswith("/") else posixpath.splitext(old)[1]
    if _checked_key(path, suffix) == old:
        return
    new = _free_key(editor, path, suffix)
    if new.startswith(f"{old}/"):
        raise Refusal("a folder cannot go inside itself")
    moves = {each: new + each[len(old) :] for each in _files_of(editor, key)}
    changes: dict[str, str | bytes | None] = {}
    for source, destination in moves.items():
        changes |= {destination: documents.content(source), source: None}
    for user, text in rename_paths(editor.project, old, new).items():
        changes[moves.get(user, user)] = documents.encoded(user, text)
    documents.change(f"Rename {old}", changes)
    if key.endswith("/"):
        with suppress(OSError):
            (editor.project.root / new).mkdir(parents=True, exist_ok=True)
        _remove_empty(editor, old)
    editor.scene_key = moves.get(editor.scene_key, editor.scene_key)
    for tab in editor.tabs:
        if tab.key in moves:
            editor.remove(tab)
            editor.open(moves[tab.key])


def delete(editor: Editor, key: str) -> None:
    editor.documents.change(f"Delete {key}", dict.fromkeys(_files_of(editor, key)))
    if key.endswith("/"):
        _remove_empty(editor, key)


def _files_of(editor: Editor, key: str) -> list[str]:
    if key == CONFIG_FILE:
        raise Refusal(f"a project needs its {CONFIG_FILE}")
    if not key.endswith("/"):
        return editor.with_layout(key)
    root = editor.project.root
    paths = (it for it in (root / key).rglob("*") if "__pycache__" not in it.parts)
    saved = {it.relative_to(root).as_posix() for it in paths if it.is_file()}
    return sorted(saved | {it for it in editor.documents.unsaved if it.startswith(key)})


def _remove_empty(editor: Editor, key: str) -> None:
    for directory, _, _ in os.walk(editor.project.root / key, topdown=False):
        with suppress(OSError):
            os.rmdir(directory)
    editor.files_changed([key])


def _checked_key(path: str, suffix: str) -> str:
    parts = [part.strip() for part in path.replace("\\", "/").split("/")]
    for part in parts:
        if not part:
            raise Refusal("type a name")
        if letter := _BAD_LETTER.search(part):
            raise Refusal(f"a name cannot hold {letter[0]!r}")
        if part[0] == "." or part[-1] == ".":
            raise Refusal("a name cannot begin or end with a dot")
        if _DEVICE.fullmatch(part) or len(part.encode()) > 200:
            raise Refusal(f"not every system allows the name {part[:40]}")
    key = "/".join(parts)
    return key if key.lower().endswith(suffix.lower()) else key + suffix


def _free_key(editor: Editor, path: str, suffix: str = "") -> str:
    key = _checked_key(path, suffix)
    taken = {each.lower(): each for each in listing(editor)}
    if clash := taken.get(key.lower()) or taken.get(f"{key.lower()}/"):
        raise Refusal(f"{clash} already exists")
    for above in Path(key).parents[:-1]:
        if above.as_posix().lower() in taken:
            raise Refusal(f"{above.as_posix()} is a file, not a folder")
    if not (editor.project.root / key).resolve().is_relative_to(editor.project.root):
        raise Refusal(f"{key} is not a path inside the project")
    return key

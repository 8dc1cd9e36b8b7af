"""Listing, making, moving and deleting a project's files. Each command may raise Refusal."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path

from wireplay.editing.file_names import checked_key
from wireplay.editing.maps.files import relink_all
from wireplay.editing.scenes.renaming import rename_paths
from wireplay.editor.state.editor import Editor
from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import is_foreign
from wireplay_graphs.editing.refusal import Refusal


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
    key = free_key(editor, path, suffix)
    stem = re.sub(r"[^A-Za-z0-9]+", " ", Path(key).stem).title().replace(" ", "")
    name = stem if stem[:1].isalpha() else f"Object{stem}"
    texts = {".graph": "on update {\n}\n", ".scene": "", ".prefab": f"object {name} {{\n}}\n"}
    editor.documents.change(f"New {key}", {key: texts[suffix]})
    return key


def create_folder(editor: Editor, path: str) -> None:
    key = free_key(editor, path)
    try:
        (editor.project.root / key).mkdir(parents=True)
    except OSError as error:
        raise Refusal(f"cannot make {key}: {error.strerror}") from None
    editor.files_changed([key])


def move(editor: Editor, key: str, path: str) -> None:
    """Renames a file or a folder, and mends the files that name it."""
    documents, old = editor.documents, key.rstrip("/")
    suffix = "" if key.endswith("/") else posixpath.splitext(old)[1]
    if checked_key(path, suffix) == old:
        return
    if checked_key(path, suffix).lower() == old.lower():  # the new file would be the old one
        raise Refusal("some systems ignore letter case, so give it another name first")
    new = free_key(editor, path, suffix)
    if new.startswith(f"{old}/"):
        raise Refusal("a folder cannot go inside itself")
    moves = {each: new + each[len(old) :] for each in _files_of(editor, key)}
    changes: dict[str, str | bytes | None] = {}
    for source, destination in moves.items():
        changes |= {destination: documents.content(source), source: None}
    texts = rename_paths(editor.project, old, new) | relink_all(editor.project, old, new)
    for user, text in texts.items():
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


def free_key(editor: Editor, path: str, suffix: str = "") -> str:
    key = checked_key(path, suffix)
    taken = {each.lower(): each for each in listing(editor)}
    if clash := taken.get(key.lower()) or taken.get(f"{key.lower()}/"):
        raise Refusal(f"{clash} already exists")
    for above in Path(key).parents[:-1]:
        if above.as_posix().lower() in taken:
            raise Refusal(f"{above.as_posix()} is a file, not a folder")
    if not (editor.project.root / key).resolve().is_relative_to(editor.project.root):
        raise Refusal(f"{key} is not a path inside the project")
    return key

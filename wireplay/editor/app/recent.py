"""What the editor remembers: the latest projects, and the files that were open in each."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wireplay.project.config import CONFIG_FILE
from wireplay_engine.saves.file import data_folder
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import read_text, write_atomically

_MOST_PROJECTS = 12
_PROJECTS = "projects.json"


class Recent(NamedTuple):
    folder: Path
    title: str


def last_tabs(root: Path) -> list[str]:
    return [key for key in _read(_tabs_file(root), "tabs") if isinstance(key, str)]


def remember_tabs(root: Path, keys: list[str]) -> None:
    _write(_tabs_file(root), "tabs", keys)


def recent_projects() -> list[Recent]:
    """The latest first. One that is not there now, as on a stick, is kept but not listed."""
    return [each for each in _projects() if os.path.isfile(each.folder / CONFIG_FILE)]


def remember_project(root: Path, title: str) -> None:
    _write_projects([Recent(root, title), *(it for it in _projects() if it.folder != root)])


def forget_project(root: Path) -> None:
    _write_projects([each for each in _projects() if each.folder != root])


def _projects() -> list[Recent]:
    pairs = (it for it in _read(_PROJECTS, "projects") if isinstance(it, list) and len(it) == 2)
    return [Recent(Path(str(folder)), str(title)) for folder, title in pairs]


def _write_projects(projects: list[Recent]) -> None:
    _write(_PROJECTS, "projects", [[str(it.folder), it.title] for it in projects[:_MOST_PROJECTS]])


def _tabs_file(root: Path) -> str:
    return f"tabs/{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.json"


def _read(name: str, key: str) -> list[Any]:
    try:
        return list(json.loads(read_text(data_folder("Wireplay Editor") / name))[key])
    except (GraphError, ValueError, LookupError, TypeError):
        return []


def _write(name: str, key: str, items: list[Any]) -> None:
    file = data_folder("Wireplay Editor") / name
    with suppress(GraphError, OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, json.dumps({"format": 1, key: items}))

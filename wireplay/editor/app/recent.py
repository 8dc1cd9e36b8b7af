"""The files that were open when a project was last edited."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from wireplay_engine.saves.file import data_folder
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import read_text, write_atomically


def _file(root: Path) -> Path:
    project = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return data_folder("Wireplay Editor") / "tabs" / f"{project}.json"


def last_tabs(root: Path) -> list[str]:
    try:
        return [key for key in json.loads(read_text(_file(root)))["tabs"] if isinstance(key, str)]
    except (GraphError, ValueError, LookupError, TypeError):
        return []


def remember_tabs(root: Path, keys: list[str]) -> None:
    with suppress(GraphError, OSError):
        _file(root).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(root), json.dumps({"format": 1, "tabs": keys}))

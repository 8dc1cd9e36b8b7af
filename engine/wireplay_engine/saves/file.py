"""The save file: where it is, what it may hold, and how it is read and written."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wireplay_engine.errors import GameError

FILE_NAME = "save.json"
VERSION = 1
LARGEST_FILE = 16 * 1024 * 1024
_DEEPEST = 32
_MOST_VALUES = 1_000_000
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


class SaveError(GameError):
    """A value cannot be saved, or the save file cannot be read or written."""


def data_folder(game_name: str) -> Path:
    """Where a game's saved data goes. Different names get different folders."""
    name = re.sub(r"[^\w \-]", "_", game_name)[:48].strip()
    if name != game_name or not name or _WINDOWS_DEVICES.fullmatch(name):
        name += "-" + hashlib.sha256(game_name.encode(errors="replace")).hexdigest()[:8]
    if override := os.environ.get("WIREPLAY_DATA_DIR"):
        return Path(override).expanduser().absolute() / name
    from platformdirs import user_data_path

    return user_data_path("wireplay", appauthor=False) / name


def checked_copy(value: object) -> Any:
    """A copy made of plain values that come back from JSON as they went in."""
    counter = itertools.count()

    def copy(item: object, depth: int) -> Any:
        if depth > _DEEPEST or next(counter) > _MOST_VALUES:
            raise SaveError(f"it nests over {_DEEPEST} deep or has over {_MOST_VALUES:,} values")
        if isinstance(item, bool):
            return item
        if isinstance(item, str):
            return str(item)
        if isinstance(item, int):
            if not -(2**63) <= item < 2**63:
                raise SaveError("a whole number must fit in 64 bits")
            return int(item)
        if isinstance(item, float):
            if not math.isfinite(item):
                raise SaveError(f"{item} is not a finite number")
            return float(item)
        if isinstance(item, list):
            return [copy(entry, depth + 1) for entry in item]
        if isinstance(item, dict):
            if not all(isinstance(key, str) for key in item):
                raise SaveError("a map's keys must be strings")
            return {str(key): copy(entry, depth + 1) for key, entry in item.items()}
        kind = "null" if item is None else f"a {type(item).__name__}"
        raise SaveError(f"{kind} is not a bool, int, float, str, list or map")

    return copy(value, 0)


def read(path: Path) -> dict[str, Any]:
    """Raises `SaveError` for what the file holds, and `OSError` if it cannot be opened."""
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise SaveError(f"it is over {LARGEST_FILE >> 20} MiB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise SaveError(f"it is not JSON: {error}") from None
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise SaveError(f"it has format {version}, from a newer version of Wireplay")
    if version != VERSION or not isinstance(document.get("data"), dict):
        raise SaveError('it needs a "version" and a "data" map')
    return {key: checked_copy(value) for key, value in document["data"].items()}


def write(path: Path, data: Mapping[str, Any]) -> None:
    """Whenever this is cut short, `path` is the whole old file or the whole new one."""
    content = json.dumps({"version": VERSION, "data": data}).encode() + b"\n"
    if len(content) > LARGEST_FILE:
        raise SaveError(f"the data is over {LARGEST_FILE >> 20} MiB")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def keep_aside(path: Path) -> Path:
    """Renames a file to a name that nothing has yet."""
    names = (path.with_name(f"{path.stem}.kept-{n}{path.suffix}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))

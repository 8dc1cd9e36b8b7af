"""The save file: where it is, and how it is read and written."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from wireplay_engine.files.held_files import PATIENCE_SECONDS, patiently
from wireplay_engine.saves.values import VERSION, SaveError, from_json, to_json

FILE_NAME = "save.json"
LARGEST_FILE = 16 * 1024 * 1024
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


class Contents(NamedTuple):
    """`unread` has, for a key, earlier values that the game replaced without having read them."""

    data: dict[str, Any]
    unread: dict[str, list[Any]]


def data_folder(game_name: str) -> Path:
    """Where a game's saved data goes. Different names get different folders."""
    name = re.sub(r"[^\w \-]", "_", game_name)[:48].strip()
    if name != game_name or not name or _WINDOWS_DEVICES.fullmatch(name):
        name += "-" + hashlib.sha256(game_name.encode(errors="replace")).hexdigest()[:8]
    if override := os.environ.get("WIREPLAY_DATA_DIR"):
        return Path(override).expanduser().absolute() / name
    from platformdirs import user_data_path

    return user_data_path("wireplay", appauthor=False) / name


def read(path: Path) -> Contents:
    """Raises `SaveError` for what the file holds, and `OSError` if it cannot be opened."""
    with patiently(lambda: path.open("rb")) as file:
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
    if not isinstance(version, int) or version < 1 or not isinstance(document.get("data"), dict):
        raise SaveError('it needs a "version" and a "data" map')
    unread = document.get("unread", {})
    if not isinstance(unread, dict) or not all(isinstance(it, list) for it in unread.values()):
        raise SaveError('its "unread" must be a map of lists')
    return Contents(
        {key: from_json(value, version) for key, value in document["data"].items()},
        {key: [from_json(value) for value in values] for key, values in unread.items()},
    )


def write(path: Path, contents: Contents, patience: float = PATIENCE_SECONDS) -> None:
    """Whenever this is cut short, `path` is the whole old file or the whole new one."""
    content = _encoded(contents)
    if len(content) > LARGEST_FILE:
        raise SaveError(f"the data is over {LARGEST_FILE >> 20} MiB")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _write_whole(path, content, patience)
    except FileNotFoundError:  # another copy of the game began, and cleared the temporary file
        _write_whole(path, content, patience)
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def fits(contents: Contents) -> bool:
    return len(_encoded(contents)) <= LARGEST_FILE


def _encoded(contents: Contents) -> bytes:
    data = {key: to_json(value) for key, value in contents.data.items()}
    document = {"version": VERSION, "data": data}
    if contents.unread:
        document["unread"] = {key: to_json(values) for key, values in contents.unread.items()}
    return json.dumps(document).encode() + b"\n"


def _write_whole(path: Path, content: bytes, patience: float) -> None:
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: temporary.replace(path), patience)
    finally:
        temporary.unlink(missing_ok=True)


def clear_temporary_files(path: Path) -> None:
    """Deletes those that a game left when it was killed while writing."""
    with contextlib.suppress(OSError):
        for leftover in path.parent.glob(f"{path.name}.[0-9]*.tmp"):
            with contextlib.suppress(OSError):
                leftover.unlink()


def keep_aside(path: Path) -> Path:
    """Renames a file to a name that nothing has yet."""
    return patiently(lambda: path.rename(unused_name(path)))


def unused_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.kept-{n}{path.suffix}") for n in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))

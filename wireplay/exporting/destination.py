"""The folder that an export goes to. Only what an earlier export put there is ever replaced."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from wireplay.project.files import EXPORT_RECEIPT
from wireplay_engine.files.held_files import patiently
from wireplay_graphs.problems import GraphError, Problem

FORMAT = 1
WORK_PREFIX = ".export-"  # of the folder beside it in which it is built
# In the runtime's folder, where the program looks for them.
GAME_FOLDER = "game"
START_FILE = "start.json"
MACHINE_CODE = "machine-code"

_RESERVED = re.compile(r"(runtime|licenses|con|prn|aux|nul|com\d|lpt\d)?", re.IGNORECASE)


def program_name(title: str) -> str:
    """One that any system accepts, and that needs no quotes in a shell."""
    name = re.sub(r"\W+", "-", title.replace("'", ""))[:48].strip("-")
    return f"Play-{name}".rstrip("-") if _RESERVED.fullmatch(name) else name


@contextmanager
def work_folder(beside: Path) -> Iterator[Path]:
    """Not by `tempfile`: on Windows, what is moved out of its folders stays its owner's alone."""
    (work := beside.resolve().with_name(f"{WORK_PREFIX}{os.urandom(4).hex()}")).mkdir()
    try:
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)


def replaceable(folder: Path) -> list[str]:
    """The names in it that an export made. Raises GraphError if it is someone else's folder."""
    if not os.path.lexists(folder):
        return []
    present = os.listdir(folder)
    try:
        receipt = json.loads((folder / EXPORT_RECEIPT).read_bytes())
        made = list(receipt["made"]) if receipt["format"] == FORMAT else None
    except (OSError, ValueError, LookupError, TypeError):
        made = None
    if made is None and present:
        raise _refusal(folder, "this folder is not empty, and is not an export")
    return [name for name in present if name in (made or ())]


def deliver(built: Path, folder: Path) -> None:
    """Moves what is in `built` into `folder`, which must be on the same disk."""
    former, new = replaceable(folder), os.listdir(built)
    for name in new:
        if name not in former and os.path.lexists(folder / name):
            raise _refusal(folder / name, "this is in the way, and no export made it")
    folder.mkdir(exist_ok=True)
    # Both sets are listed meanwhile, so that an export that is cut short can be run again.
    _write_receipt(folder, [*former, *new])
    for name in former:
        path = folder / name
        if path.is_dir() and not path.is_symlink():
            patiently(partial(shutil.rmtree, path))
        else:
            patiently(path.unlink)
    for name in new:
        patiently(partial((built / name).rename, folder / name))
    _write_receipt(folder, new)


def _write_receipt(folder: Path, names: list[str]) -> None:
    (folder / EXPORT_RECEIPT).write_text(json.dumps({"format": FORMAT, "made": sorted(set(names))}))


def _refusal(path: Path, cause: str) -> GraphError:
    return GraphError([Problem(f"{cause}; name another folder with -o", str(path))])

"""Names that a project's files may have on every system, and where a new file goes."""

from __future__ import annotations

import posixpath
import re

from wireplay.project.project import Project
from wireplay_graphs.editing.refusal import Refusal

_BAD_LETTER = re.compile(r'[\x00-\x1f<>:"|?*{}\\\ud800-\udfff]')
_LONGEST_STEM = 180  # bytes, which leaves room for a number and an ending
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def checked_key(path: str, suffix: str) -> str:
    """The key for a path that was typed, with or without its ending. Raises Refusal."""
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


def allowed_name(name: str) -> str:
    """The nearest name to one from outside that `checked_key` takes."""
    stem, suffix = posixpath.splitext(_BAD_LETTER.sub("_", name))
    stem = stem.strip(". ") or "file"
    while len(stem.encode()) > _LONGEST_STEM:  # its end is kept, as frames are numbered there
        stem = stem[: len(stem) // 2] + stem[len(stem) // 2 + 1 :]
    name = stem + suffix.rstrip(". ")
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def usual_folder(project: Project, suffixes: tuple[str, ...], default: str = "") -> str:
    """The one that has most files of a kind."""
    folders = [posixpath.dirname(key) for key in project.files.keys(suffixes)]
    return max(dict.fromkeys(folders), key=folders.count, default=default)

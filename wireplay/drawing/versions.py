"""Finds the two versions of each graph that `diff` compares, in files or in git."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wireplay.project.files import walk
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.text.files import MAX_BYTES, read_text, text_from_bytes


class NotFound(Exception):
    """An argument names no file or revision. The message says why."""


class Blob(NamedTuple):
    folder: Path  # any folder of its repository
    name: str
    size: int


@dataclass(frozen=True, slots=True)
class Version:
    """`path` is where the graph is in the working folder, or would be."""

    path: Path
    revision: str = ""
    blob: Blob | None = None
    exists: bool = True

    @property
    def label(self) -> str:
        return (f"{self.revision}:" if self.revision else "") + self.path.as_posix()

    def text(self) -> str:
        """Empty, if it does not exist. Raises GraphError."""
        if not self.exists:
            return ""
        if self.blob is None:
            return read_text(self.path)
        if self.blob.size > MAX_BYTES:
            raise GraphError([Problem("the file is larger than the limit of 8 MiB", self.label)])
        data = _git(self.blob.folder, "cat-file", "blob", self.blob.name)
        return text_from_bytes(data, self.label)


def version_pairs(old: str, new: str) -> list[tuple[Version, Version]]:
    """Each argument is a file, a folder, `REVISION:FILE` or a revision. Raises NotFound."""
    first, second = _single(old), _single(new)
    if first is not None:
        return [(first, second or _counterpart(new, first.path))]
    if second is not None:
        return [(_counterpart(old, second.path), second)]
    folder = Path(next((each for each in (new, old) if os.path.isdir(each)), "."))
    olds, news = _graphs(old, folder), _graphs(new, folder)
    pairs = []
    for name in sorted(olds | news):
        before = olds.get(name) or _absent(old, folder, name)
        after = news.get(name) or _absent(new, folder, name)
        if before.blob is None or before.blob != after.blob:
            pairs.append((before, after))
    return pairs


def _absent(argument: str, folder: Path, name: str) -> Version:
    if os.path.isdir(argument):
        return Version(Path(argument, name), exists=False)
    return Version(folder / name, argument, exists=False)


def _single(argument: str) -> Version | None:
    """The graph that an argument names, or None if it names a folder or a whole revision."""
    if os.path.isdir(argument):
        return None
    if argument in ("/dev/null", os.devnull):  # how git names the other side of a new file
        return Version(Path(argument), exists=False)
    if argument.lower().endswith((".scene", ".prefab")):
        raise NotFound(f"{argument}: only graphs are compared; use `git diff` for this file")
    if os.path.exists(argument):
        return Version(Path(argument))
    revision, colon, name = argument.rpartition(":")
    is_drive = len(revision) == 1 and os.name == "nt"
    if not colon or is_drive or not revision:
        if argument.lower().endswith(".graph"):
            raise NotFound(f"{argument}: no such file")
        return None
    path = Path(name.replace("\\", "/"))
    if (found := _committed(revision, path)).exists:
        return found
    # Git's own reading: from the top of the repository.
    top = os.fsdecode(_git(Path(), "rev-parse", "--show-cdup")).strip()
    if top and (found := _committed(revision, top / path)).exists:
        return found
    raise NotFound(f"{argument}: revision `{revision}` has no such file")


def _counterpart(argument: str, path: Path) -> Version:
    if os.path.isdir(argument):
        for candidate in (Path(argument, path), Path(argument, path.name)):
            if not path.is_absolute() and candidate.exists():
                return Version(candidate)
        return Version(Path(argument, path.name), exists=Path(argument, path.name).exists())
    return _committed(argument, path)


def _committed(revision: str, path: Path) -> Version:
    folder = next((each for each in path.parents if os.path.isdir(each)), Path())
    name = path.relative_to(folder).as_posix()
    blob = _blobs(revision, folder, name).get(name)
    return Version(path, revision, blob, exists=blob is not None)


def _graphs(argument: str, folder: Path) -> dict[str, Version]:
    if os.path.isdir(argument):
        files = walk(Path(argument), (".graph",), into_projects=True)
        return {file.relative_to(argument).as_posix(): Version(file) for file in files}
    return {
        name: Version(folder / name, argument, blob)
        for name, blob in _blobs(argument, folder, ".").items()
        if name.lower().endswith(".graph") and "/." not in f"/{name}"
    }


def _blobs(revision: str, folder: Path, path: str) -> dict[str, Blob]:
    """The ordinary files of a revision at or under `path`, by their path from `folder`."""
    _git(folder, "rev-parse", "--git-dir", subject=revision)
    try:
        named = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except NotFound:
        named = b""
    if not named.strip().isalnum():
        is_range = ".." in revision and not revision.startswith(".")
        hint = "; for a range, give its two ends with a space between" if is_range else ""
        raise NotFound(f"{revision}: no such file, folder or git revision{hint}")
    listing = _git(folder, "ls-tree", "-r", "-l", "-z", named.decode().strip(), "--", path)
    blobs = {}
    for line in filter(None, listing.split(b"\0")):
        facts, _, file = line.partition(b"\t")
        mode, _, name, size = facts.decode().split()
        if mode.startswith("100"):
            blobs[os.fsdecode(file)] = Blob(folder, name, int(size))
    return blobs


def _git(folder: Path, *arguments: str, subject: str = "") -> bytes:
    command = ["git", "--literal-pathspecs", *arguments]
    start = f"{subject}: no such file or folder, and " if subject else ""
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError) as error:
        raise NotFound(f"{start}git cannot be run: {error}") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise NotFound(f"{start}git says: {reason.removeprefix('fatal: ')}")
    return done.stdout

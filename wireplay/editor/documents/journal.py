"""A copy of unsaved work outside the project, which outlives a killed editor."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from wireplay.editor.documents.history import Contents
from wireplay.editor.documents.store import Documents
from wireplay_engine.saves.file import data_folder
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import write_atomically

FORMAT = 1

_DELAY_SECONDS = 0.3
_Unsaved = dict[str, tuple[bytes | None, bytes | None]]  # what was saved, and what is not


@dataclass
class Leftover:
    """The work of an editor that ended without saving or discarding it."""

    file: Path
    contents: Contents
    changed_since: list[str]  # on the disk

    def discard(self) -> None:
        for suffix in (".json", ".lock"):
            with suppress(OSError):
                self.file.with_suffix(suffix).unlink()


class Journal:
    """Each running editor has a file, and holds a lock that tells the others to leave it alone.

    It is written by a thread, so a game that hangs cannot hold it up. `failure` says why not.
    """

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        project = hashlib.sha256(os.fsencode(documents.root)).hexdigest()[:16]
        self._folder = data_folder("Wireplay Editor") / "recovery" / project
        self._file = self._folder / f"{os.urandom(8).hex()}.json"
        self._lock: BinaryIO | None = None
        self._unsaved: _Unsaved = {}
        self._timer: threading.Timer | None = None
        self._writing = threading.Lock()
        self.failure = ""

    def update(self) -> None:
        """Call it after edits and saves."""
        documents = self._documents
        unsaved = {
            it: (documents.saved_content(it), documents.content(it)) for it in documents.unsaved
        }
        if unsaved != self._unsaved:
            self._unsaved = unsaved
            if self._timer is None:
                self._timer = timer = threading.Timer(_DELAY_SECONDS, self._write)
                timer.start()

    def flush(self) -> None:
        self.update()
        if timer := self._timer:
            timer.cancel()
        self._write()

    def close(self, keep: bool) -> None:
        """Without `keep`, the user has chosen to drop whatever is unsaved."""
        self.flush()
        if self._lock:
            self._lock.close()
        if not keep or not self._unsaved:
            self._unsaved = {}
            Leftover(self._file, {}, []).discard()

    def leftovers(self) -> list[Leftover]:
        found = []
        for file in sorted(self._folder.glob("*.json")):
            # One that is in use, damaged or from a later version is left as it is.
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                _locked(file.with_suffix(".lock")).close()
                leftover = self._read(file)
                found.append(leftover) if leftover.contents else leftover.discard()
        return found

    def _read(self, file: Path) -> Leftover:
        data, leftover = json.loads(file.read_bytes()), Leftover(file, {}, [])
        if data["format"] != FORMAT:
            raise ValueError(data["format"])
        for key, entry in data["files"].items():
            path = self._documents.root / key
            on_disk = path.read_bytes() if path.is_file() else None
            if (content := base64.b64decode(entry["content"])) != on_disk:
                leftover.contents[key] = content
                if entry["saved"] != _digest(on_disk):
                    leftover.changed_since.append(key)
        return leftover

    def _write(self) -> None:
        with self._writing:
            self._timer = None
            files = {
                key: {"saved": _digest(saved), "content": base64.b64encode(content).decode()}
                for key, (saved, content) in self._unsaved.items()
                if content is not None
            }
            try:
                if files:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    self._lock = self._lock or _locked(self._file.with_suffix(".lock"))
                    write_atomically(self._file, json.dumps({"format": FORMAT, "files": files}))
                elif self._lock:
                    self._file.unlink(missing_ok=True)
                self.failure = ""
            except (OSError, GraphError) as error:
                self.failure = str(error)


def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def _locked(path: Path) -> BinaryIO:
    """The system lets go of it when the process ends, in whatever way. Raises OSError."""
    stream = path.open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        stream.close()
        raise
    return stream

"""The file that a play is recorded to. An earlier recording is kept until the new one is whole."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from wireplay.recording import file
from wireplay.recording.file import RecordingError
from wireplay_engine.files.held_files import patiently


class Destination:
    """The new recording is at `path` from its first byte, so that a killed game leaves it there.

    Meanwhile an earlier recording waits under another name, from which a failure brings it back.
    """

    def __init__(self, path: Path) -> None:
        self._path = path = Path(os.path.realpath(path))
        # These two get replaced, so their endings are none that a person gives a recording.
        self._earlier = path.with_name(f"{path.name}.earlier")
        self._part = path.with_name(f"{path.name}.part")
        self._has_earlier = False
        self._stream: BinaryIO | None = None

    def open(self) -> BinaryIO:
        """Raises OSError or RecordingError."""
        if self._path.exists():
            # A rename would get round a file's being read-only.
            patiently(lambda: self._path.open("ab")).close()
            if not file.is_replaceable(self._earlier):
                cause = "this is not a recording, and its name is needed while recording"
                raise RecordingError(self._earlier, f"{cause}; rename it")
            patiently(lambda: self._path.replace(self._earlier))
            self._has_earlier = True
        self._stream = self._path.open("wb")
        return self._stream

    def complete(self) -> None:
        """Raises OSError if the disk has not taken all of it."""
        assert self._stream is not None
        os.fsync(self._stream.fileno())
        self._stream.close()
        if self._has_earlier:
            with suppress(OSError):
                patiently(self._earlier.unlink)

    def give_up(self, keeps_part: bool) -> str:
        """Puts an earlier recording back. Gives the end of a message that says what is where."""
        if self._stream is not None:
            with suppress(OSError):  # what is still buffered fails again
                self._stream.close()
        if not self._has_earlier:
            return ""
        outcome = "; the earlier recording is kept"
        with suppress(OSError):
            if keeps_part and file.is_replaceable(self._part):
                patiently(lambda: self._path.replace(self._part))
                outcome += f', and this one so far is in "{self._part.name}"'
        try:
            patiently(lambda: self._earlier.replace(self._path))
        except OSError:
            return f'; the earlier recording is kept as "{self._earlier.name}"'
        return outcome

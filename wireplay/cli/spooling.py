"""Output for a server, which must go on whether or not anyone reads it."""

from __future__ import annotations

import io
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

from wireplay.cli.reporting import counted

MOST_WAITING = 4 * 1024 * 1024  # characters
_CHUNK = 4096
_PATIENCE_SECONDS = 1.0  # at the end, for a reader that takes nothing


@contextmanager
def spooled_output() -> Iterator[None]:
    """Meanwhile, writing to `sys.stdout` or `sys.stderr` neither waits nor fails."""
    errors = _Spool(sys.stderr)
    # With one destination they share a spool, which keeps their lines in order.
    output = errors if _is_same_file(sys.stdout, sys.stderr) else _Spool(sys.stdout)
    try:
        with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
            yield
    finally:
        output.close()
        errors.close()


def _is_same_file(first: TextIO, second: TextIO) -> bool:
    try:
        one, other = os.fstat(first.fileno()), os.fstat(second.fileno())
    except (AttributeError, OSError, ValueError):
        return False
    return one.st_ino != 0 and os.path.samestat(one, other)  # Windows gives pipes no number


class _Spool(io.TextIOBase):
    """A thread does the writing. Lines for which there is no room are counted, and dropped."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO | None) -> None:
        buffer: Any = getattr(stream, "buffer", None)
        # Below the buffer, whose lock Python would wait for as it exits.
        self._file = getattr(buffer, "raw", buffer)
        self._waiting: deque[str] = deque()
        self._size = self._dropped_lines = self._chunks_written = 0
        self._is_dropping = self._is_ending = False
        self._is_at_line_start = True
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._write_all, name="output", daemon=True)
        self._thread.start()

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        with self._changed:
            if self._is_at_line_start:
                # Once it is full it must half empty, or every other line would be a notice.
                self._is_dropping = self._size > MOST_WAITING // (2 if self._is_dropping else 1)
            if self._is_dropping or self._size > 2 * MOST_WAITING:
                self._dropped_lines += text.count("\n")
            elif text:
                self._own_up()
                self._add(text)
            if text:
                self._is_at_line_start = text.endswith("\n")
        return len(text)

    def close(self) -> None:
        """Waits for as long as the reader keeps taking what is left."""
        with self._changed:
            if self._is_ending:
                return
            self._own_up()
            self._is_ending = True
            self._changed.notify()
        written = -1
        while self._thread.is_alive() and written != self._chunks_written:
            written = self._chunks_written
            self._thread.join(_PATIENCE_SECONDS)

    def _own_up(self) -> None:
        if lines := self._dropped_lines:
            self._dropped_lines = 0
            self._add(f"warning: nothing read this output, so it lacks {counted(lines, 'line')}\n")

    def _add(self, text: str) -> None:
        self._waiting.append(text)
        self._size += len(text)
        self._changed.notify()

    def _write_all(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_ending)
                text = "".join(self._waiting)
                self._waiting.clear()
            if not text:
                return
            for start in range(0, len(text), _CHUNK):
                self._write(chunk := text[start : start + _CHUNK])
                with self._changed:
                    self._size -= len(chunk)
                    self._chunks_written += 1

    def _write(self, text: str) -> None:
        data = text.replace("\n", os.linesep).encode(errors="backslashreplace")
        with suppress(OSError, ValueError):  # the reader has gone, or the disk is full
            while data and self._file is not None:
                if (count := self._file.write(data)) is None:  # it is full, and set not to wait
                    time.sleep(0.05)
                data = data[count:]

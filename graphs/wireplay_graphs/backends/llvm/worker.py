"""Compiles in another process, which takes no time from a frame and can be killed on quitting."""

from __future__ import annotations

import os
import subprocess
import sys
from contextlib import suppress
from typing import IO

from wireplay_graphs.backends.llvm import compiler

FLAG = "--wireplay-compiler"  # makes an exported game's program a worker
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_DONE, _FAILED = b"+", b"-"


class Worker:
    """Raises OSError if the process cannot be started, or does not answer."""

    def __init__(self) -> None:
        is_frozen = getattr(sys, "frozen", False)
        arguments = [FLAG] if is_frozen else ["-I", "-S", "-c", _PROGRAM, *filter(None, sys.path)]
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        self._process = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            creationflags=flags,
            process_group=None if sys.platform == "win32" else 0,  # out of the way of Ctrl-C
        )

    def compile(self, source: str) -> bytes:
        assert self._process.stdin is not None and self._process.stdout is not None
        _send(self._process.stdin, source.encode())
        answer = _receive(self._process.stdout)
        if not answer.startswith(_DONE):
            raise OSError(answer[1:].decode(errors="replace") or "the compiler has ended")
        return answer[1:]

    def kill(self) -> None:
        with suppress(OSError):
            self._process.kill()

    def close(self) -> None:
        self.kill()
        with self._process:
            pass


def _send(stream: IO[bytes], message: bytes) -> None:
    rest = memoryview(len(message).to_bytes(8, "little") + message)
    while rest:
        rest = rest[stream.write(rest) :]


def _receive(stream: IO[bytes]) -> bytes:
    """Empty once the other side has gone."""
    return _read(stream, int.from_bytes(_read(stream, 8), "little"))


def _read(stream: IO[bytes], size: int) -> bytes:
    content = bytearray()
    while len(content) < size:
        if not (piece := stream.read(size - len(content))):
            return b""
        content += piece
    return bytes(content)


def serve() -> None:
    if sys.platform != "win32":
        os.nice(5)
    with open(0, "rb", buffering=0) as requests, open(1, "wb", buffering=0) as answers:
        while source := _receive(requests):
            try:
                answer = _DONE + compiler.compile_object(source.decode())
            except Exception as error:
                answer = _FAILED + str(error).encode(errors="replace")
            _send(answers, answer)

"""Object files on disk, by their source. Whatever goes wrong here only costs a compilation."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from wireplay_graphs.backends.llvm import compiler

FOLDER_VARIABLE = "WIREPLAY_CACHE"
LARGEST = 200 << 20  # bytes, of the whole folder
_DIGEST_SIZE = 32


def folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen, "machine-code")
    import platformdirs

    return platformdirs.user_cache_path("wireplay", appauthor=False) / "machine-code"


def _key(source: str) -> str:
    return hashlib.sha256(f"{compiler.identity()}\n{source}".encode()).hexdigest()


def _digest(key: str, compiled: bytes) -> bytes:
    return hashlib.sha256(key.encode() + compiled).digest()


def read(source: str) -> bytes | None:
    """None if there is no entry, or a damaged one."""
    key = _key(source)
    try:
        content = (folder() / key).read_bytes()
    except OSError:
        return None
    compiled = content[_DIGEST_SIZE:]
    if content[:_DIGEST_SIZE] != _digest(key, compiled):
        return None
    with suppress(OSError):
        os.utime(folder() / key)  # so that what is in use is the last to go
    return compiled


def write(source: str, compiled: bytes) -> None:
    key = _key(source)
    unfinished = folder() / f"{key}.{os.getpid()}"
    with suppress(OSError):
        folder().mkdir(0o700, parents=True, exist_ok=True)
        unfinished.write_bytes(_digest(key, compiled) + compiled)
        os.replace(unfinished, folder() / key)
    with suppress(OSError):
        unfinished.unlink(missing_ok=True)
    if key.startswith("00"):  # one in 256
        trim()


def trim() -> None:
    """Removes the entries that were used longest ago, down to the limit."""
    with suppress(OSError):
        entries = [(it.stat().st_mtime, it.stat().st_size, it.path) for it in os.scandir(folder())]
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            if (total := total + size) > LARGEST:
                os.unlink(path)

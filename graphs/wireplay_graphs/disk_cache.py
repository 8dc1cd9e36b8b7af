"""Results kept on disk, by the content that they were made from.

Whatever goes wrong here only costs making a result again. Entries are as trusted as the program
itself, so they are read only from the user's own cache folder, never from a project's.
"""

from __future__ import annotations

import functools
import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

FOLDER_VARIABLE = "WIREPLAY_CACHE"
_DIGEST_SIZE = 32
_TRIMS_IN_A_FILLING = 16


def users_cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("wireplay", appauthor=False)


class DiskCache:
    """One folder of the cache, kept near `largest` bytes. A key is all that an entry depends on."""

    def __init__(self, name: str, largest: int) -> None:
        self.name = name
        self.largest = largest

    @property
    def folder(self) -> Path:
        return Path(os.environ.get(FOLDER_VARIABLE) or users_cache_folder(), self.name)

    def read(self, key: str) -> bytes | None:
        """None if there is no entry, or a damaged one."""
        path = self.folder / _file_name(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        content = stored[_DIGEST_SIZE:]
        if stored[:_DIGEST_SIZE] != _digest(path.name, content):
            return None
        with suppress(OSError):
            os.utime(path)  # so that what is in use is the last to go
        return content

    def write(self, key: str, content: bytes) -> None:
        path = self.folder / _file_name(key)
        unfinished = path.with_suffix(f".{os.urandom(6).hex()}")
        digest = _digest(path.name, content)
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            unfinished.write_bytes(digest + content)
            os.replace(unfinished, path)
        except OSError:
            with suppress(OSError):
                unfinished.unlink()
        # Trimming reads the whole folder, so the digest draws lots, weighted by the entry's size.
        if int.from_bytes(digest) % self.largest < _on_disk(len(content)) * _TRIMS_IN_A_FILLING:
            self.trim()

    def trim(self) -> None:
        """Removes the entries that were used longest ago, down to the limit."""
        with suppress(OSError):
            entries = [(it.stat(), it.path) for it in os.scandir(self.folder)]
            total = 0
            for status, path in sorted(entries, key=lambda it: it[0].st_mtime, reverse=True):
                if (total := total + _on_disk(status.st_size)) > self.largest:
                    os.unlink(path)


@functools.cache
def code_version(*paths: Path) -> str:
    """Part of a key, which changes with these source files and the files in these folders."""
    facts: list[object] = [sys.version]
    for path in [Path(sys.executable)] if getattr(sys, "frozen", False) else paths:
        with suppress(OSError):
            files = [it for it in os.scandir(path) if it.is_file()] if path.is_dir() else [path]
            facts += sorted((it.name, it.stat().st_size, it.stat().st_mtime_ns) for it in files)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _on_disk(size: int) -> int:
    return max(size, 4096)


def _file_name(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


def _digest(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()

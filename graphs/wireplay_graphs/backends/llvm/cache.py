"""Object files on disk, by their source: the user's own, or those that came with a game."""

from __future__ import annotations

import hashlib
import zlib
from pathlib import Path

from wireplay_graphs.backends.llvm import compiler
from wireplay_graphs.disk_cache import DiskCache

OBJECT_FILES = DiskCache("machine-code", largest=200 << 20)


def read(source: str) -> bytes | None:
    return OBJECT_FILES.read(f"{compiler.identity()}\n{source}")


def write(source: str, compiled: bytes) -> None:
    OBJECT_FILES.write(f"{compiler.identity()}\n{source}", compiled)


class Shipped:
    """The folder of an exported game that has no LLVM."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, source: str) -> bytes:
        """Raises OSError."""
        try:
            return zlib.decompress(self._file(source).read_bytes())
        except (OSError, zlib.error):  # which has a checksum
            raise OSError("the game was exported without it") from None

    def write(self, source: str, compiled: bytes) -> None:
        self.folder.mkdir(exist_ok=True)
        self._file(source).write_bytes(zlib.compress(compiled))

    def _file(self, source: str) -> Path:
        return self.folder / hashlib.sha256(source.encode()).hexdigest()[:32]

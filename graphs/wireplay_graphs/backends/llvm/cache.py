"""Object files on disk, by their source."""

from __future__ import annotations

from wireplay_graphs.backends.llvm import compiler
from wireplay_graphs.disk_cache import DiskCache

OBJECT_FILES = DiskCache("machine-code", largest=200 << 20)


def read(source: str) -> bytes | None:
    return OBJECT_FILES.read(f"{compiler.identity()}\n{source}")


def write(source: str, compiled: bytes) -> None:
    OBJECT_FILES.write(f"{compiler.identity()}\n{source}", compiled)

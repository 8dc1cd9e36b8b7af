"""The documents of large saved scenes, kept on disk by their text."""

from __future__ import annotations

from pathlib import Path

from wireplay_graphs.disk_cache import DiskCache, code_version
from wireplay_graphs.scenes.document import Document
from wireplay_graphs.scenes.parser import read_scene
from wireplay_graphs.text.parse_cache import cached_parse

DOCUMENTS = DiskCache("documents", largest=200 << 20)
_HERE = Path(__file__).parent
_SOURCES = (_HERE, _HERE.parent / "text", _HERE.parent)


def cached_scene(text: str, file: str) -> Document:
    """What `read_scene` gives."""
    return cached_parse(DOCUMENTS, code_version(*_SOURCES), read_scene, text, file)

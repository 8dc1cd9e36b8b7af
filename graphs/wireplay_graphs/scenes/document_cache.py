"""The documents of large saved scenes, kept on disk by their text."""

from __future__ import annotations

import pickle
from pathlib import Path

from wireplay_graphs.disk_cache import DiskCache, code_version
from wireplay_graphs.scenes.document import Document
from wireplay_graphs.scenes.parser import read_scene
from wireplay_graphs.text.syntax import collector_paused

DOCUMENTS = DiskCache("documents", largest=200 << 20)
_HERE = Path(__file__).parent
_SOURCES = (_HERE, _HERE.parent / "text", _HERE.parent)


@collector_paused()
def cached_scene(text: str, file: str) -> Document:
    """What `read_scene` gives."""
    key = f"{code_version(*_SOURCES)}\n{text}"
    if (stored := DOCUMENTS.read(key)) is not None:
        document: Document = pickle.loads(stored)
        document.file = file
        return document
    document = read_scene(text, file)
    if not document.problems:
        DOCUMENTS.write(key, pickle.dumps(document, pickle.HIGHEST_PROTOCOL))
    return document

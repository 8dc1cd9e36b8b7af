"""The models of saved graphs, kept on disk by their text."""

from __future__ import annotations

import pickle
from pathlib import Path

import networkx as nx

from wireplay_graphs.disk_cache import DiskCache, code_version
from wireplay_graphs.model import Model
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.text.syntax import collector_paused

MODELS = DiskCache("models", largest=100 << 20)
SHORTEST = 400  # characters. A shorter text is parsed about as quickly as a file is found.
_HERE = Path(__file__).parent
_SOURCES = (_HERE, _HERE.parent / "model.py", _HERE.parent / "problems.py")


def cached_model(text: str, file: str) -> Model:
    """What `read_model` gives. It is a new model each time, so the caller may change it."""
    if len(text) < SHORTEST:
        return read_model(text, file)
    key = f"{code_version(*_SOURCES)} {nx.__version__}\n{text}"
    with collector_paused():
        if (stored := MODELS.read(key)) is not None:
            model: Model = pickle.loads(stored)
            model.file = file
            return model
        model = read_model(text, file)
        if not model.problems:
            MODELS.write(key, pickle.dumps(model, pickle.HIGHEST_PROTOCOL))
        return model

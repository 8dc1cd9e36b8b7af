"""The models of saved graphs, kept on disk by their text."""

from __future__ import annotations

import dataclasses
import io
import pickle
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any

import networkx as nx

from wireplay_graphs.disk_cache import DiskCache, code_version
from wireplay_graphs.model import Branch, Comments, Field, Literal, Model, Node, Pin, TypeName
from wireplay_graphs.problems import Place
from wireplay_graphs.text.parse_cache import cached_parse
from wireplay_graphs.text.parser import read_model

MODELS = DiskCache("models", largest=100 << 20)
SHORTEST = 400  # characters. A shorter text is parsed about as quickly as a file is found.
_HERE = Path(__file__).parent
_SOURCES = (_HERE, _HERE.parent / "model.py", _HERE.parent / "problems.py")


def cached_model(text: str, file: str) -> Model:
    """What `read_model` gives. It is a new model each time, so the caller may change it."""
    if len(text) < SHORTEST:
        return read_model(text, file)
    version = f"{code_version(*_SOURCES)} {nx.__version__}"
    return cached_parse(MODELS, version, read_model, text, file, _pickled)


def _as_a_call(kind: Any) -> Callable[[Any], tuple[Any, ...]]:
    values = attrgetter(*(field.name for field in dataclasses.fields(kind)))
    return lambda part: (kind, values(part))


def _pickled(model: Model) -> bytes:
    """Its parts are stored as calls of their classes, which is a third quicker both ways."""
    stored = io.BytesIO()
    pickler = pickle.Pickler(stored, pickle.HIGHEST_PROTOCOL)
    kinds = (Node, Pin, Literal, TypeName, Field, Branch, Comments)
    pickler.dispatch_table = {Place: lambda it: (Place, (*it,))} | {
        it: _as_a_call(it) for it in kinds
    }
    pickler.dump(model)
    return stored.getvalue()

"""A table between reading and playing: what was read, and the values that a scene gets of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wireplay_graphs import types
from wireplay_graphs.types import Type
from wireplay_nodes.tables.source import Source

EMPTY: Any = object()  # stands for a default, which only a running scene can work out

Defaults = Callable[[types.Record], Mapping[str, Any]]


class NamedFile(NamedTuple):
    kind: str
    path: str


@dataclass(eq=False)
class Table:
    """`content` has each record as a list. `files` has the first place that names each file."""

    source: Source
    content: Any = None
    files: dict[NamedFile, int] = field(default_factory=dict)
    at: int = 0  # of the cell that is being read

    def note_file(self, kind: str, path: str) -> None:
        self.files.setdefault(NamedFile(kind, path), self.at)


def optional_fields(record: types.Record) -> Collection[str]:
    """Those whose declaration gives a default."""
    if record.is_vector:
        return ("a",)
    declared = getattr(record, "optional_fields", None)
    if declared is None:
        return tuple(getattr(record.python, "_field_defaults", ()))
    return [each.name for each in declared]


def filled(kind: Type, content: Any, defaults: Defaults) -> Any:
    """A value in Python's form, which shares no list or map with `content` or with a default."""
    if isinstance(kind, types.Record):
        parts = [EMPTY] * len(kind.fields) if content is EMPTY else content
        values = [
            filled(each, defaults(kind).get(name, EMPTY) if part is EMPTY else part, defaults)
            for (name, each), part in zip(kind.fields.items(), parts, strict=True)
        ]
        return tuple.__new__(kind.python, values)
    if isinstance(kind, types.ListOf):
        return [] if content is EMPTY else [filled(kind.item, it, defaults) for it in content]
    if isinstance(kind, types.MapOf):
        return {
            filled(kind.key, key, defaults): filled(kind.value, value, defaults)
            for key, value in (() if content is EMPTY else content.items())
        }
    if content is not EMPTY:
        return content
    if isinstance(kind, types.Enum):
        return kind.choices[0]
    return None if isinstance(kind, types.Reference) else kind.lanes[0].zero

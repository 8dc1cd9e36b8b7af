"""One hash of a scene's gameplay state. It holds no address, and nothing that drawing changes."""

from __future__ import annotations

import enum
import hashlib
from collections.abc import Iterable
from itertools import chain
from operator import attrgetter, is_
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wireplay_engine.columns import Table
from wireplay_engine.component import Component
from wireplay_engine.game_object import GameObject
from wireplay_engine.randomness import Random
from wireplay_engine.transform import TRANSFORM_COLUMNS
from wireplay_graphs.compiler.storage import GLOBALS
from wireplay_nodes.instance import Instance
from wireplay_nodes.runtime import Runtime

if TYPE_CHECKING:
    from wireplay_engine.scene import Scene

_OBJECTS_FOR_EACH_FRAME = 1000
_LONGEST_GAP = 60
_PLAIN = {bool, int, float, str, type(None)}
_DEEPEST = 32
_OF_AN_OBJECT = attrgetter("_id", "_name", "_active", "_tags")


class _Spelt(NamedTuple):
    values: list[Any]
    digest: bytes  # of those that cannot change
    changeable: list[Any]


class StateHasher:
    """Objects, components' fields, graphs' variables and states, globals, time and chance.

    Columns are hashed as bytes. Other values are spelt out again only when one was replaced.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._hashed_in = 0
        self._spelt: dict[object, _Spelt] = {}
        self._components: list[Component] = []
        self._by_class: dict[type[Component], list[Any]] = {}
        self._parts: list[Any] = []
        self._floats: list[Any] = []

    def take_if_due(self) -> int | None:
        """After every frame of an ordinary game, and less often the more objects there are."""
        gap = min(_LONGEST_GAP, 1 + len(self._scene._cells.table) // _OBJECTS_FOR_EACH_FRAME)
        return self.take() if self._scene.time.frame - self._hashed_in >= gap else None

    def take(self) -> int:
        """64 bits."""
        scene = self._scene
        self._hashed_in = scene.time.frame
        chance = scene.services[Random]._state[0]
        clock = (scene.time.now, bool(scene.paused), float(scene.time_scale), chance)
        self._parts, self._floats = [repr(clock).encode()], []
        objects = list(filter(None, scene._cells.table.owners))
        self._add_values("objects", list(chain.from_iterable(map(_OF_AN_OBJECT, objects))))
        self._add_values("switches", [*scene._unpausable, None, *scene._persistent])
        self._add_columns(scene._cells.table, (*TRANSFORM_COLUMNS, "parent"))
        self._add_components(objects)
        graphs = runtime.by_table if (runtime := scene.services.get(Runtime)) else {}
        for _, loaded in sorted(graphs.items()):
            self._add_variables(loaded.table, 1, loaded.graph.unit.model.file)
        self._add_variables(scene.tables[GLOBALS], 0, "")
        floats = np.frombuffer(bytearray().join(self._floats))
        floats[np.isnan(floats)] = np.nan  # the tiers may make different NaNs
        digest = hashlib.sha256(b"".join(self._parts))
        digest.update(floats.data)
        return int.from_bytes(digest.digest()[:8])

    def _add_components(self, objects: list[GameObject]) -> None:
        components = list(chain.from_iterable(map(attrgetter("_components"), objects)))
        if components != self._components:
            self._components, self._by_class = components, {}
            for component in components:
                self._by_class.setdefault(type(component), []).append(component)
        for kind, members in self._by_class.items():
            in_columns = getattr(kind, "_column_fields", {})
            others = [name for name in kind._info.defaults if name not in in_columns]
            values = chain.from_iterable(map(attrgetter("_id", "_enabled", *others), members))
            self._parts.append(kind.__name__.encode())
            self._add_values(kind, list(values))
            if in_columns:
                lanes = [lane for field in in_columns.values() for lane in field.lanes]
                self._add_columns(members[0]._table, lanes)

    def _add_columns(self, table: Table, names: Iterable[str]) -> None:
        columns, end = table.columns, len(table)
        for name in names:
            column = columns[name]
            (self._floats if column.kind == "float" else self._parts).append(column.cells[1:end])

    def _add_variables(self, table: Table, first: int, file: str) -> None:
        end = len(table)
        # A variable's column has its type after a colon; the rest is bookkeeping.
        for name in sorted([it for it in table.columns if ":" in it] if end > first else ()):
            column = table.columns[name]
            cells = column.cells[first:end]
            # When a column is made may depend on the tier, so an empty one counts as absent.
            if any(cells):
                self._parts.append(f"{file} {name.partition(':')[0]}".encode())
                if column.kind == "object":
                    self._add_values(column, cells)
                else:
                    (self._floats if column.kind == "float" else self._parts).append(cells)

    def _add_values(self, key: object, values: list[Any]) -> None:
        spelt = self._spelt.get(key)
        if not (spelt and len(values) == len(spelt.values) and all(map(is_, values, spelt.values))):
            spelt = self._spelt[key] = _spell(values)
        self._parts.append(spelt.digest)
        if spelt.changeable:
            self._parts.append(ascii([_plain(it, 0) for it in spelt.changeable]).encode())


def _spell(values: list[Any]) -> _Spelt:
    # Many components share one value, which is then spelt only once.
    distinct = dict(zip(map(id, values), values, strict=True))
    texts = {key: ascii(_plain(it, 0)) if _is_fixed(it) else "" for key, it in distinct.items()}
    spelt = list(map(texts.__getitem__, map(id, values)))
    changeable = [value for value, text in zip(values, spelt, strict=True) if not text]
    return _Spelt(values, hashlib.sha256(",".join(spelt).encode()).digest(), changeable)


def _is_fixed(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_fixed, value))
    return type(value) in _PLAIN or isinstance(value, str | enum.Enum)


def _plain(value: Any, depth: int) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, GameObject | Component):
        return ("#", value._id) if value.is_valid else None
    if isinstance(value, Instance):
        return _plain(value._component, depth)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), depth)
    if isinstance(value, list | tuple | dict | set | frozenset) and depth < _DEEPEST:
        items = value.items() if isinstance(value, dict) else value
        parts = [it if type(it) in _PLAIN else _plain(it, depth + 1) for it in items]
        return sorted(parts, key=repr) if isinstance(value, set | frozenset) else parts
    return type(value).__name__

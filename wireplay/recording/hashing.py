"""One hash of a scene's gameplay state. It holds no address, and nothing that drawing changes."""

from __future__ import annotations

import enum
import hashlib
from collections.abc import Callable, Iterable
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wireplay.recording.first_fields import split_fields
from wireplay_engine.inside.components import column_fields_of, info_of, table_of
from wireplay_engine.inside.objects import id_of
from wireplay_engine.inside.scenes import switched_objects
from wireplay_engine.scene import component_rows
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.randomness import Random
from wireplay_engine.scene.transform import TRANSFORM_COLUMNS
from wireplay_engine.world.columns import Column, Table
from wireplay_engine.world.copying import copy_value, fold
from wireplay_graphs.lowering.storage import GLOBALS, WAITING
from wireplay_graphs.machine.runs import is_running
from wireplay_nodes.running.instance import Instance, component_under
from wireplay_nodes.running.references import TASK, Task
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.spawners import Spawners

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_OBJECTS_FOR_EACH_FRAME = 1000
_LONGEST_GAP = 60
_CHANGING = (np.ndarray, list, dict, set)  # of which only the plain classes are copied
_DEEPEST = 32
_OF_AN_OBJECT = attrgetter("_id", "_name", "_active", "_tags")


Row = tuple[Any, ...]  # a number that tells it from the others, and then its values


class _Spelt(NamedTuple):
    """Some rows as they last were, with the text that was hashed for each."""

    copies: list[Row]
    by_id: dict[int, tuple[Row, str]]
    digest: bytes


class _Fields(NamedTuple):
    """Of one class of components."""

    read_others: Callable[[Any], Row]  # those that are not in columns
    lanes: list[str]
    added: dict[str, Any]  # since the first format, with their defaults


class StateHasher:
    """Objects, components' fields, graphs' variables and states, globals, time and chance.

    Columns are hashed as bytes. Other values are spelt out again only when they have changed.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        # Each hash would wake bare objects, and needs the ids of the dead.
        scene.services[Spawners].forbid()
        self._hashed_in = 0
        self._spelt: dict[object, _Spelt] = {}
        self._components: list[Component] = []
        self._by_class: dict[type[Component], list[Any]] = {}
        self._fields: dict[type[Component], _Fields] = {}
        self._parts: list[Any] = []
        self._floats: list[Any] = []

    def take_if_due(self) -> int | None:
        """After every frame of an ordinary game, and less often the more objects there are."""
        gap = min(_LONGEST_GAP, 1 + len(self._scene.tables["objects"]) // _OBJECTS_FOR_EACH_FRAME)
        return self.take() if self._scene.time.ticks - self._hashed_in >= gap else None

    def go_back(self) -> None:
        """After a restore."""
        self._hashed_in = self._scene.time.ticks

    def take(self) -> int:
        """64 bits."""
        scene = self._scene
        self._hashed_in = scene.time.ticks
        chance = scene.services[Random].state
        clock = (scene.time.now, bool(scene.paused), float(scene.time_scale), chance)
        self._parts, self._floats = [repr(clock).encode()], []
        objects = list(filter(None, scene.tables["objects"].owners))
        self._add_rows("objects", list(map(_OF_AN_OBJECT, objects)))
        self._add_rows("switches", [(at, *it) for at, it in enumerate(switched_objects(scene))])
        self._add_columns(scene.tables["objects"], (*TRANSFORM_COLUMNS, "parent"))
        self._add_components(objects)
        if runtime := scene.services.get(Runtime):
            for _, loaded in sorted(runtime.by_table.items()):
                own = {it for _, columns in loaded.variables.values() for it in columns}
                self._add_variables(runtime, loaded.table, 1, loaded.graph.unit.model.file, own)
            self._add_variables(runtime, scene.tables[GLOBALS], 0, "")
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
            if kind not in self._fields:
                self._fields[kind] = _fields_of(kind)
            read_others, lanes, added = self._fields[kind]
            self._parts.append(kind.__name__.encode())
            self._add_rows(kind, list(map(read_others, members)))
            if lanes:
                self._add_columns(table_of(members[0]), lanes)
            for name, default in added.items():
                values = map(attrgetter("_id", name), members)
                if rows := [row for row in values if not _are_equal(row[1], default)]:
                    self._parts.append(name.encode())
                    self._add_rows((kind, name), rows)

    def _add_columns(self, table: Table, names: Iterable[str]) -> None:
        columns, end = table.columns, len(table)
        for name in names:
            column = columns[name]
            (self._floats if column.kind == "float" else self._parts).append(column.cells[1:end])

    def _add_variables(
        self, runtime: Runtime, table: Table, first: int, file: str, own: set[Column] | None = None
    ) -> None:
        end = len(table)
        # A variable's column has its type after a colon; the rest is bookkeeping.
        names = {name: name for name in table.columns if ":" in name}
        waiting = (name for name in table.columns if name.startswith(WAITING))
        names |= {f"busy:{name.removeprefix(WAITING)}": name for name in waiting}
        for name in sorted(names if end > first else ()):
            column = table.columns[names[name]]
            cells = column.cells[first:end]
            # When a column is made may depend on the tier, so an empty one counts as absent.
            # So does one that only another version of the graph has, which a restore fills.
            if not any(cells) or (column.default and own is not None and column not in own):
                continue
            if names[name] != name:
                cells = bytes([is_running(runtime.machine, task) for task in cells])
            elif (values := _as_values(runtime, column, cells)) is not None:
                cells = values
            if any(cells):
                self._parts.append(f"{file} {name.partition(':')[0]}".encode())
                if isinstance(cells, list):
                    self._add_rows(column, list(enumerate(cells)))
                else:
                    (self._floats if column.kind == "float" else self._parts).append(cells)

    def _add_rows(self, key: object, rows: list[Row]) -> None:
        spelt = self._spelt.get(key)
        if spelt is None or not _are_equal(rows, spelt.copies):
            known = spelt.by_id if spelt else {}
            by_id = {}
            for row in rows:
                entry = known.get(row[0])
                if entry is None or not _are_equal(row, entry[0]):
                    entry = _copy(row), ascii(_spelling(row))
                by_id[row[0]] = entry
            text = "".join([entry[1] for entry in by_id.values()])
            copies = [entry[0] for entry in by_id.values()]
            spelt = self._spelt[key] = _Spelt(copies, by_id, hashlib.sha256(text.encode()).digest())
        self._parts.append(spelt.digest)


class _Id(NamedTuple):
    """Stands for a component, which may be gone."""

    mark: str
    number: int


def _as_values(runtime: Runtime, column: Column, cells: Any) -> list[Any] | None:
    """The values behind the handles that the first format does not hash as numbers."""
    if column.kind == "object":
        return list(map(runtime.heap.peek, cells))
    table = getattr(runtime.column_types.get(column), "table", "")
    if table == component_rows.TABLE:
        return [_Id("#", handle >> 32) if handle else None for handle in cells]
    return [TASK.wrap(runtime, handle) for handle in cells] if table == TASK.table else None


def _fields_of(kind: type[Component]) -> _Fields:
    in_columns, (first, added) = column_fields_of(kind), split_fields(kind)
    others = [name for name in first if name not in in_columns]
    lanes = [lane for name in first if name in in_columns for lane in in_columns[name].lanes]
    defaults = {name: info_of(kind).defaults[name] for name in added}
    return _Fields(attrgetter("_id", "_enabled", *others), lanes, defaults)


def _are_equal(first: object, second: object) -> bool:
    try:
        return bool(first == second)
    except Exception:  # as NumPy's arrays do
        return False


def _copy(row: Row) -> Any:
    """Equal to the row until that is changed, even in place."""
    return copy_value(row, lambda it: object() if isinstance(it, _CHANGING) else it)


def _spelling(value: Any) -> Any:
    """Equal values must be spelt alike, or a hash would depend on when earlier ones were taken."""
    return fold(value, _in_order, _spell_leaf, _DEEPEST)


def _in_order(collection: Any, parts: list[Any]) -> Any:
    if isinstance(collection, _Id):
        return tuple(parts)
    return parts if isinstance(collection, list | tuple) else sorted(parts, key=repr)


def _spell_leaf(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, str):
        return str.__str__(value)
    if value is None:
        return None
    if isinstance(value, Task):
        return "Run"
    if isinstance(value, GameObject | Component):
        return "#", id_of(value)
    if isinstance(value, Instance):
        return "#", id_of(component_under(value))
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, np.ndarray | np.generic):
        return _spelling(value.tolist())
    return type(value).__name__

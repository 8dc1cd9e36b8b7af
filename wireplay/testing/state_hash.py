"""One hash of a scene's gameplay state. It holds no address, and nothing that drawing changes."""

from __future__ import annotations

import enum
import hashlib
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.columns import Column, Table
from wireplay_engine.component import Component
from wireplay_engine.game_object import GameObject
from wireplay_engine.randomness import Random
from wireplay_engine.transform import TRANSFORM_COLUMNS
from wireplay_graphs.compiler.storage import GLOBALS
from wireplay_nodes.instance import Instance

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wireplay_engine.scene import Scene

_PLAIN = {bool, int, float, str, type(None)}
_DEEPEST = 32


def state_hash(scene: Scene) -> str:
    """Objects, components' fields, graphs' variables and states, globals, time and chance."""
    digest, objects = _Digest(), scene.objects
    chance = scene.services[Random]._state[0]
    digest.add([scene.time.now, bool(scene.paused), float(scene.time_scale), chance])
    digest.add_attributes(objects, ("_id", "_name", "_active"))
    digest.add(["\0".join(each._tags) for each in objects])
    digest.add([each._parent and each._parent._id for each in objects])
    digest.add([*scene._unpausable, None, *scene._persistent])
    rows = _rows(objects)
    for name in TRANSFORM_COLUMNS:
        digest.add_column(scene.tables["objects"].columns[name], rows)
    by_class: dict[type[Component], list[Component]] = {}
    by_graph: dict[Any, list[Any]] = {}
    for game_object in objects:
        for component in game_object._components:
            by_class.setdefault(type(component), []).append(component)
            for instance in component._attachments:
                if isinstance(instance, Instance):
                    by_graph.setdefault(instance._loaded.graph, []).append(instance)
    for kind, components in by_class.items():
        _add_components(digest, kind, components)
    for graph, instances in by_graph.items():
        digest.add([graph.unit.model.file])
        _add_variables(digest, scene.tables[graph.kind.table], _rows(instances))
    _add_variables(digest, scene.tables[GLOBALS], np.zeros(1, np.int64))
    return digest.hash.hexdigest()


def _rows(owners: Sequence[Any]) -> NDArray[np.int64]:
    return np.fromiter(map(attrgetter("_row"), owners), np.int64, len(owners))


def _add_components(digest: _Digest, kind: type[Component], components: list[Any]) -> None:
    digest.add([kind.__name__])
    in_columns = getattr(kind, "_column_fields", {})
    others = [name for name in kind._info.defaults if name not in in_columns]
    digest.add_attributes(components, ("_id", "_enabled", *others))
    if in_columns:
        rows, columns = _rows(components), components[0]._table.columns
        for field in in_columns.values():
            for lane in field.lanes:
                digest.add_column(columns[lane], rows)


def _add_variables(digest: _Digest, table: Table, rows: NDArray[np.int64]) -> None:
    for name, column in sorted(table.columns.items()):
        # A variable's column has its type after a colon; the rest is bookkeeping.
        if ":" not in name:
            continue
        # When a column is first made may depend on the tier, so an untouched one counts as absent.
        if column.kind == "object":
            is_touched = any(column.cells[row] != column.default for row in rows.tolist())
        else:
            is_touched = bool((column.array[rows] != (column.default or 0)).any())
        if is_touched:
            digest.add([name.partition(":")[0]])
            digest.add_column(column, rows)


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.blake2b(digest_size=16)

    def add(self, values: list[Any]) -> None:
        if not set(map(type, values)) <= _PLAIN:
            # Many components share one default, which is then spelt only once.
            distinct = dict(zip(map(id, values), values, strict=True))
            spelt = {identity: repr(_plain(value, 0)) for identity, value in distinct.items()}
            values = list(map(spelt.__getitem__, map(id, values)))
        self.hash.update(repr(values).encode())

    def add_attributes(self, owners: Sequence[Any], names: Sequence[str]) -> None:
        for name in names:
            self.add(list(map(attrgetter(name), owners)))

    def add_column(self, column: Column, rows: NDArray[np.int64]) -> None:
        if column.kind == "object":
            self.add([column.cells[row] for row in rows.tolist()])
            return
        values = column.array[rows]
        if column.kind == "float":
            values[np.isnan(values)] = np.nan  # the tiers may make different NaNs
        self.hash.update(values.tobytes())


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
        parts = [_plain(item, depth + 1) for item in items]
        return sorted(parts, key=repr) if isinstance(value, set | frozenset) else parts
    return type(value).__name__

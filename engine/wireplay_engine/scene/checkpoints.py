"""Checkpoints: all of a scene that gameplay can see, to go back to in the same scene.

The tables are copied whole. Objects have records, which are shared with the checkpoint before
unless they have changed. Only what Python code can change unseen is looked at every time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.scene import records
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.keeping import Keeper
from wireplay_engine.scene.ranked import Ranked
from wireplay_engine.scene.records import ObjectRecord
from wireplay_engine.scene.schema import Schema, put_fields, schema_of
from wireplay_engine.scene.services import Storage
from wireplay_engine.world.columns import EMPTY_IMAGE, TableImage

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene

_BYTES_OF_A_RECORD, _BYTES_OF_A_COPY, _BYTES_OF_A_NAME = 600, 400, 60  # roughly


class _Structure(NamedTuple):
    """The objects, by row. A stamp is 0 where there is none."""

    stamps: NDArray[np.int64]
    records: list[ObjectRecord | None]
    roots: tuple[GameObject, ...]
    stateful: dict[Component, Schema]  # those with state that is not in columns


_NOTHING = _Structure(np.zeros(0, np.int64), [], (), {})


class _SceneState(NamedTuple):
    paused: bool
    time_scale: float
    blend: float
    interpolation_enabled: bool
    unpausable: list[GameObject]
    persistent: list[GameObject]
    doomed: list[GameObject]
    pending_starts: list[Component]


class _Loose(NamedTuple):
    """The state of a component or a service that is not in columns."""

    fields: dict[str, Any]
    attributes: dict[str, Any]
    state: Any


class Checkpoint:
    """What `Scene.checkpoint` gives. It can be restored any number of times."""

    def __init__(self, scene: Scene, structure: _Structure, new_records: int) -> None:
        keeper, services = Keeper(), scene.services._by_class
        self._scene, self._structure = scene, structure
        self._stored = {it: it.keep(keeper) for it in services.values() if isinstance(it, Storage)}
        self._components = [_loose(it, schema, keeper) for it, schema in structure.stateful.items()]
        self._services = {
            kind: (it, _loose(it, schema_of(type(it)), keeper)) for kind, it in services.items()
        }
        self._instances = keeper.attributes_of_instances()
        self._tables: dict[str, TableImage] = scene.tables.images()
        self._state = _SceneState(
            scene._paused,
            scene._time_scale,
            scene.time.blend,
            scene.interpolation_enabled,
            list(scene._unpausable.in_order()),
            list(scene._persistent.in_order()),
            scene._doomed[:],
            scene._owed_a_start(),
        )
        self._copies = [copy for _, copy in keeper.copies.values()]
        self._new_records = new_records

    @property
    def is_exact(self) -> bool:
        """False if something remembers more than it could tell, as the solver may."""
        return all(getattr(it.state, "is_exact", True) for _, it in self._services.values())

    def share_with(self, earlier: Checkpoint | None) -> int:
        """Gives roughly how many bytes it takes beyond those of the earlier one."""
        images = earlier._tables if earlier else {}
        size = sum(
            image.share_with(images.get(name, EMPTY_IMAGE)) + _BYTES_OF_A_NAME * len(image.columns)
            for name, image in self._tables.items()
        )
        if self._new_records:
            size += _BYTES_OF_A_RECORD * self._new_records + 24 * len(self._structure.records)
        items = sum(len(it) for it in self._copies if isinstance(it, list | dict | set))
        return size + 8 * items + _BYTES_OF_A_COPY * (len(self._copies) + len(self._components))


def _loose(owner: object, schema: Schema, keeper: Keeper) -> _Loose:
    fields = {name: getattr(owner, name) for name in schema.loose_fields}
    attributes = schema.attributes(owner)
    state = schema.capture(owner) if schema.capture and not schema.is_storage else None
    return _Loose(fields and keeper.copy(fields), attributes and keeper.copy(attributes), state)


class Checkpoints:
    """Takes and restores one scene's."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._objects = scene, scene.tables["objects"]
        self._latest = _NOTHING
        self._stamps_given = 0

    def _rows_unlike(self, structure: _Structure) -> list[int]:
        stamps, known = self._objects.columns["stamp"].array, structure.stamps
        length = max(len(self._objects), len(known))
        differs = stamps[:length] < self._objects.handles.array[:length].astype(bool)
        differs[: len(known)] |= stamps[: len(known)] != known
        if len(known) < length:
            differs[len(known) :] |= stamps[len(known) : length] != 0
        rows: list[int] = (np.flatnonzero(differs[1:]) + 1).tolist()
        return rows

    def _owner(self, row: int) -> GameObject | None:
        """None for a row that is free or released."""
        return self._objects.owners[row] if self._objects.handles.cells[row] else None

    def take(self) -> Checkpoint:
        self._scene._every_root()  # a bare object has no record
        if rows := self._rows_unlike(self._latest):
            self._latest = self._record(rows)
        return Checkpoint(self._scene, self._latest, len(rows))

    def _record(self, rows: list[int]) -> _Structure:
        self._stamps_given += 1
        stamps, length = self._objects.columns["stamp"], len(self._objects)
        by_row, stateful = self._latest.records[:], dict(self._latest.stateful)
        by_row += [None] * (length - len(by_row))
        for row in rows:
            if (former := by_row[row]) is not None:
                for each in former.components:
                    stateful.pop(each.component, None)
            if (owner := self._owner(row)) is None:
                by_row[row] = None
                continue
            by_row[row], stamps.cells[row] = records.record_of(owner), self._stamps_given
            for component in owner._components:
                if (schema := schema_of(type(component))).has_loose_state:
                    stateful[component] = schema
        return _Structure(stamps.array[:length].copy(), by_row, tuple(self._scene._roots), stateful)

    def empty_the_scene(self) -> None:
        """Removes every object and clears the tables. Only a `Storage` service is told."""
        self._restore_tables(_NOTHING, {}, {}, Keeper())
        self._restore_structure(_NOTHING, [], has_changed=True)
        self._restore_scene(_SceneState(False, 1.0, 0.0, True, [], [], [], []))
        self._scene._lookup.forget_answers()

    def _restore_tables(
        self,
        structure: _Structure,
        images: dict[str, TableImage],
        stored: dict[Storage, Any],
        keeper: Keeper,
    ) -> list[int]:
        """Gives the rows whose objects differed, and were withdrawn."""
        scene = self._scene
        if scene._bare is not None:
            scene._owed_a_start()
            scene._bare.stop()
        storages = [it for it in scene.services._by_class.values() if isinstance(it, Storage)]
        for storage in storages:
            storage.let_go()
        rows = self._rows_unlike(structure)
        for owner in filter(None, map(self._owner, rows)):
            records.withdraw(owner)
        scene.tables.restore(images)
        scene._cells.forget_chains()
        for storage in storages:
            storage.put_back(stored.get(storage), keeper)
        return rows

    def restore(self, point: Checkpoint) -> None:
        scene, structure, keeper = self._scene, point._structure, Keeper()
        rows = self._restore_tables(structure, point._tables, point._stored, keeper)
        known = structure.records
        entered = [it for row in rows if row < len(known) and (it := known[row])]
        self._restore_structure(structure, entered, has_changed=bool(rows))
        self._restore_scene(point._state)
        scene._lookup.fill_tag_columns(but=point._tables["objects"].columns)
        self._restore_loose(point, entered, keeper)

    def _restore_structure(
        self, structure: _Structure, entered: list[ObjectRecord], has_changed: bool
    ) -> None:
        self._latest = structure
        if has_changed:
            for record in sorted(entered, key=lambda it: it.game_object._id):
                records.enter(record)
            self._objects.columns["stamp"].array[: len(structure.stamps)] = structure.stamps
            self._scene._roots = Ranked(structure.roots)
            self._scene._links += 1
        for update_set in self._scene._sets:
            update_set.schedule.drop_after(self._scene._last_id)

    def _restore_scene(self, state: _SceneState) -> None:
        scene = self._scene
        scene._paused, scene._time_scale = state.paused, state.time_scale
        scene.time.blend, scene.interpolation_enabled = state.blend, state.interpolation_enabled
        scene._unpausable, scene._persistent = Ranked(state.unpausable), Ranked(state.persistent)
        scene._doomed, scene._pending_starts[:] = state.doomed[:], state.pending_starts
        scene._callbacks.drop()

    def _restore_loose(
        self, point: Checkpoint, entered: list[ObjectRecord], keeper: Keeper
    ) -> None:
        stateful, services = point._structure.stateful, self._scene.services._by_class
        pairs = list(zip(stateful.items(), point._components, strict=True))
        for (component, schema), loose in pairs:
            put_fields(component, keeper.copy(loose.fields))
            schema.replace_attributes(component, keeper.copy(loose.attributes))
        for instance, attributes in point._instances:
            schema_of(type(instance)).replace_attributes(instance, keeper.copy(attributes))
        for component in (each.component for it in entered for each in it.components):
            if component not in stateful and (restore := schema_of(type(component)).restore):
                restore(component, None)
        for (component, schema), loose in sorted(pairs, key=lambda it: it[0][0]._order):
            if schema.restore:
                schema.restore(component, loose.state)
        for kind, (service, _) in point._services.items():
            services.setdefault(kind, service)
        for kind, service in list(services.items()):
            schema = schema_of(type(service))
            if kind in point._services:
                _, attributes, state = point._services[kind][1]
                schema.replace_attributes(service, keeper.copy(attributes))
            elif schema.is_all_the_games:  # so its next use makes a new one
                del services[kind]
            else:
                state = schema.fresh_state()
            if schema.restore and not schema.is_storage:
                schema.restore(service, state)

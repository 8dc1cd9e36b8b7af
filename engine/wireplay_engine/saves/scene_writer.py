"""A scene's objects, components and services as JSON, with everything by name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from wireplay_engine.saves.encoding import Encoder
from wireplay_engine.saves.game_names import FINDABLE
from wireplay_engine.scene import hooks
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import MARKED, Component
from wireplay_engine.scene.errors import StateError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.schema import Schema, schema_of
from wireplay_engine.scene.transform import TRANSFORM_COLUMNS
from wireplay_engine.scene.walker import Entry, Walker

PREVIOUS_COLUMNS = tuple(f"previous_{name}" for name in TRANSFORM_COLUMNS)
OBJECTS, OWNER = "objects", "owner"
_TELLING = hooks.START.bit | hooks.AFTER_UPDATE_BITS


class SceneWriter(Walker):
    """`describe_attachments` adds to a component's entry, and gives the hooks left to write."""

    def __init__(
        self,
        scene: Scene,
        encoder: Encoder,
        describe_attachments: Callable[[Component, dict[str, Any]], dict[str, Any]],
    ) -> None:
        self._scene, self._encoder = scene, encoder
        self._describe_attachments = describe_attachments
        used = (it for it in scene._column_classes.items() if len(it[1]) > 1)
        tables = {encoder.names.of_component(kind): table for kind, table in used}
        self._tables = {OBJECTS: scene.tables[OBJECTS], **dict(sorted(tables.items()))}

    def write(self, with_unsaved: bool = False) -> dict[str, Any]:
        scene = self._scene
        objects = self.walk(each for root in scene._every_root() for each in root._tree())
        return {
            "time": scene.time.moment()._asdict(),
            "paused": scene.paused,
            "time_scale": float(scene.time_scale),
            "interpolation_enabled": bool(scene.interpolation_enabled),
            "last_id": scene._last_id,
            "objects": objects,
            "run_when_paused": [each._id for each in scene._unpausable.in_order()],
            "persistent": [each._id for each in scene._persistent.in_order()],
            "doomed": [each._id for each in scene._doomed if each._life == MARKED],
            "owed_a_start": [it._id for it in scene._owed_a_start() if self._is_owed(it)],
            # The order of rows shows, as in that of a crowd's members.
            "free_rows": {name: table.free_rows for name, table in self._tables.items()},
            "services": self._services(with_unsaved),
            "stages": {} if self._encoder.only_compares else scene.stages.order(),
        }

    def more_of_object(self, it: GameObject) -> Entry:
        columns, row = self._tables[OBJECTS].columns, it._row
        entry = {"row": row, "transform": [columns[name].cells[row] for name in TRANSFORM_COLUMNS]}
        if 0 < columns["blend_step"].cells[row] == self._scene.time.step:
            entry["blends_from"] = [columns[name].cells[row] for name in PREVIOUS_COLUMNS]
        if OWNER in columns and columns[OWNER].cells[row]:
            entry[OWNER] = columns[OWNER].cells[row]
        return entry

    def class_of(self, it: Component) -> str:
        return self._class_name(type(it), self._encoder.names.component, _called(it))

    def keep(self, values: Mapping[str, Any], owner: Component) -> Mapping[str, Any]:
        return self._encoder.by_name(values, _called(owner))

    def more_of_component(self, it: Component) -> Entry:
        schema = schema_of(type(it))
        entry: Entry = {
            "has_woken": it._awake,
            "has_started": it._started or not self._start_shows(it),
            **self._loose(it, schema, schema.saved_fields, _called(it)),
        }
        if isinstance(it, ColumnComponent):
            entry["row"] = it._row
        if bound := self._describe_attachments(it, entry):
            entry["hooks"] = self.keep(dict(sorted(bound.items())), it)
        return entry

    def _start_shows(self, it: Component) -> bool:
        """Where no callback can tell, the tiers may count it as started a little sooner."""
        return not self._encoder.only_compares or bool(
            (it._gate.methods | it._hooks.bits) & _TELLING
        )

    def _is_owed(self, it: Component) -> bool:
        has_start = (it._gate.methods | it._hooks.bits) & hooks.START.bit
        return it._active and not it._started and bool(has_start or not self._encoder.only_compares)

    def _class_name(self, kind: type, find: Callable[[str], type | None], who: str) -> str:
        name = self._encoder.names.of_component(kind)
        if not self._encoder.only_compares and find(name) is not kind:
            raise StateError(f"{who} is not defined at {FINDABLE}")
        return name

    def _loose(self, owner: object, schema: Schema, names: list[str], who: str) -> dict[str, Any]:
        parts = {"attributes": dict(sorted(schema.attributes(owner).items())), "state": {}}
        if names and schema.capture:
            state, fresh = schema.capture(owner), schema.fresh_state()
            pairs = ((name, getattr(state, name)) for name in names)
            parts["state"] = {name: it for name, it in pairs if it != getattr(fresh, name)}
        return {part: self._encoder.by_name(it, who) for part, it in parts.items() if it}

    def _services(self, with_unsaved: bool) -> dict[str, Any]:
        """In the order that they were made, unless they are only to be compared."""
        encoder, entries = self._encoder, {}
        services = list(self._scene.services._by_class.values())
        if encoder.only_compares:
            services.sort(key=lambda it: type(it).__qualname__)
        for service in services:
            kind, schema = type(service), schema_of(type(service))
            if schema.restore or schema.is_all_the_games:
                who, names = f"the service {kind.__name__}", schema.saved_fields
                names = (
                    list(schema.state_type._fields) if with_unsaved and schema.capture else names
                )
                entry = self._loose(service, schema, names, who)
                if entry or not encoder.only_compares:
                    entries[self._class_name(kind, encoder.names.service, who)] = entry
        return entries


def _called(it: Component) -> str:
    return f'{type(it).__name__} on "{it.game_object._name}"'

"""Makes a scene what `scene_writer.py` wrote, through the ordinary checks and with no callback.

Any step may raise for a damaged file, and leaves the scene half made. Hold a checkpoint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from wireplay_engine.saves.conforming import Conformer, Mismatch
from wireplay_engine.saves.decoding import Decoder, expect
from wireplay_engine.saves.game_names import GameNames, plain_name
from wireplay_engine.saves.scene_writer import OBJECTS, OWNER, PREVIOUS_COLUMNS
from wireplay_engine.scene.cloning import initialized
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Action, HookTable
from wireplay_engine.scene.ranked import Ranked
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.schema import Schema, put_fields, schema_of
from wireplay_engine.scene.transform import TRANSFORM_COLUMNS
from wireplay_engine.world.clock import Moment

Entry = dict[str, Any]
_MOST_IDS = 1 << 40  # with room to go on, in the bits that an event's roster leaves for an id
_MOST_LOST_ROWS = 1 << 16  # the rows of components whose classes are gone


class SceneReader:
    """Call `make`, `fill` and `finish` in turn, and drop the callbacks."""

    def __init__(self, scene: Scene, names: GameNames, document: Entry) -> None:
        self._scene, self._names, self._document = scene, names, document
        self.decoder = Decoder(scene, names, expect(document["shared"], list), self.warn)
        self.conformer = Conformer(names)
        self.components: list[tuple[Component, Entry]] = []
        self.warnings: dict[str, None] = {}
        self._present_states: dict[object, Any] = {}

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    # Making

    def make(self) -> None:
        """Empties the scene, and makes the objects and their components, which stay unjoined."""
        scene, document = self._scene, self._document
        ticked = scene.time.ticks, scene.time.seconds_ticked
        for service in scene.services._by_class.values():
            if capture := schema_of(type(service)).capture:
                self._present_states[service] = capture(service)
        scene._checkpoints.empty_the_scene()
        scene.time.go_to(self.conformer.state(Moment, document["time"]), ticked)
        scene.paused, scene.time_scale = document["paused"], document["time_scale"]
        scene.interpolation_enabled = bool(document["interpolation_enabled"])
        self._make_services()
        self._lay_out_rows()
        for entry in document["objects"]:
            game_object = self._object(entry)
            for each in entry["components"]:
                self._component(game_object, each)
        scene._last_id = self._id(document["last_id"])
        if scene._last_id < max(self.decoder.by_id, default=0):
            raise ValueError("its ids are out of order")

    def _make_services(self) -> None:
        """In their old order, which is that of their work in a frame."""
        services = self._scene.services
        for kind, service in list(services._by_class.items()):
            is_saved = self._names.of_component(type(service)) in self._document["services"]
            if schema_of(type(service)).is_all_the_games and not is_saved:
                del services._by_class[kind]
        present = {type(it) for it in services._by_class.values()}
        for name in self._document["services"]:
            if (saved := self._names.service(name)) is None:
                self.warn(f"the service {plain_name(name)} is gone")
            elif saved not in present:
                services[saved]

    def _lay_out_rows(self) -> None:
        scene, objects = self._scene, self._document["objects"]
        coming: dict[Any, list[int]] = {None: [each["row"] for each in objects]}
        for entry in (it for each in objects for it in each["components"]):
            kind = self._names.component(entry["class"])
            if kind and issubclass(kind, ColumnComponent) and "row" in entry:
                coming.setdefault(kind._table_class, []).append(entry["row"])
        for name, free in self._document["free_rows"].items():
            kind = None if name == OBJECTS else self._names.component(name)
            if name == OBJECTS or (kind and issubclass(kind, ColumnComponent)):
                rows = [expect(it, int) for it in coming.get(kind, [])]
                length = max([0, *rows, *(expect(it, int) for it in free)]) + 1
                if length > len(rows) + len(free) + _MOST_LOST_ROWS:
                    raise ValueError("a row is outside its table")
                table = kind._table_in(scene) if kind else scene.tables[OBJECTS]  # type: ignore[attr-defined]
                table.lay_out(rows, free, length)

    def _id(self, number: Any) -> int:
        if not 0 <= expect(number, int) < _MOST_IDS:
            raise ValueError("an id is impossible")
        return int(number)

    def _made_as(self, entry: Entry, make: Callable[[], Any]) -> Any:
        """An id is also a place in the order of updates."""
        if (number := self._id(entry["id"])) in self.decoder.by_id or not number:
            raise ValueError("two things have one id")
        self._scene._last_id = number - 1
        self.decoder.by_id[number] = made = make()
        return made

    def _object(self, entry: Entry) -> GameObject:
        scene, columns = self._scene, self._scene.tables[OBJECTS].columns
        parent: Any = None if entry["parent"] is None else self.decoder.by_id[entry["parent"]]
        name, active = expect(entry["name"], str), expect(entry["active"], bool)
        made: GameObject = self._made_as(entry, lambda: GameObject(scene, name, parent, active))
        made.tags = [expect(tag, str) for tag in expect(entry["tags"], list)]
        values = dict(zip(TRANSFORM_COLUMNS, entry["transform"], strict=True))
        if "blends_from" in entry:
            values |= zip(PREVIOUS_COLUMNS, entry["blends_from"], strict=True)
            values["blend_step"] = scene.time.step
        if OWNER in entry:
            scene.tables[OBJECTS].column(OWNER, "int")
            values[OWNER] = entry[OWNER]
        for column, value in values.items():
            columns[column].cells[made._row] = value
        return made

    def _component(self, owner: GameObject, entry: Entry) -> None:
        if (kind := self._names.component(entry["class"])) is None:
            self.warn(f'the component {plain_name(entry["class"])} on "{owner}" is gone')
            return
        enabled = expect(entry["enabled"], bool)
        component = self._made_as(entry, lambda: kind._create(owner, enabled))
        component.component_name = expect(entry["name"], str)
        self.components.append((component, entry))

    # Filling

    def fill(self) -> None:
        """Gives the components their values and hooks, and joins them to their objects."""
        for component, entry in self.components:
            schema = schema_of(type(component))
            initialized(component)
            for name, value in self._fields(component, self.decoder.by_name(entry["fields"])):
                try:
                    put_fields(component, {name: value})
                except (TypeError, ValueError) as error:
                    self.warn(f"{type(component).__name__}.{name} gets its default: {error}")
            self._put_attributes(component, schema, entry)
            self._bind(component, self.decoder.by_name(entry.get("hooks", {})))
        for component, entry in self.components:
            component._join(quietly=True)
            component._awake = expect(entry["has_woken"], bool) or component._active
            component._started = expect(entry["has_started"], bool)
        for switch in ("run_when_paused", "persistent"):
            for game_object in self._listed(switch, GameObject):
                setattr(game_object, switch, True)
        self._scene._roots = Ranked(self._scene._roots)  # in their saved order, whatever their ids
        self._scene._pending_starts[:] = self._listed("owed_a_start", Component)

    def _fields(self, component: Component, stored: Entry) -> Iterator[tuple[str, Any]]:
        info, never_none = component._info, schema_of(type(component)).fields_never_none
        for name in (it for it in stored if it not in info.defaults):
            self.warn(f"{type(component).__name__}.{name} is gone")
        for name, annotation in info.types.items():
            if name in stored and name in info.defaults:
                try:
                    yield (
                        name,
                        self.conformer.field(annotation, stored[name], name not in never_none),
                    )
                except Mismatch as error:
                    self.warn(f"{type(component).__name__}.{name} gets its default: {error}")

    def _put_attributes(self, owner: object, schema: Schema, entry: Entry) -> None:
        stored = self.decoder.by_name(entry.get("attributes", {})).items()
        values = {name: self.conformer.copy(it) for name, it in stored if schema.owns(name)}
        schema.put_attributes(owner, values)

    def _bind(self, component: Component, stored: Entry) -> None:
        hooks = dict(component._hooks.values)
        for name, each in stored.items():
            value = self.conformer.copy(each)
            if name in component._info.hooks and (isinstance(value, Action) or callable(value)):
                hooks[name] = value
            else:
                hooks.pop(name, None)
        if stored:
            component._hooks = HookTable(hooks)

    def _listed(self, key: str, kind: type) -> list[Any]:
        found = map(self.decoder.by_id.get, expect(self._document[key], list))
        return [it for it in found if isinstance(it, kind) and it and it.is_valid]

    # Finishing

    def finish(self) -> None:
        """Restores the state of the components and then of the services."""
        scene, services = self._scene, self._document["services"]
        for game_object in self._listed("doomed", GameObject):
            game_object.destroy()
        for component, entry in sorted(self.components, key=lambda it: it[0]._order):
            self._restore(component, entry)
        for service in list(scene.services._by_class.values()):
            entry = services.get(self._names.of_component(type(service)), {})
            self._put_attributes(service, schema_of(type(service)), entry)
            self._restore(service, entry)
        scene.stages.put_in_order(expect(self._document["stages"], dict))

    def _restore(self, owner: object, entry: Entry) -> None:
        if (schema := schema_of(type(owner))).restore is None:
            return
        state = None
        if schema.capture:
            stored = self.decoder.by_name(entry.get("state", {}))
            state = self.conformer.state(schema.state_type, stored)
            kept = self._present_states.get(owner) or schema.fresh_state()
            state = kept._replace(**{name: getattr(state, name) for name in schema.saved_fields})
        schema.restore(owner, state)

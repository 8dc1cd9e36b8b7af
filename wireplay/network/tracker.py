"""The server's record of what clients have been told, and the snapshots that keep it true."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wireplay.network.messages import Made, Snapshot, encode
from wireplay.network.shared import Shared
from wireplay.network.slots import Slot, slots_of
from wireplay.network.transforms import PARTS, pack
from wireplay.network.values import Writer
from wireplay.project.project import assets_of
from wireplay_engine.inside.objects import id_of, row_of
from wireplay_engine.networking.networked import Networked, origin_of
from wireplay_engine.networking.service import Network
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.columns import Column
from wireplay_engine.world.copying import copy_value
from wireplay_nodes.running.runtime import Runtime

_LARGEST = float(np.finfo(np.float32).max)
_UNSENT = object()

Key = tuple[int, int]  # an object's id and a slot's number


class _Shadow:
    """The bits that a column held at the last snapshot, for the rows that matter."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.keys: dict[int, Key] = {}
        self._sent = self._bits().copy()

    def _bits(self) -> NDArray[Any]:
        array = self.column.array
        return array.view(np.int64) if self.column.kind == "float" else array

    def changed(self) -> list[Key]:
        bits, sent = self._bits(), self._sent
        rows = np.flatnonzero(bits[: len(sent)] != sent).tolist()
        if rows or len(bits) != len(sent):  # rows past the old end belong to new objects
            self._sent = bits.copy()
        return [self.keys[row] for row in rows if row in self.keys]


class Tracker:
    """Call `changes` for each snapshot, and `everything` straight after it for a newcomer."""

    def __init__(self, scene: Scene, shared: Shared) -> None:
        self._scene = scene
        self._shared = shared
        self._runtime = scene.services[Runtime]
        self._network = network = scene.services[Network]
        self._writer = Writer(self._runtime)
        self._objects = scene.tables["objects"]
        self._ids = self._objects.column("network_id", "int")
        self._sent_transforms = {part: np.zeros((0, len(it)), "<f4") for part, it in PARTS.items()}
        self._known: dict[int, tuple[Networked, list[Slot | None]]] = {}
        self._appeared: list[Networked] = []
        self._gone: list[int] = []
        self._shadows: dict[Column, _Shadow] = {}
        self._polled: dict[Key, list[Any]] = {}  # how to read each, and what it last was
        self._globals: dict[str, bytes] = {}
        self._events: list[Any] = []
        self._players: list[int] = []
        self._built: Any = None
        self._has_new_scene = False
        network.on_appear, network.on_vanish = self._appeared.append, self._forget
        self._runtime.events.watch(self._note_event, shared.events)

    def changes(self, time: float) -> Snapshot | None:
        """None if nothing has changed. After a change of scene it holds everything."""
        self._follow_scene()
        fresh = [each for each in self._appeared if each.is_valid and self._learn(each)]
        self._appeared.clear()
        changed = dict.fromkeys(self._keys_of(fresh))
        for shadow in self._shadows.values():
            changed |= dict.fromkeys(shadow.changed())
        changed |= dict.fromkeys(self._poll())
        snapshot = Snapshot(
            time,
            made=self._made(fresh),
            transforms=self._changed_transforms([row_of(each.game_object) for each in fresh]),
            values=self._values(changed),
            globals=self._changed_globals(),
            gone=self._gone,
        )
        if self._players != self._network.players:
            snapshot.players = self._players = self._network.players
        if self._has_new_scene:
            snapshot, self._has_new_scene = self.everything(time), False
        snapshot.events, self._events, self._gone = self._events, [], []
        return None if snapshot == Snapshot(time) else snapshot

    def everything(self, time: float) -> Snapshot:
        everyone = [networked for networked, _ in self._known.values() if networked.is_valid]
        rows = np.array([row_of(each.game_object) for each in everyone], np.int64)
        return Snapshot(
            time,
            scene=assets_of(self._scene).scene_key,
            players=self._players,
            made=self._made(everyone),
            transforms={it: self._packed(it, rows, self._transform(it)) for it in PARTS},
            values=self._values(self._keys_of(everyone)),
            globals={name: self._global(name) for name in self._shared.globals},
        )

    def _follow_scene(self) -> None:
        if (built := assets_of(self._scene).built) is not self._built:
            self._built, self._has_new_scene = built, True
            self._writer.use_scene(built)
            self._events.clear()  # they may point into the scene that has gone

    def _learn(self, networked: Networked) -> bool:
        built, thing = origin_of(networked).built, networked.game_object
        if built is None:
            problem = "clients can only build it from a file, so spawn a prefab instead"
        elif thing.get_component(Networked) is not networked:
            problem = "it has more than one `Networked`"
        elif built is not self._built and _is_under_plain_top(built):
            problem = "its prefab's top object needs a `Networked` too"
        else:
            slots = slots_of(networked, self._shared.project.registry)
            self._known[id_of(networked)] = networked, slots
            self._ids.cells[row_of(thing)] = id_of(networked)
            for number, slot in enumerate(slots):
                if slot is not None:
                    self._watch((id_of(networked), number), slot)
            return True
        self._scene.report(GameError(f"this cannot be sent: {problem}"), networked, "networking")
        return False

    def _watch(self, key: Key, slot: Slot) -> None:
        for column in slot.columns:
            if column not in self._shadows:
                self._shadows[column] = _Shadow(column)
            self._shadows[column].keys[slot.row] = key
        if not slot.columns:
            self._polled[key] = [slot.get, _UNSENT]

    def _forget(self, networked: Networked) -> None:
        if (known := self._known.pop(id_of(networked), None)) is None:
            return
        self._gone.append(id_of(networked))
        self._ids.cells[row_of(networked.game_object)] = 0
        for number, slot in enumerate(known[1]):
            key = id_of(networked), number
            self._polled.pop(key, None)
            for column in slot.columns if slot else ():
                if slot and self._shadows[column].keys.get(slot.row) == key:
                    del self._shadows[column].keys[slot.row]

    def _keys_of(self, everyone: list[Networked]) -> list[Key]:
        return [(id_of(it), n) for it in everyone for n in range(len(self._known[id_of(it)][1]))]

    def _poll(self) -> list[Key]:
        changed = []
        for key, entry in self._polled.items():
            try:
                value = entry[0]()
            except GameError:  # its component was destroyed
                continue
            if value is not entry[1] and value != entry[1]:
                entry[1] = copy_value(value)
                changed.append(key)
        return changed

    def _values(self, keys: Iterable[Key]) -> list[tuple[int, int, Any]]:
        values = []
        for owner, number in keys:
            networked, slots = self._known[owner]
            if (slot := slots[number]) is not None and slot.holder.is_valid:
                try:
                    values.append((owner, number, self._writer.write(slot.type, slot.get())))
                except (TypeError, ValueError, AttributeError) as error:
                    failure = GameError(f"one of its `fields` cannot be sent: {error}")
                    self._scene.report(failure, networked, "networking")
        return values

    def _made(self, fresh: list[Networked]) -> list[Made]:
        made: dict[object, Made] = {}
        for each in fresh:
            if origin_of(each).built not in made:
                made[origin_of(each).built] = Made(origin_of(each).built.plan.template.key, [])
            made[origin_of(each).built].members.append((origin_of(each).step, id_of(each)))
        return list(made.values())

    def _transform(self, part: str) -> NDArray[np.float32]:
        columns, count = self._objects.columns, len(self._objects)
        values: NDArray[np.float64] = np.stack(
            [columns[lane].array[:count] for lane in PARTS[part]], axis=1
        )
        return np.nan_to_num(values, copy=False).clip(-_LARGEST, _LARGEST).astype("<f4")

    def _changed_transforms(self, fresh_rows: list[int]) -> dict[str, bytes]:
        transforms = {}
        for part, sent in self._sent_transforms.items():
            values = self._sent_transforms[part] = self._transform(part)
            differs = np.zeros(len(values), bool)
            differs[: len(sent)] = (values[: len(sent)] != sent).any(axis=1)
            differs[fresh_rows] = True
            rows = np.flatnonzero(differs & (self._ids.array[: len(values)] != 0))
            if len(rows):
                transforms[part] = self._packed(part, rows, values)
        return transforms

    def _packed(self, part: str, rows: NDArray[Any], values: NDArray[np.float32]) -> bytes:
        return pack(part, self._ids.array[rows], values[rows])

    def _global(self, name: str) -> Any:
        value = self._runtime.globals.get(self._shared.project.library, name, only_looks=True)
        return self._writer.write(self._shared.globals[name].type, value)

    def _changed_globals(self) -> dict[str, Any]:
        changed = {}
        for name in self._shared.globals:
            data = encode(value := self._global(name))
            if self._globals.get(name) != data:
                self._globals[name], changed[name] = data, value
        return changed

    def _note_event(self, name: str, arguments: tuple[Any, ...], to: GameObject | None) -> None:
        if (event := self._shared.events.get(name)) is None:
            return
        self._follow_scene()
        place = self._writer.place_of(to)
        if to is None or place is not None:
            pairs = zip(event.parameters, arguments, strict=True)
            self._events.append((name, [self._writer.write(p.type, it) for p, it in pairs], place))


def _is_under_plain_top(built: Any) -> bool:
    plan = built.plan
    is_prefab = plan.template.key.lower().endswith(".prefab")
    return bool(is_prefab and plan.components[plan.networked[0]].owner != 0)

"""A client's copy of the server's objects. It trusts nothing in a snapshot."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from wireplay.network.blending import Blend, Clock
from wireplay.network.messages import SNAPSHOT_SECONDS, BadMessage, Limits, Made, Snapshot
from wireplay.network.shared import Shared
from wireplay.network.slots import PARENT, Slot, slots_of
from wireplay.network.transforms import ID_MASK, moved_ids
from wireplay.network.values import SCENE, Reader
from wireplay.project.assets import ProjectAssets
from wireplay.project.building import Built
from wireplay.project.files import suffix_of
from wireplay.project.plan import Plan
from wireplay_engine.files.assets import Assets
from wireplay_engine.inside.components import callbacks_of, is_awake, set_hooks, switch_off
from wireplay_engine.inside.objects import components_of, row_of, tree_of
from wireplay_engine.inside.scenes import owe_refresh
from wireplay_engine.networking.networked import Networked, origin_of
from wireplay_engine.networking.service import Network
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.character import CharacterController
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene
from wireplay_nodes.running.references import OBJECT
from wireplay_nodes.running.runtime import Runtime

_LONGEST_QUEUE = 30
_TOLD = hooks.REFRESH.bit | hooks.VALIDATE.bit


class _Copy(NamedTuple):
    networked: Networked
    built: Built
    slots: list[Slot | None]


class _FollowingAssets(ProjectAssets):
    _fill: Callable[[], None] | None = None

    def change_scene(self, path: str | None = None) -> None:
        """Only the server changes the scene."""

    def follow(self, plan: Plan, fill: Callable[[], None]) -> None:
        """Changes the scene now. `fill` runs before any callback of the new one."""
        self._next, self._fill = plan, fill
        self._change()

    def load(self, plan: Plan) -> None:
        with self._scene.batch():
            super().load(plan)
            if self._fill:
                self._fill()


class Replica:
    """`receive` and `advance` raise BadMessage, and GraphError for a file that has errors."""

    def __init__(self, scene: Scene, shared: Shared, player: int, limits: Limits) -> None:
        self.applied = 0
        self._scene = scene
        self._shared = shared
        self._limits = limits
        self._files = set(shared.keys)
        self._assets = scene.services.replace(_FollowingAssets(scene, shared.project), Assets)
        self._runtime = scene.services[Runtime]
        self._network = scene.services[Network]
        self._network.take_side(player)
        self._network.on_appear = self._take_over
        self._reader = Reader(self._runtime, self._built_of)
        self._objects = scene.tables["objects"]
        self._snap_distances = self._objects.column("snap_distance", "float")
        self._copies: dict[int, _Copy] = {}
        self._handles: dict[int, int] = {}  # of their objects, by the id as transforms have it
        self._listening: set[int] = set()  # the copies that have a refresh or a validate
        self._unclaimed: dict[Networked, None] = {}
        self._queue: deque[Snapshot] = deque()
        self._clock = Clock()
        self._blend: Blend | None = None
        self._time = 0.0
        self._taken_over: Built | None = None
        scene.stages.after_late_update.append(self._drop_unclaimed)

    def receive(self, snapshot: Snapshot, now: float) -> None:
        self._clock.arrived(snapshot.time, now)
        self._queue.append(snapshot)
        while len(self._queue) > _LONGEST_QUEUE or (self._queue and not self.applied):
            self._apply(self._queue.popleft())

    def advance(self, now: float) -> None:
        """Applies the snapshots that are due, and moves part of the way to the next."""
        shown, queue = self._clock.shown_time(now), self._queue
        while queue and queue[0].time <= shown:
            self._apply(queue.popleft())
        if queue and not queue[0].scene:
            coming = queue[0]
            self._blend = self._blend or Blend(self._objects, coming.transforms, self._handles)
            # After a quiet spell, the move began only one snapshot ago.
            is_next = coming.time - self._time < 3 * SNAPSHOT_SECONDS
            start = self._time if is_next else coming.time - SNAPSHOT_SECONDS
            if shown > start:
                self._blend.show((shown - start) / (coming.time - start))

    def _apply(self, snapshot: Snapshot) -> None:
        self._blend, self._time = None, snapshot.time
        later: list[tuple[Slot, Any]] = []
        if snapshot.scene:
            plan = self._plan(snapshot.scene)
            self._assets.follow(plan, lambda: self._fill(snapshot, later))
        elif not self.applied:
            raise BadMessage("the first snapshot names no scene")
        else:
            with self._scene.batch():
                self._fill(snapshot, later)
        self.applied += 1
        _set_all(later)
        for name, arguments, place in snapshot.events:
            self._emit(name, arguments, place)
        for each in snapshot.gone:
            self._remove(each)

    def _fill(self, snapshot: Snapshot, later: list[tuple[Slot, Any]]) -> None:
        if snapshot.scene:
            listed = {each for made in snapshot.made for _, each in made.members}
            for each, copy in list(self._copies.items()):
                if each not in listed or not copy.networked.is_valid:
                    self._remove(each)
        if snapshot.players is not None:
            self._network.follow_players(snapshot.players)
        for made in snapshot.made:
            self._make(made)
        Blend(self._objects, snapshot.transforms, self._handles).show(1)
        self._set_globals(snapshot.globals)
        self._set_values(snapshot.values, later)
        self._drop_unclaimed()
        self._tell_changed(snapshot)

    def _plan(self, key: str) -> Plan:
        if key not in self._files:
            raise BadMessage(f'this game has no file "{key}"')
        return self._shared.project.plan(key)

    def _take_over(self, networked: Networked) -> None:
        """For each that is built here, whether or not the server asked for it."""
        self._unclaimed[networked] = None
        built = origin_of(networked).built
        if built is None or built is self._taken_over:
            return
        self._taken_over, is_remote = built, self._network.is_remote.cells
        for step in built.plan.networked:
            for each in (
                tree_of(built.components[step].game_object) if built.components[step] else ()
            ):
                is_remote[row_of(each)] = True
        for each in built.components:
            if isinstance(each, Body | CharacterController) and is_remote[row_of(each.game_object)]:
                switch_off(each)

    def _drop_unclaimed(self) -> None:
        """What this side made by itself, or the server destroyed before this side joined."""
        unclaimed, self._unclaimed = self._unclaimed, {}
        for networked in unclaimed:
            if networked.is_valid:
                for each in tree_of(networked.game_object):
                    for component in components_of(each):
                        set_hooks(component, hooks.NO_HOOKS)  # it goes without a sound
                networked.game_object.destroy()

    def _make(self, made: Made) -> None:
        plan = self._plan(made.file)
        members = [(step, each) for step, each in made.members if each not in self._copies]
        if len(self._copies) + len(members) > self._limits.objects:
            raise BadMessage(f"it has over {self._limits.objects:,} networked objects")
        if not made.members or any(step not in plan.networked for step, _ in made.members):
            raise BadMessage(f'it names something that "{made.file}" does not have')
        built = self._assets.built
        if members and suffix_of(made.file) == ".prefab" and made.file != self._assets.scene_key:
            built = Built(plan).build(self._scene)
        if built is None or built.plan is not plan:  # it has persisted from an earlier scene
            return
        for step, each in members:
            networked = built.components[step]
            if networked not in self._unclaimed:
                continue
            del self._unclaimed[networked]
            thing = networked.game_object
            slots = slots_of(networked, self._shared.project.registry)
            self._copies[each] = _Copy(networked, built, slots)
            self._handles[each & ID_MASK] = self._objects.handles.cells[row_of(thing)]
            self._snap_distances.cells[row_of(thing)] = networked.snap_distance
            if any(map(_listens, components_of(thing))):
                self._listening.add(each)

    def _remove(self, network_id: int) -> None:
        if copy := self._copies.pop(network_id, None):
            self._handles.pop(network_id & ID_MASK, None)
            self._listening.discard(network_id)
            copy.networked.game_object.destroy()

    def _built_of(self, network_id: int) -> Built | None:
        if network_id == SCENE:
            return self._assets.built
        copy = self._copies.get(network_id)
        return copy.built if copy else None

    def _set_globals(self, values: dict[str, Any]) -> None:
        for name, data in values.items():
            if name not in self._shared.globals:
                raise BadMessage(f"this game has no `sync global {name}`")
            value = self._reader.read(self._shared.globals[name].type, data)
            self._runtime.globals.set(self._shared.project.library, name, value)

    def _set_values(
        self, values: list[tuple[int, int, Any]], later: list[tuple[Slot, Any]]
    ) -> None:
        plain: list[tuple[Slot, Any]] = []
        states: list[tuple[Slot, Any]] = []
        for owner, number, data in values:
            if (copy := self._copies.get(owner)) is None:
                continue
            if number >= len(copy.slots):
                raise BadMessage(f"an object has no slot {number}")
            if (slot := copy.slots[number]) is None or not slot.holder.is_valid:
                continue
            value = self._reader.read(slot.type, data)
            if number == PARENT and slot.get() is not value:
                slot.set(None)  # or two objects that swap places would make a cycle
            if slot.runs_roots:
                is_ready = isinstance(slot.holder, Component) and is_awake(slot.holder)
                (states if is_ready else later).append((slot, value))
            else:
                plain.append((slot, value))
        _set_all(plain + states)

    def _tell_changed(self, snapshot: Snapshot) -> None:
        if not self._listening:
            return
        changed = moved_ids(snapshot.transforms) | {it[0] & ID_MASK for it in snapshot.values}
        listeners: list[Component] = []
        for each in sorted(self._listening):
            if each & ID_MASK in changed:
                game_object = self._copies[each].networked.game_object
                listeners += filter(_listens, components_of(game_object))
        owe_refresh(self._scene, listeners)

    def _emit(self, name: str, arguments: list[Any], place: tuple[int, int] | None) -> None:
        event = self._shared.events.get(name)
        if event is None or len(arguments) != len(event.parameters):
            raise BadMessage(f"this game has no such `sync event {name}`")
        pairs = zip(event.parameters, arguments, strict=True)
        values = tuple([self._reader.read(parameter.type, data) for parameter, data in pairs])
        if (target := self._reader.read(OBJECT, place) if place else ...) is not None:
            self._runtime.events.emit(name, values, None if target is ... else target)


def _listens(component: Component) -> bool:
    return bool(callbacks_of(component) & _TOLD)


def _set_all(changes: list[tuple[Slot, Any]]) -> None:
    for slot, value in changes:
        try:
            if slot.holder.is_valid:
                slot.set(value)
        except Exception as error:
            raise BadMessage(f"a value was refused: {error}") from None

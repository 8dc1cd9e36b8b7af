"""Makes the Python side of bare objects, whose rows are already filled in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from wireplay_engine.scene import hooks
from wireplay_engine.scene.batching import CallbackQueue
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import ALIVE, DYING, GONE, MARKED, Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import NO_HOOKS, Callback, HookTable

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

# The first step of a spawn's batch, in which a graph's variables get their first values.
PREPARE = Callback("prepare", method="", hook="", bit=0)


def wake_object(
    scene: Scene, number: int, row: int, name: str, tags: tuple[str, ...], is_active: bool
) -> GameObject:
    """Its parent and its older siblings must be awake. `is_active` is as it was spawned."""
    cells = scene._cells
    cells.table.owners[row] = it = GameObject._blank(scene, number, row, name)
    it._active, it._active_in_hierarchy = cells.is_on[row], is_active and cells.valid[row]
    it._life = ALIVE if cells.valid[row] else MARKED
    if cells.parent[row]:
        it._parent = parent = cells.table.owners[cells.parent[row]]
        parent._add_child(it)
    else:
        scene._roots.add_woken(it)
    scene._lookup.adopt(it, tags)
    return it


def wake_switches(it: GameObject, switches: Sequence[str]) -> None:
    for name in switches:
        (it.scene._persistent if name == "persistent" else it.scene._unpausable).add_woken(it)


def wake_component(
    kind: type[Component], owner: GameObject, number: int, row: int, is_enabled: bool
) -> Component:
    """`row` is in its class's table, if any. It has had no callback yet: see `note_told`."""
    it = kind._blank(owner, number, is_enabled)
    it._active = is_enabled and owner._active_in_hierarchy
    owner._components.append(it)
    if isinstance(it, ColumnComponent):
        it._table, it._row = owner.scene.tables[it._table_name], row
        it._table.owners[row] = it
    return it


def note_told(component: Component, callback: Callback) -> None:
    """It has had that callback while it was bare."""
    if callback is hooks.AWAKE:
        component._awake = True
    elif callback is hooks.ENABLED:
        component._told_enabled = True
    elif callback is hooks.START:
        component._started = True


def wake_hooks(component: Component, table: HookTable) -> None:
    """Those that ran for it while it was bare, in the slots that it had then."""
    component._hooks = table
    for update_set in component._gate[table.bits] if component._active else ():
        update_set.adopt(component)


# Waves of callbacks that machine code has begun, and Python must end


def take_up_spawn(
    scene: Scene, rest: Iterable[tuple[Callback, Component]], size: int, delivers: bool
) -> None:
    """Ends a spawn's batch, whose first wave had `size` callbacks."""
    owed = CallbackQueue(scene)
    for callback, component in rest:
        if callback is PREPARE:
            owed.prepare += component._attachments
        else:
            getattr(owed, callback.name).append(component)
    scene._own_batches.take_up(owed, size, delivers)


class WokenDeletion:
    """Objects that woke as they were deleted, during `callback` of the component with that id."""

    def __init__(self, roots: Sequence[GameObject], callback: Callback, its_id: int) -> None:
        self._rest = rest = CallbackQueue(roots[0].scene)
        rest.free += [it for root in roots for it in root._tree(backwards=True)]
        rest.destroy += [it for each in rest.free for it in reversed(each._components)]
        for game_object in rest.free:
            game_object._life = DYING
        for component in rest.destroy:
            component._life = DYING
        told = sum(it._told_enabled for it in rest.destroy)
        self.size = told + len(rest.destroy) + len(rest.free)  # of the whole wave
        place = next(at for at, it in enumerate(rest.destroy) if it._id == its_id)
        self._leaving = rest.destroy[place] if callback is hooks.DESTROY else None
        for component in rest.destroy if self._leaving else rest.destroy[: place + 1]:
            component._told_enabled = False
        rest.disabled += [it for it in rest.destroy if it._told_enabled]
        for component in rest.destroy[:place] if self._leaving else ():  # their rows are released
            component._life, component._hooks, component._attachments = GONE, NO_HOOKS, ()
            component.game_object._components.remove(component)

    def rest(self) -> CallbackQueue:
        """What is owed, once that callback has returned."""
        if self._leaving is not None:
            self._leaving._release()
        return self._rest

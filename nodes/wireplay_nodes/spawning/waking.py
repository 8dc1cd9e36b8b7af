"""Makes the Python objects of prefabs that have so far existed only as rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wireplay_engine.inside import waking
from wireplay_engine.inside.objects import row_of
from wireplay_engine.inside.scenes import doomed_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Callback
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs.machine.routines import Ints
from wireplay_nodes.running.machine import view_of
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.layout import DISABLING, HAS_STARTED, TWIN, BareCells, Queues, Wave
from wireplay_nodes.spawning.recipes import Recipe


class Woken(NamedTuple):
    """A prefab that woke before its spawn had ended, or before it had started."""

    recipe: Recipe
    components: list[Component]
    owed: list[tuple[Callback, int]]  # the steps of `Recipe.arrival` that had not begun


class Waker:
    """A bare object has only bare ones under it, and only bare ones after it among its siblings."""

    def __init__(self, runtime: Runtime, on_doomed: Callable[[], None]) -> None:
        self._runtime, self.scene, self._objects = runtime, runtime.scene, runtime.objects
        self._cells = view_of(runtime.tables, BareCells)
        self._queues, self._wave = view_of(runtime.tables, Queues), view_of(runtime.tables, Wave)
        self._on_doomed = on_doomed
        self.recipes: dict[int, Recipe] = {}
        self.newcomers: dict[int, Woken] = {}  # by the root's handle
        self.deletion: waking.WokenDeletion | None = None
        self._has_woken_a_marked = False

    def root_of(self, row: int) -> int:
        recipe = self._cells.recipe[row]
        return -recipe if recipe < 0 else row

    def wake(self, row: int) -> None:
        self._wake_root(self.root_of(row))
        if self._has_woken_a_marked:
            self.wake_doomed()

    def wake_children(self, row: int) -> None:
        if first := self._cells.first_spawned[row]:
            self.wake(self._cells.previous_sibling[first])

    def wake_those(self, is_wanted: Callable[[Recipe], bool]) -> None:
        if numbers := [number for number, it in self.recipes.items() if is_wanted(it)]:
            recipes = self._objects.columns["recipe"].array[: len(self._objects)]
            roots = np.flatnonzero(recipes > 0)
            roots = roots[np.isin(recipes[roots], numbers)] if len(roots) else roots
            for root in sorted(roots.tolist(), key=self._cells.first_id.__getitem__):
                self.wake(root)

    def wake_doomed(self) -> None:
        """Python deletes all that are marked now, since their order matters."""
        if self._queues.leaving[0]:
            leaving, wave = self._take(self._queues.leaving), self._wave
            wave.is_woken[0] = True
            callback = hooks.DISABLED if wave.phase[0] == DISABLING else hooks.DESTROY
            self.deletion = waking.WokenDeletion(leaving, callback, wave.component[0])
        if self._queues.doomed[0]:
            doomed_of(self.scene).extend(self._take(self._queues.doomed))
            self._on_doomed()
        self._has_woken_a_marked = False

    def _take(self, queue: Ints) -> list[GameObject]:
        roots, queue[0] = [queue[at] for at in range(1, queue[0] + 1)], 0
        for root in roots:
            self._wake_root(root)
        return [self._objects.owners[root] for root in roots]

    def _wake_root(self, root: int) -> None:
        cells = self._cells
        if cells.recipe[root] and (parent := cells.parent[root]):
            self._wake_root(self.root_of(parent))
            while cells.recipe[root]:
                first = cells.first_spawned[parent]
                cells.first_spawned[parent] = second = cells.next_sibling[first]
                cells.previous_sibling[second] = cells.previous_sibling[first]
                self._make(first)
        elif cells.recipe[root]:
            self._make(root)

    def _make(self, root: int) -> None:
        cells, recipe = self._cells, self.recipes[self._cells.recipe[root]]
        first_id, steps_left, row = cells.first_id[root], cells.steps_left[root], root
        self._has_woken_a_marked |= not cells.valid[root]
        tree: list[GameObject] = []
        for its_id, (name, _, tags, _, is_active, switches) in enumerate(recipe.things, first_id):
            tree.append(waking.wake_object(self.scene, its_id, row, name, tags, is_active))
            waking.wake_switches(tree[-1], switches)
            cells.recipe[row], row = 0, cells.next_in_recipe[row]
        components = [
            self._component(recipe, at, tree[part.owner], first_id)
            for at, part in enumerate(recipe.parts)
        ]
        steps_begun = len(recipe.arrival) - steps_left
        for callback, at in recipe.arrival[:steps_begun]:
            waking.note_told(components[at], callback)
        owed = recipe.arrival[steps_begun:]
        for at, (part, component) in enumerate(zip(recipe.parts, components, strict=True)):
            if part.loaded is not None:
                self._give_graph(recipe, at, component, (waking.PREPARE, at) in owed)
            elif part.is_active and at < cells.parts_started[root]:
                waking.note_told(component, hooks.START)
        if self._queues.newcomers[0] or owed:
            self.newcomers[cells.handle[root]] = Woken(recipe, components, owed)
            self._queues.has_woken[0] = True

    def keep_only(self, handles: list[int]) -> None:
        """Forgets the other newcomers, which have started."""
        self.newcomers = {it: self.newcomers[it] for it in handles if it in self.newcomers}
        self._queues.has_woken[0] = bool(self.newcomers)

    def _row_in(self, table: str, recipe: Recipe, part: int, owner: GameObject) -> int:
        row: int = self._objects.columns[table].cells[row_of(owner)] & ROW_MASK
        for _ in range(recipe.twins_before(part, table)):
            row = self._runtime.tables[table].columns[TWIN].cells[row] & ROW_MASK
        return row

    def _component(self, recipe: Recipe, at: int, owner: GameObject, first_id: int) -> Component:
        part, its_id = recipe.parts[at], first_id + recipe.id_offset(at)
        row = self._row_in(part.own_table, recipe, at, owner) if part.own_table else 0
        it = waking.wake_component(part.kind, owner, its_id, row, part.is_enabled)
        it.component_name = part.name
        return it

    def _give_graph(self, recipe: Recipe, at: int, it: Component, is_unprepared: bool) -> None:
        part, loaded = recipe.parts[at], recipe.parts[at].loaded
        assert loaded is not None
        row = self._row_in(loaded.kind.table, recipe, at, it.game_object)
        instance = loaded.graph.instance_class._adopt(loaded, it, row)
        loaded.table.owners[row], instance._is_whole = instance, part.is_whole
        if is_unprepared:
            instance._given = recipe.given_to(at)
        if instance._member:
            self._runtime.members.owners[instance._member] = instance
        if loaded.table.column(HAS_STARTED, "bool").cells[row]:
            waking.note_told(it, hooks.START)
        waking.wake_hooks(it, part.hook_table)

    def take_owed(self, handle: int) -> list[tuple[Callback, Component]]:
        """What a spawn's machine code has left undelivered, if its objects woke."""
        if (woken := self.newcomers.get(handle)) is None:
            return []
        if not self._queues.newcomers[0]:  # else it may have an entry there
            del self.newcomers[handle]
        return [(callback, woken.components[at]) for callback, at in woken.owed]

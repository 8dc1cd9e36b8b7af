"""A scene's bare objects: waking them, and giving them their turns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from wireplay_engine.inside.components import has_started, start_if_owed
from wireplay_engine.inside.scenes import (
    doomed_of,
    lookup_of,
    owed_starts_of,
    serve_bare,
    update_sets_of,
)
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.schedule import COMPONENT_CODE, Schedule
from wireplay_engine.scene.update_set import UpdateSet
from wireplay_engine.world.columns import ROW_MASK, Column, Table
from wireplay_engine.world.roster import Roster
from wireplay_graphs.machine import state
from wireplay_nodes.running.loaded import Loaded
from wireplay_nodes.running.machine import view_of
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.running.tiers import Linked
from wireplay_nodes.spawning.building import RecipeCode
from wireplay_nodes.spawning.layout import HAS_STARTED, BareCells, Queues, Recipes
from wireplay_nodes.spawning.recipes import Recipe
from wireplay_nodes.spawning.waking import wake


class Bare:
    """The scene's `BareObjects`. `on_stop` is told when no recipe may be used any longer."""

    def __init__(self, runtime: Runtime, on_stop: Callable[[], None]) -> None:
        self._runtime, self._scene, self._on_stop = runtime, runtime.scene, on_stop
        tables = runtime.tables
        tables[Queues.table].is_state = tables[Recipes.table].is_state = False
        self._cells, self._queues = view_of(tables, BareCells), view_of(tables, Queues)
        self._recipes: dict[int, Recipe] = {}
        self._words: set[str] = set()
        self._tables: dict[Table, None] = {}
        self._rosters: dict[Roster, None] = {}
        self._laid = dict.fromkeys(update_sets_of(self._scene), 0)  # the newcomers each has laid
        self._noted = 0  # how many newcomers the scene's list of owed starts counts
        self._woken_newcomers: dict[int, list[Component]] = {}  # by the root's handle
        self._serial_when_all_woke = -1
        runtime.objects.wake = self._wake
        runtime.objects.watch(self._grow)
        self._grow()
        runtime.tiers.take_bare_turn = self._take_turn
        serve_bare(self._scene, self)

    def _grow(self) -> None:
        """Between two rounds of starts, one row can go to two newcomers in turn."""
        self._runtime.tables[Queues.table].reserve(2 * self._runtime.objects.capacity)

    def admit(self, number: int, recipe: Recipe, code: RecipeCode, linked: Linked) -> None:
        """From now on machine code may spawn it."""
        runtime = self._runtime
        self._recipes[number], self._code, self._linked = recipe, code, linked
        self._words |= recipe.words
        (table := runtime.tables[Recipes.table]).reserve(number + 1)
        for column in Recipes.columns():
            is_possible = column.name != "destroy" or not recipe.needs_python_to_leave
            function = runtime.number_of(getattr(code, column.name)) * is_possible
            table.column(column.name, "int").cells[number] = function
        names = [state.Members.table, *(part.table for part in recipe.parts if part.table)]
        for each in (runtime.tables[name] for name in names):
            each.wake = partial(self._wake_owner, each.column("object", "int"))
            self._tables[each] = None
        self._tables[runtime.objects] = None
        tags = (tag for thing in recipe.things for tag in thing.tags)
        self._rosters |= dict.fromkeys(map(lookup_of(self._scene).keep_roster, tags))
        for part in recipe.parts:
            self._rosters |= dict.fromkeys(part.loaded.rosters if part.loaded else ())
            for update_set in update_sets_of(self._scene):
                if part.bits & update_set.callback.bit:
                    update_set.bare = self

    # Waking

    def _wake_owner(self, objects: Column, row: int) -> None:
        self._wake(objects.cells[row])

    def _wake(self, row: int) -> None:
        recipe = self._cells.recipe[row]
        root = -recipe if recipe < 0 else row
        if self._cells.recipe[root] and self._cells.valid[root]:
            self._wake_root(root)
        elif self._cells.recipe[root]:
            self.wake_doomed()

    def _wake_root(self, root: int) -> None:
        recipe = self._recipes[self._cells.recipe[root]]
        components = wake(self._runtime, self._cells, recipe, root)
        if owed := [it for it in components if not has_started(it)]:
            self._woken_newcomers[self._cells.handle[root]] = owed

    def wake_doomed(self) -> None:
        doomed = self._queues.doomed
        if count := doomed[0]:
            doomed[0] = 0
            for root in [doomed[at] for at in range(1, count + 1)]:
                self._wake_root(root)
                doomed_of(self._scene).append(self._runtime.objects.owners[root])
            self._tidy_rosters()

    def wake_all(self) -> None:
        objects = self._runtime.objects
        if self._recipes and self._serial_when_all_woke != (serial := objects.serial):
            self._serial_when_all_woke = serial
            self.wake_doomed()
            roots = np.flatnonzero(objects.columns["recipe"].array[: len(objects)] > 0)
            for root in roots[np.argsort(objects.columns["first_id"].array[roots])].tolist():
                self._wake_root(root)

    def wake_for(self, name_or_tag: str) -> None:
        if name_or_tag in self._words:
            self.wake_all()

    def stop(self, name: str | None = None) -> None:
        if name is None or name in self._words:
            self.wake_all()
            self._recipes, self._words, self._serial_when_all_woke = {}, set(), -1
            for update_set in update_sets_of(self._scene):
                update_set.bare = None
            self._on_stop()

    # Starting

    def note_owed_start(self) -> None:
        if (count := self._queues.newcomers[0]) > self._noted:
            owed_starts_of(self._scene).append(count)
            self._noted = count

    def start(self, upto: int) -> None:
        write_step = self._scene.time.write_step
        outer, write_step[0] = write_step[0], 0
        try:
            while handle := self._runtime.enter(self._linked[self._code.start_newcomers], upto):
                for component in self._woken_newcomers.pop(handle, ()):
                    start_if_owed(component)
        finally:
            write_step[0] = outer

    def owed_a_start(self, upto: int) -> list[Component]:
        queues, first = self._queues, self._queues.started[0]
        queues.started[0] = upto
        handles = (queues.newcomers[at] for at in range(first + 1, upto + 1))
        return [it for handle in handles for it in self._woken_newcomers.pop(handle, ())]

    def end_starts(self) -> None:
        """Drops those that have had their turn from the queue, once every set has seen them."""
        queues, pending = self._queues, owed_starts_of(self._scene)
        if not (done := queues.started[0]):
            return
        for update_set in update_sets_of(self._scene):
            if update_set.bare is not None:
                update_set.lay_arrivals()
        left = queues.newcomers[0] - done
        newcomers: Any = queues.newcomers
        newcomers[1 : left + 1] = newcomers[done + 1 : done + left + 1]
        newcomers[0], queues.started[0] = left, 0
        self._laid, self._noted = dict.fromkeys(self._laid, left), self._noted - done
        pending[:] = [it - done if isinstance(it, int) else it for it in pending]
        if not left:
            self._woken_newcomers.clear()

    # Passes

    def lay(self, update_set: UpdateSet) -> None:
        first, count = self._laid[update_set], self._queues.newcomers[0]
        if first == count:
            return
        self._laid[update_set], columns = count, self._runtime.objects.columns
        handles = np.asarray(self._queues.newcomers)[first + 1 : count + 1]
        roots = handles & ROW_MASK
        roots = roots[(columns["handle"].array[roots] == handles) & columns["valid"].array[roots]]
        numbers = columns["recipe"].array[roots]
        found = [
            slots
            for number in set(numbers.tolist()) - {0}
            for slots in self._slots(update_set, self._recipes[number], roots[numbers == number])
        ]
        if len(found) > 1:
            merged = np.concatenate(found)
            found = [merged[np.argsort(merged[:, 0])]]
        for slots in found:
            update_set.schedule.lay_bare(slots[:, 0], slots[:, 1:])

    def _slots(self, update_set: UpdateSet, recipe: Recipe, roots: Any) -> Iterator[Any]:
        """For each of its parts that belongs in the set: an order and a slot for each root."""
        columns, callback, tree = self._runtime.objects.columns, update_set.callback, [roots]
        for number, part in enumerate(recipe.parts):
            if part.loaded is None or not part.bits & callback.bit:
                continue
            while len(tree) <= part.owner:
                tree.append(columns["next_in_recipe"].array[tree[-1]])
            slots = np.empty((len(roots), 4), np.int64)
            slots[:, 0] = columns["first_id"].array[roots] + recipe.id_offset(number)
            slots[:, 2] = rows = part.loaded.first.array[tree[part.owner]] & ROW_MASK
            slots[:, 3], slots[:, 1] = tree[part.owner], part.loaded.runners[callback.name].code
            if part.bits & (hooks.START.bit | hooks.AFTER_UPDATE_BITS):  # else no start shows
                slots[~part.loaded.table.columns[HAS_STARTED].array[rows], 1] = COMPONENT_CODE
            yield slots

    def _take_turn(self, schedule: Schedule, index: int) -> int:
        """Runs a slot laid before its instance had started. Gives the index to go on at."""
        update_set = next(it for it in update_sets_of(self._scene) if it.schedule is schedule)
        _, row, object_row = schedule.table[index].tolist()
        loaded = self._graph_at(object_row, schedule.order_at(index))
        has_started = loaded.table.columns[HAS_STARTED].cells
        if not has_started[row] and not update_set.starts_owed:
            return index + 1
        schedule.table[index, 0] = loaded.runners[update_set.callback.name].code
        if not has_started[row]:
            has_started[row] = True
            self._run_start(loaded, row, object_row)
        return index

    def _graph_at(self, object_row: int, its_id: int) -> Loaded:
        cells = self._cells
        root = -cells.recipe[object_row] if cells.recipe[object_row] < 0 else object_row
        recipe = self._recipes[cells.recipe[root]]
        loaded = recipe.parts[its_id - cells.first_id[root] - len(recipe.things)].loaded
        assert loaded is not None
        return loaded

    def _run_start(self, loaded: Loaded, row: int, object_row: int) -> None:
        if entry := loaded.graph.program.entries.get(hooks.START.name):
            write_step = self._scene.time.write_step
            outer, write_step[0] = write_step[0], 0
            try:
                self._runtime.enter(loaded.linked[entry.function], row, object_row, 0)
            finally:
                write_step[0] = outer

    # Deleting

    def delete_doomed(self) -> None:
        if not self._queues.doomed[0]:
            return
        if doomed_of(self._scene):  # rows are given back in the order of destruction
            self.wake_doomed()
            return
        self._runtime.enter(self._linked[self._code.release_doomed])
        for table in self._tables:
            table.note_releases()
        self._tidy_rosters()

    def _tidy_rosters(self) -> None:
        for roster in self._rosters:
            roster.tidy()

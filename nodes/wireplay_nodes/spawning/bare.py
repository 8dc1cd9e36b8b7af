"""A scene's bare objects: which recipes they may have, and when they start and are deleted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from wireplay_engine.inside.components import start_if_owed
from wireplay_engine.inside.scenes import (
    doomed_of,
    lookup_of,
    owed_starts_of,
    serve_bare,
    update_sets_of,
)
from wireplay_engine.scene import hooks
from wireplay_engine.scene.batching import Allowance
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.update_set import UpdateSet
from wireplay_engine.world.columns import Column, Table
from wireplay_engine.world.roster import Roster
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.lowering.program import Program
from wireplay_graphs.machine import state
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.machine import view_of
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.building import RecipeCode, build_driver
from wireplay_nodes.spawning.layout import BareCells, Queues, Recipes, Wave
from wireplay_nodes.spawning.recipes import Recipe
from wireplay_nodes.spawning.slots import Slots, start_with
from wireplay_nodes.spawning.waking import Waker


class Bare:
    """The scene's `BareObjects`. `on_stop` is told when no recipe may be used any longer.

    A profile lists the code that serves every recipe under the file of `unit`.
    """

    def __init__(self, runtime: Runtime, unit: Unit, on_stop: Callable[[], None]) -> None:
        self._runtime, self._scene, self._on_stop = runtime, runtime.scene, on_stop
        tables = runtime.tables
        for view in (Queues, Recipes, Wave):
            tables[view.table].is_state = False
        self._cells, self._queues = view_of(tables, BareCells), view_of(tables, Queues)
        self._numbers, self._wave = view_of(tables, Recipes), view_of(tables, Wave)
        self.waker = waker = Waker(runtime, self._tidy_rosters)
        self.wake_doomed, self.wake_children = waker.wake_doomed, waker.wake_children
        self._slots, self._code = Slots(runtime, waker), build_driver()
        self.driver = runtime.tiers.link(Compiled(Program(unit, list(self._code))))
        self._words: set[str] = set()  # the recipes' names and tags
        self._tables: dict[Table, None] = {runtime.objects: None}
        self._rosters: dict[Roster, None] = {}
        self._laid = dict.fromkeys(update_sets_of(self._scene), 0)  # the newcomers each has laid
        self._noted = 0  # how many newcomers the scene's list of owed starts counts
        self._most_entries = 1  # of one newcomer
        self._serial_when_all_woke = -1
        runtime.objects.wake = waker.wake
        runtime.objects.watch(self._grow)
        runtime.tiers.take_bare_turn = self._slots.take_turn
        serve_bare(self._scene, self)

    def _grow(self) -> None:
        """Between two rounds of starts, one row can go to two newcomers in turn."""
        room = 2 * self._most_entries * self._runtime.objects.capacity
        self._runtime.tables[Queues.table].reserve(room)

    def admit(self, number: int, recipe: Recipe, code: RecipeCode) -> None:
        """From now on machine code may spawn it."""
        runtime, lookup, numbers = self._runtime, lookup_of(self._scene), self._numbers
        self.waker.recipes[number] = recipe
        self._words |= {*recipe.names, *recipe.tags}
        entries = 1 + sum(part.has(hooks.ENABLED) for part in recipe.parts)
        self._most_entries = max(self._most_entries, entries)
        self._grow()
        runtime.tables[Recipes.table].reserve(number + 1)
        for name in ("start", "mark", "leave"):
            getattr(numbers, name)[number] = runtime.number_of(getattr(code, name))
        numbers.is_sought[number] = not lookup.sought.isdisjoint(recipe.names)
        names = [state.Members.table, *(table for part in recipe.parts for table in part.tables)]
        for each in (runtime.tables[name] for name in names):
            each.wake = partial(self._wake_owner, each.column("object", "int"))
            self._tables[each] = None
        self._rosters |= dict.fromkeys(map(lookup.keep_roster, recipe.tags))
        for part in (it for it in recipe.parts if it.is_active):
            self._rosters |= dict.fromkeys(part.loaded.rosters if part.loaded else ())
            for update_set in update_sets_of(self._scene):
                if part.has(update_set.callback):
                    update_set.bare = self

    def note_sought(self, name: str) -> None:
        for number, recipe in self.waker.recipes.items():
            self._numbers.is_sought[number] |= name in recipe.names

    def stop(self) -> None:
        self.wake_all()
        self.waker.recipes, self._words, self._serial_when_all_woke = {}, set(), -1
        for update_set in update_sets_of(self._scene):
            update_set.bare = None
        self._on_stop()

    # Waking

    def _wake_owner(self, objects: Column, row: int) -> None:
        self.waker.wake(objects.cells[row])

    def wake_all(self) -> None:
        if self._serial_when_all_woke != (serial := self._runtime.objects.serial):
            self._serial_when_all_woke = serial
            self.waker.wake_those(lambda _: True)

    def wake_for(self, name_or_tag: str) -> None:
        if name_or_tag in self._words:
            self.waker.wake_those(lambda it: name_or_tag in it.names or name_or_tag in it.tags)

    def wake_switched(self) -> None:
        self.waker.wake_those(lambda it: it.has_switches)

    # Starting

    def note_owed_start(self) -> None:
        if (count := self._queues.newcomers[0]) > self._noted:
            owed_starts_of(self._scene).append(count)
            self._noted = count

    def start(self, upto: int) -> None:
        while entry := start_with(self._runtime, self.driver[self._code.start_newcomers], upto):
            for component in self._woken_at(entry):
                start_if_owed(component)

    def _woken_at(self, entry: int) -> list[Component]:
        """The components that a newcomer's entry starts, if it is awake."""
        queues = self._queues
        if (woken := self.waker.newcomers.get(queues.newcomers[entry])) is None:
            return []
        numbers = range(queues.first_part[entry], queues.end_of_parts[entry])
        return [woken.components[at] for at in numbers if woken.recipe.parts[at].is_active]

    def owed_a_start(self, upto: int) -> list[Component]:
        first, self._queues.started[0] = self._queues.started[0], upto
        return [it for entry in range(first + 1, upto + 1) for it in self._woken_at(entry)]

    def end_starts(self) -> None:
        """Drops those that have had their turn from the queue, once every set has seen them."""
        queues, pending = self._queues, owed_starts_of(self._scene)
        if not (done := queues.started[0]) and not self.waker.newcomers:
            return
        for update_set in update_sets_of(self._scene):
            if update_set.bare is not None:
                update_set.lay_arrivals()
        left = queues.newcomers[0] - done
        column: Any
        for column in (queues.newcomers, queues.first_part, queues.end_of_parts) if left else ():
            column[1 : left + 1] = column[done + 1 : done + left + 1]
        queues.newcomers[0], queues.started[0] = left, 0
        self._laid, self._noted = dict.fromkeys(self._laid, left), self._noted - done
        pending[:] = [it - done if isinstance(it, int) else it for it in pending]
        self.waker.keep_only([queues.newcomers[at] for at in range(1, left + 1)])

    def lay(self, update_set: UpdateSet) -> None:
        first, count = self._laid[update_set], self._queues.newcomers[0]
        if first < count:
            self._laid[update_set], entries = count, slice(first + 1, count + 1)
            handles = np.asarray(self._queues.newcomers)[entries]
            if self._most_entries > 1:
                handles = handles[np.asarray(self._queues.first_part)[entries] == 0]
            self._slots.lay(update_set, handles)

    # Deleting

    def destroy(self, row: int) -> bool:
        cells, doomed = self._cells, self._queues.doomed
        if (is_bare_root := cells.recipe[row] > 0) and cells.valid[row]:
            doomed[0] += 1
            doomed[doomed[0]] = row
            mark = self._runtime.functions.callables[self._numbers.mark[cells.recipe[row]]]
            self._runtime.enter(mark, row)
        return is_bare_root

    @property
    def has_doomed(self) -> bool:
        return self._queues.doomed[0] > 0

    def delete_doomed(self, allowance: Allowance) -> bool:
        # Rows are given back in the order of destruction, so a mixed wave is left to Python.
        while self._queues.doomed[0] and not doomed_of(self._scene):
            if not allowance.covers(self._runtime.enter(self.driver[self._code.count_doomed])):
                return False
            self._delete_wave()
        return not doomed_of(self._scene)

    def _delete_wave(self) -> None:
        callbacks, write_step, wave = self._scene.batch(), self._scene.time.write_step, self._wave
        outer_step, is_whole = write_step[0], False
        wave.size[0], wave.is_woken[0] = 0, False
        callbacks.hold()
        try:
            self._runtime.enter(self.driver[self._code.delete_doomed])
            is_whole = True
        except BaseException:  # a strict scene's error, or an interrupt: the rest is still owed
            self.waker.wake_doomed()
            raise
        finally:
            self._queues.leaving[0], write_step[0] = 0, outer_step
            for table in self._tables:
                table.note_releases()
            self._tidy_rosters()
            woken, self.waker.deletion = self.waker.deletion, None
            size = woken.size if woken else wave.size[0]
            callbacks.take_up(woken.rest() if woken else None, size, delivers=is_whole)

    def _tidy_rosters(self) -> None:
        for roster in self._rosters:
            roster.tidy()

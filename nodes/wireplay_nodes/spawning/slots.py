"""Gives bare components their slots in the update sets, and their first turns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from wireplay_engine.inside.scenes import update_sets_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.schedule import COMPONENT_CODE, Schedule
from wireplay_engine.scene.update_set import UpdateSet
from wireplay_engine.world.columns import ROW_MASK
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.layout import HAS_STARTED, TWIN
from wireplay_nodes.spawning.recipes import Part, Recipe
from wireplay_nodes.spawning.waking import Waker

_SHOW_A_START = hooks.START, hooks.LATE_UPDATE, hooks.PRE_RENDER  # the last two wait for one


class Slots:
    def __init__(self, runtime: Runtime, waker: Waker) -> None:
        self._runtime, self._waker, self._columns = runtime, waker, runtime.objects.columns

    def lay(self, update_set: UpdateSet, handles: Any) -> None:
        """For those of these roots that are still bare and valid, in one step of NumPy."""
        columns, recipes, roots = self._columns, self._waker.recipes, handles & ROW_MASK
        roots = roots[(columns["handle"].array[roots] == handles) & columns["valid"].array[roots]]
        numbers = columns["recipe"].array[roots]
        present, found, is_in_order = set(numbers.tolist()), list[Any](), True
        for number in present - {0}:
            own = roots if len(present) == 1 else roots[numbers == number]
            found += self._slots(update_set, recipes[number], own)
            is_in_order &= not recipes[number].needs_a_batch  # or one may queue before its spawner
        if len(found) > 1 or (found and not is_in_order):
            merged = np.concatenate(found)
            found = [merged[merged[:, 0].argsort()]]
        for slots in found:
            update_set.schedule.lay_bare(slots[:, 0], slots[:, 1:])

    def _slots(self, update_set: UpdateSet, recipe: Recipe, roots: Any) -> Iterator[Any]:
        """For each of its parts that belongs in the set: an order and a slot for each root."""
        columns, callback, tree = self._columns, update_set.callback, [roots]
        for number, part in enumerate(recipe.parts):
            if (loaded := part.loaded) is None or not (part.is_active and part.has(callback)):
                continue
            while len(tree) <= part.owner:
                tree.append(columns["next_in_recipe"].array[tree[-1]])
            rows = loaded.first.array[tree[part.owner]] & ROW_MASK
            for _ in range(recipe.twins_before(number, loaded.kind.table)):
                rows = loaded.table.columns[TWIN].array[rows] & ROW_MASK
            slots = np.empty((len(roots), 4), np.int64)
            slots[:, 0] = columns["first_id"].array[roots] + recipe.id_offset(number)
            slots[:, 1], slots[:, 2] = loaded.runners[callback.name].code, rows
            slots[:, 3] = tree[part.owner]
            if part.has(*_SHOW_A_START):
                slots[~loaded.table.columns[HAS_STARTED].array[rows], 1] = COMPONENT_CODE
            yield slots

    def take_turn(self, schedule: Schedule, index: int) -> int:
        """Runs a slot laid before its instance had started. Gives the index to go on at."""
        sets = update_sets_of(self._runtime.scene)
        update_set = next(it for it in sets if it.schedule is schedule)
        _, row, object_row = schedule.table[index].tolist()
        part = self._part_at(object_row, schedule.order_at(index))
        loaded = part.loaded
        assert loaded is not None
        has_started = loaded.table.columns[HAS_STARTED].cells
        if not has_started[row] and not update_set.starts_owed:
            return index + 1
        schedule.table[index, 0] = loaded.runners[update_set.callback.name].code
        if not has_started[row]:
            has_started[row] = True
            if part.has(hooks.START):
                function = loaded.graph.program.entries[hooks.START.name].function
                start_with(self._runtime, loaded.linked[function], row, object_row, 0)
        return index

    def _part_at(self, object_row: int, its_id: int) -> Part:
        root = self._waker.root_of(object_row)
        recipe = self._waker.recipes[self._columns["recipe"].cells[root]]
        offset: int = its_id - self._columns["first_id"].cells[root]
        return recipe.parts[offset - len(recipe.things)]


def start_with(runtime: Runtime, function: Any, *arguments: int) -> Any:
    """Calls machine code that runs `on start`, in which nothing is blended."""
    write_step = runtime.scene.time.write_step
    outer, write_step[0] = write_step[0], 0
    try:
        return runtime.enter(function, *arguments)
    finally:
        write_step[0] = outer

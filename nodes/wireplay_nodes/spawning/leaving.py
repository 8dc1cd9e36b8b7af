"""Builds a recipe's functions that destroy its objects, and that delete them later.

Deleting goes through all that are doomed three times, as Python's queue of callbacks does: for
`on disabled`, for `on destroy` and the components' rows, and for the objects' rows.
"""

from __future__ import annotations

from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.hooks import Callback
from wireplay_graphs.ir.values import scalar, when
from wireplay_graphs.lowering.runs import Origin
from wireplay_graphs.machine import runs
from wireplay_graphs.machine.translating import call_routine
from wireplay_nodes.running.scheduler import Scheduler
from wireplay_nodes.spawning import families, rows
from wireplay_nodes.spawning.layout import DESTROYING, DISABLING, FREEING
from wireplay_nodes.spawning.rows import Cells
from wireplay_nodes.spawning.writing import RecipeWriter


class Marking(RecipeWriter):
    def mark(self) -> None:
        """Stops its objects, and all that was spawned under them."""
        self.take_root()
        recipe, objects, lookup = self.recipe, self.objects, lookup_of(self.runtime.scene)
        self.note_for_searches()
        for at, thing in enumerate(recipe.things):
            objects.set("valid", self.tree[at], False)
            for tag in thing.tags if thing.is_active else ():
                rows.strike_off(self.builder, lookup.keep_roster(tag), self.id_of(at))
        for at, part in enumerate(recipe.parts):
            if part.is_active:
                self._stop_part(at)
        for row in self.tree:
            with families.each_spawned(row) as child, when(objects.get("valid", child, "bool")):
                self.call_for(child, "mark")

    def _stop_part(self, at: int) -> None:
        part = self.recipe.parts[at]
        for table in part.tables:
            cells, row = self.row_in(table, at)
            cells.set("active", row, False)
        for callback in filter(part.has, hooks.PER_FRAME):
            rows.vacate(self.builder, callback.name, self.id_of(self.recipe.id_offset(at)))
        if part.hears:
            self.objects.set("first_member", self.tree[part.owner], 0)
        if part.loaded and part.loaded.has_members:
            self._stop_member(at)

    def _stop_member(self, at: int) -> None:
        builder, loaded, member = self.builder, self.graph_of(at), self.member_of(at)
        for name, value in (("is_active", False), ("hears", False), ("next_on_object", 0)):
            self.members.set(name, member, value)
        for roster in loaded.rosters if self.recipe.parts[at].hears else ():
            rows.strike_off(builder, roster, self.place_in_rosters(loaded, at))
        if self.recipe.parts[at].has(hooks.ENABLED):
            origin = scalar(builder, builder.number(Origin(hooks.ENABLED.name)))
            call_routine(builder, runs.end_those_from, member, origin)
        call_routine(builder, runs.hold_all_of, member)


class Leaving(RecipeWriter):
    def leave(self) -> None:
        """One phase, for its objects and all that was spawned under them."""
        root, phase, recipe = self.take_root(), self.parameter(), self.recipe
        for at in recipe.leaving_order():
            parts = [it for it, part in enumerate(recipe.parts) if part.owner == at][::-1]
            with when(phase == DISABLING):
                self.wave.add("size", 1 + len(parts))
                for part in parts:
                    self._disable(part)
            with when(phase == DESTROYING):
                for part in parts:
                    self._destroy(part)
            with when(phase == FREEING):
                rows.release(self.objects, self.tree[at])
                if "run_when_paused" in recipe.things[at].switches:
                    Cells(self.builder, "time").add("unpausables", -1)
            with families.each_spawned(self.tree[at]) as child:
                self.call_for(child, "leave", phase)
                self.stop_if_woken()
        with when(phase == FREEING):
            self.note_for_searches()
            self.objects.set("recipe", root, 0)

    def _note_turn_of(self, at: int) -> None:
        self.wave.set("component", 0, self.id_of(self.recipe.id_offset(at)))

    def _tell(self, callback: Callback, at: int) -> None:
        if self.recipe.parts[at].has(callback):
            self._note_turn_of(at)
            self.deliver(callback, at)
            self.stop_if_woken()

    def _disable(self, at: int) -> None:
        if self.recipe.parts[at].is_active:
            steps_left = self.objects.get("steps_left", self.tree[0])
            with when(steps_left <= self.recipe.steps_after(hooks.ENABLED, at)):
                self.wave.add("size", 1)
                self._tell(hooks.DISABLED, at)

    def _destroy(self, at: int) -> None:
        part = self.recipe.parts[at]
        self._tell(hooks.DESTROY, at)
        if part.loaded and part.loaded.has_members:
            self._release_member(at)
        for table in part.tables:
            rows.release(*self.row_in(table, at))

    def _release_member(self, at: int) -> None:
        member = self.member_of(at)
        self.members.set("is_gone", member, True)
        call_routine(self.builder, runs.end_all_of, member)
        with when(self.members.get("has_had_guests", member, "bool")):
            self._note_turn_of(at)  # as ending a guest's run may close a generator of the game's
            self.members.rarely(Scheduler.end_runs_in, self.runtime.scheduler, member)
            self.stop_if_woken()
        rows.release(self.members, member)

"""Builds a recipe's functions that spawn its objects, and that start them."""

from __future__ import annotations

from wireplay_engine.inside.waking import PREPARE
from wireplay_engine.scene import hooks
from wireplay_engine.scene.batching import BATCHES, DEEPEST_SPAWN
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import types
from wireplay_graphs.ir.hosting import call_host, known, method, provided
from wireplay_graphs.ir.values import Value, constant, scalar, when
from wireplay_graphs.machine import state
from wireplay_nodes.running.references import OBJECT, VEC2
from wireplay_nodes.spawning import families, handing_over
from wireplay_nodes.spawning.filling import Filler
from wireplay_nodes.spawning.layout import HAS_STARTED
from wireplay_nodes.spawning.recipes import Signature
from wireplay_nodes.spawning.rows import Cells
from wireplay_nodes.spawning.waking import Waker
from wireplay_nodes.spawning.writing import RecipeWriter

# Deeper than this, callbacks are entered through Python, which keeps an eye on the stack.
_DEEPEST_WITH_CALLBACKS = 4


class Spawning(Filler):
    def spawn(self, number: int, signature: Signature, waker: Waker) -> None:
        """It gives the root's handle, or 0 if Python must spawn this one."""
        recipe, batches = self.recipe, Cells(self.builder, BATCHES)
        root_cells = self._take_place(signature)
        parent = self._take_parent() if signature.has_parent else None
        given = {name: self.parameter(kind) for name, kind in signature.props}
        deepest = _DEEPEST_WITH_CALLBACKS if recipe.needs_a_batch else DEEPEST_SPAWN
        is_refused = (batches.get("depth") >= deepest) | batches.get("is_runaway", kind="bool")
        with when(is_refused if parent is None else is_refused | ~families.can_take_bare(parent)):
            self.give(constant(self.builder, 0))
        self.fill(number, root_cells, parent)
        self.set_props(given)
        handle = self.objects.get("handle", self.tree[0])
        if recipe.needs_a_batch:
            self._arrive_in_a_batch(handle, waker)
        else:
            self._owe_starts(handle, 0, len(recipe.parts))
            for at in (at for callback, at in recipe.arrival if callback is PREPARE):
                self._prepare(at)
        self.give(handle)

    def _take_place(self, signature: Signature) -> dict[str, Value]:
        cells: dict[str, Value] = {}
        if signature.has_position:
            cells["x"], cells["y"] = self.parameter(VEC2).split()
        if signature.has_rotation:
            turned = self.parameter(types.FLOAT)
            cells["rotation"] = (turned != 0).select(turned, 0.0)  # as Python leaves out -0.0
        return cells

    def _take_parent(self) -> Value:
        """Its row."""
        return OBJECT.or_none(self.parameter(OBJECT)).apply("bit_and", ROW_MASK)

    def _owe_starts(self, handle: Value, first: int, end: int) -> None:
        entry = self.queues.add("newcomers", 1)
        for name, value in (("newcomers", handle), ("first_part", first), ("end_of_parts", end)):
            self.queues.set(name, entry, value)

    def _prepare(self, at: int) -> None:
        builder, loaded, given = self.builder, self.graph_of(at), self.recipe.given_to(at)
        assert loaded.initialise is not None
        flags = [constant(builder, it in given) for it in loaded.graph.program.initialised]
        with self.with_fresh_fuel():
            attempt = builder.attempt()
            with builder.within(attempt.body):
                self.call_graph(at, loaded.initialise, *flags)
            error, table = scalar(builder, attempt.error), loaded.kind.table
            with builder.within(attempt.handler), when(state.build_is_error(error)):
                place = known(builder, table), self.row_in(table, at)[1]
                call_host(method("fail_in"), types.NOTHING, provided(builder), error, *place)

    def _arrive_in_a_batch(self, handle: Value, waker: Waker) -> None:
        builder, recipe, batches = self.builder, self.recipe, Cells(self.builder, BATCHES)
        self.objects.set("steps_left", self.tree[0], len(recipe.arrival))
        batches.add("depth", 1)
        batches.add("unopened", 1)
        with self.without_blending() as write_step:
            attempt = builder.attempt()
            with builder.within(attempt.body):
                self._deliver_arrival(handle)
            with builder.within(attempt.handler):  # a strict scene's error, or an interrupt
                error = scalar(builder, attempt.error)
                self.objects.rarely(handing_over.abandon_spawn, waker, handle, write_step, error)
        is_bare = self.objects.get("recipe", self.tree[0]) != 0
        with when(is_bare & (batches.get("unopened") != 0)):
            batches.add("depth", -1)
            batches.add("unopened", -1)
        with builder.otherwise():
            size = handle.like(len(recipe.arrival))
            self.objects.rarely(handing_over.end_spawn, waker, handle, size)

    def _deliver_arrival(self, handle: Value) -> None:
        """It stops if a callback wakes or destroys the objects."""
        recipe, root, owed_up_to = self.recipe, self.tree[0], 0
        for callback, at in recipe.arrival:
            if callback is not PREPARE and not recipe.parts[at].has(callback):
                continue
            with when(self.is_bare_and_valid()):
                self.objects.set("steps_left", root, recipe.steps_after(callback, at))
                if callback is hooks.ENABLED:
                    self._owe_starts(handle, owed_up_to, at + 1)
                    owed_up_to = at + 1
                if callback is PREPARE:
                    self._prepare(at)
                else:
                    self.deliver(callback, at)
        with when(self.is_bare_and_valid()):
            self.objects.set("steps_left", root, 0)
            if owed_up_to < len(recipe.parts):
                self._owe_starts(handle, owed_up_to, len(recipe.parts))


class Starting(RecipeWriter):
    def start(self) -> None:
        """It stops if a start wakes the objects, and Python then does the rest."""
        root, first, end = self.take_root(), self.parameter(), self.parameter()
        for at, part in enumerate(self.recipe.parts):
            if part.loaded is None or not part.is_active:
                continue
            cells, row = self.row_in(part.loaded.kind.table, at)
            is_owed = (first <= at) & (end > at) & ~cells.get(HAS_STARTED, row, "bool")
            with when(is_owed & self.is_bare_and_valid()):
                cells.set(HAS_STARTED, row, True)
                if part.has(hooks.START):
                    self.objects.set("parts_started", root, at)
                    self.deliver(hooks.START, at)
        self.objects.set("parts_started", root, end)

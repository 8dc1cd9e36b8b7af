"""What the builders of the functions for bare objects share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.hooks import Callback
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Function
from wireplay_graphs.ir.values import Value, lanes_of, load, parameter, scalar, store, when
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine import state
from wireplay_nodes.running.functions import Chosen
from wireplay_nodes.running.members import GRAPH_BITS
from wireplay_nodes.running.references import OBJECTS
from wireplay_nodes.spawning.layout import TWIN, Queues, Recipes, Wave
from wireplay_nodes.spawning.rows import Cells

if TYPE_CHECKING:
    from wireplay_nodes.running.loaded import Loaded
    from wireplay_nodes.running.runtime import Runtime
    from wireplay_nodes.spawning.recipes import Recipe


class Writer:
    """Writes one function."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.builder = builder = Builder(function)
        self.objects, self.queues = Cells(builder, OBJECTS), Cells(builder, Queues.table)
        self.wave = Cells(builder, Wave.table)

    def parameter(self, kind: types.Type = types.INT) -> Value:
        return parameter(self.builder, "given", kind)

    def give(self, result: Value) -> None:
        self.function.results = ("int",)
        self.builder.give(result.lane)

    def call_for(self, root: Value, verb: str, *arguments: Value) -> None:
        """Calls a function of whichever recipe that root has."""
        number = Cells(self.builder, Recipes.table).get(verb, self.objects.get("recipe", root))
        self.builder.invoke(number.lane, tuple([it.lane for it in (root, *arguments)]))

    @contextmanager
    def without_blending(self) -> Iterator[Value]:
        """As in most lifecycle callbacks. Gives the step to put back if they end early."""
        time = Cells(self.builder, "time")
        outer = time.get("write_step")
        time.set("write_step", 0, 0)
        yield outer
        time.set("write_step", 0, outer)

    def stop_if_woken(self) -> None:
        """Python does the rest of a wave of deletions that a callback has woken."""
        with when(self.wave.get("is_woken", kind="bool")):
            self.builder.give()


class RecipeWriter(Writer):
    """`tree` has the row of each object, once `take_root` has been called."""

    def __init__(self, function: Function, runtime: Runtime, recipe: Recipe) -> None:
        super().__init__(function)
        self.runtime, self.recipe = runtime, recipe
        self.members = Cells(self.builder, state.Members.table)
        self.tree: list[Value] = []

    def take_root(self) -> Value:
        """As the first parameter."""
        self.tree = [self.parameter()]
        for _ in self.recipe.things[1:]:
            self.tree.append(self.objects.get("next_in_recipe", self.tree[-1]))
        return self.tree[0]

    def linked(self, value: Any) -> Any:
        """An int may be one that the scene gave out, as it does for each picture."""
        builder = self.builder
        return scalar(builder, builder.number(Chosen(value))) if type(value) is int else value

    def id_of(self, offset: int) -> Value:
        return self.objects.get("first_id", self.tree[0]).plus(offset)

    def place_in_rosters(self, loaded: Loaded, part: int) -> Value:
        shifted = self.id_of(self.recipe.id_offset(part)).apply("shift_left", GRAPH_BITS)
        return shifted.apply("bit_or", self.linked(loaded.row))

    def handle_in(self, table: str, part: int) -> Value:
        handle = self.objects.get(table, self.tree[self.recipe.parts[part].owner])
        for _ in range(self.recipe.twins_before(part, table)):
            handle = Cells(self.builder, table).get(TWIN, handle.apply("bit_and", ROW_MASK))
        return handle

    def row_in(self, table: str, part: int) -> tuple[Cells, Value]:
        return Cells(self.builder, table), self.handle_in(table, part).apply("bit_and", ROW_MASK)

    def graph_of(self, part: int) -> Loaded:
        loaded = self.recipe.parts[part].loaded
        assert loaded is not None
        return loaded

    def note_for_searches(self) -> None:
        number = self.objects.get("recipe", self.tree[0])
        is_sought = Cells(self.builder, Recipes.table).get("is_sought", number)
        Cells(self.builder, "searches").add("version", is_sought)

    def member_of(self, part: int) -> Value:
        cells, row = self.row_in(self.graph_of(part).kind.table, part)
        return cells.get("member", row)

    def is_bare_and_valid(self) -> Value:
        root = self.tree[0]
        return (self.objects.get("recipe", root) != 0) & self.objects.get("valid", root, "bool")

    def call_graph(self, part: int, function: Function, *arguments: Value) -> None:
        _, row = self.row_in(self.graph_of(part).kind.table, part)
        owner, depth = self.tree[self.recipe.parts[part].owner], row.like(0)
        self.builder.invoke(
            self.builder.number(function), lanes_of([row, owner, depth, *arguments])
        )

    def deliver(self, callback: Callback, part: int) -> None:
        with self.with_fresh_fuel():
            self.call_graph(part, self.graph_of(part).graph.program.entries[callback.name].function)

    @contextmanager
    def with_fresh_fuel(self) -> Iterator[None]:
        """Each callback has all its loop turns to come, as when Python enters a graph."""
        fuel = load(self.builder, storage.FUEL)
        store(storage.FUEL, None, load(self.builder, storage.LIMIT))
        yield
        store(storage.FUEL, None, fuel)

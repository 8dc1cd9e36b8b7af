"""Builds a recipe's functions: they spawn, start, destroy and release its objects as rows.

Each leaves every table as the engine's Python would, and gives out the same rows and ids.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from wireplay_engine.inside.components import column_fields_of
from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.scene import hooks
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import conversion, types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Function, Register
from wireplay_graphs.ir.hosting import call_host, known, method, provided
from wireplay_graphs.ir.pruning import prune
from wireplay_graphs.ir.values import Value, break_if, constant, counting, load, scalar, store, when
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine import runs, state
from wireplay_graphs.machine.translating import call_routine
from wireplay_nodes.running.functions import Chosen
from wireplay_nodes.running.loaded import Loaded
from wireplay_nodes.running.members import GRAPH_BITS
from wireplay_nodes.running.references import OBJECTS, VEC2
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.running.scheduler import Scheduler
from wireplay_nodes.spawning import rows
from wireplay_nodes.spawning.layout import HAS_STARTED, Queues, Recipes
from wireplay_nodes.spawning.recipes import Part, Recipe, Shape
from wireplay_nodes.spawning.rows import Cells


class RecipeCode(NamedTuple):
    spawn: Function
    start: Function
    destroy: Function
    release: Function
    # These two serve every recipe.
    start_newcomers: Function
    release_doomed: Function


def build(runtime: Runtime, recipe: Recipe, number: int, shape: Shape) -> RecipeCode:
    writers = [_Writer(runtime, recipe, name) for name in RecipeCode._fields]
    writers[0].spawn(number, shape)
    for writer in writers[1:]:
        getattr(writer, writer.function.name)()
    for writer in writers:
        prune(writer.function)
    return RecipeCode(*[writer.function for writer in writers])


class _Writer:
    """Writes one of a recipe's functions."""

    def __init__(self, runtime: Runtime, recipe: Recipe, name: str) -> None:
        self._runtime, self._recipe = runtime, recipe
        self.function = Function(name, is_exported=True, title=f"{name} of {recipe.things[0].name}")
        self._builder = builder = Builder(self.function)
        self._objects, self._queues = Cells(builder, OBJECTS), Cells(builder, Queues.table)
        self._members = Cells(builder, state.Members.table)

    def _parameter(self, kind: types.Type) -> Value:
        registers = tuple([Register(lane.kind) for lane in kind.lanes])
        self.function.parameters += registers
        return Value(self._builder, kind, registers)

    def _give(self, result: Value) -> None:
        self.function.results = ("int",)
        self._builder.give(result.lane)

    def _linked(self, value: Any) -> Any:
        """An int may be one that the scene gave out, as it does for each picture."""
        builder = self._builder
        return scalar(builder, builder.number(Chosen(value))) if type(value) is int else value

    def _place(self, loaded: Loaded, its_id: Value) -> Value:
        """An instance's place in an event's roster."""
        return its_id.apply("shift_left", GRAPH_BITS).apply("bit_or", self._linked(loaded.row))

    def _allocate(self, cells: Cells) -> tuple[Value, Value]:
        return rows.allocate(cells, self._runtime.tables[cells.table])

    def _tree(self, root: Value) -> list[Value]:
        """The row of each object."""
        found = [root]
        for _ in self._recipe.things[1:]:
            found.append(self._objects.get("next_in_recipe", found[-1]))
        return found

    def _parts(self, tree: list[Value]) -> Iterator[tuple[int, Part, Cells, Value]]:
        """Each that has a row, with its number, its table and that row."""
        for number, part in enumerate(self._recipe.parts):
            if part.table:
                handle = self._objects.get(part.table, tree[part.owner])
                yield (
                    number,
                    part,
                    Cells(self._builder, part.table),
                    handle.apply("bit_and", ROW_MASK),
                )

    # Spawning

    def spawn(self, number: int, shape: Shape) -> None:
        recipe, objects = self._recipe, self._objects
        moved: dict[str, Value] = {}
        if shape.has_position:
            moved["x"], moved["y"] = self._parameter(VEC2).split()
        if shape.has_rotation:
            turned = self._parameter(types.FLOAT)
            moved["rotation"] = (turned != 0).select(turned, 0.0)  # as Python leaves out -0.0
        props = {name: self._parameter(kind) for name, kind in shape.props}
        count = len(recipe.things) + len(recipe.parts)
        first_id = Cells(self._builder, "ids").add("last", count).minus(count - 1)
        tree: list[Value] = []
        for at, thing in enumerate(recipe.things):
            row = self._add_object(at, tree, first_id.plus(at))
            for name, value in (thing.cells | (moved if at == 0 else {})).items():
                objects.set(name, row, self._linked(value))
            objects.set("recipe", row, row.like(0).minus(tree[0]) if at else self._linked(number))
        objects.set("first_id", tree[0], first_id)
        listeners: dict[int, Value] = {}
        for at, part in enumerate(recipe.parts):
            given = {name: props[name] for name in props if at in recipe.takers[name]}
            if part.table:
                self._add_part(
                    part, tree[part.owner], first_id.plus(recipe.id_offset(at)), given, listeners
                )
        handle = objects.get("handle", tree[0])
        self._queues.set("newcomers", self._queues.add("newcomers", 1), handle)
        self._initialise(tree, props)
        self._give(handle)

    def _add_object(self, at: int, tree: list[Value], its_id: Value) -> Value:
        thing, objects, lookup = (
            self._recipe.things[at],
            self._objects,
            lookup_of(self._runtime.scene),
        )
        row, handle = self._allocate(objects)
        objects.set("valid", row, True)
        if thing.parent is not None:
            objects.set("parent", row, tree[thing.parent])
            objects.set("next_in_recipe", tree[-1], row)
        for tag in thing.tags:
            lookup.tag_column(tag)
            objects.set(f"tag:{tag}", row, True)
            rows.enrol(self._builder, lookup.keep_roster(tag), its_id, handle)
        tree.append(row)
        return row

    def _add_part(
        self,
        part: Part,
        owner: Value,
        its_id: Value,
        given: dict[str, Value],
        listeners: dict[int, Value],
    ) -> None:
        """`listeners` has, for an object, the latest of its members that hears events."""
        cells = Cells(self._builder, part.table)
        row, handle = self._allocate(cells)
        self._objects.set(part.table, owner, handle)
        cells.set("object", row, owner)
        cells.set("active", row, True)
        if part.loaded is None:
            cells.set("order", row, its_id)
            self._set_fields(part, row, given)
            return
        self._set_props(part.loaded, row, part.values, given)
        if part.loaded.has_members:
            member = self._add_member(part.loaded, row, owner)
            if part.hears:
                self._members.set("hears", member, True)
                for roster in part.loaded.rosters:
                    rows.enrol(self._builder, roster, self._place(part.loaded, its_id), member)
                if part.owner in listeners:
                    self._members.set("next_on_object", listeners[part.owner], member)
                else:
                    self._objects.set("first_member", owner, member)
                listeners[part.owner] = member

    def _set_fields(self, part: Part, row: Value, given: dict[str, Value]) -> None:
        cells, stored = Cells(self._builder, part.table), self._runtime.tables[part.table].columns
        for name, value in part.values.items():
            kind = stored[name].kind
            cells.set(name, row, float(value) if kind == "float" else self._linked(value))
        for name, whole in given.items():
            lanes = column_fields_of(part.kind)[name].lanes
            for lane, value in zip(lanes, whole.split(), strict=True):
                cells.set(lane, row, value.as_float() if stored[lane].kind == "float" else value)

    def _set_props(
        self, loaded: Loaded, row: Value, fixed: dict[str, object], given: dict[str, Value]
    ) -> None:
        for name in {**fixed, **given}:
            variable, columns = loaded.graph.program.variables[name]
            kind = variable.type
            if name not in given:
                values = conversion.to_lanes(kind, fixed[name], self._runtime)
                lanes = [
                    Constant(it.kind, value) for it, value in zip(columns, values, strict=True)
                ]
                value = Value(self._builder, kind, tuple(lanes))
            elif isinstance(kind, types.Reference):
                value = kind.or_none(given[name])
            else:
                value = given[name].as_float() if kind is types.FLOAT else given[name]
            for column, lane in zip(columns, value.lanes, strict=True):
                self._builder.store(column, row.lane, lane)

    def _add_member(self, loaded: Loaded, row: Value, owner: Value) -> Value:
        member, _ = self._allocate(self._members)
        store(storage.member(loaded.graph.unit), row, member)
        for name, value in (
            ("graph", self._linked(loaded.row)),
            ("row", row),
            ("object", owner),
            ("is_active", True),
        ):
            self._members.set(name, member, value)
        return member

    def _initialise(self, tree: list[Value], props: dict[str, Value]) -> None:
        builder = self._builder
        for at, part, _, row in list(self._parts(tree)):
            if part.loaded is None or part.loaded.initialise is None:
                continue
            given = {*part.values, *(name for name in props if at in self._recipe.takers[name])}
            flags = [
                constant(builder, it in given).lane for it in part.loaded.graph.program.initialised
            ]
            fuel, attempt = load(builder, storage.FUEL), builder.attempt()
            with builder.within(attempt.body):
                fixed = row.lane, tree[part.owner].lane, code.ZERO
                builder.invoke(builder.number(part.loaded.initialise), (*fixed, *flags))
            error = scalar(builder, attempt.error)
            with builder.within(attempt.handler), when(state.build_is_error(error)):
                place = known(builder, part.table), row
                call_host(method("fail_in"), types.NOTHING, provided(builder), error, *place)
            store(storage.FUEL, None, fuel)

    # Starting

    def start(self) -> None:
        """It stops if a start wakes the objects, and Python then does the rest."""
        builder, tree = self._builder, self._tree(self._parameter(types.INT))
        for _, part, cells, row in list(self._parts(tree)):
            if part.loaded is None:
                continue
            is_bare = self._objects.get("recipe", tree[0]) != 0
            is_owed = self._objects.get("valid", tree[0], "bool") & ~cells.get(
                HAS_STARTED, row, "bool"
            )
            with when(is_bare & is_owed):
                cells.set(HAS_STARTED, row, True)
                if entry := part.loaded.graph.program.entries.get(hooks.START.name):
                    store(storage.FUEL, None, load(builder, storage.LIMIT))
                    fixed = row.lane, tree[part.owner].lane, code.ZERO
                    builder.invoke(builder.number(entry.function), fixed)

    def start_newcomers(self) -> None:
        """Up to a count. Gives the handle of one that is awake, for Python to start, or else 0."""
        upto, queues, objects = self._parameter(types.INT), self._queues, self._objects
        with self._builder.loop():
            break_if(queues.get("started") >= upto)
            handle = queues.get("newcomers", queues.add("started", 1))
            root = handle.apply("bit_and", ROW_MASK)
            with when(objects.get("handle", root) == handle):
                with when(objects.get("recipe", root) != 0):
                    self._call_for(root, "start")
                with when(objects.get("recipe", root) == 0):
                    self._give(handle)
        self._give(upto.like(0))

    def _call_for(self, root: Value, verb: str) -> None:
        number = Cells(self._builder, Recipes.table).get(verb, self._objects.get("recipe", root))
        self._builder.invoke(number.lane, (root.lane,))

    # Destroying

    def destroy(self) -> None:
        builder, recipe, objects = self._builder, self._recipe, self._objects
        tree = self._tree(self._parameter(types.INT))
        first_id = objects.get("first_id", tree[0])
        self._queues.set("doomed", self._queues.add("doomed", 1), tree[0])
        for at, thing in enumerate(recipe.things):
            objects.set("valid", tree[at], False)
            for tag in thing.tags:
                roster = lookup_of(self._runtime.scene).keep_roster(tag)
                rows.strike_off(builder, roster, first_id.plus(at))
        for at, part, cells, row in list(self._parts(tree)):
            its_id = first_id.plus(recipe.id_offset(at))
            cells.set("active", row, False)
            for callback in hooks.PER_FRAME:
                if part.bits & callback.bit:
                    rows.vacate(builder, callback.name, its_id)
            if part.loaded and part.loaded.has_members:
                self._stop_member(part.loaded, cells.get("member", row), its_id)
            if part.hears:
                objects.set("first_member", tree[part.owner], 0)

    def _stop_member(self, loaded: Loaded, member: Value, its_id: Value) -> None:
        for name, value in (("is_active", False), ("hears", False), ("next_on_object", 0)):
            self._members.set(name, member, value)
        for roster in loaded.rosters:
            rows.strike_off(self._builder, roster, self._place(loaded, its_id))
        call_routine(self._builder, runs.hold_all_of, member)

    def release(self) -> None:
        tree = self._tree(self._parameter(types.INT))
        parts = list(self._parts(tree))
        for at in self._recipe.leaving_order():
            for _, part, cells, row in reversed([it for it in parts if it[1].owner == at]):
                if part.loaded and part.loaded.has_members:
                    self._release_member(cells.get("member", row))
                rows.release(cells, row)
            rows.release(self._objects, tree[at])
        self._objects.set("recipe", tree[0], 0)

    def _release_member(self, member: Value) -> None:
        self._members.set("is_gone", member, True)
        call_routine(self._builder, runs.end_all_of, member)
        with when(self._members.get("has_had_guests", member, "bool")):
            self._members.rarely(Scheduler.end_runs_in, self._runtime.scheduler, member)
        rows.release(self._members, member)

    def release_doomed(self) -> None:
        count = self._queues.get("doomed")
        self._queues.set("doomed", 0, 0)
        with counting(count.like(1), count.plus(1)) as index:
            self._call_for(self._queues.get("doomed", index), "release")

"""Which prefabs machine code can spawn by itself, and the nodes' way to that code.

A `spawn` node looks its prefab up in a small table. While it finds nothing, it spawns through
Python and has the prefab's recipe compiled. Once that is machine code, the table leads to it.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.files.assets import Assets
from wireplay_engine.inside.components import is_served
from wireplay_engine.inside.scenes import stop_bare_spawning
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import types
from wireplay_graphs.ir.hosting import ask_host, call_host, method, provided
from wireplay_graphs.ir.values import Mutable, Value, counting, lanes_of, load, scalar, when
from wireplay_graphs.lowering.program import Program
from wireplay_graphs.machine import texts
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.routines import Ints, View
from wireplay_graphs.machine.translating import call_routine
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.machine import view_of
from wireplay_nodes.running.references import OBJECT, service
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.running.tiers import Linked
from wireplay_nodes.spawning.layout import BareCells, Queues, Recipes
from wireplay_nodes.spawning.recipes import NeedsPython, Recipe, Signature
from wireplay_nodes.spawning.rows import Cells

if TYPE_CHECKING:
    from wireplay_graphs.checking.unit import Unit
    from wireplay_nodes.spawning.bare import Bare
    from wireplay_nodes.spawning.building import RecipeCode

_UNKNOWN, _IN_PYTHON = -1, 0  # in the place of a function's number
_MOST_ENTRIES = 256
# Building a recipe holds up a frame for as long as some hundreds of spawns through Python take.
_SPAWNS_BEFORE_A_RECIPE = 100


class Entries(View, table="spawners"):
    """Row 0 of `function` has their count."""

    prefab: Ints  # the handle of its path
    signature: Ints
    function: Ints


class _Spawner(NamedTuple):
    number: int
    recipe: Recipe
    code: RecipeCode
    linked: Linked


class Spawners:
    """A scene service."""

    works_in_any_order = True  # it joins a stage only on the native tier, which no save may show

    def __init__(self, scene: Scene) -> None:
        self._scene, self._runtime = scene, scene.services[Runtime]
        scene.tables[Entries.table].is_state = False
        self._entries = view_of(scene.tables, Entries)
        self._known: dict[tuple[Signature, str], _Spawner] = {}
        self._awaited: dict[int, _Spawner] = {}  # by the entry
        self._bare: Bare | None = None
        self._is_forbidden = False
        self._recipes_made = 0
        # Through Python, by prefab and signature.
        self._spawns: Counter[tuple[str, int]] = Counter()

    def forbid(self) -> None:
        """From now on Python does all of this scene's spawning."""
        self._is_forbidden = True
        self.start_afresh()

    def start_afresh(self) -> None:
        """Call it when the prefabs may have changed."""
        stop_bare_spawning(self._runtime.scene)
        self._forget()

    def _forget(self) -> None:
        self._entries.function[0] = 0
        self._awaited.clear()
        self._runtime.tiers.spawned_by_python.clear()

    def prepare(self, prefab: str, signature_number: int) -> None:
        """Compiles a prefab's recipe. Python has just spawned it, so its graphs are loaded."""
        self._spawns[key := (prefab, signature_number)] += 1
        if self._scene.tier == "auto" and self._spawns[key] < _SPAWNS_BEFORE_A_RECIPE:
            return
        entries, runtime = self._entries, self._runtime
        spawner = None
        if not self._is_forbidden and self._scene.mode in ("game", "server"):
            spawner = self._spawner(prefab, runtime.functions.things[signature_number])
        entries.function[0] = entry = entries.function[0] + 1
        self._scene.tables[Entries.table].reserve(entry + 1)
        entries.prefab[entry] = runtime.heap.pin(sys.intern(str.__str__(prefab)))
        entries.signature[entry], entries.function[entry] = signature_number, _IN_PYTHON
        if spawner is not None:
            self._awaited[entry] = spawner
            self._admit_those_ready()

    def code_of(self, prefab: str, signature: Signature) -> list[Compiled]:
        """What would spawn it, if machine code can."""
        if (spawner := self._spawner(prefab, signature)) is None or self._bare is None:
            return []
        return [spawner.linked.compiled, self._bare.driver.compiled]

    def _attach(self, unit: Unit) -> Bare:
        if self._bare is None:
            from wireplay_nodes.spawning.bare import Bare

            self._bare = Bare(self._runtime, unit, self._forget)
            self._scene.stages.frame_begin.append(self._admit_those_ready)
        return self._bare

    def _spawner(self, prefab: str, signature: Signature) -> _Spawner | None:
        runtime = self._runtime
        try:
            recipe: Recipe = self._scene.services[Assets].recipe(prefab, signature)
        except NeedsPython as reason:
            runtime.tiers.spawned_by_python[str(prefab)] = str(reason)
            return None
        graphs = [part.loaded for part in recipe.parts if part.loaded]
        unit = next(iter(graphs or runtime.by_table.values())).graph.unit
        waker = self._attach(unit).waker
        known = self._known.get((signature, prefab))
        if known is None or known.recipe != recipe:
            from wireplay_nodes.spawning import building

            if known is not None:
                runtime.retiring.retire([known.linked])
            self._recipes_made += 1
            code = building.build(runtime, waker, recipe, self._recipes_made, signature)
            linked = runtime.tiers.link(Compiled(Program(unit, list(code))))
            known = self._known[signature, prefab] = _Spawner(
                self._recipes_made, recipe, code, linked
            )
        return known

    def _admit_those_ready(self) -> None:
        if not self._awaited or self._bare is None or not self._bare.driver.is_native:
            return
        for entry, (number, recipe, code, linked) in list(self._awaited.items()):
            programs = [linked, *(part.loaded.linked for part in recipe.parts if part.loaded)]
            are_served = all(is_served(it.kind, self._scene) for it in recipe.parts if it.is_active)
            if are_served and all(it.is_native for it in programs):
                del self._awaited[entry]
                self._bare.admit(number, recipe, code)
                self._entries.function[entry] = self._runtime.number_of(code.spawn)


def _no_spawner(prefab: str, signature: int) -> int:
    return _IN_PYTHON


@native
def _look_up(fast: FastPath, prefab: Value, signature: Value) -> Value:
    builder = fast.builder
    count, path = load(builder, Entries.column("function")), scalar(builder, prefab.lane)
    with counting(fast.int(1), count.plus(1)) as entry:
        is_its_signature = load(builder, Entries.column("signature"), entry) == signature
        known = load(builder, Entries.column("prefab"), entry)
        with when(is_its_signature), when(call_routine(builder, texts.are_same, known, path)):
            fast.give(load(builder, Entries.column("function"), entry))
    return (count < _MOST_ENTRIES).select(_UNKNOWN, _IN_PYTHON)


def build_spawn(in_python: Callable[[], Value], prefab: Value, *pins: Value) -> Value:
    """`pins` are the position, the rotation, the parent and the props."""
    builder, props = prefab.builder, pins[-1]
    fields = props.type.fields if isinstance(props.type, types.Record) else {}
    if not fields and props.type is not types.NONE:
        return in_python()
    is_given = [it.type is not types.NONE for it in pins]
    is_given[2] &= pins[2].known != 0
    signature = Signature(is_given[0], is_given[1], is_given[2], tuple(fields.items()))
    number = scalar(builder, builder.number(signature))
    function = ask_host(_no_spawner, types.INT, prefab, number, trust="exact", native=_look_up)
    spawned = Mutable(Value(builder, OBJECT, number.like(0).lanes))
    with when(function > 0):
        given = lanes_of(list(compress(pins, is_given)))
        spawned.set(Value(builder, OBJECT, builder.invoke(function.lane, given, ("int",))))
    with when(spawned.get() == 0):
        spawned.set(in_python())
        with when(function < 0):
            spawners = provided(builder, service(Spawners))
            call_host(method("prepare"), types.NOTHING, spawners, prefab, number, is_rare=True)
    return OBJECT.or_none(spawned.get())  # a callback may have deleted it


@native
def destroy_if_bare(fast: FastPath, target: Value) -> None:
    builder, handle = fast.builder, scalar(fast.builder, target.lane)
    row = handle.apply("bit_and", ROW_MASK)
    fast.give_if(load(builder, BareCells.column("handle"), row) != handle)
    fast.give_if(~load(builder, BareCells.column("valid"), row))
    recipe = load(builder, BareCells.column("recipe"), row)
    fast.leave_if(recipe <= 0)
    queues = Cells(builder, Queues.table)
    queues.set("doomed", queues.add("doomed", 1), row)
    builder.invoke(load(builder, Recipes.column("mark"), recipe).lane, (row.lane,))

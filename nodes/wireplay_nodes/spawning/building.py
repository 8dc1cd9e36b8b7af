"""A recipe's functions: they spawn, start, destroy and delete its objects as rows."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_graphs.ir.code import Function
from wireplay_graphs.ir.pruning import prune
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.arriving import Spawning, Starting
from wireplay_nodes.spawning.leaving import Leaving, Marking
from wireplay_nodes.spawning.recipes import Recipe, Shape
from wireplay_nodes.spawning.waking import Waker


class RecipeCode(NamedTuple):
    spawn: Function
    start: Function
    mark: Function
    leave: Function
    # These serve every recipe.
    start_newcomers: Function
    count_doomed: Function
    delete_doomed: Function


def build(runtime: Runtime, waker: Waker, recipe: Recipe, number: int, shape: Shape) -> RecipeCode:
    spawning = Spawning(runtime, recipe, "spawn")
    spawning.spawn(number, shape, waker)
    functions = [spawning.function]
    kinds = Starting, Marking, Leaving, Starting, Leaving, Leaving
    for name, kind in zip(RecipeCode._fields[1:], kinds, strict=True):
        getattr(writer := kind(runtime, recipe, name), name)()
        functions.append(writer.function)
    for function in functions:
        prune(function)
    return RecipeCode(*functions)

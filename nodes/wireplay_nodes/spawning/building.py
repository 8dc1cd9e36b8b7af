"""A recipe's functions: they spawn, start, destroy and delete its objects as rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from wireplay_graphs.ir.code import Function
from wireplay_graphs.ir.pruning import prune
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.arriving import Spawning, Starting
from wireplay_nodes.spawning.leaving import Leaving, Marking
from wireplay_nodes.spawning.recipes import Recipe, Signature
from wireplay_nodes.spawning.waking import Waker
from wireplay_nodes.spawning.writing import Writer

W = TypeVar("W", bound=Writer)


class RecipeCode(NamedTuple):
    spawn: Function
    start: Function
    mark: Function
    leave: Function
    # These serve every recipe.
    start_newcomers: Function
    count_doomed: Function
    delete_doomed: Function


def build(
    runtime: Runtime, waker: Waker, recipe: Recipe, number: int, signature: Signature
) -> RecipeCode:
    def written(kind: type[W], write: Callable[[W], None], name: str, title: str) -> Function:
        """`title` is for the profile."""
        write(writer := kind(runtime, recipe, Function(name, is_exported=True, title=title)))
        prune(writer.function)
        return writer.function

    root, deleting = recipe.things[0].name, "deletion of all that was destroyed"
    return RecipeCode(
        written(
            Spawning, lambda it: it.spawn(number, signature, waker), "spawn", f"spawn of {root}"
        ),
        written(Starting, Starting.start, "start", f"start of {root}"),
        written(Marking, Marking.mark, "mark", f"destroy of {root}"),
        written(Leaving, Leaving.leave, "leave", f"deletion of {root}"),
        written(Starting, Starting.start_newcomers, "newcomers", "start of all that was spawned"),
        written(Leaving, Leaving.count_doomed, "count_doomed", deleting),
        written(Leaving, Leaving.delete_doomed, "delete_doomed", deleting),
    )

"""The functions that spawn, start, destroy and delete objects as rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from wireplay_graphs.ir.code import Function
from wireplay_graphs.ir.pruning import prune
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.arriving import Spawning, Starting
from wireplay_nodes.spawning.driving import Driving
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


class DriverCode(NamedTuple):
    start_newcomers: Function
    count_doomed: Function
    delete_doomed: Function


def build(
    runtime: Runtime, waker: Waker, recipe: Recipe, number: int, signature: Signature
) -> RecipeCode:
    def of_its_root(name: str) -> tuple[Function, Runtime, Recipe]:
        return _exported(name, f"{name} of {recipe.things[0].name}"), runtime, recipe

    return RecipeCode(
        _written(Spawning(*of_its_root("spawn")), lambda it: it.spawn(number, signature, waker)),
        _written(Starting(*of_its_root("start")), Starting.start),
        _written(Marking(*of_its_root("destroy")), Marking.mark),
        _written(Leaving(*of_its_root("deletion")), Leaving.leave),
    )


def build_driver() -> DriverCode:
    starting, deleting = "start of all that was spawned", "deletion of all that was destroyed"
    return DriverCode(
        _written(Driving(_exported("start_newcomers", starting)), Driving.start_newcomers),
        _written(Driving(_exported("count_doomed", deleting)), Driving.count_doomed),
        _written(Driving(_exported("delete_doomed", deleting)), Driving.delete_doomed),
    )


def _exported(name: str, title_in_a_profile: str) -> Function:
    return Function(name, is_exported=True, title=title_in_a_profile)


def _written(writer: W, write: Callable[[W], None]) -> Function:
    write(writer)
    prune(writer.function)
    return writer.function

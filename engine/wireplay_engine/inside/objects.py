"""An object's workings. Unlike its properties, these also work once it is destroyed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wireplay_engine.scene.component import GONE, Component
from wireplay_engine.scene.game_object import GameObject

if TYPE_CHECKING:
    from wireplay_engine.scene.column_component import ColumnComponent
    from wireplay_engine.world.values import Vec2


def id_of(thing: GameObject | Component) -> int:
    """It is the same in a replay, and for a component also its place in the order of updates."""
    return thing._id


def row_of(thing: GameObject | ColumnComponent) -> int:
    return thing._row


def is_gone(thing: GameObject | Component) -> bool:
    """Whether its destruction is complete."""
    return thing._life == GONE


def components_of(game_object: GameObject) -> list[Component]:
    """Its own list, with those that are on their way out."""
    return game_object._components


def tags_of(game_object: GameObject) -> tuple[str, ...]:
    return game_object._tags


def tree_of(game_object: GameObject) -> list[GameObject]:
    """It and everything under it, parents first."""
    return game_object._tree()


def lineage_of(game_object: GameObject) -> Iterator[GameObject]:
    """It, then its parents."""
    return game_object._lineage()


def place_as_drawn(game_object: GameObject) -> tuple[Vec2, float, Vec2]:
    """Its position, rotation and scale in the world."""
    return game_object._world()


def note_change(game_object: GameObject) -> None:
    """Call it when an attachment's `_record` would give something else."""
    game_object._note_change()


def list_children(game_object: GameObject) -> None:
    """In `first_child` and `next_sibling`. The list has no bare one, and ends with -1."""
    columns, row = game_object._cells.table.columns, game_object._row
    cells = columns["first_child"].cells
    for child in game_object._children or ():
        cells[row] = child._row
        cells, row = columns["next_sibling"].cells, child._row
    cells[row] = -1


def discard(game_object: GameObject) -> None:
    """Destroys an object whose building has failed. Call it inside a batch."""
    game_object._begin_destroy()

"""Builds the lists of children that machine code keeps and reads."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from wireplay_graphs.ir.values import Mutable, Value, break_if, when
from wireplay_nodes.running.references import OBJECTS
from wireplay_nodes.spawning.rows import Cells

MOST_ABOVE = 32  # parents of a bare root, since marking and waking one recurse through them


def can_take_bare(parent: Value) -> Value:
    """Whether the object in that row, if any, is alive and active, and not too deep."""
    objects = Cells(parent.builder, OBJECTS)
    above, levels = Mutable(parent), Mutable(parent.like(0))
    with parent.builder.loop():
        row = above.get()
        is_on = objects.get("valid", row, "bool") & objects.get("is_on", row, "bool")
        break_if(~is_on | (levels.get() == MOST_ABOVE))
        above.set(objects.get("parent", row))
        levels.set(levels.get().plus(1))
    return above.get() == 0


def link(root: Value, parent: Value) -> None:
    objects = Cells(root.builder, OBJECTS)
    objects.set("parent", root, parent)
    first = objects.get("first_spawned", parent)
    with when(first == 0):
        objects.set("first_spawned", parent, root)
        objects.set("previous_sibling", root, root)
    with root.builder.otherwise():
        last = objects.get("previous_sibling", first)
        objects.set("next_sibling", last, root)
        objects.set("previous_sibling", root, last)
        objects.set("previous_sibling", first, root)


def unlink(root: Value) -> None:
    objects = Cells(root.builder, OBJECTS)
    with when((parent := objects.get("parent", root)) != 0):
        first = objects.get("first_spawned", parent)
        before, after = (objects.get(it, root) for it in ("previous_sibling", "next_sibling"))
        objects.set("previous_sibling", (after == 0).select(first, after), before)
        with when(root == first):
            objects.set("first_spawned", parent, after)
        with root.builder.otherwise():
            objects.set("next_sibling", before, after)


@contextmanager
def each_spawned(parent: Value) -> Iterator[Value]:
    """The bare roots under an object, last to first."""
    objects = Cells(parent.builder, OBJECTS)
    with when((first := objects.get("first_spawned", parent)) != 0):
        later = Mutable(first)
        with parent.builder.loop():
            later.set(child := objects.get("previous_sibling", later.get()))
            yield child
            break_if(child == first)


@contextmanager
def each_child(parent: Value) -> Iterator[Value]:
    """As `GameObject.children` has them. Its `first_child` must have been filled in."""
    objects = Cells(parent.builder, OBJECTS)
    following = Mutable(objects.get("first_child", parent))
    with parent.builder.loop():
        row = following.get()
        child = (row < 0).select(objects.get("first_spawned", parent), row)
        break_if(child == 0)
        following.set(objects.get("next_sibling", child))
        with when(objects.get("valid", child, "bool") | ~objects.get("valid", parent, "bool")):
            yield child

"""The columns that say which objects are bare, and what is still to be done for them."""

from __future__ import annotations

from wireplay_graphs.machine.routines import Bools, Ints, View


class BareCells(View, table="objects"):
    recipe: Ints  # a root's recipe, from 1; below 0, the row of a child's root; 0 once awake
    next_in_recipe: Ints  # the row of the next of its prefab's objects
    first_id: Ints  # a root's
    steps_left: Ints  # a root's: how many of `Recipe.arrival` have not begun
    parts_started: Ints  # a root's: how many have had their turn to start
    name: Ints  # the number of its `Name`
    # The roots that were spawned under one object. The first's previous sibling is the last.
    first_spawned: Ints
    next_sibling: Ints
    previous_sibling: Ints
    parent: Ints
    handle: Ints
    valid: Bools


class Recipes(View, table="recipes"):
    """The numbers of each one's functions, which take a root's row."""

    start: Ints
    mark: Ints
    leave: Ints
    is_sought: Ints  # 1 if `find` keeps an answer that one of its objects may change


class Queues(View, table="bare queues"):
    """Roots in order. A count is in row 0, and so the first entry in row 1."""

    newcomers: Ints  # as handles, since one may be destroyed before it starts
    # The parts that a newcomer's entry starts. It has several if an `on enabled` comes between.
    first_part: Ints
    end_of_parts: Ints
    started: Ints  # only a count: of the newcomers whose turn has come
    has_woken: Bools  # in row 0: whether any newcomer has
    doomed: Ints
    leaving: Ints  # the wave that is being deleted


class Wave(View, table="bare wave"):
    """How far machine code is with deleting, in row 0."""

    phase: Ints
    component: Ints  # the id of the one whose callback is running
    size: Ints  # as Python counts its callbacks
    is_woken: Bools  # so that Python does the rest


DISABLING, DESTROYING, FREEING = range(3)
# Columns of a component's or a graph's table, which count while its object is bare.
HAS_STARTED = "has started"
TWIN = "twin"  # the handle of the next row of this table on the same object

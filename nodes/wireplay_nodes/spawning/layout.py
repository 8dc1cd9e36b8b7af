"""The columns that say which objects are bare, and what is still to be done for them."""

from __future__ import annotations

from wireplay_graphs.machine.routines import Bools, Ints, View


class BareCells(View, table="objects"):
    recipe: Ints  # a root's recipe, from 1; below 0, the row of a child's root; 0 once awake
    next_in_recipe: Ints  # the row of the next of its prefab's objects
    first_id: Ints  # a root's
    handle: Ints
    valid: Bools


class Recipes(View, table="recipes"):
    """The numbers of each one's functions. Each takes a root's row."""

    destroy: Ints  # or 0 if only Python can
    start: Ints
    release: Ints


class Queues(View, table="bare queues"):
    """Roots in order. A count is in row 0, and so the first entry in row 1."""

    newcomers: Ints  # as handles, since one may be destroyed before it starts
    started: Ints  # only a count: of the newcomers whose turn has come
    doomed: Ints


HAS_STARTED = "has started"  # a column of a graph's table, which counts while an instance is bare

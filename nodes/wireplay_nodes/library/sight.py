"""What can be seen from a cell of a grid, by symmetric shadowcasting.

Each quarter of the view is walked outwards, row by row. A span is the part of one row that is
still in view, between two slopes. Slopes are fractions of ints, so nothing is rounded.
"""

from collections.abc import Callable
from typing import Any

from wireplay_graphs.ir.values import Mutable, break_if, counting, record, when
from wireplay_graphs.lowering.cells import column_and_row, is_within
from wireplay_graphs.machine import operators
from wireplay_graphs.types import BOOL, INT, ListOf, MapOf, Record
from wireplay_nodes.binding.inlining import Bool, Float, Vector, inline, vector
from wireplay_nodes.library.grids import AnyGrid, Items, is_wall
from wireplay_nodes.library.maths import larger, smaller
from wireplay_nodes.library.rects import Cells
from wireplay_nodes.running.references import VEC2

_SLOPE = Record("slope", {"side": INT, "depth": INT})
_SPAN = Record("span", {"depth": INT, "low": _SLOPE, "high": _SLOPE})


@inline("grid/field_of_view", shares_nothing=True)
def field_of_view(grid: AnyGrid, cell: Vector, radius: Float, walls: Items) -> Cells:
    """The cells that can be seen from a cell, within a radius.

    A cell whose value is one of `walls` is seen, and hides what is behind it.
    """
    x, y = column_and_row(grid, cell)
    seen = operators.new_map(grid.builder, MapOf(VEC2, BOOL))  # a diagonal is in two quarters
    operators.set_item(seen, vector(x, y), x.like(True))

    def reveal(column: Any, row: Any) -> None:
        across, down = column - x, row - y
        with when(across * across + down * down <= radius * radius):
            operators.set_item(seen, vector(column, row), x.like(True))

    with counting(x.like(0), x.like(4)) as quarter:
        whole = record(_SPAN, *map(x.like, (1, -1, 1, 1, 1)))
        _cast(grid, (x, y), walls, quarter, whole, radius, reveal)
    return operators.items_now(seen, VEC2)


@inline("grid/can_see")
def can_see(grid: AnyGrid, cell: Vector, other: Vector, walls: Items) -> Bool:
    """Whether `other` is in a cell's field of view. Two cells that are no walls always agree."""
    (x, y), (to_x, to_y) = column_and_row(grid, cell), column_and_row(grid, other)
    is_seen = Mutable((x == to_x) & (y == to_y))

    def reveal(column: Any, row: Any) -> None:
        is_seen.set(is_seen.get() | ((column == to_x) & (row == to_y)))

    with counting(x.like(0), x.like(4)) as quarter:
        is_level, sign = _facing(quarter)
        depth = is_level.select(to_x - x, to_y - y) * sign
        side = is_level.select(to_y - y, to_x - x)
        with when((depth > 0) & (abs(side) <= depth)):
            low, high = larger(side - 1, -depth), smaller(side + 1, depth)
            narrow = record(_SPAN, x.like(1), low, depth, high, depth)
            _cast(grid, (x, y), walls, quarter, narrow, depth, reveal)
    return is_seen.get()


def _facing(quarter: Any) -> tuple[Any, Any]:
    """Whether a quarter looks along the x axis, and which way."""
    return quarter < 2, quarter % 2 * 2 - 1


def _cast(
    grid: Any,
    origin: tuple[Any, Any],
    walls: Any,
    quarter: Any,
    first: Any,
    reach: Any,
    reveal: Callable[[Any, Any], None],
) -> None:
    builder, (is_level, sign) = grid.builder, _facing(quarter)
    spans, done = operators.new_list(builder, ListOf(_SPAN), [first]), Mutable(grid.like(0))
    with builder.loop():
        break_if(done.get() >= operators.length(spans))
        span: Any = operators.get_item(spans, done.get(), _SPAN)
        done.set(done.get().plus(1))
        depth, high = span.depth, span.high
        break_if(~(depth <= reach))  # spans come in the order of their depths
        low: Any = Mutable(span.low)
        was_open, was_wall = Mutable(grid.like(False)), Mutable(grid.like(False))
        leftmost = (depth * span.low.side * 2 + span.low.depth) // (span.low.depth * 2)
        rightmost = -((high.depth - depth * high.side * 2) // (high.depth * 2))
        with counting(leftmost, rightmost + 1) as side:
            x = origin[0] + is_level.select(depth * sign, side)
            y = origin[1] + is_level.select(side, depth * sign)
            blocks = Mutable(grid.like(True))
            with when(is_within(grid, x, y)):
                blocks.set(is_wall(grid, y * grid.columns + x, walls))
                is_past_low = side * low.get().depth >= depth * low.get().side
                with when(blocks.get() | (is_past_low & (side * high.depth <= depth * high.side))):
                    reveal(x, y)
            is_solid, edge = blocks.get(), record(_SLOPE, side * 2 - 1, depth * 2)
            with when(was_wall.get() & ~is_solid):
                low.set(edge)
            with when(was_open.get() & is_solid):
                operators.append(spans, record(_SPAN, depth + 1, low.get(), edge))
            was_open.set(~is_solid)
            was_wall.set(is_solid)
        with when(was_open.get()):
            operators.append(spans, record(_SPAN, depth + 1, low.get(), high))

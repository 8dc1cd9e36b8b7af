"""Grids: a value for each cell. A cell is a vec2 of its column and its row, from 0."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from wireplay_graphs import types
from wireplay_graphs.failures import Cause
from wireplay_graphs.grids import UNEVEN_ROWS
from wireplay_graphs.ir.values import Mutable, Value, break_if, counting, record, when
from wireplay_graphs.lowering.cells import index_of, is_within
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import CallSite, Effect
from wireplay_graphs.sequences import LONGEST_SEQUENCE, TOO_LONG
from wireplay_graphs.types import INT, STRING, GridOf, ListOf
from wireplay_nodes.binding.inlining import Bool, Int, Vector, inline, vector
from wireplay_nodes.library import rects
from wireplay_nodes.library.maths import floor, larger
from wireplay_nodes.library.rects import CELLS, Area, Cells

_T = types.Variable("T")
Item = Annotated[Any, _T]
Items = Annotated[Any, ListOf(_T)]
AnyGrid = Annotated[Any, GridOf(_T)]
_PROPERTY: dict[str, Any] = {"is_property": True, "is_member": True}


def value_at(grid: Any, index: Value) -> Any:
    return operators.get_item(grid.values, index, grid.type.item)


def is_wall(grid: Any, index: Value, walls: Value) -> Any:
    """As for `in`, whatever is destroyed equals none."""
    value = value_at(grid, index)
    if not isinstance(value.type, types.Reference):
        return operators.contains(walls, value)
    result = Mutable(value.like(False))
    with when(value.type.exists(value)):
        result.set(operators.contains(walls, value))
    with value.builder.otherwise():
        result.set(operators.holds_gone(walls))
    return result.get()


def _new(kind: Any, columns: Any, rows: Any) -> Any:
    """The caller appends its values."""
    ((columns < 0) | (rows < 0)).is_an_error("a grid cannot have a negative size")
    (columns.as_float() * rows > LONGEST_SEQUENCE).is_an_error(TOO_LONG, Cause.TOO_LARGE)
    return record(kind, columns, rows, operators.new_list(columns.builder, ListOf(kind.item)))


def _filled(kind: Any, columns: Any, rows: Any, value: Value) -> Any:
    grid = _new(kind, columns, rows)
    with counting(columns.like(0), columns * rows):
        operators.append_if_room(grid.values, operators.deep_copy(value))
    return grid


@inline("grid/grid", is_constant=True)
def filled_grid(site: CallSite, columns: Int, rows: Int, value: Item) -> AnyGrid:
    """A grid with one value in every cell. Each cell gets its own copy of a list or a map."""
    return _filled(site.result_type, columns, rows, value)


@inline("grid/grid", is_constant=True)
def grid_of_size(site: CallSite, size: Vector, value: Item) -> AnyGrid:
    """A grid with one value in every cell, whose `size` has its columns and its rows."""
    return _filled(site.result_type, floor(size.x), floor(size.y), value)


def _from_rows(kind: Any, rows: Any) -> Any:
    count, columns = operators.length(rows), Mutable(rows.like(0))
    with when(count > 0):
        columns.set(operators.length(operators.get_item(rows, rows.like(0), rows.type.item)))
    grid = _new(kind, columns.get(), count)
    with counting(rows.like(0), count) as y:
        row = operators.get_item(rows, y, rows.type.item)
        (operators.length(row) != grid.columns).is_an_error(UNEVEN_ROWS)
        with counting(rows.like(0), grid.columns) as x:
            operators.append(grid.values, operators.get_item(row, x, kind.item))
    return grid


@inline("grid/grid", is_constant=True)
def grid_of_lines(rows: Annotated[Any, ListOf(STRING)]) -> Annotated[Any, GridOf(STRING)]:
    """A grid with the characters of these lines, which must be equally long."""
    return _from_rows(GridOf(STRING), rows)


@inline("grid/grid", is_constant=True)
def grid_of_rows(site: CallSite, rows: Annotated[Any, ListOf(ListOf(_T))]) -> AnyGrid:
    """A grid with these rows, which must be equally long."""
    return _from_rows(site.result_type, rows)


@inline("grid/grid", is_constant=True)
def grid_of_values(site: CallSite, values: Items, columns: Int) -> AnyGrid:
    """A grid with these values, row by row."""
    kind: Any = site.result_type
    count, width = operators.length(values), larger(columns, columns.like(1))
    is_uneven = (columns < 0) | (count // width * columns != count)
    is_uneven.is_an_error("the values do not fill a whole number of rows")
    return record(kind, columns, count // width, operators.items_now(values, kind.item))


@inline("grid/columns", **_PROPERTY)
def columns(grid: AnyGrid) -> Int:
    """How many cells wide it is."""
    return grid.columns


@inline("grid/rows", **_PROPERTY)
def rows(grid: AnyGrid) -> Int:
    """How many cells high it is."""
    return grid.rows


@inline("grid/size", **_PROPERTY)
def size(grid: AnyGrid) -> Vector:
    """Its columns and its rows."""
    return vector(grid.columns, grid.rows)


@inline("grid/bounds", **_PROPERTY)
def bounds(grid: AnyGrid) -> Area:
    """The rectangle of all its cells."""
    return rects.rect_at(vector(grid.like(0), 0), size(grid))


@inline("grid/values")
def values(grid: AnyGrid) -> Items:
    """A new list of its values, row by row."""
    return operators.items_now(grid.values, grid.type.item)


@inline("grid/copy")
def copy(grid: AnyGrid) -> AnyGrid:
    """A new grid with the same values."""
    return grid.replacing("values", values(grid))


@inline("grid/get")
def get(grid: AnyGrid, cell: Vector, default: Item) -> Item:
    """The value in a cell, or `default` if the cell is outside the grid."""
    result = Mutable(default)
    with when(is_within(grid, cell.x, cell.y)):
        result.set(value_at(grid, index_of(grid, cell)))
    return result.get()


@inline("grid/fill", Effect.CHANGES_FIRST)
def fill(grid: AnyGrid, value: Item, area: Area = None) -> None:
    """Puts a value in every cell, or in those of an area that are inside the grid."""
    whole = bounds(grid)
    area = whole if area.type is types.NONE else rects.intersection(whole, area)
    with rects.each_cell(area) as (x, y):
        operators.set_item(grid.values, y * grid.columns + x, operators.deep_copy(value))


@contextmanager
def _each_neighbor(grid: Any, x: Any, y: Any, diagonal: Any) -> Iterator[tuple[Any, Any]]:
    with counting(x.like(0), x.like(9)) as place:
        across, down = (place % 3).minus(1), (place // 3).minus(1)
        is_wanted = (place % 2 == 1) | (diagonal & (place != 4))
        with when(is_wanted & is_within(grid, column := x + across, row := y + down)):
            yield column, row


@inline("grid/neighbors", shares_nothing=True)
def neighbors(grid: AnyGrid, cell: Vector, diagonal: Bool = False) -> Cells:
    """The four cells beside a cell, or with `diagonal` all eight, that are inside the grid."""
    result = operators.new_list(grid.builder, CELLS)
    with _each_neighbor(grid, floor(cell.x), floor(cell.y), diagonal) as (x, y):
        operators.append(result, vector(x, y))
    return result


@inline("grid/distances", shares_nothing=True)
def distances(
    grid: AnyGrid, start: Vector, walls: Items, diagonal: Bool = False
) -> Annotated[Any, GridOf(INT)]:
    """How many steps each cell is from `start`, round the cells whose value is one of `walls`.

    A wall, and a cell that cannot be reached, has -1.
    """
    first, steps = (
        index_of(grid, start),
        _filled(GridOf(INT), grid.columns, grid.rows, grid.like(-1)),
    )
    queue, done = operators.new_list(grid.builder, ListOf(INT), [first]), Mutable(grid.like(0))
    operators.set_item(steps.values, first, grid.like(0))
    with grid.builder.loop():
        break_if(done.get() >= operators.length(queue))
        index = operators.get_item(queue, done.get(), INT)
        done.set(done.get().plus(1))
        further = value_at(steps, index).plus(1)
        with _each_neighbor(grid, index % grid.columns, index // grid.columns, diagonal) as (x, y):
            other = y * grid.columns + x
            is_new = value_at(steps, other) < 0
            with when(is_new), when(~is_wall(grid, other, walls)):
                operators.set_item(steps.values, other, further)
                operators.append(queue, other)
    return steps


@inline("grid/line_cells")
def line_cells(start: Vector, end: Vector) -> Cells:
    """The cells of a straight line, with both ends. The way back has the same cells."""
    x, y = floor(start.x), floor(start.y)
    across, down = floor(end.x) - x, floor(end.y) - y
    count = larger(abs(across), abs(down))
    (count >= LONGEST_SEQUENCE).is_an_error(TOO_LONG, Cause.TOO_LARGE)
    result, twice = operators.new_list(start.builder, CELLS), larger(count * 2, count.like(1))
    with counting(count.like(0), count + 1) as step:
        offsets = [(each * step * 2 + count) // twice for each in (across, down)]
        operators.append(result, vector(x + offsets[0], y + offsets[1]))
    return result

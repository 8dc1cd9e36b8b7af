"""Builds the way from a grid's cell to its place in the grid's list, and back."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import grids, types
from wireplay_graphs.ir.hosting import ask_host
from wireplay_graphs.ir.values import Value, when


def is_within(grid: Any, x: Any, y: Any) -> Any:
    return (x >= 0) & (x < grid.columns) & (y >= 0) & (y < grid.rows)


def column_and_row(grid: Any, cell: Any) -> tuple[Any, Any]:
    """As ints. A cell outside the grid is an error."""
    is_inside = is_within(grid, cell.x, cell.y)
    with when(~is_inside):
        ask_host(grids.refuse_cell, types.NOTHING, grid.columns, grid.rows, cell, is_rare=True)
    x, y = (is_inside.select(part, 0.0).apply("truncate") for part in cell.split())
    return x, y


def index_of(grid: Any, cell: Value) -> Any:
    x, y = column_and_row(grid, cell)
    return y * grid.columns + x


def cell_at(grid: Any, index: Value, kind: types.Type) -> Value:
    x, y = index % grid.columns, index // grid.columns
    return Value(index.builder, kind, (x.as_float().lane, y.as_float().lane))

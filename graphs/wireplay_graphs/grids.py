"""A grid as Python sees it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from wireplay_graphs.failures import Cause, RunFailure

T = TypeVar("T")
UNEVEN_ROWS = "a grid's rows must all have the same length"


class CellGrid(NamedTuple, Generic[T]):
    """A graph's `grid[T]`. `values` has one for each cell, row by row."""

    columns: int
    rows: int
    values: list[T]

    def at(self, cell: tuple[float, float]) -> T:
        """The value in a cell. Raises IndexError for one outside the grid."""
        return self.values[self._index(cell)]

    def put(self, cell: tuple[float, float], value: T) -> None:
        """Changes the value in a cell, for all who share the grid."""
        self.values[self._index(cell)] = value

    def _index(self, cell: tuple[float, float]) -> int:
        if not (0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows):
            raise IndexError(_lacks(self.columns, self.rows, cell))
        return math.floor(cell[1]) * self.columns + math.floor(cell[0])


def from_rows(rows: Sequence[Sequence[T]]) -> CellGrid[T]:
    """Raises ValueError."""
    if len(set(map(len, rows))) > 1:
        raise ValueError(UNEVEN_ROWS)
    return CellGrid(len(rows[0]) if rows else 0, len(rows), [it for row in rows for it in row])


def rows_of(grid: CellGrid[T]) -> list[list[T]]:
    starts = range(0, len(grid.values), max(grid.columns, 1))
    return [grid.values[start : start + grid.columns] for start in starts]


def is_whole(grid: Any) -> bool:
    """Whether it has one value for each cell."""
    columns, rows, values = grid
    is_typed = type(columns) is type(rows) is int and isinstance(values, list)
    return is_typed and min(columns, rows) >= 0 and len(values) == columns * rows


def refuse_cell(columns: int, rows: int, cell: tuple[float, float]) -> None:
    raise RunFailure(Cause.MISSING_ITEM, _lacks(columns, rows, cell))


def _lacks(columns: int, rows: int, cell: tuple[float, float]) -> str:
    return f"there is no cell ({cell[0]:g}, {cell[1]:g}) in a grid of {columns} by {rows}"

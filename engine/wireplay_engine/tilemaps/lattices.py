"""Where a map's cells lie, in its own pixels, for each of Tiled's orientations.

`corner` and `diamond` take numbers or arrays alike.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from wireplay_engine.physics.geometry import Bounds, Convex
from wireplay_engine.world.values import Vec2


class Area(NamedTuple):
    """A block of cells."""

    left: int = 0
    top: int = 0
    columns: int = 0
    rows: int = 0

    @property
    def right(self) -> int:
        """The first column after it."""
        return self.left + self.columns

    @property
    def bottom(self) -> int:
        return self.top + self.rows

    def has(self, column: int, row: int) -> bool:
        return 0 <= column - self.left < self.columns and 0 <= row - self.top < self.rows

    def joined(self, other: Area) -> Area:
        if not (self.columns and self.rows):
            return other
        left, top = min(self.left, other.left), min(self.top, other.top)
        right, bottom = max(self.right, other.right), max(self.bottom, other.bottom)
        return Area(left, top, right - left, bottom - top)


class Lattice:
    """Orthogonal cells. `size` is that of the box around one."""

    has_diamonds = False

    def __init__(self, size: Vec2, render_order: str = "right-down") -> None:
        self.size = size
        self._across = -1 if "left" in render_order else 1
        self._down = -1 if "up" in render_order else 1

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The top left of the box around a cell."""
        return column * self.size.x, row * self.size.y

    def cell_at(self, x: float, y: float, scale: Vec2) -> Vec2:
        """The cell at a point of the map, when the map is scaled."""
        return Vec2(x // (self.size.x * scale.x), y // (self.size.y * scale.y))

    def center(self, column: float, row: float, scale: Vec2) -> Vec2:
        return self.size * scale * (column + 0.5, row + 0.5)

    def shape(self) -> Convex:
        """A cell, from its corner."""
        return Convex.box(0.0, 0.0, *self.size)

    def project(self, point: Vec2) -> Vec2:
        """Where a point of an object layer is drawn."""
        return point

    def draw_keys(self, columns: Any, rows: Any) -> tuple[Any, Any]:
        """For `np.lexsort`, to put cells in the order that they are drawn."""
        return columns * self._across, rows * self._down

    def area_over(self, bounds: Bounds) -> Area:
        """Has every cell whose box reaches into the bounds."""
        width, height = self.size
        left, top = math.floor(bounds[0] / width), math.floor(bounds[1] / height)
        right, bottom = math.ceil(bounds[2] / width), math.ceil(bounds[3] / height)
        return Area(left, top, right - left, bottom - top)

    def bounds_of(self, area: Area) -> Bounds:
        if not (area.columns and area.rows):
            return 0.0, 0.0, 0.0, 0.0
        # Two of each side's cells, as every other one may be shifted.
        columns, rows = range(area.left, area.right), range(area.top, area.bottom)
        corners = [
            self.corner(column, row)
            for column in (*columns[:2], *columns[-2:])
            for row in (*rows[:2], *rows[-2:])
        ]
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs) + self.size.x, max(ys) + self.size.y

    def diamond(self, column: Any, row: Any) -> tuple[Any, Any]:
        """A cell along the two slanting axes, on which diamonds make a square grid."""
        return column, row

    def diamond_point(self, down_right: float, down_left: float) -> Vec2:
        """Where a point of that grid lies. Whole numbers are the tops of cells."""
        column, row = self.diamond(0, 0)
        down_right, down_left = down_right - column, down_left - row
        halves = 1 + down_right - down_left, down_right + down_left
        return self.size / 2 * halves + self.corner(0, 0)


class _Slanted(Lattice):
    def cell_at(self, x: float, y: float, scale: Vec2) -> Vec2:
        return Vec2(*map(float, self._cell_at(x / scale.x, y / scale.y)))

    def center(self, column: float, row: float, scale: Vec2) -> Vec2:
        return (self.size / 2 + self.corner(column, row)) * scale

    def shape(self) -> Convex:
        width, height = self.size
        return Convex([(width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)])

    def draw_keys(self, columns: Any, rows: Any) -> tuple[Any, Any]:
        return self.corner(columns, rows)

    def area_over(self, bounds: Bounds) -> Area:
        cells = [self._cell_at(x, y) for x in bounds[::2] for y in bounds[1::2]]
        columns, rows = zip(*cells, strict=True)
        left, top = min(columns) - 1, min(rows) - 1
        return Area(left, top, max(columns) + 2 - left, max(rows) + 2 - top)

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        raise NotImplementedError


class Isometric(_Slanted):
    """Columns run down to the right and rows down to the left. The last row touches x = 0."""

    has_diamonds = True

    def __init__(self, size: Vec2, rows: int) -> None:
        super().__init__(size)
        self._apex = rows * size.x // 2

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        width, height = self.size
        return self._apex + (column - row - 1) * width / 2, (column + row) * height / 2

    def project(self, point: Vec2) -> Vec2:
        column, row = point / self.size.y
        return Vec2(*self.corner(column + 1, row)) - (0, self.size.y / 2)

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        across, down = (x - self._apex) / self.size.x, y / self.size.y
        return math.floor(down + across), math.floor(down - across)


class Staggered(_Slanted):
    """Every other row, or with `by_column` every other column, is shifted by half a cell.

    Cells are hexagons with two flat sides `side` long, or diamonds if `side` is None.
    """

    def __init__(self, size: Vec2, by_column: bool, shifts_even: bool, side: int | None) -> None:
        super().__init__(Vec2(max(2.0, size.x // 2 * 2), max(2.0, size.y // 2 * 2)))  # as Tiled
        self.has_diamonds = side is None
        self.by_column, self._shifts_even = by_column, int(shifts_even)
        # The rest is as if rows were shifted; `_swapped` makes it right for columns.
        self._width, self._height = self._swapped(*self.size)
        flat = min(max(side or 0, 0), self._height)
        self._tip = (self._height - flat) // 2
        self._pitch = self._tip + flat

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        along, line = self._swapped(column, row)
        return self._swapped((along + self._shift(line) / 2) * self._width, line * self._pitch)

    def shape(self) -> Convex:
        width, height, tip = self._width, self._height, self._tip
        right = [(width / 2, 0.0), (width, tip), (width, height - tip)]
        left = [(width / 2, height), (0.0, height - tip), (0.0, tip)]
        points = [self._swapped(*point) for point in dict.fromkeys(right + left)]
        return Convex(points[::-1] if self.by_column else points) if tip else Lattice.shape(self)

    def diamond(self, column: Any, row: Any) -> tuple[Any, Any]:
        along, line = self._swapped(column, row)
        x, y = self._swapped(2 * along + self._shift(line) - self._shifts_even, line)
        return (x + y) // 2, (y - x) // 2

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        x, y = self._swapped(x, y)
        line, into = divmod(y, self._pitch)
        across = x / self._width - self._shift(line) / 2
        if into < self._tip * abs(2 * (across % 1) - 1):  # above the cell's slanting top
            line -= 1
            across = x / self._width - self._shift(line) / 2
        return self._swapped(math.floor(across), int(line))

    def _shift(self, line: Any) -> Any:
        return (line // 1 + self._shifts_even) % 2

    def _swapped(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (y, x) if self.by_column else (x, y)

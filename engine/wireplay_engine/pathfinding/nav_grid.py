"""The component that finds paths."""

from __future__ import annotations

import math

from wireplay_engine.pathfinding.search import cheapest_path
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import pure, watched
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2

MOST_CELLS = 4_000_000


class NavGrid(Component):
    """Cells to find paths through. Its top left is the object; it takes positions in the scene.

    columns: how many cells wide it is. Changing it frees every cell.
    rows: how many cells high it is. Changing it frees every cell.
    cell_size: a cell's width and height.
    diagonal: whether a path may go eight ways rather than four. It never cuts a blocked corner.
    tile_map: a map that gives it its place, size, blocked cells and costs.
    """

    _costs: list[float] | None = None
    _open_costs: list[float]
    _least_cost = 1.0

    columns: int = watched(25)
    rows: int = watched(19)
    cell_size: Vec2 = Vec2(32.0, 32.0)
    diagonal: bool = False
    tile_map: TileMap | None = watched(None)

    @pure
    def find_path(self, start: Vec2, goal: Vec2) -> list[Vec2]:
        """The middles of the cells on the cheapest way, both ends included; empty if none."""
        return [self._center(cell) for cell in self._path(start, goal)]

    @pure
    def has_path(self, start: Vec2, goal: Vec2) -> bool:
        """Whether there is any way from start to goal."""
        return bool(self._path(start, goal))

    @pure
    def would_cut_path(self, position: Vec2, start: Vec2, goal: Vec2) -> bool:
        """Whether there would be no way from start to goal with the cell at a position blocked."""
        costs, cell = self._cells(), self._cell(position)
        if cell is None or cell == self._cell(start):
            return cell is not None or not self.has_path(start, goal)
        before, costs[cell] = costs[cell], math.inf
        try:
            return not self.has_path(start, goal)
        finally:
            costs[cell] = before

    @pure
    def contains(self, position: Vec2) -> bool:
        """Whether a position is on the grid."""
        return self._cell(position) is not None

    @pure
    def is_free(self, position: Vec2) -> bool:
        """Whether a position is on the grid, in a cell that is not blocked."""
        cell = self._cell(position)
        return cell is not None and self._cells()[cell] < math.inf

    @pure
    def snap_to_cell(self, position: Vec2) -> Vec2:
        """The middle of the cell at a position, even off the grid."""
        origin, size = self._frame()
        return origin + size * (self.world_to_cell(position) + Vec2(0.5, 0.5))

    @pure
    def world_to_cell(self, position: Vec2) -> Vec2:
        """The column and row of the cell at a position."""
        origin, size = self._frame()
        x, y = checked_vector("position", position) - origin
        return Vec2(x // size.x, y // size.y)

    @pure
    def cell_to_world(self, cell: Vec2) -> Vec2:
        """The middle of a cell."""
        origin, size = self._frame()
        return origin + size * (cell[0] + 0.5, cell[1] + 0.5)

    @pure
    def cost_at(self, position: Vec2) -> float:
        """What it costs to enter the cell at a position while that is free."""
        cell = self._required_cell(position)
        return self._open_costs[cell]

    def set_blocked(self, position: Vec2, blocked: bool = True) -> None:
        """Blocks or frees the cell at a position."""
        cell = self._required_cell(position)
        self._cells()[cell] = math.inf if blocked else self._open_costs[cell]

    def set_cost(self, position: Vec2, cost: float) -> None:
        """Sets what it costs to enter the cell at a position; 1 is usual."""
        cell, costs = self._required_cell(position), self._cells()
        self._open_costs[cell] = checked("cost", cost, 1e-3)
        self._least_cost = min(self._least_cost, cost)
        if costs[cell] < math.inf:
            costs[cell] = cost

    def reset(self) -> None:
        """Forgets what was set by hand, and reads its tile map again."""
        self._costs = None

    def _field_changed(self, name: str) -> None:
        self.reset()

    def _cells(self) -> list[float]:
        if self._costs is None:
            if self.tile_map is not None:
                costs = self.tile_map._costs()
                # Straight in, as assigning them would reset the grid.
                vars(self).update(columns=self.tile_map.columns, rows=self.tile_map.rows)
                self._costs = costs.ravel().tolist()
            elif min(self.columns, self.rows) < 1 or self.columns * self.rows > MOST_CELLS:
                size = f"{self.columns} by {self.rows}"
                raise GameError(f"a NavGrid has from 1 to {MOST_CELLS:,} cells, not {size}")
            else:
                self._costs = [1.0] * (self.columns * self.rows)
            self._open_costs = [1.0 if cost == math.inf else cost for cost in self._costs]
            self._least_cost = min(self._open_costs, default=1.0)
        return self._costs

    def _frame(self) -> tuple[Vec2, Vec2]:
        """Its top left, and the size of a cell."""
        source = self.tile_map or self
        size = checked_vector("cell_size", source.cell_size, 1e-6)
        return source.game_object.world_position, size

    def _cell(self, position: Vec2) -> int | None:
        self._cells()
        column, row = self.world_to_cell(position)
        inside = 0 <= column < self.columns and 0 <= row < self.rows
        return int(row) * self.columns + int(column) if inside else None

    def _required_cell(self, position: Vec2) -> int:
        cell = self._cell(position)
        if cell is None:
            raise GameError(f"{position[0]:g}, {position[1]:g} is outside the NavGrid")
        return cell

    def _center(self, cell: int) -> Vec2:
        return self.cell_to_world(Vec2(cell % self.columns, cell // self.columns))

    def _path(self, start: Vec2, goal: Vec2) -> list[int]:
        first, last = self._cell(start), self._cell(goal)
        if first is None or last is None:
            return []
        costs = self._cells()
        return cheapest_path(costs, self.columns, first, last, self.diagonal, self._least_cost)

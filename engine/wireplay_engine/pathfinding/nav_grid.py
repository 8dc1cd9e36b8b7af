"""The component that finds paths."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

from wireplay_engine.pathfinding.map_costs import MapCosts
from wireplay_engine.pathfinding.search import Ways, cheapest_path, is_reachable
from wireplay_engine.physics.limits import LARGEST, checked, checked_vector
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import pure, watched
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2

MOST_CELLS = 4_000_000


class SetCell(NamedTuple):
    """What was set by hand in a cell; None for what was not."""

    column: int = 0
    row: int = 0
    blocked: bool | None = None
    cost: float | None = None


class NavGridState(NamedTuple):
    """`least_cost` is the lowest that was ever set, which decides between paths of one cost."""

    cells: tuple[SetCell, ...] = ()
    least_cost: float | None = None


class NavGrid(Component):
    """Cells to find paths through. Its top left is the object; it takes positions in the scene.

    columns: how many cells wide it is. Changing it frees every cell.
    rows: how many cells high it is. Changing it frees every cell.
    cell_size: a cell's width and height.
    diagonal: whether a path may go eight ways rather than four. It never cuts a blocked corner.
    tile_map: a map that gives it its cells, walls and costs, also as its tiles change.
    """

    _costs: list[float] | None = None
    _map_costs: MapCosts | None = None
    _ways: dict[bool, Ways]  # by `diagonal`
    _area: Area
    _read_for: tuple[object, ...] = ()
    _least_set: float | None = None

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
        first, last = self._cell(start), self._cell(goal)
        if first is None or last is None:
            return False
        return is_reachable(self._cells(), self._current_ways(), first, last)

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
        return self.cell_to_world(self.world_to_cell(position))

    @pure
    def world_to_cell(self, position: Vec2) -> Vec2:
        """The column and row of the cell at a position."""
        if self.tile_map is not None:
            return self.tile_map.world_to_cell(position)
        width, height = checked_vector("cell_size", self.cell_size, 1e-6)
        x, y = checked_vector("position", position)
        left, top = self.game_object.world_position
        return tuple.__new__(Vec2, ((x - left) // width, (y - top) // height))

    @pure
    def cell_to_world(self, cell: Vec2) -> Vec2:
        """The middle of a cell."""
        if self.tile_map is not None:
            return self.tile_map.cell_to_world(cell)
        width, height = checked_vector("cell_size", self.cell_size, 1e-6)
        left, top = self.game_object.world_position
        return tuple.__new__(Vec2, (left + width * (cell[0] + 0.5), top + height * (cell[1] + 0.5)))

    @pure
    def cost_at(self, position: Vec2) -> float:
        """What it costs to enter the cell at a position while that is free."""
        return self._open_cost(self._required_cell(position))

    def set_blocked(self, position: Vec2, blocked: bool = True) -> None:
        """Blocks or frees the cell at a position."""
        cell = self._required_cell(position)
        self._set(cell, self._set_in(cell)._replace(blocked=bool(blocked)))

    def set_cost(self, position: Vec2, cost: float) -> None:
        """Sets what it costs to enter the cell at a position; 1 is usual."""
        cell, cost = self._required_cell(position), float(checked("cost", cost, 1e-3))
        self._least_set = min(self._least_set or cost, cost)
        self._set(cell, self._set_in(cell)._replace(cost=cost))

    def reset(self) -> None:
        """Forgets what was set by hand."""
        self._by_hand, self._least_set, self._costs = {}, None, None

    def _field_changed(self, name: str) -> None:
        self.reset()

    def _capture(self) -> NavGridState:
        cells = tuple(self._by_hand[key] for key in sorted(self._by_hand))
        return NavGridState(cells, self._least_set)

    def _restore(self, state: NavGridState) -> None:
        costs = [state.least_cost, *(cell.cost for cell in state.cells)]
        if not all(cost is None or 1e-3 <= cost <= LARGEST for cost in costs):
            raise ValueError(f"a NavGrid's costs are from 0.001 to {LARGEST:g}")
        if state != self._capture() or self._read_for != (self.columns, self.rows, self.tile_map):
            self._by_hand = {(cell.column, cell.row): cell for cell in state.cells}
            self._least_set, self._costs = state.least_cost, None

    @cached_property
    def _by_hand(self) -> dict[tuple[int, int], SetCell]:
        return {}

    def _cells(self) -> list[float]:
        """What each cell costs, with infinity for a blocked one."""
        if self._costs is not None and self._map_costs is None:
            return self._costs
        changed: list[int] | None = []
        if self.tile_map is not None and self._map_costs and self._costs is not None:
            changed = self._map_costs.catch_up(self.tile_map._loaded())
        if self._costs is None or changed is None:
            self._costs = None
            self._costs, self._ways = self._read(), {}
            changed = [it for key in self._by_hand if (it := self._index(*key)) is not None]
        for cell in changed:
            self._costs[cell] = self._cost(cell)
        return self._costs

    def _read(self) -> list[float]:
        tiled = self.tile_map and self.tile_map._loaded()
        self._area = _, _, columns, rows = (
            tiled.area if tiled else Area(0, 0, self.columns, self.rows)
        )
        if (not tiled and min(columns, rows) < 1) or columns * rows > MOST_CELLS:
            raise GameError(
                f"a NavGrid has from 1 to {MOST_CELLS:,} cells, not {columns} by {rows}"
            )
        # Straight in, as assigning them would reset the grid.
        vars(self).update(columns=columns, rows=rows)
        self._read_for = columns, rows, self.tile_map
        self._map_costs = MapCosts(tiled) if tiled else None
        return list(self._map_costs.costs) if self._map_costs else [1.0] * (columns * rows)

    def _set_in(self, cell: int) -> SetCell:
        key = self._place(cell)
        return self._by_hand.get(key) or SetCell(*key)

    def _set(self, cell: int, settings: SetCell) -> None:
        self._by_hand[settings.column, settings.row] = settings
        self._cells()[cell] = self._cost(cell)

    def _open_cost(self, cell: int) -> float:
        own = self._map_costs.costs[cell] if self._map_costs else 1.0
        return self._set_in(cell).cost or (own if own < math.inf else 1.0)

    def _cost(self, cell: int) -> float:
        is_blocked = self._set_in(cell).blocked
        if is_blocked is None and self._map_costs:
            is_blocked = self._map_costs.costs[cell] == math.inf
        return math.inf if is_blocked else self._open_cost(cell)

    def _index(self, column: int, row: int) -> int | None:
        left, top, columns, rows = self._area
        column, row = column - left, row - top
        return row * columns + column if 0 <= column < columns and 0 <= row < rows else None

    def _place(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell, self._area.columns)
        return column + self._area.left, row + self._area.top

    def _cell(self, position: Vec2) -> int | None:
        self._cells()
        column, row = self.world_to_cell(position)
        return self._index(int(column), int(row)) if math.isfinite(column + row) else None

    def _required_cell(self, position: Vec2) -> int:
        cell = self._cell(position)
        if cell is None:
            raise GameError(f"{position[0]:g}, {position[1]:g} is outside the NavGrid")
        return cell

    def _center(self, cell: int) -> Vec2:
        return self.cell_to_world(tuple.__new__(Vec2, self._place(cell)))

    def _path(self, start: Vec2, goal: Vec2) -> list[int]:
        first, last = self._cell(start), self._cell(goal)
        if first is None or last is None:
            return []
        least = self._map_costs.least if self._map_costs else 1.0
        least = min(least, self._least_set or least)
        return cheapest_path(self._cells(), self._current_ways(), first, last, least)

    def _current_ways(self) -> Ways:
        if (diagonal := bool(self.diagonal)) not in self._ways:
            lattice = self.tile_map._loaded().lattice if self.tile_map else None
            self._ways[diagonal] = Ways(lattice, self._area, diagonal)
        return self._ways[diagonal]

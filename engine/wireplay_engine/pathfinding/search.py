"""A* over a flat list of cell costs, in which infinity is a wall."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from typing import NamedTuple

from wireplay_engine.tilemaps.lattices import Area, Lattice, Staggered

_STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_ROOT_TWO = math.sqrt(2)


class _Step(NamedTuple):
    dx: int
    dy: int
    length: float
    passes: tuple[tuple[int, int], ...]  # the two cells whose corners it touches


class Ways:
    """How the cells of an area adjoin. Cells are counted from its top left, row by row."""

    def __init__(self, lattice: Lattice | None, area: Area, diagonal: bool) -> None:
        self.area = area
        self._staggered = lattice if isinstance(lattice, Staggered) else None
        self._is_hexagonal = self._staggered is not None and not self._staggered.has_diamonds
        self._shortcut = 2 - _ROOT_TWO if diagonal else 0.0
        # By whether a cell's row and column are odd, as a staggered map's steps depend on that.
        self.steps = [[self._steps(x, y, diagonal) for x in (0, 1)] for y in (0, 1)]

    def distance_to(self, goal_x: int, goal_y: int) -> Callable[[int, int], float]:
        """The length of the way from a cell, if nothing is in it."""
        shortcut = self._shortcut

        def on_squares(x: int, y: int) -> float:
            across, down = abs(goal_x - x), abs(goal_y - y)
            return across + down - shortcut * min(across, down)

        def on_hexagons(x: int, y: int) -> float:
            across, down = goal_x - x, goal_y - y
            return max(abs(across), abs(down), abs(across + sixth * down))

        if self._staggered is None:
            return on_squares
        goal_x, goal_y = self._unstaggered(goal_x, goal_y)
        sixth = -1 if self._staggered.by_column else 1
        measure = on_hexagons if self._is_hexagonal else on_squares
        return lambda x, y: measure(*self._unstaggered(x, y))

    def _unstaggered(self, x: int, y: int) -> tuple[int, int]:
        if self._staggered is None:
            return x, y
        return self._staggered.diamond(x + self.area.left, y + self.area.top)

    def _steps(self, x: int, y: int, diagonal: bool) -> list[_Step]:
        across, down = self._unstaggered(x, y)
        near = {
            (there[0] - across, there[1] - down): (dx, dy)
            for dx in range(-2, 3)
            for dy in range(-2, 3)
            for there in [self._unstaggered(x + dx, y + dy)]
        }
        steps = [_Step(*near[way], 1.0, ()) for way in _STRAIGHT]
        if self._staggered and self._is_hexagonal:
            sides = _DIAGONAL[::2] if self._staggered.by_column else _DIAGONAL[1::2]
            return steps + [_Step(*near[way], 1.0, ()) for way in sides]
        corners = _DIAGONAL if diagonal else ()
        return steps + [_Step(*near[a, b], _ROOT_TWO, (near[a, 0], near[0, b])) for a, b in corners]


def cheapest_path(
    costs: list[float], ways: Ways, start: int, goal: int, least_cost: float
) -> list[int]:
    """The cells from start to goal, or none. A step costs its length times the cell it enters."""
    if costs[goal] == math.inf:
        return []
    _, _, columns, rows = ways.area
    steps, distance = ways.steps, ways.distance_to(goal % columns, goal // columns)
    best, came_from = {start: 0.0}, {start: start}
    frontier = [(0.0, 0.0, start, 0.0)]
    while frontier:
        _, _, cell, so_far = heapq.heappop(frontier)
        if cell == goal:
            path = [goal]
            while path[-1] != start:
                path.append(came_from[path[-1]])
            return path[::-1]
        if so_far > best[cell]:
            continue
        y, x = divmod(cell, columns)
        for dx, dy, length, passes in steps[y & 1][x & 1]:
            if not (0 <= x + dx < columns and 0 <= y + dy < rows):
                continue
            neighbour = cell + dy * columns + dx
            total = so_far + costs[neighbour] * length
            if total < best.get(neighbour, math.inf) - 1e-9:
                if passes and not all(
                    0 <= x + across < columns
                    and 0 <= y + down < rows
                    and costs[cell + down * columns + across] < math.inf
                    for across, down in passes
                ):
                    continue
                best[neighbour], came_from[neighbour] = total, cell
                left = distance(x + dx, y + dy) * least_cost
                heapq.heappush(frontier, (round(total + left, 9), left, neighbour, total))
    return []

"""A* over a flat list of cell costs, in which infinity is a wall."""

from __future__ import annotations

import heapq
import math

from wireplay_engine.tilemaps.lattices import Area, Lattice, Staggered

_STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_ROOT_TWO = math.sqrt(2)

Move = tuple[int, int]
# Across, down, and for a diagonal step the moves to the two cells whose corners it touches.
_Step = tuple[int, int, tuple[Move, Move] | None]


class Ways:
    """How the cells of an area adjoin. Cells are counted from its top left, row by row."""

    def __init__(self, lattice: Lattice | None, area: Area, diagonal: bool) -> None:
        self.area = area
        self.staggered = lattice if isinstance(lattice, Staggered) else None
        self.shortcut = 2 - _ROOT_TWO if diagonal else 0.0  # what a diagonal step saves
        # By whether a cell's row and column are odd, as a staggered map's steps depend on that.
        self.steps = [[self._steps(x, y, diagonal) for x in (0, 1)] for y in (0, 1)]

    def slanting_distance(self, start: Move, goal: Move) -> float:
        """The length of the way between two cells of a staggered map, if nothing is in it."""
        assert self.staggered is not None
        across, down = self._unstaggered(start, goal)
        if self.staggered.has_diamonds:
            return abs(across) + abs(down) - self.shortcut * min(abs(across), abs(down))
        third = across - down if self.staggered.by_column else across + down
        return max(abs(across), abs(down), abs(third))

    def _unstaggered(self, start: Move, end: Move) -> Move:
        """The move between two cells, along axes on which their rows and columns are straight."""
        if self.staggered:
            left, top = self.area[:2]
            start, end = (self.staggered.diamond(x + left, y + top) for x, y in (start, end))
        return end[0] - start[0], end[1] - start[1]

    def _steps(self, x: int, y: int, diagonal: bool) -> list[_Step]:
        moves = ((dx, dy) for dx in range(-2, 3) for dy in range(-2, 3))
        near = {self._unstaggered((x, y), (x + dx, y + dy)): (dx, dy) for dx, dy in moves}
        steps: list[_Step] = [(*near[way], None) for way in _STRAIGHT]
        if self.staggered and not self.staggered.has_diamonds:
            sides = _DIAGONAL[::2] if self.staggered.by_column else _DIAGONAL[1::2]
            return steps + [(*near[way], None) for way in sides]
        corners = _DIAGONAL if diagonal else ()
        return steps + [(*near[a, b], (near[a, 0], near[0, b])) for a, b in corners]


def is_reachable(costs: list[float], ways: Ways, start: int, goal: int) -> bool:
    """Whether `cheapest_path` would find one. Any way will do, so it heads for the goal."""
    infinity, steps, (_, _, columns, rows) = math.inf, ways.steps, ways.area
    if costs[goal] == infinity:
        return False
    goal_y, goal_x = divmod(goal, columns)
    seen, frontier = {start}, [(0, start)]
    while frontier and goal not in seen:
        _, cell = heapq.heappop(frontier)
        y, x = divmod(cell, columns)
        for dx, dy, passes in steps[y & 1][x & 1]:
            neighbour = cell + dy * columns + dx
            if neighbour in seen or not (0 <= x + dx < columns and 0 <= y + dy < rows):
                continue
            if costs[neighbour] < infinity and not (passes and _cuts(costs, ways, x, y, passes)):
                seen.add(neighbour)
                heapq.heappush(frontier, (abs(goal_x - x - dx) + abs(goal_y - y - dy), neighbour))
    return goal in seen


def _cuts(costs: list[float], ways: Ways, x: int, y: int, passes: tuple[Move, Move]) -> bool:
    """Whether a diagonal step from a cell touches the corner of a wall, or the edge."""
    _, _, columns, rows = ways.area
    for across, down in passes:
        is_inside = 0 <= x + across < columns and 0 <= y + down < rows
        if not is_inside or costs[(y + down) * columns + x + across] == math.inf:
            return True
    return False


def cheapest_path(
    costs: list[float], ways: Ways, start: int, goal: int, least_cost: float
) -> list[int]:
    """The cells from start to goal, or none. A step costs its length times the cell it enters."""
    if costs[goal] == math.inf:
        return []
    _, _, columns, rows = ways.area
    goal_y, goal_x = divmod(goal, columns)
    steps, shortcut, is_staggered = ways.steps, ways.shortcut, ways.staggered is not None
    best, came_from, infinity = {start: 0.0}, {start: start}, math.inf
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
        for dx, dy, passes in steps[y & 1][x & 1]:
            if not (0 <= x + dx < columns and 0 <= y + dy < rows):
                continue
            neighbour = cell + dy * columns + dx
            total = so_far + (costs[neighbour] * _ROOT_TWO if passes else costs[neighbour])
            if not total < best.get(neighbour, infinity) - 1e-9:
                continue
            if not (passes and _cuts(costs, ways, x, y, passes)):
                best[neighbour], came_from[neighbour] = total, cell
                if is_staggered:
                    left = ways.slanting_distance((x + dx, y + dy), (goal_x, goal_y)) * least_cost
                else:
                    across, down = abs(goal_x - x - dx), abs(goal_y - y - dy)
                    shorter = across if across < down else down
                    left = (across + down - shortcut * shorter) * least_cost
                if not (estimate := total + left).is_integer():  # rounding is slow
                    estimate = round(estimate, 9)
                heapq.heappush(frontier, (estimate, left, neighbour, total))
    return []

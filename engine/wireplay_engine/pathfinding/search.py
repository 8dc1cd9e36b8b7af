"""A* over a flat list of cell costs, in which infinity is a wall."""

from __future__ import annotations

import heapq
import math

_STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_ROOT_TWO = math.sqrt(2)


def cheapest_path(
    costs: list[float], columns: int, start: int, goal: int, diagonal: bool, least_cost: float
) -> list[int]:
    """The cells from start to goal, or none. A step costs its length times the cell it enters."""
    if costs[goal] == math.inf:
        return []
    rows = len(costs) // columns
    goal_y, goal_x = divmod(goal, columns)
    steps = _STRAIGHT + _DIAGONAL if diagonal else _STRAIGHT
    shortcut = 2 - _ROOT_TWO if diagonal else 0.0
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
        for dx, dy in steps:
            if not (0 <= x + dx < columns and 0 <= y + dy < rows):
                continue
            neighbour = cell + dy * columns + dx
            cost = costs[neighbour]
            if dx and dy:
                if costs[cell + dx] == math.inf or costs[cell + dy * columns] == math.inf:
                    continue
                cost *= _ROOT_TWO
            total = so_far + cost
            if total < best.get(neighbour, math.inf) - 1e-9:
                best[neighbour], came_from[neighbour] = total, cell
                across, down = abs(goal_x - x - dx), abs(goal_y - y - dy)
                left = (across + down - shortcut * min(across, down)) * least_cost
                heapq.heappush(frontier, (round(total + left, 9), left, neighbour, total))
    return []

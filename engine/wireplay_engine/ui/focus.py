"""Which button an arrow key or a stick leads to."""

from __future__ import annotations

from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui.boxes import Box

# The axis and the sign of each action.
DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
_SIDEWAYS_COST = 3.0


def neighbour(start: Box, others: list[Box], direction: str) -> Box:
    """The nearest box that way. Past the last one comes the first that is in line."""
    axis, sign = DIRECTIONS[direction]
    ahead, behind = [], []
    for index, box in enumerate(others):
        distance = (box.center[axis] - start.center[axis]) * sign
        sideways = _gap(start.rect, box.rect, 1 - axis)
        off_center = abs(box.center[1 - axis] - start.center[1 - axis])
        # What stands beside it is not ahead of it, even if it reaches a little further.
        if box is start or _gap(start.rect, box.rect, axis) < -_overlap_allowed(start, box, axis):
            continue
        if distance > 0:
            ahead.append((distance + max(0.0, sideways) * _SIDEWAYS_COST, off_center, index))
        elif sideways < 0:
            behind.append((distance, off_center, index))
    return others[min(ahead or behind)[-1]] if ahead or behind else start


def _gap(first: Rect, second: Rect, axis: int) -> float:
    """Below zero where they overlap along that axis."""
    return max(first[axis], second[axis]) - min(first[axis + 2], second[axis + 2])


def _overlap_allowed(first: Box, second: Box, axis: int) -> float:
    return min(first.extent[axis], second.extent[axis]) / 2

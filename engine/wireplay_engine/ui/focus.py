"""Which controls can be used now, and which of them an arrow key or a stick leads to."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np

from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.view import Rect
from wireplay_engine.ui.boxes import Box

if TYPE_CHECKING:
    from wireplay_engine.ui.arrangement import Arrangement
    from wireplay_engine.ui.control import Control
    from wireplay_engine.ui.widget import Widget

# The axis and the sign of each action.
DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
_SIDEWAYS_COST = 3.0


class Reachable:
    """`controls` and `focusable` go from back to front. A modal panel shuts out what is behind."""

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        modal = [box.rank for box in boxes if box.widget._is_modal()]
        self.has_modal, self.barrier = bool(modal), max(modal, default=0)
        self.controls = {
            cast("Control", box.widget): box
            for box in boxes[self.barrier :]
            if box.widget._is_control
            and cast("Control", box.widget).clickable
            and _runs(box.widget)
        }
        self.focusable = {it: box for it, box in self.controls.items() if it.focusable}
        self._scrolled: dict[Box, tuple[list[Box], Array]] = {}
        self._measured_in = -1

    @staticmethod
    def remembered(controls: list[Control], barrier: int) -> Reachable:
        """As a checkpoint had them. It has no real boxes, so the next refresh replaces it."""
        reach = Reachable([])
        reach.controls, reach.barrier = {it: Box(it, None) for it in controls}, barrier
        return reach

    def allows(self, box: Box) -> bool:
        return box.rank >= self.barrier and _runs(box.widget)

    def forget(self, widget: Widget) -> None:
        self.controls.pop(cast("Control", widget), None)
        self.focusable.pop(cast("Control", widget), None)

    def neighbour(self, start: Box, direction: str, arrangement: Arrangement, wraps: bool) -> Box:
        """The nearest that way, first in its own scroll. Past the last comes the first in line."""
        scrollers, behind = list(start.scrollers()), None
        for scroller in scrollers:
            boxes, rects = self._inside(scroller, arrangement.layouts)
            ahead, last = _nearest(start.rect, rects + np.tile(scroller.slide, 2), direction)
            if ahead is not None:
                return boxes[ahead]
            behind = behind if last is None else boxes[last]
        boxes = [
            box
            for box in arrangement.visible()
            if box.widget in self.focusable and box.scroller not in scrollers and box.is_in_view
        ]
        ahead, last = _nearest(start.rect, np.array([box.rect for box in boxes]), direction)
        if ahead is not None:
            return boxes[ahead]
        if last is not None and boxes[last] is not start.scroller:
            behind = boxes[last]
        return behind if wraps and behind else start

    def _inside(self, scroller: Box, layouts: int) -> tuple[list[Box], Array]:
        if layouts != self._measured_in:
            self._measured_in, self._scrolled = layouts, {}
        if scroller not in self._scrolled:
            boxes = [box for box in self.focusable.values() if box.scroller is scroller]
            self._scrolled[scroller] = boxes, np.array([it.laid for it in boxes]).reshape(-1, 4)
        return self._scrolled[scroller]


def _runs(widget: Widget) -> bool:
    lineage = widget.game_object._lineage()
    return not widget.scene.paused or any(each.run_when_paused for each in lineage)


def _nearest(start: Rect, rects: Array, direction: str) -> tuple[int | None, int | None]:
    """The index of the nearest one ahead, and of the farthest one behind that is in line."""
    (axis, sign), own, rects = DIRECTIONS[direction], np.array(start), rects.reshape(-1, 4)
    with np.errstate(all="ignore"):
        offsets = (rects[:, :2] + rects[:, 2:]) / 2 - (own[:2] + own[2:]) / 2
        gaps = np.maximum(rects[:, :2], own[:2]) - np.minimum(rects[:, 2:], own[2:])
        shorter = np.minimum(rects[:, 2:] - rects[:, :2], own[2:] - own[:2])[:, axis]
        distance, sideways = offsets[:, axis] * sign, gaps[:, 1 - axis]
        # What stands beside it is not ahead of it, even if it reaches a little further.
        is_apart = (gaps[:, axis] >= -shorter / 2) & (rects != own).any(axis=1)
        cost = distance + np.maximum(0.0, sideways) * _SIDEWAYS_COST

    def best(is_candidate: Array, costs: Array) -> int | None:
        chosen = np.flatnonzero(is_candidate)
        ranking = np.lexsort((np.abs(offsets[chosen, 1 - axis]), costs[chosen]))
        return int(chosen[ranking[0]]) if len(chosen) else None

    is_behind = is_apart & (distance <= 0) & (sideways < 0)
    return best(is_apart & (distance > 0), cost), best(is_behind, distance)

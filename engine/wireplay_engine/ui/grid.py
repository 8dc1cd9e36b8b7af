"""Widgets in rows and columns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from wireplay_engine.ui.boxes import Box, Slot
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Vec2

_ROUNDING = 1e-9


class Grid(Widget):
    """Puts the widgets in it into equal cells, row by row. Hidden ones take no cell.

    columns: how many cells a row has. With 0, as many as fit.
    cell_size: a cell's width and height. Where one is zero, it fits the largest widget.
    gap: the space between two cells.
    padding: the space around them all.
    """

    columns: int = 0
    cell_size: Vec2 = Vec2(0.0, 0.0)
    gap: float = 8.0
    padding: float = 0.0

    _nesting: ClassVar[int] = 2
    _lines_up: ClassVar[bool] = True

    def _inset(self) -> float:
        return self.padding

    def _share(self, width: float, columns: int) -> float:
        return (width - 2 * self.padding + self.gap) / columns - self.gap

    def _room_inside(self, box: Box) -> float:
        return self.cell_size[0] or self._share(box.room, max(1, self.columns))

    def _cells(self, box: Box) -> tuple[int, Vec2]:
        """How many columns it has, and the size that a cell needs."""
        cell = Vec2(*(given or own for given, own in zip(self.cell_size, box.largest, strict=True)))
        if self.columns > 0:
            return self.columns, cell
        room, stride = box.room - 2 * self.padding + self.gap, cell.x + self.gap
        fitting = min(len(box.children), room / stride + _ROUNDING) if stride > 0 else 1
        return int(max(1, fitting)), cell

    def _measure(self, box: Box) -> tuple[float, float]:
        columns, cell = self._cells(box)
        rows = -(-len(box.children) // columns)
        width, height = (
            max(0.0, n * (it + self.gap) - self.gap)
            for n, it in zip((columns, rows), cell, strict=True)
        )
        return width + 2 * self.padding, height + 2 * self.padding

    def _arrange(self, box: Box) -> None:
        self._put_in_cells(box, enumerate(box.children))

    def _arrange_again(self, box: Box, child: Box, former: Slot) -> None:
        self._put_in_cells(box, [(child.number, child)])

    def _put_in_cells(self, box: Box, children: Iterable[tuple[int, Box]]) -> None:
        columns, cell = self._cells(box)
        if self.columns > 0 and not self.cell_size[0]:
            cell = Vec2(max(0.0, self._share(box.size[0], columns)), cell.y)
        origin = Vec2(*box.corner) + Vec2(self.padding, self.padding)
        for number, child in children:
            place = Vec2(number % columns, number // columns) * (cell + Vec2(self.gap, self.gap))
            for axis in (0, 1):
                if child.widget._stretches and not child.widget.size[axis]:
                    child.size[axis] = cell[axis]
            child.anchor_in(list(origin + place), cell, 0.0)

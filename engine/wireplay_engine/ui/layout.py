"""Rows and columns."""

from __future__ import annotations

from typing import ClassVar, Literal

from wireplay_engine.ui.boxes import Box, Pair, Slot, choose
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.sums import plain_sum

_ALIGN = {"start": 0.0, "center": 0.5, "end": 1.0, "stretch": 0.5}
_JUSTIFY = {"start": 0.0, "center": 0.5, "end": 1.0, "spread": 0.5}


class Layout(Widget):
    """Lines up the widgets in it, in the order of their objects. Hidden ones take no room.

    gap: the space between two of them.
    padding: the space around them all.
    align: where each goes across the line. `stretch` makes those without a size equal.
    justify: where they go along the line, if there is room to spare.
    """

    gap: float = 12.0
    padding: float = 0.0
    align: Literal["start", "center", "end", "stretch"] = "stretch"
    justify: Literal["start", "center", "end", "spread"] = "center"

    _nesting: ClassVar[int] = 2
    _lines_up: ClassVar[bool] = True
    _axis: ClassVar[int] = 1

    def _inset(self) -> float:
        return self.padding

    def _length(self, box: Box) -> float:
        gaps = self.gap * max(0, len(box.children) - 1)
        return plain_sum(child.size[self._axis] for child in box.children) + gaps + 2 * self.padding

    def _measure(self, box: Box) -> tuple[float, float]:
        width, height = super()._measure(box)
        return (width, self._length(box)) if self._axis else (self._length(box), height)

    def _let_grow(self, box: Box) -> None:
        """Those that grow share all the room that the others leave."""
        along, shares = self._axis, {it: it.widget._fields.grow for it in box.children}
        growing = [child for child, share in shares.items() if share > 0]
        if not growing:
            return
        room = box.size[along] - self._length(box) + plain_sum(it.size[along] for it in growing)
        total = plain_sum(shares[child] for child in growing)
        for child in growing:
            child.size[along] = max(0.0, room) * shares[child] / total
            child.granted = child.size[0] if along == 0 else None

    def _arrange(self, box: Box) -> None:
        along, align = self._axis, choose("align", self.align, _ALIGN)
        self._let_grow(box)
        spare, gap = box.size[along] - self._length(box), self.gap
        if self.justify == "spread" and len(box.children) > 1 and spare > 0:
            spare, gap = 0.0, gap + spare / (len(box.children) - 1)
        cursor = (
            box.corner[along] + self.padding + spare * choose("justify", self.justify, _JUSTIFY)
        )
        for child in box.children:
            self._align(box, child, align)
            child.corner[along] = cursor
            cursor += child.size[along] + gap

    def _align(self, box: Box, child: Box, align: float) -> None:
        widget, across = child.widget, 1 - self._axis
        breadth = box.size[across] - 2 * self.padding
        stretched = widget.anchor == "fill" or (self.align == "stretch" and widget._stretches)
        if stretched and not widget.size[across]:
            child.size[across] = breadth
        spare = breadth - child.size[across]
        child.corner[across] = box.corner[across] + self.padding + spare * align

    def _moves_others(self, before: Pair, after: Pair, grows_otherwise: bool) -> bool:
        return grows_otherwise or before[self._axis] != after[self._axis]

    def _arrange_again(self, box: Box, child: Box, former: Slot) -> None:
        along, (corner, size, _, child.granted) = self._axis, former
        child.corner[along], child.size[along] = corner[along], size[along]
        self._align(box, child, choose("align", self.align, _ALIGN))


class Row(Layout):
    """Lines up the widgets in it from left to right."""

    _axis: ClassVar[int] = 0


class Column(Layout):
    """Lines up the widgets in it from top to bottom."""

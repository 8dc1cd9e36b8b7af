"""Merges boxes across and then down, and keeps that result as single boxes come and go.

The result depends only on which boxes there are, so a restored map has the same shapes.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.physics.geometry import Bounds

Span = tuple[float, float]
Change = tuple[list[Span], list[Span]]  # the joined spans that went, and those that came

_STEPS = float(1 << 20)  # of a pixel; edges are rounded to these, so that neighbours touch exactly


def _joined(spans: list[Span]) -> list[Span]:
    """Of sorted spans."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


class _Line:
    """Spans along one line, and what they join into. Both are sorted."""

    __slots__ = ("joined", "longest", "spans")

    def __init__(self, spans: list[Span]) -> None:
        self.spans, self.joined = spans, _joined(spans)
        self.longest = max((end - start for start, end in spans), default=0.0)

    def add(self, span: Span) -> Change:
        insort(self.spans, span)
        self.longest = max(self.longest, span[1] - span[0])
        touched = self._touched(span)
        return self._replace(touched, [*self.joined[touched], span])

    def remove(self, span: Span) -> Change:
        start, end = span
        del self.spans[bisect_left(self.spans, span)]
        touched = self._touched(span)
        ((first, last),) = self.joined[touched]
        near = slice(
            bisect_left(self.spans, (start - self.longest,)),
            bisect_right(self.spans, (end, math.inf)),
        )
        rest = [it for it in ((first, start), (end, last)) if it[0] < it[1]]
        return self._replace(touched, rest + [it for it in self.spans[near] if it[1] >= start])

    def _touched(self, span: Span) -> slice:
        first = bisect_left(self.joined, span[0], key=lambda joined: joined[1])
        return slice(first, bisect_right(self.joined, (span[1], math.inf)))

    def _replace(self, touched: slice, spans: list[Span]) -> Change:
        went, came = self.joined[touched], _joined(sorted(spans))
        self.joined[touched] = came
        return ([], []) if went == came else (went, came)


class MergedBoxes:
    """Without `stacks`, boxes merge only across: each rung of a ladder keeps its own top."""

    def __init__(self, boxes: NDArray[np.float64], stacks: bool) -> None:
        self._stacks = stacks
        # A line stays as it is given until a change needs it.
        self._rows: dict[Span, _Line | NDArray[np.float64]] = {}  # by top and bottom
        self._columns: dict[Span, Any] = defaultdict(list)  # by left and right
        self.first: list[Bounds] = []
        boxes = np.rint(boxes * _STEPS) / _STEPS
        boxes = boxes[np.lexsort(boxes.T[[2, 0, 3, 1]])]
        is_new_row = np.diff(boxes[:, 1::2], axis=0, prepend=math.inf).any(axis=1)
        for start, stop in pairwise([*np.flatnonzero(is_new_row).tolist(), len(boxes)]):
            top, bottom = boxes[start, 1::2].tolist()
            self._rows[top, bottom] = spans = boxes[start:stop, ::2]
            lefts, rights = spans[:, 0], np.maximum.accumulate(spans[:, 1])
            is_gap = lefts[1:] > rights[:-1]
            lefts, rights = lefts[np.append(True, is_gap)], rights[np.append(is_gap, True)]
            for left, right in zip(lefts.tolist(), rights.tolist(), strict=True):
                if stacks:
                    self._columns[left, right].append((top, bottom))
                else:
                    self.first.append((left, top, right, bottom))
        for (left, right), runs in self._columns.items():
            self.first += [(left, top, right, bottom) for top, bottom in _joined(runs)]

    def change(self, box: Bounds, is_added: bool) -> list[tuple[Bounds, bool]]:
        """The merged boxes that went and came, in order; true for those that came."""
        left, top, right, bottom = (round(edge * _STEPS) / _STEPS for edge in box)
        row = self._rows.get((top, bottom))
        if not isinstance(row, _Line):
            spans = [] if row is None else list(zip(*row.T.tolist(), strict=True))
            self._rows[top, bottom] = row = _Line(spans)
        changes = []
        for has_come, runs in enumerate((row.add if is_added else row.remove)((left, right))):
            for run in runs:
                went, came = self._stack(run, (top, bottom), bool(has_come))
                changes += [((run[0], it[0], run[1], it[1]), False) for it in went]
                changes += [((run[0], it[0], run[1], it[1]), True) for it in came]
        return changes

    def _stack(self, run: Span, height: Span, is_added: bool) -> Change:
        if not self._stacks:
            return ([], [height]) if is_added else ([height], [])
        column = self._columns[run]
        if not isinstance(column, _Line):
            self._columns[run] = column = _Line(column)
        change: Change = column.add(height) if is_added else column.remove(height)
        if not column.spans:
            del self._columns[run]
        return change

"""Merges boxes across and then down, and keeps that result as single boxes come and go.

The result depends only on which boxes there are, so a restored map has the same shapes.
"""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left, bisect_right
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
    """Spans along one line in the order of their starts, and what they join into."""

    __slots__ = ("_ends", "_longest", "_starts", "joined")

    def __init__(self, spans: NDArray[np.float64], joined: list[Span]) -> None:
        self._starts, self._ends = (array("d", each.tobytes()) for each in spans.T)
        self._longest = float((spans[:, 1] - spans[:, 0]).max(initial=0))
        self.joined = joined

    @staticmethod
    def of(spans: list[Span]) -> _Line:
        return _Line(np.array(spans, np.float64).reshape(-1, 2), _joined(spans))

    def add(self, span: Span) -> Change:
        start, end = span
        index = bisect_left(self._starts, start)
        self._starts.insert(index, start)
        self._ends.insert(index, end)
        self._longest = max(self._longest, end - start)
        touched = self._touched(span)
        return self._replace(touched, [*self.joined[touched], span])

    def remove(self, span: Span) -> Change:
        (start, end), starts, ends = span, self._starts, self._ends
        index = ends.index(end, bisect_left(starts, start))
        del starts[index], ends[index]
        touched = self._touched(span)
        ((first, last),) = self.joined[touched]
        rest = [it for it in ((first, start), (end, last)) if it[0] < it[1]]
        near = range(bisect_left(starts, start - self._longest), bisect_right(starts, end))
        rest += [(starts[it], ends[it]) for it in near if ends[it] >= start]
        return self._replace(touched, rest)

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
        self._rows: dict[Span, _Line] = {}  # by top and bottom
        # By left and right. Each is a list of spans until a change needs its `_Line`.
        self._columns: dict[Span, Any] = defaultdict(list)
        self.first: list[Bounds] = []
        boxes = np.rint(boxes * _STEPS) / _STEPS
        boxes = boxes[np.lexsort(boxes.T[[2, 0, 3, 1]])]
        is_new_row = np.diff(boxes[:, 1::2], axis=0, prepend=math.inf).any(axis=1)
        for start, stop in pairwise([*np.flatnonzero(is_new_row).tolist(), len(boxes)]):
            top, bottom = boxes[start, 1::2].tolist()
            spans = boxes[start:stop, ::2]
            lefts, rights = spans[:, 0], np.maximum.accumulate(spans[:, 1])
            is_gap = lefts[1:] > rights[:-1]
            lefts, rights = lefts[np.append(True, is_gap)], rights[np.append(is_gap, True)]
            runs = list(zip(lefts.tolist(), rights.tolist(), strict=True))
            self._rows[top, bottom] = _Line(spans, runs)
            for left, right in runs:
                if stacks:
                    self._columns[left, right].append((top, bottom))
                else:
                    self.first.append((left, top, right, bottom))
        for (left, right), runs in self._columns.items():
            self.first += [(left, top, right, bottom) for top, bottom in _joined(runs)]

    def change(self, box: Bounds, is_added: bool) -> list[tuple[Bounds, bool]]:
        """The merged boxes that went and came, in order; true for those that came."""
        left, top, right, bottom = (round(edge * _STEPS) / _STEPS for edge in box)
        if (row := self._rows.get((top, bottom))) is None:
            self._rows[top, bottom] = row = _Line.of([])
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
            self._columns[run] = column = _Line.of(column)
        change: Change = column.add(height) if is_added else column.remove(height)
        if not column.joined:
            del self._columns[run]
        return change

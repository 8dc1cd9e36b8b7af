"""Finds the objects whose transforms were written, which compiled graphs do without notice."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.scene.transform import TRANSFORM_COLUMNS
from wireplay_engine.world.columns import Table

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart

# The kinds of change to a row, each graver than the last.
MOVED, TURNED, RESHAPED = range(3)
_NAMES = (*TRANSFORM_COLUMNS, "parent")
_CHANGES = (MOVED, MOVED, TURNED, RESHAPED, RESHAPED, RESHAPED)
_SMALL = 1024  # a table up to this size is compared whole; of a larger one, only the watched rows


class MoveWatch:
    """Keeps a copy of the transform columns, and knows which parts hang from which rows."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._rows_of: dict[PhysicsPart, list[int]] = {}
        self.parts_under: dict[int, dict[PhysicsPart, None]] = {}
        self._seen: NDArray[np.int64] = np.zeros((len(_NAMES), 0), np.int64)
        self._rows: NDArray[np.intp] | None = None  # the watched ones, once they were needed
        self._bind()

    @property
    def parts(self) -> Collection[PhysicsPart]:
        return self._rows_of

    def _bind(self) -> None:
        """Cells are compared as bits, so that a NaN equals itself."""
        self._x = self._table.columns["x"].array
        self._columns = [self._table.columns[name].array.view(np.int64) for name in _NAMES]
        before, self._seen = self._seen, np.zeros((len(_NAMES), len(self._x)), np.int64)
        kept = min(before.shape[1], len(self._x))
        self._seen[:, :kept] = before[:, :kept]
        self._all_seen = self._seen.reshape(-1)
        self._is_watched = np.zeros(self._seen.shape, np.bool_)
        self._is_watched[:, list(self.parts_under)] = True
        self._all_watched = self._is_watched.reshape(-1)
        self._pairs: list[tuple[Any, Any]] = [
            (column.data, seen.data) for column, seen in zip(self._columns, self._seen, strict=True)
        ]
        self._pose_pairs = self._pairs[:3]

    def follow(self, part: PhysicsPart) -> None:
        """Watches its object, and those above it."""
        rows = [each._row for each in part.game_object._lineage()]
        if rows == self._rows_of.get(part):
            return
        self.forget(part)
        self._rows_of[part] = rows
        if self._table.columns["x"].array is not self._x:
            self._bind()
        for row in rows:
            if row not in self.parts_under:
                self.parts_under[row] = {}
                self._is_watched[:, row], self._rows = True, None
                for cells, seen in self._pairs:
                    seen[row] = cells[row]
            self.parts_under[row][part] = None

    def forget(self, part: PhysicsPart) -> None:
        for row in self._rows_of.pop(part, ()):
            del self.parts_under[row][part]
            if not self.parts_under[row]:
                del self.parts_under[row]
                self._is_watched[:, row], self._rows = False, None

    def accept(self, row: int) -> None:
        """Takes a row's position and rotation for unchanged. Only just after `changes`."""
        for cells, seen in self._pose_pairs:
            seen[row] = cells[row]

    def accept_all(self, rows: NDArray[np.intp]) -> None:
        for column, seen in zip(self._columns[:3], self._seen, strict=False):
            seen[rows] = column[rows]

    def changes(self, accept: bool = True) -> dict[int, int]:
        """The gravest change to each watched row, since they were last accepted."""
        if self._table.columns["x"].array is not self._x:
            self._bind()
        size = len(self._x)
        if size > _SMALL:
            return self._changes_among_many(accept)
        now = np.concatenate(self._columns)
        differs = now != self._all_seen
        differs &= self._all_watched
        places = differs.nonzero()[0].tolist()
        if places and accept:
            self._all_seen[:] = now
        return {place % size: _CHANGES[place // size] for place in places}

    def _changes_among_many(self, accept: bool) -> dict[int, int]:
        if self._rows is None:
            self._rows = self._is_watched[0].nonzero()[0]
        changes: dict[int, int] = {}
        for column, seen, change in zip(self._columns, self._seen, _CHANGES, strict=True):
            rows = self._rows[column.take(self._rows) != seen.take(self._rows)]
            if len(rows):
                changes |= dict.fromkeys(rows.tolist(), change)
                if accept:
                    seen[rows] = column[rows]
        return changes

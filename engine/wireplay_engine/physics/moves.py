"""Finds the objects whose transforms were written, which compiled graphs do without notice."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.scene.transform import TRANSFORM_COLUMNS
from wireplay_engine.world.columns import Table

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart


class MoveWatch:
    """Keeps a copy of the transform columns, and knows which parts hang from which rows."""

    def __init__(self, table: Table) -> None:
        self._table = table
        names = (*TRANSFORM_COLUMNS, "parent")
        self._pairs = [
            (table.columns[name], table.column(f"physics.{name}", table.columns[name].kind))
            for name in names
        ]
        self._watched = np.zeros(0, np.bool_)
        self.saw_new_parent = False  # in the last call of `moved`
        self._rows_of: dict[PhysicsPart, list[int]] = {}
        self.parts_under: dict[int, dict[PhysicsPart, None]] = {}

    def follow(self, part: PhysicsPart) -> None:
        """Watches its object, and those above it."""
        rows = [each._row for each in part.game_object._lineage()]
        if rows == self._rows_of.get(part):
            return
        self.forget(part)
        self._rows_of[part] = rows
        self._grow()
        for row in rows:
            if row not in self.parts_under:
                self.parts_under[row] = {}
                self._watched[row] = True
                self.accept(row)
            self.parts_under[row][part] = None

    def forget(self, part: PhysicsPart) -> None:
        for row in self._rows_of.pop(part, ()):
            del self.parts_under[row][part]
            if not self.parts_under[row]:
                del self.parts_under[row]
                self._watched[row] = False

    def accept(self, row: int) -> None:
        """Takes a row as it is now for unmoved."""
        for column, copy in self._pairs:
            copy.cells[row] = column.cells[row]

    def accept_all(self, rows: NDArray[np.intp]) -> None:
        for column, copy in self._pairs:
            copy.array[rows] = column.array[rows]

    def moved(self) -> dict[PhysicsPart, None]:
        """The parts on or under an object that was written since the last call."""
        self._grow()
        count = len(self._table)
        differences = [column.array[:count] != copy.array[:count] for column, copy in self._pairs]
        self.saw_new_parent = False
        rows = (reduce(or_, differences) & self._watched[:count]).nonzero()[0]
        if not len(rows):
            return {}
        self.saw_new_parent = bool(np.count_nonzero(differences[-1][rows]))
        self.accept_all(rows)
        return {part: None for row in rows.tolist() for part in self.parts_under[row]}

    def _grow(self) -> None:
        if len(self._watched) < len(self._table):
            self._watched = np.append(self._watched, np.zeros(len(self._table), np.bool_))

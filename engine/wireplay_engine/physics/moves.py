"""Finds the objects whose transforms were written, which compiled graphs do without notice."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.columns import Table
from wireplay_engine.transform import TRANSFORM_COLUMNS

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

    def moved(self) -> dict[PhysicsPart, None]:
        """The parts on or under an object that was written since the last call."""
        self._grow()
        count = len(self._table)
        differs = np.zeros(count, np.bool_)
        for column, copy in self._pairs:
            differs |= column.array[:count] != copy.array[:count]
        rows = (differs & self._watched[:count]).nonzero()[0]
        parts: dict[PhysicsPart, None] = {}
        if len(rows):
            for column, copy in self._pairs:
                copy.array[rows] = column.array[rows]
            for row in rows.tolist():
                parts |= self.parts_under[row]
        return parts

    def _grow(self) -> None:
        if len(self._watched) < len(self._table):
            self._watched = np.append(self._watched, np.zeros(len(self._table), np.bool_))

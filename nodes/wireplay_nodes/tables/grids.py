"""Reads a CSV or TSV file as a grid: a level that was drawn in a spreadsheet."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.problems import Code
from wireplay_nodes.tables.cells import CellReader
from wireplay_nodes.tables.numbers import decimal_mark
from wireplay_nodes.tables.sheets import Cell, read_block
from wireplay_nodes.tables.source import BadValue
from wireplay_nodes.tables.values import EMPTY, Table


def read_grid(table: Table, kind: types.GridOf) -> Any:
    """Raises GraphError, or leaves its errors in the table's source."""
    source = table.source
    separator, rows = read_block(source)
    width = len(rows[0]) if rows else 0
    if other := next((row for row in rows if len(row) != width), None):
        message = f"this row has {len(other)} cells and the first {width}; a grid's must be alike"
        raise source.refusal(other[0].at, Code.SYNTAX, message)
    cells = [cell for row in rows for cell in row]
    mark = decimal_mark(cell.text for cell in cells)
    reader = CellReader(table.note_file, mark, "" if separator == ";" else ".")

    def value_of(cell: Cell) -> Any:
        table.at = cell.at
        try:
            return reader.read(cell.text, kind.item) if cell.text else EMPTY
        except BadValue as error:
            source.error(cell.at, Code.BAD_VALUE, str(error))
            return EMPTY

    return [width, len(rows), [value_of(cell) for cell in cells]]

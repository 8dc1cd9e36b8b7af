"""Tables of NumPy columns: the storage that Python, machine code and the renderer share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

# An "object" column holds handles into a heap, which the layer above keeps.
Kind = Literal["float", "int", "bool", "object", "char"]

ROW_MASK = 0xFFFFFFFF
SERIAL_STEP, SERIAL_MASK = ROW_MASK + 1, (1 << 63) - 1
# The columns through which rows are given out, by machine code too. Two are stacks of rows, with
# their height in row 0. The ledger has three numbers: the last row given, its serial number, and a
# number of rows that the table is known to have room for.
FREE, RELEASED, LEDGER = "free rows", "released rows", "ledger"
LAST_ROW, SERIAL, ROOM = range(3)
_OF_THE_LEDGER = {FREE, RELEASED, LEDGER}
_MOST_RECYCLED_ONE_BY_ONE = 4
_DTYPES = {
    "float": np.float64,
    "int": np.int64,
    "bool": np.bool_,
    "object": np.int64,
    "char": np.uint32,
}
# NumPy stores these faster than a 0, which it has to convert.
_ZEROS: dict[str, NDArray[Any]] = {kind: np.zeros((), it) for kind, it in _DTYPES.items()}


class Column:
    """One value for each row. `cells` is the fast way in from Python and `array` from NumPy.

    Both are replaced when the table grows.
    """

    __slots__ = ("array", "cells", "default", "kind")

    def __init__(self, kind: Kind, default: object, capacity: int) -> None:
        self.kind = kind
        self.default = default
        self.array: NDArray[Any] = np.zeros(0)
        self.cells: Any = []
        self.grow(capacity)

    @property
    def address(self) -> int:
        address: int = self.array.__array_interface__["data"][0]
        return address

    def grow(self, capacity: int) -> None:
        old, self.array = self.array, np.zeros(capacity, _DTYPES[self.kind])
        self.array[: len(old)] = old
        if self.default:
            self.array[len(old) :] = self.default
        self.cells = self.array.data


class Rows(NamedTuple):
    """Who has which row of a table. Images share one for as long as that stays the same."""

    owners: list[Any]
    counts: tuple[int, ...]  # every change moves one of them
    graves: dict[int, Any]


class TableImage(NamedTuple):
    """A copy of a table's first `length` rows."""

    length: int
    columns: dict[str, bytes]
    rows: Rows

    def share_with(self, other: TableImage) -> int:
        """Lets go of the columns that the other has too. Gives the bytes of the rest."""
        own = 0 if self.rows is other.rows else 8 * len(self.rows.owners)
        for name, content in self.columns.items():
            if content == other.columns.get(name):
                self.columns[name] = other.columns[name]
            else:
                own += len(content)
        return own


_NO_ROWS = Rows([], (), {})
EMPTY_IMAGE = TableImage(0, {}, _NO_ROWS)


class Table:
    """Rows that belong to `owners`. Row 0 belongs to no one.

    A *handle* is a row with a serial number above it, so a handle to a released row never
    matches that row's next owner. The handle 0 stands for none.

    A row that machine code has taken has no owner until `wake` makes one: ask with `owner_at`.
    """

    def __init__(
        self, released_tables: dict[Table, None] | None = None, capacity: int = 16
    ) -> None:
        self.columns: dict[str, Column] = {}
        self.owners: list[Any] = [None]
        self.wake: Callable[[int], None] | None = None
        self.capacity = capacity
        # If set, who had each handle that is released from now on.
        self.graves: dict[int, Any] | None = None
        self.is_state = True  # or else it is derived, and checkpoints leave it alone
        # For a large table with no owners: gives how many of its rows matter now.
        self.extent: Callable[[], int] | None = None
        self._imaged_rows = _NO_ROWS
        self._released_tables = {} if released_tables is None else released_tables
        self._has_ledger = False
        self._cleared: list[Column] = []  # by `recycle`
        self._used: dict[str, NDArray[Any]] = {}
        self._used_shape = (0, 0, 0)
        self._watchers: list[Callable[[], None]] = []
        self.handles = self.column("handle", "int")
        self.handles.cells[0] = -1  # so that none matches no row

    def __len__(self) -> int:
        """How many rows were ever in use: the part of each column that is worth reading."""
        length: int = self._ledger.cells[LAST_ROW] + 1 if self._has_ledger else 1
        return length

    def used_arrays(self) -> dict[str, NDArray[Any]]:
        """The used part of each column. Writes go through, until the table grows."""
        if (shape := (len(self), self.capacity, len(self.columns))) != self._used_shape:
            self._used = {name: it.array[: shape[0]] for name, it in self.columns.items()}
            self._used_shape = shape
        return self._used.copy()

    def column(self, name: str, kind: Kind, default: object = None) -> Column:
        """The column of that name, made now if it is new."""
        if name not in self.columns:
            self.columns[name] = Column(kind, default, self.capacity)
        return self.columns[name]

    def set_default(self, column: Column, default: object) -> None:
        """Changes what the rows that are allocated from now on hold."""
        column.default = default
        for row in (*self._stack(FREE), *range(len(self), self.capacity)):
            column.cells[row] = default or 0

    def watch(self, on_growth: Callable[[], None]) -> None:
        self._watchers.append(on_growth)

    def unwatch(self, on_growth: Callable[[], None]) -> None:
        self._watchers.remove(on_growth)

    def open_ledger(self) -> None:
        """Before its first row is given out."""
        self._free, self._released, self._ledger = (
            self.column(name, "int") for name in (FREE, RELEASED, LEDGER)
        )
        self.owners += [None] * (self.capacity - len(self.owners))
        self._has_ledger = True

    def _stack(self, name: str) -> list[int]:
        if not self._has_ledger:
            return []
        cells = self.columns[name].cells
        rows: list[int] = cells[1 : cells[0] + 1].tolist()
        return rows

    def allocate(self, owner: object) -> int:
        """A row that holds each column's default."""
        if not self._has_ledger:
            self.open_ledger()
        free, ledger = self._free.cells, self._ledger.cells
        if height := free[0]:
            row, free[0] = free[height], height - 1
        else:
            row = ledger[LAST_ROW] + 1
            if row == self.capacity:
                self.reserve(row + 1)
                ledger = self._ledger.cells
            ledger[LAST_ROW] = row
        self.owners[row] = owner
        ledger[SERIAL] = serial = (ledger[SERIAL] + SERIAL_STEP) & SERIAL_MASK
        self.handles.cells[row] = serial + row
        return row  # type: ignore[no-any-return]

    @property
    def serial(self) -> int:
        """It changes whenever a row is given out."""
        serial: int = self._ledger.cells[SERIAL] if self._has_ledger else 0
        return serial

    def make_room(self) -> None:
        """For one more row, which machine code is about to take."""
        self.reserve(len(self) + 1)
        self._ledger.cells[ROOM] = self.capacity

    def lay_out(self, coming: list[int], free: list[int], length: int) -> None:
        """In an empty table: `allocate` is to give the rows `coming`, and leave those `free`."""
        if len(self) > 1 or len({0, *coming, *free}) <= len(coming) + len(free):
            raise ValueError("two things have one row")
        if not all(0 < row < length for row in (*coming, *free)):
            raise ValueError("a row is outside its table")
        self.open_ledger()
        self.reserve(length)
        unused = set(range(1, length)).difference(coming, free)
        self._free.array[:length] = [length - 1, *sorted(unused), *free, *reversed(coming)]
        self._ledger.cells[LAST_ROW] = length - 1

    @property
    def free_rows(self) -> list[int]:
        """The last is the next to be given out, once the frame has ended."""
        return self._stack(FREE) + self._stack(RELEASED)

    def reserve(self, rows: int) -> None:
        if rows <= self.capacity:
            return
        self.capacity = max(rows, self.capacity * 2)
        for column in self.columns.values():
            column.grow(self.capacity)
        if self._has_ledger:
            self.owners += [None] * (self.capacity - len(self.owners))
        for on_growth in self._watchers:
            on_growth()

    def release(self, row: int) -> None:
        """Ends a row's handle now. Code that is still running may use it until `recycle`."""
        if self.graves is not None:
            self.graves[self.handles.cells[row]] = self.owners[row]
        self.handles.cells[row], released = 0, self._released.cells
        released[0] = height = released[0] + 1
        released[height] = row
        self._released_tables[self] = None

    def note_releases(self) -> None:
        """Has the rows that machine code has released recycled with the rest."""
        if self._has_ledger and self._released.cells[0]:
            self._released_tables[self] = None

    def recycle(self) -> None:
        free, released = self._free.cells, self._released.cells
        count, height = released[0], free[0]
        if len(columns := self._cleared) + len(_OF_THE_LEDGER) != len(self.columns):
            columns[:] = [it for name, it in self.columns.items() if name not in _OF_THE_LEDGER]
        if count <= _MOST_RECYCLED_ONE_BY_ONE:
            for row in released[1 : count + 1]:
                for column in columns:
                    column.cells[row] = column.default or 0
        else:
            rows = self._released.array[1 : count + 1]
            for column in columns:
                column.array[rows] = column.default or _ZEROS[column.kind]
        for row in released[1 : count + 1]:
            self.owners[row] = None
        free[height + 1 : height + count + 1] = released[1 : count + 1]
        free[0], released[0] = height + count, 0

    def owner_at(self, row: int) -> Any:
        if self.owners[row] is None and self.wake is not None:
            self.wake(row)
        return self.owners[row]

    def image(self) -> TableImage:
        length = self.extent() if self.extent else self._rows_in_use()
        if (counts := self._counts()) != self._imaged_rows.counts:
            self._imaged_rows = Rows(self.owners[: len(self)], counts, dict(self.graves or ()))
        columns = {name: it.cells[:length].tobytes() for name, it in self.columns.items()}
        return TableImage(length, columns, self._imaged_rows)

    def restore(self, image: TableImage) -> None:
        """What the image does not reach gets its column's default."""
        length, end, rows = image.length, self._rows_in_use(), image.rows
        if rows is not self._imaged_rows or rows.counts != self._counts():
            self.owners[:] = rows.owners + [None] * (len(self.owners) - len(rows.owners))
            self.graves = None if self.graves is None else dict(rows.graves)
            self._imaged_rows = rows
        for name, column in self.columns.items():
            if content := image.columns.get(name):
                column.cells.cast("B")[: len(content)] = content
            if (reached := length if content else int(column is self.handles)) < end:
                column.array[reached:end] = column.default or 0
        self.note_releases()

    def _rows_in_use(self) -> int:
        """In a table that has no owners, any row may hold something."""
        return max(len(self), ROOM + 1) if len(self) > 1 else self.capacity

    def _counts(self) -> tuple[int, ...]:
        if not self._has_ledger:
            return ()
        heights = self._free.cells[0], self._released.cells[0]
        return self._ledger.cells[SERIAL], *heights, len(self.graves or ())


class Tables:
    """A scene's tables, by name."""

    def __init__(self) -> None:
        self.by_name: dict[str, Table] = {}
        self.released: dict[Table, None] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self.by_name:
            self.by_name[name] = Table(self.released)
        return self.by_name[name]

    def recycle(self) -> None:
        while self.released:
            self.released.popitem()[0].recycle()

    def images(self) -> dict[str, TableImage]:
        return {name: table.image() for name, table in self.by_name.items() if table.is_state}

    def restore(self, images: dict[str, TableImage]) -> None:
        self.released.clear()
        for name, table in self.by_name.items():
            if table.is_state:
                table.restore(images.get(name, EMPTY_IMAGE))

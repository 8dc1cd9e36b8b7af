"""Tables of NumPy columns: the storage that Python, machine code and the renderer share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

# An "object" column holds handles into a heap, which the layer above keeps.
Kind = Literal["float", "int", "bool", "object", "char"]

ROW_MASK = 0xFFFFFFFF
_SERIAL_STEP = ROW_MASK + 1
_SERIAL_END = 1 << 63
_DTYPES = {
    "float": np.float64,
    "int": np.int64,
    "bool": np.bool_,
    "object": np.int64,
    "char": np.uint32,
}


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
    free: list[int]
    released: list[int]
    serial: int
    graves: dict[int, Any]


class TableImage(NamedTuple):
    """A copy of a table's first `length` rows."""

    length: int
    columns: dict[str, bytes]
    rows: Rows

    def share_with(self, other: TableImage) -> int:
        """Lets go of the columns that the other has too. Gives the bytes of the rest."""
        own = 0 if self.rows is other.rows else 8 * (len(self.rows.owners) + len(self.rows.free))
        for name, content in self.columns.items():
            if content == other.columns.get(name):
                self.columns[name] = other.columns[name]
            else:
                own += len(content)
        return own


_NO_ROWS = Rows([None], [], [], 0, {})
EMPTY_IMAGE = TableImage(0, {}, _NO_ROWS)


class Table:
    """Rows that belong to `owners`. Row 0 belongs to no one.

    A *handle* is a row with a serial number above it, so a handle to a released row never
    matches that row's next owner. The handle 0 stands for none.
    """

    def __init__(self, released_tables: list[Table] | None = None, capacity: int = 16) -> None:
        self.columns: dict[str, Column] = {}
        self.owners: list[Any] = [None]
        self.capacity = capacity
        # If set, who had each handle that is released from now on.
        self.graves: dict[int, Any] | None = None
        self.is_state = True  # or else it is derived, and checkpoints leave it alone
        # For a large table with no owners: gives how many of its rows matter now.
        self.extent: Callable[[], int] | None = None
        self._imaged_rows = _NO_ROWS
        self._released_tables = [] if released_tables is None else released_tables
        self._free: list[int] = []
        self._released: list[int] = []
        self._serial = 0
        self._used: dict[str, NDArray[Any]] = {}
        self._used_shape = (0, 0, 0)
        self._watchers: list[Callable[[], None]] = []
        self.handles = self.column("handle", "int")
        self.handles.cells[0] = -1  # so that none matches no row

    def __len__(self) -> int:
        """How many rows were ever in use: the part of each column that is worth reading."""
        return len(self.owners)

    def used_arrays(self) -> dict[str, NDArray[Any]]:
        """The used part of each column. Writes go through, until the table grows."""
        if (shape := (len(self.owners), self.capacity, len(self.columns))) != self._used_shape:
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
        for row in (*self._free, *range(len(self.owners), self.capacity)):
            column.cells[row] = default or 0

    def watch(self, on_growth: Callable[[], None]) -> None:
        self._watchers.append(on_growth)

    def allocate(self, owner: object) -> int:
        """A row that holds each column's default."""
        if self._free:
            row = self._free.pop()
            self.owners[row] = owner
        else:
            row = len(self.owners)
            if row == self.capacity:
                self.reserve(row + 1)
            self.owners.append(owner)
        self._serial = serial = (self._serial + _SERIAL_STEP) % _SERIAL_END
        self.handles.cells[row] = serial + row
        return row

    def lay_out(self, coming: list[int], free: list[int], length: int) -> None:
        """In an empty table: `allocate` is to give the rows `coming`, and leave those `free`."""
        if len(self.owners) > 1 or len({0, *coming, *free}) <= len(coming) + len(free):
            raise ValueError("two things have one row")
        if not all(0 < row < length for row in (*coming, *free)):
            raise ValueError("a row is outside its table")
        self.reserve(length)
        self.owners += [None] * (length - 1)
        unused = set(range(1, length)).difference(coming, free)
        self._free = [*sorted(unused), *free, *reversed(coming)]

    @property
    def free_rows(self) -> list[int]:
        """The last is the next to be given out, once the frame has ended."""
        return self._free + self._released

    def reserve(self, rows: int) -> None:
        if rows <= self.capacity:
            return
        self.capacity = max(rows, self.capacity * 2)
        for column in self.columns.values():
            column.grow(self.capacity)
        for on_growth in self._watchers:
            on_growth()

    def release(self, row: int) -> None:
        """Ends a row's handle now. Code that is still running may use it until `recycle`."""
        if self.graves is not None:
            self.graves[self.handles.cells[row]] = self.owners[row]
        self.handles.cells[row] = 0
        if not self._released:
            self._released_tables.append(self)
        self._released.append(row)

    def recycle(self) -> None:
        released, self._released = self._released, []
        if len(released) == 1:
            for column in self.columns.values():
                column.cells[released[0]] = column.default or 0
        else:
            rows = np.array(released)
            for column in self.columns.values():
                column.array[rows] = column.default or 0
        for row in released:
            self.owners[row] = None
        self._free += released

    def owner_of(self, handle: int) -> Any:
        """Whom a handle stands for, or None if that row was released."""
        row = handle & ROW_MASK
        return self.owners[row] if self.handles.cells[row] == handle else None

    def image(self) -> TableImage:
        length = self.extent() if self.extent else self._rows_in_use()
        if not self._has_rows(self._imaged_rows):
            lists = self.owners[:], self._free[:], self._released[:]
            self._imaged_rows = Rows(*lists, self._serial, dict(self.graves or ()))
        columns = {name: it.cells[:length].tobytes() for name, it in self.columns.items()}
        return TableImage(length, columns, self._imaged_rows)

    def restore(self, image: TableImage) -> None:
        """What the image does not reach gets its column's default."""
        length, end, rows = image.length, self._rows_in_use(), image.rows
        if rows is not self._imaged_rows or not self._has_rows(rows):
            self.owners[:], self._free, self._released = rows.owners, rows.free[:], rows.released[:]
            self._serial, self._imaged_rows = rows.serial, rows
            self.graves = None if self.graves is None else dict(rows.graves)
        if self._released:
            self._released_tables.append(self)
        for name, column in self.columns.items():
            if content := image.columns.get(name):
                column.cells.cast("B")[: len(content)] = content
            if (reached := length if content else int(column is self.handles)) < end:
                column.array[reached:end] = column.default or 0

    def _rows_in_use(self) -> int:
        """In a table that has never had an owner, any row may hold something."""
        return len(self.owners) if self._serial else self.capacity

    def _has_rows(self, rows: Rows) -> bool:
        """Every change since the latest image moves one of these counts."""
        return (
            rows.serial == self._serial
            and len(rows.free) == len(self._free)
            and len(rows.released) == len(self._released)
            and len(rows.graves) == len(self.graves or ())
        )


class Tables:
    """A scene's tables, by name."""

    def __init__(self) -> None:
        self.by_name: dict[str, Table] = {}
        self.released: list[Table] = []

    def __getitem__(self, name: str) -> Table:
        if name not in self.by_name:
            self.by_name[name] = Table(self.released)
        return self.by_name[name]

    def recycle(self) -> None:
        while self.released:
            self.released.pop().recycle()

    def images(self) -> dict[str, TableImage]:
        return {name: table.image() for name, table in self.by_name.items() if table.is_state}

    def restore(self, images: dict[str, TableImage]) -> None:
        self.released.clear()
        for name, table in self.by_name.items():
            if table.is_state:
                table.restore(images.get(name, EMPTY_IMAGE))

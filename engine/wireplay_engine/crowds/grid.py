"""One tag's members, sorted by grid cell into columns that compiled graphs search.

The grid wraps round, so its size depends on how many members there are and not on where: the
cell in row r and column c is bucket `(r * side + c) % side ** 2`. Neighbours in a row of cells
are therefore neighbours in the members table. The first `loose` members are in no bucket, and
every query looks at them: a few giants would otherwise make all the cells huge.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.world.columns import Kind, Tables

Array = NDArray[Any]

FARTHEST_CELL = float(1 << 40)
MOST_LOOSE = 8
_SHORTEST_SIDE = 32
_SMALLEST_CELL, _LARGEST_CELL, _CELL_FOR_POINTS = 1e-6, 1e12, 16.0

# The columns of a grid's three tables. The header has only row 0.
LAYOUT: dict[str, dict[str, Kind]] = {
    "header": {
        "is_built": "bool",
        "was_used": "bool",
        "version": "int",
        "count": "int",
        "loose": "int",
        "side": "int",
        "cell_size": "float",
        "cells_per_unit": "float",
        "largest_radius": "float",  # of the members that are in buckets
    },
    "buckets": {"start": "int"},
    "members": {"x": "float", "y": "float", "radius": "float", "row": "int", "object": "int"},
}


class Members(NamedTuple):
    """`row` is that of the Crowd component, and `object` that of its object."""

    x: Array
    y: Array
    radius: Array
    row: Array
    object: Array

    def where(self, is_chosen: Array) -> Members:
        if is_chosen.all():
            return self
        chosen = np.flatnonzero(is_chosen)
        return Members(*[column.take(chosen) for column in self])


def table_name(part: str, tag: str) -> str:
    return f"crowd {part}:{tag}"


class Grid:
    def __init__(self, tables: Tables, tag: str) -> None:
        self.tag = tag
        for part, columns in LAYOUT.items():
            tables[table_name(part, tag)].is_state = False
            for name, kind in columns.items():
                tables[table_name(part, tag)].column(name, kind)
        header, self._buckets, self._members = (tables[table_name(part, tag)] for part in LAYOUT)
        self.header = {name: column.cells for name, column in header.columns.items()}

    def build(self, members: Members) -> None:
        count = len(members.x)
        order, loose = np.arange(count), count
        if count > MOST_LOOSE:
            order, loose = self._sort(members)
        self._members.reserve(count)
        for name, values in zip(Members._fields, members, strict=True):
            values.take(order, out=self._members.columns[name].array[:count], mode="clip")
        self._set(count=count, loose=loose, is_built=True)

    def _sort(self, members: Members) -> tuple[Array, int]:
        radius = members.radius
        largest, giants = float(radius.max()), np.zeros(0, np.int64)
        if largest > 2 * radius.min():
            is_giant = radius > 2 * np.partition(radius, -1 - MOST_LOOSE)[-1 - MOST_LOOSE]
            largest, giants = float(radius[~is_giant].max()), np.flatnonzero(is_giant)
        cell = min(max(2 * largest or _CELL_FOR_POINTS, _SMALLEST_CELL), _LARGEST_CELL)
        side = _SHORTEST_SIDE
        while side * side < len(radius):
            side *= 2
        size, scale = side * side, 1 / cell
        keys = _cells(members.y, scale) * side + _cells(members.x, scale)
        keys &= size - 1
        keys += 1
        keys[giants] = 0
        self._buckets.reserve(size + 1)
        starts = self._buckets.columns["start"].array[: size + 1]
        np.cumsum(np.bincount(keys, minlength=size + 1), out=starts)
        self._set(side=side, cell_size=cell, cells_per_unit=scale, largest_radius=largest)
        # NumPy sorts 16-bit keys by radix, which is several times as fast.
        short = keys.astype(np.uint16) if size < 1 << 16 else keys
        return np.argsort(short, kind="stable"), len(giants)

    def _set(self, **values: float) -> None:
        for name, value in values.items():
            self.header[name][0] = value


def _cells(coordinates: Array, scale: float) -> Array:
    with np.errstate(over="ignore"):
        cells = coordinates * scale
    np.clip(cells, -FARTHEST_CELL, FARTHEST_CELL, out=cells)
    whole: Array = np.floor(cells, out=cells).astype(np.int64)
    return whole

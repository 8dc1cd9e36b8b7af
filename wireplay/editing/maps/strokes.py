"""Which cells a brush, a rectangle or a fill covers, and the tiles that they get."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wireplay.editing.maps import terrain
from wireplay.editing.maps.terrain import WangSet
from wireplay.editing.maps.tile_data import Cell
from wireplay_engine.tilemaps import editing
from wireplay_engine.tilemaps.lattices import Area, Staggered
from wireplay_engine.tilemaps.model import (
    FLIPPED_DIAGONALLY,
    FLIPPED_X,
    FLIPPED_Y,
    TILE_BITS,
    Layer,
    Map,
)
from wireplay_graphs.editing.refusal import Refusal

LARGEST_STROKE = 250_000  # cells


@dataclass(frozen=True)
class Stamp:
    """Rows of tile numbers. Where it has 0, what is in the map stays."""

    rows: tuple[tuple[int, ...], ...]

    @property
    def size(self) -> Cell:
        return len(self.rows[0]), len(self.rows)

    def at(self, column: int, row: int) -> int:
        """It repeats."""
        return self.rows[row % len(self.rows)][column % len(self.rows[0])]

    def corner_for(self, cell: Cell) -> Cell:
        """Where its top left lies while it is held over a cell."""
        return cell[0] - (self.size[0] - 1) // 2, cell[1] - (self.size[1] - 1) // 2

    def mirrored(self) -> Stamp:
        return Stamp(tuple(tuple(it and it ^ FLIPPED_X for it in row[::-1]) for row in self.rows))

    def upside_down(self) -> Stamp:
        return Stamp(tuple(tuple(it and it ^ FLIPPED_Y for it in row) for row in self.rows[::-1]))

    def turned(self) -> Stamp:
        """A quarter turn clockwise: about its diagonal, and then mirrored."""

        def transposed(number: int) -> int:
            flips = FLIPPED_X * bool(number & FLIPPED_Y) | FLIPPED_Y * bool(number & FLIPPED_X)
            return number and (number & ~(FLIPPED_X | FLIPPED_Y) | flips) ^ FLIPPED_DIAGONALLY

        columns = zip(*self.rows, strict=True)
        return Stamp(tuple(tuple(map(transposed, column)) for column in columns)).mirrored()


class TerrainInk(NamedTuple):
    wang_set: WangSet
    color: int


Ink = Stamp | TerrainInk


def paints_corners(ink: Ink | None) -> bool:
    """Such ink goes on the top left corners of cells."""
    return isinstance(ink, TerrainInk) and ink.wang_set.kind == "corner"


class Stroke:
    """It shows at once in a live map. `tiles` is what a command must write for it.

    With `erases`, a terrain mends its edges, and any other ink only empties cells.
    """

    def __init__(self, tiled: Map, layer: Layer, ink: Ink | None, erases: bool = False) -> None:
        if isinstance(ink, TerrainInk) and isinstance(tiled.lattice, Staggered):
            raise Refusal("terrain is painted on orthogonal and isometric maps")
        self._map, self._layer, self._ink, self._erases = tiled, layer, ink, erases
        self._before: dict[Cell, int] = {}
        self._places: set[Cell] = set()
        self.tiles: dict[Cell, int] = {}

    def dab(self, cell: Cell) -> None:
        """One touch of the brush."""
        if isinstance(self._ink, Stamp) and not self._erases:
            corner = self._ink.corner_for(cell)
            self.cover(cells_of(Area(*corner, *self._ink.size)), corner)
        else:
            self.cover([cell], cell)

    def cover(self, cells: Iterable[Cell], origin: Cell) -> None:
        """A stamp repeats from `origin`."""
        ink, (left, top) = self._ink, origin
        if isinstance(ink, TerrainInk):
            new = set(cells) - self._places
            self._places |= new
            tiles = terrain.painted(*ink, self.tile_before, self._places, new, self._erases)
            if self._erases and not paints_corners(ink):
                tiles |= dict.fromkeys(new, 0)
        elif ink is None or self._erases:
            tiles = dict.fromkeys(cells, 0)
        else:
            tiles = {(x, y): it for x, y in cells if (it := ink.at(x - left, y - top))}
        for cell, number in tiles.items():
            if (before := self.tile_before(*cell)) is not None and (
                number or before or cell in self.tiles
            ):
                self._before[cell], self.tiles[cell] = before, number
                editing.put(self._map, self._layer, *cell, number)

    def cancel(self) -> None:
        for cell, number in self._before.items():
            editing.put(self._map, self._layer, *cell, number)
        self._before, self._places, self.tiles = {}, set(), {}

    def tile_before(self, column: int, row: int) -> int | None:
        """None outside the map."""
        if not (self._map.is_infinite or self._map.area.has(column, row)):
            return None
        assert self._layer.cells is not None
        found = self._before.get((column, row))
        return self._layer.cells.at(column, row) if found is None else found


def area_between(one: Cell, other: Cell) -> Area:
    """It has both."""
    left, top = min(one[0], other[0]), min(one[1], other[1])
    return Area(left, top, abs(one[0] - other[0]) + 1, abs(one[1] - other[1]) + 1)


def cells_of(area: Area) -> list[Cell]:
    if area.columns * area.rows > LARGEST_STROKE:
        raise Refusal(f"one stroke covers at most {LARGEST_STROKE:,} cells")
    return [(x, y) for y in range(area.top, area.bottom) for x in range(area.left, area.right)]


def line(start: Cell, end: Cell) -> list[Cell]:
    """After `start`, up to `end`. Each cell shares a side with the one before."""
    (x, y), cells = start, []
    across, down = end[0] - x, end[1] - y
    while (x, y) != end:
        if (2 * abs(x - start[0]) + 1) * abs(down) < (2 * abs(y - start[1]) + 1) * abs(across):
            x += 1 if across > 0 else -1
        else:
            y += 1 if down > 0 else -1
        cells.append((x, y))
    return cells


def region(tiled: Map, layer: Layer, start: Cell, ink: Ink | None = None) -> set[Cell]:
    """The places that a fill reaches: those that join `start` through cells like it.

    For a terrain, all of its tiles are alike.
    """
    cells, area = layer.cells, tiled.area
    assert cells is not None

    def look(cell: Cell) -> int:
        number = cells.at(*cell) & TILE_BITS
        is_terrain = isinstance(ink, TerrainInk) and ink.color in ink.wang_set.marks_of(number)
        return -1 if is_terrain else number

    found, wanted = {start} if area.has(*start) else set(), look(start)
    stack = list(found)
    while stack:
        for cell in _neighbours(tiled, stack.pop()):
            if cell not in found and area.has(*cell) and look(cell) == wanted:
                found.add(cell)
                stack.append(cell)
        if len(found) > LARGEST_STROKE:
            raise Refusal(f"one fill covers at most {LARGEST_STROKE:,} cells")
    if paints_corners(ink):
        return {(x + across, y + down) for x, y in found for across in (0, 1) for down in (0, 1)}
    return found


def picked(layer: Layer, area: Area) -> Stamp | None:
    """None where there is no tile."""
    assert layer.cells is not None
    numbers = [layer.cells.at(*cell) for cell in cells_of(area)]
    starts = range(0, len(numbers), area.columns)
    return (
        Stamp(tuple(tuple(numbers[it : it + area.columns]) for it in starts))
        if any(numbers)
        else None
    )


def _neighbours(tiled: Map, cell: Cell) -> list[Cell]:
    (x, y), lattice = cell, tiled.lattice
    if not isinstance(lattice, Staggered):
        return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
    along, across = (y, x) if lattice.by_column else (x, y)
    axis = int(lattice.by_column)
    next_line = (x + 1, y) if lattice.by_column else (x, y + 1)
    step = -1 if lattice.corner(*next_line)[axis] > lattice.corner(x, y)[axis] else 1
    found = [(along + it, across + side) for it in (0, step) for side in (-1, 1)]
    found += [] if lattice.has_diamonds else [(along - 1, across), (along + 1, across)]
    return [(second, first) if lattice.by_column else (first, second) for first, second in found]

"""Terrain that picks its own edges: Tiled's Wang sets, and which tile fits a cell.

A tile has a colour, or 0, in each of eight spots: its sides and corners, clockwise from the top.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, product
from typing import NamedTuple

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.tile_data import Cell
from wireplay_engine.tilemaps.model import FLIPPED_DIAGONALLY, FLIPPED_X, FLIPPED_Y, TILE_BITS

Marks = tuple[int, ...]
TileAt = Callable[[int, int], int | None]  # None outside the map

SPOTS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
SPOTS_OF = {"mixed": range(8), "edge": range(0, 8, 2), "corner": range(1, 8, 2)}
UNMARKED: Marks = (0,) * 8

# What a wrong spot costs when no tile fits. A wrong top shows most, as it is walked on.
_COSTS = (12, 2, 10, 2, 8, 2, 10, 2)
_FLIPS = (  # in the order that they are applied, with where each spot comes from
    (FLIPPED_DIAGONALLY, (6, 5, 4, 3, 2, 1, 0, 7)),
    (FLIPPED_X, (0, 7, 6, 5, 4, 3, 2, 1)),
    (FLIPPED_Y, (4, 3, 2, 1, 0, 7, 6, 5)),
)


class WangColor(NamedTuple):
    name: str
    color: str  # `#rrggbb`


@dataclass(eq=False)
class WangSet:
    """`marks` and `chances` are by a tile's number in the map. Colours count from 1."""

    name: str
    kind: str
    colors: list[WangColor]
    marks: dict[int, Marks]
    chances: dict[int, float]
    _fitting: dict[tuple[Marks, int], list[int]] = field(default_factory=dict)

    @cached_property
    def meetings(self) -> set[tuple[int, int]]:
        """The pairs of colours that some tile has together."""
        return {pair for it in set(self.marks.values()) for pair in product(it, it)}

    def marks_of(self, number: int | None) -> Marks:
        marks = self.marks.get((number or 0) & TILE_BITS, UNMARKED)
        for bit, sources in _FLIPS:
            if (number or 0) & bit:
                marks = tuple(marks[it] for it in sources)
        return marks

    def sample(self, color: int) -> int:
        """A tile that shows the terrain, at its top edge if it has one; or 0."""
        wanted = tuple(
            color * (spot in SPOTS_OF[self.kind] and 2 <= spot <= 6) for spot in range(8)
        )
        if self.kind == "corner":
            wanted = tuple(color * (spot in (3, 5)) for spot in range(8))
        return next(iter(self._best(wanted, color)), 0)

    def tile_for(self, cell: Cell, wanted: Marks, color: int, present: int) -> int:
        """Of the tiles that have `color`. The cell seeds the pick, so a repaint gives the same."""
        best = self._best(wanted, color)
        if not best or present in best or (self.marks_of(present) == wanted and any(wanted)):
            return present
        totals = list(accumulate(self.chances.get(it, 1.0) for it in best))
        dice = zlib.crc32(str(zlib.crc32(repr(cell).encode())).encode()) / 2**32 * totals[-1]
        return next((it for it, total in zip(best, totals, strict=True) if dice < total), best[0])

    def _best(self, wanted: Marks, color: int) -> list[int]:
        def cost(marks: Marks) -> float:
            # Where nothing is wanted, more of the same terrain is better than another.
            return sum(
                _COSTS[spot] * (1.0 if wanted[spot] or marks[spot] == color else 1.1)
                for spot in SPOTS_OF[self.kind]
                if marks[spot] != wanted[spot]
            )

        if (wanted, color) not in self._fitting:
            spots = SPOTS_OF[self.kind]
            looks = {
                tile: [it[spot] for spot in spots] for tile, it in self.marks.items() if color in it
            }
            # Tiles that are equally wrong in different ways must not mix, or a thin wall zigzags.
            best = min(looks, key=lambda it: (cost(self.marks[it]), it), default=None)
            alike = (tile for tile in looks if best is not None and looks[tile] == looks[best])
            self._fitting[wanted, color] = sorted(alike)
        return self._fitting[wanted, color]


def wang_sets_of(tileset: TiledElement, first: int) -> list[WangSet]:
    """Those from before Tiled 1.5 have no colours here."""
    found = []
    for element in tileset.children("wangset"):
        colors = [
            WangColor(str(it.get("name")) or f"Terrain {number}", f"#{it.get('color')[-6:]:0>6}")
            for number, it in enumerate(element.children("wangcolor"), 1)
        ]
        tiles = element.children("wangtile") if colors else []
        marks = {first + int(it.get("tileid")): marks_in(it) for it in tiles}
        chances = {
            first + int(it.get("id")): it.number("probability", 1)
            for it in tileset.children("tile")
        }
        kind = element.get("type") if element.get("type") in SPOTS_OF else "mixed"
        found.append(WangSet(str(element.get("name")), kind, colors, marks, chances))
    return found


def marks_in(wang_tile: TiledElement) -> Marks:
    written = wang_tile.get("wangid")
    marks = tuple(map(int, written.split(",") if isinstance(written, str) else written))
    if len(marks) != len(SPOTS):
        raise ValueError("a wangid has eight numbers")
    return marks


def sharers(cell: Cell, spot: int) -> set[Cell]:
    """The other cells that touch a cell's spot."""
    (x, y), (across, down) = cell, SPOTS[spot]
    return {(x + across, y), (x, y + down), (x + across, y + down)} - {cell}


def painted(
    terrain: WangSet,
    color: int,
    tile_at: TileAt,
    stroke: Set[Cell],
    new: Iterable[Cell],
    erases: bool,
) -> dict[Cell, int]:
    """The tiles around the `new` places of a stroke. `tile_at` gives those from before it.

    A place is a cell. For a set that has only corners, it is that cell's top left corner.
    """
    near = (-1, 0) if terrain.kind == "corner" else (-1, 0, 1)
    cells = {(x + across, y + down) for x, y in new for across, down in product(near, near)}
    solve = _by_corners if terrain.kind == "corner" else _by_cells
    return {
        cell: solve(terrain, color, tile_at, stroke, cell, erases)
        for cell in cells
        if tile_at(*cell) is not None
    }


def _by_corners(
    terrain: WangSet, color: int, tile_at: TileAt, stroke: Set[Cell], cell: Cell, erases: bool
) -> int:
    present = tile_at(*cell) or 0
    wanted = list(old := terrain.marks_of(present))
    for spot in SPOTS_OF["corner"]:
        if (cell[0] + (SPOTS[spot][0] > 0), cell[1] + (SPOTS[spot][1] > 0)) in stroke:
            wanted[spot] = 0 if erases else color
    if not any(wanted):
        return 0 if any(old) else present
    main = color if color in wanted else max(wanted)
    return terrain.tile_for(cell, tuple(wanted), main, present)


def _by_cells(
    terrain: WangSet, color: int, tile_at: TileAt, stroke: Set[Cell], cell: Cell, erases: bool
) -> int:
    """A spot has a terrain if all cells around it do. Terrain goes on past the map's edge."""
    present = tile_at(*cell) or 0
    old = terrain.marks_of(present)
    if cell in stroke and erases:
        return 0 if any(old) else present
    own = color if cell in stroke or color in old else max(old)
    if not own or (own != color and not erases and (own, color) in terrain.meetings):
        return present

    def has_own(other: Cell) -> bool:
        if (number := tile_at(*other)) is None:
            return True
        was_marked = own in terrain.marks_of(number)
        return own == color and not erases if other in stroke else was_marked

    def backdrop(spot: int) -> int:
        """Another terrain that is there already, if tiles lead from it to this one."""
        (across, down), opposite = SPOTS[spot], (spot + 4) % 8
        beyond = terrain.marks_of(tile_at(cell[0] + across, cell[1] + down))
        others = (it for it in (old[spot], beyond[opposite], *old) if it not in (0, own))
        return next((it for it in others if (it, own) in terrain.meetings), 0)

    wanted = [0] * len(SPOTS)
    for spot in SPOTS_OF[terrain.kind]:
        wanted[spot] = own if all(map(has_own, sharers(cell, spot))) else backdrop(spot)
    return terrain.tile_for(cell, tuple(wanted), own, present)

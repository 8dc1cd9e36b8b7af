"""A layer's tile numbers, in square blocks, so that nothing costs in step with the map's size."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.tilemaps.lattices import Area

SIDE = 32
Block = NDArray[np.uint32]
BlockKey = tuple[int, int]  # its first column and row, divided by SIDE
# Columns, rows and numbers of the cells that have a tile, in no special order.
Filled = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]

_EMPTY: Block = np.zeros((SIDE, SIDE), np.uint32)
_AS_LOADED = 0xFFFFFFFF  # no tile has this number


class Cells:
    """A block is shared with `_loaded` until it is first changed."""

    def __init__(self) -> None:
        self._blocks: dict[BlockKey, Block] = {}
        self._loaded: dict[BlockKey, Block] = {}
        self._changes: dict[BlockKey, bytes | None] = {}  # None until they are asked for

    def __len__(self) -> int:
        """How many cells it has room for."""
        return len(self._blocks) * SIDE * SIDE

    def at(self, column: int, row: int) -> int:
        block = self._blocks.get((column // SIDE, row // SIDE), _EMPTY)
        return block.item(row % SIDE, column % SIDE)

    def put(self, column: int, row: int, number: int) -> None:
        self._writable((column // SIDE, row // SIDE))[row % SIDE, column % SIDE] = number

    def paste(self, area: Area, numbers: NDArray[np.uint32]) -> None:
        for key in _keys_over(area):
            inside, outside = _overlap(key, area)
            if key in self._blocks or numbers[outside].any():
                self._writable(key)[inside] = numbers[outside]

    def crop(self, area: Area) -> None:
        """Empties every cell outside the area."""
        for key, block in list(self._blocks.items()):
            inside, _ = _overlap(key, area)
            if np.count_nonzero(block[inside]) != np.count_nonzero(block):
                kept, block = block[inside].copy(), self._writable(key)
                block[:], block[inside] = 0, kept

    def filled(self, area: Area | None = None) -> Filled:
        keys = list(self._blocks) if area is None else self._present(area)
        blocks = np.array([self._blocks[key] for key in keys], np.uint32).reshape(-1, SIDE, SIDE)
        which, rows, columns = np.nonzero(blocks)
        numbers, starts = (
            blocks[which, rows, columns],
            np.array(keys, np.int64).reshape(-1, 2) * SIDE,
        )
        columns, rows = columns + starts[which, 0], rows + starts[which, 1]
        if area is None:
            return columns, rows, numbers
        inside = (area.left <= columns) & (columns < area.right)
        inside &= (area.top <= rows) & (rows < area.bottom)
        return columns[inside], rows[inside], numbers[inside]

    def numbers(self) -> list[int]:
        """Each tile that it has, with its flips, in order."""
        found: list[int] = np.unique([_EMPTY, *self._blocks.values()]).tolist()
        return found[1:]

    def settle(self) -> None:
        """What it has now is what it was loaded with."""
        self._loaded, self._changes = dict(self._blocks), {}

    def changes(self) -> dict[BlockKey, bytes]:
        """For each block that differs from the loaded one: pairs of a count and a number."""
        for key in [key for key, runs in self._changes.items() if runs is None]:
            self._changes[key] = _runs(self._blocks[key], self._loaded.get(key, _EMPTY))
        return {key: runs for key, runs in sorted(self._changes.items()) if runs}

    def with_changes(self, changes: dict[BlockKey, bytes]) -> Cells:
        """The loaded cells with other changes. Raises ValueError."""
        cells = Cells()
        cells._blocks, cells._loaded = dict(self._loaded), self._loaded
        for key, runs in changes.items():
            counts, numbers = np.frombuffer(runs, "<u4").reshape(-1, 2).T
            if counts.sum(dtype=np.int64) != SIDE * SIDE:
                raise ValueError("the changed tiles of a map are damaged")
            numbers = numbers.repeat(counts).reshape(SIDE, SIDE)
            np.copyto(cells._writable(key), numbers, where=numbers != _AS_LOADED)
        return cells

    def differences(self, other: Cells) -> Iterator[tuple[int, int]]:
        """The column and row of each cell that differs. Both come from the same loaded cells."""
        for key in sorted(self._changes.keys() | other._changes.keys()):
            unlike = self._blocks.get(key, _EMPTY) != other._blocks.get(key, _EMPTY)
            for row, column in np.argwhere(unlike).tolist():
                yield key[0] * SIDE + column, key[1] * SIDE + row

    def undo_outside(self, area: Area) -> bool:
        """Takes back the tiles that were put outside the area. Says whether there were any."""
        has_any = False
        for key in list(self._changes):
            block, loaded = self._blocks[key], self._loaded.get(key, _EMPTY)
            strays = (block != loaded) & (block != 0)
            strays[_overlap(key, area)[0]] = False
            if strays.any():
                np.copyto(self._writable(key), loaded, where=strays)
                has_any = True
        return has_any

    def _writable(self, key: BlockKey) -> Block:
        if key not in self._changes:
            self._blocks[key] = self._blocks.get(key, _EMPTY).copy()
        self._changes[key] = None
        return self._blocks[key]

    def _present(self, area: Area) -> list[BlockKey]:
        across, down = _spans(area)
        if (across.stop - across.start) * (down.stop - down.start) > len(self._blocks):
            return [key for key in self._blocks if key[0] in across and key[1] in down]
        return [key for key in product(across, down) if key in self._blocks]


def room_for(area: Area) -> int:
    """How many cells the blocks over an area have."""
    across, down = _spans(area)
    return (across.stop - across.start) * (down.stop - down.start) * SIDE * SIDE


def _spans(area: Area) -> tuple[range, range]:
    return (
        range(area.left // SIDE, -(-area.right // SIDE)),
        range(area.top // SIDE, -(-area.bottom // SIDE)),
    )


def _keys_over(area: Area) -> Iterator[BlockKey]:
    return product(*_spans(area))


def _overlap(key: BlockKey, area: Area) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """What a block and an area share, as rows and columns of the block and of the area."""
    left, top = area.left - key[0] * SIDE, area.top - key[1] * SIDE
    inside = (
        slice(max(0, top), max(0, top + area.rows)),
        slice(max(0, left), max(0, left + area.columns)),
    )
    return inside, (slice(max(0, -top), SIDE - top), slice(max(0, -left), SIDE - left))


def _runs(block: Block, loaded: Block) -> bytes:
    if (block == loaded).all():
        return b""
    numbers = np.where(block == loaded, np.uint32(_AS_LOADED), block).ravel()
    starts = np.flatnonzero(np.concatenate([[True], numbers[1:] != numbers[:-1]]))
    counts = np.diff(starts, append=len(numbers))
    return np.stack([counts, numbers[starts]], axis=1).astype("<u4").tobytes()

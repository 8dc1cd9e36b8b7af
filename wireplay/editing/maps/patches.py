"""Telling from a tileset's picture where one patch of a terrain ends and the next begins."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.pictures import pixels_of
from wireplay_engine.files.assets import AssetError
from wireplay_engine.tilemaps.model import Tile

_LEAST_CONTRAST = 4.0  # of 255, between a patch's edge and its inside
_ALIKE = 0.35  # of that contrast: a seam that differs less from the outer edges is an edge too


def patches_in(root: Path, block: Mapping[Cell, Tile]) -> list[list[Cell]]:
    """A common layout is three tiles by three, with a column, a row and a lone tile beside them.

    A block that is no full rectangle of equal tiles, or shows no such edges, is one patch.
    """
    xs, ys = (sorted({cell[axis] for cell in block}) for axis in (0, 1))
    if len(xs) * len(ys) != len(block) or len({it.source[2:] for it in block.values()}) != 1:
        return [list(block)]
    try:
        pixels = np.array([[_pixels_of(root, block[x, y]) for x in xs] for y in ys])
    except (AssetError, ValueError):  # the picture is missing, or smaller than its tiles say
        return [list(block)]
    # The axes are: row, column, y in the tile, x in the tile, colour.
    across = _ends(pixels.mean(axis=(0, 2)))
    down = _ends(pixels.mean(axis=(1, 3)))
    return [
        list(product(xs[left:right], ys[top:bottom]))
        for (left, right), (top, bottom) in product(pairwise(across), pairwise(down))
    ]


def _pixels_of(root: Path, tile: Tile) -> NDArray[np.float32]:
    """Colours are multiplied by their alpha, as what is transparent may have any colour."""
    left, top, width, height = tile.source
    pixels = pixels_of(root, tile.image)[top : top + height, left : left + width]
    colors = pixels.astype(np.float32)
    colors[..., :3] *= colors[..., 3:] / 255
    return colors


def _ends(profiles: NDArray[np.float32]) -> list[int]:
    """Where patches begin and end along one axis. Each tile has a mean colour for each pixel."""
    depth = max(1, profiles.shape[1] // 4)
    starts, ends = profiles[:, :depth], profiles[:, -depth:]
    # For each seam, how unlike the block's two outer edges the tiles on its two sides are.
    unlike = abs(starts[1:] - starts[0]).mean(axis=(1, 2))
    unlike += abs(ends[:-1] - ends[-1]).mean(axis=(1, 2))
    contrast = unlike.max(initial=0)
    is_edge = (unlike < _ALIKE * contrast) & (contrast > _LEAST_CONTRAST)
    return [0, *(int(seam) + 1 for seam in np.flatnonzero(is_edge)), len(profiles)]

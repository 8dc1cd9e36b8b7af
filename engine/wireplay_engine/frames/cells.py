"""Joins the many quads of a text, a widget or a map into one picture for its effects.

Each group is drawn into a cell of one scratch texture, just as it would be on the screen. One
quad then shows that cell, so that these too are drawn together.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.effect_shaders import CUT_OFF, LAYER
from wireplay_engine.frames.quads import BOX, COLOR, PLACE, PLANES, SOURCE, STYLE
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.shelves import Shelves
from wireplay_engine.tilemaps.painting import MapPainter

if TYPE_CHECKING:
    from wireplay_engine.frames.views import RenderView
    from wireplay_engine.scene.scene import Scene

_BEYOND_THE_VIEW = 32  # pixels, for effects that sample a little way off
_SIZE_STEP, _LARGEST = 256, 8192
_CORNERS = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])[:, :, None]


class Cells(NamedTuple):
    """`records` are those of the quads that show them. The rest have a row for each group."""

    records: Array
    trims: Array
    offsets: Array
    size: tuple[int, int]  # of the texture that they need


def arrange_cells(
    scene: Scene, view: RenderView, members: Array, starts: Array, objects: Array, is_text: Array
) -> Cells:
    """`members` are the records of all the groups, each of which begins at one of `starts`."""
    records = np.zeros((len(PLANES), len(starts), 4), np.float32)
    # A text's frame turns with it. Any other is upright, as its quads have places of their own.
    records[PLACE, is_text, :3] = members[PLACE, starts[is_text], :3]
    origin, turn = _placing(records)
    groups = np.arange(len(starts)).repeat(np.diff(starts, append=members.shape[1]))
    corners = (_corners(members) - origin[groups]) / turn[groups]
    low, high = _bounds(corners, starts)
    records[BOX] = np.stack([*low, *np.maximum(high - low, 1e-3)], axis=1)
    flags = members[STYLE, :, 0].astype(np.int64)
    on_screen = flags[starts] & quads.SCREEN_SPACE
    additive = np.bitwise_and.reduceat(flags, starts) & quads.ADDITIVE
    records[COLOR] = 1
    records[PLACE, :, 3] = members[PLACE, starts, 3]  # so that a scroll clips the effect too
    records[STYLE, :, 0], records[STYLE, :, 1] = quads.PICTURE + LAYER + on_screen + additive, 1
    records[STYLE, :, 2:] = records[BOX, :, 2:]
    trims = np.tile(np.array([0, 0, 1, 1], np.float32), (len(starts), 1))
    _frame_maps(scene, records, trims, np.where(is_text | (on_screen > 0), 0, objects))
    seen = view.in_pixels(_corners(records), on_screen > 0)
    low, high = _bounds(seen, np.arange(len(starts)))
    limits = -_BEYOND_THE_VIEW, np.array(view.pixels)[:, None] + _BEYOND_THE_VIEW
    low, high = np.floor(low - 1).clip(*limits), np.ceil(high + 1).clip(*limits)
    size = _pack(np.nan_to_num(high - low).T.astype(np.int64), records[SOURCE], view.pixels[0])
    return Cells(records, trims, records[SOURCE, :, :2] - np.nan_to_num(low.T), size)


def _placing(records: Array) -> tuple[Array, Array]:
    x, y, degrees = records[PLACE, :, :3].T.astype(np.float64)
    return x + y * 1j, np.exp(np.radians(degrees) * 1j)


def _corners(records: Array) -> Array:
    """The corners of each quad with its glow, as four rows of complex numbers."""
    (origin, turn), (left, top, width, height) = _placing(records), records[BOX].T
    is_shape = records[STYLE, :, 0] % (quads.KIND_MASK + 1) > quads.GLYPH
    glow = np.where(is_shape, records[SOURCE, :, 2].clip(0), 0) * (_CORNERS * 2 - 1)
    x = np.minimum(left, left + width) + abs(width) * _CORNERS[0] + glow[0]
    y = np.minimum(top, top + height) + abs(height) * _CORNERS[1] + glow[1]
    corners: Array = origin + (x + y * 1j) * turn
    return corners


def _bounds(corners: Array, starts: Array) -> tuple[Array, Array]:
    parts = np.stack([corners.real, corners.imag])
    low, high = np.fmin.reduce(parts, axis=1), np.fmax.reduce(parts, axis=1)
    return np.fmin.reduceat(low, starts, axis=1), np.fmax.reduceat(high, starts, axis=1)


def _frame_maps(scene: Scene, records: Array, trims: Array, objects: Array) -> None:
    """A map's frame is all of it, although only the tiles in view are drawn."""
    painter = scene.services.get(MapPainter)
    for tile_map in painter.maps if painter and objects.any() else ():
        if len(own := np.flatnonzero(objects == tile_map.game_object._row)):
            tiled, (origin, _, scale) = tile_map._loaded(), tile_map.game_object._world()
            left, top, right, bottom = tiled.lattice.bounds_of(tiled.area)
            pixels = np.maximum((right - left, bottom - top), 1)
            corner, size = np.add(origin, np.multiply((left, top), scale)), pixels * scale
            trims[own, :2] = (records[BOX, own, :2] - corner) / size
            trims[own, 2:] = records[BOX, own, 2:] / size
            records[STYLE, own, 2:] = pixels
            records[STYLE, own, 0] += CUT_OFF


def _pack(sizes: Array, cells: Array, least_width: int) -> tuple[int, int]:
    """Fills in `cells`. One for which there is no room stays empty."""
    width = _rounded_up(max(least_width + 2 * _BEYOND_THE_VIEW, 1024))
    width = max(width, min(_LARGEST, _rounded_up(int(np.sqrt(sizes.prod(axis=1).sum())))))
    shelves, height = Shelves(width, _LARGEST), 1
    for number in np.flatnonzero(sizes.min(axis=1) > 0).tolist():
        across, down = sizes[number].tolist()
        if corner := shelves.place(across, down):
            cells[number] = *corner, across, down
            height = max(height, corner[1] + down)
    return width, _rounded_up(height)


def _rounded_up(length: int) -> int:
    return -(-length // _SIZE_STEP) * _SIZE_STEP

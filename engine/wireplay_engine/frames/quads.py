"""The one record that everything is drawn from, and the order in which records are drawn.

A quad has four floats in each of six planes, so that one plane can change without the rest:

    PLACE   x, y, degrees; 0, or 1 + the first of the two corners that clip it
    BOX     left, top, width, height, around the place
    COLOR   red, green, blue, alpha
    SOURCE  pictures and glyphs: their box in the atlas; shapes: rounding, outline, glow, unused
    ACCENT  pictures and glyphs: the flash; shapes: the outline's colour
    STYLE   kind and flags, parallax, then pictures: repeats across and down;
            polygons: first corner and number of corners
"""

from __future__ import annotations

from typing import Any

import numpy as np

from wireplay_engine.rendering import batch
from wireplay_engine.rendering.drawable import Array

PLANES = PLACE, BOX, COLOR, SOURCE, ACCENT, STYLE = range(6)
PICTURE, GLYPH, RECT, ELLIPSE, POLYGON, DOT = range(6)
KIND_MASK = 7
FLIP_UNIT = 8
FLIP_X, FLIP_Y = batch.FLIP_X * FLIP_UNIT, batch.FLIP_Y * FLIP_UNIT
FLIP_DIAGONAL = batch.FLIP_DIAGONAL * FLIP_UNIT
TURNED = FLIP_Y | FLIP_DIAGONAL  # shows upright what lies turned clockwise in the atlas
ADDITIVE, SCREEN_SPACE = 64, 128
CRISP = 256  # a glyph with hard texels, whose place is moved to a whole pixel

TEXTURE_WIDTH = 1024
ANY_PAGE = -1
MOST_LEVELS = 8  # of mipmaps; a page's sides can be halved this often

_LAYER_LIMIT = 1 << 28


def rows_for(count: int) -> int:
    """How many rows of a data texture hold that many entries."""
    return -(-count // TEXTURE_WIDTH)


class Quads:
    """One source's records. `shown` lists those to draw, each with a key, an order and a page."""

    def __init__(self) -> None:
        self.planes = np.zeros((len(PLANES), 0, 4), np.float32)
        self.count = 0
        self.changed_planes: set[int] = set()
        self.order_changed = True
        self.shown = self.keys = self.orders = self.pages = np.zeros(0, np.int64)
        self.crowding: tuple[float, float] | None = None  # `most_texels`, while that holds

    def resize(self, count: int) -> None:
        """Makes room. After a change of count, every plane must be written again."""
        if count != self.count:
            self.changed_planes.update(PLANES)
        self.count = count
        if count > self.planes.shape[1]:
            capacity = rows_for(count + count // 4) * TEXTURE_WIDTH
            self.planes = np.zeros((len(PLANES), capacity, 4), np.float32)

    def write(self, plane: int, *lanes: Any) -> None:
        """Sets a plane's first lanes, each from an array or a number."""
        for index, lane in enumerate(lanes):
            self.planes[plane, : self.count, index] = lane
        self.changed_planes.add(plane)

    def replace(self, records: Array) -> None:
        self.resize(records.shape[1])
        self.planes[:, : self.count] = records
        self.changed_planes.update(PLANES)

    def show(self, shown: Array, keys: Array, orders: Array, pages: Array) -> None:
        new, old = (shown, keys, orders, pages), (self.shown, self.keys, self.orders, self.pages)
        if not all(map(np.array_equal, new, old)):
            self.shown, self.keys, self.orders, self.pages = new
            self.order_changed = True

    def objects(self) -> Array:
        """The row of the object that each of `shown` belongs to, or 0."""
        return np.zeros(len(self.shown), np.int64)

    def most_texels(self) -> tuple[float, float]:
        """The most that any picture puts in a square unit of the world, and of the screen."""
        pictures = self.shown[self.pages != ANY_PAGE]
        if not len(pictures):
            return 0.0, 0.0
        box, source, style = (self.planes[it, : self.count].T for it in (BOX, SOURCE, STYLE))
        with np.errstate(all="ignore"):
            texels = abs(source[2] * source[3] * style[2] * style[3] / (box[2] * box[3]))[pictures]
        texels[~np.isfinite(texels)] = 0
        on_screen = style[0][pictures].astype(np.int32) & SCREEN_SPACE != 0
        return float((texels * ~on_screen).max()), float((texels * on_screen).max())


def sort_keys(layers: Array, y: Array | None = None, screen_space: Array | None = None) -> Array:
    """Numbers that sort by space, then layer, then y. What is not y-sorted has a y of -inf."""
    keys: Array = layers.clip(-_LAYER_LIMIT, _LAYER_LIMIT).astype(np.int64) << 32
    if y is not None:
        # A float's bits sort like the float, once the negative ones are reversed.
        bits = np.append(y + 0.0, -np.inf).astype(np.float32).view(np.int32).astype(np.int64)
        ranks = np.where(bits < 0, bits ^ 0x7FFFFFFF, bits)
        keys += (ranks[:-1] - ranks[-1]).clip(0)
    if screen_space is not None:
        keys += screen_space.astype(np.int64) << 62
    return keys


def draw_order(sources: list[Quads], starts: list[int]) -> tuple[Array, list[tuple[int, int, int]]]:
    """Every shown record's index, back to front, and its (first, count, atlas page) runs."""
    keys = np.concatenate([each.keys for each in sources])
    ranking = np.lexsort((np.concatenate([each.orders for each in sources]), keys))
    shown = np.concatenate([it.shown + start for it, start in zip(sources, starts, strict=True)])
    pages = np.concatenate([each.pages for each in sources])[ranking]
    pictured = np.flatnonzero(pages != ANY_PAGE)
    turns = pictured[np.flatnonzero(np.diff(pages[pictured], prepend=ANY_PAGE))]
    edges = [0, *turns[1:].tolist(), len(ranking)]
    run_pages = pages[turns].tolist() or [ANY_PAGE]
    return shown[ranking], [
        (edges[n], edges[n + 1] - edges[n], it) for n, it in enumerate(run_pages)
    ]

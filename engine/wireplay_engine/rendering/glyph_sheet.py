"""Glyphs, rasterised on demand for the size that they have on the screen, and packed in a sheet."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.shelves import Shelves
from wireplay_engine.rendering.typesetting.face import Decoders, Face, Pixels
from wireplay_engine.rendering.typesetting.layout import ALIGNMENT, Placed, TextLayout
from wireplay_engine.rendering.typesetting.markup import InlinePicture
from wireplay_engine.world.values import Color

_FIRST_SIDE, _LARGEST_SIDE = 1024, 4096
_BORDER = 2
_SIZE_STEP = 1.15  # text that grows or is zoomed shares a raster between two steps
_SMALLEST_RASTER, _LARGEST_RASTER = 6, 640
_MOST_GLYPHS_KEPT = 250_000
_PICTURE_RISE = 0.85  # of an inline picture's height, above the baseline
_WHITE = Color()


class Letters(NamedTuple):
    """A layout around its position, in fractions of the text size.

    `boxes` has a row for each glyph: left, top, width and height, and then the same in the sheet.
    `indices` are their characters'. `is_crisp` is None if none is. `colors` is None if all have
    the text's colour; otherwise those have NaN.
    """

    boxes: Array
    indices: Array
    is_crisp: Array | None
    colors: Array | None
    pictures: list[tuple[InlinePicture, int, tuple[float, float, float, float]]]


class _Entry(NamedTuple):
    box: tuple[float, float, float, float]
    source: tuple[int, int, int, int]
    keeps_its_colors: bool


class GlyphSheet:
    """Once `is_full` is set, `clear` it, which raises `version`, and ask for everything again.

    `unwritten` lists the corner and the pixels of each glyph that its texture has yet to get.
    """

    def __init__(self, decoders: Decoders) -> None:
        self._decoders = decoders
        self.side, self.version = _FIRST_SIDE // 2, 0
        self.clear()

    def clear(self) -> None:
        self.side, self.is_full = min(_LARGEST_SIDE, self.side * 2), False
        self.version += 1
        self.unwritten: list[tuple[int, int, Pixels]] = []
        self._shelves = Shelves(self.side, self.side)
        self._entries: dict[tuple[Face, int, int], _Entry | None] = {}
        self._letters: dict[tuple[object, ...], Letters] = {}
        self._kept = 0

    def letters(
        self, layout: TextLayout, align: str, vertical_align: str, pixels: float, pixel_art: bool
    ) -> Letters:
        """`pixels` is the text's size on the screen."""
        key = (
            layout,
            ALIGNMENT[align],
            ALIGNMENT[vertical_align],
            raster_height(pixels),
            pixel_art,
        )
        if key not in self._letters:
            if self._kept > _MOST_GLYPHS_KEPT:
                self._letters, self._kept = {}, 0
            self._kept += len(layout.text) + 8
            self._letters[key] = self._place(*key)
        return self._letters[key]

    def _place(
        self, layout: TextLayout, across: float, down: float, height: int, pixel_art: bool
    ) -> Letters:
        rows, colors, pictures = [], [], []
        top, grid = -down * layout.extent(1.0).y, layout.face.pixel if pixel_art else 0.0
        for line, baseline in layout.baselines():
            left, baseline = _snapped(-across * line.width, grid), _snapped(top + baseline, grid)
            for each in line.placed():
                x, y, scale = left + each.x, baseline + each.y, each.style.scale
                if picture := each.style.picture:
                    box = x, y - _snapped(_PICTURE_RISE * scale, grid), each.advance, scale
                    pictures.append((picture, each.character, box))
                elif each.face and (entry := self._entry(each.face, each, height, pixel_art)):
                    square = each.face.pixel * scale if pixel_art else 0.0
                    dx, dy, width, tall = entry.box
                    x, y = _snapped(x, square) + dx * scale, _snapped(y, square) + dy * scale
                    rows.append(
                        (x, y, width * scale, tall * scale, *entry.source, each.character, square)
                    )
                    colors.append(_WHITE if entry.keeps_its_colors else each.style.color)
        table = np.array(rows, np.float32).reshape(-1, 10)
        own = (
            np.array([it or (math.nan,) * 4 for it in colors], np.float32) if any(colors) else None
        )
        is_crisp = table[:, 9] > 0
        return Letters(
            table[:, :8], table[:, 8], is_crisp if is_crisp.any() else None, own, pictures
        )

    def _entry(self, face: Face, placed: Placed, height: int, pixel_art: bool) -> _Entry | None:
        if placed.style.scale != 1:
            height = _stepped(height * placed.style.scale)
        key = (face, placed.glyph, face.detail(height, pixel_art))
        if key not in self._entries:
            self._entries[key] = None  # also if it raises
            self._entries[key] = self._add(*key)
        return self._entries[key]

    def _add(self, face: Face, glyph: int, height: int) -> _Entry | None:
        if (bitmap := face.bitmap(glyph, height, self._decoders)) is None:
            return None
        tall, width = bitmap.pixels.shape[:2]
        corner = self._shelves.place(width + 2 * _BORDER, tall + 2 * _BORDER)
        if corner is None:
            self.is_full |= max(width, tall) + 2 * _BORDER <= _LARGEST_SIDE
            return None
        padded = np.zeros((tall + 2 * _BORDER, width + 2 * _BORDER, 4), np.uint8)
        padded[_BORDER:-_BORDER, _BORDER:-_BORDER] = bitmap.pixels
        self.unwritten.append((*corner, padded))
        em = bitmap.pixels_per_em
        box = (bitmap.left - 1) / em, (bitmap.top - 1) / em, (width + 2) / em, (tall + 2) / em
        source = corner[0] + 1, corner[1] + 1, width + 2, tall + 2
        return _Entry(box, source, bitmap.keeps_its_colors)


def raster_height(pixels: float) -> int:
    """Small text is rasterised at about twice its size, so it is sharp between pixels too."""
    return _stepped(pixels * (2.0 if pixels < 80 else 1.3))


def _stepped(height: float) -> int:
    wanted = min(_LARGEST_RASTER, max(_SMALLEST_RASTER, height))
    return round(_SIZE_STEP ** math.ceil(math.log(wanted, _SIZE_STEP)))


def _snapped(length: float, step: float) -> float:
    return math.floor(length / step + 0.501) * step if step else length

"""Letters, rasterised on demand for the size that they have on the screen."""

from __future__ import annotations

import math

import numpy as np
import raylib as rl
from raylib import ffi

from wireplay_engine.platform.atlas import Shelves
from wireplay_engine.platform.gpu import Texture
from wireplay_engine.rendering.batch import TextDraw
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.font import bundled_font
from wireplay_engine.rendering.text_metrics import ALIGNMENT, LINE_HEIGHT, LONGEST_TEXT, wrap_text

_FIRST_SIDE, _LARGEST_SIDE = 1024, 4096
_BORDER = 2
_SIZE_STEP = 1.15  # text that grows or is zoomed shares a raster between two steps
_SMALLEST_RASTER, _LARGEST_RASTER = 6, 640
_MOST_LAYOUTS = 4096


class Glyphs:
    """A texture of letters. Once `full` is set, `clear` it and lay the frame's text out again."""

    def __init__(self) -> None:
        self.texture: Texture | None = None
        self.full = False
        self._side = _FIRST_SIDE
        self._shelves = Shelves(self._side, self._side)
        self._glyphs: dict[tuple[str, bool, int], tuple[float, ...] | None] = {}
        self._layouts: dict[tuple[object, ...], Array] = {}

    def lay_out(self, draw: TextDraw, pixels_per_unit: float) -> Array:
        """A row for each letter: its box around the text's position, then its box in `texture`."""
        raster = _raster_height(draw.size * pixels_per_unit)
        wrap = draw.wrap_width / draw.size
        key = (draw.text[:LONGEST_TEXT], draw.bold, wrap, draw.align, draw.vertical_align, raster)
        if key not in self._layouts:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            self._layouts[key] = self._lay_out(draw, raster)
        letters = self._layouts[key].copy()
        letters[:, :4] *= draw.size
        return letters

    def clear(self) -> None:
        self.close()
        self.full, self._side = False, min(_LARGEST_SIDE, self._side * 2)
        self._shelves = Shelves(self._side, self._side)
        self._glyphs.clear()
        self._layouts.clear()

    def close(self) -> None:
        if self.texture is not None:
            self.texture.close()
        self.texture = None

    def _lay_out(self, draw: TextDraw, raster: int) -> Array:
        font = bundled_font(draw.bold)
        lines = wrap_text(draw.text, draw.size, draw.bold, draw.wrap_width)
        top = -ALIGNMENT[draw.vertical_align] * len(lines) * LINE_HEIGHT
        baseline = top + (LINE_HEIGHT + font.ascent - font.descent) / 2
        letters = []
        for line in lines:
            x = -ALIGNMENT[draw.align] * font.width(line)
            for letter in font.printable(line):
                key = (letter, draw.bold, raster)
                if key not in self._glyphs:
                    self._glyphs[key] = None if letter.isspace() else self._rasterise(*key)
                if glyph := self._glyphs[key]:
                    letters.append((x + glyph[0], baseline + glyph[1], *glyph[2:]))
                x += font.advances[letter]
            baseline += LINE_HEIGHT
        return np.array(letters, np.float32).reshape(-1, 8)

    def _rasterise(self, letter: str, bold: bool, raster: int) -> tuple[float, ...] | None:
        font, count = bundled_font(bold), ffi.new("int*")
        code = ffi.new("int*", ord(letter))
        glyph = rl.LoadFontData(font.data, len(font.data), raster, code, 1, rl.FONT_DEFAULT, count)
        if glyph == ffi.NULL:
            return None
        try:
            if not count[0] or glyph.image.data == ffi.NULL:
                return None
            width, height = glyph.image.width, glyph.image.height
            pixels = np.zeros((height + 2 * _BORDER, width + 2 * _BORDER), np.uint8)
            ink = np.frombuffer(ffi.buffer(glyph.image.data, width * height), np.uint8)
            pixels[_BORDER:-_BORDER, _BORDER:-_BORDER] = ink.reshape(height, width)
            left, top = glyph.offsetX, glyph.offsetY
        finally:
            rl.UnloadFontData(glyph, count[0])
        corner = self._shelves.place(pixels.shape[1], pixels.shape[0])
        if corner is None:
            self.full = True
            return None
        if self.texture is None:
            gray = rl.PIXELFORMAT_UNCOMPRESSED_GRAYSCALE
            self.texture = Texture(self._side, self._side, gray, smooth=True)
        self.texture.write(*corner, pixels)
        # raylib's size is from ascent to descent, and it measures down from the whole-pixel ascent.
        em = raster / (font.ascent + font.descent)
        box = (left - 1, top - int(font.ascent * em) - 1, width + 2, height + 2)
        return (*(part / em for part in box), corner[0] + 1, corner[1] + 1, width + 2, height + 2)


def _raster_height(pixels: float) -> int:
    """Small text is rasterised at about twice its size, so it is sharp between pixels too."""
    wanted = min(_LARGEST_RASTER, max(_SMALLEST_RASTER, pixels * (2.0 if pixels < 80 else 1.3)))
    return round(_SIZE_STEP ** math.ceil(math.log(wanted, _SIZE_STEP)))

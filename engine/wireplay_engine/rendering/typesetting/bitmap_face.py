"""A font whose letters are cut from pictures."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.png import png_size, require_intact
from wireplay_engine.rendering.typesetting.bmfont import read_description
from wireplay_engine.rendering.typesetting.face import (
    Bitmap,
    Decoders,
    Face,
    Glyph,
    Pixels,
    premultiplied,
    white,
)

_PACKED_LANES = {1: 2, 2: 1, 4: 0, 8: 3}  # BMFont numbers blue, green, red and alpha


class BitmapFace(Face):
    """`read_page` gives the bytes of a file that the description names. Raises AssetError."""

    def __init__(self, data: bytes, name: str, bold: bool, read_page: Callable[[str], bytes]):
        self._font = font = read_description(data, name)
        self._thickening = int(bold)
        self._files = {page: read_page(file) for page, file in font.pages.items()}
        self._pages: dict[int, Pixels] = {}
        for page, png in self._files.items():
            require_intact(png, font.pages[page])
        for code, cell in font.cells.items():
            width, height = png_size(self._files[cell.page]) or (0, 0)
            if min(cell[:4]) < 0 or cell.x + cell.width > width or cell.y + cell.height > height:
                file = font.pages[cell.page]
                raise AssetError(f'"{name}": the character {code} lies outside "{file}"')
        self.ascent, self.line_height = font.base / font.size, font.line_height / font.size
        self.descent = self.line_height - self.ascent

    @property
    def pixel(self) -> float:
        return 1 / self._font.size

    def detail(self, wanted: int, pixel_art: bool) -> int:
        return 0

    def has(self, character: str) -> bool:
        return ord(character) in self._font.cells

    def shape(self, text: str, run: range, line: range, is_rtl: bool) -> list[Glyph]:
        font = self._font
        shown = [(ord(text[at]), at) for at in run if self.has(text[at])]
        shown = shown[::-1] if is_rtl else shown
        glyphs = []
        for (code, at), (following, _) in zip(shown, [*shown[1:], (0, 0)], strict=False):
            advance = font.cells[code].advance + font.kerning.get((code, following), 0)
            glyphs.append(Glyph(code, at, (advance + self._thickening) / font.size))
        return glyphs

    def bitmap(self, glyph: int, height: int, decoders: Decoders) -> Bitmap | None:
        font, cell = self._font, self._font.cells[glyph]
        if not (cell.width and cell.height):
            return None
        page = self._page(cell.page, decoders)
        pixels = page[cell.y : cell.y + cell.height, cell.x : cell.x + cell.width]
        if font.is_packed and cell.channels in _PACKED_LANES:
            pixels = white(pixels[..., _PACKED_LANES[cell.channels]])
        if self._thickening:
            sides = [np.pad(pixels, [(0, 0), side, (0, 0)]) for side in ((0, 1), (1, 0))]
            pixels = np.maximum(*sides)
        return Bitmap(pixels, cell.left, cell.top - font.base, font.size)

    def _page(self, number: int, decoders: Decoders) -> Pixels:
        if number not in self._pages:
            page = decoders.png(self._files[number], self._font.pages[number])
            if not self._font.is_packed:
                page = premultiplied(page)
                if page[..., 3].min() == 255:  # white letters on black
                    page = white(page[..., :3].max(axis=2))
            self._pages[number] = page
        return self._pages[number]

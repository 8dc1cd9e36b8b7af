"""The glyph sheet's texture, and the decoders that raylib has for its letters."""

from __future__ import annotations

import numpy as np
import raylib as rl
from raylib import ffi

from wireplay_engine.platform.atlas import decode_png
from wireplay_engine.platform.gpu import Texture
from wireplay_engine.rendering.glyph_sheet import GlyphSheet
from wireplay_engine.rendering.typesetting.face import Pixels


class Glyphs:
    """Shared by all the scenes that one renderer draws."""

    def __init__(self) -> None:
        self.sheet = GlyphSheet(self)
        self._texture: Texture | None = None

    def texture(self) -> Texture | None:
        """With every glyph that the sheet has been given."""
        sheet = self.sheet
        if self._texture and self._texture.width != sheet.side:
            self.close()
        for left, top, pixels in sheet.unwritten:
            if self._texture is None:
                layout = rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8
                self._texture = Texture(sheet.side, sheet.side, layout, smooth=True)
            self._texture.write(left, top, pixels)
        sheet.unwritten.clear()
        return self._texture

    def close(self) -> None:
        if self._texture is not None:
            self._texture.close()
        self._texture = None

    def png(self, data: bytes, name: str) -> Pixels:
        return decode_png(data, name)

    def letter(self, font: bytes, code: int, height: int) -> tuple[Pixels, int, int] | None:
        count, codes = ffi.new("int*"), ffi.new("int*", code)
        glyph = rl.LoadFontData(font, len(font), height, codes, 1, rl.FONT_DEFAULT, count)
        if glyph == ffi.NULL:
            return None
        try:
            if not count[0] or glyph.image.data == ffi.NULL:
                return None
            rows, columns = glyph.image.height, glyph.image.width
            ink = np.frombuffer(ffi.buffer(glyph.image.data, rows * columns)[:], np.uint8)
            return ink.reshape(rows, columns), glyph.offsetX, glyph.offsetY
        finally:
            rl.UnloadFontData(glyph, count[0])

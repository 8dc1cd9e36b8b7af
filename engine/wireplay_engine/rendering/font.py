"""The bundled font's measurements, read from its TrueType tables with no window."""

from __future__ import annotations

import struct
from functools import cache
from pathlib import Path

REPLACEMENT = "\ufffd"
_UNICODE_MAP = (3, 1)


class Font:
    """All lengths are fractions of the text size."""

    def __init__(self, file: Path) -> None:
        self.data = file.read_bytes()
        tables = {
            self.data[at : at + 4]: self._read("I", at + 8)[0]
            for at in range(12, 12 + 16 * self._read("H", 4)[0], 16)
        }
        (units,) = self._read("H", tables[b"head"] + 18)
        ascent, descent = self._read("hh", tables[b"hhea"] + 4)
        self.ascent, self.descent = ascent / units, -descent / units
        (count,) = self._read("H", tables[b"hhea"] + 34)
        widths = self._read(f"{2 * count}H", tables[b"hmtx"])[::2]
        self.advances = {
            chr(code): widths[min(glyph, count - 1)] / units
            for code, glyph in self._glyphs(tables[b"cmap"]).items()
            if glyph and code >= ord(" ")
        }

    def printable(self, line: str) -> str:
        """The line with tabs as spaces, and a replacement for each character that is missing."""
        line = line.replace("\t", "    ")
        return "".join([each if each in self.advances else REPLACEMENT for each in line])

    def width(self, line: str) -> float:
        return sum(map(self.advances.__getitem__, self.printable(line)), 0.0)

    def _read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(f">{layout}", self.data, offset)

    def _glyphs(self, cmap: int) -> dict[int, int]:
        maps = [self._read("HHI", cmap + 4 + 8 * n) for n in range(self._read("H", cmap + 2)[0])]
        start = cmap + next(each[2] for each in maps if each[:2] == _UNICODE_MAP)
        (stride,) = self._read("H", start + 6)
        glyphs = {}
        for at in range(start + 16, start + 16 + stride, 2):
            (last,) = self._read("H", at - 2)
            first, delta, jump = (self._read("H", at + n * stride)[0] for n in (1, 2, 3))
            for code in range(first, min(last, 0xFFFE) + 1):
                listed = at + 3 * stride + jump + 2 * (code - first)
                glyph = self._read("H", listed)[0] if jump else code
                glyphs[code] = glyph and (glyph + delta) & 0xFFFF
        return glyphs


@cache
def bundled_font(bold: bool) -> Font:
    return Font(Path(__file__).parent / "fonts" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf")

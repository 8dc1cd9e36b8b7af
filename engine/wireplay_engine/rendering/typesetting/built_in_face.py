"""Roboto with one glyph for each character, so a game that names no font never loads HarfBuzz."""

from __future__ import annotations

import struct
from functools import cache
from pathlib import Path

from wireplay_engine.rendering.typesetting.face import Bitmap, Decoders, Face, Glyph, white

REPLACEMENT = "\ufffd"
_SPACES_IN_A_TAB = 4
_UNICODE_MAP = (3, 1)


class BuiltInFace(Face):
    """A glyph's id is its character's code. What it lacks shows as a replacement mark."""

    line_height = 1.2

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
        self.advances["\t"] = _SPACES_IN_A_TAB * self.advances[" "]

    def has(self, character: str) -> bool:
        return character in self.advances

    def shape(self, text: str, run: range, line: range, is_rtl: bool) -> list[Glyph]:
        advances = self.advances
        shown = [each if each in advances else REPLACEMENT for each in text[run.start : run.stop]]
        glyphs = [Glyph(ord(each), at, advances[each]) for at, each in zip(run, shown, strict=True)]
        return glyphs[::-1] if is_rtl else glyphs

    def bitmap(self, glyph: int, height: int, decoders: Decoders) -> Bitmap | None:
        drawn = None if chr(glyph).isspace() else decoders.letter(self.data, glyph, height)
        if drawn is None:
            return None
        coverage, left, top = drawn
        em = height / (self.ascent + self.descent)
        return Bitmap(white(coverage), left, top - int(self.ascent * em), em)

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


def built_in_file(bold: bool) -> Path:
    return Path(__file__).parent.parent / "fonts" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf"


@cache
def built_in_face(bold: bool) -> BuiltInFace:
    return BuiltInFace(built_in_file(bold))

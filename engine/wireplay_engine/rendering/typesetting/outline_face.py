"""TrueType and OpenType fonts, shaped and drawn by HarfBuzz."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import uharfbuzz as hb

from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.typesetting.face import (
    Bitmap,
    Decoders,
    Face,
    Glyph,
    Pixels,
    premultiplied,
    white,
)

_REGULAR, _BOLD, _LIGHTEST_BOLD = 400.0, 700.0, 600.0
_THICKENING = 0.02
_CONTEXT = 5  # characters on each side of a run; HarfBuzz looks no further
_EM_IN_HEIGHT = 0.85
_WIDEST_GLYPH = 8  # in ems; a damaged font may claim anything
_ROUND_LETTERS = "OSacegs0238&@"
_FINEST_PIXEL_FONT = 64  # squares in an em
_GRID_TOLERANCE = 0.2
_DRAWING_TABLES = {b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"}


class OutlineFace(Face):
    """Of a collection it takes the first font. Raises AssetError."""

    def __init__(self, data: bytes, name: str, bold: bool) -> None:
        if data[:4] in (b"wOFF", b"wOF2"):
            raise AssetError(f'"{name}" is a web font; use its TTF or OTF file')
        face = hb.Face(hb.Blob(data))
        if not face.glyph_count:
            raise AssetError(f'"{name}" is not a TTF, OTF or BMFont (.fnt) file')
        if not len(face.unicodes) or _DRAWING_TABLES.isdisjoint(_whole_tables(data)):
            raise AssetError(f'the font "{name}" is damaged or cut short')
        self._name, self._face, self._font, self._units = name, face, hb.Font(face), face.upem
        self._has_layers = face.has_color_layers or face.has_color_paint
        self.is_emoji = (self._has_layers or face.has_color_png) and not self.has("a")
        if face.has_var_data:  # its default may be any weight, often the thinnest
            self._font.set_variations({"wght": _BOLD if bold else _REGULAR})
        is_light = self._font.get_style_value(hb.StyleTag.WEIGHT) < _LIGHTEST_BOLD
        self._is_doubled = False
        if bold and is_light and not self.is_emoji:
            self._is_doubled = bool(self.pixel)
            if not self._is_doubled:
                self._font.synthetic_bold = _THICKENING
        ascent, descent, gap = self._font.get_font_extents("ltr")
        self.ascent, self.descent = ascent / self._units, -descent / self._units
        self.line_height = max(1.0, (ascent - descent + gap) / self._units)

    @cached_property
    def pixel(self) -> float:
        """A pixel font is told by its round letters: they are made of upright edges on a grid."""
        codes = [ord(it) for it in _ROUND_LETTERS if self.has(it)]
        outline = _Outline()
        for code in codes or sorted(self._face.unicodes)[-len(_ROUND_LETTERS) :]:
            self._font.draw_glyph_with_pen(self._font.get_nominal_glyph(code), outline)
        if not outline.is_upright or not outline.levels:
            return 0.0
        levels = np.array(sorted(outline.levels | {0.0}))
        gaps = np.diff(levels)
        gaps = gaps[gaps >= self._units / _FINEST_PIXEL_FONT]
        if not len(gaps):
            return 0.0
        # Coordinates are whole units, so the longest distance gives the side most exactly.
        side = np.ptp(levels) / round(np.ptp(levels) / gaps.min())
        is_grid = np.abs(levels / side - np.round(levels / side)).max() < _GRID_TOLERANCE
        count = float(self._units / side)
        return 1 / (round(count) if abs(count - round(count)) < 0.05 else count) if is_grid else 0.0

    def has(self, character: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(character)))

    def shape(self, text: str, run: range, line: range, is_rtl: bool) -> list[Glyph]:
        first, buffer = max(line.start, run.start - _CONTEXT), hb.Buffer()
        codes = list(map(ord, text[first : min(line.stop, run.stop + _CONTEXT)]))
        buffer.add_codepoints(codes, run.start - first, len(run))
        buffer.direction = "rtl" if is_rtl else "ltr"
        buffer.language = "und"  # or the machine's locale would choose, and replays would differ
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        units, extra = self._units, self.pixel if self._is_doubled else 0.0
        return [
            Glyph(
                info.codepoint,
                info.cluster + first,
                at.x_advance / units + (extra if at.x_advance else 0.0),
                at.x_offset / units,
                -at.y_offset / units,
            )
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]

    def bitmap(self, glyph: int, height: int, decoders: Decoders) -> Bitmap | None:
        box = self._font.get_glyph_extents(glyph)
        if not box or not 0 < max(abs(box.width), abs(box.height)) <= _WIDEST_GLYPH * self._units:
            return None
        em = height * _EM_IN_HEIGHT if height else 1 / self.pixel
        if self._face.has_color_png and (png := self._font.get_glyph_color_png(glyph).data):
            return self._shrunk(premultiplied(decoders.png(png, self._name)), box, em)
        is_colored = self._has_layers and bool(
            self._face.glyph_has_color_paint(glyph) or self._face.get_glyph_color_layers(glyph)
        )
        image = self._painted(glyph, box, em) if is_colored else self._drawn(glyph, em)
        if image is None or not (image.extents.width and image.extents.height):
            return None
        left, top, width, count, stride = image.extents
        rows = np.frombuffer(image.buffer, np.uint8).reshape(count, stride)
        if is_colored:
            colors = rows[:, : 4 * width].reshape(count, width, 4)[..., [2, 1, 0, 3]]
            return Bitmap(colors, left, top, em, keeps_its_colors=True)
        coverage = rows[:, :width] if height else (rows[:, :width] >= 128) * 255
        return Bitmap(white(coverage), left, top, em)

    def _drawn(self, glyph: int, em: float) -> Any:
        raster, scale = hb.RasterDraw(), em / self._units
        for shift in (0.0, em * self.pixel) if self._is_doubled else (0.0,):
            raster.transform = (scale, 0, 0, -scale, shift, 0)
            raster.draw_glyph(self._font, glyph)
        return raster.render()

    def _painted(self, glyph: int, box: Any, em: float) -> Any:
        raster, scale = hb.RasterPaint(), em / self._units
        raster.transform = (scale, 0, 0, -scale, 0, 0)
        raster.foreground = hb.Color(255, 255, 255, 255)
        raster.set_glyph_extents(box)
        raster.paint_glyph(self._font, glyph)
        return raster.render()

    def _shrunk(self, pixels: Pixels, box: Any, em: float) -> Bitmap:
        """Averages squares of pixels, as the GPU would skip most of a large picture's."""
        own_em = pixels.shape[0] / max(1, abs(box.height)) * self._units
        step = max(1, round(own_em / em))
        padded = np.pad(
            pixels, [(0, -pixels.shape[0] % step), (0, -pixels.shape[1] % step), (0, 0)]
        )
        squares = padded.reshape(padded.shape[0] // step, step, -1, step, 4)
        scale = own_em / step / self._units
        small = squares.mean(axis=(1, 3)).round().astype(np.uint8)
        return Bitmap(small, box.x_bearing * scale, -box.y_bearing * scale, own_em / step, True)


class _Outline:
    """A pen that notes the heights of corners, and whether every edge is level or upright."""

    def __init__(self) -> None:
        self.levels: set[float] = set()
        self.is_upright = True
        self._contour: list[tuple[float, float]] = []

    def moveTo(self, point: tuple[float, float]) -> None:
        self._contour = [point]

    def lineTo(self, point: tuple[float, float]) -> None:
        self._contour.append(point)

    def curveTo(self, *points: object) -> None:
        self.is_upright = False

    qCurveTo = curveTo

    def closePath(self) -> None:
        self.levels.update(y for _, y in self._contour)
        self.is_upright &= all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(self._contour))


def _whole_tables(data: bytes) -> list[bytes]:
    """Their tags, or none if the file is cut short. HarfBuzz would read what is left of one."""

    def number(at: int, size: int = 4) -> int:
        return int.from_bytes(data[at : at + size])

    start = number(12) if data[:4] == b"ttcf" else 0
    entries = range(start + 12, start + 12 + 16 * number(start + 4, 2), 16)
    is_cut = any(number(at + 8) + number(at + 12) > len(data) for at in entries)
    return [] if is_cut else [data[at : at + 4] for at in entries]


@cache
def script_of(character: str) -> str | None:
    """None for what every script shares, such as spaces and digits."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    return buffer.script or None

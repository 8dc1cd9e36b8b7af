"""The size of text and where it wraps. The same with a window and without."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from wireplay_engine.rendering.font import Font, bundled_font
from wireplay_engine.values import Vec2

LINE_HEIGHT = 1.2  # times the text size
LONGEST_TEXT = 50_000  # characters; the rest is left out
ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5, "bottom": 1.0}

_WORD = re.compile(r" *[^ ]+| +")
_ROUNDING = 1e-9  # text that is wrapped to its own measured width must still fit


def measure_text(text: str, size: float, bold: bool = False, wrap_width: float = 0.0) -> Vec2:
    """The width and height of text. Empty text is one line high."""
    return _measure(text[:LONGEST_TEXT], size, bold, wrap_width)


@lru_cache(maxsize=1024)
def _measure(text: str, size: float, bold: bool, wrap_width: float) -> Vec2:
    font, lines = bundled_font(bold), wrap_text(text, size, bold, wrap_width)
    return Vec2(max(map(font.width, lines)) * size, len(lines) * size * LINE_HEIGHT)


def wrap_text(text: str, size: float, bold: bool = False, wrap_width: float = 0.0) -> list[str]:
    """Its lines, broken at newlines and, unless `wrap_width` is zero, to fit that width."""
    paragraphs = unicodedata.normalize("NFC", text[:LONGEST_TEXT]).replace("\r", "").split("\n")
    if not (wrap_width > 0 and size > 0):
        return paragraphs
    font, room = bundled_font(bold), wrap_width / size + _ROUNDING
    return [line for paragraph in paragraphs for line in _wrap(paragraph, font, room)]


def _wrap(paragraph: str, font: Font, room: float) -> list[str]:
    lines, used = [""], 0.0
    for word in _WORD.findall(paragraph):
        if used + font.width(word) > room:
            word = word.lstrip(" ")
            if word and lines[-1]:
                lines.append("")
                used = 0.0
        for piece in word if font.width(word) > room else (word,):
            width = font.width(piece)
            if used + width > room and lines[-1]:
                lines.append("")
                used = 0.0
            lines[-1] += piece
            used += width
    return lines

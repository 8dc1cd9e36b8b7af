"""What typesetting asks of a font. Every length is a fraction of the text size."""

from __future__ import annotations

import unicodedata
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


class Glyph(NamedTuple):
    """`cluster` is the index of the first character that it stands for. y grows downwards."""

    id: int
    cluster: int
    advance: float
    x: float = 0.0
    y: float = 0.0


class Bitmap(NamedTuple):
    """Premultiplied RGBA rows. `left` and `top` are in pixels, from the pen on the baseline."""

    pixels: Pixels
    left: float
    top: float
    pixels_per_em: float
    keeps_its_colors: bool = False


class Decoders(Protocol):
    """What drawing letters needs of the platform."""

    def png(self, data: bytes, name: str) -> Pixels:
        """RGBA rows, not premultiplied. Raises AssetError."""

    def letter(self, font: bytes, code: int, height: int) -> tuple[Pixels, int, int] | None:
        """Rows of coverage, and their offset from the left and from the whole-pixel ascent."""


class Face(ABC):
    """One font in one weight."""

    ascent: float
    descent: float
    line_height: float
    is_emoji = False

    @property
    def pixel(self) -> float:
        """The side of one square of a pixel font, or else zero."""
        return 0.0

    def detail(self, wanted: int, pixel_art: bool) -> int:
        """The height to ask `bitmap` for. Zero is the font's own pixels."""
        return 0 if pixel_art and self.pixel else wanted

    @abstractmethod
    def has(self, character: str) -> bool: ...

    @abstractmethod
    def shape(self, text: str, run: range, line: range, is_rtl: bool) -> list[Glyph]:
        """The glyphs of a run of `text`, from left to right. The rest of its line is context."""

    @abstractmethod
    def bitmap(self, glyph: int, height: int, decoders: Decoders) -> Bitmap | None: ...


def is_invisible(character: str) -> bool:
    """Joiners, direction marks and variation selectors, which a font need not have."""
    is_selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    return is_selector or unicodedata.category(character) == "Cf"


def white(coverage: NDArray[Any]) -> Pixels:
    return np.repeat(coverage.astype(np.uint8)[:, :, None], 4, axis=2)


def premultiplied(pixels: Pixels) -> Pixels:
    result = pixels.copy()
    for channel in range(3):  # one at a time, as a picture may be huge
        result[..., channel] = pixels[..., channel] * pixels[..., 3].astype(np.uint16) // 255
    return result

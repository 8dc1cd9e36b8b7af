"""The small immutable values that components and graphs share."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

RADIANS_PER_DEGREE = math.pi / 180
_new = tuple.__new__  # twice as fast as calling the class


class Vec2(NamedTuple):
    """A point or a direction. x grows to the right and y downwards."""

    x: float = 0.0
    y: float = 0.0

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Vec2 cannot be changed; assign a new one: position += Vec2(1, 0)")

    def __add__(self, other: tuple[float, float]) -> Vec2:  # type: ignore[override]
        return _new(Vec2, (self.x + other[0], self.y + other[1]))

    def __sub__(self, other: tuple[float, float]) -> Vec2:
        return _new(Vec2, (self.x - other[0], self.y - other[1]))

    def __mul__(self, factor: float | tuple[float, float]) -> Vec2:  # type: ignore[override]
        if isinstance(factor, tuple):
            return _new(Vec2, (self.x * factor[0], self.y * factor[1]))
        return _new(Vec2, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return _new(Vec2, (self.x * factor, self.y * factor))

    def __truediv__(self, divisor: float) -> Vec2:
        return _new(Vec2, (self.x / divisor, self.y / divisor))

    def __neg__(self) -> Vec2:
        return _new(Vec2, (-self.x, -self.y))

    @property
    def length(self) -> float:
        x, y = self.x, self.y
        return math.sqrt(x * x + y * y)

    @property
    def angle(self) -> float:
        """Degrees clockwise from the x axis."""
        return math.atan2(self.y, self.x) / RADIANS_PER_DEGREE

    def normalized(self) -> Vec2:
        """The same direction with length one. Zero stays zero."""
        x, y = self.x, self.y
        length = math.sqrt(x * x + y * y)
        return _new(Vec2, (x / length, y / length)) if length else Vec2(0.0, 0.0)

    def dot(self, other: Vec2) -> float:
        return self.x * other.x + self.y * other.y

    def rotated(self, degrees: float) -> Vec2:
        if not degrees:
            return self
        radians = degrees * RADIANS_PER_DEGREE
        cosine, sine = math.cos(radians), math.sin(radians)
        return _new(Vec2, (self.x * cosine - self.y * sine, self.x * sine + self.y * cosine))


_HEX_COLOR = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_NAMED_COLORS = {
    "white": "#ffffff",
    "black": "#000000",
    "gray": "#808080",
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0000ff",
    "yellow": "#ffff00",
    "cyan": "#00ffff",
    "magenta": "#ff00ff",
    "orange": "#ffa500",
    "transparent": "#00000000",
}


class Color(NamedTuple):
    """Red, green, blue and opacity, each from 0 to 1."""

    r: float = 1.0
    g: float = 1.0
    b: float = 1.0
    a: float = 1.0

    @staticmethod
    def parse(text: str) -> Color:
        """Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa` or a common name such as `red`."""
        match = _HEX_COLOR.fullmatch(_NAMED_COLORS.get(text.lower(), text))
        if match is None:
            names = ", ".join(_NAMED_COLORS)
            raise ValueError(f'"{text}" is not a colour; write it like "#ff8800", or use {names}')
        digits = match[1] if len(match[1]) > 4 else "".join(digit * 2 for digit in match[1])
        return Color(*(byte / 255 for byte in bytes.fromhex(digits)))

    def to_bytes(self) -> tuple[int, int, int, int]:
        r, g, b, a = (round(min(1.0, part) * 255) if part > 0 else 0 for part in self)
        return r, g, b, a

    def to_hex(self) -> str:
        return "#" + bytes(self.to_bytes()).hex().removesuffix("ff")


class AssetPath(str):
    """The path of a file in the project, with forward slashes. Subclasses say which kind."""

    __slots__ = ()


class Image(AssetPath):
    """The path of a picture."""

    __slots__ = ()


class Sound(AssetPath):
    """The path of a sound or a piece of music."""

    __slots__ = ()


class Font(AssetPath):
    """The path of a TTF, OTF or BMFont file."""

    __slots__ = ()


class Prefab(AssetPath):
    """The path of a `.prefab` file."""

    __slots__ = ()

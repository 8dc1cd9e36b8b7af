"""All that drawing asks of a graphics library. `platform/gpu.py` gives it with raylib."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Protocol

from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.typesetting.face import Pixels

# Left, bottom, width and height in pixels. As in all of OpenGL, rows count from the bottom.
Area = tuple[int, int, int, int]
# Four bytes that are blended when sampled, or one or four floats that are not.
Format = Literal["color", "float", "four floats"]
# Colours are premultiplied. "unshadowed" adds as far as alpha leaves room, and then zeroes alpha.
Blend = Literal["over", "replace", "add", "unshadowed"]


class Texture(Protocol):
    width: int
    height: int
    has_mipmaps: bool

    def write(self, left: int, top: int, pixels: Array) -> None: ...
    def make_mipmaps(self) -> None: ...
    def close(self) -> None: ...


class Program(Protocol):
    def use(self, blend: Blend, **uniforms: Sequence[float]) -> None:
        """Each uniform has two floats or four."""

    def close(self) -> None: ...


class Gpu(Protocol):
    def texture(self, width: int, height: int, kind: Format = "color") -> Texture: ...

    def program(self, vertex: str, fragment: str, samplers: Sequence[str]) -> Program:
        """Of GLSL with no `#version`. The nth sampler reads unit n.

        Raises RuntimeError, with the driver's words, if that refuses it.
        """

    def aim(self, target: Texture | None, area: Area) -> None:
        """Says where to draw from now on. None is where the frame is wanted."""

    def clip(self, area: Area | None) -> None: ...
    def clear(self, color: tuple[int, ...]) -> None: ...

    def bind(self, first_unit: int, *textures: Texture | None) -> None:
        """Making or writing a texture may undo what is bound to unit 0."""

    def draw(self, first: int, count: int) -> None:
        """Triangles, whose vertices have nothing but their numbers."""

    def png(self, data: bytes, name: str, premultiplies: bool = False) -> Pixels: ...
    def letter(self, font: bytes, code: int, height: int) -> tuple[Pixels, int, int] | None: ...

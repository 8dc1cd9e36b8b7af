"""Textures, and the program that draws quads from them."""

from __future__ import annotations

from typing import Any

import numpy as np
import raylib as rl
from raylib import defines, ffi

from wireplay_engine.platform import shaders
from wireplay_engine.platform.quads import (
    ANY_PAGE,
    BOX,
    PLANES,
    SOURCE,
    STYLE,
    TEXTURE_WIDTH,
    Quads,
    draw_order,
    rows_for,
)
from wireplay_engine.rendering.drawable import Array

_SAMPLERS = (
    *("pictures", "glyphs", "corners", "sequence"),
    *("places", "boxes", "colors", "sources", "accents", "styles"),
)


class Texture:
    def __init__(self, width: int, height: int, pixel_format: int, smooth: bool = False) -> None:
        self.width, self.height, self._format = width, height, pixel_format
        self.id: int = rl.rlLoadTexture(ffi.NULL, width, height, pixel_format, 1)
        self.has_mipmaps = False
        if smooth:
            for name in (defines.RL_TEXTURE_MIN_FILTER, defines.RL_TEXTURE_MAG_FILTER):
                rl.rlTextureParameters(self.id, name, defines.RL_TEXTURE_FILTER_LINEAR)

    def write(self, left: int, top: int, pixels: Array) -> None:
        height, width = pixels.shape[:2]
        data = ffi.from_buffer(np.ascontiguousarray(pixels))
        rl.rlUpdateTexture(self.id, left, top, width, height, self._format, data)
        self.has_mipmaps = False

    def make_mipmaps(self) -> None:
        self.has_mipmaps = True
        rl.rlGenTextureMipmaps(self.id, self.width, self.height, self._format, ffi.new("int*"))
        nearest_level = defines.RL_TEXTURE_FILTER_LINEAR_MIP_NEAREST  # the shader blends two
        rl.rlTextureParameters(self.id, defines.RL_TEXTURE_MIN_FILTER, nearest_level)

    def close(self) -> None:
        rl.rlUnloadTexture(self.id)


class _DataTexture(Texture):
    """A growing array of floats, one or four to an entry."""

    def __init__(self, lanes: int, rows: int = 1) -> None:
        self._lanes = lanes
        wide, narrow = rl.PIXELFORMAT_UNCOMPRESSED_R32G32B32A32, rl.PIXELFORMAT_UNCOMPRESSED_R32
        super().__init__(TEXTURE_WIDTH, rows, wide if lanes == 4 else narrow)

    def reserve(self, rows: int) -> None:
        """Growing forgets the contents."""
        if rows > self.height:
            self.close()
            super().__init__(TEXTURE_WIDTH, rows + rows // 4, self._format)

    def replace(self, entries: Array) -> None:
        if rows := rows_for(len(entries)):
            padded = np.zeros((rows * TEXTURE_WIDTH, self._lanes), np.float32)
            padded[: len(entries), : entries.shape[1]] = entries
            self.reserve(rows)
            self.write(0, 0, padded.reshape(rows, TEXTURE_WIDTH, -1))


class QuadProgram:
    """Keeps the GPU's copy of some `Quads` current, and draws them."""

    def __init__(self) -> None:
        self._shader = rl.LoadShaderFromMemory(shaders.VERTEX.encode(), shaders.FRAGMENT.encode())
        if self._shader.id in (0, rl.rlGetShaderIdDefault()):
            raise RuntimeError("the graphics driver refused the shaders; OpenGL 3.3 is needed")
        self._vertex_array = rl.rlLoadVertexArray()
        self._planes = [_DataTexture(4) for _ in PLANES]
        self._corners, self._sequence = _DataTexture(4), _DataTexture(1)
        self._layout: list[tuple[Quads, int]] = []
        self.runs: list[tuple[int, int, int]] = []
        rl.rlEnableShader(self._shader.id)
        for unit, name in enumerate(_SAMPLERS):
            rl.rlSetUniform(self._location(name), ffi.new("int*", unit), rl.SHADER_UNIFORM_INT, 1)
        rl.rlDisableShader()

    def upload(self, sources: list[Quads], corners: Array) -> None:
        layout = [(each, rows_for(each.planes.shape[1])) for each in sources]
        moved, self._layout = layout != self._layout, layout
        *tops, height = np.cumsum([0, *(rows for _, rows in layout)]).tolist()
        for plane, texture in enumerate(self._planes):
            texture.reserve(height)
            for source, top in zip(sources, tops, strict=True):
                if (rows := rows_for(source.count)) and (moved or plane in source.changed_planes):
                    texture.write(0, top, source.planes[plane].reshape(-1, TEXTURE_WIDTH, 4)[:rows])
        if moved or any(each.order_changed for each in sources):
            sequence, self.runs = draw_order(sources, [top * TEXTURE_WIDTH for top in tops])
            self._sequence.replace(sequence[:, None])
        self._corners.replace(corners)
        for source in sources:
            if source.order_changed or source.changed_planes & {BOX, SOURCE, STYLE}:
                source.crowding = None
            source.changed_planes.clear()
            source.order_changed = False

    def draw(self, pages: list[Texture], glyphs: Texture | None, **uniforms: Any) -> None:
        used = [pages[page] for page in {page for _, _, page in self.runs} - {ANY_PAGE}]
        lacking = [it for it in used if not it.has_mipmaps]
        if lacking and self._shrinks(uniforms["camera"][2], uniforms["screen"][2]):
            for texture in lacking:
                texture.make_mipmaps()
        rl.rlEnableShader(self._shader.id)
        for name, values in uniforms.items():
            kind = rl.SHADER_UNIFORM_VEC2 if len(values) == 2 else rl.SHADER_UNIFORM_VEC4
            rl.rlSetUniform(self._location(name), ffi.new("float[]", list(values)), kind, 1)
        blank = rl.rlGetTextureIdDefault()
        for unit, data in enumerate((glyphs, self._corners, self._sequence, *self._planes), 1):
            rl.rlActiveTextureSlot(unit)
            rl.rlEnableTexture(data.id if data else blank)
        rl.rlActiveTextureSlot(0)
        rl.rlDisableBackfaceCulling()
        rl.rlSetBlendMode(rl.BLEND_ALPHA_PREMULTIPLY)
        rl.rlEnableShader(self._shader.id)  # changing the blend mode flushed raylib's own batch
        rl.rlEnableVertexArray(self._vertex_array)
        for first, count, page in self.runs:
            rl.rlEnableTexture(blank if page == ANY_PAGE else pages[page].id)
            rl.rlDrawVertexArray(first * 6, count * 6)
        rl.rlDisableVertexArray()
        rl.rlDisableTexture()
        rl.rlDisableShader()
        rl.rlSetBlendMode(rl.BLEND_ALPHA)
        rl.rlEnableBackfaceCulling()

    def close(self) -> None:
        for texture in (*self._planes, self._corners, self._sequence):
            texture.close()
        rl.rlUnloadVertexArray(self._vertex_array)
        rl.UnloadShader(self._shader)

    def _shrinks(self, zoom: float, density: float) -> bool:
        """Whether the shader may ask for mipmaps. A game that shrinks nothing never makes them."""
        for source, _ in self._layout:
            in_world, on_screen = source.crowding = source.crowding or source.most_texels()
            if in_world > 1.4 * (zoom * density) * (zoom * density) or on_screen > 1.4 * density**2:
                return True
        return False

    def _location(self, name: str) -> int:
        return int(rl.rlGetLocationUniform(self._shader.id, name.encode()))

"""The interfaces of `frames/gpu.py`, with raylib's layer over OpenGL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import raylib as rl
from raylib import defines, ffi

from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.png import require_usable_header
from wireplay_engine.rendering.typesetting.face import Pixels

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Area, Blend, Format, Texture

_VERSION = "#version 330\n"
_FORMATS = {
    "color": rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8,
    "float": rl.PIXELFORMAT_UNCOMPRESSED_R32,
    "four floats": rl.PIXELFORMAT_UNCOMPRESSED_R32G32B32A32,
}
_ZERO, _ONE = defines.RL_ZERO, defines.RL_ONE
# Of the new colour and the old, and then of the new alpha and the old.
_FACTORS = {
    "replace": (_ONE, _ZERO, _ONE, _ZERO),
    "add": (_ONE, _ONE, _ONE, _ONE),
    "unshadowed": (defines.RL_ONE_MINUS_DST_ALPHA, _ONE, _ZERO, _ZERO),
}
_LONGEST_LOG = 1000


class RaylibTexture:
    def __init__(self, width: int, height: int, kind: Format) -> None:
        self.width, self.height, self._format = width, height, _FORMATS[kind]
        self.id: int = rl.rlLoadTexture(ffi.NULL, width, height, self._format, 1)
        self.has_mipmaps = False
        self._framebuffer = 0
        if kind == "color":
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

    def framebuffer(self) -> int:
        """For drawing into it."""
        self.has_mipmaps = False
        if not self._framebuffer:
            self._framebuffer = rl.rlLoadFramebuffer()
            channel, kind = rl.RL_ATTACHMENT_COLOR_CHANNEL0, rl.RL_ATTACHMENT_TEXTURE2D
            rl.rlFramebufferAttach(self._framebuffer, self.id, channel, kind, 0)
        return self._framebuffer

    def close(self) -> None:
        if self._framebuffer:
            rl.rlUnloadFramebuffer(self._framebuffer)
        rl.rlUnloadTexture(self.id)


class RaylibProgram:
    def __init__(self, vertex: str, fragment: str, samplers: Sequence[str], array: int) -> None:
        sources = [(_VERSION + it).encode() for it in (vertex, fragment)]
        self._shader, self._vertex_array = rl.LoadShaderFromMemory(*sources), array
        if self._shader.id in (0, rl.rlGetShaderIdDefault()):
            raise RuntimeError(_drivers_words(*sources))
        self._locations: dict[str, int] = {}
        rl.rlEnableShader(self._shader.id)
        for unit, name in enumerate(samplers):
            rl.rlSetUniform(self._location(name), ffi.new("int*", unit), rl.SHADER_UNIFORM_INT, 1)
        rl.rlDisableShader()

    def use(self, blend: Blend, **uniforms: Sequence[float]) -> None:
        # First, because another blend mode flushes raylib's own batch, which unbinds the rest.
        if blend == "over":
            rl.rlSetBlendMode(rl.BLEND_ALPHA_PREMULTIPLY)
        else:
            rl.rlSetBlendFactorsSeparate(*_FACTORS[blend], *[defines.RL_FUNC_ADD] * 2)
            rl.rlSetBlendMode(rl.BLEND_CUSTOM_SEPARATE)
        rl.rlEnableShader(self._shader.id)
        rl.rlEnableVertexArray(self._vertex_array)
        for name, values in uniforms.items():
            kind = rl.SHADER_UNIFORM_VEC2 if len(values) == 2 else rl.SHADER_UNIFORM_VEC4
            rl.rlSetUniform(self._location(name), ffi.new("float[]", list(values)), kind, 1)

    def close(self) -> None:
        rl.UnloadShader(self._shader)

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = rl.rlGetLocationUniform(self._shader.id, name.encode())
        return self._locations[name]


def _drivers_words(vertex: bytes, fragment: bytes) -> str:
    """raylib keeps them to itself, so this compiles the two again."""

    def gl(name: str, signature: str) -> Any:
        return ffi.cast(signature, rl.rlGetProcAddress(name.encode()))

    def log(name: str, number: int) -> str:
        text = ffi.new("char[]", _LONGEST_LOG)
        gl(name, "void(*)(unsigned, int, int*, char*)")(number, _LONGEST_LOG, ffi.NULL, text)
        return str(ffi.string(text).decode(errors="replace")).strip()

    on_one, logs = "void(*)(unsigned)", []
    program = gl("glCreateProgram", "unsigned(*)(void)")()
    for kind, code in ((defines.RL_VERTEX_SHADER, vertex), (defines.RL_FRAGMENT_SHADER, fragment)):
        shader, text = gl("glCreateShader", "unsigned(*)(unsigned)")(kind), ffi.new("char[]", code)
        set_source = gl("glShaderSource", "void(*)(unsigned, int, char**, int*)")
        set_source(shader, 1, ffi.new("char**", text), ffi.NULL)
        gl("glCompileShader", on_one)(shader)
        logs.append(log("glGetShaderInfoLog", shader))
        gl("glAttachShader", "void(*)(unsigned, unsigned)")(program, shader)
        gl("glDeleteShader", on_one)(shader)
    gl("glLinkProgram", on_one)(program)
    logs.append(log("glGetProgramInfoLog", program))
    gl("glDeleteProgram", on_one)(program)
    lines = [line for each in logs for line in each.splitlines()]
    return next((it for it in lines if "error" in it.lower()), "".join(lines[:1]) or "nothing")


class RaylibGpu:
    """Draw between `begin` and `end`, which leaves things as raylib expects them."""

    def __init__(self) -> None:
        self._vertex_array = rl.rlLoadVertexArray()
        self._framebuffer = 0
        self.draw_calls = 0

    def begin(self, framebuffer: int) -> None:
        self._framebuffer, self.draw_calls = framebuffer, 0
        rl.rlDrawRenderBatchActive()
        rl.rlDisableBackfaceCulling()

    def end(self, width: int, height: int) -> None:
        rl.rlDisableVertexArray()
        rl.rlDisableTexture()
        rl.rlDisableShader()
        rl.rlDisableScissorTest()
        rl.rlSetBlendMode(rl.BLEND_ALPHA)
        rl.rlEnableBackfaceCulling()
        self.aim(None, (0, 0, width, height))

    def close(self) -> None:
        rl.rlUnloadVertexArray(self._vertex_array)

    def texture(self, width: int, height: int, kind: Format = "color") -> RaylibTexture:
        return RaylibTexture(width, height, kind)

    def program(self, vertex: str, fragment: str, samplers: Sequence[str]) -> RaylibProgram:
        return RaylibProgram(vertex, fragment, samplers, self._vertex_array)

    def aim(self, target: Texture | None, area: Area) -> None:
        rl.rlEnableFramebuffer(
            target.framebuffer() if isinstance(target, RaylibTexture) else self._framebuffer
        )
        rl.rlViewport(*area)

    def clip(self, area: Area | None) -> None:
        if area is None:
            rl.rlDisableScissorTest()
        else:
            rl.rlEnableScissorTest()
            rl.rlScissor(*area)

    def clear(self, color: tuple[int, ...]) -> None:
        rl.ClearBackground(color)

    def bind(self, first_unit: int, *textures: Texture | None) -> None:
        for unit, texture in enumerate(textures, first_unit):
            rl.rlActiveTextureSlot(unit)
            rl.rlEnableTexture(
                texture.id if isinstance(texture, RaylibTexture) else rl.rlGetTextureIdDefault()
            )
        rl.rlActiveTextureSlot(0)

    def draw(self, first: int, count: int) -> None:
        self.draw_calls += 1
        rl.rlDrawVertexArray(first, count)

    def png(self, data: bytes, name: str, premultiplies: bool = False) -> Pixels:
        require_usable_header(data, name)
        image = ffi.new("Image*", rl.LoadImageFromMemory(b".png", data, len(data)))
        if image.data == ffi.NULL:
            raise AssetError(f'the image "{name}" is damaged')
        rl.ImageFormat(image, rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8)
        if premultiplies:
            rl.ImageAlphaPremultiply(image)
        pixels = np.frombuffer(ffi.buffer(image.data, image.width * image.height * 4)[:], np.uint8)
        rl.UnloadImage(image[0])
        return pixels.reshape(image.height, image.width, 4)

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

"""Draws ImGui's lists with OpenGL."""

from __future__ import annotations

from typing import Any

import numpy as np
import raylib as rl
from imgui_bundle import imgui
from numpy.typing import NDArray
from raylib import defines, ffi

_VERTEX_SHADER = b"""#version 330
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
uniform vec2 screen;
out vec2 texel;
out vec4 tint;
void main() {
    texel = uv;
    tint = color;
    gl_Position = vec4((position / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}"""
_FRAGMENT_SHADER = b"""#version 330
in vec2 texel;
in vec4 tint;
uniform sampler2D image;
out vec4 result;
void main() { result = tint * texture(image, texel); }"""

_TRIANGLES, _STREAM_DRAW = 0x4, 0x88E0
_VERTICES, _INDICES = 0x8892, 0x8893
_INDEX_TYPES = {2: 0x1403, 4: 0x1405}
_RGBA = rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8
_LARGEST_TEXTURE = 4096


def _gl_function(name: bytes, parameters: str) -> Any:
    return ffi.cast(f"void(*)({parameters})", rl.rlGetProcAddress(name))


class Painter:
    def __init__(self) -> None:
        platform = imgui.get_platform_io()
        platform.renderer_texture_max_width = _LARGEST_TEXTURE
        platform.renderer_texture_max_height = _LARGEST_TEXTURE
        # rlgl's own call takes only 16-bit indices.
        self._draw_elements = _gl_function(b"glDrawElements", "unsigned, int, unsigned, size_t")
        self._buffer_data = _gl_function(b"glBufferData", "unsigned, ssize_t, size_t, unsigned")
        self._program = rl.rlLoadShaderProgram(_VERTEX_SHADER, _FRAGMENT_SHADER)
        self._screen = rl.rlGetLocationUniform(self._program, b"screen")
        self._array = rl.rlLoadVertexArray()
        rl.rlEnableVertexArray(self._array)
        self._vertices = rl.rlLoadVertexBuffer(ffi.NULL, imgui.VERTEX_SIZE, True)
        rl.rlLoadVertexBufferElement(ffi.NULL, imgui.INDEX_SIZE, True)
        rl.rlSetVertexAttribute(0, 2, defines.RL_FLOAT, False, imgui.VERTEX_SIZE, 0)
        rl.rlSetVertexAttribute(1, 2, defines.RL_FLOAT, False, imgui.VERTEX_SIZE, 8)
        rl.rlSetVertexAttribute(2, 4, defines.RL_UNSIGNED_BYTE, True, imgui.VERTEX_SIZE, 16)
        for attribute in range(3):
            rl.rlEnableVertexAttribute(attribute)
        rl.rlDisableVertexArray()

    def paint(self, data: imgui.ImDrawData, pixels: tuple[int, int]) -> None:
        rl.rlDrawRenderBatchActive()
        for texture in imgui.get_platform_io().textures:
            _refresh(texture)
        rl.rlViewport(0, 0, *pixels)
        rl.ClearBackground((15, 17, 22, 255))
        rl.rlDisableBackfaceCulling()
        rl.rlEnableScissorTest()
        rl.rlEnableShader(self._program)
        size = ffi.new("float[2]", [data.display_size.x, data.display_size.y])
        rl.rlSetUniform(self._screen, size, rl.RL_SHADER_UNIFORM_VEC2, 1)
        rl.rlActiveTextureSlot(0)
        rl.rlEnableVertexArray(self._array)
        rl.rlEnableVertexBuffer(self._vertices)
        for commands in data.cmd_lists:
            self._paint_list(commands, data.framebuffer_scale.x, pixels[1])
        rl.rlDisableVertexArray()
        rl.rlDisableTexture()
        rl.rlDisableShader()
        rl.rlDisableScissorTest()
        rl.rlEnableBackfaceCulling()

    def _paint_list(self, commands: imgui.ImDrawList, scale: float, height: int) -> None:
        for slot, buffer, size in (
            (_VERTICES, commands.vtx_buffer, imgui.VERTEX_SIZE),
            (_INDICES, commands.idx_buffer, imgui.INDEX_SIZE),
        ):
            self._buffer_data(slot, buffer.size() * size, buffer.data_address(), _STREAM_DRAW)
        for command in commands.cmd_buffer:
            clip = command.clip_rect
            left, top = int(clip.x * scale), int(clip.y * scale)
            right, bottom = int(clip.z * scale), int(clip.w * scale)
            if command.elem_count and right > left and bottom > top:
                rl.rlScissor(left, height - bottom, right - left, bottom - top)
                rl.rlEnableTexture(command.get_tex_id())
                kind, start = _INDEX_TYPES[imgui.INDEX_SIZE], command.idx_offset * imgui.INDEX_SIZE
                self._draw_elements(_TRIANGLES, command.elem_count, kind, start)


def load_texture(pixels: NDArray[np.uint8], is_smooth: bool = False) -> int:
    """Of rows of red, green, blue and alpha. Magnified pixels stay sharp unless `is_smooth`."""
    height, width, _ = pixels.shape
    texture: int = rl.rlLoadTexture(ffi.from_buffer(pixels), width, height, _RGBA, 1)
    rl.rlTextureParameters(texture, defines.RL_TEXTURE_MIN_FILTER, defines.RL_TEXTURE_FILTER_LINEAR)
    if is_smooth:
        rl.rlGenTextureMipmaps(texture, width, height, _RGBA, ffi.new("int *"))
        rl.rlTextureParameters(
            texture, defines.RL_TEXTURE_MIN_FILTER, defines.RL_TEXTURE_FILTER_MIP_LINEAR
        )
        rl.rlTextureParameters(
            texture, defines.RL_TEXTURE_MAG_FILTER, defines.RL_TEXTURE_FILTER_LINEAR
        )
    return texture


def unload_textures(textures: list[int]) -> None:
    for texture in textures:
        rl.rlUnloadTexture(texture)


def _refresh(texture: imgui.ImTextureData) -> None:
    """ImGui rasterises glyphs as it meets them, and asks for its textures to follow."""
    status, width, height = imgui.ImTextureStatus, texture.width, texture.height
    if texture.status == status.want_create:
        pixels = ffi.from_buffer(texture.get_pixels_array())
        texture.set_tex_id(rl.rlLoadTexture(pixels, width, height, _RGBA, 1))
        for which in (defines.RL_TEXTURE_MIN_FILTER, defines.RL_TEXTURE_MAG_FILTER):
            rl.rlTextureParameters(texture.tex_id, which, defines.RL_TEXTURE_FILTER_LINEAR)
        texture.set_status(status.ok)
    elif texture.status == status.want_updates:
        top, rows = texture.update_rect.y, texture.update_rect.h
        band = texture.get_pixels_array().reshape(height, width * 4)[top : top + rows]
        rl.rlUpdateTexture(texture.tex_id, 0, top, width, rows, _RGBA, ffi.from_buffer(band))
        texture.set_status(status.ok)
    elif texture.status == status.want_destroy and texture.unused_frames:
        rl.rlUnloadTexture(texture.tex_id)
        texture.set_tex_id(0)
        texture.set_status(status.destroyed)

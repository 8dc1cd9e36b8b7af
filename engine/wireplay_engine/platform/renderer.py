"""Draws scenes, into the window or into textures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Self

import raylib as rl

from wireplay_engine.frames.painter import Painter
from wireplay_engine.platform.gpu import RaylibGpu
from wireplay_engine.platform.window import framebuffer_size, read_pixels
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.view import Viewpoint

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class RenderTarget:
    """A texture to draw into. As in all of OpenGL, its first row is the bottom one."""

    def __init__(self, width: int, height: int) -> None:
        self.size = (max(1, width), max(1, height))
        self._target = rl.LoadRenderTexture(*self.size)

    @property
    def texture_id(self) -> int:
        return int(self._target.texture.id)

    def resize(self, width: int, height: int) -> None:
        """If the size is new, so is `texture_id`."""
        if (size := (max(1, width), max(1, height))) != self.size:
            self.close()
            self.size, self._target = size, rl.LoadRenderTexture(*size)

    def pixels(self) -> Array:
        """Rows of red, green and blue bytes, from the top."""
        rl.BeginTextureMode(self._target)
        pixels = read_pixels(*self.size)
        rl.EndTextureMode()
        return pixels

    def close(self) -> None:
        rl.UnloadRenderTexture(self._target)


class Renderer:
    """Needs an open `Window`, and must be closed before it. One can draw any number of scenes."""

    def __init__(self) -> None:
        self._gpu = RaylibGpu()
        self._painter = Painter(self._gpu)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def draw_calls(self) -> int:
        """How many the last `draw` made."""
        return self._gpu.draw_calls

    def draw(
        self,
        scene: Scene,
        target: RenderTarget | None = None,
        viewpoint: Viewpoint | None = None,
        message: str = "",
        *,
        with_interface: bool = False,
        plainly: bool = False,
    ) -> None:
        """Draws the logical screen, letterboxed, with any message over it.

        With a `viewpoint` it fills the whole target instead, at `zoom` pixels to a world unit,
        and leaves out parallax and shake. Screen-space drawings are left out too, unless
        `with_interface` lays them over the part of the world that the game shows.
        `plainly` leaves out effects, lights and all cameras but the main one.
        """
        pixels = target.size if target else framebuffer_size()
        self._gpu.begin(target._target.id if target else 0)
        if target:
            rl.BeginTextureMode(target._target)
        try:
            self._painter.draw(scene, pixels, viewpoint, message, with_interface, plainly)
        finally:
            self._gpu.end(*pixels)
            if target:
                rl.EndTextureMode()

    def forget(self, path: str | Path) -> None:
        """Reads an image again when it is next drawn. The path is the game's, or a full one."""
        self._painter.atlas.forget(path)

    def close(self) -> None:
        self._painter.close()
        self._gpu.close()

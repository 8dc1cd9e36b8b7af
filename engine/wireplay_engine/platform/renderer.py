"""Draws scenes, into the window or into textures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import raylib as rl

from wireplay_engine.platform.atlas import Atlas, SceneImages
from wireplay_engine.platform.column_quads import Changes, ParticleQuads, ShapeQuads, SpriteQuads
from wireplay_engine.platform.command_quads import CommandQuads, Converter, Entry
from wireplay_engine.platform.glyphs import Glyphs
from wireplay_engine.platform.gpu import QuadProgram
from wireplay_engine.platform.kept_quads import KeptQuads, TextQuads
from wireplay_engine.platform.window import framebuffer_size, read_pixels
from wireplay_engine.rendering.batch import ZERO, Kept, SpriteBatch
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.rendering.recording import draw_message, record_frame
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View, Viewpoint, letterbox
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


_MOST_GLYPH_TRIES = 3  # each one after the first doubles the texture, up to its limit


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


class _SceneQuads:
    """What was drawn of a scene last time. The scene owns it, so that they end together."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.made_for: tuple[Atlas, int] | None = None

    def prepare(self, atlas: Atlas, glyphs: Glyphs) -> None:
        if self.made_for != (atlas, atlas.version):
            self.made_for, scene = (atlas, atlas.version), self._scene
            images = SceneImages(scene, atlas)
            self.world_changes = Changes()
            self.sprites, self.shapes = SpriteQuads(scene, images), ShapeQuads(scene, images)
            self.particles = ParticleQuads(scene, images)
            self.converter = converter = Converter(scene, images, glyphs.sheet)
            self.texts, self.kept = TextQuads(scene, converter), KeptQuads(converter)
            self.commands, self.interface = CommandQuads(), CommandQuads()


class Renderer:
    """Needs an open `Window`, and must be closed before it. One can draw any number of scenes."""

    def __init__(self) -> None:
        self._program = QuadProgram()
        self._atlas = Atlas()
        self._glyphs = Glyphs()
        self._interface_program: QuadProgram | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def draw_calls(self) -> int:
        """How many the last `draw` made."""
        return len(self._program.runs)

    def draw(
        self,
        scene: Scene,
        target: RenderTarget | None = None,
        viewpoint: Viewpoint | None = None,
        message: str = "",
        *,
        with_interface: bool = False,
    ) -> None:
        """Draws the logical screen, letterboxed, with any message over it.

        With a `viewpoint` it fills the whole target instead, at `zoom` pixels to a world unit,
        and leaves out parallax and shake. Screen-space drawings are left out too, unless
        `with_interface` lays them over the part of the world that the game shows.
        """
        view, pixels = scene.services[View], target.size if target else framebuffer_size()
        size = Vec2(*(pixels if viewpoint else view.size))
        left, top, width, height = letterbox(size, pixels)
        if min(width, height) < 1:
            return
        eye = viewpoint or view._shaken()
        entries, kept = self._record(scene, view, viewpoint and (viewpoint, size), message)
        interface = [it for it in entries if it[0].screen_space] if viewpoint else []
        if interface:
            entries = [it for it in entries if not it[0].screen_space]
        try:
            with np.errstate(all="ignore"):
                self._upload(scene, entries, kept, width / size.x, eye.zoom)
        except BaseException:  # a strict scene raises here, with its quads half made
            scene.services[_SceneQuads].made_for = None
            raise
        rl.rlDrawRenderBatchActive()
        if target:
            rl.BeginTextureMode(target._target)
        area = (left, pixels[1] - top - height, width, height)
        _clear(area, pixels, view)
        rl.rlViewport(*area)
        self._program.draw(
            self._atlas.pages,
            self._glyphs.texture(),
            camera=(*eye.center, eye.zoom, eye.rotation * RADIANS_PER_DEGREE),
            screen=(*size, width / size.x, view.pixel_art),
            scroll=ZERO if viewpoint else eye.center - size / 2,
        )
        if with_interface and interface:
            self._draw_interface(scene, interface, eye, size)
        rl.rlViewport(0, 0, *pixels)
        if target:
            rl.EndTextureMode()

    def forget(self, path: str | Path) -> None:
        """Reads an image again when it is next drawn. The path is the game's, or a full one."""
        self._atlas.forget(path)

    def close(self) -> None:
        self._program.close()
        if self._interface_program:
            self._interface_program.close()
        self._atlas.close()
        self._glyphs.close()

    def _record(
        self, scene: Scene, view: View, override: tuple[Viewpoint, Vec2] | None, message: str
    ) -> tuple[list[Entry], list[Kept]]:
        batch = SpriteBatch()
        batch._kept = None if override else []
        view._override = override
        try:
            authors = record_frame(scene, batch)
        finally:
            view._override = None
        if message:
            draw_message(batch, message, Vec2(*view.size), scene.services[Fonts])
        return [(it, authors.get(it.order)) for it in batch.commands], batch._kept or []

    def _draw_interface(
        self, scene: Scene, entries: list[Entry], eye: Viewpoint, size: Vec2
    ) -> None:
        """As a second world, whose coordinates are the logical screen's."""
        view, drawn = scene.services[View], scene.services[_SceneQuads]
        program = self._interface_program = self._interface_program or QuadProgram()
        game = view.viewpoint
        zoom, turn = eye.zoom / game.zoom, eye.rotation - game.rotation
        flat = [(it._replace(screen_space=False), user) for it, user in entries]
        with np.errstate(all="ignore"):
            drawn.interface.update(drawn.converter.convert(flat, 1.0, zoom), 0)
            program.upload([drawn.interface], np.reshape(drawn.interface.corners, (-1, 2)))
        program.draw(
            self._atlas.pages,
            self._glyphs.texture(),
            camera=(*view.world_to_screen(eye.center), zoom, turn * RADIANS_PER_DEGREE),
            screen=(*size, 1.0, view.pixel_art),
            scroll=ZERO,
        )

    def _upload(
        self, scene: Scene, entries: list[Entry], kept: list[Kept], density: float, zoom: float
    ) -> None:
        drawn = scene.services[_SceneQuads]
        drawn.prepare(self._atlas, self._glyphs)
        world = drawn_transforms(scene)
        changes = drawn.world_changes.among(world, ("rotation", "scale_x", "scale_y"))
        drawn.sprites.update(world, changes)
        drawn.shapes.update(world, changes)
        drawn.particles.update()
        sheet, first_corner = self._glyphs.sheet, len(drawn.shapes.corners)
        for _ in range(_MOST_GLYPH_TRIES):
            if sheet.is_full:
                sheet.clear()
            drawn.texts.update(world, density, zoom)
            drawn.kept.update(kept, first_corner, density)
            block = drawn.converter.convert(entries, density, zoom)
            drawn.commands.update(block, first_corner + len(drawn.kept.corners))
            if not sheet.is_full:
                break
        corners = np.reshape(drawn.kept.corners + drawn.commands.corners, (-1, 2))
        self._program.upload(
            [drawn.sprites, drawn.shapes, drawn.particles, drawn.texts, drawn.kept, drawn.commands],
            np.concatenate([drawn.shapes.corners, corners]),
        )


def _clear(area: tuple[int, int, int, int], pixels: tuple[int, int], view: View) -> None:
    if area[2:] != pixels:
        rl.ClearBackground((0, 0, 0, 255))
    rl.rlEnableScissorTest()
    rl.rlScissor(*area)
    rl.ClearBackground((*view.background.to_bytes()[:3], 255))
    rl.rlDisableScissorTest()

"""Draws a scene. With an effect, a light or a second view, it hands over to `compositor.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames import shaders
from wireplay_engine.frames.atlas import Atlas
from wireplay_engine.frames.quad_data import SAMPLERS, PlainQuads
from wireplay_engine.frames.scene_quads import SceneQuads
from wireplay_engine.rendering.batch import WHITE, ZERO, SpriteBatch
from wireplay_engine.rendering.light import Light
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.rendering.recording import draw_message, record_frame
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View, Viewpoint, letterbox
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.command_quads import Entry
    from wireplay_engine.frames.compositor import Compositor
    from wireplay_engine.frames.gpu import Gpu
    from wireplay_engine.scene.scene import Scene


class _InterfaceQuads(SceneQuads):
    """The screen's drawings, laid over the world in the editor."""


class Painter:
    """One painter can draw any number of scenes."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self.atlas = gpu, Atlas(gpu)
        try:
            self._program = gpu.program(shaders.VERTEX, shaders.FRAGMENT, SAMPLERS)
        except RuntimeError as error:
            message = "the graphics driver refused the shaders; OpenGL 3.3 is needed"
            raise RuntimeError(f"{message}. It says: {error}") from None
        self._plain = PlainQuads(gpu, self._program, self.atlas)
        self._interface: PlainQuads | None = None
        self._compositor: Compositor | None = None

    @np.errstate(all="ignore")  # a game's numbers may be anything
    def draw(
        self,
        scene: Scene,
        pixels: tuple[int, int],
        viewpoint: Viewpoint | None = None,
        message: str = "",
        with_interface: bool = False,
        plainly: bool = False,
    ) -> None:
        """Into a target of so many `pixels`. The rest is as for `Renderer.draw`."""
        view, gpu = scene.services[View], self._gpu
        size = Vec2(*(pixels if viewpoint else view.size))
        left, top, width, height = letterbox(size, pixels)
        if min(width, height) < 1:
            return
        area = (left, pixels[1] - top - height, width, height)
        if area[2:] != pixels:
            gpu.aim(None, area)
            gpu.clear((0, 0, 0, 255))
        if not (plainly or _is_plain(scene, view)):
            if self._compositor is None:
                from wireplay_engine.frames.compositor import Compositor

                self._compositor = Compositor(gpu, self.atlas)
            self._compositor.draw(scene, area, viewpoint, message, with_interface)
            return
        eye, batch = viewpoint or view._shaken(), SpriteBatch()
        batch._kept = None if viewpoint else []
        authors = record_frame(scene, batch, viewpoint and (viewpoint, size))
        if message:
            draw_message(batch, message, Vec2(*view.size), scene.services[Fonts])
        entries = [(it, authors.get(it.order)) for it in batch.commands]
        interface = [it for it in entries if it[0].screen_space] if viewpoint else []
        if interface:
            entries = [it for it in entries if not it[0].screen_space]
        quads, density = scene.services[SceneQuads], width / size.x
        world = drawn_transforms(scene)
        quads.update(self.atlas, world, entries, batch._kept or [], density, eye.zoom)
        self._plain.upload(quads.sources, quads.corners)
        gpu.aim(None, area)
        gpu.clip(area)
        gpu.clear((*view.background.to_bytes()[:3], 255))
        gpu.clip(None)
        self._plain.draw(
            camera=(*eye.center, eye.zoom, eye.rotation * RADIANS_PER_DEGREE),
            screen=(*size, density, view.pixel_art),
            scroll=ZERO if viewpoint else eye.center - size / 2,
        )
        if with_interface and interface:
            self._draw_interface(scene, interface, eye, size)

    def close(self) -> None:
        for part in (self._compositor, self._interface, self._plain, self._program, self.atlas):
            if part is not None:
                part.close()

    def _draw_interface(
        self, scene: Scene, entries: list[Entry], eye: Viewpoint, size: Vec2
    ) -> None:
        view, quads = scene.services[View], scene.services[_InterfaceQuads]
        self._interface = self._interface or PlainQuads(self._gpu, self._program, self.atlas)
        eye = view._seeing_the_screen(eye)
        flat = [(it._replace(screen_space=False), user) for it, user in entries]
        quads.update(self.atlas, None, flat, [], 1.0, eye.zoom)
        self._interface.upload(quads.sources, quads.corners)
        self._interface.draw(
            camera=(*eye.center, eye.zoom, eye.rotation * RADIANS_PER_DEGREE),
            screen=(*size, 1.0, view.pixel_art),
            scroll=ZERO,
        )


def _is_plain(scene: Scene, view: View) -> bool:
    if view.shadings or view.ambient != WHITE or Light._table_name in scene.tables.by_name:
        return False
    return all(camera._is_plain() for camera in view._cameras)

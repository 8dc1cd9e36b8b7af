"""Draws a finished view through its effects, one after another."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.arranging import new_entries
from wireplay_engine.frames.effect_shaders import LAYER, WHOLE_VIEW
from wireplay_engine.frames.quad_data import QuadData
from wireplay_engine.frames.quads import BOX, COLOR, PLACE, PLANES, SOURCE, STYLE, Quads

if TYPE_CHECKING:
    from wireplay_engine.frames.effects import Pass
    from wireplay_engine.frames.gpu import Blend, Gpu, Texture
    from wireplay_engine.frames.resources import Resources, Target
    from wireplay_engine.frames.views import RenderView
    from wireplay_engine.rendering.view import Viewpoint
    from wireplay_engine.world.values import Vec2

# Where a camera looks, and the size of its view.
CameraView = tuple["Viewpoint", "Vec2"]


class PostProcessor:
    def __init__(self, gpu: Gpu) -> None:
        self._data, self._quad = QuadData(gpu, 4), Quads()

    def draw(
        self,
        resources: Resources,
        view: RenderView,
        picture: Texture,
        passes: list[Pass],
        target: Target,
        within: CameraView | None = None,
    ) -> None:
        """With `within`, the effects cover only that part of the view, as in the editor."""
        if within is not None:
            self.draw(resources, view, picture, [], target)
        steps = [[each.material] for each in passes]
        # A step with no effect only copies. No step may sample the texture that it draws into.
        if not steps or (target.is_image and target.texture in resources.images_of(steps[-1])):
            steps.append([])
        self._upload(view, passes, within)
        for number, materials in enumerate(steps):
            uniforms, source = view.uniforms(resources.pixel_art), picture
            blend: Blend = "replace" if target.is_image else "over"
            if number + 1 < len(steps):
                picture = resources.scratch.cleared(f"pass {number % 2}", view.pixels)
            else:
                resources.gpu.aim(target.texture, target.area)
                width, height = view.pixels
                uniforms["canvas"] = width, height, width, -height if target.is_image else height
            self._data.bind(resources.atlas, set(), 1.0, 1.0)
            program = resources.effects.program(resources.programs, materials, "layers")
            program.use(blend, **uniforms)
            resources.bind_images(materials)
            resources.gpu.bind(0, source)
            resources.gpu.draw(number * 6, 6)

    def close(self) -> None:
        self._data.close()

    def _upload(self, view: RenderView, passes: list[Pass], within: CameraView | None) -> None:
        """One quad, with entries for each pass and then for a plain copy."""
        record = np.zeros((len(PLANES), 1, 4), np.float32)
        flags, size = quads.PICTURE + LAYER + WHOLE_VIEW, view.size
        if within is None:
            record[BOX], flags = (0, 0, *size), flags + quads.SCREEN_SPACE
        else:
            eye, size = within
            record[PLACE] = *eye.center, eye.rotation, 0
            record[BOX] = *(size / (-2 * eye.zoom)), *(size / eye.zoom)
        record[COLOR], record[SOURCE], record[STYLE] = 1, (0, 0, *view.pixels), (flags, 1, *size)
        self._quad.replace(record)
        entries = new_entries(len(passes) + 1)
        entries[:-1, 1, 0] = [each.link for each in passes]
        self._data.sequence.replace(entries.reshape(-1, 4))
        self._data.upload([self._quad], np.zeros((0, 2)))

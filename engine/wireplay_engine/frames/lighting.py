"""Draws the light that falls on a view into a texture, which lit quads are multiplied by."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames import light_shaders
from wireplay_engine.frames.quad_data import DataTexture
from wireplay_engine.frames.shadows import Casters
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.light import Light, Unlit
from wireplay_engine.rendering.view import View
from wireplay_engine.world.values import Color

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Gpu, Program, Texture
    from wireplay_engine.frames.resources import Resources
    from wireplay_engine.frames.views import RenderView
    from wireplay_engine.scene.scene import Scene

_FULL_DETAIL = 640  # pixels; the light of a larger view is drawn at half its size
_CONE = 1
_WHOLE_SHARE = 0.6  # of a cone's angle, inside which it does not fade
_FARTHEST = 1e7


class SceneLights:
    """A scene service. `lit` has a flag for each object row, and its last serves all later rows."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._view = scene, scene.services[View]
        self.casters = Casters(scene)

    def update(self, world: dict[str, Array]) -> None:
        self.world, self.ambient = world, Color(*self._view.ambient)
        self.lamps = np.zeros((0, 3, 4))  # as `light_shaders.py` has them
        if table := self._scene.tables.by_name.get(Light._table_name):
            at = table.used_arrays()
            rows = np.flatnonzero(at["active"])
            lamps = _lamps({name: column[rows] for name, column in at.items()}, world)
            is_usable = (abs(lamps) < _FARTHEST).all(axis=(1, 2)) & (lamps[:, 0, 2] > 0)
            self.lamps, owners = lamps[is_usable], table.owners
            lights = (owners[row] for row in rows[is_usable].tolist())
            self.lights: list[Light | None] = list(lights)
        self.are_on = bool(len(self.lamps)) or self.ambient[:3] != (1, 1, 1)
        self.lit = np.full(1, self.are_on)
        if self.are_on and (table := self._scene.tables.by_name.get(Unlit._table_name)):
            at = table.used_arrays()
            unlit = at["object"][at["active"]]
            self.lit = np.ones(unlit.max(initial=0) + 2, bool)
            self.lit[unlit] = False


def _lamps(at: dict[str, Array], world: dict[str, Array]) -> Array:
    x, y, degrees, scale_x, scale_y = (column[at["object"]] for column in world.values())
    scale, radians = np.maximum(abs(scale_x), abs(scale_y)), np.radians(degrees)
    strength, facing = at["intensity"].clip(0) * at["color.a"], np.where(scale_x < 0, -1, 1)
    half = np.radians(at["angle"].clip(0, 360)) / 2
    is_cone = (at["kind_code"] == _CONE) & (half < np.pi)
    lanes = [
        *(x, y, at["radius"] * scale, at["falloff"].clip(0)),
        *(at[f"color.{part}"] * strength for part in "rgb"),
        at["softness"].clip(0) * scale,
        *(np.cos(radians) * facing, np.sin(radians) * facing),
        np.where(is_cone, np.cos(half), -3),
        np.where(is_cone, np.cos(half * _WHOLE_SHARE) + 1e-6, -2),
    ]
    lamps: Array = np.stack(lanes, axis=1).reshape(-1, 3, 4)
    return lamps


class Lighting:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._lamps, self._edges = DataTexture(gpu), DataTexture(gpu)
        self._programs: dict[tuple[str, str], Program] = {}

    def draw(self, resources: Resources, view: RenderView, lights: SceneLights) -> Texture:
        """Lights with no shadow take one draw call together, and each other takes two."""
        gpu, shrink = self._gpu, 1 if max(view.pixels) <= _FULL_DETAIL else 2
        size = -(-view.pixels[0] // shrink), -(-view.pixels[1] // shrink)
        view = view._replace(area=(0, 0, *size))
        x, y, radius, _ = lights.lamps[:, 0].T
        center = view.in_pixels(x + y * 1j)
        centers = np.stack([center.real, center.imag], axis=1)
        reach = radius[:, None] * view.eye.zoom * np.divide(size, view.size)
        low, high = np.floor(centers - reach).clip(0, size), np.ceil(centers + reach).clip(0, size)
        seen = np.flatnonzero((high > low).all(axis=1)).tolist()
        casting = {it: light for it in seen if (light := lights.lights[it]) and light.blocked_by}
        found = lights.casters.shadows(lights.world, lights.lamps[list(casting)], casting.values())
        shadows = {it: each for it, each in zip(casting, found, strict=True) if len(each.edges)}
        bare = [it for it in seen if it not in shadows]
        self._lamps.replace(lights.lamps[[*bare, *shadows]].reshape(-1, 4))
        self._edges.replace(
            np.concatenate([np.zeros((0, 4)), *(it.edges for it in shadows.values())])
        )

        ambient = [round(min(255.0, max(0.0, part * 128))) for part in lights.ambient[:3]]
        texture = resources.scratch.cleared("light", size, (*ambient, 0))
        camera = {it: view.uniforms(False)[it] for it in ("camera", "screen")}
        lamp_pixel = (np.divide(view.size, size) / view.eye.zoom).tolist()
        gpu.bind(1, self._lamps.texture, self._edges.texture)
        if bare:
            self._program(light_shaders.LAMP).use("unshadowed", **camera, lamp_pixel=lamp_pixel)
            gpu.draw(0, len(bare) * 6)
        first_edge = 0
        for number, (it, (edges, softness)) in enumerate(shadows.items(), len(bare)):
            left, bottom, right, top = map(int, (*low[it], *high[it]))
            gpu.clip((left, bottom, right - left, top - bottom))
            lamp = *lights.lamps[it, 0, :3], softness
            self._program(light_shaders.SHADOW).use("add", **camera, lamp=lamp)
            gpu.draw(first_edge * 9, len(edges) * 9)
            self._program(light_shaders.LAMP).use("unshadowed", **camera, lamp_pixel=lamp_pixel)
            gpu.draw(number * 6, 6)
            first_edge += len(edges)
        gpu.clip(None)
        return texture

    def draw_background(self, light: Texture, color: Color) -> None:
        self._program(light_shaders.BACKGROUND).use("replace", background=color)
        self._gpu.bind(0, light)
        self._gpu.draw(0, 6)

    def close(self) -> None:
        self._lamps.close()
        self._edges.close()
        for program in self._programs.values():
            program.close()

    def _program(self, sources: tuple[str, str]) -> Program:
        if sources not in self._programs:
            self._programs[sources] = self._gpu.program(*sources, light_shaders.SAMPLERS)
        return self._programs[sources]

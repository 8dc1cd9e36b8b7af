"""Draws a frame that has effects, lights or several cameras. In order:

1. The image of each camera that has one.
2. Each camera's part of the screen: its light, its quads, and then its effects.
3. Widgets and all else in screen space.
4. The effects over the whole screen.
5. The message, which no effect may hide.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames.atlas import Atlas, SceneImages
from wireplay_engine.frames.effects import Pass, SceneEffects
from wireplay_engine.frames.lighting import Lighting, SceneLights
from wireplay_engine.frames.programs import Programs, Recent, Scratch
from wireplay_engine.frames.quad_data import DataTexture
from wireplay_engine.frames.scene_quads import SceneQuads
from wireplay_engine.frames.stage import CLEAR, Kit, Passes, Stage, Target
from wireplay_engine.frames.views import Sight, image_sights, screen_sights
from wireplay_engine.rendering.batch import Kept, SpriteBatch
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.rendering.recording import draw_message, record_callbacks, record_painters
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.command_quads import Entry
    from wireplay_engine.frames.gpu import Area, Gpu
    from wireplay_engine.scene.scene import Scene

_NOTHING_LIT = np.zeros(1, bool)


class _ViewQuads:
    """A scene service: the quads of each view that was drawn last time."""

    def __init__(self, scene: Scene) -> None:
        self.by_key: dict[Hashable, SceneQuads] = {}


class Compositor:
    def __init__(self, gpu: Gpu, atlas: Atlas) -> None:
        self.gpu, self.atlas = gpu, atlas
        self.programs, self.scratch, self.stages = Programs(gpu), Scratch(gpu), Recent[Stage]()
        self.lighting, self.passes, self.values = Lighting(gpu), Passes(gpu), DataTexture(gpu)

    def draw(
        self,
        scene: Scene,
        area: Area,
        viewpoint: Viewpoint | None,
        message: str,
        with_interface: bool,
    ) -> None:
        try:
            frame = _Frame(self, scene, area, viewpoint)
            with np.errstate(all="ignore"):  # a game's numbers may be anything
                frame.draw(message, with_interface)
        finally:
            self.scratch.end_draw()
            self.stages.end_draw()

    def close(self) -> None:
        for part in (self.programs, self.scratch, self.stages, self.lighting, self.passes):
            part.close()
        self.values.close()


class _Frame:
    """With a `viewpoint`, as in the editor, that takes the place of the cameras on the screen."""

    def __init__(
        self, owner: Compositor, scene: Scene, area: Area, viewpoint: Viewpoint | None
    ) -> None:
        self._owner, self._scene, self._area, self._viewpoint = owner, scene, area, viewpoint
        self._view = view = scene.services[View]
        self._size = Vec2(*(area[2:] if viewpoint else view.size))
        self._callbacks = SpriteBatch()
        view._override = viewpoint and (viewpoint, self._size)
        try:
            self._authors = record_callbacks(scene, self._callbacks)
        finally:
            view._override = None
        self._images = {
            sight: owner.atlas.camera_page(sight.camera._fields.image_name, *sight.pixels)
            for sight in image_sights(view)
            if sight.camera
        }
        self._world = drawn_transforms(scene)
        self._lights, effects = scene.services[SceneLights], scene.services[SceneEffects]
        with np.errstate(all="ignore"):
            self._lights.update(self._world)
            effects.update(owner.programs, scene.services[SceneImages].of(owner.atlas))
        owner.values.replace(effects.values)
        shared = owner.gpu, owner.atlas, owner.programs, owner.scratch
        self._kit = Kit(*shared, effects, owner.values.texture, view.pixel_art)
        self._former = scene.services[_ViewQuads].by_key
        self._quads: dict[Hashable, SceneQuads] = {}
        scene.services[_ViewQuads].by_key = self._quads
        self._interface: tuple[list[Entry], list[Kept]] | None = None

    def draw(self, message: str, with_interface: bool) -> None:
        for sight, page in self._images.items():
            self._draw_world(sight, Target(page, sight.area, is_flipped=True))
        self._interface = None
        if self._viewpoint:
            self._draw_for_the_editor(self._viewpoint, with_interface)
            return
        kit, view, target = self._kit, self._view, Target(None, self._area)
        whole = Sight("interface", view._shaken(), self._size, self._area)
        if passes := kit.effects.of_the_screen:
            picture = kit.scratch.cleared("screen", whole.pixels, CLEAR)
            target = Target(picture, (0, 0, *whole.pixels))
        sights = list(screen_sights(view, target.area))
        if (
            not sights
            or sights[0].key != "main"
            or not _is_opaque(sights[0], self._passes(sights[0]))
        ):
            self._clear(target, (*view.background.to_bytes()[:3], 255))
        for sight in sights:
            self._draw_world(sight, target._replace(area=sight.area))
        if self._interface is None:
            self._record(whole)
        self._draw_flat(whole, *(self._interface or ([], [])), target)
        if passes:
            self._clear(Target(None, self._area), (0, 0, 0, 255))
            self._owner.passes.draw(kit, whole, picture, passes, Target(None, self._area))
        if message:
            batch = SpriteBatch()
            draw_message(batch, message, self._size, self._scene.services[Fonts])
            entries: list[Entry] = [(command, None) for command in batch.commands]
            self._draw_flat(whole._replace(key="message"), entries, [], Target(None, self._area))

    def _draw_for_the_editor(self, eye: Viewpoint, with_interface: bool) -> None:
        """A camera's effects show in the part of the world that it sees."""
        kit, view = self._kit, self._view
        sight = Sight("editor", eye, self._size, self._area, has_parallax=False)
        steps = [
            (self._passes(it), (it.camera._viewpoint(), it.size))
            for it in screen_sights(view, self._area)
            if it.camera and self._passes(it)
        ]
        interface_step = len(steps)
        if with_interface and kit.effects.of_the_screen:
            steps.append((kit.effects.of_the_screen, (view.viewpoint, Vec2(*view.size))))
        picture = None
        for number in range(len(steps) + 1):
            target = Target(None, self._area)
            if number < len(steps):
                texture = kit.scratch.cleared(f"step {number % 2}", sight.pixels, CLEAR)
                target = Target(texture, (0, 0, *sight.pixels))
            if picture is None:
                self._draw_world(sight, target)
            else:
                passes, within = steps[number - 1]
                self._owner.passes.draw(kit, sight, picture, passes, target, within)
            if number == interface_step and with_interface and self._interface:
                flat = [(it._replace(screen_space=False), user) for it, user in self._interface[0]]
                seeing = sight._replace(key="editor's interface", eye=view._seeing_the_screen(eye))
                self._draw_flat(seeing, flat, [], target)
            picture = target.texture

    def _passes(self, sight: Sight) -> list[Pass]:
        camera = sight.camera
        return self._kit.effects.of_cameras.get(camera.game_object._row, []) if camera else []

    def _draw_world(self, sight: Sight, target: Target) -> None:
        kit, lighting, passes = self._kit, self._owner.lighting, self._passes(sight)
        drawn = self._quads_of(sight)
        drawn.update(kit.atlas, self._world, self._record(sight), [], sight.density, sight.eye.zoom)
        stage = self._stage_of(drawn)
        stage.prepare(kit, self._scene, sight, drawn, self._lights.lit)
        has_background = not (sight.camera and sight.camera._fields.transparent)
        needs_light = self._lights.are_on and (has_background or stage.has_lit_quads)
        light = lighting.draw(kit, sight, self._lights) if needs_light else None
        # An image is drawn aside first, since it may be in its own view.
        is_indirect, first_target = bool(passes) or target.is_flipped, target
        if is_indirect:
            picture = kit.scratch.cleared("view", sight.pixels, CLEAR)
            first_target = Target(picture, (0, 0, *sight.pixels))
        kit.gpu.aim(first_target.texture, first_target.area)
        if has_background:
            if light is None:
                self._clear(first_target, (*self._view.background.to_bytes()[:3], 255))
            else:
                lighting.draw_background(light, self._view.background)
        stage.draw(kit, sight, light)
        if is_indirect:
            if target.is_flipped:
                self._clear(target, CLEAR)
            self._owner.passes.draw(kit, sight, picture, passes, target)

    def _draw_flat(
        self, sight: Sight, entries: list[Entry], kept: list[Kept], target: Target
    ) -> None:
        if entries or kept:
            kit, drawn = self._kit, self._quads_of(sight)
            drawn.update(kit.atlas, None, entries, kept, sight.density, sight.eye.zoom)
            stage = self._stage_of(drawn)
            stage.prepare(kit, self._scene, sight, drawn, _NOTHING_LIT)
            kit.gpu.aim(target.texture, target.area)
            stage.draw(kit, sight, None)

    def _record(self, sight: Sight) -> list[Entry]:
        """Gives what is drawn in the world. The first view on the screen keeps the rest too."""
        view, batch = self._view, SpriteBatch()
        batch._kept = None if self._viewpoint else []
        view._override = sight.eye, sight.size
        view._painted_for = None if sight.key == "main" else sight.camera
        try:
            record_painters(self._scene, batch)
        finally:
            view._override = view._painted_for = None
        commands = self._callbacks.commands + batch.commands
        entries = [(it, self._authors.get(it.order)) for it in commands]
        if self._interface is None:
            self._interface = [it for it in entries if it[0].screen_space], batch._kept or []
        return [it for it in entries if not it[0].screen_space]

    def _quads_of(self, sight: Sight) -> SceneQuads:
        drawn = self._quads[sight.key] = self._former.get(sight.key) or SceneQuads(self._scene)
        return drawn

    def _stage_of(self, drawn: SceneQuads) -> Stage:
        return self._owner.stages.get(id(drawn), lambda: Stage(self._kit.gpu))

    def _clear(self, target: Target, color: tuple[int, ...]) -> None:
        gpu = self._kit.gpu
        gpu.aim(target.texture, target.area)
        gpu.clip(target.area)
        gpu.clear(color)
        gpu.clip(None)


def _is_opaque(sight: Sight, passes: list[Pass]) -> bool:
    return not passes and not (sight.camera and sight.camera._fields.transparent)

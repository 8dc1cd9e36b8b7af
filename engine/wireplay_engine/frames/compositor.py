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
from wireplay_engine.frames.post_processing import PostProcessor
from wireplay_engine.frames.quad_data import DataTexture
from wireplay_engine.frames.resources import Programs, Recent, Resources, Scratch, Target
from wireplay_engine.frames.scene_quads import SceneQuads
from wireplay_engine.frames.view_renderer import ViewRenderer
from wireplay_engine.frames.views import RenderView, image_views, screen_views
from wireplay_engine.rendering.batch import BLACK, Kept, SpriteBatch
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.rendering.recording import draw_message, record_callbacks, record_painters
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.world.values import Color, Vec2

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
        self.programs, self.scratch = Programs(gpu), Scratch(gpu)
        self.renderers = Recent[ViewRenderer]()
        self.lighting, self.post_processor = Lighting(gpu), PostProcessor(gpu)
        self.values = DataTexture(gpu)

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
            self.renderers.end_draw()

    def close(self) -> None:
        for part in (self.programs, self.scratch, self.renderers):
            part.close()
        self.lighting.close()
        self.post_processor.close()
        self.values.close()


class _Frame:
    """One frame's drawing. The editor's `viewpoint` replaces the cameras on the screen."""

    def __init__(
        self, owner: Compositor, scene: Scene, area: Area, viewpoint: Viewpoint | None
    ) -> None:
        self._owner, self._scene, self._area, self._viewpoint = owner, scene, area, viewpoint
        self._screen = screen = scene.services[View]
        self._size = Vec2(*(area[2:] if viewpoint else screen.size))
        self._callbacks = SpriteBatch()
        screen._override = viewpoint and (viewpoint, self._size)
        try:
            self._authors = record_callbacks(scene, self._callbacks)
        finally:
            screen._override = None
        self._images = {
            view: owner.atlas.camera_page(view.camera._fields.image_name, *view.pixels)
            for view in image_views(screen)
            if view.camera
        }
        self._world = drawn_transforms(scene)
        self._lights, effects = scene.services[SceneLights], scene.services[SceneEffects]
        with np.errstate(all="ignore"):
            self._lights.update(self._world)
            effects.update(owner.programs, scene.services[SceneImages].of(owner.atlas))
        owner.values.replace(effects.values)
        shared = owner.gpu, owner.atlas, owner.programs, owner.scratch
        self._resources = Resources(*shared, effects, owner.values.texture, screen.pixel_art)
        self._former = scene.services[_ViewQuads].by_key
        self._quads: dict[Hashable, SceneQuads] = {}
        scene.services[_ViewQuads].by_key = self._quads
        self._interface: tuple[list[Entry], list[Kept]] | None = None

    def draw(self, message: str, with_interface: bool) -> None:
        for view, page in self._images.items():
            self._draw_world(view, Target(page, view.area, is_image=True))
        self._interface = None
        if self._viewpoint:
            self._draw_for_the_editor(self._viewpoint, with_interface)
            return
        resources, screen, target = self._resources, self._screen, Target(None, self._area)
        whole = RenderView("interface", screen._shaken(), self._size, self._area)
        if passes := resources.effects.of_the_screen:
            picture = resources.scratch.cleared("screen", whole.pixels)
            target = Target(picture, (0, 0, *whole.pixels))
        views = list(screen_views(screen, target.area))
        if not (views and self._covers_the_screen(views[0])):
            self._clear(target, screen.background)
        for view in views:
            self._draw_world(view, target._replace(area=view.area))
        if self._interface is None:
            self._record(whole)
        self._draw_flat(whole, *(self._interface or ([], [])), target)
        if passes:
            self._clear(Target(None, self._area), BLACK)
            self._owner.post_processor.draw(
                resources, whole, picture, passes, Target(None, self._area)
            )
        if message:
            batch = SpriteBatch()
            draw_message(batch, message, self._size, self._scene.services[Fonts])
            entries: list[Entry] = [(command, None) for command in batch.commands]
            self._draw_flat(whole._replace(key="message"), entries, [], Target(None, self._area))

    def _draw_for_the_editor(self, eye: Viewpoint, with_interface: bool) -> None:
        """A camera's effects show in the part of the world that it sees."""
        resources, screen = self._resources, self._screen
        view = RenderView("editor", eye, self._size, self._area, has_parallax=False)
        steps = [
            (self._passes(it), (it.camera._viewpoint(), it.size))
            for it in screen_views(screen, self._area)
            if it.camera and self._passes(it)
        ]
        interface_step = len(steps)
        if with_interface and resources.effects.of_the_screen:
            steps.append((resources.effects.of_the_screen, (screen.viewpoint, Vec2(*screen.size))))
        picture = None
        for number in range(len(steps) + 1):
            target = Target(None, self._area)
            if number < len(steps):
                texture = resources.scratch.cleared(f"step {number % 2}", view.pixels)
                target = Target(texture, (0, 0, *view.pixels))
            if picture is None:
                self._draw_world(view, target)
            else:
                passes, within = steps[number - 1]
                self._owner.post_processor.draw(resources, view, picture, passes, target, within)
            if number == interface_step and with_interface and self._interface:
                flat = [(it._replace(screen_space=False), user) for it, user in self._interface[0]]
                seeing = view._replace(key="editor's interface", eye=screen._seeing_the_screen(eye))
                self._draw_flat(seeing, flat, [], target)
            picture = target.texture

    def _passes(self, view: RenderView) -> list[Pass]:
        camera = view.camera
        return self._resources.effects.of_cameras.get(camera.game_object._row, []) if camera else []

    def _covers_the_screen(self, view: RenderView) -> bool:
        return view.key == "main" and view.has_background and not self._passes(view)

    def _draw_world(self, view: RenderView, target: Target) -> None:
        resources, lighting, passes = self._resources, self._owner.lighting, self._passes(view)
        drawn = self._quads_of(view)
        drawn.update(
            resources.atlas, self._world, self._record(view), [], view.density, view.eye.zoom
        )
        renderer = self._renderer_of(drawn)
        is_lit = self._lights.are_on and view.is_lit
        renderer.prepare(
            resources, self._scene, view, drawn, self._lights.lit if is_lit else _NOTHING_LIT
        )
        needs_light = is_lit and (view.has_background or renderer.has_lit_quads)
        light = lighting.draw(resources, view, self._lights) if needs_light else None
        # An image is drawn aside first, since it may be in its own view.
        is_indirect, first_target = bool(passes) or target.is_image, target
        if is_indirect:
            picture = resources.scratch.cleared("view", view.pixels)
            first_target = Target(picture, (0, 0, *view.pixels))
        resources.gpu.aim(first_target.texture, first_target.area)
        if view.has_background:
            if light is None:
                self._clear(first_target, self._screen.background)
            else:
                lighting.draw_background(light, self._screen.background)
        renderer.draw(resources, view, light)
        if is_indirect:
            self._owner.post_processor.draw(resources, view, picture, passes, target)

    def _draw_flat(
        self, view: RenderView, entries: list[Entry], kept: list[Kept], target: Target
    ) -> None:
        if entries or kept:
            resources, drawn = self._resources, self._quads_of(view)
            drawn.update(resources.atlas, None, entries, kept, view.density, view.eye.zoom)
            renderer = self._renderer_of(drawn)
            renderer.prepare(resources, self._scene, view, drawn, _NOTHING_LIT)
            resources.gpu.aim(target.texture, target.area)
            renderer.draw(resources, view, None)

    def _record(self, view: RenderView) -> list[Entry]:
        """Gives the commands in the world. The first call keeps those in screen space too."""
        screen, batch = self._screen, SpriteBatch()
        batch._kept = None if self._viewpoint else []
        screen._override = view.eye, view.size
        screen._painted_for = None if view.key == "main" else view.camera
        try:
            record_painters(self._scene, batch)
        finally:
            screen._override = screen._painted_for = None
        commands = self._callbacks.commands + batch.commands
        entries = [(it, self._authors.get(it.order)) for it in commands]
        if self._interface is None:
            self._interface = [it for it in entries if it[0].screen_space], batch._kept or []
        return [it for it in entries if not it[0].screen_space]

    def _quads_of(self, view: RenderView) -> SceneQuads:
        drawn = self._quads[view.key] = self._former.get(view.key) or SceneQuads(self._scene)
        return drawn

    def _renderer_of(self, drawn: SceneQuads) -> ViewRenderer:
        return self._owner.renderers.get(id(drawn), lambda: ViewRenderer(self._resources.gpu))

    def _clear(self, target: Target, color: Color) -> None:
        gpu = self._resources.gpu
        gpu.aim(target.texture, target.area)
        gpu.clip(target.area)
        gpu.clear((*color.to_bytes()[:3], 255))
        gpu.clip(None)

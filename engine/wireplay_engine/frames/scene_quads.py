"""All the quads of a scene, as one view sees them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames.atlas import Atlas, SceneImages
from wireplay_engine.frames.column_quads import Changes, ParticleQuads, ShapeQuads, SpriteQuads
from wireplay_engine.frames.command_quads import CommandQuads, Converter, Entry
from wireplay_engine.frames.kept_quads import KeptQuads, TextQuads
from wireplay_engine.frames.quads import Quads
from wireplay_engine.rendering.batch import Kept
from wireplay_engine.rendering.drawable import Array

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_MOST_GLYPH_TRIES = 3  # each one after the first doubles the texture, up to its limit


class SceneQuads:
    """What was drawn last time. The scene owns it, so that they end together."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._made_for: tuple[Atlas, int] | None = None
        self.sources: list[Quads] = []
        self.corners: Array = np.zeros((0, 2))

    def update(
        self,
        atlas: Atlas,
        world: dict[str, Array] | None,
        entries: list[Entry],
        kept: list[Kept],
        density: float,
        zoom: float,
    ) -> None:
        """With no `world`, which is where the objects are, it has only the commands."""
        if self._made_for != (atlas, atlas.version):
            self._start(atlas)
        self._made_for = None  # a strict scene may raise, with its quads half made
        self.sources = [self.kept, self.commands]
        with np.errstate(all="ignore"):
            if world is not None:
                changes = self._changes.among(world, ("rotation", "scale_x", "scale_y"))
                self.sprites.update(world, changes)
                self.shapes.update(world, changes)
                self.particles.update()
                self.sources[:0] = self.sprites, self.shapes, self.particles, self.texts
            sheet, first_corner = atlas.glyphs, len(self.shapes.corners)
            for _ in range(_MOST_GLYPH_TRIES):
                if sheet.is_full:
                    sheet.clear()
                if world is not None:
                    self.texts.update(world, density, zoom)
                self.kept.update(kept, first_corner, density)
                block = self._converter.convert(entries, density, zoom)
                self.commands.update(block, first_corner + len(self.kept.corners))
                if not sheet.is_full:
                    break
        corners = np.reshape(self.kept.corners + self.commands.corners, (-1, 2))
        self.corners = np.concatenate([self.shapes.corners, corners])
        self._made_for = atlas, atlas.version

    def _start(self, atlas: Atlas) -> None:
        scene = self._scene
        images = scene.services[SceneImages].of(atlas)
        self._changes = Changes()
        self.sprites, self.shapes = SpriteQuads(scene, images), ShapeQuads(scene, images)
        self.particles = ParticleQuads(scene, images)
        self._converter = converter = Converter(scene, images, atlas.glyphs)
        self.texts, self.kept = TextQuads(scene, converter), KeptQuads(converter)
        self.commands = CommandQuads()

"""Outlines of the colliders, drawn over the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.rendering.view import View
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.rigs import Rigs
    from wireplay_engine.rendering.batch import SpriteBatch
    from wireplay_engine.scene.scene import Scene

_TOP_LAYER = 1_000_000
_COLORS = {
    "static": Color.parse("#5fe38a"),
    "kinematic": Color.parse("#5cc8ff"),
    "dynamic": Color.parse("#ff7a6b"),
    "character": Color.parse("#ffffff"),
    "trigger": Color.parse("#ffd84d"),
    "one_way": Color.parse("#d68cff"),
}


class DebugView:
    def __init__(self, scene: Scene) -> None:
        self._view = scene.services[View]
        self._view.painters.append(self._paint)
        self._rigs: Rigs | None = None

    def show(self, rigs: Rigs | None) -> None:
        self._rigs = rigs

    def _paint(self, batch: SpriteBatch) -> None:
        if self._rigs is None:
            return
        self._rigs.sync()
        batch._begin()
        for fixture in self._rigs.near(self._view.visible_rect, triggers=True):
            surface, convex = fixture.surface, fixture.convex
            kind = "one_way" if surface.one_way else fixture.rig.kind
            color = _COLORS["trigger" if surface.trigger else kind]
            points = [Vec2(*point) for point in convex.points]
            if convex.normals:
                batch.polygon(points, color, outline=1.0, layer=_TOP_LAYER)
            else:
                batch.circle(points[0], convex.radius, color, outline=1.0, layer=_TOP_LAYER)

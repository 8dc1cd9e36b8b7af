"""Outlines of the colliders, and the joints, drawn over the game."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from wireplay_engine.physics.building import kind_of
from wireplay_engine.physics.grid import touching
from wireplay_engine.physics.joint_reading import is_joint
from wireplay_engine.physics.limits import checked
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.geometry import Convex
    from wireplay_engine.physics.joint import Joint
    from wireplay_engine.physics.outline import Surface
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.physics.rig import Rig
    from wireplay_engine.physics.world import World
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
    "asleep": Color.parse("#9a8f8c"),
    "joint": Color.parse("#ffa53d"),
}


class DebugView:
    def __init__(self, scene: Scene) -> None:
        self._view = scene.services[View]
        self._view.painters.append(self._paint)
        self._world: World | None = None

    def show(self, world: World | None) -> None:
        self._world = world

    def _paint(self, batch: SpriteBatch) -> None:
        """It syncs nothing, as that would change the run."""
        if self._world is None:
            return
        batch._begin()
        rigs, (left, top, right, bottom) = self._world.rigs, self._view.visible_rect
        stale = {it: None for it in (*rigs.changed, *rigs.moved()) if it._role != "terrain"}
        for fixture in touching(rigs.index.everything, (left, top, right, bottom)):
            if fixture.part._active and fixture.part not in stale:
                _paint_shape(batch, fixture.convex, fixture.surface, _kind_of(fixture.rig))
        for part in stale:
            rig = rigs.driver_of(part.game_object)
            kind = _kind_of(rig) if rig else kind_of(part)
            for convex, surface in _shapes_now(part):
                box = convex.bounds()
                if box[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]:
                    _paint_shape(batch, convex, surface, kind)
        for joint in self._world.joints.members:
            if is_joint(joint) and joint._active and (ends := joint._drawn_ends()):
                _paint_joint(batch, joint, *ends)


def _kind_of(rig: Rig) -> str:
    return "asleep" if rig.is_asleep else rig.kind


def _shapes_now(part: PhysicsPart) -> Iterator[tuple[Convex, Surface]]:
    if not part._active:
        return
    position, degrees, scale = part.game_object._world()
    with suppress(GameError):  # the next step reports it
        radians = math.radians(checked("its rotation", degrees)) * (part._role != "character")
        for convex, surface, _ in part._outlines():
            if scaled := convex.scaled(*scale):
                yield scaled.placed(*position, radians), surface


def _paint_shape(batch: SpriteBatch, convex: Convex, surface: Surface, kind: str) -> None:
    color = _COLORS["trigger" if surface.trigger else "one_way" if surface.one_way else kind]
    if convex.normals:
        points = [Vec2(*point) for point in convex.rim()]
        batch.polygon(points, color, outline=1.0, layer=_TOP_LAYER)
    else:
        batch.circle(Vec2(*convex.points[0]), convex.radius, color, outline=1.0, layer=_TOP_LAYER)


def _paint_joint(batch: SpriteBatch, joint: Joint, start: Vec2, end: Vec2) -> None:
    """A spring zigzags, a slider shows its rail, and a weld is a cross."""
    color, along = _COLORS["joint"], end - start
    lines = [(joint.game_object.world_position, start), (start, end)]
    if joint.kind == "spring":
        across = Vec2(-along.y, along.x).normalized() * 4
        bends = [start + along * (it / 12) + across * (-1) ** it for it in range(1, 12)]
        lines[1:] = pairwise([start, *bends, end])
    elif joint.kind == "slider":
        axis = joint._world_axis()
        low, high = (joint.min_limit, joint.max_limit) if joint.limited else (-1000, 1000)
        lines.append((end + axis * low, end + axis * high))
    elif joint.kind == "weld":
        lines += [(start - it, start + it) for it in ((5, 5), (5, -5))]
    for one, other in lines:
        batch.line(one, other, color, 1.0, layer=_TOP_LAYER)
    for point in (start, end):
        batch.circle(point, 3.0, color, outline=1.0, layer=_TOP_LAYER)

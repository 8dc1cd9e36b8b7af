"""What a character remembers of the shapes that it touches. The field names are stored."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_engine.physics.geometry import Point, Pose
from wireplay_engine.physics.outline import ShapeKey
from wireplay_engine.scene.component import Component

NEVER_ON_GROUND = 1e6


class Footing(NamedTuple):
    """The shape that a character stands on, and where that was at the end of the last step."""

    part: Component | None = None
    key: ShapeKey = ()
    frame: Pose = (0.0, 0.0, 0.0)
    mark: Point = (0.0, 0.0)
    is_one_way: bool = False


class Pin(NamedTuple):
    """A shape that has pressed into a character, which had nowhere to go."""

    part: Component | None = None
    key: ShapeKey = ()
    normal: Point = (0.0, 0.0)  # the way that it presses
    is_told: bool = False

"""What a checkpoint holds of physics. The names of these fields are a stored format."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_engine.physics.geometry import Point, Pose
from wireplay_engine.physics.outline import ShapeKey
from wireplay_engine.scene.component import Component
from wireplay_engine.world.values import Vec2


class RigState(NamedTuple):
    """Radians do not survive the trip through an object's degrees, so poses are kept as well."""

    part: Component | None = None
    kind: str = "static"
    pose: Pose = (0.0, 0.0, 0.0)
    step_pose: Pose = (0.0, 0.0, 0.0)
    has_moved: bool = False
    is_stirred: bool = False
    is_asleep: bool = False


class FormerPlace(NamedTuple):
    part: Component | None = None
    frame: Pose = (0.0, 0.0, 0.0)
    mark: Point = (0.0, 0.0)


class Overlap(NamedTuple):
    first: Component | None = None
    first_key: ShapeKey = ()
    second: Component | None = None
    second_key: ShapeKey = ()


class KnownContact(NamedTuple):
    """Each side is a component with a shape, and the one that moves it."""

    first: Component | None = None
    first_mover: Component | None = None
    second: Component | None = None
    second_mover: Component | None = None
    is_trigger: bool = False


class PhysicsState(NamedTuple):
    gravity: Vec2 = Vec2(0.0, 0.0)
    allow_sleep: bool = False
    is_exact: bool = True  # false while pymunk remembers something that a restore loses
    parts: tuple[Component | None, ...] = ()  # those that physics has seen
    unbuilt: tuple[Component | None, ...] = ()  # those that it has yet to see
    changed: tuple[Component | None, ...] = ()
    moved: tuple[Component | None, ...] = ()  # since it last looked
    rigs: tuple[RigState, ...] = ()  # in the order they move in; without scenery that never moved
    former_places: tuple[FormerPlace, ...] = ()
    overlaps: tuple[Overlap, ...] = ()
    contacts: tuple[KnownContact, ...] = ()
    joints: tuple[Component | None, ...] = ()  # and the bodies that are held

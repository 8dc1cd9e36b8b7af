"""A rig is shapes that move as one. Each convex shape of it is a fixture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.physics.geometry import Bounds, Convex, Point, Pose, to_scene
from wireplay_engine.physics.masses import thickness_of, weight_of
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    import pymunk

    from wireplay_engine.physics.grid import Cell, Grid
    from wireplay_engine.physics.outline import ShapeKey, Surface
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.physics.walk import Walk

AT_ORIGIN: Pose = (0.0, 0.0, 0.0)
ZERO = Vec2(0.0, 0.0)
FAST = 0.2  # a body that moves by more of its thickness in a step is swept
NOWHERE: Bounds = (math.inf, math.inf, -math.inf, -math.inf)


class Rig:
    """`kind` is a Body's kind, or "character". `part` is that component, or a lone collider."""

    __slots__ = (
        "body",
        "bounce",
        "calm",
        "center",
        "fixtures",
        "given",
        "gravity_scale",
        "has_moved",
        "is_asleep",
        "is_ball",
        "is_placed",
        "joined",
        "kind",
        "mass",
        "moment",
        "part",
        "path",
        "pose",
        "reach",
        "roam",
        "serial",
        "spin",
        "step_pose",
        "thickness",
        "turns",
        "velocity",
        "walk",
    )

    def __init__(self, part: PhysicsPart, kind: str, serial: int) -> None:
        self.part: Any = part
        self.kind = kind
        self.serial = serial  # rigs move in this order
        self.fixtures: dict[Fixture, None] = {}
        self.pose = AT_ORIGIN
        self.step_pose = AT_ORIGIN  # at the end of the last step
        self.path: tuple[Point | Pose, ...] = ()  # the corners of its way here, in this step
        self.has_moved = False
        self.is_placed = False
        self.reach = 0.0  # no solid shape of it is farther from its origin
        self.roam = NOWHERE  # where its origin may go before the grids must hear of it
        self.turns = False  # if so, the grids have room for it at any angle
        self.joined: dict[Rig, int] = {}  # those that it passes through, by so many joints
        self.velocity = ZERO
        self.spin = 0.0  # radians a second
        self.walk: Walk | None = None
        # Of a dynamic rig:
        self.mass = 1.0
        self.moment = math.inf
        self.center: Point = (0.0, 0.0)
        self.thickness = math.inf
        self.bounce = 0.0
        self.calm = 0.0  # the square of the longest move that needs no sweep
        self.is_ball = False
        self.is_asleep = False
        # While pymunk has it:
        self.body: pymunk.Body | None = None
        self.given: Vec2 | None = None  # the part's velocity, if pymunk's body has that very one
        self.gravity_scale = 1.0

    def weigh(self) -> None:
        """Works out what follows from a dynamic rig's solid shapes, of even density."""
        solids = sorted((it for it in self.fixtures if it.is_solid), key=lambda it: it.order)
        shapes = [it.local for it in solids]
        self.bounce = max((it.surface.bounce for it in solids), default=0.0)
        self.thickness = min(map(thickness_of, shapes), default=math.inf)
        self.calm = 0.0 if self.bounce else (self.thickness * FAST) ** 2
        self.is_ball = len(shapes) == 1 and not shapes[0].normals
        _, self.center, spread = weight_of(shapes)
        turns = spread > 1e-9 and not self.part.fixed_rotation
        self.moment = self.mass * spread if turns else math.inf

    def set_motion(self, vx: float, vy: float, spin: float) -> None:
        """Of a dynamic rig, and of its Body."""
        self.part.velocity = self.velocity = tuple.__new__(Vec2, (vx, vy))
        self.part.angular_velocity, self.spin = math.degrees(spin), spin

    def velocity_at(self, x: float, y: float) -> Point:
        cx, cy = to_scene(self.pose, *self.center)
        return self.velocity[0] - (y - cy) * self.spin, self.velocity[1] + (x - cx) * self.spin


class Placement(NamedTuple):
    """Where a component's shapes are."""

    frame: Pose  # of its object, in the scene
    mark: Point  # the middle of their top, from the object


def mark_of(part: PhysicsPart, shapes: list[Convex]) -> Point:
    if part._role == "terrain" or not shapes:
        return 0.0, 0.0
    lefts, tops, rights, _ = zip(*[it.bounds() for it in shapes], strict=True)
    return (min(lefts) + max(rights)) / 2, min(tops)


class Build:
    """The fixtures of one component, and what they were made for."""

    __slots__ = ("fixtures", "mark", "origin", "rig", "scale")

    def __init__(self, rig: Rig, origin: Pose, scale: Vec2) -> None:
        self.rig = rig
        self.origin = origin  # of the component's object, in the rig's space
        self.scale = scale
        self.mark: Point = (0.0, 0.0)
        self.fixtures: dict[ShapeKey, Fixture] = {}

    def placement(self, pose: Pose) -> Placement:
        """With its rig at `pose`."""
        if self.origin != AT_ORIGIN:
            x, y, radians = self.origin
            pose = *to_scene(pose, x, y), pose[2] + radians
        return tuple.__new__(Placement, (pose, self.mark))


class Fixture:
    """One convex shape of a component: `own` in its object's space, `local` in its rig's."""

    __slots__ = (
        "_convex",
        "_convex_pose",
        "accepts",
        "bounds",
        "bounds_pose",
        "box",
        "build",
        "cells",
        "cover",
        "grid",
        "is_round",
        "is_solid",
        "layer",
        "local",
        "order",
        "own",
        "part",
        "reach",
        "rig",
        "shape",
        "surface",
    )

    def __init__(
        self, part: PhysicsPart, key: ShapeKey, build: Build, own: Convex, surface: Surface
    ) -> None:
        self.part = part
        self.order = (part._order, key)
        self.build = build
        self.rig = build.rig
        self.own = own
        self.local = self._convex = local = own.placed(*build.origin)
        self.surface = surface
        self.is_solid = not surface.trigger
        self.box = self.bounds = local.bounds()
        self.reach = max([math.hypot(x, y) for x, y in local.points]) + local.radius
        self.is_round = self.reach == local.radius  # turning its rig does not change it
        self._convex_pose: Pose | None = None
        self.bounds_pose: Pose | None = None
        # The index sets these. A layer is a bit, and `accepts` has those that it meets.
        self.layer = self.accepts = 0
        self.grid: Grid | None = None
        self.cells: list[Cell] = []
        self.cover = NOWHERE
        self.shape: pymunk.Shape | None = None

    @property
    def convex(self) -> Convex:
        """Where it is in the scene."""
        if self._convex_pose is not self.rig.pose:
            self._convex_pose = self.rig.pose
            self._convex = self.local.placed(*self._convex_pose)
        return self._convex

    def measure(self) -> Bounds:
        """Its bounds in the scene."""
        pose = self.rig.pose
        if pose is not self.bounds_pose:
            self.bounds_pose = x, y, radians = pose
            if radians and not self.is_round:
                self.bounds = self.convex.bounds()
            else:
                left, top, right, bottom = self.box
                self.bounds = left + x, top + y, right + x, bottom + y
        return self.bounds

    def faces(self, nx: float, ny: float) -> bool:
        """Whether it is solid on the side that a normal points from."""
        if not self.surface.one_way:
            return True
        radians = self.rig.pose[2]
        return nx * math.sin(radians) - ny * math.cos(radians) > 0.5

    def meets(self, other: Fixture) -> bool:
        return bool(
            self.accepts & other.layer
            and other.accepts & self.layer
            and self.rig is not other.rig
            and self.part.game_object is not other.part.game_object
            and not (other.rig in self.rig.joined and self.is_solid and other.is_solid)
        )

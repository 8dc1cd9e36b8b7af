"""A rig is shapes that move as one: a pymunk body, and the fixtures on it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import pymunk

from wireplay_engine.physics.geometry import Convex, Point, signed_area

if TYPE_CHECKING:
    from wireplay_engine.physics.outline import Surface
    from wireplay_engine.physics.part import PhysicsPart

Pose = tuple[float, float, float]  # x, y and radians

SOLID, TRIGGER, QUERY = 1, 2, 4
# Collision types. Two plain shapes always stop each other, so only their start and end need Python.
SPECIAL, PLAIN = 0, 1
# A position that a game changes by more than this in one step has jumped, not travelled.
LONGEST_MOVE = 100.0

_BODY_TYPES = {"dynamic": pymunk.Body.DYNAMIC, "static": pymunk.Body.STATIC}


def _stay(body: pymunk.Body, dt: float) -> None:
    """Keeps pymunk from moving a body before it has solved the velocity that a game just set."""


class Rig:
    """`kind` is a Body's kind, or "character". `part` is that component, or a lone collider."""

    def __init__(self, part: PhysicsPart, kind: str) -> None:
        self.part: Any = part
        self.kind = kind
        self.body = pymunk.Body(body_type=_BODY_TYPES.get(kind, pymunk.Body.KINEMATIC))
        if kind != "static":
            self.body.position_func = _stay
        # pymunk skips the shapes of a query's own group without calling back into Python.
        self.queries = [pymunk.ShapeFilter(id(self), QUERY, mask) for mask in range(QUERY)]
        self.fixtures: dict[Fixture, None] = {}
        self.pose: Pose = (0.0, 0.0, 0.0)
        self.step_pose = self.pose  # at the end of the last step
        self.path: list[Point] = []  # the corners of its way here, in this step
        self.has_moved = False
        self.is_placed = False
        self.thickness = math.inf
        self.bounce = 0.0
        self.is_ball = False
        self.is_centered = True  # its centre of gravity is its origin
        self.spin = 0.0  # the body's, in radians a second
        self.velocity: object = None  # what the last step gave the part, and the body still has

    def place(self, pose: Pose) -> None:
        body = self.body
        if pose[2] != self.pose[2] or self.kind == "dynamic":
            body.angle = pose[2]
        self.pose = pose
        body.position = pose[0], pose[1]
        if space := body.space:
            space.reindex_shapes_for_body(body)

    def weigh(self) -> None:
        """Works out what follows from a dynamic rig's solid shapes, of even density."""
        solids = [it for it in self.fixtures if not it.surface.trigger]
        shapes = [it.local for it in solids]
        self.bounce = max((it.surface.bounce for it in solids), default=0.0)
        self.thickness = min(map(_thickness, shapes), default=math.inf)
        self.is_ball = len(shapes) == 1 and not shapes[0].normals
        areas = [math.pi * it.radius**2 or signed_area(it.points) for it in shapes]
        shares = [area / sum(areas) for area in areas]
        center = pymunk.Vec2d(0.0, 0.0)
        for fixture, share in zip(solids, shares, strict=True):
            center += fixture.shape.center_of_gravity * share
        spread = sum(
            pymunk.moment_for_poly(share, it.points, -center)
            if it.normals
            else pymunk.moment_for_circle(share, 0, it.radius, it.points[0] - center)
            for it, share in zip(shapes, shares, strict=True)
        )
        turns = spread > 1e-9 and not self.part.fixed_rotation
        self.body.moment = self.body.mass * spread if turns else math.inf
        self.body.center_of_gravity, self.is_centered = center, center == (0, 0)
        self.place(self.pose)


def _thickness(convex: Convex) -> float:
    spans = (convex.span(*normal) for normal in convex.normals)
    return min((high - low for low, high in spans), default=2 * convex.radius)


class Fixture:
    """One convex shape of a component, in its rig's space."""

    __slots__ = (
        "_convex",
        "_pose",
        "is_plain",
        "local",
        "order",
        "part",
        "rig",
        "shape",
        "surface",
    )

    def __init__(
        self, part: PhysicsPart, index: int, rig: Rig, local: Convex, surface: Surface
    ) -> None:
        self.part = part
        self.order = (part._order, index)
        self.rig = rig
        self.local = self._convex = local
        self.surface = surface
        self._pose: Pose | None = None
        self.shape: pymunk.Shape = (
            pymunk.Poly(rig.body, local.points)
            if local.normals
            else pymunk.Circle(rig.body, local.radius, local.points[0])
        )
        self.shape.friction = surface.grip
        self.is_plain = rig.kind == "dynamic" and not (
            surface.one_way or surface.bounce or surface.collides_with
        )
        self.shape.collision_type = PLAIN if self.is_plain else SPECIAL
        category, mask = (TRIGGER, QUERY) if surface.trigger else (SOLID, SOLID | QUERY)
        self.shape.filter = pymunk.ShapeFilter(id(rig), category, mask)

    @property
    def convex(self) -> Convex:
        """Where it is in the scene."""
        if self._pose is not self.rig.pose:
            self._pose = self.rig.pose
            self._convex = self.local.placed(*self._pose)
        return self._convex

    def faces(self, nx: float, ny: float) -> bool:
        """Whether it is solid on the side that a normal points from."""
        if not self.surface.one_way:
            return True
        radians = self.rig.pose[2]
        return nx * math.sin(radians) - ny * math.cos(radians) > 0.5

    def meets(self, other: Fixture) -> bool:
        return (
            self.rig is not other.rig
            and self.part.game_object is not other.part.game_object
            and self.surface.meets(other.surface)
        )

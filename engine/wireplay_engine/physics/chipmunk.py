"""The calls that go round pymunk's classes to its C library, as they are made so often.

Those names are private, so pymunk's version is pinned. No other file may use them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pymunk
from pymunk._chipmunk_cffi import ffi, lib

from wireplay_engine.physics.geometry import Point

_DO_NOTHING = ffi.cast("cpBodyPositionFunc", ffi.addressof(lib, "DoNothing"))


def keep_in_place(body: pymunk.Body) -> None:
    """Keeps pymunk from moving a body before it has solved the velocity that a game just set."""
    lib.cpBodySetPositionUpdateFunc(body._body, _DO_NOTHING)


def advance(bodies: Iterable[Any], dt: float) -> None:
    update_position = lib.cpBodyUpdatePosition
    for body in bodies:
        update_position(body._body, dt)


def place(body: Any, x: float, y: float, radians: float) -> None:
    lib.cpBodySetAngle(body._body, radians)
    lib.cpBodySetPosition(body._body, (x, y))


def set_motion(body: Any, vx: float, vy: float, spin: float) -> None:
    lib.cpBodySetVelocity(body._body, (vx, vy))
    lib.cpBodySetAngularVelocity(body._body, spin)


def wake_those_on(static_body: pymunk.Body) -> None:
    lib.cpBodyActivateStatic(static_body._body, ffi.NULL)


def contact_of(arbiter: pymunk.Arbiter) -> tuple[Point, Point]:
    """The middle of its points, and the normal that points away from its second shape."""
    touch = lib.cpArbiterGetContactPointSet(arbiter._arbiter)
    first, last, normal = touch.points[0].pointB, touch.points[touch.count - 1].pointB, touch.normal
    return ((first.x + last.x) / 2, (first.y + last.y) / 2), (-normal.x, -normal.y)


def handle_of(shape: pymunk.Shape) -> object:
    return shape._shape


def shapes_of(arbiter: pymunk.Arbiter) -> tuple[object, object]:
    """Their handles, in the order of `arbiter.shapes`."""
    pair = arbiter._arbiter
    return (pair.b, pair.a) if pair.swapped else (pair.a, pair.b)

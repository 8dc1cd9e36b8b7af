"""Reads the poses or the velocities of many pymunk bodies in one call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk
from pymunk.batch import BodyFields, Buffer, get_space_bodies

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from wireplay_engine.physics.rig import Rig

MANY = 24  # for fewer bodies, setting up arrays takes longer than a loop

_POSES = BodyFields.BODY_ID | BodyFields.ANGLE | BodyFields.POSITION
_VELOCITIES = BodyFields.BODY_ID | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY

Triple = tuple[float, float, float]


class Readings:
    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._buffer = Buffer()
        self._places = np.zeros(0, np.intp)  # of each rig, in pymunk's own order
        self._places_for: object = None

    def poses(self, rigs: Collection[Rig]) -> Iterable[Triple]:
        if len(rigs) < MANY:
            return [(*rig.body.position, rig.body.angle) for rig in rigs]
        radians, x, y = self._read(rigs, _POSES)
        return zip(x, y, radians, strict=True)

    def velocities(self, rigs: Collection[Rig]) -> Iterable[Triple]:
        """Along x, along y, and in radians a second."""
        if len(rigs) < MANY:
            return [(*rig.body.velocity, rig.body.angular_velocity) for rig in rigs]
        x, y, spin = self._read(rigs, _VELOCITIES)
        return zip(x, y, spin, strict=True)

    def _read(self, rigs: Collection[Rig], fields: BodyFields) -> Any:
        self._buffer.clear()
        get_space_bodies(self._space, fields, self._buffer)
        ids, wanted = bytes(self._buffer.int_buf()), list(rigs)
        if (ids, wanted) != self._places_for:
            place_of = {it: place for place, it in enumerate(np.frombuffer(ids, np.uintp).tolist())}
            self._places = np.array([place_of[rig.body.id] for rig in wanted])
            self._places_for = ids, wanted
        return np.frombuffer(self._buffer.float_buf()).reshape(-1, 3)[self._places].T.tolist()

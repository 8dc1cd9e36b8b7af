"""Gives rigs and fixtures their twins in a pymunk space, and keeps those in place."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pymunk

from wireplay_engine.physics import chipmunk
from wireplay_engine.physics.grid import BY_ORDER, touching
from wireplay_engine.physics.rig import Fixture, Rig
from wireplay_engine.physics.touches import Touches, collision_type

if TYPE_CHECKING:
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.geometry import Bounds
    from wireplay_engine.physics.rigs import Rigs

_BODY_TYPES = {"dynamic": pymunk.Body.DYNAMIC, "static": pymunk.Body.STATIC}
_LOOSE, _FIRM = 1, 2


class Mirror:
    def __init__(self, rigs: Rigs, contacts: Contacts) -> None:
        self._rigs = rigs
        self.pymunk = pymunk.Space()
        self.touches = Touches(self.pymunk, contacts)
        self.loose: dict[Rig, pymunk.Body] = {}  # the dynamic ones
        self._firm: dict[Rig, None] = {}
        self._by_id: dict[int, Rig] = {}
        self._allows_sleep = False

    def admit(self, rig: Rig) -> None:
        """Takes over a dynamic rig."""
        self.loose[rig] = body = self._add_body(rig)
        self._by_id[body.id] = rig
        rig.given, rig.gravity_scale = None, 1.0
        for fixture in sorted(rig.fixtures, key=BY_ORDER):
            self._add_shape(fixture)
        self._rigs.index.refile(rig)  # so that its cover depends on where it is now, and no more
        self._add_scenery(rig)

    def renew_contacts(self, rig: Rig) -> None:
        """Has each contact of a dynamic rig considered anew."""
        for fixture in sorted(rig.fixtures, key=BY_ORDER):
            if fixture.shape is not None:
                self._remove_shape(fixture)
                self._add_shape(fixture)

    def catch_up(self) -> None:
        """With what has happened to the rigs since the last solve."""
        rigs = self._rigs
        for each in rigs.dropped:
            if isinstance(each, Fixture):
                self._remove_shape(each)
            else:
                self._remove_body(each)
        rigs.dropped.clear()
        for rig in sorted(rigs.displaced, key=lambda it: it.part._order):
            if rig.body is not None:
                self._place(rig, rig.body)
            if rig.kind != "dynamic":
                self._add_if_near(sorted(rig.fixtures, key=BY_ORDER))
        for fixture in sorted(rigs.added, key=BY_ORDER):
            if fixture.rig in self.loose:
                self._add_shape(fixture)
                self._add_scenery(fixture.rig)
            elif fixture.rig.kind != "dynamic":
                self._add_if_near((fixture,))
        for rig in sorted(rigs.refiled, key=lambda it: it.part._order):
            if rig in self.loose:
                self._add_scenery(rig)
        rigs.refiled.clear()

    def close(self) -> None:
        for fixture in list(self.touches.fixture_of.values()):
            self._remove_shape(fixture)
        for rig in (*self.loose, *self._firm):
            self._remove_body(rig)
        self._rigs.dropped.clear()
        self._rigs.refiled.clear()

    def _add_scenery(self, rig: Rig) -> None:
        for own in sorted(rig.fixtures, key=BY_ORDER):
            if own.is_solid:
                for other in touching(self._rigs.index.firm, own.cover):
                    self._add_shape(other)

    def _add_if_near(self, fixtures: Iterable[Fixture]) -> None:
        for fixture in fixtures:
            if not fixture.is_solid:
                continue
            bounds, loose = fixture.measure(), self._rigs.index.loose
            if fixture.shape is None and any(
                it.shape is not None and _overlap(it.cover, bounds) for it in loose.around(*bounds)
            ):
                self._add_shape(fixture)
            if self._allows_sleep and fixture.rig.kind == "static":
                for other in touching((loose,), bounds):
                    if other.rig.body is not None:
                        other.rig.body.activate()

    def _add_body(self, rig: Rig) -> pymunk.Body:
        rig.body = body = pymunk.Body(body_type=_BODY_TYPES.get(rig.kind, pymunk.Body.KINEMATIC))
        chipmunk.keep_in_place(body)
        self._place(rig, body)
        self.pymunk.add(body)
        return body

    def _place(self, rig: Rig, body: pymunk.Body) -> None:
        if rig.kind == "dynamic" and rig.given is None:
            body.mass, body.moment, body.center_of_gravity = rig.mass, rig.moment, rig.center
        chipmunk.place(body, *rig.pose)
        if rig.kind == "static" and body.space:
            chipmunk.wake_those_on(body)
            self.pymunk.reindex_shapes_for_body(body)

    def _remove_body(self, rig: Rig) -> None:
        assert rig.body is not None
        self._by_id.pop(rig.body.id, None)
        self.loose.pop(rig, None)
        self._firm.pop(rig, None)
        self.pymunk.remove(rig.body)
        rig.body, rig.given, rig.is_asleep = None, None, False

    def _add_shape(self, fixture: Fixture) -> None:
        if fixture.shape is not None or not fixture.is_solid:
            return
        rig, local = fixture.rig, fixture.local
        if rig.body is None:
            self._add_body(rig)
            self._firm[rig] = None
        shape: pymunk.Shape
        if not local.normals:
            shape = pymunk.Circle(rig.body, local.radius, local.points[0])
        elif local.radius:
            shape = pymunk.Segment(rig.body, local.points[0], local.points[1], local.radius)
        else:
            shape = pymunk.Poly(rig.body, local.points)
        shape.friction, shape.collision_type = fixture.surface.grip, collision_type(fixture)
        is_loose = rig.kind == "dynamic"
        category, mask = (_LOOSE, _LOOSE | _FIRM) if is_loose else (_FIRM, _LOOSE)
        shape.filter = pymunk.ShapeFilter(0, category, mask)
        fixture.shape, self.touches.fixture_of[chipmunk.handle_of(shape)] = shape, fixture
        self.pymunk.add(shape)

    def _remove_shape(self, fixture: Fixture) -> None:
        shape = fixture.shape
        assert shape is not None
        self.pymunk.remove(shape)
        del self.touches.fixture_of[chipmunk.handle_of(shape)]
        shape.body = fixture.shape = None


def _overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]

"""Decides which of pymunk's contacts are solid and which bounce, and passes them on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pymunk

from wireplay_engine.physics import chipmunk
from wireplay_engine.physics.contacts import Contacts, Key, key_of
from wireplay_engine.physics.flight import closing

if TYPE_CHECKING:
    from wireplay_engine.physics.rig import Fixture, Rig

# Collision types. Most pairs need Python only as they start and end; the others in every step.
_ROUND, _LOOSE, _FIRM, _SPECIAL = range(4)
_RECONSIDERED = ((_LOOSE, _FIRM), *((each, _SPECIAL) for each in range(4)))
_SEAM_DEPTH = 0.5


def collision_type(fixture: Fixture) -> int:
    if fixture.surface.one_way or fixture.surface.bounce:
        return _SPECIAL
    if not fixture.local.normals:
        return _ROUND
    return _LOOSE if fixture.rig.kind == "dynamic" else _FIRM


class Touches:
    def __init__(self, space: pymunk.Space, contacts: Contacts) -> None:
        self._contacts = contacts
        self.fixture_of: dict[object, Fixture] = {}  # by their shapes' handles
        self.pairs: dict[tuple[Fixture, Fixture], Key | None] = {}  # None if they pass through
        # For the step that is being solved:
        self.dt = 0.0
        self.rest_speed = 0.0
        self.speed_to_keep: dict[Rig, float] = {}
        self.trusts_known = False  # after a restore, a contact that the game knows of is solid
        space.on_collision(begin=self._begin, separate=self._separate)
        for one, other in _RECONSIDERED:
            space.on_collision(one, other, pre_solve=self._reconsider)

    def _fixtures(self, arbiter: pymunk.Arbiter) -> tuple[Fixture, Fixture]:
        shape_a, shape_b = chipmunk.shapes_of(arbiter)
        return self.fixture_of[shape_a], self.fixture_of[shape_b]

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._consider(arbiter, *self._fixtures(arbiter))

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = self._fixtures(arbiter)
        if key := self.pairs.pop((a, b) if a.order < b.order else (b, a), None):
            self._contacts.let_go(key)

    def _reconsider(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        if not arbiter.is_first_contact:
            self._consider(arbiter, *self._fixtures(arbiter))

    def _consider(self, arbiter: pymunk.Arbiter, a: Fixture, b: Fixture) -> None:
        pair = (a, b) if a.order < b.order else (b, a)
        if self.pairs.get(pair) is None:
            key, contacts = key_of(a, b), self._contacts
            is_trusted = self.trusts_known and key in contacts.known
            stops = a.meets(b) and self._stops(arbiter, a, b, is_trusted)
            if stops != arbiter.process_collision:
                arbiter.process_collision = stops
            self.pairs[pair] = key if stops else None
            if not stops:
                return
            contacts.hold(key)
            if not contacts.keep(key):
                contacts.add(a, b, *chipmunk.contact_of(arbiter))
        if bounce := max(a.surface.bounce, b.surface.bounce):
            is_hit = _closing_speed(arbiter, a, b) > self.rest_speed
            arbiter.restitution = bounce if is_hit else 0.0
            for one, other in (pair, pair[::-1]):
                if other.rig.kind == "dynamic" or other.rig.velocity != (0, 0):
                    self.speed_to_keep.pop(one.rig, None)

    def _stops(self, arbiter: pymunk.Arbiter, a: Fixture, b: Fixture, is_trusted: bool) -> bool:
        """Whether a contact that was not solid in the last step is so now."""
        if a.surface.one_way or b.surface.one_way:
            nx, ny = arbiter.normal  # away from a
            speed = closing(b, a, nx, ny)
            depth = -min(point.distance for point in arbiter.contact_point_set.points)
            has_landed = is_trusted or (speed >= 0 and depth <= speed * self.dt + 1)
            return has_landed and a.faces(nx, ny) and b.faces(-nx, -ny)
        if a.local.normals and b.local.normals and a.rig.kind != b.rig.kind:
            # A box that slides over a seam dips into the next tile's side by a hair.
            across = arbiter.normal.perpendicular()
            (low_a, high_a), (low_b, high_b) = a.convex.span(*across), b.convex.span(*across)
            return min(high_a - low_b, high_b - low_a) > _SEAM_DEPTH
        return True


def _closing_speed(arbiter: pymunk.Arbiter, a: Fixture, b: Fixture) -> float:
    """By pymunk's velocities, which are ahead of the rigs' when a step is solved in parts."""
    assert a.rig.body is not None and b.rig.body is not None
    return (a.rig.body.velocity - b.rig.body.velocity).dot(arbiter.normal)

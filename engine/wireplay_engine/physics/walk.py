"""One fixed step of one character: ride, get unstuck, move sideways and up or down, settle."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.physics.contacts import key_of
from wireplay_engine.physics.geometry import (
    Convex,
    Touch,
    contact_point,
    reported_normal,
    separation,
    sweep,
)
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.character import CharacterController
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.rig import Fixture, Rig
    from wireplay_engine.physics.rigs import Rigs

# A character keeps this far from every surface, so the seams between tiles never touch it.
_SKIN = 0.01
_TOUCHING = 0.05
_MOST_SLIDES = 6
_ZERO = Vec2(0.0, 0.0)


class _Hit(NamedTuple):
    fraction: float
    nx: float
    ny: float
    fixture: Fixture


class Walk:
    def __init__(self, rigs: Rigs, contacts: Contacts, rig: Rig, box: Fixture, dt: float) -> None:
        self._rigs, self._contacts, self._rig, self._box, self._dt = rigs, contacts, rig, box, dt
        self._character: CharacterController = rig.part
        character = self._character
        self._x, self._y, _ = rig.pose
        self._vx, self._vy = checked_vector("velocity", character.velocity)
        self._gravity = checked("gravity", character.gravity, 0)
        self._max_fall_speed = checked("max_fall_speed", character.max_fall_speed, 0)
        self._step_height = checked("step_height", character.step_height, 0)
        checked("push_force", character.push_force, 0)
        slope = checked("max_slope", character.max_slope, 0, 89) * RADIANS_PER_DEGREE
        self._floor_ny = -math.cos(slope) + 1e-6
        self._steepness = math.tan(slope)
        self._near: list[Fixture] = []
        self._floor: _Hit | None = None
        self._placed = (self._x, self._y), box.convex

    def run(self) -> float | None:
        """Moves the character. If it landed, gives the speed at which it did."""
        character, dt = self._character, self._dt
        was_on_ground = character._ground is not None
        self._rig.path = [(self._x, self._y)]
        self._refind_ground()
        ride, carrier = self._ride(), character._ground
        if self._vy < 0 or character._dropping:
            character._leave_ground()
        walking = character._ground is not None and self._gravity > 0
        fall = 0.0 if walking else self._fall()
        dx, speed = self._vx * dt, self._vy
        reach = abs(dx) * self._steepness + self._step_height + 2 * _TOUCHING
        margin = abs(dx) + reach + ride.length + 1
        near = self._rigs.near(self._shape().bounds(0.0, fall, margin), skip=self._rig)
        self._near = [it for it in near if self._box.meets(it)]
        if carrier is not None and ride != _ZERO:
            self._be_carried(ride, carrier.rig)
        character._wall_normal, character._on_ceiling = _ZERO, False
        self._get_unstuck()
        if character._dropping:
            self._drop()
        if fall < 0:
            self._move_vertically(fall)
        self._move_sideways(dx, walking)
        if walking:
            self._vy = 0.0
            self._keep_to_ground(reach)
        elif fall > 0:
            self._move_vertically(fall)
        self._finish()
        return max(0.0, speed) if self._floor and not was_on_ground else None

    def _fall(self) -> float:
        """The mean of the speeds before and after, so a jump is as high at any fixed rate."""
        before = self._vy
        self._vy = min(before + self._gravity * self._dt, max(before, self._max_fall_speed))
        return (before + self._vy) / 2 * self._dt

    def _shape(self) -> Convex:
        if self._placed[0] != (self._x, self._y):
            self._placed = (self._x, self._y), self._box.local.placed(self._x, self._y)
        return self._placed[1]

    def _refind_ground(self) -> None:
        """The ground may have been rebuilt, as when it was given a Body."""
        character, ground = self._character, self._character._ground
        if ground is not None and ground not in ground.rig.fixtures:
            for fixture in self._rigs.fixtures_of(ground.part):
                if fixture.order == ground.order and fixture.rig is not ground.rig:
                    character._ground, character._ground_pose = fixture, fixture.rig.step_pose

    def _ride(self) -> Vec2:
        """How far the ground has taken the place that it stood on."""
        ground = self._character._ground
        if ground is None or not ground.part._active or self._gravity == 0:
            return _ZERO
        if self._character._ground_pose == ground.rig.pose:
            return _ZERO
        (x, y, turn), (new_x, new_y, new_turn) = self._character._ground_pose, ground.rig.pose
        left, top, right, bottom = self._shape().bounds(margin=_TOUCHING * 2)
        then = ground.local.placed(x, y, turn)
        if separation(Convex.box(left, top, right, bottom), then).amount > 0:
            return _ZERO
        feet = Vec2((left + right) / 2 - x, bottom - y)
        turned = feet.rotated((new_turn - turn) / RADIANS_PER_DEGREE)
        return turned - feet + (new_x - x, new_y - y)

    def _be_carried(self, ride: Vec2, carrier: Rig) -> None:
        everything = self._near
        self._near = [it for it in everything if it.rig is not carrier]
        self._advance(0.0, ride.y)
        self._advance(ride.x, 0.0)
        self._near = everything

    def _get_unstuck(self) -> None:
        """Leaves whatever moved into it, the deepest overlap first."""
        for _ in range(4):
            shape = self._shape()
            overlaps = [(separation(shape, it.convex), it) for it in self._near]
            overlaps = [it for it in overlaps if it[0].amount < _SKIN / 2 and self._expels(*it)]
            if not overlaps:
                return
            (gap, nx, ny), fixture = min(overlaps, key=lambda it: (it[0].amount, it[0].ny))
            self._back_off(_Hit(0.0, nx, ny, fixture), _SKIN - gap)

    def _expels(self, touch: Touch, fixture: Fixture) -> bool:
        if fixture.surface.one_way:
            rise = max(0.0, fixture.rig.step_pose[1] - fixture.rig.pose[1])
            caught_up = -touch.amount <= rise + _TOUCHING and self._vy * self._dt >= -rise
            return touch.ny < self._floor_ny and caught_up
        return fixture.rig.kind != "dynamic" or touch.ny < self._floor_ny

    def _drop(self) -> None:
        """Steps just into the platform, which from then on does not hold it."""
        self._character._dropping = False
        everything = self._near
        self._near = [it for it in everything if not it.surface.one_way]
        self._advance(0.0, 1.0)
        shape = self._shape()
        self._near += [
            it
            for it in everything
            if it.surface.one_way and separation(shape, it.convex).amount > 0
        ]

    def _cast(self, dx: float, dy: float) -> _Hit | None:
        shape, first = self._shape(), None
        for fixture in self._near:
            touch = sweep(shape, dx, dy, fixture.convex)
            if touch is None and not fixture.surface.one_way:
                gap, nx, ny = separation(shape, fixture.convex)
                if gap < 0 and dx * nx + dy * ny < -1e-9:
                    touch = Touch(0.0, nx, ny)
            if touch is None or not fixture.faces(touch.nx, touch.ny):
                continue
            if first is None or (touch.amount, touch.ny) < (first.fraction, first.ny):
                first = _Hit(*touch, fixture)
        return first

    def _advance(self, dx: float, dy: float) -> _Hit | None:
        """Goes as far as it can in a straight line."""
        hit = self._cast(dx, dy) if dx or dy else None
        fraction = hit.fraction if hit else 1.0
        self._x += dx * fraction
        self._y += dy * fraction
        if hit:
            self._back_off(hit, _SKIN)
        return hit

    def _back_off(self, hit: _Hit, distance: float) -> None:
        if hit.ny < self._floor_ny:  # straight up, or it would creep down a slope
            self._y += distance / hit.ny
        else:
            self._x += hit.nx * distance
            self._y += hit.ny * distance

    def _move_sideways(self, dx: float, walking: bool) -> None:
        dy = 0.0
        for _ in range(_MOST_SLIDES):
            hit = self._advance(dx, dy)
            if hit is None:
                return
            dx *= 1 - hit.fraction
            if hit.ny < self._floor_ny:
                dy = -dx * hit.nx / hit.ny
            elif walking and self._step_up(dx):
                return
            elif hit.ny > -self._floor_ny and not walking and self._gravity:
                self._character._on_ceiling = True
                self._vy, dy = max(0.0, self._vy), -dx * hit.nx / hit.ny
            else:
                self._note(hit)
                self._push(hit.fixture.rig)
                self._character._wall_normal, self._vx = reported_normal(hit.nx, hit.ny), 0.0
                return

    def _step_up(self, dx: float) -> bool:
        start = self._x, self._y
        self._advance(0.0, -self._step_height - _SKIN)
        if self._advance(dx, 0.0) is None:
            landing = self._cast(0.0, start[1] - self._y + _TOUCHING)
            if landing and landing.ny < self._floor_ny:
                return True
        self._x, self._y = start
        return False

    def _push(self, rig: Rig) -> None:
        if rig.kind == "dynamic":
            vx, vy = rig.body.velocity
            most = self._character.push_force * self._dt / rig.body.mass
            if (self._vx - vx) * self._vx > 0:
                rig.body.velocity = vx + max(-most, min(most, self._vx - vx)), vy

    def _move_vertically(self, dy: float) -> None:
        dx = 0.0
        for attempt in range(_MOST_SLIDES):
            hit = self._advance(dx, dy)
            if hit is None:
                return
            self._note(hit)
            wedged = dy > 0 and hit.ny < 0 and attempt == _MOST_SLIDES - 1
            if wedged or (dy > 0 and hit.ny < self._floor_ny):
                self._floor, self._vy = hit, 0.0
                return
            if dy < 0 and hit.ny > -self._floor_ny:
                self._character._on_ceiling, self._vy = True, 0.0
                return
            # Too steep to stand on: slide along it.
            dy *= 1 - hit.fraction
            dx = -dy * hit.ny / hit.nx if abs(hit.nx) > 1e-6 else 0.0

    def _keep_to_ground(self, reach: float) -> None:
        """Follows the ground downhill, rather than flying off it."""
        hit = self._cast(0.0, reach)
        if hit and hit.ny < self._floor_ny:
            self._y += reach * hit.fraction
            self._back_off(hit, _SKIN)
            self._floor = hit
        elif hit and hit.fraction * reach < 4 * _TOUCHING and self._is_wedged(hit):
            self._floor = hit

    def _is_wedged(self, hit: _Hit) -> bool:
        """Whether something keeps it from sliding down a steep slope."""
        return hit.ny < 0 and self._cast(math.copysign(2 * _TOUCHING, hit.nx), 0.0) is not None

    def _note(self, hit: _Hit) -> None:
        if not self._contacts.keep(key_of(self._box, hit.fixture)):
            point = contact_point(self._shape(), hit.fixture.convex, hit.nx, hit.ny)
            self._contacts.add(self._box, hit.fixture, point, (hit.nx, hit.ny))

    def _finish(self) -> None:
        character, floor = self._character, self._floor
        if math.dist((self._x, self._y), self._rig.pose[:2]) > 1e-7:
            self._rigs.move(self._rig, (self._x, self._y, 0.0))
        character.velocity = Vec2(self._vx, self._vy)
        character._ground = floor.fixture if floor else None
        character._ground_normal = reported_normal(floor.nx, floor.ny) if floor else _ZERO
        character._time_since_ground = 0.0 if floor else character._time_since_ground + self._dt
        if floor:
            character._ground_pose = floor.fixture.rig.pose
            self._note(floor)
        shape = self._shape()
        for fixture in self._near:
            if not fixture.surface.one_way and not (floor and floor.fixture is fixture):
                gap, nx, ny = separation(shape, fixture.convex)
                if gap < _TOUCHING:
                    self._note(_Hit(0.0, nx, ny, fixture))

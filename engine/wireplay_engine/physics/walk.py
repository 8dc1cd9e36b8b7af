"""One fixed step of one character: ride, get unstuck, move sideways and up or down, settle."""

from __future__ import annotations

import math
from operator import attrgetter
from typing import TYPE_CHECKING

from wireplay_engine.physics.casting import SKIN, TOUCHING, Hit
from wireplay_engine.physics.contacts import key_of
from wireplay_engine.physics.footing import NEVER_ON_GROUND, Footing
from wireplay_engine.physics.geometry import (
    Convex,
    contact_point,
    reported_normal,
    separation,
)
from wireplay_engine.physics.grid import met_by
from wireplay_engine.physics.lane import Lane, find_lane
from wireplay_engine.physics.limits import LARGEST, LONGEST_MOVE, NUMBERS, checked, checked_vector
from wireplay_engine.physics.riding import Rider, footing_on
from wireplay_engine.physics.rig import ZERO
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.character import CharacterController
    from wireplay_engine.physics.contacts import Contacts
    from wireplay_engine.physics.rig import Fixture, Rig
    from wireplay_engine.physics.rigs import Rigs

_MOST_SLIDES = 6
_UP = Vec2(0.0, -1.0)
_settings_of = attrgetter("gravity", "max_fall_speed", "step_height", "push_force", "max_slope")

News = list[tuple["CharacterController", str, object]]  # hooks to fire, each with its argument


class Walk(Rider):
    """Lasts as long as the character's box. What it keeps between steps is only a cache."""

    def __init__(self, rigs: Rigs, contacts: Contacts, box: Fixture) -> None:
        super().__init__(rigs, box)
        self._contacts, self._rig, self._solids = contacts, box.rig, rigs.index.solids
        self._index = rigs.index
        self._lane: Lane | None = None
        self._settings: object = None
        self._dt = self._vx = self._vy = 0.0
        self._floor: Hit | None = None

    def run(self, dt: float, shift: float, news: News) -> None:
        """`shift` is the farthest that any platform has moved in this step."""
        character = self.character
        if _settings_of(character) != self._settings:
            self._read_settings()
        self._rig.path = (self._rig.pose,)
        footing = character._footing
        if footing is None or not self._stroll(footing, dt, shift):
            self._vx, self._vy = checked_vector("velocity", character.velocity)
            self._dt, self._floor = dt, None
            self.x, self.y, _ = self._rig.pose
            self._move(shift, news)
            self.near = []

    def _read_settings(self) -> None:
        character = self.character
        self._gravity = checked("gravity", character.gravity, 0)
        self._max_fall_speed = checked("max_fall_speed", character.max_fall_speed, 0)
        self.step_height = checked("step_height", character.step_height, 0)
        checked("push_force", character.push_force, 0)
        slope = checked("max_slope", character.max_slope, 0, 89) * RADIANS_PER_DEGREE
        self.floor_ny = -math.cos(slope) + 1e-6
        self._steepness = math.tan(slope)
        self._settings = _settings_of(character)

    def _stroll(self, footing: Footing, dt: float, shift: float) -> bool:
        """The usual step, along level ground that stands still, with nothing else in the way.

        The result is that of `_move`, to the last bit. For any other step it only gives False.
        """
        character, rig, lane = self.character, self._rig, self._lane
        velocity = character.velocity
        if (
            type(velocity) is not Vec2
            or not self._gravity
            or character._dropping
            or character._pins
        ):
            return False
        vx, vy = velocity
        if vy != 0 or not isinstance(vx, NUMBERS) or not -LARGEST <= vx <= LARGEST:
            return False
        x, y, _ = rig.pose
        dx, box = vx * dt, self.box
        left, top, right, bottom = box.box
        stride = dx if dx > 0 else -dx
        room = 2 * TOUCHING + shift
        left, right = left + x - stride - room, right + x + stride + room
        top, bottom = top + y - room, bottom + y
        index = self._index
        if lane is None or not lane.is_known(footing, index, left, top, right):
            self._lane = lane = find_lane(self.rigs, self.box, footing, room + stride)
            if lane is None:
                return False
        gap = lane.floor - bottom
        if not (lane.left < left and right < lane.right and SKIN / 2 <= gap < TOUCHING):
            return False
        if index.loose.members or not index.driven.is_alone(box, left, top, right, bottom + room):
            for other in met_by(box, index.movers, left, top, right, bottom + room):
                if other is not lane.ground:
                    return False
        if not self._contacts.keep(lane.key):
            return False
        reach = stride * self._steepness + self.step_height + 2 * TOUCHING
        new_x, new_y = x + dx, y + reach * (gap / reach) - SKIN
        if stride > 1e-6 or math.hypot(new_x - x, new_y - y) > 1e-7:
            self.rigs.move(rig, (new_x, new_y, 0.0))
            x, y = new_x, new_y
        character._stood_at, character._ground_normal = (x, y), _UP
        character._wall_normal, character._on_ceiling = ZERO, False
        return True

    def _move(self, shift: float, news: News) -> None:
        character, dt = self.character, self._dt
        was_on_ground = character._footing is not None
        if not was_on_ground and self._gravity and self._vy >= 0:
            is_new = self._vy == 0 and character._time_since_ground >= NEVER_ON_GROUND
            if shift or is_new:
                self._look(0.0, 2 * TOUCHING + (LONGEST_MOVE if is_new else shift))
                self.find_footing()
        footing = character._footing
        ride, ground = self.ride(footing) if footing and self._gravity else (ZERO, None)
        if self._vy < 0 or character._dropping:
            character._leave_ground()
        walking = character._footing is not None and self._gravity > 0
        fall = 0.0 if walking else self._fall()
        dx, speed = self._vx * dt, self._vy
        reach = abs(dx) * self._steepness + self.step_height + 2 * TOUCHING
        margin = abs(dx) + reach + ride.length + 1 + shift
        self._look(fall, margin)
        character._wall_normal, character._on_ceiling = ZERO, False
        is_still = not shift and not character._pins and ground is None
        if not is_still or self.within(0.0, 0.0, SKIN / 2):
            start = self.shape()
            if ground is not None and ride != ZERO:
                self.be_carried(ride, ground)
            for squeezer in self._get_clear(start, fall, margin):
                news.append((character, "on_squeezed", squeezer.part.game_object))
            dx, fall = self._stay_pinned(dx, fall)
        if character._dropping:
            self._drop()
        if fall < 0:
            self._move_vertically(fall)
        self._move_sideways(dx, walking)
        if walking:
            self._vy = 0.0
            if self._floor is None:
                self._keep_to_ground(reach)
        elif fall > 0:
            self._move_vertically(fall)
        self._finish()
        if self._floor and not was_on_ground:
            news.append((character, "on_landed", max(0.0, speed)))

    def _look(self, fall: float, margin: float) -> None:
        self.near = met_by(self.box, self._solids, *self.shape().bounds(0.0, fall, margin))

    def _get_clear(self, start: Convex, fall: float, margin: float) -> list[Fixture]:
        """A shove may take it past all that it has looked at. Then it looks farther."""
        here, pins, room = (self.x, self.y), self.character._pins, 1.0
        while True:
            squeezers = self.get_unstuck(start, self._vy * self._dt)
            shoved = math.dist(here, (self.x, self.y))
            if not shoved > room:
                return squeezers
            there, near, room = (self.x, self.y), self.near, 2 * shoved
            self.x, self.y = here
            self._look(fall, margin + room)
            if len(self.near) == len(near) + len(self.pinned_by):  # there is nothing more to see
                (self.x, self.y), self.near = there, near
                return squeezers
            self.character._pins = pins

    def _stay_pinned(self, dx: float, fall: float) -> tuple[float, float]:
        """It can walk out from under a press, but no farther into it."""
        for fixture, pin in self.pinned_by:
            nx, ny = pin.normal
            self._note(hit := Hit(0.0, nx, ny, fixture))
            if ny < self.floor_ny:
                self._floor = hit
            elif ny > -self.floor_ny:
                self.character._on_ceiling = True
            else:
                self.character._wall_normal = reported_normal(nx, ny)
            if dx * nx < -1e-9:
                dx = self._vx = 0.0
            if fall * ny < -1e-9:
                fall, self._vy = (2 * TOUCHING if fall < 0 else 0.0), 0.0
        return dx, fall

    def _fall(self) -> float:
        """The mean of the speeds before and after, so a jump is as high at any fixed rate."""
        before = self._vy
        self._vy = min(before + self._gravity * self._dt, max(before, self._max_fall_speed))
        return (before + self._vy) / 2 * self._dt

    def _drop(self) -> None:
        """Steps just into the platform, which from then on does not hold it."""
        self.character._dropping = False
        everything = self.near
        self.near = [it for it in everything if not it.surface.one_way]
        self.advance(0.0, 1.0)
        shape = self.shape()
        self.near += [
            it
            for it in everything
            if it.surface.one_way and separation(shape, it.convex).amount > 0
        ]

    def _move_sideways(self, dx: float, walking: bool) -> None:
        dy = 0.0
        for _ in range(_MOST_SLIDES):
            hit = self.advance(dx, dy)
            if hit is None:
                return
            if self._glides_along(hit):
                self._vx *= self._glide(hit, dx, 0.0)
                return
            dx *= 1 - hit.fraction
            if hit.ny < self.floor_ny:
                dy = -dx * hit.nx / hit.ny
            elif walking and self.step_up(dx):
                return
            elif hit.ny > -self.floor_ny and not walking and self._gravity:
                self.character._on_ceiling = True
                self._vy, dy = max(0.0, self._vy), -dx * hit.nx / hit.ny
            else:
                self._note(hit)
                self._push(hit.fixture.rig)
                self.character._wall_normal, self._vx = reported_normal(hit.nx, hit.ny), 0.0
                return

    def _push(self, rig: Rig) -> None:
        if rig.kind == "dynamic":
            vx, vy = rig.velocity
            most = self.character.push_force * self._dt / rig.mass
            if (self._vx - vx) * self._vx > 0:
                rig.set_motion(vx + max(-most, min(most, self._vx - vx)), vy, rig.spin)

    def _move_vertically(self, dy: float) -> None:
        dx = 0.0
        for attempt in range(_MOST_SLIDES):
            hit = self.advance(dx, dy)
            if hit is None:
                return
            if self._glides_along(hit):
                self._vy *= self._glide(hit, 0.0, dy)
                return
            self._note(hit)
            wedged = dy > 0 and hit.ny < 0 and attempt == _MOST_SLIDES - 1
            if wedged or (dy > 0 and hit.ny < self.floor_ny):
                self._floor, self._vy = hit, 0.0
                return
            if dy < 0 and hit.ny > -self.floor_ny:
                self.character._on_ceiling, self._vy = True, 0.0
                return
            # Too steep to stand on: slide along it.
            dy *= 1 - hit.fraction
            dx = -dy * hit.ny / hit.nx if abs(hit.nx) > 1e-6 else 0.0

    def _glides_along(self, hit: Hit) -> bool:
        """Seen from above, a slanted edge is a wall, and no slope or ceiling."""
        is_slanted = abs(hit.nx * hit.ny) > 1e-6
        return not self._gravity and is_slanted and hit.fixture.rig.kind != "dynamic"

    def _glide(self, hit: Hit, dx: float, dy: float) -> bool:
        """Makes the part of a move that lies along the wall. False if a corner stops it."""
        for _ in range(_MOST_SLIDES):
            self._note(hit)
            self.character._wall_normal = reported_normal(hit.nx, hit.ny)
            dx, dy = dx * (1 - hit.fraction), dy * (1 - hit.fraction)
            along = dx * hit.ny - dy * hit.nx
            if abs(along) < 1e-9:
                break
            next_hit = self.advance(along * hit.ny, -along * hit.nx)
            if next_hit is None:
                return True
            hit = next_hit
        return False

    def _keep_to_ground(self, reach: float) -> None:
        """Follows the ground downhill, rather than flying off it."""
        hit = self.cast(0.0, reach)
        if hit and hit.ny < self.floor_ny:
            self.y += reach * hit.fraction
            self.back_off(hit, SKIN)
            self._floor = hit
        elif hit and hit.fraction * reach < 4 * TOUCHING and self._is_wedged(hit):
            self._floor = hit

    def _is_wedged(self, hit: Hit) -> bool:
        """Whether something keeps it from sliding down a steep slope."""
        return hit.ny < 0 and self.cast(math.copysign(2 * TOUCHING, hit.nx), 0.0) is not None

    def _note(self, hit: Hit) -> None:
        if not self._contacts.keep(key_of(self.box, hit.fixture)):
            point = contact_point(self.shape(), hit.fixture.convex, hit.nx, hit.ny)
            self._contacts.add(self.box, hit.fixture, point, (hit.nx, hit.ny))

    def _finish(self) -> None:
        character, floor = self.character, self._floor
        if math.dist((self.x, self.y), self._rig.pose[:2]) > 1e-7:
            self.rigs.move(self._rig, (self.x, self.y, 0.0))
        character.velocity = Vec2(self._vx, self._vy)
        character._stood_at = self._rig.pose[:2]
        before, character._footing = character._footing, None
        character._ground_normal = reported_normal(floor.nx, floor.ny) if floor else ZERO
        character._time_since_ground = 0.0 if floor else character._time_since_ground + self._dt
        if floor:
            ground = floor.fixture
            footing = footing_on(ground, ground.build.placement(ground.rig.pose))
            character._footing = before if footing == before else footing  # the lane knows it
            self._note(floor)
        for fixture in self.within(0.0, 0.0, TOUCHING):
            if not fixture.surface.one_way and not (floor and floor.fixture is fixture):
                gap, nx, ny = separation(self.shape(), fixture.convex)
                if gap < TOUCHING:
                    self._note(Hit(0.0, nx, ny, fixture))

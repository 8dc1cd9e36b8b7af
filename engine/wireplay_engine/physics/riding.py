"""How the moves of other things reach a character: it is carried, pushed, or pinned."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.physics.casting import SKIN, TOUCHING, Caster
from wireplay_engine.physics.footing import Footing, Pin
from wireplay_engine.physics.geometry import Convex, separation, sweep, to_scene
from wireplay_engine.physics.limits import LONGEST_MOVE
from wireplay_engine.physics.rig import ZERO, Fixture, Placement
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.character import CharacterController
    from wireplay_engine.physics.rigs import Rigs

_FIRM = ("static", "kinematic")
_MOST_SHOVES = 6
_LEAST_SQUEEZE = 0.5  # pixels; a gap that is short by less is only a tight fit


class _Shove(NamedTuple):
    """They are dealt with in this order, so that the ground has had its say before a press."""

    is_moving: bool
    is_no_floor: bool
    gap: float
    ny: float
    order: object
    nx: float
    fixture: Fixture


def footing_on(fixture: Fixture, place: Placement) -> Footing:
    return Footing(fixture.part, fixture.order[1], *place, fixture.surface.one_way)


class Rider(Caster):
    def __init__(self, rigs: Rigs, box: Fixture) -> None:
        super().__init__(box)
        self.rigs = rigs
        self.character: CharacterController = box.rig.part
        self.pinned_by: list[tuple[Fixture, Pin]] = []

    def find_footing(self) -> None:
        """For a character that was put on a platform, which has moved since."""
        for fixture in self.near:
            if before := self._former_place(fixture):
                gap, _, ny = separation(self.shape(), _as_it_was(fixture, before))
                if abs(gap) <= 2 * TOUCHING and ny < self.floor_ny:
                    self.character._footing = footing_on(fixture, before)
                    return

    def ride(self, footing: Footing) -> tuple[Vec2, Fixture | None]:
        """How far the ground has taken the place that it stood on, and that ground."""
        ground = self.rigs.fixture(footing.part, footing.key)
        before = Placement(footing.frame, footing.mark)
        if ground is None or ground.build.placement(ground.rig.pose) == before:
            return ZERO, None
        if self.character.game_object._parent is not None:
            # A parent that it shares with the ground has taken it along already.
            ride, (x, y) = self._shift_of(ground, before), self.character._stood_at
            if math.dist((self.x - x, self.y - y), ride) < ride.length / 2:
                self.x, self.y = x, y
        left, top, right, bottom = self.shape().bounds(margin=TOUCHING * 2)
        if separation(Convex.box(left, top, right, bottom), _as_it_was(ground, before)).amount > 0:
            return ZERO, None
        return self._shift_of(ground, before), ground

    def be_carried(self, ride: Vec2, ground: Fixture) -> None:
        """What has moved along with the ground is not in the way."""
        everything = self.near
        self.near = [
            it
            for it in everything
            if it.rig is not ground.rig
            and not (
                (before := self._former_place(it))
                and math.dist(self._shift_of(it, before), ride) < TOUCHING
            )
        ]
        self.advance(0.0, ride.y)
        self.advance(ride.x, 0.0)
        self.near = everything

    def get_unstuck(self, start: Convex, fall: float) -> list[Fixture]:
        """Leaves whatever moved into it. Gives what has now begun to squeeze it.

        `start` is its box before it was carried, and `fall` how far it means to go down.
        """
        (x, y), (from_x, from_y) = self.shape().points[0], start.points[0]
        carried, settled, squeezers = Vec2(x - from_x, y - from_y), set(), []
        self.pinned_by = []
        moved = [it for it in self.near if it.rig.kind in _FIRM and self._former_place(it)]
        for _ in range(_MOST_SHOVES):
            shoves = [
                shove
                for it in {*moved, *self.within(0.0, 0.0, SKIN / 2)}
                if it not in settled and (shove := self._shove_by(it, start, carried, fall))
            ]
            if not shoves:
                break
            shove = min(shoves)
            fixture, gap = shove.fixture, self._give_way(shove)
            if gap >= SKIN / 2:
                continue
            settled.add(fixture)
            if gap < -1e-6 and fixture.rig.kind != "dynamic" and not fixture.surface.one_way:
                was_told = any(it.is_told for it in self._pins() if it.part is fixture.part)
                is_told = was_told or gap < -_LEAST_SQUEEZE
                pin = Pin(fixture.part, fixture.order[1], (shove.nx, shove.ny), is_told)
                self.pinned_by.append((fixture, pin))
                self.near = [it for it in self.near if it is not fixture]
                squeezers += [fixture] * (is_told and not was_told)
        self.character._pins = tuple([pin for _, pin in self.pinned_by])
        return squeezers

    def _pins(self) -> list[Pin]:
        return [*self.character._pins, *(pin for _, pin in self.pinned_by)]

    def _former_place(self, fixture: Fixture) -> Placement | None:
        """At the end of the last step. None if it has not moved since."""
        rig, build = fixture.rig, fixture.build
        before = self.rigs.came_from.get(fixture.part)
        if before is None:
            return None if rig.pose == rig.step_pose else build.placement(rig.step_pose)
        now = build.placement(rig.pose)
        is_same = math.dist(before.frame, now.frame) < 1e-9 and before.mark == now.mark
        return None if is_same else before

    def _shift_of(self, fixture: Fixture, before: Placement) -> Vec2:
        """How far the place of a shape that is at its feet has moved."""
        build = fixture.build
        (x, y, turn), (new_x, new_y, new_turn) = before.frame, build.placement(build.rig.pose).frame
        left, _, right, bottom = self.shape().bounds(margin=TOUCHING * 2)
        feet = Vec2((left + right) / 2 - x, bottom - y)
        turned = feet.rotated((new_turn - turn) / RADIANS_PER_DEGREE)
        shift = turned - feet + (new_x - x, new_y - y)
        if before.mark == build.mark:
            return shift
        return shift + to_scene((0.0, 0.0, new_turn), *Vec2(*build.mark) - before.mark)

    def _shove_by(
        self, fixture: Fixture, start: Convex, carried: Vec2, fall: float
    ) -> _Shove | None:
        gap, nx, ny = separation(self.shape(), fixture.convex)
        kind, normal = fixture.rig.kind, None
        before = self._former_place(fixture)
        if gap >= SKIN / 2 and not before:
            return None
        shift = self._shift_of(fixture, before) if before else ZERO
        if gap < SKIN / 2:
            for pin in self.character._pins:
                if pin.part is fixture.part and pin.key == fixture.order[1]:
                    normal = pin.normal
        if before and not normal and kind in _FIRM and shift.length <= LONGEST_MOVE:
            # The shortest way out of a fast or a thin shape may be through its back.
            touch = sweep(start, *carried - shift, _as_it_was(fixture, before), -SKIN / 4)
            touch = touch or sweep(start, *carried - shift, _as_it_was(fixture, before), 1e-6)
            normal = touch and touch[1:]
        if normal:
            nx, ny = normal
            gap = self._gap_to(fixture, nx, ny)
        is_floor = ny < self.floor_ny
        if gap >= SKIN / 2 or (kind == "dynamic" and not is_floor):
            return None
        if fixture.surface.one_way:
            rise = max(0.0, -shift.y)
            has_caught_up = bool(normal) or -gap <= rise + TOUCHING
            if not (is_floor and has_caught_up and fall >= -rise):
                return None
        return _Shove(bool(before or normal), not is_floor, gap, ny, fixture.order, nx, fixture)

    def _gap_to(self, fixture: Fixture, nx: float, ny: float) -> float:
        return self.shape().span(nx, ny)[0] - fixture.convex.span(nx, ny)[1]

    def _give_way(self, shove: _Shove) -> float:
        """As far as walls and floors let it. Gives the gap that it ends with."""
        everything, nx, ny = self.near, shove.nx, shove.ny
        gap, (dx, dy) = SKIN, self.way_out(nx, ny, SKIN - shove.gap)
        # A slide along a slope goes at most twice as far as the shove, and there are two.
        around = self.within(0.0, 0.0, 5 * math.hypot(dx, dy) + self.step_height + 1)
        self.near = [it for it in around if it is not shove.fixture and self._bars(it, shove)]
        for _ in range(3):
            hit = self.advance(dx, dy)
            if hit is None:
                gap = SKIN
                break
            gap = self._gap_to(shove.fixture, nx, ny)
            along = hit.nx * ny - hit.ny * nx
            if abs(along) < 0.5:  # too square to slide along
                if abs(nx) > 0.9 and self.step_up(nx * (SKIN - gap)):
                    gap = self._gap_to(shove.fixture, nx, ny)
                break
            dx, dy = Vec2(-hit.ny, hit.nx) * ((SKIN - gap) / along)
        self.near = everything
        return gap

    def _bars(self, fixture: Fixture, shove: _Shove) -> bool:
        """Whether a fixture stops a shove.

        One that the character already overlaps does not, as it gets its own turn to shove. But
        what stands still always stops the shove of something that moves.
        """
        gap, _, ny = separation(self.shape(), fixture.convex)
        if fixture.rig.kind not in _FIRM and ny >= self.floor_ny:
            return False
        return gap >= -1e-9 or (shove.is_moving and self._former_place(fixture) is None)


def _as_it_was(fixture: Fixture, place: Placement) -> Convex:
    own, mark = fixture.own, fixture.build.mark
    if place.mark != mark:
        own = own.placed(place.mark[0] - mark[0], place.mark[1] - mark[1])
    return own.placed(*place.frame)

"""Moves a character's box in straight lines, as far as the shapes around it allow."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.physics.geometry import Convex, Touch, separation, sweep

if TYPE_CHECKING:
    from wireplay_engine.physics.rig import Fixture

# A character keeps this far from every surface, so the seams between tiles never touch it.
SKIN = 0.01
TOUCHING = 0.05


class Hit(NamedTuple):
    fraction: float
    nx: float
    ny: float
    fixture: Fixture


class Caster:
    def __init__(self, box: Fixture) -> None:
        self.box = box
        self.x = self.y = 0.0
        self.near: list[Fixture] = []  # what may be in its way
        self.floor_ny = 0.0  # a normal whose y is less than this is a floor's
        self.step_height = 0.0
        self._placed = (self.x, self.y), box.local

    def shape(self) -> Convex:
        if self._placed[0] != (self.x, self.y):
            self._placed = (self.x, self.y), self.box.local.placed(self.x, self.y)
        return self._placed[1]

    def within(self, dx: float, dy: float, margin: float) -> list[Fixture]:
        """Those of `near` whose bounds it would come close to on a move."""
        left, top, right, bottom = self.box.box
        left, right = left + self.x - margin, right + self.x + margin
        top, bottom = top + self.y - margin, bottom + self.y + margin
        left, right = (left + dx, right) if dx < 0 else (left, right + dx)
        top, bottom = (top + dy, bottom) if dy < 0 else (top, bottom + dy)
        return [
            it
            for it in self.near
            if (box := it.measure())[0] <= right
            and left <= box[2]
            and box[1] <= bottom
            and top <= box[3]
        ]

    def cast(self, dx: float, dy: float) -> Hit | None:
        first = None
        for fixture in self.within(dx, dy, SKIN / 2):
            shape = self.shape()
            touch = sweep(shape, dx, dy, fixture.convex)
            if touch is None and not fixture.surface.one_way:
                gap, nx, ny = separation(shape, fixture.convex)
                if gap < 0 and dx * nx + dy * ny < -1e-9:
                    touch = Touch(0.0, nx, ny)
            if touch is None or not fixture.faces(touch.nx, touch.ny):
                continue
            if first is None or (touch.amount, touch.ny) < (first.fraction, first.ny):
                first = Hit(*touch, fixture)
        return first

    def advance(self, dx: float, dy: float) -> Hit | None:
        """Goes as far as it can in a straight line."""
        hit = self.cast(dx, dy) if dx or dy else None
        fraction = hit.fraction if hit else 1.0
        self.x += dx * fraction
        self.y += dy * fraction
        if hit:
            self.back_off(hit, SKIN)
        return hit

    def back_off(self, hit: Hit, distance: float) -> None:
        dx, dy = self.way_out(hit.nx, hit.ny, distance)
        self.x += dx
        self.y += dy

    def way_out(self, nx: float, ny: float, distance: float) -> tuple[float, float]:
        if ny < self.floor_ny:  # straight up, or it would creep down a slope
            return 0.0, distance / ny
        return nx * distance, ny * distance

    def step_up(self, dx: float) -> bool:
        start = self.x, self.y
        self.advance(0.0, -self.step_height - SKIN)
        if self.advance(dx, 0.0) is None:
            landing = self.cast(0.0, start[1] - self.y + TOUCHING)
            if landing and landing.ny < self.floor_ny:
                return True
        self.x, self.y = start
        return False

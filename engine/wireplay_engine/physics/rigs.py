"""Keeps a pymunk space in step with the scene's components and transforms."""

from __future__ import annotations

import math
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from wireplay_engine.physics.geometry import Bounds
from wireplay_engine.physics.limits import LARGEST, checked, checked_choice, checked_vector
from wireplay_engine.physics.moves import MoveWatch
from wireplay_engine.physics.readings import MANY, Readings
from wireplay_engine.physics.rig import QUERY, SOLID, TRIGGER, Fixture, Pose, Rig
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.scene.scene import Scene

_DRIVERS = ("body", "character")
_FILTERS = [pymunk.ShapeFilter(categories=QUERY, mask=mask) for mask in range(QUERY)]
_ORDER = attrgetter("order")


class Rigs:
    """Components only note themselves in `changed`; `sync` does the work, between steps."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._watch = MoveWatch(scene.tables["objects"])
        self._rig_of: dict[PhysicsPart, Rig] = {}
        self._fixtures_of: dict[PhysicsPart, list[Fixture]] = {}
        self._built_for: dict[PhysicsPart, tuple[object, ...]] = {}
        self._unweighed: dict[Rig, None] = {}
        self._carried: dict[PhysicsPart, None] = {}
        self.space = pymunk.Space()
        self.readings = Readings(self.space)
        self.fixture_of: dict[pymunk.Shape, Fixture] = {}
        self.changed: dict[PhysicsPart, None] = {}
        self.by_kind: dict[str, dict[Rig, None]] = {
            kind: {} for kind in ("static", "kinematic", "dynamic", "character")
        }
        self.stirred: dict[Rig, None] = {}  # moved or reshaped since the last step
        self.reshaped: dict[PhysicsPart, None] = {}
        self.trigger_count = 0

    def near(
        self, bounds: Bounds, solids: bool = True, triggers: bool = False, skip: Rig | None = None
    ) -> list[Fixture]:
        """The fixtures whose boxes touch `bounds`, oldest first."""
        query = (skip.queries if skip else _FILTERS)[solids * SOLID | triggers * TRIGGER]
        shapes = self.space.bb_query(tuple.__new__(pymunk.BB, bounds), query)
        if not shapes:
            return []
        fixtures = [self.fixture_of[shape] for shape in shapes]
        if len(fixtures) > 1:
            fixtures.sort(key=_ORDER)
        return fixtures

    def fixtures_of(self, part: PhysicsPart) -> list[Fixture]:
        return self._fixtures_of.get(part, [])

    def sync(self) -> None:
        parts = self._watch.moved()
        if not parts and not self.changed and not self._carried:
            return
        changed, self.changed = self.changed, {}
        parts |= self._carried
        self._carried = {}
        for part in changed:
            self._built_for.pop(part, None)
            if part._role in _DRIVERS:
                parts |= self._watch.parts_under.get(part.game_object._row, {})
        errors, is_regrouped = [], self._watch.saw_new_parent
        for part in sorted(parts | changed, key=lambda it: (it._role not in _DRIVERS, it._order)):
            if not (is_regrouped or part in changed) and self._slide(part):
                continue
            is_regrouped |= part._role in _DRIVERS  # they come first, and may gain or lose riders
            try:
                self._refresh(part, part in changed)
            except GameError as error:
                self._remove(part)
                errors.append((error, part))
        for rig in self._unweighed:
            if rig in self.by_kind["dynamic"]:
                rig.weigh()
        self._unweighed.clear()
        for problem, part in errors:
            self._scene.report(problem, part, "physics")

    def move(self, rig: Rig, pose: Pose) -> None:
        if pose != rig.pose:
            rig.place(pose)
            self.stirred[rig] = None

    def write_back(self, rigs: list[Rig]) -> None:
        """Moves the rigs' objects to where the step left them."""
        roots = [rig for rig in rigs if rig.part.game_object._parent is None]
        if len(roots) >= MANY:
            self._write_roots(roots)
        singly = rigs if len(roots) < MANY else [it for it in rigs if it.part.game_object._parent]
        # Parents first: a child's position is kept relative to where its parent ends up.
        for rig in sorted(singly, key=lambda it: len(list(it.part.game_object._lineage()))):
            game_object, (x, y, radians) = rig.part.game_object, rig.pose
            game_object.world_position = x, y
            if rig.kind != "character" and radians != rig.step_pose[2]:
                game_object._turn_as_drawn(radians / RADIANS_PER_DEGREE)
            self._watch.accept(game_object._row)
        for rig in rigs:
            if rig.part.game_object._children:
                for part in self._watch.parts_under[rig.part.game_object._row]:
                    if self._rig_of.get(part, rig) is not rig:
                        self._carried[part] = None

    def _write_roots(self, rigs: list[Rig]) -> None:
        cells = self._scene._cells
        rows = np.array([rig.part.game_object._row for rig in rigs])
        cells.before_writes(rows)
        xs, ys, rotations = cells.x, cells.y, cells.rotation
        for rig, row in zip(rigs, rows.tolist(), strict=True):
            xs[row], ys[row], radians = rig.pose
            if radians != rig.step_pose[2] and rig.kind != "character":
                rotations[row] = radians / RADIANS_PER_DEGREE
        self._watch.accept_all(rows)

    def _slide(self, part: PhysicsPart) -> bool:
        """The short way, for a part with a rig of its own that has only moved or turned."""
        rig, built_for = self._rig_of.get(part), self._built_for.get(part)
        if rig is None or built_for is None:
            return False
        (x, y), degrees, scale = part.game_object._world()
        if scale != built_for[2] or not abs(x) + abs(y) + abs(degrees) <= LARGEST:
            return False
        self._follow_object(rig, (x, y, degrees * RADIANS_PER_DEGREE * (rig.kind != "character")))
        return True

    def _refresh(self, part: PhysicsPart, edited: bool) -> None:
        if not part._active:
            self._remove(part)
            self._watch.forget(part)
            return
        self._watch.follow(part)
        position, degrees, scale = part.game_object._world()
        checked_vector("its position", position)
        checked_vector("its scale", scale)
        radians = checked("its rotation", degrees) * RADIANS_PER_DEGREE
        rig = self._driver_of(part)
        if rig is None:
            rig = self._own_rig(part, edited)
            radians *= rig.kind != "character"
            self._follow_object(rig, (*position, radians))
            local = (0.0, 0.0, 0.0)
        else:
            if part in self._rig_of:
                self._remove(part)
            x, y, turn = rig.pose
            offset = (position - (x, y)).rotated(-turn / RADIANS_PER_DEGREE)
            # Rounded, so that moving the whole rig does not count as a change of shape.
            local = (round(offset.x, 6), round(offset.y, 6), round(radians - turn, 9))
        if self._built_for.get(part) != (rig, local, scale):
            self._build(part, rig, local, scale)

    def _driver_of(self, part: PhysicsPart) -> Rig | None:
        """The rig of the nearest Body or character, for a part that is neither."""
        if part._role not in _DRIVERS:
            for game_object in part.game_object._lineage():
                component: Any
                for component in game_object._components:
                    if component in self._rig_of and component._role in _DRIVERS:
                        return self._rig_of[component]
        return None

    def _own_rig(self, part: Any, edited: bool) -> Rig:
        rig = self._rig_of.get(part)
        if rig and not edited:
            return rig
        kind = "character" if part._role == "character" else "static"
        if part._role == "body":
            kind = checked_choice("kind", part.kind, "dynamic", "kinematic", "static")
            checked("mass", part.mass, 1e-6)
        if rig is None or rig.kind != kind:
            self._remove(part)
            rivals = [it for it in part.game_object._components if it in self._rig_of]
            if part._role in _DRIVERS and any(it._active and it._role in _DRIVERS for it in rivals):
                raise GameError("an object takes one Body or one CharacterController, not two")
            self._rig_of[part] = rig = Rig(part, kind)
            self.by_kind[kind][rig] = None
            self.space.add(rig.body)
        if kind == "dynamic":
            rig.body.mass = part.mass
            self._unweighed[rig] = None
        return rig

    def _follow_object(self, rig: Rig, pose: Pose) -> None:
        if rig.is_placed and math.dist(pose, rig.pose) < 1e-9:
            return
        self.move(rig, pose)
        if not rig.is_placed or rig.kind in ("dynamic", "character"):
            rig.step_pose, rig.is_placed = pose, True

    def _build(self, part: PhysicsPart, rig: Rig, local: Pose, scale: Vec2) -> None:
        outlines = part._outlines()
        self._drop_fixtures(part)
        self._built_for[part] = (rig, local, scale)
        self._fixtures_of[part] = fixtures = []
        for index, (convex, surface) in enumerate(outlines):
            if scaled := convex.scaled(*scale):
                for point in scaled.points:
                    checked_vector("a corner of its scaled shape", point)
                checked("its scaled radius", scaled.radius)
                fixture = Fixture(part, index, rig, scaled.placed(*local), surface)
                fixtures.append(fixture)
                rig.fixtures[fixture] = None
                self.fixture_of[fixture.shape] = fixture
                self.trigger_count += bool(surface.trigger)
                self.space.add(fixture.shape)
        self.stirred[rig] = self._unweighed[rig] = None

    def _drop_fixtures(self, part: PhysicsPart) -> None:
        self._built_for.pop(part, None)
        for fixture in self._fixtures_of.pop(part, ()):
            self.space.remove(fixture.shape)
            fixture.shape.body = None
            del fixture.rig.fixtures[fixture], self.fixture_of[fixture.shape]
            self.trigger_count -= bool(fixture.surface.trigger)
            self.stirred[fixture.rig] = self._unweighed[fixture.rig] = self.reshaped[part] = None

    def _remove(self, part: PhysicsPart) -> None:
        self._drop_fixtures(part)
        if rig := self._rig_of.pop(part, None):
            for rider in [fixture.part for fixture in rig.fixtures]:
                self._drop_fixtures(rider)
            self.space.remove(rig.body)
            del self.by_kind[rig.kind][rig]
            self.stirred.pop(rig, None)

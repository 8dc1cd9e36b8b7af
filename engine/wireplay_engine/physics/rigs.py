"""Keeps a pymunk space in step with the scene's components and transforms."""

from __future__ import annotations

import math
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import pymunk

from wireplay_engine.errors import GameError
from wireplay_engine.physics.geometry import Bounds
from wireplay_engine.physics.limits import checked, checked_choice, checked_vector
from wireplay_engine.physics.moves import MoveWatch
from wireplay_engine.physics.rig import QUERY, SOLID, TRIGGER, Fixture, Pose, Rig
from wireplay_engine.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.scene import Scene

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
        self.fixture_of: dict[pymunk.Shape, Fixture] = {}
        self.changed: dict[PhysicsPart, None] = {}
        self.by_kind: dict[str, dict[Rig, None]] = {
            kind: {} for kind in ("static", "kinematic", "dynamic", "character")
        }
        self.stirred: dict[Rig, None] = {}  # moved or reshaped since the last step
        self.reshaped: dict[PhysicsPart, None] = {}
        self.trigger_count = 0

    def near(self, bounds: Bounds, solids: bool = True, triggers: bool = False) -> list[Fixture]:
        """The fixtures whose boxes touch `bounds`, oldest first."""
        query = _FILTERS[solids * SOLID | triggers * TRIGGER]
        shapes = self.space.bb_query(pymunk.BB(*bounds), query)
        return sorted([self.fixture_of[shape] for shape in shapes], key=_ORDER)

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
        errors = []
        for part in sorted(parts | changed, key=lambda it: (it._role not in _DRIVERS, it._order)):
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

    def write_back(self, rig: Rig) -> None:
        """Moves a rig's object to where the step left it."""
        game_object = rig.part.game_object
        x, y, radians = rig.pose
        game_object.world_position = x, y
        if rig.kind != "character" and radians != rig.step_pose[2]:
            game_object.world_rotation = radians / RADIANS_PER_DEGREE
        self._watch.accept(game_object._row)
        if game_object._children:
            for part in self._watch.parts_under[game_object._row]:
                if self._rig_of.get(part, rig) is not rig:
                    self._carried[part] = None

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

"""Makes and unmakes the rigs and fixtures of components."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wireplay_engine.physics.geometry import Pose
from wireplay_engine.physics.grid import Index
from wireplay_engine.physics.limits import checked, checked_choice, checked_vector
from wireplay_engine.physics.outline import Outline, ShapeKey
from wireplay_engine.physics.rig import AT_ORIGIN, Build, Fixture, Placement, Rig, mark_of
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.scene.game_object import GameObject

DRIVERS = ("body", "character")
KINDS = ("static", "kinematic", "dynamic", "character")


def kind_of(part: Any) -> str:
    """Of the rig that a part would have for itself."""
    return {"body": getattr(part, "kind", ""), "character": "character"}.get(part._role, "static")


class Builder:
    """Holds every rig, and notes what changes for the parts of a step that need to know."""

    def __init__(self) -> None:
        self.index = Index()
        self.rig_of: dict[PhysicsPart, Rig] = {}
        self.build_of: dict[PhysicsPart, Build] = {}
        self.by_kind: dict[str, dict[Rig, None]] = {kind: {} for kind in KINDS}
        self.generation = 0  # grows whenever a rig is made, weighed or removed
        self._unweighed: dict[Rig, None] = {}
        # Since the last step:
        self.stirred: dict[Rig, None] = {}  # moved or reshaped
        self.added: dict[Fixture, None] = {}
        self.came_from: dict[PhysicsPart, Placement] = {}  # of those that are new or reshaped
        # Since pymunk last caught up:
        self.displaced: dict[Rig, None] = {}
        self.refiled: dict[Rig, None] = {}  # dynamic ones that may have come near other scenery
        self.dropped: list[Fixture | Rig] = []

    def fixtures_of(self, part: PhysicsPart) -> list[Fixture]:
        build = self.build_of.get(part)
        return list(build.fixtures.values()) if build else []

    def fixture(self, part: Any, key: ShapeKey) -> Fixture | None:
        build = self.build_of.get(part)
        return build.fixtures.get(key) if build else None

    def driver_of(self, game_object: GameObject) -> Rig | None:
        """The rig of the nearest Body or character, on an object or above it."""
        for each in game_object._lineage():
            component: Any
            for component in each._components:
                if component in self.rig_of and component._role in DRIVERS:
                    return self.rig_of[component]
        return None

    def move(self, rig: Rig, pose: Pose) -> None:
        before = rig.pose
        if pose == before:
            return
        rig.pose = x, y, radians = pose
        self.stirred[rig] = self.displaced[rig] = None
        if rig.reach and rig.kind == "static":
            self.index.scenery_changes += 1
        left, top, right, bottom = rig.roam
        if radians != before[2] and not rig.turns and rig.is_placed:
            rig.turns = True
        elif left < x < right and top < y < bottom:
            return
        self.refile(rig)

    def refile(self, rig: Rig) -> None:
        self.index.refile(rig)
        if rig.body is not None:
            self.refiled[rig] = None

    def follow_object(self, rig: Rig, pose: Pose) -> None:
        if rig.is_placed and math.dist(pose, rig.pose) < 1e-9:
            return
        self.move(rig, pose)
        if not rig.is_placed or rig.kind in ("dynamic", "character"):
            rig.step_pose, rig.is_placed = pose, True

    def refresh(self, part: PhysicsPart, is_changed: bool) -> None:
        """Brings an active part up to date. Raises `GameError` if its settings are wrong."""
        position, degrees, scale = part.game_object._world()
        checked_vector("its position", position)
        checked_vector("its scale", scale)
        radians = checked("its rotation", degrees) * RADIANS_PER_DEGREE
        rig = None if part._role in DRIVERS else self.driver_of(part.game_object)
        if rig is None:
            rig = self._own_rig(part, is_changed)
            radians *= rig.kind != "character"
            self.follow_object(rig, (*position, radians))
            origin = AT_ORIGIN
        else:
            if part in self.rig_of:
                self.remove(part)
            origin = origin_in(rig, position, radians)
        build = self.build_of.get(part)
        wanted = rig, origin, scale
        if is_changed or build is None or (build.rig, build.origin, build.scale) != wanted:
            self._build(part, Build(*wanted))

    def edit(self, part: PhysicsPart, build: Build) -> None:
        """Swaps a few of a part's shapes, at a cost that does not depend on how many it has."""
        edits = part._outline_edits()
        if edits is None:
            self._build(part, Build(build.rig, build.origin, build.scale))
            return
        gone, outlines = edits
        for key in (*gone, *(it.key for it in outlines)):
            if key in build.fixtures:
                self._drop(build.fixtures.pop(key))
        self._add(part, build, outlines)

    def weigh_all(self) -> None:
        for rig in self._unweighed:
            if rig in self.by_kind["dynamic"]:
                rig.weigh()
                rig.given = self.displaced[rig] = None
                self.generation += 1
        self._unweighed.clear()

    def remove(self, part: PhysicsPart) -> None:
        self._unbuild(part)
        if rig := self.rig_of.pop(part, None):
            for rider in [fixture.part for fixture in rig.fixtures]:
                self._unbuild(rider)
            if rig.body is not None:
                self.dropped.append(rig)
            del self.by_kind[rig.kind][rig]
            self.stirred.pop(rig, None)
            self.displaced.pop(rig, None)
            self.generation += 1

    def _own_rig(self, part: Any, is_changed: bool) -> Rig:
        rig = self.rig_of.get(part)
        if rig and not is_changed:
            return rig
        if part._role == "body":
            checked_choice("kind", part.kind, "dynamic", "kinematic", "static")
            checked("mass", part.mass, 1e-6)
        kind = kind_of(part)
        if rig is None or rig.kind != kind:
            self.remove(part)
            rivals = [it for it in part.game_object._components if it in self.rig_of]
            if part._role in DRIVERS and any(it._active and it._role in DRIVERS for it in rivals):
                raise GameError("an object takes one Body or one CharacterController, not two")
            self.generation += 1
            self.rig_of[part] = rig = Rig(part, kind, self.generation)
            self.by_kind[kind][rig] = None
            rig.turns = kind == "dynamic"
        if kind == "dynamic":
            rig.mass = float(part.mass)
            self._unweighed[rig] = None
        return rig

    def _build(self, part: PhysicsPart, build: Build) -> None:
        outlines = part._outlines()
        self._unbuild(part)
        self.build_of[part] = build
        self._add(part, build, outlines)
        build.mark = mark_of(part, [it.own for it in build.fixtures.values()])
        self.stirred[build.rig] = None

    def _add(self, part: PhysicsPart, build: Build, outlines: Iterable[Outline]) -> None:
        rig = build.rig
        for place, (convex, surface, key) in enumerate(outlines):
            if scaled := convex.scaled(*build.scale):
                for point in scaled.points:
                    checked_vector("a corner of its scaled shape", point)
                checked("its scaled radius", scaled.radius)
                fixture = Fixture(part, key or (place,), build, scaled, surface)
                build.fixtures[fixture.order[1]] = fixture
                rig.fixtures[fixture] = self.added[fixture] = None
                if fixture.is_solid:
                    rig.reach = max(rig.reach, fixture.reach)
                self.index.add(fixture)
        self._unweighed[rig] = None

    def _unbuild(self, part: PhysicsPart) -> None:
        build = self.build_of.pop(part, None)
        if build is None or not build.fixtures:
            return
        if part._active:
            self.came_from.setdefault(part, build.placement(build.rig.step_pose))
        for fixture in build.fixtures.values():
            self._drop(fixture)
        self.stirred[build.rig] = None

    def _drop(self, fixture: Fixture) -> None:
        assert fixture.grid is not None
        self.index.scenery_changes += fixture.grid is self.index.scenery
        fixture.grid.drop(fixture)
        del fixture.rig.fixtures[fixture]
        self.added.pop(fixture, None)
        self._unweighed[fixture.rig] = None
        if fixture.shape is not None:
            self.dropped.append(fixture)


def origin_in(rig: Rig, position: Vec2, radians: float) -> Pose:
    """Rounded, so that moving the whole rig does not count as a change of shape."""
    x, y, turn = rig.pose
    offset = (position - (x, y)).rotated(-turn / RADIANS_PER_DEGREE)
    return round(offset.x, 6), round(offset.y, 6), round(radians - turn, 9)

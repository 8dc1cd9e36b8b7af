"""Keeps the rigs in step with the scene's components and transforms, both ways."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.physics.building import DRIVERS, Builder
from wireplay_engine.physics.limits import LARGEST
from wireplay_engine.physics.moves import RESHAPED, TURNED, MoveWatch
from wireplay_engine.physics.rig import Placement, Rig, mark_of
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.scene.scene import Scene

MANY = 24  # for fewer objects, setting up arrays takes longer than a loop

Problems = list[tuple[Exception, "PhysicsPart"]]


class Rigs(Builder):
    """Components only note themselves in `changed` or `edited`; `sync` does the work."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self.watch = MoveWatch(scene.tables["objects"])
        self.changed: dict[PhysicsPart, None] = {}
        self.edited: dict[PhysicsPart, None] = {}  # in a few of their shapes
        self.carried: dict[PhysicsPart, None] = {}  # moved in a way that the watch will not see

    def emptied(self, parts: Container[PhysicsPart]) -> Rigs:
        """New rigs for a restore, which keep only the maps among `parts`, marked as `edited`.

        A map can have very many shapes, and few of them differ from one checkpoint to another.
        """
        heir = Rigs(self._scene)
        for part, build in self.build_of.items():
            is_lone_map = part._role == "terrain" and build.rig.part is part
            if is_lone_map and part in parts and part._built_with == _settings_of(part):
                rig = heir.rig_of[part] = build.rig
                rig.is_placed = rig.has_moved = False
                heir.build_of[part] = build
                heir.by_kind[rig.kind][rig] = heir.edited[part] = None
        if heir.build_of:
            heir.index = self.index
            for part in [it for it in self.build_of if it not in heir.build_of]:
                self._unbuild(part)
        return heir

    def note_start(self, part: PhysicsPart) -> None:
        """A platform may move before its first step, and must take its riders along even so."""
        if part in self.build_of or part._role in DRIVERS or getattr(part, "trigger", False):
            return
        (x, y), degrees, scale = part.game_object._world()
        if not abs(x) + abs(y) + abs(degrees) + abs(scale.x) + abs(scale.y) <= LARGEST:
            return
        with suppress(GameError):  # its first step reports it
            outlines = part._outlines() if part._role == "collider" else []
            shapes = [scaled for it in outlines if (scaled := it.convex.scaled(*scale))]
            frame = x, y, degrees * RADIANS_PER_DEGREE
            self.came_from[part] = Placement(frame, mark_of(part, shapes))

    def moved(self) -> dict[PhysicsPart, None]:
        """The parts that the next sync will find moved."""
        parts = dict(self.carried)
        for row in self.watch.changes(accept=False):
            parts |= self.watch.parts_under[row]
        return parts

    def sync(self) -> None:
        changes = self.watch.changes()
        parts = self._slide(changes) if changes else {}
        if parts or self.changed or self.carried or self.edited:
            for problem, part in self.catch_up(parts):
                self._scene.report(problem, part, "physics")

    def _slide(self, changes: dict[int, int]) -> dict[PhysicsPart, None]:
        """The short way, for rigs that only moved or turned. Gives the parts that need more."""
        left: dict[PhysicsPart, None] = {}
        cells, parts_under = self._scene._cells, self.watch.parts_under
        last_parent, from_x, from_y, is_plain = None, 0.0, 0.0, True  # siblings come in a row
        for row, change in changes.items():
            parts = parts_under[row]
            if change == RESHAPED:
                left |= parts
                continue
            for part in parts:
                build = self.build_of.get(part)
                if build is None or part in self.changed:
                    left |= parts
                    break
                rig = build.rig
                if rig.part is not part:
                    # It keeps its place in the rig if that has moved with it.
                    if rig.part not in parts or (change == TURNED and rig.kind == "character"):
                        left[part] = None
                    continue
                game_object = part.game_object
                own, parent = game_object._row, game_object._parent
                x, y, degrees = cells.x[own], cells.y[own], cells.rotation[own]
                if parent is not None:
                    if parent is not last_parent:
                        last_parent, ((from_x, from_y), turn, scale) = parent, parent._world()
                        is_plain = not turn and scale == (1, 1)
                    if is_plain:
                        x, y = from_x + x, from_y + y
                    else:
                        (x, y), degrees, _ = game_object._world()
                if not abs(x) + abs(y) + abs(degrees) <= LARGEST:
                    left |= parts
                    break
                radians = 0.0 if rig.kind == "character" else degrees * RADIANS_PER_DEGREE
                self.follow_object(rig, (x, y, radians))
        return left

    def catch_up(self, parts: dict[PhysicsPart, None]) -> Problems:
        """Refreshes these parts, and those that have noted themselves."""
        changed, edited = self.changed, self.edited
        parts |= self.carried | edited
        self.changed, self.edited, self.carried = {}, {}, {}
        for part in changed:
            if part._role in DRIVERS:  # it may gain or lose riders
                parts |= self.watch.parts_under.get(part.game_object._row, {})
        problems: Problems = []
        for part in sorted(parts | changed, key=lambda it: (it._role not in DRIVERS, it._order)):
            if not part._active:
                self.remove(part)
                self.watch.forget(part)
                self.came_from.pop(part, None)
                continue
            self.watch.follow(part)
            if part in changed:
                part._built_with = _settings_of(part)
            try:
                build = self.build_of.get(part)
                self.refresh(part, part in changed)
                if part in edited and build and self.build_of[part] is build:
                    self.edit(part, build)
            except Exception as error:  # whatever a field holds, the other parts must be built
                self.remove(part)
                problems.append((error, part))
        self.weigh_all()
        return problems

    def end_step(self) -> None:
        """Moves the objects to where the step left their rigs."""
        if self.stirred:
            if moved := [rig for rig in self.stirred if rig.path]:
                self._write_back(moved)
            for rig in self.stirred:
                if rig.pose != rig.step_pose:
                    rig.has_moved = True
                rig.step_pose, rig.path = rig.pose, ()
            self.stirred.clear()
        if self.added:
            self.added.clear()
        if self.came_from:
            self.came_from.clear()

    def _write_back(self, rigs: list[Rig]) -> None:
        cells, is_few = self._scene._cells, len(rigs) < MANY
        children, rows = [], []
        if not is_few:
            rows = [it._row for rig in rigs if (it := rig.part.game_object)._parent is None]
            cells.before_writes(np.array(rows, np.intp))
        xs, ys, rotations = cells.x, cells.y, cells.rotation
        for rig in rigs:
            game_object = rig.part.game_object
            row = game_object._row
            if game_object._children:
                for part in self.watch.parts_under[row]:
                    if self.rig_of.get(part, rig) is not rig:
                        self.carried[part] = None
            if game_object._parent is not None:
                children.append(rig)
                continue
            if is_few:
                cells.before_write(row)
            xs[row], ys[row], radians = rig.pose
            if radians != rig.step_pose[2] and rig.kind != "character":
                rotations[row] = radians / RADIANS_PER_DEGREE
            if is_few:
                self.watch.accept(row)
        if rows:
            self.watch.accept_all(np.array(rows, np.intp))
        if len(children) > 1:  # a child's position is kept relative to where its parent ends up
            children.sort(key=lambda it: len(list(it.part.game_object._lineage())))
        for rig in children:
            game_object, (x, y, radians) = rig.part.game_object, rig.pose
            game_object.world_position = x, y
            if rig.kind != "character" and radians != rig.step_pose[2]:
                game_object._turn_as_drawn(radians / RADIANS_PER_DEGREE)
            self.watch.accept(game_object._row)


def _settings_of(part: PhysicsPart) -> dict[str, object]:
    return {name: getattr(part, name) for name in part._info.own_defaults}

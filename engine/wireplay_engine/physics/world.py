"""The physics step, from top to bottom."""

from __future__ import annotations

import gc
import math
from typing import TYPE_CHECKING

from wireplay_engine.input.service import Input
from wireplay_engine.physics import capturing
from wireplay_engine.physics.contacts import Contacts
from wireplay_engine.physics.dragging import follow_pointer
from wireplay_engine.physics.flight import Flight
from wireplay_engine.physics.joints import Joints
from wireplay_engine.physics.limits import LONGEST_MOVE
from wireplay_engine.physics.rig import ZERO
from wireplay_engine.physics.rigs import MANY, Rigs
from wireplay_engine.physics.solver import Solver
from wireplay_engine.physics.triggers import Triggers
from wireplay_engine.physics.walk import News, Walk
from wireplay_engine.rendering.hideable import is_hook_hidden
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE

if TYPE_CHECKING:
    from wireplay_engine.physics.service import Physics
    from wireplay_engine.physics.state import PhysicsState
    from wireplay_engine.scene.scene import Scene


class World:
    """No game code runs until the last lines of a step, so hooks may change anything."""

    def __init__(self, scene: Scene, settings: Physics) -> None:
        self._scene = scene
        self._settings = settings
        self.rigs = Rigs(scene)
        self._start_afresh()
        scene.stages.physics.append(self.sync if scene.mode == "editor" else self.step)

    def _start_afresh(self) -> None:
        self.contacts = Contacts()
        self.joints = Joints(self.rigs)
        self.solver = Solver(self._settings, self.rigs, self.contacts, self.joints)
        self.triggers = Triggers(self.rigs, self.contacts)
        self._flight = Flight(self.rigs, self.contacts)

    def capture(self) -> PhysicsState:
        return capturing.capture(self)

    def restore(self, state: PhysicsState) -> None:
        self.joints.close()
        self.solver.close()
        self.rigs = self.rigs.emptied(capturing.seen_parts(state))
        self._start_afresh()
        capturing.restore(self, state)

    def sync(self) -> None:
        self.rigs.sync()

    def step(self) -> None:
        dt, by_kind = self._scene.time.delta, self.rigs.by_kind
        self.rigs.sync()
        # A step makes many tuples and no cycles. Collecting meanwhile would take a third of it.
        is_busy = len(by_kind["dynamic"]) + len(by_kind["character"]) >= MANY and gc.isenabled()
        if is_busy:
            gc.disable()
        try:
            news = self._simulate(dt)
        finally:
            if is_busy:
                gc.enable()
        self.contacts.announce()
        for character, hook, argument in news:
            if hook != "on_squeezed" or not is_hook_hidden(character, hook):
                character.fire(hook, argument)
        if self.joints.members:
            self.joints.settle(dt)

    def _simulate(self, dt: float) -> News:
        rigs, by_kind = self.rigs, self.rigs.by_kind
        if by_kind["dynamic"]:
            self._drag()
        goals = self.solver.solve(dt)
        if by_kind["kinematic"]:
            self._move_kinematic_bodies(dt)
        if goals:
            space = self.solver.space
            self._flight.move_all(goals, dt, self.solver.rest_speed, space.parts if space else {})
        news = self._move_characters(dt) if by_kind["character"] else []
        self.triggers.find()
        rigs.end_step()
        return news

    def _drag(self) -> None:
        controls = self._scene.services.get(Input)
        if controls and (self.joints.members or controls.pressed("click")):
            follow_pointer(controls, self.rigs, self.joints)

    def _move_kinematic_bodies(self, dt: float) -> None:
        for rig in self.rigs.by_kind["kinematic"]:
            (vx, vy), spin = rig.part.velocity, rig.part.angular_velocity * RADIANS_PER_DEGREE
            if vx or vy or spin:
                x, y, radians = rig.pose
                rig.path = ((x, y),)
                self.rigs.move(rig, (x + vx * dt, y + vy * dt, radians + spin * dt))

    def _move_characters(self, dt: float) -> News:
        rigs, news, shift = self.rigs, News(), self._largest_shift()
        for rig in rigs.by_kind["character"]:
            walk = rig.walk
            if walk is None or walk.box.grid is None:
                boxes = rigs.fixtures_of(rig.part)
                rig.walk = walk = Walk(rigs, self.contacts, boxes[0]) if boxes else None
            try:
                if walk:
                    walk.run(dt, shift, news)
            except GameError as error:
                rig.part.velocity = ZERO
                self._scene.report(error, rig.part, "physics")
        return news

    def _largest_shift(self) -> float:
        """No platform has come farther than this in the step, unless it jumped."""
        largest = 0.0
        for rig in self.rigs.stirred:
            if rig.reach and rig.kind in ("static", "kinematic"):
                (x, y, radians), (from_x, from_y, from_radians) = rig.pose, rig.step_pose
                shift = math.hypot(x - from_x, y - from_y) + abs(radians - from_radians) * rig.reach
                largest = max(largest, shift)
        for part, (frame, mark) in self.rigs.came_from.items():
            build = self.rigs.build_of.get(part)
            if build and build.rig.reach and build.rig.kind in ("static", "kinematic"):
                now = build.placement(build.rig.pose).frame
                shift = math.dist(now[:2], frame[:2]) + math.dist(build.mark, mark)
                largest = max(largest, shift + abs(now[2] - frame[2]) * build.rig.reach)
        return min(largest, LONGEST_MOVE)

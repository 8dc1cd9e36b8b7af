"""The physics step, from top to bottom."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from wireplay_engine.physics.contacts import Contacts
from wireplay_engine.physics.flight import Flight
from wireplay_engine.physics.rigs import Rigs
from wireplay_engine.physics.solver import Solver
from wireplay_engine.physics.triggers import Triggers
from wireplay_engine.physics.walk import Walk
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.character import CharacterController
    from wireplay_engine.physics.service import Physics
    from wireplay_engine.scene.scene import Scene


class World:
    """No game code runs until the last lines of a step, so hooks may change anything."""

    def __init__(self, scene: Scene, settings: Physics) -> None:
        self._scene = scene
        self._settings = settings
        self.rigs = Rigs(scene)
        self.contacts = Contacts()
        self._solver = Solver(self.rigs, self.contacts)
        self._flight = Flight(self.rigs, self.contacts)
        self._triggers = Triggers(self.rigs, self.contacts)
        scene.stages.physics.append(self.rigs.sync if scene.mode == "editor" else self.step)

    def step(self) -> None:
        dt = self._scene.time.delta
        self.rigs.sync()
        self._solver.solve(self._settings.gravity, dt)
        self._move_kinematic_bodies(dt)
        self._flight.move_all(dt, self._solver.rest_speed)
        landings = self._move_characters(dt)
        self._triggers.find()
        self._write_back()
        self.contacts.announce()
        for character, speed in landings:
            character.fire("on_landed", speed)

    def _move_kinematic_bodies(self, dt: float) -> None:
        for rig in self.rigs.by_kind["kinematic"]:
            (vx, vy), spin = rig.part.velocity, rig.part.angular_velocity * RADIANS_PER_DEGREE
            if vx or vy or spin:
                x, y, radians = rig.pose
                rig.path = [(x, y)]
                self.rigs.move(rig, (x + vx * dt, y + vy * dt, radians + spin * dt))

    def _move_characters(self, dt: float) -> list[tuple[CharacterController, float]]:
        landings = []
        for rig in self.rigs.by_kind["character"]:
            try:
                for box in self.rigs.fixtures_of(rig.part):
                    speed = Walk(self.rigs, self.contacts, rig, box, dt).run()
                    if speed is not None:
                        landings.append((rig.part, speed))
            except GameError as error:
                rig.part.velocity = Vec2(0.0, 0.0)
                self._scene.report(error, rig.part, "physics")
        return landings

    def _write_back(self) -> None:
        rigs = self.rigs
        rigs.write_back([rig for rig in rigs.stirred if rig.path])
        bodies = rigs.by_kind["dynamic"]
        for rig, (vx, vy, spin) in zip(bodies, rigs.readings.velocities(bodies), strict=True):
            rig.part.velocity = rig.velocity = tuple.__new__(Vec2, (vx, vy))
            rig.part.angular_velocity, rig.spin = math.degrees(spin), spin
        for rig in rigs.stirred:
            rig.has_moved = rig.has_moved or rig.pose != rig.step_pose
            rig.step_pose, rig.path = rig.pose, []
        rigs.stirred.clear()
        rigs.reshaped.clear()

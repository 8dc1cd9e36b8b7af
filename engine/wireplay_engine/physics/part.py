"""The base class of every component that the physics world knows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Literal

from wireplay_engine.physics.outline import Outline, ShapeKey
from wireplay_engine.physics.service import Physics
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.world.values import Vec2

_PLAIN = (bool, int, float, str, Vec2)


class PhysicsPart(Component):
    """Something that has shapes, or moves the shapes on and under its object, or both."""

    _role: ClassVar[Literal["collider", "terrain", "body", "character"]] = "collider"
    _built_with: Mapping[str, object] = {}  # its fields, when its shapes were last made

    on_collision_start = Hook(
        "It began to touch something solid. The normal points away from the other object.",
        other=GameObject,
        point=Vec2,
        normal=Vec2,
    )
    on_collision_end = Hook("It stopped touching something solid.", other=GameObject)
    on_trigger_enter = Hook("It began to overlap, and one of them is a trigger.", other=GameObject)
    on_trigger_exit = Hook("An overlap with a trigger ended.", other=GameObject)

    def _outlines(self) -> list[Outline]:
        """Its shapes. Raises `GameError` if its settings make none."""
        return []

    def _outline_edits(self) -> tuple[list[ShapeKey], list[Outline]] | None:
        """After `_reshape_some`: the shapes to drop and those to add, or None to make all anew."""
        return None

    def _start(self) -> None:
        self.scene.services[Physics]._world.rigs.note_start(self)
        super()._start()

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        self._reshape()

    def _field_changed(self, name: str) -> None:
        # Graphs often set a size in every step. A list may have been changed in place.
        before, value = self._built_with.get(name), getattr(self, name)
        is_same = type(value) is type(before) and isinstance(value, _PLAIN) and value == before
        if self._active and not is_same:
            self._reshape()

    def _reshape(self) -> None:
        if self.scene.mode != "prefab":
            self.scene.services[Physics]._world.rigs.changed[self] = None

    def _reshape_some(self) -> None:
        if self._active and self.scene.mode != "prefab":
            self.scene.services[Physics]._world.rigs.edited[self] = None

    def on_disabled(self) -> None:
        # Now, rather than in the next step, while a destroyed object can still be read.
        self.scene.services[Physics]._world.contacts.end_all(self)

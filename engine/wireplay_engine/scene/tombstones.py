"""Stand-ins for what was destroyed before Python knew it. Each has an identity, as a key must."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.scene.component import GONE, Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.transform import DestroyedCells

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


def gone_object(scene: Scene, name: str = "Object") -> GameObject:
    gone = GameObject._blank(scene, 0, 0, name)
    gone._life, gone._active, gone._active_in_hierarchy = GONE, False, False
    gone._cells = DestroyedCells(name)  # type: ignore[assignment]
    return gone


def gone_component(scene: Scene, kind: type[Component]) -> Component:
    gone = kind._blank(gone_object(scene), 0, enabled=False)
    gone._life = GONE
    return gone

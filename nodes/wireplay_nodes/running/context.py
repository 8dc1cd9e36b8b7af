"""What a game's own node can ask to be told."""

from dataclasses import dataclass
from typing import Any

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene


@dataclass(frozen=True, slots=True)
class Context:
    """A node's parameter of this type is no pin: it says who is running the node.

    `memory` is kept for this node of this graph instance.
    """

    scene: Scene
    game_object: GameObject
    component: Component
    memory: dict[str, Any]

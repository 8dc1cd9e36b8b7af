"""Who asked for an image. Painters draw for many components, so it is looked up after a failure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene


@runtime_checkable
class Painted(Protocol):
    """A component whose images are drawn by a painter."""

    def _shows_image(self, path: str) -> bool: ...


def user_of_image(scene: Scene, path: str) -> Component | None:
    for game_object in scene.objects:
        for component in game_object.components:
            if isinstance(component, Painted) and component._shows_image(path):
                return component
    return None

"""How large a scene's images are, for layout, which must not need a window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.rendering.image_files import picture_size

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene


class ImageSizes:
    """A scene service."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[str, tuple[int, int] | None] = {}

    def of(self, path: str, user: Component | None) -> tuple[int, int] | None:
        """None for no image, and for one that fails, which is reported once."""
        if path and path not in self._known:
            self._known[path] = None
            try:
                self._known[path] = picture_size(self._scene.services[Assets].locate(path), path)
            except AssetError as error:
                self._scene.report(error, user, "loading an image")
        return self._known.get(path)

    def forget(self) -> None:
        self._known.clear()

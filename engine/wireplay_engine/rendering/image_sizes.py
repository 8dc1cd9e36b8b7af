"""What a scene knows of its images without a window: their sizes, and the frames of sheets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wireplay_engine.files.assets import AssetError, Assets, locate
from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.image_files import (
    CAMERA_PREFIX,
    picture_size,
    require_usable_picture,
)
from wireplay_engine.rendering.image_sheets import Sheet, is_sheet, read_sheet
from wireplay_engine.rendering.view import View

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene


class ImageSizes:
    """A scene service. None stands for no image, or one that fails, which is reported once."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sizes: dict[str, tuple[int, int] | None] = {}
        self._sheets: dict[str, Sheet | None] = {}

    def of(self, path: str, user: Component | None, frame: int = 0) -> tuple[int, int] | None:
        """Of a picture, or of one frame of a JSON sheet."""
        if path in self._sizes:
            return self._sizes[path]
        if path.startswith(CAMERA_PREFIX):
            return self.of_camera(path) or (1, 1)
        if not path or is_sheet(path):
            sheet = self.sheet(path, user)
            return sheet and sheet.frames[frame % len(sheet.frames)][-2:]
        with self._reporting(user):
            self._sizes[path] = None
            self._sizes[path] = picture_size(self._scene.services[Assets].locate(path), path)
        return self._sizes[path]

    def of_camera(self, path: str, only_active: bool = False) -> tuple[int, int] | None:
        """An inactive camera's image stays as it was. Finding that camera walks the scene."""
        name, scene = path.removeprefix(CAMERA_PREFIX), self._scene

        def cameras() -> Iterator[Camera]:
            yield from reversed(scene.services[View]._cameras)
            for each in () if only_active else scene.objects:
                yield from each.get_components(Camera)

        for camera in cameras():
            if camera._fields.image_name == name:
                width, height = camera._screen_size()
                return int(width), int(height)
        return None

    def sheet(self, path: str, user: Component | None) -> Sheet | None:
        if path and path not in self._sheets and is_sheet(path):
            with self._reporting(user):
                self._sheets[path] = None
                self._sheets[path] = read_sheet(self._scene.services[Assets].root, path)
        return self._sheets.get(path)

    def forget(self) -> None:
        self._sizes.clear()
        self._sheets.clear()

    @contextmanager
    def _reporting(self, user: Component | None) -> Iterator[None]:
        try:
            yield
        except AssetError as error:
            self._scene.report(error, user, "loading an image")


def usable_picture(root: Path, path: str) -> str:
    """The picture that an image's path stands for, once it is known to decode."""
    picture = read_sheet(root, path).picture if is_sheet(path) else path
    require_usable_picture(locate(root, picture), picture)
    return picture


def cell_of(size: Any, cells: Any, margin: Any, spacing: Any) -> Any:
    """Along one axis, the size of a cell of a picture that is cut evenly."""
    return (size - 2 * margin - (cells - 1) * spacing) / cells

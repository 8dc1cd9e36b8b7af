"""How much a component's drawing covers, worked out with no window."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from wireplay_engine.files.assets import AssetError, Assets, locate
from wireplay_engine.rendering.image_files import CAMERA_PREFIX, picture_size
from wireplay_engine.rendering.image_sheets import SheetFrame, is_sheet, read_sheet
from wireplay_engine.rendering.image_sizes import ImageSizes, cell_of
from wireplay_engine.rendering.shape import Shape
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.text import Text
from wireplay_engine.rendering.typesetting.layout import ALIGNMENT
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component

PLACEHOLDER_SIZE = 32


def local_bounds(component: Component) -> Rect | None:
    """The box around a sprite, a shape or a text, in its object's own space."""
    corners = _corners(component)
    return Rect.around(corners) if corners else None


def _corners(component: Component) -> list[Vec2]:
    if isinstance(component, Sprite) and component.image:
        (width, height), own = component.size, _frame_size(component)
        mirror = Vec2(-1 if component.flip_x else 1, -1 if component.flip_y else 1)
        return _box(Vec2(width or own.x, height or own.y) * mirror, component.origin)
    if isinstance(component, Shape):
        if component.kind == "polygon":
            return [Vec2(*point) for point in component.points]
        round_size = Vec2(2, 2) * component.radius
        return _box(round_size if component.kind == "circle" else component.size, component.origin)
    if isinstance(component, Text) and component.text:
        size = component._layout().extent(component.size)
        return _box(size, Vec2(ALIGNMENT[component.align], 0.5))
    return []


def _box(size: Vec2, origin: Vec2) -> list[Vec2]:
    return [(Vec2(x, y) - origin) * size for x in (0, 1) for y in (0, 1)]


def _frame_size(sprite: Sprite) -> Vec2:
    root, path, own = sprite.scene.services[Assets].root, sprite.image, sprite._fields
    try:
        if is_sheet(path):
            file = locate(root, path).stat()
            frames = _frames_of(root, path, (file.st_mtime_ns, file.st_size))
            return Vec2(*frames[sprite.frame % len(frames)][-2:])
        if path.startswith(CAMERA_PREFIX):
            size = sprite.scene.services[ImageSizes].of_camera(path) or (PLACEHOLDER_SIZE,) * 2
        else:
            size = picture_size(locate(root, path), path)
    except (AssetError, OSError):
        return Vec2(PLACEHOLDER_SIZE, PLACEHOLDER_SIZE)
    cells = max(1, sprite.columns), max(1, sprite.rows)
    gaps = max(0, own.margin), max(0, own.spacing)
    return Vec2(*(max(0.0, cell_of(*it, *gaps)) for it in zip(size, cells, strict=True)))


@lru_cache(maxsize=32)
def _frames_of(root: Path, path: str, version: tuple[int, int]) -> list[SheetFrame]:
    """The editor asks for every sprite, and many share a sheet."""
    return read_sheet(root, path).frames

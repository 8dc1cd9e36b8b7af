"""The views that a frame draws: the main one, each part of the screen, and each camera's image."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames.atlas import MOST_CAMERA_IMAGES
from wireplay_engine.rendering.batch import ZERO
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.gpu import Area
    from wireplay_engine.rendering.camera import Camera


class RenderView(NamedTuple):
    """One view. `size` and `corner` are in logical units, and `area` in its target's pixels."""

    key: Hashable  # the same from frame to frame
    eye: Viewpoint
    size: Vec2
    area: Area
    camera: Camera | None = None
    corner: Vec2 = ZERO
    has_parallax: bool = True

    @property
    def pixels(self) -> tuple[int, int]:
        return self.area[2:]

    @property
    def density(self) -> float:
        return self.area[2] / self.size.x

    @property
    def has_background(self) -> bool:
        return self.camera is None or not self.camera._fields.transparent

    @property
    def is_lit(self) -> bool:
        return self.camera is None or self.camera._fields.lit

    @property
    def scroll(self) -> Vec2:
        return self.eye.center - self.size / 2 if self.has_parallax else ZERO

    def uniforms(self, pixel_art: bool) -> dict[str, tuple[float, ...]]:
        eye = self.eye
        return {
            "camera": (*eye.center, eye.zoom, eye.rotation * RADIANS_PER_DEGREE),
            "screen": (*self.size, self.density, pixel_art),
            "scroll": self.scroll,
            "canvas": (*self.pixels, *self.pixels),
            "part": self.corner,
        }

    def in_pixels(self, points: Array, on_screen: Array | bool = False) -> Array:
        """Where points are seen, from the view's bottom left. All are complex numbers."""
        eye, (width, height) = self.eye, self.size
        turn = eye.zoom * np.exp(-1j * np.radians(eye.rotation))
        in_world = (points - complex(*eye.center)) * turn + complex(width, height) / 2
        seen = np.where(on_screen, points, in_world)
        across, down = self.pixels
        found: Array = seen.real * (across / width) + (height - seen.imag) * (down / height) * 1j
        return found


def image_views(screen: View) -> list[RenderView]:
    """Of several cameras with one image, the last enabled draws it."""
    by_name = {name: it for it in screen._cameras if (name := it._fields.image_name)}
    views = []
    for camera in list(by_name.values())[:MOST_CAMERA_IMAGES]:
        size = camera._screen_size()
        area = 0, 0, int(size.x), int(size.y)
        views.append(RenderView(camera._id, camera._viewpoint(), size, area, camera))
    return views


def screen_views(screen: View, area: Area) -> Iterator[RenderView]:
    """Back to front. `area` is the logical screen's."""
    main, size = screen.camera, Vec2(*screen.size)
    is_split = main is not None and main._has_part_of_the_screen()
    if not is_split:
        yield RenderView("main", screen._shaken(), size, area, main)
    across, down = area[2] / size.x, area[3] / size.y
    for camera in (it for it in screen._cameras if it._has_part_of_the_screen()):
        rect, eye = camera._screen_rect(), camera._viewpoint()
        left, right = (area[0] + math.floor(it * across + 0.5) for it in rect[::2])
        top, bottom = (area[1] + area[3] - math.floor(it * down + 0.5) for it in rect[1::2])
        if right > left and top > bottom:
            eye = screen._shaken(eye) if is_split else eye
            part = left, bottom, right - left, top - bottom
            yield RenderView(camera._id, eye, camera._screen_size(), part, camera, Vec2(*rect[:2]))

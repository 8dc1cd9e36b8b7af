"""The project's pictures as textures, for panels to draw."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, imgui
from PIL import Image

from wireplay.editing.pictures import Pixels, pixels_of
from wireplay.editor.backend.painter import load_texture, unload_textures
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.view import Rect
from wireplay_engine.tilemaps.model import FLIPPED_DIAGONALLY, FLIPPED_X, FLIPPED_Y
from wireplay_engine.world.values import Vec2

Source = tuple[int, int, int, int]  # left, top, width and height in a picture

_SMALL_SIDE = 256
_MOST_BYTES = 256 << 20
_SECONDS_A_FRAME = 0.02  # for decoding thumbnails
_CHECKER = 8


class Texture(NamedTuple):
    """`size` is the picture's, even if the texture is smaller."""

    id: int
    size: Vec2

    def draw(
        self, box: Rect, source: Source | None = None, flips: int = 0, opacity: float = 1.0
    ) -> None:
        """`flips` are a tile's."""
        left, top, width, height = source or (0, 0, *self.size)
        inset = 0.01  # so that nothing of the neighbouring frame shows
        us = [(left + inset) / self.size.x, (left + width - inset) / self.size.x]
        vs = [(top + inset) / self.size.y, (top + height - inset) / self.size.y]
        corners, texels = [], []
        for across, down in ((0, 0), (1, 0), (1, 1), (0, 1)):
            corners.append(ImVec2(box[2 * across], box[1 + 2 * down]))
            x, y = across ^ bool(flips & FLIPPED_X), down ^ bool(flips & FLIPPED_Y)
            texels.append(
                ImVec2(us[y], vs[x]) if flips & FLIPPED_DIAGONALLY else ImVec2(us[x], vs[y])
            )
        (a, b, c, d), (ua, ub, uc, ud) = corners, texels
        tint, image = theme.packed("#ffffff", opacity), imgui.ImTextureRef(self.id)
        imgui.get_window_draw_list().add_image_quad(image, a, b, c, d, ua, ub, uc, ud, tint)


class Pictures:
    """A service. With no window its textures have sizes, and draw nothing."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._textures: dict[tuple[str, bool], Texture | None] = {}
        self._revision = editor.project.media_revision
        self._bytes = 0
        self._frame, self._spent = -1, 0.0

    def of(self, image: str, is_small: bool = False) -> Texture | None:
        """None if it cannot be read. A small one may also have to wait for a later frame."""
        if self._frame != imgui.get_frame_count():
            self._frame, self._spent = imgui.get_frame_count(), 0.0
            if self._revision != self._editor.project.media_revision or self._bytes > _MOST_BYTES:
                self._editor.later(self._retire())
        if (image, is_small) not in self._textures:
            if is_small and self._spent > _SECONDS_A_FRAME:
                self._editor.wake()
                return None
            start = time.perf_counter()
            self._textures[image, is_small] = self._load(image, is_small)
            self._spent += time.perf_counter() - start
        return self._textures[image, is_small]

    def close(self) -> None:
        """Frees the textures. It can be used again."""
        self._retire()()

    def _load(self, image: str, is_small: bool) -> Texture | None:
        try:
            pixels = pixels_of(self._editor.project.root, image)
        except AssetError:
            return None
        size = Vec2(float(pixels.shape[1]), float(pixels.shape[0]))
        if is_small and max(size) > _SMALL_SIDE:
            picture = Image.fromarray(pixels)
            picture.thumbnail((_SMALL_SIDE, _SMALL_SIDE))
            pixels = np.array(picture)
        self._bytes += min(pixels.nbytes, _MOST_BYTES // 4)  # one huge picture must still fit
        return Texture(self._upload(pixels), size)

    def _upload(self, pixels: Pixels) -> int:
        return load_texture(np.ascontiguousarray(pixels)) if self._editor.hardware else 0

    def _retire(self) -> Callable[[], None]:
        """Gives what frees the textures, for when no frame uses them."""
        ids = [it.id for it in self._textures.values() if it and it.id]
        self._textures, self._bytes = {}, 0
        self._revision = self._editor.project.media_revision
        return partial(unload_textures, ids)


def fitted(size: tuple[float, float], room: Rect, largest: float = 64.0) -> Rect:
    """In the middle of the room, and magnified only by whole numbers."""
    width, height = room.right - room.left, room.bottom - room.top
    scale = min(width / size[0], height / size[1], largest)
    scale = float(int(scale)) if scale >= 1 else max(scale, 1e-3)
    left = round(room.left + (width - size[0] * scale) / 2)
    top = round(room.top + (height - size[1] * scale) / 2)
    return Rect(left, top, left + size[0] * scale, top + size[1] * scale)


def draw_backdrop(box: Rect) -> None:
    """Shows what is transparent."""
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(box[:2], box[2:], theme.packed("#2b303c"))
    low, high = canvas.get_clip_rect_min(), canvas.get_clip_rect_max()
    left, top = max(box.left, low.x), max(box.top, low.y)
    right, bottom = min(box.right, high.x), min(box.bottom, high.y)
    # Stripes that cross look like a chessboard, and are far fewer than its squares.
    light = theme.packed("#ffffff", 0.025)
    for x in np.arange(left - (left - box.left) % (2 * _CHECKER), right, 2 * _CHECKER).tolist():
        canvas.add_rect_filled((x, top), (min(x + _CHECKER, right), bottom), light)
    for y in np.arange(top - (top - box.top) % (2 * _CHECKER), bottom, 2 * _CHECKER).tolist():
        canvas.add_rect_filled((left, y), (right, min(y + _CHECKER, bottom)), light)


def box_at(corner: ImVec2 | Vec2, width: float, height: float) -> Rect:
    return Rect(corner.x, corner.y, corner.x + width, corner.y + height)

"""What can be told from a picture's pixels: where its frames are, and what they cover."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.rendering.image_files import (
    decode_with_pillow,
    picture_size,
    split_transparent,
)
from wireplay_engine.rendering.image_sheets import SheetFrame, is_sheet, read_sheet
from wireplay_engine.rendering.image_sizes import cell_of
from wireplay_engine.rendering.view import Rect

Pixels = NDArray[np.uint8]  # rows of red, green, blue and alpha

_MOST_CELLS = 64  # along one side, in a guess
_MOST_FRAMES = 1 << 16
_SMALLEST_FRAME = 6
_SOLID_ALPHA = 32  # a faint glow or shadow is no part of a body


class Slicing(NamedTuple):
    """A Sprite's fields that cut its picture."""

    columns: int = 1
    rows: int = 1
    margin: int = 0
    spacing: int = 0


def pixels_of(root: Path, image: str) -> Pixels:
    """Not to be changed. Raises AssetError."""
    path, transparent = split_transparent(image)
    file = locate(root, path)
    try:
        facts = file.stat()
    except OSError as error:
        raise AssetError(f'cannot read "{path}": {error.strerror}') from None
    pixels = _decoded(file, path, (facts.st_mtime_ns, facts.st_size))
    if transparent:
        pixels = pixels.copy()
        pixels[(pixels[..., :3] == tuple(transparent)).all(axis=2), 3] = 0
    return pixels


@lru_cache(maxsize=2)
def _decoded(file: Path, name: str, version: tuple[int, int]) -> Pixels:
    return decode_with_pillow(file, name)


def frames_of(root: Path, image: str, slicing: Slicing) -> tuple[str, list[SheetFrame]]:
    """The picture that a Sprite's `image` stands for, and its frames. Raises AssetError."""
    if is_sheet(image):
        sheet = read_sheet(root, image)
        return sheet.picture, sheet.frames
    size = picture_size(locate(root, image), image)
    counts = [min(max(1, count), side) for count, side in zip(slicing[:2], size, strict=True)]
    if counts[0] * counts[1] > _MOST_FRAMES:
        raise AssetError(f'"{image}" is cut into more than {_MOST_FRAMES:,} frames')
    margin, spacing = max(0, slicing.margin), max(0, slicing.spacing)
    width, height = (max(1, cell_of(*it, margin, spacing)) for it in zip(size, counts, strict=True))
    whole = round(width), round(height)
    lefts = [round(margin + column * (width + spacing)) for column in range(counts[0])]
    tops = [round(margin + row * (height + spacing)) for row in range(counts[1])]
    return image, [SheetFrame(x, y, *whole, False, 0, 0, *whole) for y in tops for x in lefts]


def holds_frames(root: Path, path: str) -> bool:
    """Whether a file is a JSON sheet, and not some other JSON."""
    try:
        return is_sheet(path) and bool(read_sheet(root, path).frames)
    except AssetError:
        return False


def solid_part(pixels: Pixels, frame: SheetFrame) -> Rect:
    """The box around what a frame shows, as parts of its size. An empty frame gives all of it."""
    left, top, width, height = frame.source
    solid = pixels[top : top + height, left : left + width, 3] >= _SOLID_ALPHA
    rows, columns = np.nonzero(np.rot90(solid) if frame.is_turned else solid)
    if not len(rows):
        return Rect(0.0, 0.0, 1.0, 1.0)
    xs = [(frame.trim_left + int(it)) / frame.full_width for it in (min(columns), max(columns) + 1)]
    ys = [(frame.trim_top + int(it)) / frame.full_height for it in (min(rows), max(rows) + 1)]
    return Rect(xs[0], ys[0], xs[1], ys[1])


def guess_slicing(pixels: Pixels) -> Slicing:
    """The finest even grid whose lines cut through no drawing. Without one, square frames."""
    solid, (height, width) = pixels[..., 3] >= _SOLID_ALPHA, pixels.shape[:2]
    columns, rows = _cuts(solid), _cuts(solid.T)
    if (columns, rows) == (1, 1) and not max(width, height) % min(width, height):
        side = min(width, height)
        if _SMALLEST_FRAME <= side >= max(width, height) / _MOST_CELLS:
            return Slicing(width // side, height // side)
    return Slicing(columns, rows)


def _cuts(solid: NDArray[np.bool_]) -> int:
    """Along the rows. Drawings may touch a little, or more if their outlines are the same."""
    width = solid.shape[1]
    filled, joined = solid.sum(axis=0), (solid[:, 1:] & solid[:, :-1]).sum(axis=0)
    for count in range(min(_MOST_CELLS, width // _SMALLEST_FRAME), 1, -1):
        if width % count == 0:
            cells, step = filled.reshape(count, -1), width // count
            is_clean = joined[step - 1 :: step].mean() <= 0.15 * filled.mean()
            is_repeated = (
                solid[:, step:] == solid[:, :-step]
            ).all() and filled.min() < filled.max() / 2
            if (is_clean or is_repeated) and cells.any(axis=1).all():
                return count
    return 1

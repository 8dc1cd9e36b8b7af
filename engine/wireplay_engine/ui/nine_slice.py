"""Stretching an image over a rectangle while its corners keep their size."""

from __future__ import annotations

from itertools import pairwise, product
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Color

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch
    from wireplay_engine.scene.component import Component

_Span = tuple[float, float, float, float]  # a start and a length on the screen, and in the image


def draw_sliced(
    batch: SpriteBatch,
    user: Component,
    image: str,
    rect: Rect,
    border: Rect,
    scale: float,
    tint: Color,
    layer: int,
    cell: Rect | None = None,
) -> bool:
    """`border` is in the image's pixels, each `scale` wide. False if there is no image to draw."""
    size = user.scene.services[ImageSizes].of(image, user) if image else None
    if size is None:
        return False
    source = cell or (0.0, 0.0, *size)
    columns, rows = (_spans(rect[n::2], source[n::2], border[n::2], scale) for n in (0, 1))
    if quads := [np.stack([x, y], axis=1).ravel() for y, x in product(rows, columns)]:
        table = np.array(quads)
        batch._quads(image, table[:, :4], table[:, 4:], None, tint, layer)
    return True


def _spans(
    target: tuple[float, ...], source: tuple[float, ...], borders: tuple[float, ...], scale: float
) -> list[_Span]:
    """Borders shrink together where the rectangle is too small for both."""
    (start, end), (first, last) = target, source
    before = max(0.0, min(borders[0], last - first - 1))
    after = max(0.0, min(borders[1], last - first - before - 1))
    scale = max(0.0, min(scale, (end - start) / (before + after or 1)))
    shown = pairwise((start, start + before * scale, end - after * scale, end))
    taken = pairwise((first, first + before, last - after, last))
    return [(a, b - a, c, d - c) for (a, b), (c, d) in zip(shown, taken, strict=True) if b > a]

"""The frames of those sprites that show a JSON sheet, with no Python work for each sprite."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.rendering.drawable import Array

if TYPE_CHECKING:
    from wireplay_engine.frames.atlas import SceneImages


class SheetRows:
    """`rows` are those sprites' rows in their table."""

    def __init__(self) -> None:
        self.rows = np.zeros(0, np.int64)
        self._spans: dict[str, tuple[int, int]] = {}  # of each sheet in `_frames`: first, count
        self._frames = np.zeros((0, 9))

    def update(self, paths: Sequence[str], images: SceneImages, codes: Array) -> None:
        """Call it when any sprite has another image."""
        if not images.sheets:
            return
        for path, frames in images.sheets.items():
            if path not in self._spans:
                self._spans[path] = len(self._frames), len(frames)
                self._frames = np.concatenate([self._frames, np.array(frames, np.float64)])
        spans = np.array([self._spans.get(path, (0, 0)) for path in paths])[codes]
        self.rows = np.flatnonzero(spans[:, 1])
        self._firsts, self._counts = spans[self.rows].T

    def apply(
        self, cells: list[Array], at: dict[str, Array]
    ) -> tuple[list[Array], Array, Array, Array]:
        """For every sprite: its box in the atlas, its own size, the part of that which is not
        trimmed away as a box from 0 to 1, and whether it lies turned.
        """
        rows, source = self.rows, np.array(cells, np.float64)
        frames = self._frames[self._firsts + at["frame"][rows] % self._counts].T
        corner, size, turned = frames[:2], frames[2:4], frames[4]
        trim, full = frames[5:7], frames[7:]
        is_tiled = at["tiled"][rows]  # it repeats what is left of the frame
        trim, full = np.where(is_tiled, 0, trim), np.where(is_tiled, size, full)
        sizes, is_turned = source[2:].copy(), np.zeros(source.shape[1], bool)
        trims = np.repeat([[0.0], [0.0], [1.0], [1.0]], source.shape[1], axis=1)
        source[:, rows] = np.concatenate([corner, np.where(turned, size[::-1], size)])
        sizes[:, rows], is_turned[rows] = full, turned
        trims[:, rows] = np.concatenate([trim / full, size / full])
        return list(source), sizes, trims, is_turned

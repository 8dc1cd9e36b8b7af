"""Advances a few looping animators as `animations.py` would, without NumPy's cost for each call."""

from __future__ import annotations

import math

from wireplay_engine.rendering.clips import ROUNDING, ClipArrays
from wireplay_engine.world.columns import ROW_MASK, Column, Table

_MOST_ROWS = 32  # with more animators than this, NumPy is quicker


class FewLoops:
    """What stays the same from frame to frame, of the animators that play."""

    def __init__(self, table: Table) -> None:
        self._columns = table.columns
        self._loops: list[tuple[int, float, memoryview, int]] = []  # row, rate, frames and sprite
        self._sprites: list[tuple[int, int]] = []  # each one's object, and its sprite's handle
        self._may_have_new = True

    @classmethod
    def of(cls, table: Table, sprite_handles: Column, clips: ClipArrays) -> FewLoops | None:
        """None unless each one that plays loops at an even rate, with no events, on a sprite."""
        if len(table) > _MOST_ROWS:
            return None
        at = {name: column.cells for name, column in table.columns.items()}
        self, frames = cls(table), clips.frames.data
        for row in range(len(table)):
            start, length = at["clip.start"][row], at["clip.length"][row]
            if not (at["active"][row] and length > 0):
                continue
            handle, own_fps = sprite_handles.cells[at["object"][row]], at["clip.fps"][row]
            is_special = at["clip.is_timed"][row] or at["clip.has_events"][row]
            if is_special or not (at["loop"][row] and handle):
                return None
            rate = (own_fps if own_fps > 0 else at["fps"][row]) * at["speed"][row]
            self._loops.append((row, rate, frames[start : start + length], handle & ROW_MASK))
            self._sprites.append((at["object"][row], handle))
        return self

    def has_same_sprites(self, handles: Column) -> bool:
        cells = handles.cells
        for holder, handle in self._sprites:  # noqa: SIM110 (a generator costs twice as much)
            if cells[holder] != handle:
                return False
        return True

    def step(self, seconds: float, sprite_frames: Column) -> None:
        if self._may_have_new:
            self._begin(seconds)
        progress, shown = self._columns["progress"].cells, sprite_frames.cells
        for row, rate, frames, sprite in self._loops:
            change, length = rate * seconds, len(frames)
            after = progress[row] + (change if change == change else 0.0)
            progress[row] = after = after % length if math.isfinite(after) else 0.0
            shown[sprite] = frames[int(after + ROUNDING) % length]

    def _begin(self, seconds: float) -> None:
        """A clip stays new until it has been advanced."""
        is_new, self._may_have_new = self._columns["clip.is_new"].cells, False
        for row, rate, _, _ in self._loops:
            self._columns["clip.is_under_way"].cells[row] = True
            is_new[row] = is_new[row] and rate * seconds == 0
            self._may_have_new |= is_new[row]

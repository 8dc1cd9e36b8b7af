"""The checkpoints of a play, evenly spread and within a budget of memory."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from wireplay_engine.scene.errors import StateError

if TYPE_CHECKING:
    from wireplay_engine.scene.checkpoints import Checkpoint
    from wireplay_engine.scene.scene import Scene

BUDGET = 256 << 20  # bytes
_FIRST_GAP = 120  # frames
_RETRY_GAP = 20  # after one could not be taken


class Milestones:
    """Over the budget, every other one is dropped, and from then on they are twice as far apart."""

    def __init__(self, scene: Scene) -> None:
        self.frames: list[int] = []
        self.size = 0
        self._scene, self._gap = scene, _FIRST_GAP
        self._points: list[tuple[Checkpoint, int]] = []  # each with its size

    def take_if_due(self, frame: int) -> None:
        if frame % _RETRY_GAP or (self.frames and frame < self.frames[-1] + self._gap):
            return
        try:
            point = self._scene.checkpoint()
        except (StateError, RuntimeError):  # going back then begins at an earlier one
            return
        if point.is_exact:
            self._add(frame, point)
        while self.size > BUDGET and len(self.frames) > 1:
            self._thin_out()

    def _add(self, frame: int, point: Checkpoint) -> None:
        size = point.share_with(self._points[-1][0] if self._points else None)
        self.frames.append(frame)
        self._points.append((point, size))
        self.size += size

    def _thin_out(self) -> None:
        kept = list(zip(self.frames, self._points, strict=True))[::2]
        self.frames, self._points, self.size, self._gap = [], [], 0, self._gap * 2
        for frame, (point, _) in kept:
            self._add(frame, point)

    def latest_by(self, frame: int) -> int | None:
        at = bisect_right(self.frames, frame)
        return self.frames[at - 1] if at else None

    def restore(self, frame: int) -> None:
        self._scene.restore(self._points[self.frames.index(frame)][0])

    def drop_after(self, frame: int) -> None:
        while self.frames and self.frames[-1] > frame:
            self.frames.pop()
            self.size -= self._points.pop()[1]

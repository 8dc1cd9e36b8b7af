"""Clips as they play: each distinct one once, end to end in arrays, for all animators at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wireplay_engine.rendering.drawable import Array

ROUNDING = 1e-6  # six sixtieths of a second must count as a whole tenth


class Clip(NamedTuple):
    """With neither `fps` nor `milliseconds`, it plays at its animator's rate."""

    frames: tuple[int, ...] = ()
    fps: float = 0.0
    milliseconds: tuple[int, ...] = ()  # of each frame
    events: tuple[tuple[int, str], ...] = ()  # a place among the frames, and a name


class ClipArrays:
    """No result depends on where a clip lies here, which differs after a restore."""

    def __init__(self) -> None:
        self._starts: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
        self.frames = np.zeros(0, np.int64)
        self._times = np.zeros(1, np.int64)  # when each frame begins, and the last one ends

    def start_of(self, clip: Clip) -> int:
        if (key := (clip.frames, clip.milliseconds)) not in self._starts:
            start, durations = len(self.frames), clip.milliseconds or [1] * len(clip.frames)
            self.frames = np.concatenate([self.frames, np.array(clip.frames, np.int64)])
            ends = self._times[-1] + np.cumsum(durations, dtype=np.int64)
            self._times = np.concatenate([self._times, ends])
            self._starts[key] = start
        return self._starts[key]

    def after(self, starts: Array, lengths: Array, progress: Array, seconds: Array) -> Array:
        """The progress of clips with timings, once some time has passed. It is not wrapped."""
        times = self._times
        origins = times[starts]
        totals = times[starts + lengths] - origins
        laps, within = np.divmod(np.where(np.isfinite(progress), progress, 0.0), lengths)
        places = np.minimum(within.astype(np.int64), lengths - 1)
        begins = times[starts + places]
        now = begins - origins + (within - places) * (times[starts + places + 1] - begins)
        now += seconds * 1000
        is_finite = np.isfinite(now)
        more_laps, within = np.divmod(np.where(is_finite, now, 0.0), totals)
        whole = np.minimum(within.astype(np.int64), totals - 1)
        found = times.searchsorted(origins + whole, "right") - 1
        share = (within - (times[found] - origins)) / (times[found + 1] - times[found])
        after = (laps + more_laps) * lengths + (found - starts) + share
        return np.where(seconds == 0, progress, np.where(is_finite, after, now))

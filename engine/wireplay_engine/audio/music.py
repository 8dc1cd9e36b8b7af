"""The piece of music that should play, and how far it has got by the scene's own clock."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from wireplay_engine.audio.clips import Clip
from wireplay_engine.audio.levels import require_levels


class MusicState(NamedTuple):
    path: str = ""
    volume: float = 1.0
    pitch: float = 1.0
    loop: bool = True
    offset: float = 0.0
    since: float = 0.0


@dataclass(eq=False)
class Music:
    """One playing of a piece, which was `offset` seconds in at the real time `since`.

    `ended` is for the output alone, since it depends on the device.
    """

    clip: Clip
    volume: float
    pitch: float
    loop: bool
    offset: float = 0.0
    since: float = 0.0
    ended: bool = False

    def position(self, now: float) -> float:
        """In seconds, which go on counting when it loops."""
        return max(0.0, self.offset + (now - self.since) * self.pitch)

    def change(self, volume: float, pitch: float, now: float) -> None:
        if pitch != self.pitch:
            self.offset, self.since = self.position(now), now
        self.volume, self.pitch = volume, pitch

    def capture(self) -> MusicState:
        levels = self.volume, self.pitch
        return MusicState(self.clip.path, *levels, self.loop, self.offset, self.since)


def restored(current: Music | None, state: MusicState, clip: Clip) -> Music:
    """The piece that is playing already carries on from where it is."""
    require_levels(state.volume, state.pitch)
    if not math.isfinite(state.offset - state.since):
        raise ValueError("the music has no proper position")
    is_same = current and current.clip.file == clip.file and current.loop == state.loop
    if current and is_same and not current.ended:
        current.clip, current.volume, current.pitch = clip, state.volume, state.pitch
        current.offset, current.since = state.offset, state.since
        return current
    return Music(clip, *state[1:])

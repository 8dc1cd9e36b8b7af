"""Sounds that the game keeps hold of: they can loop, change, stop, and have a place."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wireplay_engine.audio.clips import Clip
from wireplay_engine.audio.levels import require_levels
from wireplay_engine.rendering.view import Viewpoint
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Vec2

MOST_LOOPS, MOST_SINGLES = 256, 32

_WIDEST_PAN = 0.8  # a sound in one ear alone is unpleasant on headphones


class Voice(NamedTuple):
    """The handle of one playing of a sound. Once that is over, using it does nothing."""

    number: int = 0


class PlaybackState(NamedTuple):
    number: int = 0
    path: str = ""
    volume: float = 1.0
    pitch: float = 1.0
    loop: bool = False
    position: Vec2 | None = None
    reach: float = 0.0
    owner: GameObject | None = None
    follows_owner: bool = False
    has_owner: bool = False


@dataclass(eq=False)
class Playback:
    """What a `Voice` stands for. With no `position`, it sounds the same from everywhere.

    A loop ends with its `owner`. `fade` is None until the game stops it.
    """

    clip: Clip
    volume: float
    pitch: float
    loop: bool
    position: Vec2 | None
    reach: float
    owner: GameObject | None
    follows_owner: bool
    fade: float | None = None

    @property
    def is_over(self) -> bool:
        """Whether the game has ended it. Only a device knows when a sound runs out."""
        is_orphan = self.owner is not None and not self.owner.is_valid
        return self.fade is not None or (self.loop and is_orphan)

    @property
    def place(self) -> Vec2 | None:
        owner = self.owner
        is_followed = self.follows_owner and owner is not None and owner.is_valid
        return owner.world_position if owner and is_followed else self.position

    def heard_from(self, viewpoint: Viewpoint, screen: Vec2) -> tuple[float, float]:
        """Its volume at the middle of the screen, and its pan from -1 (left) to 1."""
        if self.loop and self.owner is not None and not self.owner.active_in_hierarchy:
            return 0.0, 0.0
        if (place := self.place) is None:
            return self.volume, 0.0
        offset, width = place - viewpoint.center, screen[0] / viewpoint.zoom
        distance = offset.length / (self.reach or width)
        if not (math.isfinite(distance) and math.isfinite(viewpoint.rotation)):
            return 0.0, 0.0
        sideways = offset.rotated(-viewpoint.rotation).x / (width / 2)
        gain = min(1.0, max(0.0, 2 - 2 * distance))
        return self.volume * gain, _WIDEST_PAN * min(1.0, max(-1.0, sideways))


class Voices:
    """Past a limit, the oldest loop stops, or the handle of the oldest other sound does nothing."""

    def __init__(self) -> None:
        self.last_number = 0
        self._singles: dict[int, Playback] = {}
        self._loops: dict[int, Playback] = {}

    def add(self, playback: Playback | None) -> Voice:
        self.last_number += 1
        if playback is not None and playback.loop:
            if len(self._loops) >= MOST_LOOPS:
                self.loops()
            if len(self._loops) >= MOST_LOOPS:
                self.stop(Voice(next(iter(self._loops))), 0.0)
            self._loops[self.last_number] = playback
        elif playback is not None:
            if len(self._singles) >= MOST_SINGLES:
                del self._singles[next(iter(self._singles))]
            self._singles[self.last_number] = playback
        return Voice(self.last_number)

    def get(self, voice: Voice) -> Playback | None:
        if not isinstance(voice, Voice):
            raise TypeError(f"a voice is what `start` gives, not {voice!r}")
        playback = self._loops.get(voice.number) or self._singles.get(voice.number)
        return None if playback is None or playback.is_over else playback

    def loops(self) -> list[Playback]:
        self._loops = {number: it for number, it in self._loops.items() if not it.is_over}
        return list(self._loops.values())

    def stop(self, voice: Voice, fade: float) -> None:
        if playback := self._loops.pop(voice.number, None) or self._singles.pop(voice.number, None):
            playback.fade = fade

    def stop_all(self, clip: Clip | None) -> None:
        for number, playback in (self._loops | self._singles).items():
            if clip is None or playback.clip.file == clip.file:
                self.stop(Voice(number), 0.0)

    def capture(self) -> list[PlaybackState]:
        states = []
        for number, it in sorted((self._loops | self._singles).items()):
            if not it.is_over:
                owner = it.owner if it.owner is not None and it.owner.is_valid else None
                sound = number, it.clip.path, it.volume, it.pitch, it.loop
                following = it.follows_owner and owner is not None
                place = it.position, it.reach, owner, following, owner is not None
                states.append(PlaybackState(*sound, *place))
        return states

    def restore(
        self, last_number: int, states: Iterable[PlaybackState], find: Callable[[str], Clip | None]
    ) -> None:
        """A loop that is playing already carries on. No other sound starts again."""
        former, self._loops, self._singles = self._loops | self._singles, {}, {}
        if not 0 <= last_number < 1 << 62:
            raise ValueError(f"{last_number} sounds cannot have been played")
        self.last_number = last_number
        for it in states:
            require_levels(it.volume, it.pitch)
            if not it.reach >= 0:
                raise ValueError(f"a sound cannot have the reach {it.reach!r}")
            if (clip := find(it.path)) is None or (it.loop and it.has_owner and it.owner is None):
                continue
            place = it.position, it.reach, it.owner, it.follows_owner
            playback = Playback(clip, it.volume, it.pitch, it.loop, *place)
            same = former.get(it.number)
            if same and (same.clip.file, same.loop) == (clip.file, it.loop):
                vars(same).update(vars(playback))
                playback = same
            (self._loops if it.loop else self._singles)[it.number] = playback
        if len(self._loops) > MOST_LOOPS or len(self._singles) > MOST_SINGLES:
            raise ValueError("too many sounds are playing")

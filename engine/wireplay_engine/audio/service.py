"""The `Audio` service. It only notes what to play, so a game runs the same with no device."""

from __future__ import annotations

import inspect
import math
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.audio.formats import sound_format
from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.files.letter_case import is_same
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

MOST_REQUESTS = 256
_LOWEST_PITCH, _HIGHEST_PITCH = 0.125, 8.0


@dataclass(frozen=True)
class Clip:
    """A file that looks like a sound, and who first asked for it."""

    path: str
    file: Path
    format: str
    asker: Component | None


class PlaySound(NamedTuple):
    clip: Clip
    volume: float
    pitch: float


class StopSounds(NamedTuple):
    """With no clip, it stops every sound."""

    clip: Clip | None


@dataclass(eq=False)
class Music:
    """One playing of a piece. `ended` is for the output alone, since it depends on the device."""

    clip: Clip
    volume: float
    pitch: float
    loop: bool
    ended: bool = False


def _within(name: str, value: float, lowest: float = 0.0, highest: float = 1.0) -> float:
    if math.isnan(value):
        raise GameError(f"{name} must be a number, not nan")
    return float(min(highest, max(lowest, value)))


class _Volume:
    """An attribute that stays between 0 and 1."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, audio: Audio, owner: type) -> float:
        return 1.0 if audio is None else float(vars(audio).get(self._name, 1.0))

    def __set__(self, audio: Audio, volume: float) -> None:
        vars(audio)[self._name] = _within(self._name, volume)


class Audio:
    """`requests` holds the latest sounds that no output took, and `music` what should play."""

    volume = _Volume()
    sound_volume = _Volume()
    music_volume = _Volume()

    def __init__(self, scene: Scene) -> None:
        self.muted = False
        self.requests: deque[PlaySound | StopSounds] = deque(maxlen=MOST_REQUESTS)
        self.music: Music | None = None
        self.music_fade = 0.0
        self._scene = scene
        self._clips: dict[str, Clip | None] = {}

    def play(
        self, sound: str, volume: float = 1.0, pitch: float = 1.0, asker: Component | None = None
    ) -> None:
        """Plays a sound over whatever else is playing. An empty path plays nothing."""
        volume = _within("volume", volume)
        pitch = _within("pitch", pitch, _LOWEST_PITCH, _HIGHEST_PITCH)
        if clip := self._clip(sound, asker):
            self.requests.append(PlaySound(clip, volume, pitch))

    def stop(self, sound: str = "", asker: Component | None = None) -> None:
        """Stops one sound wherever it is playing, or all sounds. Music goes on."""
        clip = self._clip(sound, asker)
        if clip or not sound:
            self.requests.append(StopSounds(clip))

    def play_music(
        self,
        music: str,
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool = True,
        fade: float = 0.0,
        asker: Component | None = None,
    ) -> None:
        """Changes to a piece over `fade` seconds. If it is already looping, it carries on."""
        volume = _within("volume", volume)
        pitch = _within("pitch", pitch, _LOWEST_PITCH, _HIGHEST_PITCH)
        self.music_fade = _within("fade", fade, highest=math.inf)
        clip, current = self._clip(music, asker), self.music
        if clip and current and current.clip.file == clip.file and current.loop and loop:
            current.volume, current.pitch = volume, pitch
        else:
            self.music = Music(clip, volume, pitch, loop) if clip else None

    def stop_music(self, fade: float = 0.0) -> None:
        """Fades the music out over that many seconds."""
        self.music_fade = _within("fade", fade, highest=math.inf)
        self.music = None

    def forget(self, path: str) -> None:
        """Looks at a file afresh when it is next played."""
        self._clips = {it: clip for it, clip in self._clips.items() if not is_same(it, path)}

    def reject(self, clip: Clip, cause: str) -> None:
        """An output could not decode a clip. It is reported, and not asked for again."""
        self._clips[clip.path] = None
        error = AssetError(f'cannot play "{clip.path}": {cause}')
        self._scene.report(error, clip.asker, "playing a sound")

    def _clip(self, path: str, asker: Component | None) -> Clip | None:
        if path and path not in self._clips:
            self._clips[path] = None
            asker = asker or _calling_component()
            try:
                file = self._scene.services[Assets].locate(path)
                self._clips[path] = Clip(str(path), file, sound_format(file, path), asker)
            except AssetError as error:
                # Reported, not raised: the code after a bad sound must still run.
                self._scene.report(error, asker, "playing a sound")
        return self._clips.get(path)


def _calling_component() -> Component | None:
    frame = inspect.currentframe()
    while frame is not None:
        if isinstance(owner := frame.f_locals.get("self"), Component):
            return owner
        frame = frame.f_back
    return None

"""The `Audio` service. It only notes what to play, so a game runs the same with no device."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.audio.clips import Clip, Clips, calling_component
from wireplay_engine.audio.levels import Volume, as_pitch, not_negative, within
from wireplay_engine.audio.music import Music, MusicState, restored
from wireplay_engine.audio.voices import Playback, PlaybackState, Voice, Voices
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

MOST_REQUESTS = 256

_RESTORE_FADE = 0.2  # seconds, between the music before a restore and the music after it

Place = GameObject | tuple[float, float]


class PlaySound(NamedTuple):
    clip: Clip
    volume: float
    pitch: float


class StopSounds(NamedTuple):
    """With no clip, it stops every sound."""

    clip: Clip | None


class AudioState(NamedTuple):
    music: MusicState | None = None
    last_voice: int = 0
    voices: list[PlaybackState] = []
    volumes: tuple[float, float, float] = (1.0, 1.0, 1.0)
    muted: bool = False


class Audio:
    """`requests` has the latest sounds that no output took. `music` and `loops` should play."""

    volume = Volume()
    sound_volume = Volume()
    music_volume = Volume()

    _unsaved = ("volumes", "muted")

    def __init__(self, scene: Scene) -> None:
        self.muted = False
        self.requests: deque[PlaySound | Playback | StopSounds] = deque(maxlen=MOST_REQUESTS)
        self.music: Music | None = None
        self.music_fade = 0.0
        self._scene = scene
        self._clips, self._voices = Clips(scene), Voices()

    def play(
        self, sound: str, volume: float = 1.0, pitch: float = 1.0, asker: Component | None = None
    ) -> None:
        """Plays a sound over whatever else is playing. An empty path plays nothing."""
        volume, pitch = within("volume", volume), as_pitch(pitch)
        if clip := self._clips.find(sound, asker):
            self.requests.append(PlaySound(clip, volume, pitch))

    def start(
        self,
        sound: str,
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool = False,
        at: Place | None = None,
        reach: float = 0.0,
        *,
        asker: Component | None = None,
    ) -> Voice:
        """Plays a sound, from a point or from an object that it follows, and gives its handle.

        A loop ends with that object, or else with the object that started it.
        """
        levels, reach = (within("volume", volume), as_pitch(pitch)), not_negative("reach", reach)
        asker = asker or (calling_component() if loop else None)
        if (clip := self._clips.find(sound, asker)) is None:
            return self._voices.add(None)
        owner = asker.game_object if asker and loop else None
        playback = Playback(clip, *levels, bool(loop), None, reach, owner, False)
        _put(playback, at)
        if not loop:
            self.requests.append(playback)
        return self._voices.add(playback)

    def change(
        self,
        voice: Voice,
        volume: float | None = None,
        pitch: float | None = None,
        at: Place | None = None,
    ) -> None:
        """Changes what is given, while the sound plays."""
        if playback := self._voices.get(voice):
            playback.volume = playback.volume if volume is None else within("volume", volume)
            playback.pitch = playback.pitch if pitch is None else as_pitch(pitch)
            _put(playback, at)

    def playback(self, voice: Voice) -> Playback | None:
        """What a handle stands for, or None once the game has stopped it."""
        return self._voices.get(voice)

    @property
    def loops(self) -> list[Playback]:
        """The sounds that are looping, oldest first."""
        return self._voices.loops()

    def heard(self, playback: Playback) -> tuple[float, float]:
        """A sound's volume through the camera, and its pan from -1 (left) to 1."""
        view = self._scene.services[View]
        return playback.heard_from(view.viewpoint, view.size)

    def stop(
        self, sound: str | Voice = "", asker: Component | None = None, *, fade: float = 0.0
    ) -> None:
        """Stops a voice over `fade` seconds; or at once a file's sounds, or all. Music goes on."""
        if isinstance(asker, int | float):
            raise TypeError(f"give the fade by name: stop(voice, fade={asker!r})")
        if isinstance(sound, Voice):
            self._voices.stop(sound, not_negative("fade", fade))
        elif (clip := self._clips.find(sound, asker)) or not sound:
            self._voices.stop_all(clip)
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
        volume, pitch, now = within("volume", volume), as_pitch(pitch), self._scene.time.real_now
        self.music_fade = not_negative("fade", fade)
        clip, current = self._clips.find(music, asker), self.music
        if clip and current and current.clip.file == clip.file and current.loop and loop:
            current.change(volume, pitch, now)
        else:
            self.music = Music(clip, volume, pitch, bool(loop), since=now) if clip else None

    def stop_music(self, fade: float = 0.0) -> None:
        """Fades the music out over that many seconds."""
        self.music_fade = not_negative("fade", fade)
        self.music = None

    def forget(self, path: str) -> None:
        """Looks at a file afresh when it is next played."""
        self._clips.forget(path)

    def reject(self, clip: Clip, cause: str) -> None:
        """An output could not decode a clip. It is reported once."""
        self._clips.reject(clip, cause)

    def _capture(self) -> AudioState:
        music, voices = self.music.capture() if self.music else None, self._voices
        volumes = self.volume, self.sound_volume, self.music_volume
        return AudioState(music, voices.last_number, voices.capture(), volumes, bool(self.muted))

    def _restore(self, state: AudioState) -> None:
        clip = state.music and self._clips.find(state.music.path, None)
        self.music = restored(self.music, state.music, clip) if state.music and clip else None
        self.music_fade = _RESTORE_FADE
        self._voices.restore(state.last_voice, state.voices, lambda it: self._clips.find(it, None))
        (self.volume, self.sound_volume, self.music_volume), self.muted = state.volumes, state.muted


def _put(playback: Playback, at: Place | None) -> None:
    if isinstance(at, GameObject):
        playback.position, playback.owner, playback.follows_owner = at.world_position, at, True
    elif at is not None:
        playback.position, playback.follows_owner = Vec2(float(at[0]), float(at[1])), False

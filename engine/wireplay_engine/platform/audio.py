"""Plays what a scene's `Audio` service asks for. With no device it does nothing, quietly."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raylib import rl

from wireplay_engine.audio.service import Audio, Music, PlaySound
from wireplay_engine.files.letter_case import is_same
from wireplay_engine.platform.decoding import load_sound, open_music

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

MOST_VOICES = 32
MOST_VOICES_OF_ONE_SOUND = 8
_DAMAGED = "it is damaged, or uses an encoding that is not supported"


@dataclass(eq=False)
class _Voice:
    alias: Any
    file: Path
    volume: float


@dataclass(eq=False)
class _Track:
    music: Music
    stream: Any
    content: bytes  # the stream reads from it
    gain: float
    fade: float


class AudioOutput:
    """Opens the device when a sound is first wanted. Call `update` once a frame."""

    def __init__(self) -> None:
        self._is_open: bool | None = None
        self._audio: Audio | None = None
        self._sounds: dict[Path, Any] = {}
        self._voices: list[_Voice] = []
        self._tracks: list[_Track] = []
        self._music: Music | None = None
        self._last_update = time.perf_counter()

    def update(self, scene: Scene) -> None:
        audio = scene.services.get(Audio)
        if audio is not self._audio:
            self.silence()
            self._audio = audio
        if audio is None:
            return
        requests = list(audio.requests)
        audio.requests.clear()
        if self._is_open is None and (requests or audio.music):
            self._is_open = _open_device()
        if not self._is_open:
            return
        rl.SetMasterVolume(0.0 if audio.muted else audio.volume)
        self._stop_voices([it for it in self._voices if not rl.IsSoundPlaying(it.alias)])
        # Equal sounds that start together would only add up to one that clips.
        started: list[PlaySound] = []
        for request in requests:
            if not isinstance(request, PlaySound):
                clip, started = request.clip, []
                self._stop_voices([it for it in self._voices if not clip or it.file == clip.file])
            elif request not in started:
                started.append(request)
                self._play(audio, request)
        for voice in self._voices:
            rl.SetSoundVolume(voice.alias, voice.volume * audio.sound_volume)
        self._update_music(audio)

    def silence(self) -> None:
        """Stops everything. If `update` is called again, the scene's music starts over."""
        self._stop_voices(self._voices[:])
        for track in self._tracks[:]:
            self._drop(track)
        self._music = None

    def forget(self, path: str) -> None:
        """Reads a file again when it is next played. `path` is as the game writes it."""
        if self._audio is not None:
            self._audio.forget(path)
        name = Path(path).name
        for file in [file for file in self._sounds if is_same(file.name, name)]:
            self._stop_voices([voice for voice in self._voices if voice.file == file])
            if sound := self._sounds.pop(file):
                rl.UnloadSound(sound)
        if self._music is not None and is_same(self._music.clip.path, path):
            for track in self._tracks[:]:
                self._drop(track)
            self._music = None

    def close(self) -> None:
        self.silence()
        for sound in filter(None, self._sounds.values()):
            rl.UnloadSound(sound)
        self._sounds.clear()
        if self._is_open:
            rl.CloseAudioDevice()
        self._is_open = self._audio = None

    def _play(self, audio: Audio, request: PlaySound) -> None:
        file = request.clip.file
        if file not in self._sounds:
            self._sounds[file] = load_sound(request.clip)
            if self._sounds[file] is None:
                audio.reject(request.clip, _DAMAGED)
        if self._sounds[file] is None:
            return
        same = [voice for voice in self._voices if voice.file == file]
        if len(same) >= MOST_VOICES_OF_ONE_SOUND:
            self._stop_voices(same[:1])
        elif len(self._voices) >= MOST_VOICES:
            self._stop_voices(self._voices[:1])
        alias = rl.LoadSoundAlias(self._sounds[file])
        rl.SetSoundVolume(alias, request.volume * audio.sound_volume)
        rl.SetSoundPitch(alias, request.pitch)
        rl.PlaySound(alias)
        self._voices.append(_Voice(alias, file, request.volume))

    def _stop_voices(self, voices: list[_Voice]) -> None:
        for voice in voices:
            rl.StopSound(voice.alias)
            rl.UnloadSoundAlias(voice.alias)
            self._voices.remove(voice)

    def _update_music(self, audio: Audio) -> None:
        now = time.perf_counter()
        elapsed, self._last_update = min(0.1, now - self._last_update), now
        if audio.music is not self._music:
            self._music = audio.music
            for track in self._tracks[:-2]:
                self._drop(track)
            for track in self._tracks:
                track.fade = audio.music_fade
            if audio.music is not None and not audio.music.ended:
                self._start_music(audio, audio.music)
        for track in self._tracks[:]:
            step = elapsed / track.fade if track.fade else 1.0
            track.gain = min(1.0, track.gain + (step if track.music is self._music else -step))
            if track.gain <= 0 and track.music is not self._music:
                self._drop(track)
            elif not rl.IsMusicStreamPlaying(track.stream):
                track.music.ended = True
                self._drop(track)
            else:
                volume = track.gain * track.music.volume * audio.music_volume
                rl.SetMusicVolume(track.stream, volume)
                rl.SetMusicPitch(track.stream, track.music.pitch)
                rl.UpdateMusicStream(track.stream)

    def _start_music(self, audio: Audio, music: Music) -> None:
        if (opened := open_music(music.clip)) is None:
            audio.reject(music.clip, _DAMAGED)
            return
        stream, content = opened
        stream.looping = music.loop
        rl.SetMusicVolume(stream, 0.0)
        rl.PlayMusicStream(stream)
        self._tracks.append(_Track(music, stream, content, 0.0, audio.music_fade))

    def _drop(self, track: _Track) -> None:
        rl.StopMusicStream(track.stream)
        rl.UnloadMusicStream(track.stream)
        self._tracks.remove(track)


def _open_device() -> bool:
    rl.SetTraceLogLevel(rl.LOG_NONE)
    # raylib's own stream buffer runs dry in a frame of over 33 ms, and the music crackles.
    rl.SetAudioStreamBufferSizeDefault(8192)
    with _without_stderr():
        rl.InitAudioDevice()
    return bool(rl.IsAudioDeviceReady())


@contextlib.contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA writes dozens of lines straight to the descriptor when it finds no card."""
    try:
        sys.stderr.flush()
        original = os.dup(2)
    except (OSError, AttributeError):  # there is no stderr
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)

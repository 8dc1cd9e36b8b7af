"""Plays what a scene's `Audio` service asks for. With no device it does nothing, quietly."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raylib import rl

from wireplay_engine.audio.service import Audio, PlaySound, StopSounds
from wireplay_engine.audio.voices import Playback
from wireplay_engine.files.letter_case import is_same
from wireplay_engine.platform.decoding import load_sound
from wireplay_engine.platform.streams import DAMAGED, Listener, LoopOutput, MusicOutput
from wireplay_engine.rendering.view import View

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

MOST_VOICES = 32
MOST_VOICES_OF_ONE_SOUND = 8


@dataclass(eq=False)
class _Voice:
    """`gain` is what a fade has left of it."""

    alias: Any
    file: Path
    volume: float
    playback: Playback | None
    gain: float = 1.0


class AudioOutput:
    """Opens the device when a sound is first wanted. Call `update` once a frame."""

    def __init__(self) -> None:
        self._is_open: bool | None = None
        self._audio: Audio | None = None
        self._sounds: dict[Path, Any] = {}
        self._voices: list[_Voice] = []
        self._music, self._loops = MusicOutput(), LoopOutput()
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
        if self._is_open is None and (requests or audio.music or audio.loops):
            self._is_open = _open_device()
        if not self._is_open:
            return
        now, view = time.perf_counter(), scene.services[View]
        elapsed, self._last_update = min(0.1, now - self._last_update), now
        listen = partial(Playback.heard_from, viewpoint=view.viewpoint, screen=view.size)
        rl.SetMasterVolume(0.0 if audio.muted else audio.volume)
        self._stop_voices([it for it in self._voices if not rl.IsSoundPlaying(it.alias)])
        # Equal sounds that start together would only add up to one that clips.
        started: list[PlaySound | Playback] = []
        for request in requests:
            if isinstance(request, StopSounds):
                clip, started = request.clip, []
                self._stop_voices([it for it in self._voices if not clip or it.file == clip.file])
            elif request not in started:
                started.append(request)
                self._play(audio, request, listen)
        for voice in self._voices[:]:
            self._adjust(audio, voice, listen, elapsed)
        self._loops.update(audio, listen, elapsed)
        self._music.update(audio, scene.time.real_now, elapsed)

    def silence(self) -> None:
        """Stops everything. If `update` is called again, the music and the loops come back."""
        self._stop_voices(self._voices[:])
        self._music.silence()
        for playback in list(self._loops.streams):
            self._loops.drop(playback)

    def forget(self, path: str) -> None:
        """Reads a file again when it is next played. `path` is as the game writes it."""
        if self._audio is not None:
            self._audio.forget(path)
        name = Path(path).name
        for file in [file for file in self._sounds if is_same(file.name, name)]:
            self._stop_voices([voice for voice in self._voices if voice.file == file])
            if sound := self._sounds.pop(file):
                rl.UnloadSound(sound)
        if self._music.music is not None and is_same(self._music.music.clip.path, path):
            self._music.silence()
        for playback in [it for it in self._loops.streams if is_same(it.clip.path, path)]:
            self._loops.drop(playback)

    def close(self) -> None:
        self.silence()
        for sound in filter(None, self._sounds.values()):
            rl.UnloadSound(sound)
        self._sounds.clear()
        if self._is_open:
            rl.CloseAudioDevice()
        self._is_open = self._audio = None

    def _play(self, audio: Audio, request: PlaySound | Playback, listen: Listener) -> None:
        file, playback = request.clip.file, request if isinstance(request, Playback) else None
        if file not in self._sounds:
            self._sounds[file] = load_sound(request.clip)
            if self._sounds[file] is None:
                audio.reject(request.clip, DAMAGED)
        if self._sounds[file] is None or (playback and playback.fade == 0):
            return
        same = [voice for voice in self._voices if voice.file == file]
        rivals = same if len(same) >= MOST_VOICES_OF_ONE_SOUND else self._voices
        volume = listen(playback)[0] if playback else request.volume
        if len(same) >= MOST_VOICES_OF_ONE_SOUND or len(self._voices) >= MOST_VOICES:
            if playback and not volume:  # a sound out of earshot must not cut another short
                return
            self._stop_voices([next((it for it in rivals if not it.volume), rivals[0])])
        voice = _Voice(rl.LoadSoundAlias(self._sounds[file]), file, volume, playback)
        self._voices.append(voice)
        rl.SetSoundPitch(voice.alias, request.pitch)
        self._adjust(audio, voice, listen, 0.0)
        rl.PlaySound(voice.alias)

    def _adjust(self, audio: Audio, voice: _Voice, listen: Listener, elapsed: float) -> None:
        if playback := voice.playback:
            if playback.fade is not None:
                voice.gain -= elapsed / playback.fade if playback.fade else 1.0
            if voice.gain <= 0:
                self._stop_voices([voice])
                return
            # One that followed an object stays where that was last heard.
            is_lost = playback.follows_owner and not (playback.owner and playback.owner.is_valid)
            if not is_lost or not rl.IsSoundPlaying(voice.alias):
                voice.volume, pan = listen(playback)
                rl.SetSoundPan(voice.alias, pan)
            rl.SetSoundPitch(voice.alias, playback.pitch)
        rl.SetSoundVolume(voice.alias, voice.gain * voice.volume * audio.sound_volume)

    def _stop_voices(self, voices: list[_Voice]) -> None:
        for voice in voices:
            rl.StopSound(voice.alias)
            rl.UnloadSoundAlias(voice.alias)
            self._voices.remove(voice)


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

"""What is streamed to the device: the music, and sounds that loop."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from raylib import rl

from wireplay_engine.audio.clips import Clip
from wireplay_engine.audio.music import Music
from wireplay_engine.audio.service import Audio
from wireplay_engine.audio.voices import Playback
from wireplay_engine.platform.decoding import open_music

MOST_LOOPS_HEARD = 16
DAMAGED = "it is damaged, or uses an encoding that is not supported"

_SHORTEST_SEEK = 0.25  # seconds; a piece that was asked for just now starts at its start

Listener = Callable[[Playback], tuple[float, float]]


@dataclass(eq=False)
class _Stream:
    """`gain` is how far it has faded in. `level` is a loop's latest volume."""

    clip: Clip
    handle: Any
    content: bytes  # the stream reads from it
    gain: float = 1.0
    fade: float = 0.0
    level: float = 0.0

    def feed(self, volume: float, pitch: float) -> None:
        rl.SetMusicVolume(self.handle, volume)
        rl.SetMusicPitch(self.handle, pitch)
        rl.UpdateMusicStream(self.handle)

    def close(self) -> None:
        rl.StopMusicStream(self.handle)
        rl.UnloadMusicStream(self.handle)


def _open(audio: Audio, clip: Clip, loops: bool) -> _Stream | None:
    if clip.path in audio._clips.rejected:
        return None
    if (opened := open_music(clip)) is None:
        audio.reject(clip, DAMAGED)
        return None
    opened.stream.looping = loops
    rl.SetMusicVolume(opened.stream, 0.0)
    rl.PlayMusicStream(opened.stream)
    return _Stream(clip, *opened)


class MusicOutput:
    def __init__(self) -> None:
        self.music: Music | None = None
        self._tracks: dict[_Stream, Music] = {}

    def update(self, audio: Audio, now: float, elapsed: float) -> None:
        if audio.music is not self.music:
            self.music = audio.music
            for stream in list(self._tracks)[:-2]:
                self._drop(stream)
            for stream in self._tracks:
                stream.fade = audio.music_fade
            if audio.music is not None and not audio.music.ended:
                self._start(audio, audio.music, audio.music.position(now))
        for stream, music in list(self._tracks.items()):
            step = elapsed / stream.fade if stream.fade else 1.0
            stream.gain = min(1.0, stream.gain + (step if music is self.music else -step))
            if stream.gain <= 0 and music is not self.music:
                self._drop(stream)
            elif not rl.IsMusicStreamPlaying(stream.handle):
                music.ended = True
                self._drop(stream)
            else:
                stream.feed(stream.gain * music.volume * audio.music_volume, music.pitch)

    def silence(self) -> None:
        for stream in list(self._tracks):
            self._drop(stream)
        self.music = None

    def _start(self, audio: Audio, music: Music, position: float) -> None:
        if (stream := _open(audio, music.clip, music.loop)) is None:
            return
        stream.gain, stream.fade, self._tracks[stream] = 0.0, audio.music_fade, music
        length = rl.GetMusicTimeLength(stream.handle)
        if position < _SHORTEST_SEEK * max(1.0, music.pitch):
            return
        if position >= length and not music.loop:
            music.ended = True
            self._drop(stream)
        elif length > 0:
            rl.SeekMusicStream(stream.handle, position % length)

    def _drop(self, stream: _Stream) -> None:
        stream.close()
        del self._tracks[stream]


class LoopOutput:
    """Plays the loudest of the loops. Only a stream can loop with no gap."""

    def __init__(self) -> None:
        self.streams: dict[Playback, _Stream] = {}

    def update(self, audio: Audio, listen: Listener, elapsed: float) -> None:
        heard = {playback: listen(playback) for playback in audio.loops}
        audible = [it for it, (volume, _) in heard.items() if volume > 0 or it in self.streams]
        audible.sort(key=lambda it: (-heard[it][0], it not in self.streams))
        chosen = audible[:MOST_LOOPS_HEARD]
        for playback, stream in list(self.streams.items()):
            if playback.fade and playback not in heard:
                stream.gain -= elapsed / playback.fade
            if stream.gain <= 0 or not (playback.fade or playback in chosen):
                self.drop(playback)
        for playback in list(self.streams)[: -2 * MOST_LOOPS_HEARD]:
            if playback not in heard:  # too many are fading out
                self.drop(playback)
        for playback in chosen:
            if playback not in self.streams and (opened := _open(audio, playback.clip, True)):
                self.streams[playback] = opened
        for playback, stream in self.streams.items():
            if playback in heard:
                stream.level, pan = heard[playback]
                rl.SetMusicPan(stream.handle, pan)
            stream.feed(stream.gain * stream.level * audio.sound_volume, playback.pitch)

    def drop(self, playback: Playback) -> None:
        self.streams.pop(playback).close()

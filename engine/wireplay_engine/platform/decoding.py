"""Opens a sound file with raylib: whole as a sound, or as a stream of music."""

from __future__ import annotations

import io
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from raylib import ffi, rl

from wireplay_engine.audio.clips import Clip
from wireplay_engine.audio.formats import tag_length

_TRIAL_BYTES = 64 * 1024
# The bits in a sample that raylib's streams decode. At others they give noise or corrupt the heap.
_STREAMED_BITS = {".wav": (16, 32), ".flac": (16,), ".ogg": (16,), ".mp3": (32,)}


class OpenMusic(NamedTuple):
    stream: Any
    content: bytes  # the stream reads from it


def load_sound(clip: Clip) -> Any:
    """None if it cannot be decoded."""
    with _decoded(clip.format, _read(clip)) as samples:
        sound = None if samples is None else rl.LoadSoundFromWave(samples)
    return sound if sound is not None and rl.IsSoundValid(sound) else None


def open_music(clip: Clip) -> OpenMusic | None:
    """What raylib cannot stream is decoded whole, as a sound is, and streamed from that."""
    content = _read(clip)
    # raylib never returns from a stream that has a good header and not one sample.
    if not any(_has_samples(clip.format, it) for it in (content[:_TRIAL_BYTES], content)):
        return None
    if music := _stream(clip.format, content):
        return music
    with _decoded(clip.format, content) as samples:
        return None if samples is None else _stream(".wav", _as_16_bit_wav(samples))


def _stream(extension: str, content: Any) -> OpenMusic | None:
    stream = rl.LoadMusicStreamFromMemory(extension.encode(), content, len(content))
    if not rl.IsMusicValid(stream):
        return None
    if stream.stream.sampleSize not in _STREAMED_BITS[extension]:
        rl.UnloadMusicStream(stream)
        return None
    return OpenMusic(stream, content)


def _as_16_bit_wav(samples: Any) -> bytes:
    if samples.sampleSize != 16:
        rl.WaveFormat(ffi.addressof(samples), samples.sampleRate, 16, samples.channels)
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((samples.channels, 2, samples.sampleRate, 0, "NONE", ""))
        file.writeframes(ffi.buffer(samples.data, samples.frameCount * samples.channels * 2))
    return content.getvalue()


def _has_samples(extension: str, content: bytes) -> bool:
    with _decoded(extension, content) as samples:
        return samples is not None


@contextmanager
def _decoded(extension: str, content: Any) -> Iterator[Any]:
    # From memory, because raylib would trust the extension, and mangles some paths on Windows.
    samples = rl.LoadWaveFromMemory(extension.encode(), content, len(content))
    try:
        yield samples if rl.IsWaveValid(samples) else None
    finally:
        rl.UnloadWave(samples)


def _read(clip: Clip) -> bytes:
    try:
        content = clip.file.read_bytes()
    except OSError:
        return b""
    return content[tag_length(content) :] if clip.format == ".flac" else content

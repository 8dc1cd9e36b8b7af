"""Tells a sound file's format from its first bytes, so that a bad one is found with no device."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from wireplay_engine.files.assets import AssetError

LARGEST_FILE = 256 * 1024 * 1024
_MOST_WAV_CHUNKS = 256
_UNKNOWN_LENGTH = 0x7FFF_0000  # a WAV that was written to a pipe claims at least this much
_LENGTH_SLACK = 64  # some writers count the header among the samples
_TAG_HEADER = 10
_MOST_PADDING = 8192  # zeros before an MP3's first frame, as removing its tag can leave


def sound_format(file: Path, path: str) -> str:
    """The extension that suits what a file holds. `path` is its name in errors."""
    try:
        size = file.stat().st_size
        if size > LARGEST_FILE:
            raise ValueError(f"it is over {LARGEST_FILE >> 20} MiB")
        with file.open("rb") as stream:
            return _sniff(stream, size)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AssetError(f'cannot play "{path}": {cause}') from None


def tag_length(content: bytes) -> int:
    """How long the ID3 tag is that starts a file, or 0. Some programs put one before a FLAC."""
    if content[:3] != b"ID3":
        return 0
    return _TAG_HEADER + sum((byte & 0x7F) << 7 * at for at, byte in enumerate(content[9:5:-1]))


def _sniff(stream: BinaryIO, size: int) -> str:
    head = stream.read(64)
    if head[:4] == b"RIFF" and head[8:12] == b"WAVE":
        _check_wav(stream, size)
        return ".wav"
    if head[:4] == b"OggS":
        if b"\x01vorbis" not in head:
            raise ValueError("it is an Ogg file, but not Vorbis")
        return ".ogg"
    if head[:4] == b"fLaC":
        return ".flac"
    if length := tag_length(head):
        stream.seek(length)
        return ".flac" if stream.read(4) == b"fLaC" else ".mp3"
    frame = (head + stream.read(_MOST_PADDING)).lstrip(b"\0")
    if len(frame) > 4 and frame[0] == 0xFF and frame[1] & 0xE6 in (0xE2, 0xE4):
        return ".mp3"
    raise ValueError("it is not a WAV, Ogg Vorbis, MP3 or FLAC file" if head else "it is empty")


def _check_wav(stream: BinaryIO, size: int) -> None:
    position, has_format = 12, False
    for _ in range(_MOST_WAV_CHUNKS):
        stream.seek(position)
        chunk = stream.read(24)
        name, length = chunk[:4], int.from_bytes(chunk[4:8], "little")
        if name == b"fmt ":
            channels, rate = chunk[10:12], chunk[12:16]
            has_format = any(channels) and any(rate)
        elif name == b"data" and has_format and length and position + 8 < size:
            lacking = position + 8 + length - size
            if lacking <= _LENGTH_SLACK or length >= _UNKNOWN_LENGTH:
                return
        position += 8 + length + length % 2
        if position >= size:
            break
    raise ValueError("it is a WAV file that is damaged, cut short or has no samples")

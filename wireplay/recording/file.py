"""The recording's file. All numbers are little-endian.

    magic, u16 version, chunks
    chunk: kind, u32 size, u32 CRC of the content, u32 CRC of those nine bytes, content
    H: the header, as JSON.  F: frames.  E: the end, which a game that was killed never wrote.
    frame: f64 seconds, u8 flags, [f32 fps, f32 tick], [u64 hash], [u16 count, events]
    event: f64 value, f64 y, u16 player, u8 size, control

Each content's CRC goes on from the one before, so chunks cannot be lost or swapped unnoticed.
"""

from __future__ import annotations

import json
import math
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from wireplay.recording.frames import READOUTS, Frame, Start
from wireplay_engine.input.controls import InputEvent
from wireplay_engine.saves import values

MAGIC = b"\x89Wireplay\r\n\x1a"
VERSION = 1
LARGEST_FILE = 128 * 1024 * 1024
LONGEST_FRAME = 10.0

_LARGEST_HEADER = 17 * 1024 * 1024  # room for the largest save file
_LONGEST_PATH = 4096
_HEADER, _FRAMES, _END = b"H", b"F", b"E"
_CHUNK = struct.Struct("<cII")
_CHUNK_SIZE = _CHUNK.size + 4
_FRAME, _STATE, _COUNT, _EVENT = map(struct.Struct, ("<dB", "<Q", "<H", "<ddHB"))
_HAS_READOUTS, _HAS_STATE, _HAS_EVENTS, _FULLSCREEN = 1, 2, 4, 8


class RecordingError(Exception):
    """The message names the file and the cause."""

    def __init__(self, path: str | os.PathLike[str], cause: str) -> None:
        super().__init__(f"{os.fspath(path)}: error: {cause}")
        self.cause = cause


@dataclass(frozen=True)
class Header:
    """`places` are where to look for the game: from the recording's folder, or in full."""

    start: Start
    state: int | None  # the hash after loading, if the recording has hashes
    places: tuple[str, ...] = ()
    title: str = ""
    game_version: str = ""


@dataclass
class Recording:
    """`flaw` says why it ends early, if it does. The frames before that are sound."""

    path: Path
    header: Header
    length: int = 0
    flaw: str = ""
    is_damaged: bool = False
    _chunks: list[memoryview] = field(default_factory=list, repr=False)

    def frames(self) -> Iterator[Frame]:
        for chunk in self._chunks:
            yield from _decode_frames(chunk)


class Writer:
    """Whatever it is given is with the operating system when the call returns."""

    def __init__(self, stream: BinaryIO, header: Header) -> None:
        self._stream, self._checksum = stream, 0
        self._size = stream.write(MAGIC + _COUNT.pack(VERSION))
        start = header.start
        fields = {"scene": start.scene, "seed": start.seed, "headless": start.headless}
        saves = {key: values.to_json(value) for key, value in start.saves.items()}
        fields |= {"saves": saves, "saves_version": values.VERSION, "state": header.state}
        fields |= {"places": header.places, "title": header.title}
        fields |= {"language": start.language} if start.language else {}
        fields |= {"game_version": header.game_version} if header.game_version else {}
        self._write(_HEADER, json.dumps(fields, separators=(",", ":")).encode())

    def add(self, frames: Iterable[Frame]) -> bool:
        """Says whether there was room for them."""
        content = b"".join(map(_encode_frame, frames))
        has_room = self._size + len(content) + 2 * _CHUNK_SIZE <= LARGEST_FILE
        if has_room and content:
            self._write(_FRAMES, content)
        return has_room

    def finish(self) -> None:
        self._write(_END, b"")

    def _write(self, kind: bytes, content: bytes) -> None:
        self._checksum = zlib.crc32(content, self._checksum)
        head = _CHUNK.pack(kind, len(content), self._checksum)
        self._size += self._stream.write(head + zlib.crc32(head).to_bytes(4, "little") + content)
        self._stream.flush()


def read(path: str | os.PathLike[str]) -> Recording:
    """Raises RecordingError if nothing of it can be used."""
    chunks = _chunks(_content_of(path))
    try:
        kind, content = next(chunks)
        if kind != _HEADER or len(content) > _LARGEST_HEADER:
            raise ValueError("it has no proper header")
        recording = Recording(Path(path), _decode_header(json.loads(bytes(content))))
    except EOFError:
        raise RecordingError(path, "the recording is cut short, before its first frame") from None
    except (ValueError, RecursionError, values.SaveError) as error:
        raise RecordingError(path, f"the recording is damaged: {error}") from None
    try:
        for kind, content in chunks:
            if kind == _END:
                break
            if kind != _FRAMES:
                raise ValueError("it has a part of an unknown kind")
            recording.length += sum(1 for _ in _decode_frames(content))
            recording._chunks.append(content)
    except EOFError:
        recording.flaw = f"the recording is cut short after frame {recording.length}"
    except (ValueError, struct.error) as error:
        cause = "a frame is incomplete" if isinstance(error, struct.error) else error
        recording.flaw = f"the recording is damaged after frame {recording.length}: {cause}"
        recording.is_damaged = True
    if recording.flaw and not recording.length:
        raise RecordingError(path, recording.flaw.replace(" after frame 0", " in its first frames"))
    return recording


def is_replaceable(path: Path) -> bool:
    """Whether nothing but an earlier recording would be lost by recording to a path."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as stream:
        return stream.read(len(MAGIC)) in (b"", MAGIC)


def _content_of(path: str | os.PathLike[str]) -> memoryview:
    if not os.path.isfile(path):  # a pipe might never end
        raise RecordingError(path, "this is not a file" if os.path.exists(path) else "no such file")
    try:
        with open(path, "rb") as stream:
            start = stream.read(len(MAGIC) + _COUNT.size)
            if not start or not MAGIC.startswith(start[: len(MAGIC)]):
                raise RecordingError(path, "this is not a Wireplay recording")
            if (version := int.from_bytes(start[len(MAGIC) :], "little")) > VERSION:
                cause = f"the recording has format {version}, from a newer version of Wireplay"
                raise RecordingError(path, f"{cause}; this one reads up to {VERSION}")
            if (size := os.fstat(stream.fileno()).st_size) > LARGEST_FILE:
                raise RecordingError(path, f"a recording is at most {LARGEST_FILE >> 20} MiB")
            return memoryview(stream.read(size))
    except OSError as error:
        raise RecordingError(path, f"cannot read the file: {error.strerror}") from None


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    at = checksum = 0
    while at + _CHUNK_SIZE <= len(data):
        kind, size, expected = _CHUNK.unpack_from(data, at)
        head_end, begin = at + _CHUNK.size, at + _CHUNK_SIZE
        if zlib.crc32(data[at:head_end]) != int.from_bytes(data[head_end:begin], "little"):
            raise ValueError("a checksum is wrong")
        if (at := begin + size) > len(data):
            break
        if (checksum := zlib.crc32(data[begin:at], checksum)) != expected:
            raise ValueError("a checksum is wrong")
        yield kind, data[begin:at]
    raise EOFError


def _decode_header(fields: Any) -> Header:
    def get(name: str, kind: type) -> Any:
        value = fields.get(name) if isinstance(fields, dict) else None
        if type(value) is not kind:
            raise ValueError(f'its header has no proper "{name}"')
        return value

    scene, title, places = get("scene", str), get("title", str), tuple(get("places", list)[:4])
    game_version = get("game_version", str) if "game_version" in fields else ""
    for text in (scene, title, game_version, *places):
        if type(text) is not str or len(text) > _LONGEST_PATH or min(text or " ") < " ":
            raise ValueError("its header has a name that cannot be used")
    version = get("saves_version", int) if "saves_version" in fields else 1
    if version > values.VERSION:
        raise ValueError("its saved data is from a newer version of Wireplay")
    saves = {key: values.from_json(value, version) for key, value in get("saves", dict).items()}
    language = get("language", str)[:40] if "language" in fields else ""
    start = Start(scene, get("seed", int), saves, get("headless", bool), language)
    state = None if fields.get("state", 0) is None else get("state", int)
    return Header(start, state, places, title, game_version)


def _encode_frame(frame: Frame) -> bytes:
    flags, parts = _FULLSCREEN if frame.fullscreen else 0, []
    if any(frame.readouts):
        flags |= _HAS_READOUTS
        parts.append(READOUTS.pack(*frame.readouts))
    if frame.state is not None:
        flags |= _HAS_STATE
        parts.append(_STATE.pack(frame.state))
    if frame.events:
        flags |= _HAS_EVENTS
        parts.append(_COUNT.pack(len(frame.events)))
        for control, value, y, player in frame.events:
            name = control.encode()
            parts += (_EVENT.pack(value, y, player, len(name)), name)
    return _FRAME.pack(frame.seconds, flags) + b"".join(parts)


def _decode_frames(data: memoryview) -> Iterator[Frame]:
    at = 0

    def take(layout: struct.Struct) -> Any:
        nonlocal at
        at += layout.size
        return layout.unpack_from(data, at - layout.size)

    while at < len(data):
        seconds, flags = take(_FRAME)
        frame, events = Frame(seconds, fullscreen=bool(flags & _FULLSCREEN)), []
        if flags & _HAS_READOUTS:
            frame.readouts = take(READOUTS)
        if flags & _HAS_STATE:
            (frame.state,) = take(_STATE)
        for _ in range(take(_COUNT)[0] if flags & _HAS_EVENTS else 0):
            value, y, player, size = take(_EVENT)
            events.append(InputEvent(str(data[at : at + size], "utf-8"), value, y, player))
            at += size
        is_sane = 0 <= seconds <= LONGEST_FRAME and math.isfinite(sum(frame.readouts))
        if not is_sane or flags >= 2 * _FULLSCREEN or at > len(data):
            raise ValueError("a frame has impossible values")
        frame.events = tuple(events)
        yield frame

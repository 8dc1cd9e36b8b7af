"""Reads the JSON sheets that Aseprite and TexturePacker export, as a hash or an array."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

from wireplay_engine.files.assets import AssetError, beside, locate
from wireplay_engine.rendering.image_files import picture_size
from wireplay_engine.rendering.png import LARGEST_IMAGE

SHEET_SUFFIX = ".json"
MOST_BYTES = 16 << 20
MOST_CLIP_FRAMES = 1_000_000  # in all its clips together
LONGEST_FRAME = 3_600_000  # milliseconds
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_UNTAGGED = "default"


class SheetFrame(NamedTuple):
    """A part of the picture, and where it lies in the frame as that was before trimming."""

    left: int
    top: int
    width: int  # upright; in the picture, a turned frame has its width and height swapped
    height: int
    is_turned: bool  # a quarter turn clockwise
    trim_left: int
    trim_top: int
    full_width: int
    full_height: int

    @property
    def source(self) -> tuple[int, int, int, int]:
        size = (self.height, self.width) if self.is_turned else (self.width, self.height)
        return self.left, self.top, *size


class SheetClip(NamedTuple):
    frames: tuple[int, ...]
    milliseconds: tuple[int, ...]  # empty if the sheet has no timings


class Sheet(NamedTuple):
    picture: str  # from the project folder
    frames: list[SheetFrame]
    names: dict[str, int]
    clips: dict[str, SheetClip]


class _Unusable(Exception):
    """Says what is wrong with a sheet."""


def is_sheet(path: str) -> bool:
    return path[-len(SHEET_SUFFIX) :].lower() == SHEET_SUFFIX


def read_sheet(root: Path, path: str) -> Sheet:
    """Raises AssetError. The picture is measured, but not decoded."""
    file = locate(root, path)
    try:
        if file.stat().st_size > MOST_BYTES:
            raise _Unusable(f"it is larger than {MOST_BYTES >> 20} MiB")
        return _sheet(root, path.replace("\\", "/"), json.loads(file.read_bytes()))
    except OSError as error:
        raise AssetError(f'cannot read "{path}": {error.strerror}') from None
    except (_Unusable, AssetError) as error:
        raise AssetError(f"{path}: {error}") from None
    except json.JSONDecodeError as error:
        raise AssetError(f"{path}:{error.lineno}:{error.colno}: {error.msg}") from None
    except _DAMAGE as error:
        problem = f"it is not an Aseprite or TexturePacker sheet ({_cause(error)})"
        raise AssetError(f"{path}: {problem}") from None


def _cause(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]


def _sheet(root: Path, path: str, document: Any) -> Sheet:
    meta = document.get("meta", {})
    if "textures" in document:  # TexturePacker's form for Phaser 3
        if len(document["textures"]) != 1:
            raise _Unusable("a sheet of several pictures is not supported; turn off Multipack")
        (page,) = document["textures"]
        entries, picture = page["frames"], page["image"]
    else:
        entries, picture = document["frames"], meta["image"]
    picture = _picture_path(root, path, str(picture))
    size = picture_size(locate(root, picture), picture)
    if isinstance(entries, dict):
        entries = [entry | {"filename": name} for name, entry in entries.items()]
    if not entries:
        raise _Unusable("it has no frames")
    labels = [str(entry.get("filename", index)) for index, entry in enumerate(entries)]
    frames = []
    for entry, name in zip(entries, labels, strict=True):
        try:
            frames.append(_frame(entry, name, size))
        except _DAMAGE as error:
            raise _Unusable(f'the frame "{name}" is damaged ({_cause(error)})') from None
    stems = {name.rpartition(".")[0]: index for index, name in enumerate(labels) if "." in name}
    names = stems | {name: index for index, name in enumerate(labels)}
    times = [int(entry.get("duration", 0)) for entry in entries]
    if not all(0 <= each <= LONGEST_FRAME for each in times):
        raise _Unusable(f"a frame lasts from 0 to {LONGEST_FRAME:,} milliseconds")
    clips = {
        name: SheetClip(it, tuple(max(1, times[each]) for each in it) if any(times) else ())
        for name, it in _clips(document, names, len(frames)).items()
    }
    return Sheet(picture, frames, names, clips)


def _picture_path(root: Path, path: str, written: str) -> str:
    """Older versions of Aseprite write the path that it had on the artist's disk."""
    picture = beside(path, written)
    try:
        locate(root, picture)
    except AssetError:
        nearby = beside(path, picture.rpartition("/")[2])
        if not (root / nearby).is_file():
            raise
        return nearby
    return picture


def _frame(entry: Any, name: str, picture: tuple[int, int]) -> SheetFrame:
    left, top, width, height = (int(entry["frame"][key]) for key in "xywh")
    trim, full = entry.get("spriteSourceSize", {}), entry.get("sourceSize", {})
    frame = SheetFrame(
        *(left, top, width, height, bool(entry.get("rotated"))),
        *(int(trim.get("x", 0)), int(trim.get("y", 0))),
        *(int(full.get("w", width)) or 1, int(full.get("h", height)) or 1),
    )
    _, _, across, down = frame.source
    if min(frame.source) < 0 or left + across > picture[0] or top + down > picture[1]:
        size = f"{picture[0]} by {picture[1]}"
        raise _Unusable(f'the frame "{name}" is outside its picture, which is {size}')
    if max(map(abs, frame)) > LARGEST_IMAGE or min(frame[-2:]) < 0:
        raise _Unusable(f'the frame "{name}" has an impossible size')
    return frame


def _clips(document: Any, names: dict[str, int], count: int) -> dict[str, tuple[int, ...]]:
    clips: dict[str, tuple[int, ...]] = {}
    room = MOST_CLIP_FRAMES
    for tag in document.get("meta", {}).get("frameTags", ()):
        name, first, last = str(tag["name"]), int(tag["from"]), int(tag["to"])
        if not 0 <= first <= last < count:
            raise _Unusable(
                f'the tag "{name}" is from {first} to {last}, but there are {count} frames'
            )
        if (room := room - 2 * (last + 1 - first)) < 0:
            raise _Unusable(f"its tags cover more than {MOST_CLIP_FRAMES // 2:,} frames in all")
        frames, direction = tuple(range(first, last + 1)), tag.get("direction", "forward")
        frames = frames[::-1] if "reverse" in direction else frames
        clips.setdefault(name, frames + frames[-2:0:-1] if "pingpong" in direction else frames)
    for name, listed in document.get("animations", {}).items():  # TexturePacker's, for PixiJS
        for each in listed:
            if each not in names:
                raise _Unusable(f'the animation "{name}" has "{each}", which is no frame')
        clips.setdefault(name, tuple(names[each] for each in listed))
    return clips or {_UNTAGGED: tuple(range(count))}

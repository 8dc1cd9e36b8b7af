"""Commands that slice an object's Sprite and make the clips of its Animator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from wireplay.editing.pictures import Slicing
from wireplay.editing.scenes import properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer
from wireplay.editing.scenes.outline import Item, Path
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import spell
from wireplay_graphs.editing.refusal import Refusal

_BY_CLIP = ("clips", "clip_fps", "events")


class Clips(NamedTuple):
    """An Animator's fields."""

    clips: dict[str, list[int]] = {}
    clip: str = ""
    fps: float = 10.0
    clip_fps: dict[str, float] = {}
    events: dict[str, dict[int, str]] = {}


def holder_of(item: Item, kind: str) -> Holder | None:
    found = (index for index, part in enumerate(item.parts) if part.type == kind)
    return next((Holder(item.path, index) for index in found), None)


def clips_of(describer: Describer, item: Item) -> Clips:
    part = next((it for it in item.parts if it.type == "Animator"), None)
    values = describer.values(part) if part else {}
    return Clips(**{name: values[name] for name in Clips._fields if name in values})


def slice_sheet(change: Change, key: str, path: Path, slicing: Slicing) -> None:
    if (sprite := holder_of(change.outline(key)[path], "Sprite")) is None:
        raise Refusal(f"{path[-1]} has no Sprite")
    if min(slicing[:2]) < 1 or min(slicing[2:]) < 0:
        raise Refusal("a sheet has at least one column and one row")
    before = Describer(change.project, key).values(change.outline(key).part(path, sprite.part or 0))
    for name, value, default in zip(Slicing._fields, slicing, Slicing(), strict=True):
        if value != before.get(name):
            _write(change, key, sprite, name, value, default)


def add_clip(change: Change, key: str, path: Path, name: str, frames: Sequence[int] = ()) -> None:
    """The object gets an Animator if it has none. Its first clip plays from the start."""
    old = _read(change, key, path)
    name = _free_name(old, name)
    clip = old.clip if old.clips or old.clip else name
    _change(change, key, path, old._replace(clips=old.clips | {name: list(frames)}, clip=clip))


def set_frames(change: Change, key: str, path: Path, name: str, frames: Sequence[int]) -> None:
    """An event that is left past the clip's end is dropped."""
    old = _read(change, key, path, name)
    kept = {place: it for place, it in old.events.get(name, {}).items() if place < len(frames)}
    if lost := old.events.get(name, {}).keys() - kept.keys():
        change.notes.append(f'The event "{old.events[name][min(lost)]}" went with its frame')
    events = {clip: it for clip, it in (old.events | {name: kept}).items() if it or clip != name}
    _change(change, key, path, old._replace(clips=old.clips | {name: list(frames)}, events=events))


def rename_clip(change: Change, key: str, path: Path, name: str, new: str | None) -> None:
    """With None for its new name, the clip is deleted."""
    old = _read(change, key, path, name)
    new = new if new in (None, name) else _free_name(old, new or "")
    fields: dict[str, Any] = {"clip": new or "" if old.clip == name else old.clip}
    for field in _BY_CLIP:
        pairs = ((new if clip == name else clip, it) for clip, it in getattr(old, field).items())
        fields[field] = {clip: it for clip, it in pairs if clip is not None}
    _change(change, key, path, old._replace(**fields))


def set_rate(change: Change, key: str, path: Path, name: str, fps: float) -> None:
    if not fps > 0:
        raise Refusal("a clip's frames a second are above zero")
    old = _read(change, key, path)
    rates = (old.clip_fps | {name: fps}).items()
    own = {clip: it for clip, it in rates if clip != name or it != old.fps or name not in old.clips}
    _change(change, key, path, old._replace(clip_fps=own))


def set_first_clip(change: Change, key: str, path: Path, name: str) -> None:
    """The one that plays from the start, or with "" none."""
    _change(change, key, path, _read(change, key, path)._replace(clip=name))


def _read(change: Change, key: str, path: Path, needed: str | None = None) -> Clips:
    found = clips_of(Describer(change.project, key), change.outline(key)[path])
    if needed is not None and needed not in found.clips:
        raise Refusal("that clip is no longer there")
    return found


def _free_name(clips: Clips, name: str) -> str:
    if not (name := name.strip()):
        raise Refusal("type a name for the clip")
    if name in clips.clips:
        raise Refusal(f'there is a clip "{name}" already')
    return name


def _change(change: Change, key: str, path: Path, new: Clips) -> None:
    old, animator = _read(change, key, path), holder_of(change.outline(key)[path], "Animator")
    animator = animator or Holder(path, properties.add_component(change, key, path, "Animator"))
    for name, before, value, default in zip(Clips._fields, old, new, Clips(), strict=True):
        if spell(value) != spell(before):
            _write(change, key, animator, name, value, default)
    change.refuse_new_errors(key)


def _write(change: Change, key: str, holder: Holder, name: str, value: Any, default: Any) -> None:
    if value == default and not holder.in_(change.outline(key)).has_base:
        properties.reset_value(change, key, holder, name)
    else:
        properties.write_value(change, key, holder, name, spell(value))

"""Making a collider or a character as large as what its object draws."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wireplay.editing.pictures import Slicing, frames_of, pixels_of, solid_part
from wireplay.editing.scenes import properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer
from wireplay.editing.scenes.outline import Item, Part, Path, Placement
from wireplay.editing.scenes.picking import corners_of
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import spell
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

FITTED = ("Collider", "CharacterController")


def fitted_values(
    change: Change, key: str, path: Path, kind: str, shape: str = ""
) -> dict[str, Any]:
    """The fields of a new component of that kind. Empty if the object draws nothing."""
    item, describer = change.outline(key)[path], Describer(change.project, key)
    drawn = list(_drawn(change, describer, item)) if kind in FITTED else []
    if not drawn:
        return {}
    left, top, right, bottom = Rect.around([point for _, points in drawn for point in points])
    size, middle = (
        _tidy(Vec2(right - left, bottom - top)),
        _tidy(Vec2(left + right, top + bottom) / 2),
    )
    if min(size) <= 0:
        return {}
    if kind == "CharacterController":  # its box has no offset, so its feet are what must match
        return {"size": _tidy(Vec2(size.x, 2 * bottom if bottom > size.y / 4 else size.y))}
    values: dict[str, Any] = {"size": size}
    shape = shape or (drawn[0][0] if len(drawn) == 1 else "box")
    if shape == "circle":
        values = {"shape": shape, "radius": max(size) / 2}
    elif shape == "polygon":
        is_own = len(drawn) == 1 and drawn[0][0] == shape
        corners = drawn[0][1] if is_own else corners_of(Rect(left, top, right, bottom))
        return {"shape": shape, "points": [_tidy(corner) for corner in corners]}
    return values | ({"offset": middle} if any(middle) else {})


def fit(change: Change, key: str, holder: Holder) -> None:
    """A collider keeps its kind of shape."""
    part = change.outline(key).part(holder.path, holder.part or 0)
    old = Describer(change.project, key).values(part)
    values = fitted_values(change, key, holder.path, part.type, old.get("shape", ""))
    if not values:
        raise Refusal(f"{holder.path[-1]} has no Sprite or Shape to fit")
    for name, value in ({"offset": Vec2(0.0, 0.0)} | values).items():
        if value != old.get(name, value):
            properties.write_value(change, key, holder, name, spell(value))


def _drawn(change: Change, describer: Describer, item: Item) -> Iterator[tuple[str, list[Vec2]]]:
    """The collider's shape for each drawing, and its points. Without any, its children's."""
    own = [it for part in item.parts if (it := _outline(change, describer, part))]
    yield from own
    for child in () if own else item.children:
        for shape, points in _drawn(change, describer, child):
            yield shape, [Placement(point).inside(child.placement).position for point in points]


def _outline(change: Change, describer: Describer, part: Part) -> tuple[str, list[Vec2]] | None:
    kind = part.type
    values = describer.values(part) if kind in ("Sprite", "Shape") else {}
    origin, size = values.get("origin", Vec2(0.5, 0.5)), values.get("size", Vec2())
    shape, shown = "box", Rect(0.0, 0.0, 1.0, 1.0)
    if values.get("kind") == "polygon":
        return ("polygon", values["points"]) if len(values.get("points", ())) > 2 else None
    if values.get("kind") == "circle":
        shape, size = "circle", Vec2(2.0, 2.0) * values.get("radius", 0.0)
    elif kind == "Sprite":
        root, slicing = change.project.root, Slicing(*(values.get(it, 0) for it in Slicing._fields))
        frame = None
        with suppress(AssetError):
            picture, frames = frames_of(root, values.get("image", ""), slicing)
            frame = frames[values.get("frame", 0) % len(frames)]
            shown = shown if values.get("tiled") else solid_part(pixels_of(root, picture), frame)
        if frame is None:
            return None
        mirror = Vec2(-1 if values.get("flip_x") else 1, -1 if values.get("flip_y") else 1)
        size = Vec2(size.x or frame.full_width, size.y or frame.full_height) * mirror
    elif kind != "Shape":
        return None
    return shape, [(corner - origin) * size for corner in corners_of(shown)]


def _tidy(point: Vec2) -> Vec2:
    return Vec2(round(point[0], 2) + 0.0, round(point[1], 2) + 0.0)

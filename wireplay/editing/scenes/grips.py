"""The handles of colliders, characters, joints and widgets, and the fields that each one sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, Literal, NamedTuple

from wireplay.editing.scenes.outline import Placement
from wireplay_engine.inside.objects import place_as_drawn
from wireplay_engine.physics.character import CharacterController
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.joint import Joint
from wireplay_engine.rendering.view import Rect, View
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.ui.boxes import ANCHORS, NOWHERE
from wireplay_engine.ui.grid import Grid
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Vec2

Values = dict[str, Any]
Snap = Callable[[float], float]

_AXIS_LENGTH = 48.0
_SIDES = [Vec2(x, y) for y, x in product((-1, 0, 1), repeat=2) if x or y]
_SIDE_NAMES = (
    "top left",
    "top",
    "top right",
    "left",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
)


class Grip(NamedTuple):
    """`moved` takes a point of the world, what rounds a length, and whether both sides move."""

    name: str
    at: Vec2
    moved: Callable[[Vec2, Snap, bool], Values]
    look: Literal["corner", "point", "new point"] = "corner"
    tied_to: Vec2 | None = None  # the other end of a line that is drawn to it
    removed: Values | None = None  # what a right click sets


class _Space(NamedTuple):
    """An object's own coordinates."""

    world: Placement

    def outward(self, point: Vec2) -> Vec2:
        return Placement(point).inside(self.world).position

    def inward(self, point: Vec2, snap: Snap) -> Vec2:
        return Vec2(*map(snap, Placement(point).relative_to(self.world).position))


def grips_of(component: Component) -> list[Grip]:
    space = _space_of(component.game_object)
    if isinstance(component, Collider):
        return list(_of_collider(component, space))
    if isinstance(component, CharacterController):
        return list(_of_box(space, component.size, None))
    if isinstance(component, Joint):
        return list(_of_joint(component, space))
    if isinstance(component, Widget) and component.anchor != "fill":
        outermost = _widgets_of(component.game_object)[0]
        return list(_of_widget(component)) if component is outermost else []
    return []


def _space_of(game_object: GameObject) -> _Space:
    return _Space(Placement(*place_as_drawn(game_object)))


def _resized(box: Rect, side: Vec2, point: Vec2, both_ways: bool) -> tuple[Vec2, Vec2]:
    """The middle and the size of a box when a side or a corner is at a point."""
    middles, lengths = [], []
    for axis in (0, 1):
        middle, length = (box[axis] + box[axis + 2]) / 2, box[axis + 2] - box[axis]
        if side[axis] and both_ways:
            length = max(1.0, 2 * side[axis] * (point[axis] - middle))
        elif side[axis]:
            fixed = middle - side[axis] * length / 2
            length = max(1.0, side[axis] * (point[axis] - fixed))
            middle = fixed + side[axis] * length / 2
        middles.append(round(middle, 4) + 0.0)
        lengths.append(round(length, 4))
    return Vec2(*middles), Vec2(*lengths)


def _of_box(space: _Space, size: Vec2, offset: Vec2 | None) -> Iterator[Grip]:
    """With no offset, it stays around its object."""
    middle = offset or Vec2()
    box = Rect(*(middle - size / 2), *(middle + size / 2))
    for name, side in zip(_SIDE_NAMES, _SIDES, strict=True):

        def moved(to: Vec2, snap: Snap, both_ways: bool, side: Vec2 = side) -> Values:
            new = _resized(box, side, space.inward(to, snap), both_ways or offset is None)
            return {"size": new[1]} | ({} if offset is None else {"offset": new[0]})

        yield Grip(name, space.outward(middle + side * size / 2), moved)


def _of_point(name: str, space: _Space, point: Vec2, tied_to: Vec2 | None = None) -> Grip:
    def moved(to: Vec2, snap: Snap, _: bool) -> Values:
        return {name: space.inward(to, snap)}

    return Grip(name, space.outward(point), moved, "point", tied_to)


def _of_collider(collider: Collider, space: _Space) -> Iterator[Grip]:
    offset = collider.offset
    if collider.shape == "polygon":
        yield from _of_polygon(space, [Vec2(*it) for it in collider.points], offset)
        return
    if collider.shape == "circle":
        middle, scale = space.outward(offset), max(map(abs, space.world.scale)) or 1.0

        def moved(to: Vec2, snap: Snap, _: bool) -> Values:
            return {"radius": max(0.5, snap((to - middle).length / scale))}

        for name, side in zip(_SIDE_NAMES, _SIDES, strict=True):
            if not all(side):
                yield Grip(name, middle + side * collider.radius * scale, moved)
    else:
        yield from _of_box(space, collider.size, offset)
    yield _of_point("offset", space, offset)


def _of_polygon(space: _Space, points: list[Vec2], offset: Vec2) -> Iterator[Grip]:
    def putting(start: int, end: int) -> Callable[[Vec2, Snap, bool], Values]:
        return lambda to, snap, _: {
            "points": [*points[:start], space.inward(to, snap) - offset, *points[end:]]
        }

    for index, point in enumerate(points):
        rest = {"points": points[:index] + points[index + 1 :]} if len(points) > 3 else None
        at = space.outward(point + offset)
        yield Grip(f"point {index}", at, putting(index, index + 1), "point", removed=rest)
    for index, point in enumerate(points, 1):
        between = space.outward((point + points[index % len(points)]) / 2 + offset)
        yield Grip(f"new point {index}", between, putting(index, index), "new point")


def _of_joint(joint: Joint, space: _Space) -> Iterator[Grip]:
    anchor = space.outward(joint.anchor)
    yield _of_point("anchor", space, joint.anchor)
    if joint.kind in ("spring", "rope"):
        other = _space_of(joint.other) if joint.other and joint.other.is_valid else space
        yield _of_point("other_anchor", other, joint.other_anchor, anchor)
    elif joint.kind == "slider":

        def moved(to: Vec2, snap: Snap, _: bool) -> Values:
            way = (space.inward(to, float) - joint.anchor).normalized()
            return {"axis": Vec2(round(way.x, 2) + 0.0, round(way.y, 2) + 0.0)} if any(way) else {}

        way = (space.outward(joint.anchor + joint.axis) - anchor).normalized()
        yield Grip("axis", anchor + way * _AXIS_LENGTH, moved, "corner", anchor)


def _widgets_of(game_object: GameObject | None) -> list[Widget]:
    """The one that holds the others comes first."""
    found = [it for it in (game_object.components if game_object else ()) if isinstance(it, Widget)]

    def area(widget: Widget) -> float:
        left, top, right, bottom = widget.screen_rect
        return (right - left) * (bottom - top)

    return sorted(found, key=lambda it: (-area(it), isinstance(it, Row | Column | Grid)))


def _of_widget(widget: Widget) -> Iterator[Grip]:
    """The opposite side stays, unless a row or a column places the widget."""
    view, box, above = widget.scene.services[View], widget.screen_rect, widget.game_object.parent
    if box == NOWHERE:
        return
    while above and not _widgets_of(above):
        above = above.parent
    is_placed = any(isinstance(it, Row | Column | Grid) for it in _widgets_of(above))
    middle, size = (
        Vec2(box[0] + box[2], box[1] + box[3]) / 2,
        Vec2(box[2] - box[0], box[3] - box[1]),
    )
    scale = Vec2(*(abs(it) or 1.0 for it in widget.game_object.world_scale))
    pivot = Vec2(*ANCHORS[widget.anchor]) - (0.5, 0.5)
    old_size, old_offset = widget.size, widget.offset
    for name, side in zip(_SIDE_NAMES, _SIDES, strict=True):

        def moved(to: Vec2, snap: Snap, both_ways: bool, side: Vec2 = side) -> Values:
            start = middle + side * size / 2
            point = start + Vec2(*map(snap, view.world_to_screen(to) - start))
            new_middle, new_size = _resized(box, side, point, both_ways)
            shift = new_middle + new_size * pivot - middle - size * pivot
            pairs = zip(side, new_size, scale, old_size, strict=True)
            sizes = (round(new / factor) if moves else old for moves, new, factor, old in pairs)
            offset = Vec2(*(round(it, 2) + 0.0 for it in old_offset + shift))
            return {"size": Vec2(*sizes)} | ({} if is_placed else {"offset": offset})

        yield Grip(name, view.viewpoint.to_world(middle + side * size / 2, view.size), moved)

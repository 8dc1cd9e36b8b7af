"""Where a live scene's objects are, for the pointer to find them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wireplay.editing.scenes.outline import Path, Placement
from wireplay_engine.inside.components import outlines_of
from wireplay_engine.inside.interface import visible_boxes
from wireplay_engine.inside.objects import place_as_drawn
from wireplay_engine.physics.outline import Outline
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.rendering.bounds import local_bounds
from wireplay_engine.rendering.view import Rect, View
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.service import UI
from wireplay_engine.world.values import Vec2


class Frame(NamedTuple):
    """Four corners in the world, in order. Of several under the pointer, the highest rank wins."""

    corners: list[Vec2]
    rank: tuple[bool, float, float]

    def contains(self, point: Vec2, margin: float) -> bool:
        first, second, _, last = self.corners
        for edge in (second - first, last - first):
            along = (point - first).dot(edge.normalized())
            if not -margin <= along <= edge.length + margin:
                return False
        return (point - first).length <= (self.corners[2] - first).length + 2 * margin


class ColliderOutline(NamedTuple):
    corners: list[Vec2]
    bounds: Rect
    is_trigger: bool


class Spot(NamedTuple):
    """One object. With no frames it is invisible, and has a marker at its `pivot`."""

    pivot: Vec2
    frames: list[Frame]
    is_widget: bool
    colliders: list[ColliderOutline]
    bounds: Rect  # of all this


def survey(
    scene: Scene, objects: Mapping[Path, GameObject], with_interface: bool
) -> dict[Path, Spot]:
    """Of the active objects."""
    view, ui = scene.services[View], scene.services.get(UI)
    widgets: dict[GameObject, list[Frame]] = {}
    for box in visible_boxes(ui) if ui else ():
        corners = [view.viewpoint.to_world(it, view.size) for it in corners_of(box.rect)]
        widgets.setdefault(box.widget.game_object, []).append(_frame(corners, True, 0))
    spots = {}
    for path, each in objects.items():
        if not (each.is_valid and each.active_in_hierarchy):
            continue
        if each in widgets and not with_interface:
            continue
        world, frames = Placement(*place_as_drawn(each)), list(widgets.get(each, ()))
        pivot = (frames[0].corners[0] + frames[0].corners[2]) / 2 if frames else world.position
        for component in each.components:
            if component.enabled and (bounds := local_bounds(component)):
                corners = [_placed(corner, world) for corner in corners_of(bounds)]
                frames.append(_frame(corners, False, getattr(component, "layer", 0)))
        colliders = list(_colliders(each, world))
        points = [point for it in frames for point in it.corners]
        points += [point for it in colliders for point in it.corners]
        spots[path] = Spot(pivot, frames, each in widgets, colliders, Rect.around([pivot, *points]))
    return spots


def drawn_bounds(top: GameObject) -> Rect | None:
    """Around what an object and all that is in it draw, in the world."""
    points, stack = [], [top]
    while stack:
        each = stack.pop()
        stack += each.children
        world = Placement(*place_as_drawn(each))
        for component in each.components if each.active else ():
            if component.enabled and (bounds := local_bounds(component)):
                points += [_placed(corner, world) for corner in corners_of(bounds)]
    return Rect.around(points) if points else None


def under(spots: Mapping[Path, Spot], point: Vec2, reach: float) -> list[Path]:
    """What is at a point, the likeliest first. `reach` is a marker's radius."""
    ranks: dict[Path, tuple[float, ...]] = {}
    near = Rect(*(point - Vec2(reach, reach)), *(point + Vec2(reach, reach)))
    for path, spot in spots.items():
        if not overlaps(spot.bounds, near):
            continue
        if not spot.frames and (spot.pivot - point).length <= reach:
            ranks[path] = (2,)
        elif hit := [it.rank for it in spot.frames if it.contains(point, reach / 4)]:
            ranks[path] = max(hit)
        elif any(it.bounds.contains(point) for it in spot.colliders):
            ranks[path] = (-1,)
    return sorted(ranks, key=ranks.__getitem__)[::-1]


def within(spots: Mapping[Path, Spot], area: Rect) -> list[Path]:
    return [path for path, spot in spots.items() if all(map(area.contains, extent(spot)))]


def overlaps(one: Rect, other: Rect) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def extent(spot: Spot) -> list[Vec2]:
    return [corner for frame in spot.frames for corner in frame.corners] or [spot.pivot]


def corners_of(rect: Rect) -> list[Vec2]:
    left, top, right, bottom = rect
    return [Vec2(left, top), Vec2(right, top), Vec2(right, bottom), Vec2(left, bottom)]


def _frame(corners: list[Vec2], is_widget: bool, layer: float) -> Frame:
    area = (corners[1] - corners[0]).length * (corners[3] - corners[0]).length
    return Frame(corners, (is_widget, layer, -area))


def _placed(point: tuple[float, float], world: Placement) -> Vec2:
    return world.position + (Vec2(*point) * world.scale).rotated(world.rotation)


def _colliders(game_object: GameObject, world: Placement) -> Iterator[ColliderOutline]:
    for component in game_object.components:
        if isinstance(component, PhysicsPart) and component.enabled:
            try:
                outlines = outlines_of(component)
            except GameError:  # the scene reports it
                continue
            for outline in outlines:
                points = _points(outline, world)
                yield ColliderOutline(points, Rect.around(points), outline.surface.trigger)


def _points(outline: Outline, world: Placement) -> list[Vec2]:
    convex = outline.convex
    if convex.normals:
        return [_placed(point, world) for point in convex.rim()]
    center, radius = _placed(convex.points[0], world), convex.radius * max(map(abs, world.scale))
    return [center + Vec2(radius, 0).rotated(degrees) for degrees in range(0, 360, 10)]

"""The object that decides which part of the world is on the screen."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.transform import turn_under
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_SMALLEST_ZOOM = 1e-6


class CameraState(NamedTuple):
    has_followed: bool = False


class Camera(Component):
    """Puts its object in the middle of the screen. The one enabled last is used.

    target: the object that it follows, after every late update.
    offset: where it looks, relative to the target.
    smoothing: how quickly it catches up, per second; zero sticks to the target.
    zoom: how much it magnifies.
    bounds_min: the top left of the part of the world that it may show.
    bounds_max: the bottom right of that part; along an axis where it is not greater, any.
    """

    target: GameObject | None = None
    offset: Vec2 = Vec2(0.0, 0.0)
    smoothing: float = 8.0
    zoom: float = 1.0
    bounds_min: Vec2 = Vec2(0.0, 0.0)
    bounds_max: Vec2 = Vec2(0.0, 0.0)

    _has_followed = False

    def snap(self) -> None:
        """Jumps to the target now, with no smoothing."""
        self._has_followed = False
        self._follow()

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        cameras = self.scene.services[CameraFollowing].cameras
        if active:
            cameras.append(self)
        elif self in cameras:
            cameras.remove(self)

    def _capture(self) -> CameraState:
        return CameraState(self._has_followed)

    def _restore(self, state: CameraState) -> None:
        self._has_followed = state.has_followed

    def _follow(self) -> None:
        if self.target is None or not self.target.is_valid:
            return
        goal = self._within_bounds(_drawn_position(self.target) + self.offset)
        here = self.game_object.world_position
        if self._has_followed and self.smoothing > 0 and math.isfinite(here.length):
            goal += (here - goal) * math.exp(-self.smoothing * self.scene.time.delta)
        self.game_object.world_position = goal
        self._has_followed = True

    def _viewpoint(self) -> Viewpoint:
        center = self._within_bounds(_drawn_position(self.game_object))
        # Not `world_rotation`, which would put the view upside down under a mirrored hero.
        _, rotation, _ = self.game_object._world()
        return Viewpoint(center, max(_SMALLEST_ZOOM, self.zoom), rotation)

    def _within_bounds(self, center: Vec2) -> Vec2:
        size, zoom = self.scene.services[View].size, max(_SMALLEST_ZOOM, self.zoom)
        axes = zip(center, self.bounds_min, self.bounds_max, size, strict=True)
        return Vec2(*(_fit(at, low, high, length / zoom / 2) for at, low, high, length in axes))


class CamerasState(NamedTuple):
    """The active cameras, in the order in which they were enabled."""

    cameras: list[Camera | None] = []


class CameraFollowing:
    """A scene service that moves the cameras, once their targets have moved."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.cameras = scene.services[View]._cameras
        scene.stages.after_late_update.append(self._follow)

    def _capture(self) -> CamerasState:
        return CamerasState([*self.cameras])

    def _restore(self, state: CamerasState) -> None:
        self.cameras[:] = [it for it in dict.fromkeys(state.cameras) if it and it._active]

    def _follow(self) -> None:
        for camera in self.cameras:
            runs = not self._scene.paused or any(
                each.run_when_paused for each in camera.game_object._lineage()
            )
            if runs and camera._gate.plays:
                camera._guard("following", camera._follow)


def _fit(center: float, low: float, high: float, half_screen: float) -> float:
    if high <= low:
        return center
    if high - low <= 2 * half_screen:
        return (low + high) / 2
    return min(max(center, low + half_screen), high - half_screen)


def _drawn_position(game_object: GameObject) -> Vec2:
    root, *below = reversed(list(game_object._lineage()))
    position, rotation, scale = root.render_position, root.rotation, root.scale
    for child in below:
        position += (child.render_position * scale).rotated(rotation)
        rotation += turn_under(scale, child.rotation)
        scale *= child.scale
    return position

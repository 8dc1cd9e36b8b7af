"""Cameras: where they look, what they follow, and where they draw."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from wireplay_engine.rendering.hideable import Hideable
from wireplay_engine.rendering.view import WHOLE, Rect, View, Viewpoint
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.transform import turn_under
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_SMALLEST_ZOOM = 1e-6
_LARGEST_IMAGE = 4096


class CameraState(NamedTuple):
    has_followed: bool = False


class Camera(Hideable):
    """Puts its object in the middle of the screen. Of those that fill it, the last enabled is used.

    target: the object that it follows, after every late update.
    offset: where it looks, relative to the target.
    smoothing: how quickly it catches up, per second; zero sticks to the target.
    zoom: how much it magnifies.
    bounds_min: the top left of the part of the world that it may show.
    bounds_max: the bottom right of that part; along an axis where it is not greater, any.
    viewport: the part of the screen that it draws into, from 0,0 (top left) to 1,1.
    image_name: if it is "map", it draws into the image "camera:map" instead of the screen.
    image_size: that image's width and height, in pixels.
    layers: the layers that it shows; all of them if empty.
    hidden_layers: the layers that it leaves out.
    transparent: leaves out the background colour.
    lit: whether it shows the lights and the ambient colour. Turn this off for a minimap.
    """

    target: GameObject | None = None
    offset: Vec2 = Vec2(0.0, 0.0)
    smoothing: float = 8.0
    zoom: float = 1.0
    bounds_min: Vec2 = Vec2(0.0, 0.0)
    bounds_max: Vec2 = Vec2(0.0, 0.0)
    viewport: Rect = WHOLE
    image_name: str = ""
    image_size: Vec2 = Vec2(256.0, 256.0)
    layers: list[int] = []
    hidden_layers: list[int] = []
    transparent: bool = False
    lit: bool = True

    _hideable: ClassVar[set[str]] = {
        *("viewport", "image_name", "image_size", "layers", "hidden_layers", "transparent", "lit")
    }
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
        (x, y), (offset_x, offset_y) = drawn_position(self.target), self.offset
        x, y = self._within_bounds(x + offset_x, y + offset_y)
        here_x, here_y = self.game_object.world_position
        is_somewhere = math.isfinite(here_x * here_x + here_y * here_y)
        if self._has_followed and self.smoothing > 0 and is_somewhere:
            lag = math.exp(-self.smoothing * self.scene.time.delta)
            x, y = x + (here_x - x) * lag, y + (here_y - y) * lag
        self.game_object.world_position = Vec2(x, y)
        self._has_followed = True

    def _viewpoint(self) -> Viewpoint:
        owner = self.game_object
        position = drawn_position(owner)
        if self.scene.mode == "editor" and self.target is not None and self.target.is_valid:
            position = drawn_position(self.target) + self.offset  # as in the game's first frame
        center = self._within_bounds(*position)
        # Not `world_rotation`, which would put the view upside down under a mirrored hero.
        rotation = owner.rotation if owner._parent is None else owner._world()[1]
        return Viewpoint(Vec2(*center), max(_SMALLEST_ZOOM, self.zoom), rotation)

    def _is_plain(self) -> bool:
        """Whether it shows every layer, over the background, on the whole screen."""
        own = self._fields
        is_choosy = own.image_name or own.layers or own.hidden_layers or own.transparent
        return own.viewport == WHOLE and not is_choosy

    def _has_part_of_the_screen(self) -> bool:
        return self._fields.viewport != WHOLE and not self._fields.image_name

    def _screen_rect(self) -> Rect:
        width, height = self.scene.services[View].size
        left, top, right, bottom = (min(1.0, max(0.0, it)) for it in self._fields.viewport)
        return Rect(left * width, top * height, right * width, bottom * height)

    def _screen_size(self) -> Vec2:
        """Of its image, or of its part of the logical screen."""
        own = self._fields
        if own.image_name:
            return Vec2(*(float(round(min(_LARGEST_IMAGE, max(1, it)))) for it in own.image_size))
        if own.viewport == WHOLE:
            return self.scene.services[View].size
        left, top, right, bottom = self._screen_rect()
        return Vec2(max(0.0, right - left), max(0.0, bottom - top))

    def _from_the_screen(self) -> Viewpoint:
        """Its viewpoint, about the middle of the whole screen."""
        eye = self._viewpoint()
        if self._fields.viewport == WHOLE:
            return eye
        size, (left, top, _, _) = self.scene.services[View].size, self._screen_rect()
        middle = size[0] / 2 - left, size[1] / 2 - top
        return eye._replace(center=eye.to_world(middle, self._screen_size()))

    def _view_key(self) -> object:
        """Equal only while its viewpoint is, and quicker to find."""
        owner = self.game_object
        cells, row, own = owner._cells, owner._row, self._fields
        if owner._parent is not None or cells.blend_step[row]:
            return self._viewpoint(), own.viewport, own.image_name
        place = cells.x[row], cells.y[row], cells.rotation[row]
        return place, self.zoom, self.bounds_min, self.bounds_max, own.viewport, own.image_name

    def _within_bounds(self, x: float, y: float) -> tuple[float, float]:
        (left, top), (right, bottom) = self.bounds_min, self.bounds_max
        if right <= left and bottom <= top:
            return x, y
        (width, height), zoom = self._screen_size(), max(_SMALLEST_ZOOM, self.zoom)
        return _fit(x, left, right, width / zoom / 2), _fit(y, top, bottom, height / zoom / 2)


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
            if camera.target is None:
                continue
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


def drawn_position(game_object: GameObject) -> Vec2:
    if game_object._parent is None:
        return game_object.render_position
    root, *below = reversed(list(game_object._lineage()))
    position, rotation, scale = root.render_position, root.rotation, root.scale
    for child in below:
        position += (child.render_position * scale).rotated(rotation)
        rotation += turn_under(scale, child.rotation)
        scale *= child.scale
    return position

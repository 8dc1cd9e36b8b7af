"""The logical screen, and which part of the world it shows."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.rendering.shake import Shake
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.shading import Shading
    from wireplay_engine.rendering.batch import SpriteBatch
    from wireplay_engine.rendering.camera import Camera
    from wireplay_engine.scene.scene import Scene


class Rect(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(points: list[Vec2]) -> Rect:
        xs, ys = zip(*points, strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def contains(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom


WHOLE = Rect(0.0, 0.0, 1.0, 1.0)


class Viewpoint(NamedTuple):
    """The point of the world in the middle of a screen, and how it is magnified and turned."""

    center: Vec2
    zoom: float = 1.0
    rotation: float = 0.0

    def to_world(self, point: tuple[float, float], screen_size: Vec2) -> Vec2:
        x = (point[0] - screen_size[0] / 2) / self.zoom
        y = (point[1] - screen_size[1] / 2) / self.zoom
        if self.rotation:
            x, y = Vec2(x, y).rotated(self.rotation)
        return Vec2(x + self.center[0], y + self.center[1])

    def to_screen(self, point: tuple[float, float], screen_size: Vec2) -> Vec2:
        offset = (Vec2(*point) - self.center).rotated(-self.rotation) * self.zoom
        return offset + Vec2(*screen_size) / 2


class ViewState(NamedTuple):
    background: Color = Color(0.07, 0.08, 0.11, 1.0)
    shake: Shake = Shake()
    size: Vec2 = Vec2(800.0, 600.0)
    fullscreen: bool = False
    quit_requested: bool = False
    ambient: Color = Color()


class View:
    """A scene service. With no camera the world is the logical screen, with 0,0 at its top left."""

    _unsaved = ("size", "fullscreen", "quit_requested")
    _shake: Shake

    def __init__(self, scene: Scene) -> None:
        self._restore(ViewState())
        self.pixel_art = False
        self.tick_milliseconds = 0.0
        self.fps = 0.0
        # Each is called once for every drawn frame, in every mode, after the render callbacks.
        self.painters: list[Callable[[SpriteBatch], None]] = []
        # Of each graph that has `on pixel`: what makes its present version.
        self.shadings: dict[object, Callable[[], Shading]] = {}
        self.has_moving_effects = False  # whether those of the last drawn frame read the time
        self._cameras: list[Camera] = []
        self._painted_for: Camera | None = None  # while painters run for any but the main view
        self._override: tuple[Viewpoint, Vec2] | None = None
        self._time = scene.time

    @property
    def camera(self) -> Camera | None:
        """The last enabled of those that fill the screen, or else of those that share it."""
        parts = []
        for camera in reversed(self._cameras):
            if not (own := camera._fields).image_name:
                if own.viewport == WHOLE:
                    return camera
                parts.append(camera)
        # Small ones, such as a minimap's, lie over the view that a game has with no camera.
        covered = sum(math.prod(it._screen_size()) for it in parts)
        return parts[0] if parts and covered >= math.prod(self.size) / 2 else None

    @property
    def viewpoint(self) -> Viewpoint:
        """Where the game looks, without any shake."""
        camera = self.camera
        return camera._from_the_screen() if camera else Viewpoint(Vec2(*self.size) / 2)

    def shake(self, strength: float = 8.0, seconds: float = 0.3) -> None:
        """Shakes the picture by up to `strength` screen units. A stronger shake goes on."""
        now = self._time.real_now
        if 0 < seconds < math.inf and self._shake.reach(now) <= strength < math.inf:
            self._shake = Shake(float(strength), float(seconds), now + seconds)

    def _shaken(self, eye: Viewpoint | None = None) -> Viewpoint:
        eye = eye or self.viewpoint
        return eye._replace(center=eye.center + self._shake.offset(self._time.real_now) / eye.zoom)

    def _seeing_the_screen(self, eye: Viewpoint) -> Viewpoint:
        """The same view, as if the logical screen were a world that lies where the game looks."""
        game = self.viewpoint
        center = game.to_screen(eye.center, self.size)
        return Viewpoint(center, eye.zoom / game.zoom, eye.rotation - game.rotation)

    def screen_to_world(self, point: Vec2) -> Vec2:
        """The point of the world that lies under a point of the logical screen."""
        for camera in reversed(self._cameras):
            if camera._has_part_of_the_screen() and camera._screen_rect().contains(point):
                return camera._from_the_screen().to_world(point, self.size)
        return self.viewpoint.to_world(point, self.size)

    def world_to_screen(self, point: Vec2) -> Vec2:
        """Where on the logical screen a point of the world is."""
        return self.viewpoint.to_screen(point, self.size)

    @property
    def visible_rect(self) -> Rect:
        """The part of the world in view. While painters run, it is the part being drawn."""
        if self._override or (camera := self.camera) is None:
            viewpoint, size = self._override or (self.viewpoint, self.size)
        else:
            viewpoint, size = camera._viewpoint(), camera._screen_size()
        corners = [(x, y) for x in (0.0, size[0]) for y in (0.0, size[1])]
        return Rect.around([viewpoint.to_world(corner, size) for corner in corners])

    def _capture(self) -> ViewState:
        settings = Vec2(*self.size), bool(self.fullscreen), self.quit_requested
        return ViewState(Color(*self.background), self._shake, *settings, Color(*self.ambient))

    def _restore(self, state: ViewState) -> None:
        if not (state.shake.seconds > 0 and math.isfinite(sum(state.shake))):
            raise ValueError("a shake has no proper length or strength")
        self.background, self.ambient, self._shake = state.background, state.ambient, state.shake
        self.size, self.fullscreen = state.size, state.fullscreen
        self.quit_requested = state.quit_requested


def letterbox(size: Vec2, room: tuple[int, int]) -> tuple[int, int, int, int]:
    """The left, top, width and height at which a logical screen fits in the middle of `room`."""
    scale = min(room[0] / size[0], room[1] / size[1])
    width, height = round(size[0] * scale), round(size[1] * scale)
    return (room[0] - width) // 2, (room[1] - height) // 2, width, height

"""The scene's physics settings, and questions about where colliders are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.physics.geometry import Bounds, Convex, reported_normal, separation, sweep
from wireplay_engine.physics.grid import touching
from wireplay_engine.physics.limits import LARGEST, checked, checked_vector, require_finite
from wireplay_engine.physics.outline import layer_names
from wireplay_engine.physics.state import PhysicsState
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import RADIANS_PER_DEGREE, Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.rig import Fixture
    from wireplay_engine.physics.world import World
    from wireplay_engine.scene.scene import Scene


class RayHit(NamedTuple):
    """What a ray met first. After a miss `object` is none, and `point` is the ray's end."""

    hit: bool
    object: GameObject | None
    point: Vec2
    normal: Vec2
    distance: float


class Physics:
    """A scene service. In a query, no `layers` means all of them."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._gravity = Vec2(0.0, 0.0)
        self._allow_sleep = False
        self._show_colliders = False

    @cached_property
    def _world(self) -> World:
        from wireplay_engine.physics.world import World

        return World(self._scene, self)

    @property
    def gravity(self) -> Vec2:
        """What dynamic bodies gain in velocity each second."""
        return self._gravity

    @gravity.setter
    def gravity(self, gravity: Vec2) -> None:
        self._gravity = checked_vector("gravity", gravity)

    @property
    def allow_sleep(self) -> bool:
        """Whether bodies that have come to rest are left alone, until something disturbs them."""
        return self._allow_sleep

    @allow_sleep.setter
    def allow_sleep(self, is_allowed: bool) -> None:
        self._allow_sleep = bool(is_allowed)

    @property
    def show_colliders(self) -> bool:
        """Whether colliders are outlined over the game."""
        return self._show_colliders

    @show_colliders.setter
    def show_colliders(self, shown: bool) -> None:
        if bool(shown) != self._show_colliders and not self._scene.headless:
            from wireplay_engine.physics.debug_view import DebugView

            self._scene.services[DebugView].show(self._world if shown else None)
        self._show_colliders = bool(shown)

    def raycast(
        self,
        start: Vec2,
        end: Vec2,
        layers: Sequence[str] = (),
        ignore: GameObject | None = None,
        triggers: bool = False,
    ) -> RayHit:
        """The first collider on a line. It passes those that it starts inside."""
        start, end = checked_vector("a ray's start", start), checked_vector("a ray's end", end)
        ray, move = Convex([start]), end - start
        first, fraction, normal = None, 2.0, Vec2(0.0, 0.0)
        for fixture in self._near(ray.bounds(*move, 0.01), layers, ignore, triggers):
            touch = sweep(ray, move.x, move.y, fixture.convex)
            if touch and touch.amount < fraction and fixture.faces(touch.nx, touch.ny):
                first, fraction, normal = fixture, touch.amount, reported_normal(touch.nx, touch.ny)
        if first is None:
            return RayHit(False, None, end, normal, move.length)
        point = start + move * fraction
        return RayHit(True, first.part.game_object, point, normal, move.length * fraction)

    def overlap_circle(
        self,
        center: Vec2,
        radius: float,
        layers: Sequence[str] = (),
        ignore: GameObject | None = None,
        triggers: bool = True,
    ) -> list[GameObject]:
        """The objects whose colliders touch a circle, oldest collider first."""
        circle = Convex([checked_vector("center", center)], checked("radius", radius, 0))
        return self._overlapping(circle, layers, ignore, triggers)

    def overlap_box(
        self,
        center: Vec2,
        size: Vec2,
        rotation: float = 0.0,
        layers: Sequence[str] = (),
        ignore: GameObject | None = None,
        triggers: bool = True,
    ) -> list[GameObject]:
        """The objects whose colliders touch a box, oldest collider first."""
        x, y = checked_vector("size", size, 0) / 2
        radians = checked("rotation", rotation) * RADIANS_PER_DEGREE
        box = Convex.box(-x, -y, x, y).placed(*checked_vector("center", center), radians)
        return self._overlapping(box, layers, ignore, triggers)

    def overlap_point(
        self,
        point: Vec2,
        layers: Sequence[str] = (),
        ignore: GameObject | None = None,
        triggers: bool = True,
    ) -> list[GameObject]:
        """The objects whose colliders hold a point, oldest collider first."""
        return self._overlapping(Convex([checked_vector("point", point)]), layers, ignore, triggers)

    def _capture(self) -> PhysicsState:
        state = self._world.capture() if "_world" in vars(self) else PhysicsState()
        return state._replace(gravity=self._gravity, allow_sleep=self._allow_sleep)

    def _restore(self, state: PhysicsState) -> None:
        require_finite("the state of physics", state)
        if max(map(abs, state.gravity)) > LARGEST:
            raise ValueError(f"gravity cannot be {state.gravity}")
        self._gravity, self._allow_sleep = state.gravity, state.allow_sleep
        if state.parts or state.unbuilt or state.joints or "_world" in vars(self):
            self._world.restore(state)

    def _overlapping(
        self, convex: Convex, layers: Sequence[str], ignore: GameObject | None, triggers: bool
    ) -> list[GameObject]:
        near = self._near(convex.bounds(), layers, ignore, triggers)
        touching = (it for it in near if separation(convex, it.convex).amount <= 0)
        return list(dict.fromkeys(it.part.game_object for it in touching))

    def _near(
        self, bounds: Bounds, layers: Sequence[str], ignore: GameObject | None, triggers: bool
    ) -> list[Fixture]:
        rigs, names = self._world.rigs, layer_names(layers)
        rigs.sync()
        return [
            fixture
            for fixture in touching(
                rigs.index.everything if triggers else rigs.index.solids, bounds
            )
            if (not names or fixture.surface.layer in names)
            and (ignore is None or ignore not in fixture.part.game_object._lineage())
        ]

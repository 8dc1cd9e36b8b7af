"""A platformer's hero or enemy."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_engine.physics.footing import NEVER_ON_GROUND, Footing, Pin
from wireplay_engine.physics.geometry import Convex, Point
from wireplay_engine.physics.limits import LARGEST, checked_vector, require_finite
from wireplay_engine.physics.outline import Outline, Surface, checked_layers
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.rendering.hideable import hideable_property
from wireplay_engine.scene.fields import watched
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.world.values import Vec2


class CharacterState(NamedTuple):
    footing: Footing | None = None
    pins: tuple[Pin, ...] = ()
    stood_at: Point = (0.0, 0.0)
    ground_normal: Vec2 = Vec2(0.0, 0.0)
    wall_normal: Vec2 = Vec2(0.0, 0.0)
    on_ceiling: bool = False
    dropping: bool = False
    time_since_ground: float = NEVER_ON_GROUND


class CharacterController(PhysicsPart):
    """An upright box that walks, jumps and falls. Set its velocity; it needs no Body or Collider.

    size: the box's width and height.
    offset: where the box's middle is, from its object.
    velocity: pixels a second. Walls, floors and ceilings stop it.
    gravity: pixels a second that it gains downwards each second; 0 for a top-down game.
    max_fall_speed: the speed at which gravity stops adding.
    max_slope: the steepest ground that it stands on, in degrees.
    step_height: the tallest ledge that it walks up and down.
    push_force: how hard it pushes the dynamic bodies that it walks into.
    layer: the name that other colliders and queries know it by.
    collides_with: the layers that it meets; all of them if empty.
    """

    _role = "character"
    _footing: Footing | None = None
    _pins: tuple[Pin, ...] = ()
    _stood_at: Point = (0.0, 0.0)  # at its start, or at the end of the last step
    _ground_normal = _wall_normal = Vec2(0.0, 0.0)
    _on_ceiling = _dropping = False
    _time_since_ground = NEVER_ON_GROUND

    size: Vec2 = watched(Vec2(24.0, 32.0))
    offset: Vec2 = watched(Vec2(0.0, 0.0))
    velocity: Vec2 = Vec2(0.0, 0.0)
    gravity: float = 1800.0
    max_fall_speed: float = 1200.0
    max_slope: float = 50.0
    step_height: float = 2.0
    push_force: float = 3000.0
    layer: str = watched("default")
    collides_with: list[str] = watched([])

    on_landed = Hook("It came down on the ground, at this speed.", speed=float)
    on_squeezed = Hook("Something pressed into it, and it had nowhere to go.", by=GameObject)

    @property
    def is_on_ground(self) -> bool:
        """Whether it stood on something at the end of the last fixed step."""
        return self._footing is not None

    @property
    def is_on_wall(self) -> bool:
        """Whether a wall stopped it in the last fixed step."""
        return self._wall_normal != (0.0, 0.0)

    @property
    def is_on_ceiling(self) -> bool:
        """Whether a ceiling stopped it in the last fixed step."""
        return self._on_ceiling

    @hideable_property
    def is_squeezed(self) -> bool:
        """Whether something still presses into it, since `on_squeezed`."""
        return any(pin.is_told for pin in self._pins)

    @property
    def time_since_ground(self) -> float:
        """Seconds since it walked off the ground. A jump makes it huge, so it allows no second."""
        return self._time_since_ground

    @property
    def ground(self) -> GameObject | None:
        """What it stands on."""
        part = self._footing and self._footing.part
        return part.game_object if part and part.is_valid else None

    @property
    def ground_normal(self) -> Vec2:
        """The direction away from the ground, or zero in the air."""
        return self._ground_normal

    @property
    def wall_normal(self) -> Vec2:
        """The direction away from the wall that stopped it, or zero."""
        return self._wall_normal

    def drop_through(self) -> None:
        """Falls through the one-way platform that it stands on."""
        self._dropping = self._footing is not None and self._footing.is_one_way

    def _start(self) -> None:
        x, y = self.game_object.world_position
        if abs(x) + abs(y) <= LARGEST:
            self._stood_at = x, y
        super()._start()

    def _leave_ground(self) -> None:
        self._footing, self._time_since_ground = None, NEVER_ON_GROUND

    def _capture(self) -> CharacterState:
        return CharacterState(*[getattr(self, f"_{name}") for name in CharacterState._fields])

    def _restore(self, state: CharacterState) -> None:
        require_finite("a character's state", state)
        for name, value in state._asdict().items():
            setattr(self, f"_{name}", value)

    def _outlines(self) -> list[Outline]:
        x, y = checked_vector("size", self.size, 0.1) / 2
        box = Convex.box(-x, -y, x, y).placed(*checked_vector("offset", self.offset))
        return [Outline(box, Surface(*checked_layers(self.layer, self.collides_with)))]

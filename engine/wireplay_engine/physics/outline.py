"""What a component tells the physics world about one of its shapes."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_engine.physics.geometry import Convex

ShapeKey = tuple[float, ...]


class Surface(NamedTuple):
    layer: str = "default"
    collides_with: tuple[str, ...] = ()
    trigger: bool = False
    one_way: bool = False
    friction: float = 0.5
    bounce: float = 0.0

    @property
    def grip(self) -> float:
        """Its factor in a pair's friction. Bounce lessens it, so that bounce 1 loses nothing."""
        return float((self.friction * (1 - self.bounce)) ** 0.5)


class Outline(NamedTuple):
    """A shape in its object's own space."""

    convex: Convex
    surface: Surface
    key: ShapeKey = ()  # its name among the component's shapes; its place in the list if empty

"""What a component tells the physics world about one of its shapes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.scene.errors import GameError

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


def layer_names(layers: Sequence[str]) -> tuple[str, ...]:
    return (layers,) if isinstance(layers, str) else tuple(layers)


def checked_layers(layer: str, collides_with: Sequence[str] = ()) -> tuple[str, tuple[str, ...]]:
    """The first two fields of a `Surface`."""
    if not isinstance(layer, Hashable):
        raise GameError(f"a layer is one name, not {layer!r}")
    try:
        hash(names := layer_names(collides_with))
    except TypeError:
        raise GameError(f"collides_with must be a list of names, not {collides_with!r}") from None
    return layer, names


class Outline(NamedTuple):
    """A shape in its object's own space."""

    convex: Convex
    surface: Surface
    key: ShapeKey = ()  # its name among the component's shapes; its place in the list if empty

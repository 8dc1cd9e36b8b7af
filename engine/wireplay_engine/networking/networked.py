"""The component that makes an object the server's."""

from __future__ import annotations

from typing import Any, NamedTuple

from wireplay_engine.networking.service import Network
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Hook


class Origin(NamedTuple):
    """What a file built along with a `Networked`, and its place in that. Clients build the same."""

    built: Any
    step: int


_NO_ORIGIN = Origin(None, 0)


class Networked(Component):
    """The server runs its object, and clients show a copy that follows.

    fields: the fields of its object's components that clients follow, such as "Sprite.color".
    snap_distance: a longer move between two snapshots is a jump, which clients do not blend.
    """

    fields: list[str] = []
    snap_distance: float = 100.0

    on_player_joined = Hook(
        "On the server, on any object: a player has joined, or this scene has begun.", player=int
    )
    on_player_left = Hook(
        "On the server, on any object: a player has left. What they still own is then destroyed.",
        player=int,
    )

    _origin = _NO_ORIGIN

    def _join(self, quietly: bool = False) -> None:
        super()._join(quietly)
        if appear := self.scene.services[Network].on_appear:
            appear(self)

    def _release(self) -> None:
        super()._release()
        network = self.scene.services.get(Network)
        if network and network.on_vanish:
            network.on_vanish(self)
        self._origin = _NO_ORIGIN


def origin_of(networked: Networked) -> Origin:
    return networked._origin


def set_origin(networked: Networked, origin: Origin) -> None:
    networked._origin = origin

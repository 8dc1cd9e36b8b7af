"""The component that makes an object the server's."""

from __future__ import annotations

from typing import Any

from wireplay_engine.networking.service import Network
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Hook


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

    # What a file built along with it, and its own place in that. Clients build the same.
    _built: Any = None
    _step = 0

    def _join(self, quietly: bool = False) -> None:
        super()._join(quietly)
        if appear := self.scene.services[Network]._on_appear:
            appear(self)

    def _release(self) -> None:
        super()._release()
        network = self.scene.services.get(Network)
        if network and network._on_vanish:
            network._on_vanish(self)
        self._built = None

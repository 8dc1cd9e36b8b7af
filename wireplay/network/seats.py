"""Who may play on a server, and each player's number and input."""

from __future__ import annotations

import hashlib
import hmac

import wireplay
from wireplay.network.controls import feed
from wireplay.network.messages import PROTOCOL, Controls, Hello
from wireplay.network.shared import Shared
from wireplay_engine.input.service import Input
from wireplay_engine.networking.service import NOBODY, Network
from wireplay_engine.scene.scene import Scene


class Seats:
    def __init__(self, scene: Scene, shared: Shared, password: str, count: int) -> None:
        self.last_player = NOBODY
        self._shared = shared
        self._password = _digest(password) if password else b""
        self._count = count
        self._input = scene.services[Input]
        self._network = scene.services[Network]
        self._input_rows: dict[int, int] = {}

    def refusal(self, hello: Hello) -> str:
        """Why this one may not play, or nothing."""
        title = self._shared.project.title
        if (hello.protocol, hello.version) != (PROTOCOL, wireplay.__version__):
            return f"another version: the server runs Wireplay {wireplay.__version__}"
        if self._password and not hmac.compare_digest(_digest(hello.password), self._password):
            return "wrong password" if hello.password else "it needs a password; pass --password"
        if hello.fingerprint != self._shared.fingerprint:
            if hello.game != title[:100]:
                return f'another game: the server plays "{title}"'
            return "another version of this game: its files differ from those the server began with"
        if len(self._input_rows) >= self._count:
            return f"the server is full: it takes {self._count} players"
        return ""

    def take(self) -> int:
        """The new player's number."""
        player = self.last_player = self.last_player + 1
        row = self._input_rows[player] = self._input.add_player()
        self._network.add_player(player, row)
        return player

    def hear(self, player: int, controls: Controls) -> None:
        """Raises BadMessage."""
        feed(self._input, self._input_rows[player], controls)

    def free(self, player: int) -> None:
        self._network.remove_player(player)
        self._input.remove_player(self._input_rows.pop(player))


def _digest(password: str) -> bytes:
    """Of one length for any password, so that comparing takes the same time."""
    return hashlib.sha256(password.encode(errors="replace")).digest()

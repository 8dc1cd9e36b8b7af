"""The `Network` service: which side this is, who plays, and whose objects are whose."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.scene.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.networking.networked import Networked
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene

JOINED, LEFT = "on_player_joined", "on_player_left"
NOBODY = 0
MOST_PLAYERS = 16  # at one screen


class NetworkState(NamedTuple):
    players: list[int] = [1]
    unannounced: list[int] = [1]


class Network:
    """Players are numbered from 1. A game played alone is its own server, with player 1."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        scene.tables["network"].is_state = False  # which side this is never changes
        # Compiled graphs read these columns.
        self._is_server = scene.tables["network"].column("is_server", "bool").cells
        self._local_player = scene.tables["network"].column("local_player", "int").cells
        objects = scene.tables["objects"]
        self._owners = objects.column("owner", "int")
        self._input_rows = objects.column("player", "int")
        self.is_remote = objects.column("remote", "bool")
        self._is_server[0], self._local_player[0] = True, 1
        self._players = {1: 0}  # and the number by which `Input` knows each
        self._unannounced = [1]
        self._shares_screen = False  # so each player has the input of the same number
        self.on_appear: Callable[[Networked], None] | None = None
        self.on_vanish: Callable[[Networked], None] | None = None
        scene.stages.waits.append(self._announce)

    @property
    def is_server(self) -> bool:
        """Whether this side has authority: on a server, and in a game played alone."""
        return bool(self._is_server[0])

    @property
    def local_player(self) -> int:
        """The player at this screen, or 0 on a server."""
        return int(self._local_player[0])

    @property
    def players(self) -> list[int]:
        """Everyone who is in the game, in the order they joined."""
        return list(self._players)

    @property
    def is_shared(self) -> bool:
        """Whether this is a server's or a client's scene, and not a game played alone."""
        return self._scene.mode == "server" or not self.is_server

    def player_of(self, game_object: GameObject) -> int:
        """The player who owns an object, or 0."""
        game_object._require_alive()
        return int(self._owners.cells[game_object._row])

    def give(self, game_object: GameObject, player: int) -> None:
        """Makes an object, with all that is now under it, a player's, or with 0 nobody's."""
        game_object._require_alive()
        if not self.is_server:
            raise GameError("only the server can give an object to a player; use `server on`")
        if player != NOBODY and player not in self._players:
            raise GameError(f"there is no player {player}")
        for each in game_object._tree():
            self._owners.cells[each._row] = player
            self._input_rows.cells[each._row] = self._players.get(player, 0)

    # The rest is for the server, the client and `LocalPlayers`.

    @property
    def _is_alone(self) -> bool:
        return self.is_server and self.local_player != NOBODY

    def _share_screen(self, is_shared: bool) -> None:
        if is_shared != self._shares_screen:
            self._shares_screen = is_shared
            self._seat(list(self._players))

    def _seat(self, players: list[int]) -> None:
        self._players = {player: player if self._shares_screen else 0 for player in players}
        self._point_at_inputs()

    def _point_at_inputs(self) -> None:
        self._input_rows.array[:] = 0
        for player, row in self._players.items():
            self._input_rows.array[self._owners.array == player] = row

    def _capture(self) -> NetworkState:
        return NetworkState(list(self._players), list(self._unannounced))

    def _restore(self, state: NetworkState) -> None:
        """On a network, the players are those who are connected now."""
        if not self._is_alone:
            self._point_at_inputs()
            return
        if not all(1 <= player <= MOST_PLAYERS for player in (*state.players, *state.unannounced)):
            raise ValueError(f"players at one screen go from 1 to {MOST_PLAYERS}")
        self._seat(state.players)
        self._unannounced = [it for it in dict.fromkeys(state.unannounced) if it in self._players]

    def take_side(self, local_player: int) -> None:
        """Makes this a client's scene, or with `NOBODY` the server's."""
        self._is_server[0], self._local_player[0] = local_player == NOBODY, local_player
        self._players, self._unannounced = {}, []

    def follow_players(self, players: Iterable[int]) -> None:
        self._players = dict.fromkeys(players, 0)

    def add_player(self, player: int, input_row: int) -> None:
        self._players[player] = input_row
        self._unannounced.append(player)

    def remove_player(self, player: int) -> None:
        del self._players[player]
        if player in self._unannounced:
            self._unannounced.remove(player)
        else:
            self._scene._tell_everyone(LEFT, player)
        owners = self._scene.tables["objects"].owners
        for row in np.flatnonzero(self._owners.array == player).tolist():
            owners[row].destroy()

    def scene_loaded(self) -> None:
        if self.is_server:
            self._unannounced = list(self._players)

    def _announce(self) -> None:
        while self._unannounced:
            self._scene._tell_everyone(JOINED, self._unannounced.pop(0))

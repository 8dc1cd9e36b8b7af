"""The `LocalPlayers` service: several players at one screen, each with their own devices."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.input.controls import InputError
from wireplay_engine.input.devices import PADS, Owners, device_with, require_device
from wireplay_engine.input.service import Input
from wireplay_engine.networking.service import MOST_PLAYERS, Network

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class LocalPlayersState(NamedTuple):
    devices: dict[int, list[str]] = {}


class LocalPlayers:
    """They are the `Network`'s players. Player 1 is always there."""

    def __init__(self, scene: Scene) -> None:
        self._input, self._network = scene.services[Input], scene.services[Network]
        self._devices: dict[int, list[str]] = {}  # empty until the game assigns one

    @property
    def gamepads(self) -> list[str]:
        """The gamepads that are plugged in, such as `pad_1`."""
        return [PADS[pad] for pad in sorted(self._input._router.plugged)]

    @property
    def joining(self) -> list[str]:
        """The devices that were assigned to nobody, and on which something has just gone down."""
        owned = self._input._router.owners.of_part
        free = (part for part in self._input._players[0].seen.parts if part not in owned)
        return list(dict.fromkeys(map(device_with, free)))

    def devices(self, player: int) -> list[str]:
        """The devices that were assigned to a player."""
        return list(self._devices.get(player, ()))

    def assign(self, devices: str | Iterable[str], player: int = 0) -> int:
        """Makes them a player's only devices, and gives the player's number.

        With 0, the player is the first who has none. One who is new joins the game.
        """
        given = [devices] if isinstance(devices, str) else devices
        names = list(dict.fromkeys(map(require_device, given)))
        if not self._network._is_alone:
            raise InputError("devices cannot be assigned in a game that is played on a network")
        player = player or next(it for it in count(1) if not self._devices.get(it))
        _require_number(player)
        former: dict[int, list[str]] = self._devices or {1: []}
        kept = {each: [it for it in own if it not in names] for each, own in former.items()}
        self._use(kept | {player: names})
        if player not in former:
            self._network.add_player(player, player)
        return player

    def unassign(self, player: int) -> None:
        """Frees a player's devices. Any player but the first also leaves the game."""
        if player == 1:
            self.assign([], 1)
        elif player in self._devices and player in self._network.players:
            self._network.remove_player(player)
            self._use({each: own for each, own in self._devices.items() if each != player})
        else:
            raise InputError(f"there is no player {player!r} at this screen")

    def _use(self, devices: dict[int, list[str]]) -> None:
        self._devices = devices
        owners = Owners({device: player for player, own in devices.items() for device in own})
        self._input._seat(list(devices), owners)
        self._network._share_screen(bool(devices))

    def _capture(self) -> LocalPlayersState:
        return LocalPlayersState({player: list(own) for player, own in self._devices.items()})

    def _restore(self, state: LocalPlayersState) -> None:
        try:
            for player, devices in state.devices.items():
                _require_number(player)
                for device in devices:
                    require_device(device)
        except InputError as error:
            raise ValueError(str(error)) from None
        if state.devices and 1 not in state.devices:
            raise ValueError("player 1 is missing")
        if self._network._is_alone:
            self._use({player: list(own) for player, own in state.devices.items()})


def _require_number(player: int) -> None:
    if not isinstance(player, int) or not 1 <= player <= MOST_PLAYERS:
        raise InputError(f"players at one screen go from 1 to {MOST_PLAYERS}, not {player!r}")

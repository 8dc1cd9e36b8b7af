"""Presses that a menu takes before the game can see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from wireplay_engine.input.player import RELEASE_BELOW, Player


class Menu(Protocol):
    @property
    def is_busy(self) -> bool:
        """Whether what it takes now is for it alone, even in a pause: to close a list, say."""

    def take(self, actions: Sequence[str]) -> bool:
        """Says whether it uses a press of these actions."""

    def let_go(self, actions: Sequence[str]) -> None:
        """Hears of the release of a press that it took."""

    def turn_wheel(self, notches: float) -> bool:
        """Says whether it uses them."""


class MenuPresses:
    """Offers the local player's presses to a menu, and mutes the controls that it uses."""

    def __init__(self, menu: Menu) -> None:
        self._menu, self.takes_wheel = menu, menu.turn_wheel
        self._held: dict[str, list[str]] = {}  # each control that it took, with its actions
        # In a pause only the menu's own scripts run, so they may see these until it ends.
        self._taken_in_pause: list[str] = []

    def holds(self, control: str) -> bool:
        return control in self._held

    def offer(self, player: Player, control: str, actions: Sequence[str], paused: bool) -> None:
        fresh = [action for action in actions if action not in player.held]
        is_shared = paused and not self._menu.is_busy
        if self._menu.take(fresh):
            self._held[control] = fresh
            if not is_shared:
                player.muted.add(control)
            elif control not in self._taken_in_pause:
                self._taken_in_pause.append(control)

    def follow(self, control: str, value: float) -> None:
        if value < RELEASE_BELOW and control in self._held:
            self._menu.let_go(self._held.pop(control))
        if not value and control in self._taken_in_pause:
            self._taken_in_pause.remove(control)

    def end_pause(self, player: Player) -> list[str]:
        """Gives the controls that it has muted."""
        controls, self._taken_in_pause = self._taken_in_pause, []
        player.muted.update(controls)
        return controls

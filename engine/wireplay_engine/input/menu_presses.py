"""Presses that a menu takes before the game can see them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wireplay_engine.input.player import RELEASE_BELOW, Player


class MenuPresses:
    """Offers the local player's presses to a menu, and mutes the controls that it uses.

    `take` says whether the menu uses a press of some actions, and `let_go` hears of its release.
    """

    def __init__(
        self, take: Callable[[Sequence[str]], bool], let_go: Callable[[Sequence[str]], None]
    ) -> None:
        self._take, self._let_go = take, let_go
        self._held: dict[str, list[str]] = {}  # each control that it took, with its actions
        # In a pause only the menu's own scripts run, so they may see these until it ends.
        self._taken_in_pause: list[str] = []

    def holds(self, control: str) -> bool:
        return control in self._held

    def offer(self, player: Player, control: str, actions: Sequence[str], paused: bool) -> None:
        fresh = [action for action in actions if action not in player.held]
        if self._take(fresh):
            self._held[control] = fresh
            if not paused:
                player.muted.add(control)
            elif control not in self._taken_in_pause:
                self._taken_in_pause.append(control)

    def follow(self, control: str, value: float) -> None:
        if value < RELEASE_BELOW and control in self._held:
            self._let_go(self._held.pop(control))
        if not value and control in self._taken_in_pause:
            self._taken_in_pause.remove(control)

    def end_pause(self, player: Player) -> list[str]:
        """Gives the controls that it has muted."""
        controls, self._taken_in_pause = self._taken_in_pause, []
        player.muted.update(controls)
        return controls

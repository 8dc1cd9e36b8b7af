"""Presses that a menu takes before the game can see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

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


class MenuState(NamedTuple):
    held: dict[str, list[str]] = {}
    taken_in_pause: list[str] = []


class MenuPresses:
    """Offers the presses at this screen to a menu, and mutes the controls that it uses."""

    def __init__(self) -> None:
        self.menu: Menu | None = None
        self._held: dict[str, list[str]] = {}  # each control that it took, with its actions
        # In a pause only the menu's own scripts run, so they may see these until it ends.
        self._taken_in_pause: list[str] = []

    def holds(self, control: str) -> bool:
        return control in self._held

    def holds_action(self, action: str) -> bool:
        return any(action in actions for actions in self._held.values())

    def takes_wheel(self, notches: float) -> bool:
        return self.menu is not None and self.menu.turn_wheel(notches)

    def offer(self, player: Player, control: str, actions: Sequence[str], paused: bool) -> None:
        if self.menu is None:
            return
        fresh = [action for action in actions if action not in player.held]
        is_shared = paused and not self.menu.is_busy
        if self.menu.take(fresh):
            self._held[control] = fresh
            if not is_shared:
                player.muted.add(control)
            elif control not in self._taken_in_pause:
                self._taken_in_pause.append(control)

    def follow(self, control: str, value: float) -> None:
        if value < RELEASE_BELOW and control in self._held:
            actions = self._held.pop(control)
            if self.menu is not None:
                self.menu.let_go(actions)
        if not value and control in self._taken_in_pause:
            self._taken_in_pause.remove(control)

    def end_pause(self) -> list[str]:
        """Gives the controls that the game must see no longer."""
        controls, self._taken_in_pause = self._taken_in_pause, []
        return controls

    def capture(self) -> MenuState:
        held = {control: list(actions) for control, actions in self._held.items()}
        return MenuState(held, list(self._taken_in_pause))

    def restore(self, state: MenuState) -> None:
        self._held = {control: list(actions) for control, actions in state.held.items()}
        self._taken_in_pause = list(state.taken_in_pause)

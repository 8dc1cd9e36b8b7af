"""Where each event goes: to a text field, a menu, a rebinding, or the players' actions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import (
    ACTION_PREFIX,
    ANALOG,
    CHARACTER,
    KEYS,
    PLUGGED,
    POINTER,
    WHEEL,
    InputEvent,
    is_on_pad,
)
from wireplay_engine.input.devices import Owners, part_of
from wireplay_engine.input.menu_presses import MenuPresses, MenuState
from wireplay_engine.input.player import PRESS_AT, Player
from wireplay_engine.input.typing import Typing
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.input.service import Input


class RoutingState(NamedTuple):
    pushed: dict[str, dict[int, float]] = {}
    plugged: list[int] = []
    rebinding: str = ""
    rebinding_player: int = 0
    menu: MenuState = MenuState()


class Router:
    """Player 0 has every device at this screen, and each of `seated` those that are its own.

    Any other player is on the network, and has only the events that carry its number.
    """

    def __init__(self, source: Input, bindings: Bindings, players: dict[int, Player]) -> None:
        self._input, self._bindings, self._players = source, bindings, players
        self._everyone = players[0]
        self.seated: dict[int, Player] = {}
        self.owners = Owners({})
        self.pushed: dict[str, dict[int, float]] = {}  # how far, by control and by source
        self.plugged: set[int] = set()
        self.rebinding, self.rebinding_player = "", 0
        self.menu = MenuPresses()
        self.typing = Typing(self._everyone.controls)

    def apply(self, events: Iterable[InputEvent]) -> bool:
        """Says whether a pointer has moved."""
        has_pointed = False
        typed: list[str] = []  # a paste is one edit
        for control, value, y, row in events:
            player = self._input._player(row)
            is_local = player is self._everyone or row in self.seated
            if control == CHARACTER:
                typed += chr(int(value)) if is_local else ""
                continue
            if typed:
                self._deliver(typed)
            if control == POINTER:
                has_pointed = True
                for each in self._at_this_screen() if is_local else [player]:
                    each.pointer = Vec2(value, y)
            elif is_local:
                self._apply_local(control, value, int(y), row)
            elif control == WHEEL:
                _turn(value, [player], partial(self._move, player))
            elif control != PLUGGED:
                self._move(player, control, value)
        self._deliver(typed)
        return has_pointed

    def mute(self, controls: Iterable[str]) -> bool:
        """The game sees those of them that are held go up. Says whether there were any."""
        has_muted = False
        for control in controls:
            for player in self._at_this_screen():
                if player.controls.get(control) and control not in player.muted:
                    player.muted.add(control)
                    self._refresh(player, control)
                    has_muted = True
        return has_muted

    def end_pause(self) -> None:
        self.mute(self.menu.end_pause())

    def share_out(self, owners: Owners) -> bool:
        """What is held on a device that changes hands is no new press. Says if anything moved."""
        self.owners, has_moved = owners, False
        for player in self.seated.values():
            for control in sorted({*player.controls, *self.pushed}):
                value = self._shaped(control, self._pushed_by(player, control))
                if value != player.controls.get(control, 0.0):
                    player.controls[control], has_moved = value, True
                    player.muted.discard(control)
                    if value and control in self._everyone.muted:
                        player.muted.add(control)
                    self._refresh(player, control, may_press=False)
        return has_moved

    def unseat(self, number: int) -> bool:
        """Lets go of what was pressed by that player's number. Says whether there was any."""
        del self.seated[number]
        controls = [control for control, sources in self.pushed.items() if -number in sources]
        for control in controls:
            self._push(control, 0.0, -number)
        return bool(controls)

    def held(self) -> list[InputEvent]:
        """The events that would push all that is pushed now."""
        return [
            InputEvent(control, value, float(max(0, source)), max(0, -source))
            for control, sources in self.pushed.items()
            for source, value in sources.items()
        ]

    def capture(self) -> RoutingState:
        pushed = {control: dict(sources) for control, sources in self.pushed.items()}
        rebinding = self.rebinding, self.rebinding_player
        return RoutingState(pushed, sorted(self.plugged), *rebinding, self.menu.capture())

    def restore(self, state: RoutingState) -> None:
        self.pushed = {control: dict(sources) for control, sources in state.pushed.items()}
        self.plugged = set(state.plugged)
        self.rebinding, self.rebinding_player = state.rebinding, state.rebinding_player
        self.menu.restore(state.menu)

    def _at_this_screen(self) -> list[Player]:
        return [self._everyone, *self.seated.values()]

    def _deliver(self, typed: list[str]) -> None:
        if typed and self.typing.listener:
            self.typing.listener("".join(typed))
        typed.clear()

    def _apply_local(self, control: str, value: float, pad: int, row: int) -> None:
        if row == 1 and control.startswith(ACTION_PREFIX):
            row = 0  # an action that is pressed for no one is player 1's too
        source = -row or (pad if is_on_pad(control) else 0)
        if control == PLUGGED:
            self._plug(pad, bool(value))
        elif control == WHEEL:
            if value and not self.menu.takes_wheel(value):
                owner = self.seated.get(self.owners.of("wheel_up", source))
                players = [self._everyone, owner] if owner else [self._everyone]
                _turn(value, players, lambda it, to: self._push(it, to, source))
        elif value and self.typing.listener and control in KEYS:
            self.pushed.setdefault(control, {})[source] = 1.0
            for player in (self._everyone, self.seated.get(self.owners.of(control, source))):
                if player is not None:
                    player.controls[control] = 1.0
                    player.muted.add(control)
            self.typing.listener(self.typing.stroke(control))
        else:
            if value and source >= 0 and is_on_pad(control):
                self.plugged.add(pad)
            self._push(control, value, source)

    def _plug(self, pad: int, is_in: bool) -> None:
        if is_in:
            self.plugged.add(pad)
            return
        self.plugged.discard(pad)
        for control in [it for it, sources in self.pushed.items() if pad in sources]:
            if is_on_pad(control):
                self._push(control, 0.0, pad)

    def _push(self, control: str, value: float, source: int) -> None:
        """One source's share of a control. Of several gamepads, the farthest push counts."""
        sources = self.pushed.setdefault(control, {})
        before = sources.pop(source, 0.0)
        if value > 0:
            sources[source] = value
        elif not sources:
            del self.pushed[control]
        went_down = self._shaped(control, before) < PRESS_AT <= self._shaped(control, value)
        is_taken = went_down and bool(self.rebinding) and self._rebind(control, source)
        is_taken = self._move_everyone(control, max(sources.values(), default=0.0), is_taken)
        is_device = source >= 0 and not control.startswith((ACTION_PREFIX, WHEEL))
        if went_down and is_device and not is_taken:
            part = part_of(control, source)
            for backlog in (self._everyone.for_fixed, self._everyone.for_update):
                backlog.parts += (part,) * (part not in backlog.parts)
        if self.seated and (player := self.seated.get(self.owners.of(control, source))):
            is_taken |= control in player.muted and self.menu.holds(control)
            self._move(player, control, self._pushed_by(player, control), is_taken)

    def _rebind(self, control: str, source: int) -> bool:
        """Says whether it takes the press."""
        action, player = self.rebinding, self.rebinding_player

        def is_replaced(other: str) -> bool:
            if is_on_pad(other) or is_on_pad(control):
                return is_on_pad(other) and is_on_pad(control)
            return not player or self.owners.of(other, 0) == player

        if control.startswith(ACTION_PREFIX) or self.menu.holds(control):
            return False
        if control != "escape" and player and self.owners.of(control, source) != player:
            return False
        self.rebinding, self.rebinding_player = "", 0
        if control != "escape":
            kept = [it for it in self._bindings.controls_of(action) if not is_replaced(it)]
            self._input.bind(action, [*kept, control] if is_on_pad(control) else [control, *kept])
        return True

    def _move_everyone(self, control: str, value: float, is_taken: bool) -> bool:
        """Says whether a rebinding or a menu has taken the press."""
        player, menu, value = self._everyone, self.menu, self._shaped(control, value)
        went_down = player.controls.get(control, 0.0) < PRESS_AT <= value
        went_down = went_down and not menu.holds(control)
        player.controls[control] = value
        menu.follow(control, value)
        if went_down or not value:
            player.muted.discard(control)
        if is_taken:
            player.muted.add(control)
        elif went_down:
            actions = self._bindings.actions_of(control)
            menu.offer(player, control, actions, self._input._scene.paused)
            is_taken = control in player.muted
        self._show(player, control, went_down and not is_taken)
        return is_taken

    def _move(self, player: Player, control: str, value: float, is_taken: bool = False) -> None:
        value = self._shaped(control, value)
        went_down = player.controls.get(control, 0.0) < PRESS_AT <= value
        player.controls[control] = value
        if is_taken and value:
            player.muted.add(control)
        elif went_down or not value:
            player.muted.discard(control)
        self._show(player, control, went_down and not is_taken)

    def _show(self, player: Player, control: str, is_pressed: bool) -> None:
        if is_pressed and not control.startswith(WHEEL):
            player.for_fixed.control = player.for_update.control = control
        self._refresh(player, control)

    def _refresh(self, player: Player, control: str, may_press: bool = True) -> None:
        for action in self._bindings.actions_of(control):
            player.refresh(action, self._bindings.controls_of(action), may_press)

    def _pushed_by(self, player: Player, control: str) -> float:
        sources = self.pushed.get(control, {}).items()
        own = (value for source, value in sources if self.owners.of(control, source) == player.row)
        return max(own, default=0.0)

    def _shaped(self, control: str, value: float) -> float:
        value = 1.0 if value > 1 else value if value > 0 else 0.0
        if control not in ANALOG:
            return value
        dead_zone = self._input.dead_zone
        return (value - dead_zone) / (1 - dead_zone) if value > dead_zone else 0.0


def _turn(notches: float, players: list[Player], move: Callable[[str, float], None]) -> None:
    if not notches:
        return
    for player in players:
        player.for_fixed.wheel += notches
        player.for_update.wheel += notches
    for position in (1.0, 0.0):
        move("wheel_up" if notches > 0 else "wheel_down", position)

"""The `Input` service: events go in before a tick, and actions come out during it."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import (
    ACTION_PREFIX,
    ANALOG,
    CHARACTER,
    KEYS,
    POINTER,
    WHEEL,
    InputError,
    InputEvent,
    is_on_pad,
    require_control,
    suggestion,
)
from wireplay_engine.input.menu_presses import MenuPresses
from wireplay_engine.input.player import PRESS_AT, UPDATE_KINDS, Changes, Player, UpdateKind
from wireplay_engine.input.saved_bindings import SavedBindings
from wireplay_engine.input.typing import Stroke, Typing
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import Saves
from wireplay_engine.world.columns import Column
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class ActionColumns(NamedTuple):
    value: Column
    down: Column
    pressed: Column
    released: Column


class Input:
    """Each press and release is seen once in `update` and once in `fixed_update`.

    `queue` holds the events for the next tick, and `applied` those that the latest tick took.
    Row n of `scene.tables["input"]` mirrors player n for compiled graphs.
    """

    def __init__(self, scene: Scene) -> None:
        self.queue: list[InputEvent] = []
        self.applied: list[InputEvent] = []
        self.dead_zone = 0.2
        self._scene = scene
        self._bindings = Bindings()
        self._players = {0: Player(0)}
        self._columns: dict[str, ActionColumns] = {}
        self._table = table = scene.tables["input"]
        for name in ("pointer_x", "pointer_y", "pointer_world_x", "pointer_world_y", "wheel"):
            table.column(name, "float")
        table.column("any_pressed", "bool")
        self._player_column = scene.tables["objects"].column("player", "int")
        self._rebinding = ""
        self._menu: MenuPresses | None = None
        self._typing = Typing(self._players[0].controls)
        self._has_pointer = False
        self._busy = False  # some player has changes to show, or to take away again
        self._pressed_in_pause = False  # the latest events arrived while the game stood still
        self._shown_in_pause = False  # what the players' `seen` holds was shown during a pause
        self._coming_update: UpdateKind | None = None  # None once its pass has begun
        self._may_miss_release: set[UpdateKind] = set()
        self._sight: object = None
        self._view = scene.services[View]
        self._saved = SavedBindings(scene.services[Saves])
        scene.services[Saves].on_loaded.append(self._load_bindings)
        self._load_bindings()
        scene.stages.frame_begin.append(self._begin_frame)
        scene.stages.fixed_begin.append(self._begin_fixed_step)
        scene.stages.update_begin.append(self._begin_update)
        scene.stages.before_pass.append(self._before_pass)

    # Reading

    def down(self, action: str, player: int = 0) -> bool:
        """Whether an action is held."""
        return self._reader(action, player).is_down(action)

    def pressed(self, action: str, player: int = 0) -> bool:
        """Whether an action has just gone down."""
        return action in self._reader(action, player).seen.pressed

    def released(self, action: str, player: int = 0) -> bool:
        """Whether an action has just been let go."""
        return action in self._reader(action, player).seen.released

    def value(self, action: str, player: int = 0) -> float:
        """How far an action is pushed, from 0 to 1."""
        return self._reader(action, player).value(action)

    def axis(self, negative: str, positive: str, player: int = 0) -> float:
        """From -1 to 1: the second action less the first."""
        return self.value(positive, player) - self.value(negative, player)

    def direction(self, player: int = 0) -> Vec2:
        """Where left, right, up and down point together, no longer than 1."""
        direction = Vec2(self.axis("left", "right", player), self.axis("up", "down", player))
        return direction.normalized() if direction.length > 1 else direction

    def any_pressed(self, player: int = 0) -> bool:
        """Whether any key or button has just gone down."""
        return bool(self._player(player).seen.control)

    def pressed_control(self, player: int = 0) -> str:
        """The name of the control that has just gone down, or an empty string."""
        control = self._player(player).seen.control
        return "" if control.startswith(ACTION_PREFIX) else control

    def pointer(self, player: int = 0) -> Vec2:
        """Where the mouse is on the logical screen."""
        return self._player(player).pointer

    def pointer_world(self, player: int = 0) -> Vec2:
        """Where the mouse is in the scene."""
        row, columns = self._player(player).row, self._table.columns
        return Vec2(columns["pointer_world_x"].cells[row], columns["pointer_world_y"].cells[row])

    def wheel(self, player: int = 0) -> float:
        """How many notches the wheel has just turned. Away from the player is positive."""
        return self._player(player).seen.wheel

    def action_columns(self, action: str) -> ActionColumns:
        """The columns that mirror an action from now on."""
        if action not in self._columns:
            self._bindings.require(action)
            column = self._table.column
            flags = (column(f"{name}:{action}", "bool") for name in ("down", "pressed", "released"))
            self._columns[action] = ActionColumns(column(f"value:{action}", "float"), *flags)
            for player in self._players.values():
                self._write_columns(player, (action,))
        return self._columns[action]

    # Feeding. Everything here takes effect at the start of the next tick.

    def send(self, event: InputEvent) -> None:
        """Queues an event, or raises if it makes no sense."""
        control, value, y, player = event
        self._player(player)
        if not (math.isfinite(value) and math.isfinite(y)):
            raise InputError(f'"{control}" needs finite numbers, not {value!r} and {y!r}')
        if control.startswith(ACTION_PREFIX):
            self._bindings.require(control.removeprefix(ACTION_PREFIX))
        elif control == CHARACTER:
            if not 0 <= value <= sys.maxunicode:
                raise InputError(f"there is no character with the code {value!r}")
        elif control not in (POINTER, WHEEL):
            require_control(control)
        self.queue.append(InputEvent(control, float(value), float(y), player))

    def set_value(self, action: str, value: float, player: int = 0) -> None:
        """Pushes an action or a control part of the way, until it is set again."""
        self._bindings.require(action)
        control = ACTION_PREFIX + action if action in self._bindings.declared else action
        self.send(InputEvent(control, value, player=player))

    def press(self, action: str, player: int = 0) -> None:
        """Holds an action or a control down until `release`."""
        self.set_value(action, 1.0, player)

    def release(self, action: str, player: int = 0) -> None:
        self.set_value(action, 0.0, player)

    def tap(self, action: str, player: int = 0) -> None:
        """Presses and releases within one frame."""
        self.press(action, player)
        self.release(action, player)

    def type(self, text: str) -> None:
        """Types or pastes text. Only a text field that is being edited takes it."""
        for character in text:
            self.send(InputEvent(CHARACTER, ord(character)))

    def move_pointer(self, position: tuple[float, float], player: int = 0) -> None:
        """Puts the mouse at a point of the logical screen."""
        self.send(InputEvent(POINTER, *position, player))

    def add_player(self) -> int:
        """A new player's number, for events and for the objects' `player` column."""
        row = self._table.allocate(self)
        self._players[row] = Player(row)
        return row

    def remove_player(self, player: int) -> None:
        """Forgets a player. Its objects go back to player 0."""
        if self._player(player).row == 0:
            raise InputError("the local player cannot be removed")
        del self._players[player]
        self.queue[:] = [event for event in self.queue if event.player != player]
        self._player_column.array[self._player_column.array == player] = 0
        self._table.release(player)

    # Bindings

    @property
    def actions(self) -> list[str]:
        """The names of the game's actions."""
        return list(self._bindings.declared)

    def define(self, table: Mapping[str, object]) -> None:
        """Adds actions or replaces default ones, as the `[input]` table of `game.toml` does."""
        self._bindings.declare(table)
        self._load_bindings()

    def bindings(self, action: str) -> list[str]:
        """The controls that move an action."""
        return list(self._bindings.controls_of(action))

    def bind(self, action: str, controls: str | list[str]) -> None:
        """Gives an action other controls, and keeps that in the saved data."""
        self._require_declared(action)
        self._saved.set(action, controls)
        self._load_bindings()

    def reset_bindings(self, action: str = "") -> None:
        """Takes back the player's changes to one action, or to all."""
        if action:
            self._require_declared(action)
            self._saved.forget(action)
        else:
            self._saved.clear()
        self._load_bindings()

    def rebind(self, action: str) -> None:
        """Binds the next control pressed, which does nothing else. Escape calls it off.

        A gamepad control replaces the action's gamepad controls, and any other the rest.
        """
        self._require_declared(action)
        self._rebinding = action

    @property
    def rebinding(self) -> str:
        """The action that `rebind` is waiting to bind, or an empty string."""
        return self._rebinding

    def _require_declared(self, action: str) -> None:
        if action not in self._bindings.declared:
            raise InputError(f'there is no action "{action}"{suggestion(action, self.actions)}')

    def _load_bindings(self) -> None:
        changed, problems = self._saved.read()
        self._bindings.change(changed)
        for player in self._players.values():
            for action in self._bindings.declared if player.controls else ():
                player.refresh(action, self._bindings.controls_of(action), may_press=False)
                self._busy = True
        for problem in problems:
            self._scene.report(problem, None, "reading the saved data")

    def _finish_rebinding(self, control: str) -> None:
        action, self._rebinding = self._rebinding, ""
        if control != "escape":
            kept = [it for it in self.bindings(action) if is_on_pad(it) != is_on_pad(control)]
            self.bind(action, [*kept, control] if is_on_pad(control) else [control, *kept])

    # The frame

    def _player(self, player: int) -> Player:
        if player not in self._players:
            raise InputError(f"there is no player {player!r}")
        return self._players[player]

    def _reader(self, action: str, player: int) -> Player:
        self._bindings.require(action)
        return self._player(player)

    def _begin_frame(self) -> None:
        if self._pressed_in_pause:
            self._end_pause()
        if self.queue or self.applied:
            self.applied, self.queue = self.queue, []
            if self.applied:
                self._apply_all()
        self._has_pointer |= bool(self._view._cameras)  # under one, even 0, 0 is somewhere else
        if self._has_pointer:
            self._place_pointers()

    def _apply_all(self) -> None:
        self._busy, self._may_miss_release = True, set(UPDATE_KINDS)
        self._pressed_in_pause = self._is_halted()
        typed: list[str] = []  # a paste is one edit
        for control, value, y, row in self.applied:
            player = self._player(row)
            if control == CHARACTER:
                typed += chr(int(value)) if row == 0 else ""
                continue
            self._deliver(typed)
            if control in KEYS and value and row == 0 and self._typing.listener:
                player.controls[control] = 1.0
                player.muted.add(control)
                self._typing.listener(self._typing.stroke(control))
            elif control == POINTER:
                player.pointer, self._has_pointer = Vec2(value, y), True
                self._table.columns["pointer_x"].cells[row] = value
                self._table.columns["pointer_y"].cells[row] = y
            elif control != WHEEL:
                self._move(player, control, min(1.0, max(0.0, value)))
            elif value and not (row == 0 and self._menu and self._menu.takes_wheel(value)):
                player.for_fixed.wheel += value
                player.for_update.wheel += value
                for position in (1.0, 0.0):
                    self._move(player, "wheel_up" if value > 0 else "wheel_down", position)
        self._deliver(typed)

    def _deliver(self, typed: list[str]) -> None:
        if typed and self._typing.listener:
            self._typing.listener("".join(typed))
        typed.clear()

    def _type_into(self, listener: Callable[[str | Stroke], None] | None) -> None:
        """While there is a listener, it gets the keys. The game sees those that were held go up."""
        self._typing.listener, player = listener, self._players[0]
        for key in [
            it for it, value in player.controls.items() if listener and value and it in KEYS
        ]:
            player.muted.add(key)
            self._refresh(player, key)
            self._busy, self._may_miss_release = True, set(UPDATE_KINDS)

    def _move(self, player: Player, control: str, value: float) -> None:
        if control in ANALOG:
            value = (value - self.dead_zone) / (1 - self.dead_zone) if value > self.dead_zone else 0
        went_down = player.controls.get(control, 0.0) < PRESS_AT <= value
        player.controls[control] = float(value)
        menu = self._menu if player.row == 0 else None
        if menu is not None:
            went_down &= not menu.holds(control)
            menu.follow(control, value)
        if went_down or not value:
            player.muted.discard(control)
        is_action = control.startswith(ACTION_PREFIX)
        if went_down and self._rebinding and player.row == 0 and not is_action:
            player.muted.add(control)
            self._finish_rebinding(control)
        elif went_down and menu is not None:
            menu.offer(player, control, self._actions_of(control), self._scene.paused)
        if went_down and control not in player.muted and not control.startswith(WHEEL):
            player.for_fixed.control = player.for_update.control = control
        self._refresh(player, control)

    def _actions_of(self, control: str) -> list[str]:
        if control.startswith(ACTION_PREFIX):
            return [control.removeprefix(ACTION_PREFIX)]
        return self._bindings.actions_of(control)

    def _refresh(self, player: Player, control: str) -> None:
        for action in self._actions_of(control):
            player.refresh(action, self._bindings.controls_of(action))

    def _place_pointers(self) -> None:
        # A camera that moves takes the pointer with it.
        sight = (self._view.camera and self._view.viewpoint, self._view.size)
        if sight == self._sight and not self.applied:
            return
        self._sight = sight
        columns = self._table.columns
        x, y = columns["pointer_world_x"].cells, columns["pointer_world_y"].cells
        for row, player in self._players.items():
            x[row], y[row] = player.pointer_world or self._view.screen_to_world(player.pointer)

    def _is_halted(self) -> bool:
        return self._scene.paused or not self._scene.time_scale

    def _end_pause(self) -> None:
        """What was pressed on a pause menu must not reach the game that goes on after it."""
        if self._pressed_in_pause and not self._is_halted():
            self._pressed_in_pause = False
            self._busy, self._may_miss_release = True, set(UPDATE_KINDS)
            for control in self._menu.end_pause(self._players[0]) if self._menu else ():
                self._refresh(self._players[0], control)
            for player in self._players.values():
                player.for_fixed.clear()
                player.for_update.clear()

    def _begin_fixed_step(self) -> None:
        self._coming_update = "fixed_update"
        if self._busy:
            self._show("fixed_update")

    def _begin_update(self) -> None:
        self._coming_update = "update"
        if self._busy:
            self._show("update")

    def _show(self, kind: UpdateKind) -> None:
        self._end_pause()
        self._busy, self._shown_in_pause = False, self._scene.paused
        for player in self._players.values():
            self._set_seen(player, player.backlog(kind).take())
            self._busy |= bool(player.seen or player.for_fixed or player.for_update)

    def _before_pass(self) -> None:
        """A pause may have begun or ended since `_show`, in a wait or in the pass before."""
        kind, self._coming_update = self._coming_update, None
        if not (self._may_miss_release or self._shown_in_pause) or self._scene.paused:
            return
        if self._shown_in_pause:
            self._shown_in_pause = False
            self._end_pause()
            for player in self._players.values():
                self._set_seen(player, Changes())
        if kind is not None and kind in self._may_miss_release:
            players = self._players.values()
            for player in players:
                if missed := player.catch_up(kind):
                    self._write_columns(player, missed)
                    self._busy = True
            if not any(it.backlog(kind) for it in players):
                self._may_miss_release.remove(kind)

    def _set_seen(self, player: Player, seen: Changes) -> None:
        before, player.seen = player.seen, seen
        self._write_columns(
            player,
            (*player.stale, *before.pressed, *before.released, *seen.pressed, *seen.released),
        )
        player.stale.clear()
        columns = self._table.columns
        columns["wheel"].cells[player.row] = seen.wheel
        columns["any_pressed"].cells[player.row] = bool(seen.control)

    def _write_columns(self, player: Player, actions: Iterable[str]) -> None:
        row = player.row
        for action in actions:
            if columns := self._columns.get(action):
                columns.value.cells[row] = player.value(action)
                columns.down.cells[row] = player.is_down(action)
                columns.pressed.cells[row] = action in player.seen.pressed
                columns.released.cells[row] = action in player.seen.released

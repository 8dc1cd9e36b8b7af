"""The `Input` service: events go in before a tick, and actions come out during it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import (
    ACTION_PREFIX,
    CHARACTER,
    CONTROLS,
    KEYS,
    POINTER,
    InputError,
    InputEvent,
    is_on_pad,
    require_sense,
)
from wireplay_engine.input.devices import Owners
from wireplay_engine.input.mirror import ActionColumns, Mirror
from wireplay_engine.input.player import Player, PlayerState
from wireplay_engine.input.routing import Router, RoutingState
from wireplay_engine.input.saved_bindings import SavedBindings
from wireplay_engine.input.showing import Showing, ShowingState
from wireplay_engine.input.typing import Stroke
from wireplay_engine.networking.service import MOST_PLAYERS
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import Saves
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_DEAD_ZONE = 0.2


class InputState(NamedTuple):
    """`queue` has each event's fields. `seated` are the players who have devices of their own."""

    players: dict[int, PlayerState] = {0: PlayerState()}
    seated: list[int] = []
    queue: list[tuple[str, float, float, int]] = []
    routing: RoutingState = RoutingState()
    showing: ShowingState = ShowingState()
    dead_zone: float = _DEAD_ZONE


class Input:
    """Each press and release is seen once in `update` and once in `fixed_update`.

    `queue` holds the events for the next tick, and `applied` those that the latest tick took.
    Player 0 is every device at this screen.
    """

    _is_saved = False  # loading a game leaves the keys that are held now

    def __init__(self, scene: Scene) -> None:
        self.queue: list[InputEvent] = []
        self.applied: list[InputEvent] = []
        self.dead_zone = _DEAD_ZONE
        self._scene, self._view = scene, scene.services[View]
        self._bindings = Bindings()
        self._players = {0: Player(0)}
        self._mirror = Mirror(scene.tables["input"])
        self._player_column = scene.tables["objects"].column("player", "int")
        self._router = router = Router(self, self._bindings, self._players)
        self._showing = showing = Showing(scene, self._players, self._mirror, router.end_pause)
        self._menu, self._typing = router.menu, router.typing
        self._view_key: object = None  # what the pointers were last seen through
        self._restores = 0  # after each, a window tells again what is held
        self._saved = SavedBindings(scene.services[Saves])
        scene.services[Saves].on_loaded.append(self._load_bindings)
        self._load_bindings()
        scene.stages.frame_begin.append(self._begin_frame)
        scene.stages.fixed_begin.append(showing.begin_fixed_step)
        scene.stages.update_begin.append(showing.begin_update)
        scene.stages.before_pass.append(showing.before_pass)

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
        return self._player(player).pointer_in_scene

    def wheel(self, player: int = 0) -> float:
        """How many notches the wheel has just turned. Away from the player is positive."""
        return self._player(player).seen.wheel

    @property
    def is_typing(self) -> bool:
        """Whether the keys go to a text field, and not to the game."""
        return self._typing.listener is not None

    def action_columns(self, action: str) -> ActionColumns:
        """The columns that mirror an action from now on."""
        if action not in self._mirror.actions:
            self._bindings.require(action)
            self._mirror.add(action)
            for player in self._players.values():
                self._mirror.write_actions(player, (action,))
        return self._mirror.actions[action]

    # Feeding. Everything here takes effect at the start of the next tick.

    def send(self, event: InputEvent) -> None:
        """Queues an event, or raises if it makes no sense."""
        control, value, y, player = event
        self._player(player)
        require_sense(InputEvent(*event))
        if control.startswith(ACTION_PREFIX):
            self._bindings.require(control.removeprefix(ACTION_PREFIX))
        self.queue.append(InputEvent(control, float(value), float(y), player))

    def set_value(self, action: str, value: float, player: int = 0, pad: int = 1) -> None:
        """Pushes an action or a control part of the way, until it is set again."""
        self._bindings.require(action)
        control = ACTION_PREFIX + action if action in self._bindings.declared else action
        if pad != 1 and not is_on_pad(control):
            raise InputError(
                f'with `pad`, name a gamepad\'s control such as "pad_a", not "{action}"'
            )
        self.send(InputEvent(control, value, pad - 1, player))

    def press(self, action: str, player: int = 0, pad: int = 1) -> None:
        """Holds an action or a control down until `release`."""
        self.set_value(action, 1.0, player, pad)

    def release(self, action: str, player: int = 0, pad: int = 1) -> None:
        self.set_value(action, 0.0, player, pad)

    def tap(self, action: str, player: int = 0, pad: int = 1) -> None:
        """Presses and releases within one frame."""
        self.press(action, player, pad)
        self.release(action, player, pad)

    def release_all(self) -> None:
        """Lets go of everything that is held at this screen."""
        self.queue += [event._replace(value=0.0) for event in self._router.held()]

    def type(self, text: str) -> None:
        """Types or pastes text. Only a text field that is being edited takes it."""
        for character in text:
            self.send(InputEvent(CHARACTER, ord(character)))

    def move_pointer(self, position: tuple[float, float], player: int = 0) -> None:
        """Puts the mouse at a point of the logical screen."""
        self.send(InputEvent(POINTER, *position, player))

    def add_player(self) -> int:
        """A new player's number, for events and for the objects' `player` column."""
        if self._router.seated:
            raise InputError("players on a network cannot join those who share a screen")
        row = self._mirror.table.allocate(self)
        self._players[row] = Player(row)
        return row

    def remove_player(self, player: int) -> None:
        """Forgets a player. Its objects go back to player 0."""
        if self._player(player).row == 0 or player in self._router.seated:
            raise InputError("the local player cannot be removed")
        del self._players[player]
        self.queue[:] = [event for event in self.queue if event.player != player]
        self._player_column.array[self._player_column.array == player] = 0
        self._mirror.table.release(player)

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
        self._bindings.require_declared(action)
        self._saved.set(action, controls)
        self._load_bindings()

    def reset_bindings(self, action: str = "") -> None:
        """Takes back the player's changes to one action, or to all."""
        if action:
            self._bindings.require_declared(action)
            self._saved.forget(action)
        else:
            self._saved.clear()
        self._load_bindings()

    def rebind(self, action: str, player: int = 0) -> None:
        """Binds the next control pressed, which does nothing else. Escape calls it off.

        A gamepad control replaces the action's gamepad controls, and any other the rest.
        With a `player`, only that player's devices are heard, and only their keys are replaced.
        """
        self._bindings.require_declared(action)
        self._router.rebinding = action
        self._router.rebinding_player = self._player(player).row

    @property
    def rebinding(self) -> str:
        """The action that `rebind` is waiting to bind, or an empty string."""
        return self._router.rebinding

    def _load_bindings(self) -> None:
        changed, problems = self._saved.read()
        self._bindings.change(changed)
        for player in self._players.values():
            for action in self._bindings.declared if any(player.controls.values()) else ():
                player.refresh(action, self._bindings.controls_of(action), may_press=False)
                self._showing.is_busy = True
        for problem in problems:
            self._scene.report(problem, None, "reading the saved data")

    # Players

    def _player(self, player: int) -> Player:
        if player in self._players:
            return self._players[player]
        if player == 1 and len(self._players) == 1 and self._scene.mode != "server":
            return self._players[0]  # who has every device until some are assigned
        raise InputError(f"there is no player {player!r}")

    def _reader(self, action: str, player: int) -> Player:
        if action not in self._bindings.declared and action not in CONTROLS:
            self._bindings.require(action)
        return self._players.get(player) or self._player(player)

    def _seat(self, numbers: list[int], owners: Owners) -> None:
        """Makes those the players who have devices of their own."""
        self._keep_seats(numbers)
        if self._router.share_out(owners):
            self._showing.note_changes()
        for player in self._router.seated.values():
            self._mirror.write_all(player)

    def _keep_seats(self, numbers: list[int]) -> None:
        seated, everyone = self._router.seated, self._players[0]
        for number in [it for it in seated if it not in numbers]:
            if self._router.unseat(number):
                self._showing.note_changes()
            self.queue[:] = [event for event in self.queue if event.player != number]
            self._mirror.write_all(Player(number))
            del self._players[number]
        for number in [it for it in numbers if it not in seated]:
            self._mirror.table.reserve(MOST_PLAYERS + 1)
            self._players[number] = seated[number] = player = Player(number)
            player.pointer, player.pointer_in_scene = everyone.pointer, everyone.pointer_in_scene

    def _type_into(self, listener: Callable[[str | Stroke], None] | None) -> None:
        """While there is a listener, it gets the keys. The game sees those that were held go up."""
        self._typing.listener = listener
        if listener and self._router.mute([it for it in self._router.pushed if it in KEYS]):
            self._showing.note_changes()

    # The frame

    def _begin_frame(self) -> None:
        if self._showing.pressed_in_pause:
            self._showing.end_pause()
        if self.queue:
            self.applied, self.queue = self.queue, []
            self._showing.note_events()
            if self._router.apply(self.applied):
                self._view_key = None
        elif self.applied:
            self.applied = []
        view, cameras = self._view, self._view._cameras
        # A camera that moves takes the pointer with it.
        view_key = [it._view_key() for it in cameras] if cameras else (), view.size
        if view_key != self._view_key:
            self._view_key = view_key
            for player in self._players.values():
                place = player.pointer_world or view.screen_to_world(player.pointer)
                player.pointer_in_scene = place
                self._mirror.write_pointer(player)

    def _capture(self) -> InputState:
        return InputState(
            {row: player.capture() for row, player in self._players.items()},
            list(self._router.seated),
            [(control, value, y, player) for control, value, y, player in self.queue],
            self._router.capture(),
            self._showing.capture(),
            float(self.dead_zone),
        )

    def _restore(self, state: InputState) -> None:
        """Players on a network stay, since their connections do."""
        self.dead_zone = state.dead_zone
        self._router.restore(state.routing)
        self._keep_seats(state.seated)
        for row, player in self._players.items():
            player.restore(state.players.get(row, PlayerState()))
            self._mirror.write_all(player)
        gone = state.players.keys() - self._players.keys()
        self.queue = [InputEvent(*event) for event in state.queue if event[3] not in gone]
        self.applied, self._view_key, self._restores = [], None, self._restores + 1
        self._showing.restore(state.showing)

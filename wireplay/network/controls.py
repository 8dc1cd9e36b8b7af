"""A player's input on its way to the server. It goes as actions, so bindings stay local."""

from __future__ import annotations

from wireplay.network.messages import MOST_CHANGES, BadMessage, Controls
from wireplay_engine.input.controls import ACTION_PREFIX, POINTER, WHEEL, InputError, InputEvent
from wireplay_engine.input.service import Input
from wireplay_engine.inside.interface import player_at, visible_boxes
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.service import UI
from wireplay_engine.world.values import Vec2

_FARTHEST = 1e12


class Sampler:
    """Gathers what the local player does, apart from what is meant for the interface."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._input = scene.services[Input]
        self._sent: dict[str, float] = {}
        self._withheld: set[str] = set()  # until they are let go
        self._changes: list[tuple[str, float]] = []
        self._pointer: tuple[float, ...] = ()
        self._wheel = 0.0
        self._was_in_menu = False

    def sample(self) -> None:
        """After each tick."""
        player, ui = player_at(self._input, 0), self._scene.services.get(UI)
        is_in_menu = self._scene.paused or bool(ui and any(it.is_modal for it in visible_boxes(ui)))
        is_blocked, self._was_in_menu = is_in_menu or self._was_in_menu, is_in_menu
        is_click_taken = bool(ui and "click" in player.seen.pressed and ui.pointer_over_ui)
        for action in player.values:
            value, is_pressed = player.value(action), action in player.seen.pressed
            if is_blocked or (
                is_pressed and is_click_taken and "mouse_left" in self._input.bindings(action)
            ):
                self._withheld.add(action)
            elif not value or is_pressed:
                self._withheld.discard(action)
            if action in self._withheld:
                value = 0.0
            elif is_pressed:  # it may have been let go and pressed again within the frame
                self._change(action, 0.0)
            self._change(action, value)
        if not is_blocked:
            self._wheel += player.seen.wheel

    def _change(self, action: str, value: float) -> None:
        if self._sent.get(action, 0.0) != value:
            self._sent[action] = value
            self._changes.append((action, value))

    def take(self) -> Controls | None:
        changes, self._changes = self._changes[:MOST_CHANGES], self._changes[MOST_CHANGES:]
        controls = Controls(changes, wheel=max(-1000.0, min(1000.0, self._wheel)))
        self._wheel = 0.0
        (x, y), (world_x, world_y) = self._input.pointer(), self._input.pointer_world()
        pointer = x, y, world_x, world_y
        if pointer != self._pointer and all(abs(each) <= _FARTHEST for each in pointer):
            controls.pointer = self._pointer = pointer
        return controls if controls != Controls() else None


def feed(source: Input, row: int, controls: Controls) -> None:
    """Gives the server's `Input` one player's message. Raises BadMessage."""
    player = player_at(source, row)
    try:
        if controls.pointer:
            player.pointer_world = Vec2(*controls.pointer[2:])
            source.send(InputEvent(POINTER, *controls.pointer[:2], row))
        for action, value in controls.changes:
            source.send(InputEvent(ACTION_PREFIX + action, value, player=row))
    except InputError:
        raise BadMessage("it names an action that this game does not have") from None
    if controls.wheel:  # as an event it would also press whatever the server binds to the wheel
        player.for_fixed.wheel += controls.wheel
        player.for_update.wheel += controls.wheel
        source.send(InputEvent(WHEEL, 0.0, player=row))

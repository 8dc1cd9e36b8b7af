"""Which controls move which action: the defaults, the game's own, and the player's changes."""

from __future__ import annotations

from collections.abc import Mapping

from wireplay_engine.input.controls import (
    ACTION_PREFIX,
    CONTROLS,
    InputError,
    require_control,
    suggestion,
)

DEFAULT_ACTIONS: Mapping[str, tuple[str, ...]] = {
    "left": ("left", "a", "pad_left", "pad_left_stick_left"),
    "right": ("right", "d", "pad_right", "pad_left_stick_right"),
    "up": ("up", "w", "pad_up", "pad_left_stick_up"),
    "down": ("down", "s", "pad_down", "pad_left_stick_down"),
    "accept": ("enter", "space", "keypad_enter", "pad_a"),
    "cancel": ("escape", "pad_b"),
    "pause": ("escape", "p", "pad_start"),
    "jump": ("space", "pad_a"),
    "fire": ("space", "mouse_left", "pad_x", "pad_right_trigger"),
    "click": ("mouse_left",),
    "right_click": ("mouse_right",),
}


def read_controls(action: str, controls: object) -> tuple[str, ...]:
    """One control's name or a list of them, checked."""
    place = f'the action "{action}": '
    names = [controls] if isinstance(controls, str) else controls
    if not isinstance(names, list | tuple):
        raise InputError(f'{place}write a list of controls, such as ["space", "pad_a"]')
    return tuple(dict.fromkeys(str(require_control(name, place)) for name in names))


class Bindings:
    """Needs no scene, so a project's table can be checked before anything runs."""

    def __init__(self, table: Mapping[str, object] | None = None) -> None:
        self.declared = dict(DEFAULT_ACTIONS)
        self.changed: dict[str, tuple[str, ...]] = {}
        self._actions_of: dict[str, list[str]] = {}
        self.declare(table or {})

    def declare(self, table: Mapping[str, object]) -> None:
        if "" in table:
            raise InputError("an action needs a name")
        self.declared |= {str(name): read_controls(name, it) for name, it in table.items()}
        self._actions_of.clear()

    def change(self, changed: dict[str, tuple[str, ...]]) -> None:
        self.changed = changed
        self._actions_of.clear()

    def require(self, action: str) -> None:
        """Raises unless that is the name of an action or of a control."""
        if action not in self.declared and action not in CONTROLS:
            hint = suggestion(action, [*self.declared, *CONTROLS])
            hint = hint or "; declare it under [input] in game.toml"
            raise InputError(f'there is no action or control "{action}"{hint}')

    def require_declared(self, action: str) -> None:
        if action not in self.declared:
            raise InputError(f'there is no action "{action}"{suggestion(action, self.declared)}')

    def controls_of(self, action: str) -> tuple[str, ...]:
        if action in self.declared:
            return self.changed.get(action, self.declared[action])
        self.require(action)
        return (action,)

    def actions_of(self, control: str) -> list[str]:
        """The actions that a control moves. Its own name is one, unless an action took it."""
        if control.startswith(ACTION_PREFIX):
            return [control.removeprefix(ACTION_PREFIX)]
        if control not in self._actions_of:
            names = dict.fromkeys([*self.declared, control])
            self._actions_of[control] = [it for it in names if control in self.controls_of(it)]
        return self._actions_of[control]

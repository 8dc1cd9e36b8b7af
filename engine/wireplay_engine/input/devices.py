"""The devices that the players at one screen share out, and whose each of them is.

A *part* is the least that can belong to a player: a key, a mouse button or a whole gamepad.
"""

from __future__ import annotations

from collections.abc import Mapping

from wireplay_engine.input.controls import (
    ACTION_PREFIX,
    KEYS,
    MOST_PADS,
    MOUSE_BUTTONS,
    InputError,
    is_on_pad,
    suggestion,
)
from wireplay_engine.networking.service import NOBODY

PADS = tuple(f"pad_{number}" for number in range(1, MOST_PADS + 1))

# What a typist's left hand presses, and the space bar.
_LEFT_KEYS = (
    *"12345qwertasdfgzxcvb",
    *("backquote", "tab", "caps_lock", "space", "escape", "f1", "f2", "f3", "f4"),
    *("left_shift", "left_ctrl", "left_alt", "left_super"),
)
# Each device's parts. Of two devices that share a part, the later one here decides whose it is.
_PARTS: dict[str, tuple[str, ...]] = {
    "keyboard": tuple(KEYS),
    "keyboard_left": _LEFT_KEYS,
    "keyboard_right": tuple(key for key in KEYS if key not in _LEFT_KEYS),
    "keypad": tuple(key for key in KEYS if key.startswith("keypad_")),
    "mouse": (*MOUSE_BUTTONS, "wheel_up", "wheel_down"),
    **{name: (name,) for name in (*PADS, *KEYS)},
}


def require_device(name: object) -> str:
    if not isinstance(name, str) or name not in _PARTS:
        hint = suggestion(name, _PARTS) or '; there are "pad_1", "keyboard_left", "mouse" and more'
        raise InputError(f'there is no device "{name}"{hint}')
    return name


def device_with(part: str) -> str:
    """The device that someone who presses it means to join with."""
    if part in KEYS:
        return "keyboard_left" if part in _LEFT_KEYS else "keyboard_right"
    return part if part in PADS else "mouse"


def part_of(control: str, source: int) -> str:
    """A source is a gamepad from 0, or minus the number of a player who was moved directly."""
    return PADS[source] if is_on_pad(control) else control


class Owners:
    """Until player 1 is given a device, player 1 has all that is nobody else's."""

    def __init__(self, players: Mapping[str, int]) -> None:
        given = [device for device in _PARTS if device in players]
        self.of_part = {part: players[device] for device in given for part in _PARTS[device]}
        self._of_the_rest = NOBODY if 1 in players.values() else 1

    def of(self, control: str, source: int) -> int:
        if source < 0:
            return -source
        if control.startswith(ACTION_PREFIX):
            return 1
        return self.of_part.get(part_of(control, source), self._of_the_rest)

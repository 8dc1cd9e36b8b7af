"""The names of keys, mouse buttons and gamepad controls, and the events that move them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from string import ascii_lowercase, digits
from typing import NamedTuple

from wireplay_engine.scene.errors import GameError

POINTER = "pointer"
WHEEL = "wheel"
CHARACTER = "character"
PLUGGED = "plugged"
ACTION_PREFIX = "action:"
MOST_PADS = 16


class InputError(GameError):
    """An action, a control or a player does not exist."""


class InputEvent(NamedTuple):
    """One change from outside. A run's events, tick by tick, are all of its input.

    `control` is a control's name with its value from 0 to 1, `action:NAME` for an action that
    is moved directly, `wheel` with the notches turned, `pointer` with x in `value`,
    `character` with the code of one that was typed or pasted, or `plugged` with 1 or 0 for a
    gamepad that came or went. For that and for a gamepad's controls, `y` is the gamepad, from 0.
    """

    control: str
    value: float
    y: float = 0.0
    player: int = 0


def _run_of(names: Iterable[str], first_code: int) -> dict[str, int]:
    return {name: first_code + index for index, name in enumerate(names)}


# The numbers are GLFW's. A key is named for what it shows on a US keyboard.
KEYS = {
    **_run_of(ascii_lowercase, 65),
    **_run_of(digits, 48),
    "space": 32,
    "apostrophe": 39,
    "semicolon": 59,
    "equal": 61,
    "backquote": 96,
    **_run_of(["comma", "minus", "period", "slash"], 44),
    **_run_of(["left_bracket", "backslash", "right_bracket"], 91),
    **_run_of(["escape", "enter", "tab", "backspace", "insert", "delete"], 256),
    **_run_of(["right", "left", "down", "up", "page_up", "page_down", "home", "end"], 262),
    **_run_of(["caps_lock", "scroll_lock", "num_lock", "print_screen", "pause_break"], 280),
    **_run_of((f"f{number}" for number in range(1, 13)), 290),
    **_run_of((f"keypad_{digit}" for digit in digits), 320),
    **_run_of(["keypad_period", "keypad_divide", "keypad_multiply", "keypad_minus"], 330),
    **_run_of(["keypad_plus", "keypad_enter"], 334),
    **_run_of(["left_shift", "left_ctrl", "left_alt", "left_super"], 340),
    **_run_of(["right_shift", "right_ctrl", "right_alt", "right_super", "menu"], 344),
}
MOUSE_BUTTONS = ("mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward")
PAD_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_left_bumper", "pad_right_bumper"),
    *("pad_back", "pad_start", "pad_guide", "pad_left_stick", "pad_right_stick"),
    *("pad_up", "pad_right", "pad_down", "pad_left"),
)
# Each axis of a stick is two controls: its negative half and its positive half.
PAD_STICK_AXES = tuple(
    (f"pad_{side}_stick_{negative}", f"pad_{side}_stick_{positive}")
    for side in ("left", "right")
    for negative, positive in (("left", "right"), ("up", "down"))
)
PAD_TRIGGERS = ("pad_left_trigger", "pad_right_trigger")

ANALOG = frozenset([*(half for axis in PAD_STICK_AXES for half in axis), *PAD_TRIGGERS])
CONTROLS = frozenset([*KEYS, *MOUSE_BUTTONS, "wheel_up", "wheel_down", *PAD_BUTTONS, *ANALOG])

_OTHER_NAMES = {"esc": "escape", "return": "enter", "shift": "left_shift", "ctrl": "left_ctrl"}
_OTHER_NAMES |= {"control": "left_ctrl", "alt": "left_alt", " ": "space"}


def closest(name: object, choices: Iterable[str]) -> str:
    """The choice that may be meant, or nothing."""
    from difflib import get_close_matches

    word = str(name)[:100].lower()
    close = get_close_matches(_OTHER_NAMES.get(word, word), sorted(choices), n=1)
    return close[0] if close else ""


def suggestion(name: object, choices: Iterable[str]) -> str:
    """The end of an error message that names the closest choice, or nothing."""
    meant = closest(name, choices)
    return f'; did you mean "{meant}"?' if meant else ""


def require_control(name: object, place: str = "") -> str:
    if not isinstance(name, str) or name not in CONTROLS:
        raise InputError(f'{place}there is no control "{name}"{suggestion(name, CONTROLS)}')
    return name


def require_sense(event: InputEvent) -> None:
    """Checks all but an action's name."""
    control, value, y, _ = event
    if not (math.isfinite(value) and math.isfinite(y)):
        raise InputError(f'"{control}" needs finite numbers, not {value!r} and {y!r}')
    if control == CHARACTER:
        if not 0 <= value <= sys.maxunicode:
            raise InputError(f"there is no character with the code {value!r}")
    elif control not in (POINTER, WHEEL, PLUGGED) and not control.startswith(ACTION_PREFIX):
        require_control(control)
    if (control == PLUGGED or is_on_pad(control)) and y not in range(MOST_PADS):
        raise InputError(f"gamepads go from 1 to {MOST_PADS}, not {y + 1:g}")


def is_on_pad(control: str) -> bool:
    return control.startswith("pad_")

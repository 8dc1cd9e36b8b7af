"""GLFW's events, queued for ImGui. Callbacks see a click that polling would lose."""

from __future__ import annotations

import os
import string
from collections.abc import Callable
from pathlib import Path
from typing import Any

from imgui_bundle import imgui
from raylib import ffi, rl

from wireplay_engine.platform.devices import chain_callback

Key = imgui.Key

_PRESS, _REPEAT = 1, 2
_MOUSE_BUTTONS = 5
_SPARE_KEY = Key.app_forward
_RUNS = {  # GLFW's code for the first key, and ImGui's names from there on
    32: "space",
    39: "apostrophe",
    44: "comma minus period slash _0 _1 _2 _3 _4 _5 _6 _7 _8 _9",
    59: "semicolon",
    61: "equal",
    65: " ".join(string.ascii_lowercase) + " left_bracket backslash right_bracket",
    96: "grave_accent",
    161: "oem102 oem102",
    256: "escape enter tab backspace insert delete right_arrow left_arrow down_arrow up_arrow "
    "page_up page_down home end",
    280: "caps_lock scroll_lock num_lock print_screen pause",
    290: " ".join(f"f{number}" for number in range(1, 25)),
    320: " ".join(f"keypad{digit}" for digit in range(10)),
    330: "keypad_decimal keypad_divide keypad_multiply keypad_subtract keypad_add keypad_enter "
    "keypad_equal",
    340: "left_shift left_ctrl left_alt left_super right_shift right_ctrl right_alt right_super "
    "menu",
}
KEYS: dict[int, Key] = {
    code: getattr(Key, name)
    for first, names in _RUNS.items()
    for code, name in enumerate(names.split(), first)
}
# With each one's bit in an event, and its two keys.
_MODIFIERS = {
    Key.mod_shift: (1, {340, 344}),
    Key.mod_ctrl: (2, {341, 345}),
    Key.mod_alt: (4, {342, 346}),
    Key.mod_super: (8, {343, 347}),
}


class Events:
    """`happened` is set by every event, and cleared by whoever waits for one."""

    def __init__(self, to_screen: Callable[[float, float], tuple[float, float]]) -> None:
        self.happened = True
        self.on_drop: Callable[[list[Path]], None] | None = None  # of files, from outside
        self._io = imgui.get_io()
        self._to_screen = to_screen
        self._down: set[int] = set()
        self._modifiers: dict[Key, bool] = {}
        self._window = rl.glfwGetCurrentContext()
        chain_callback(self._window, rl.glfwSetKeyCallback, "int, int, int, int", self._on_key)
        chain_callback(self._window, rl.glfwSetCharCallback, "unsigned int", self._on_character)
        chain_callback(
            self._window, rl.glfwSetMouseButtonCallback, "int, int, int", self._on_button
        )
        chain_callback(self._window, rl.glfwSetCursorPosCallback, "double, double", self._on_cursor)
        chain_callback(self._window, rl.glfwSetCursorEnterCallback, "int", self._on_enter)
        chain_callback(self._window, rl.glfwSetScrollCallback, "double, double", self._on_scroll)
        chain_callback(self._window, rl.glfwSetWindowFocusCallback, "int", self._on_focus)
        chain_callback(self._window, rl.glfwSetWindowSizeCallback, "int, int", self._note)
        chain_callback(self._window, rl.glfwSetDropCallback, "int, char **", self._on_drop)
        self._on_refresh: Any = ffi.callback("void(GLFWwindow *)", self._note)
        rl.glfwSetWindowRefreshCallback(self._window, self._on_refresh)
        self._on_enter(1)

    def _note(self, *_: object) -> None:
        self.happened = True

    def _set_modifier(self, modifier: Key, is_down: bool) -> None:
        """In a frame of its own, or a quick Ctrl+S would arrive with Ctrl already let go."""
        if is_down != self._modifiers.get(modifier, False):
            self._modifiers[modifier] = is_down
            if imgui.get_current_context().input_events_queue:
                # ImGui leaves the rest of its queue for later when a key changes twice.
                self._io.add_key_event(_SPARE_KEY, True)
                self._io.add_key_event(_SPARE_KEY, False)
            self._io.add_key_event(modifier, is_down)

    def _on_key(self, code: int, scancode: int, action: int, modifiers: int) -> None:
        self._note()
        if action == _REPEAT:  # ImGui repeats by itself
            return
        (self._down.add if action == _PRESS else self._down.discard)(code)
        for modifier, (bit, codes) in _MODIFIERS.items():
            # On X11 the bits are those from before the event.
            is_down = codes & self._down if code in codes else modifiers & bit
            self._set_modifier(modifier, bool(is_down))
        if key := _key_as_printed(code, scancode):
            self._io.add_key_event(key, action == _PRESS)

    def _on_character(self, character: int) -> None:
        self._note()
        self._io.add_input_character(character)

    def _on_button(self, button: int, action: int, modifiers: int) -> None:
        self._note()
        for modifier, (bit, _) in _MODIFIERS.items():
            self._set_modifier(modifier, bool(modifiers & bit))
        if button < _MOUSE_BUTTONS:
            self._io.add_mouse_button_event(button, action == _PRESS)

    def _on_cursor(self, x: float, y: float) -> None:
        self._note()
        self._io.add_mouse_pos_event(*self._to_screen(x, y))

    def _on_enter(self, entered: int) -> None:
        self._note()
        if entered:
            cursor: Any = ffi.new("double[2]")
            rl.glfwGetCursorPos(self._window, cursor, cursor + 1)
            self._on_cursor(cursor[0], cursor[1])
        elif not imgui.is_any_mouse_down():
            self._io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def _on_scroll(self, sideways: float, notches: float) -> None:
        self._note()
        self._io.add_mouse_wheel_event(sideways, notches)

    def _on_drop(self, count: int, paths: Any) -> None:
        self._note()
        if self.on_drop:
            self.on_drop([Path(os.fsdecode(ffi.string(paths[index]))) for index in range(count)])

    def _on_focus(self, focused: int) -> None:
        self._note()
        self._down.clear()
        if not focused:
            self._modifiers.clear()
        self._io.add_focus_event(bool(focused))


def _key_as_printed(code: int, scancode: int) -> Key | None:
    """GLFW names keys by their place on a US keyboard, but Ctrl+Z must follow the letter."""
    if 32 < code < 256 and (name := rl.glfwGetKeyName(code, scancode)) != ffi.NULL:
        letter = ffi.string(name).upper()
        if len(letter) == 1 and letter[0] in KEYS and code not in range(48, 58):
            return KEYS[letter[0]]
    return KEYS.get(code)

"""The keyboard, the mouse and gamepads, turned into a scene's input events."""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from raylib import ffi, rl

from wireplay_engine.input import controls
from wireplay_engine.input.controls import CHARACTER, PLUGGED, POINTER, WHEEL, InputEvent
from wireplay_engine.input.service import Input

if TYPE_CHECKING:
    from wireplay_engine.platform.window import Window
    from wireplay_engine.scene.scene import Scene

ToLogical = Callable[[float, float], tuple[float, float]]

_KEY_NAMES = {code: name for name, code in controls.KEYS.items()}
_RELEASE, _PRESS, _REPEAT = 0, 1, 2
_SHIFT, _CONTROL, _ALT, _SUPER = 0x1, 0x2, 0x4, 0x8
_LONGEST_PASTE = 1000
_MOST_WAITING = 1024
# A stick trembles. Rounding keeps that out of the events, and so out of recordings.
_AXIS_STEPS = 64
_AXIS_NOISE = 0.05

# GLFW, or whoever chains on after us, may call these for as long as the process lives.
_CALLBACKS: list[object] = []


class _KeyDown(NamedTuple):
    """`shortcut` is the letter that the key has in the player's layout, if Ctrl or Cmd is held."""

    control: str
    is_repeat: bool
    shortcut: str


class Devices:
    """Listens through GLFW's callbacks, because polling loses a tap within one frame.

    Callbacks that were there before are still called, and others may be chained on later.
    """

    def __init__(self, window: Window) -> None:
        self._window = window
        self._waiting: deque[InputEvent | _KeyDown] = deque(maxlen=_MOST_WAITING)
        self._held: dict[str, None] = {}
        self._typed_keys: set[str] = set()  # those that went down while the player was typing
        self._skips_character = False
        self._window_focused = True
        self._fed: weakref.ref[Input] | None = None
        self._fed_restores = 0
        self._sent: dict[tuple[str, int], float] = {}  # by control and gamepad
        self._pads: dict[int, int] = {}  # by GLFW's slot, which other joysticks use too
        self._sent_pointer: InputEvent | None = None
        self._pad_state = ffi.new("GLFWgamepadstate *")
        handle = rl.glfwGetCurrentContext()
        cursor: Any = ffi.new("double[2]")
        rl.glfwGetCursorPos(handle, cursor, cursor + 1)
        self._cursor: tuple[float, float] = (cursor[0], cursor[1])
        chain_callback(handle, rl.glfwSetKeyCallback, "int, int, int, int", self._on_key)
        chain_callback(handle, rl.glfwSetCharCallback, "unsigned int", self._on_character)
        chain_callback(handle, rl.glfwSetMouseButtonCallback, "int, int, int", self._on_button)
        chain_callback(handle, rl.glfwSetCursorPosCallback, "double, double", self._on_cursor)
        chain_callback(handle, rl.glfwSetScrollCallback, "double, double", self._on_scroll)
        chain_callback(handle, rl.glfwSetWindowFocusCallback, "int", self._on_focus)

    def feed(
        self, scene: Scene, *, focused: bool = True, to_logical: ToLogical | None = None
    ) -> None:
        """Queues what has happened since the last call. Call it before each tick.

        While `focused` is false, the scene gets only the release of all that it thinks is held.
        `to_logical` maps GLFW's cursor coordinates, for a game that is shown in a panel.
        """
        target = scene.services[Input]
        if self._fed is None or self._fed() is not target:
            self._fed, self._sent, self._sent_pointer = weakref.ref(target), {}, None
            self._fed_restores = 0
        is_restored, self._fed_restores = self._fed_restores != target._restores, target._restores
        if is_restored:
            self._sent, self._sent_pointer = _believed_by(target), None
        if target._typing.copied is not None:
            rl.SetClipboardText(target._typing.copied.encode(errors="replace"))
            target._typing.copied = None
        pads = self._read_pads()
        if not (focused and self._window_focused):
            pads = {key: value for key, value in pads.items() if key[0] == PLUGGED}
        if focused:
            to_logical = to_logical or self._window.to_logical
            for event in self._waiting:
                if isinstance(event, _KeyDown):
                    self._send_key(target, event)
                elif event.control == CHARACTER:
                    if target.is_typing and not self._skips_character:
                        target.queue.append(event)
                    self._skips_character = False
                elif event.control == POINTER:
                    self._send_pointer(target, to_logical(event.value, event.y))
                elif event.control == WHEEL:
                    target.queue.append(event)
                else:
                    self._send(target, event.control, event.value)
            self._send_pointer(target, to_logical(*self._cursor))
            for control in self._held if is_restored and not target.is_typing else ():
                self._send(target, control, 1.0)
        self.discard()
        for control, pad in list(self._sent):
            if (control, pad) not in pads and not (focused and control in self._held):
                self._send(target, control, 0.0, pad)
        for (control, pad), value in pads.items():
            self._send(target, control, value, pad)

    def first_pressed(self, with_mouse: bool) -> str:
        """A control that has gone down since the last `discard`, or "". For binding one."""
        for event in self._waiting:
            if isinstance(event, _KeyDown):
                if not event.is_repeat:
                    return event.control
            elif with_mouse and event.control == WHEEL:
                return "wheel_up" if event.value > 0 else "wheel_down"
            elif with_mouse and event.control in controls.MOUSE_BUTTONS and event.value:
                return event.control
        pushed = (name for (name, _), value in self._read_pads().items() if value > 0.6)
        return next((name for name in pushed if name != PLUGGED), "")

    def discard(self) -> None:
        """Forgets what has happened since the last `feed`. For frames in which no game runs."""
        self._waiting.clear()

    def _send(self, target: Input, control: str, value: float, pad: int = 0) -> None:
        if value == self._sent.get((control, pad), 0.0):
            return
        target.queue.append(InputEvent(control, value, float(pad)))
        if value:
            self._sent[control, pad] = value
        else:
            del self._sent[control, pad]

    def _send_key(self, target: Input, key: _KeyDown) -> None:
        """Keys repeat only while the player types, and only if they went down then."""
        control, is_repeat, shortcut = key
        self._skips_character = is_repeat and control not in self._typed_keys
        if not target.is_typing:
            self._typed_keys.discard(control)
            if not is_repeat:
                self._send(target, control, 1.0)
        elif not self._skips_character:
            self._typed_keys.add(control)
            if shortcut == "v":
                target.type(_clipboard()[:_LONGEST_PASTE])
            elif shortcut:
                target.queue += InputEvent(shortcut, 1.0), InputEvent(shortcut, 0.0)
            else:
                self._sent[control, 0] = 1.0
                target.queue.append(InputEvent(control, 1.0))

    def _send_pointer(self, target: Input, position: tuple[float, float]) -> None:
        event = InputEvent(POINTER, float(position[0]), float(position[1]))
        if event != self._sent_pointer:
            self._sent_pointer = event
            target.queue.append(event)

    def _read_pads(self) -> dict[tuple[str, int], float]:
        """What is plugged in and pushed. A gamepad that comes takes the first free number."""
        pushed: dict[tuple[str, int], float] = {}
        state: Any = self._pad_state
        for slot in range(controls.MOST_PADS):
            if not rl.glfwGetGamepadState(slot, state):
                self._pads.pop(slot, None)
                continue
            if slot not in self._pads:
                self._pads[slot] = min({*range(controls.MOST_PADS)} - {*self._pads.values()})
            values = {PLUGGED: 1.0} | pad_values(list(state.buttons), list(state.axes))
            pushed |= {(control, self._pads[slot]): value for control, value in values.items()}
        return pushed

    def _on_key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        control = _KEY_NAMES.get(key)
        toggles_fullscreen = control == "enter" and action == _PRESS and modifiers & _ALT
        if control and action == _RELEASE:
            self._switch(control, False)
        elif control and not toggles_fullscreen:
            self._held[control] = None
            shortcut = _shortcut(control, key, scancode, modifiers)
            self._waiting.append(_KeyDown(control, action == _REPEAT, shortcut))

    def _on_character(self, code: int) -> None:
        self._waiting.append(InputEvent(CHARACTER, float(code)))

    def _on_button(self, button: int, action: int, modifiers: int) -> None:
        if button < len(controls.MOUSE_BUTTONS):
            self._switch(controls.MOUSE_BUTTONS[button], action == _PRESS)

    def _on_cursor(self, x: float, y: float) -> None:
        if self._waiting and self._waiting[-1].control == POINTER:
            self._waiting.pop()
        self._cursor = (x, y)
        self._waiting.append(InputEvent(POINTER, x, y))

    def _on_scroll(self, sideways: float, notches: float) -> None:
        if notches:
            self._waiting.append(InputEvent(WHEEL, notches))

    def _on_focus(self, focused: int) -> None:
        self._window_focused = bool(focused)
        if not focused:
            self._held.clear()

    def _switch(self, control: str, down: bool) -> None:
        if down:
            self._held[control] = None
        else:
            self._held.pop(control, None)
        self._waiting.append(InputEvent(control, float(down)))


def _believed_by(target: Input) -> dict[tuple[str, int], float]:
    """What will be plugged in and pushed once the queue has been applied."""
    plugged = [InputEvent(PLUGGED, 1.0, pad) for pad in sorted(target._router.plugged)]
    latest = {
        (control, int(y)): value
        for control, value, y, player in (*plugged, *target._router.held(), *target.queue)
        if not player and (control == PLUGGED or control in controls.CONTROLS)
    }
    return {key: value for key, value in latest.items() if value}


def _shortcut(control: str, key: int, scancode: int, modifiers: int) -> str:
    """A layout with no Latin letters has its shortcuts where the US one has them."""
    if control == "insert" and modifiers & _SHIFT:
        return "v"
    if not modifiers & (_CONTROL | _SUPER) or modifiers & _ALT:
        return ""
    name = rl.glfwGetKeyName(key, scancode)
    own = ffi.string(name).decode(errors="replace") if name != ffi.NULL else ""
    letter = own if own.isascii() else control
    return letter.lower() if len(letter) == 1 and letter.isalpha() else ""


def _clipboard() -> str:
    text = rl.glfwGetClipboardString(ffi.NULL)
    return ffi.string(text).decode(errors="replace") if text != ffi.NULL else ""


def pad_values(buttons: list[int], axes: list[float]) -> dict[str, float]:
    """The controls that are pushed, from the state of a gamepad as GLFW gives it."""
    values = dict(zip(controls.PAD_BUTTONS, map(float, buttons), strict=True))
    for (negative, positive), position in zip(controls.PAD_STICK_AXES, axes[:4], strict=True):
        values[negative], values[positive] = -position, position
    for trigger, position in zip(controls.PAD_TRIGGERS, axes[4:], strict=True):
        values[trigger] = (position + 1) / 2
    return {
        control: round(value * _AXIS_STEPS) / _AXIS_STEPS
        for control, value in values.items()
        if value > _AXIS_NOISE
    }


def chain_callback(
    handle: Any, install: Callable[[Any, Any], Any], parameters: str, listener: Callable[..., None]
) -> None:
    def callback(window: Any, *arguments: Any) -> None:
        if previous:
            previous(window, *arguments)
        listener(*arguments)

    native = ffi.callback(f"void(GLFWwindow *, {parameters})", callback)
    _CALLBACKS.append(native)
    previous = install(handle, native)

"""The window's side of an ImGui frame: size, density, cursor, clipboard and waiting."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

import raylib as rl
from imgui_bundle import ImVec2, imgui
from raylib import ffi

from wireplay.editor.backend.events import Events
from wireplay.editor.backend.painter import Painter
from wireplay_engine.platform.window import Window, framebuffer_size

_SMALLEST = (800, 500)
_Cursor = imgui.MouseCursor_
_CURSOR_SHAPES = {  # GLFW's
    _Cursor.text_input: 0x36002,
    _Cursor.hand: 0x36004,
    _Cursor.resize_ew: 0x36005,
    _Cursor.resize_ns: 0x36006,
    _Cursor.resize_nwse: 0x36007,
    _Cursor.resize_nesw: 0x36008,
    _Cursor.resize_all: 0x36009,
    _Cursor.not_allowed: 0x3600A,
}


class Screen:
    """Needs an open window and an ImGui context."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._handle = rl.glfwGetCurrentContext()
        self._painter = Painter()
        self._cursors = {
            int(kind): rl.glfwCreateStandardCursor(shape) for kind, shape in _CURSOR_SHAPES.items()
        }
        self._cursor = int(_Cursor.arrow)
        self._title = ""
        self._units_per_point = 1.0
        self._measure()
        self.events = Events(self.to_screen)
        rl.SetWindowMinSize(*_SMALLEST)
        imgui.get_io().backend_flags |= imgui.BackendFlags_.has_mouse_cursors
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: _clipboard()
        platform.platform_set_clipboard_text_fn = lambda _, text: rl.SetClipboardText(text.encode())

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """From GLFW's cursor coordinates to ImGui's."""
        return x * self._units_per_point, y * self._units_per_point

    def take_close_request(self) -> bool:
        asked = self._window.should_close or bool(rl.glfwWindowShouldClose(self._handle))
        rl.glfwSetWindowShouldClose(self._handle, 0)
        return asked

    def wait(self, seconds: float) -> None:
        """Sleeps until there is an event, or for that long."""
        rl.glfwWaitEventsTimeout(seconds)

    def begin(self) -> None:
        self._measure()
        self._window.begin_frame()

    def end(self, title: str) -> None:
        """Shows what ImGui has rendered."""
        self._painter.paint(imgui.get_draw_data(), framebuffer_size())
        if (cursor := int(imgui.get_mouse_cursor())) != self._cursor:
            self._cursor = cursor
            rl.glfwSetCursor(self._handle, self._cursors.get(cursor, ffi.NULL))
        if title != self._title:
            self._title = title
            rl.glfwSetWindowTitle(self._handle, title.encode(errors="replace"))
        self._window.end_frame()

    def _measure(self) -> None:
        points: Any = ffi.new("int[2]")
        rl.glfwGetWindowSize(self._handle, points, points + 1)
        (width, height), scale, io = framebuffer_size(), self._scale(), imgui.get_io()
        if width and height:  # a minimised window has none, and would squash the layout
            io.display_size = ImVec2(width / scale, height / scale)
            io.display_framebuffer_scale = ImVec2(scale, scale)
            self._units_per_point = width / max(1, points[0]) / scale

    def _scale(self) -> float:
        with suppress(KeyError, ValueError):
            if 0.5 <= (chosen := float(os.environ["WIREPLAY_UI_SCALE"])) <= 4:
                return chosen
        scale: Any = ffi.new("float[2]")
        rl.glfwGetWindowContentScale(self._handle, scale, scale + 1)
        return max(1.0, float(scale[0]))


def _clipboard() -> str:
    text: Any = rl.GetClipboardText()
    return "" if text == ffi.NULL else ffi.string(text).decode(errors="replace")

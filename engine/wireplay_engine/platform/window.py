"""The game's window."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any, Self

import numpy as np
import raylib as rl
from raylib import ffi

from wireplay_engine.files.held_files import patiently
from wireplay_engine.platform.desktop import center_on_monitor, opening_size
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.view import letterbox
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import Vec2

_SMALLEST_WINDOW = 64
# GLFW's hints: not visible; OpenGL 3.3; forward compatible; the core profile.
_PROBE_HINTS = {0x20004: 0, 0x22002: 3, 0x22003: 3, 0x22006: 1, 0x22008: 0x32001}
_PLATFORM_HINT, _ANY_PLATFORM, _X11 = 0x50003, 0x60000, 0x60004
_COCOA_CHANGES_FOLDER_HINT = 0x51001
_NO_OPENGL = (
    "the graphics driver lacks OpenGL 3.3, which a window needs; update the driver, "
    "or in a virtual machine or on a remote desktop turn on 3D acceleration"
)
_CALLBACKS: list[object] = []  # GLFW calls them while the window is open


class DisplayError(GameError):
    """A window could not be opened."""


class NoDisplayError(DisplayError):
    """There is no screen at all, as on a server."""


def display_available() -> bool:
    """Whether there is a screen on which an OpenGL 3.3 window opens."""
    try:
        require_display()
    except DisplayError:
        return False
    return True


def require_display() -> None:
    """Raises the DisplayError that opening a window would."""
    if rl.IsWindowReady():
        return
    if not _start_glfw():
        raise NoDisplayError("there is no display to open a window on")
    for hint, value in _PROBE_HINTS.items():
        rl.glfwWindowHint(hint, value)
    probe = rl.glfwCreateWindow(1, 1, b"", ffi.NULL, ffi.NULL)
    rl.glfwTerminate()
    if probe == ffi.NULL:
        raise DisplayError(_NO_OPENGL)


def _start_glfw() -> bool:
    if sys.platform == "linux":
        wayland = os.environ.get("WAYLAND_DISPLAY")
        if not wayland and not os.environ.get("DISPLAY"):
            return False
        # Looking for a Wayland server that is not there prints an error.
        rl.glfwInitHint(_PLATFORM_HINT, _ANY_PLATFORM if wayland else _X11)
    rl.glfwInitHint(_COCOA_CHANGES_FOLDER_HINT, 0)  # or macOS leaves the current folder
    return bool(rl.glfwInit())


def framebuffer_size() -> tuple[int, int]:
    """The open window's size in real pixels."""
    size = ffi.new("int[2]")
    rl.glfwGetFramebufferSize(rl.glfwGetCurrentContext(), size, size + 1)
    return size[0], size[1]


def read_pixels(width: int, height: int) -> Array:
    """What is being drawn into, as rows of red, green and blue bytes from the top."""
    rl.rlDrawRenderBatchActive()
    data = rl.rlReadScreenPixels(width, height)
    pixels = np.frombuffer(ffi.buffer(data, width * height * 4), np.uint8)
    colors = pixels.reshape(height, width, 4)[..., :3].copy()
    rl.MemFree(data)
    return colors


class Window:
    """Use it in a `with` block, one at a time. Draw between `begin_frame` and `end_frame`.

    `size` is the logical screen, which keeps its shape however the window is resized.
    `message`, unless it is empty, is shown over the game.
    """

    takes_f11 = True  # for full screen, as Alt+Enter is

    def __init__(
        self,
        title: str = "Wireplay",
        size: tuple[float, float] = (800, 600),
        *,
        resizable: bool = True,
        fullscreen: bool = False,
        limit_fps: bool = True,
    ) -> None:
        if not all(1 <= length <= 16384 for length in size):
            raise ValueError(f"a window is 1 to 16384 wide and high, not {tuple(size)}")
        self.size = Vec2(*size)
        self.message = ""
        self.fullscreen = fullscreen
        self._title, self._resizable, self._limit_fps = title, resizable, limit_fps
        self._is_fullscreen = False

    def __enter__(self) -> Self:
        if rl.IsWindowReady():
            raise DisplayError("a window is already open")
        rl.SetTraceLogLevel(rl.LOG_NONE)
        if not _start_glfw():
            raise NoDisplayError("there is no display to open a window on")
        width, height = opening_size(self.size)
        # An X server may reset when its last client leaves, and refuse the next one meanwhile.
        if sys.platform != "linux" or os.environ.get("WAYLAND_DISPLAY"):
            rl.glfwTerminate()  # raylib starts it again, with its own settings
        flags = rl.FLAG_WINDOW_HIGHDPI | rl.FLAG_WINDOW_ALWAYS_RUN
        flags |= rl.FLAG_WINDOW_RESIZABLE * self._resizable | rl.FLAG_VSYNC_HINT * self._limit_fps
        rl.SetConfigFlags(flags)
        rl.InitWindow(width, height, self._title.encode(errors="replace"))
        if not rl.IsWindowReady():
            raise DisplayError(_NO_OPENGL)
        center_on_monitor(rl.glfwGetCurrentContext(), self.size)
        _hide_f12_from_raylib()
        rl.SetExitKey(rl.KEY_NULL)
        rl.SetWindowMinSize(_SMALLEST_WINDOW, _SMALLEST_WINDOW)
        # Drivers may ignore vsync, so there is a cap as well.
        refresh_rate = max(60, rl.GetMonitorRefreshRate(rl.GetCurrentMonitor()))
        rl.SetTargetFPS(refresh_rate if self._limit_fps else 0)
        return self

    def __exit__(self, *exception: object) -> None:
        rl.CloseWindow()

    def set_icon(self, png: bytes) -> None:
        """macOS and Wayland take no icon this way."""
        image = ffi.new("Image*", rl.LoadImageFromMemory(b".png", png, len(png)))
        if image.data != ffi.NULL:
            rl.ImageFormat(image, rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8)
            rl.SetWindowIcon(image[0])
            rl.UnloadImage(image[0])

    @property
    def should_close(self) -> bool:
        """Whether the player has asked to close it."""
        return bool(rl.WindowShouldClose())

    def to_logical(self, x: float, y: float) -> Vec2:
        """The point of the logical screen under a cursor position. On the bars it lies outside."""
        room = ffi.new("int[2]")
        rl.glfwGetWindowSize(rl.glfwGetCurrentContext(), room, room + 1)
        left, top, width, height = letterbox(self.size, (room[0], room[1]))
        return Vec2((x - left) / max(1, width), (y - top) / max(1, height)) * self.size

    def begin_frame(self) -> None:
        if self.fullscreen != self._is_fullscreen:
            self._is_fullscreen = self.fullscreen
            rl.ToggleBorderlessWindowed()
        rl.BeginDrawing()

    def end_frame(self) -> None:
        """Shows the frame, waits for the next one's turn, and takes in the window's events."""
        rl.EndDrawing()
        pressed = list(iter(rl.GetKeyPressed, 0))
        alt = any(
            key in pressed or rl.IsKeyDown(key) or rl.IsKeyReleased(key)
            for key in (rl.KEY_LEFT_ALT, rl.KEY_RIGHT_ALT)
        )
        if (self.takes_f11 and rl.KEY_F11 in pressed) or (alt and rl.KEY_ENTER in pressed):
            self.fullscreen = not self.fullscreen

    def pixels(self) -> Array:
        """The frame so far, as rows of red, green and blue bytes. Call it before `end_frame`."""
        return read_pixels(*framebuffer_size())

    def screenshot(self, path: str | Path) -> None:
        """Saves the frame so far as a PNG. Call it before `end_frame`."""
        pixels, length = self.pixels(), ffi.new("int*")
        height, width = pixels.shape[:2]
        image = (ffi.from_buffer(pixels), width, height, 1, rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8)
        data = rl.ExportImageToMemory(image, b".png", length)
        png = ffi.buffer(data, length[0])[:]
        rl.MemFree(data)
        temporary = Path(f"{path}.tmp")
        temporary.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(png)
            patiently(lambda: temporary.replace(path))
        finally:
            temporary.unlink(missing_ok=True)


def _hide_f12_from_raylib() -> None:
    """raylib would write a screenshot. The game's own callback, chained on later, still sees it."""

    def on_key(window: Any, key: int, *rest: int) -> None:
        if key != rl.KEY_F12:
            raylibs(window, key, *rest)

    callback = ffi.callback("void(GLFWwindow *, int, int, int, int)", on_key)
    _CALLBACKS[:] = [callback]
    raylibs: Any = rl.glfwSetKeyCallback(rl.glfwGetCurrentContext(), callback)

"""How large a new window is and where it goes, so that all of it is on the monitor."""

from __future__ import annotations

import sys
from typing import Any

import raylib as rl
from raylib import ffi

from wireplay_engine.world.values import Vec2

_SMALLEST_COMFORTABLE_HEIGHT = 480
_MOST_OF_THE_MONITOR = 0.9


def opening_size(size: Vec2) -> tuple[int, int]:
    """A tiny screen opens at a whole multiple of its size, and a huge one fits the monitor.

    GLFW must be running. The result is what raylib takes: the size before the display's scale.
    """
    scale = float(max(1, -(-_SMALLEST_COMFORTABLE_HEIGHT // size.y)))
    if (monitor := rl.glfwGetPrimaryMonitor()) != ffi.NULL:
        _, _, width, height = _integers(rl.glfwGetMonitorWorkarea, monitor, 4)
        room = min(width / size.x, height / size.y) / _display_scale(monitor)
        if 0 < room < scale:
            scale = room // 1 or room * _MOST_OF_THE_MONITOR
    return max(1, round(size.x * scale)), max(1, round(size.y * scale))


def center_on_monitor(window: Any, shape: Vec2) -> None:
    """With its title bar, and clear of the task bar. The window shrinks to `shape` if it must."""
    monitors = rl.glfwGetMonitors(count := ffi.new("int *"))
    if not 0 <= (number := rl.GetCurrentMonitor()) < count[0]:
        return
    x, y, room_width, room_height = _integers(rl.glfwGetMonitorWorkarea, monitors[number], 4)
    left, top, right, bottom = _integers(rl.glfwGetWindowFrameSize, window, 4)
    room_width, room_height = room_width - left - right, room_height - top - bottom
    width, height = _integers(rl.glfwGetWindowSize, window, 2)
    if min(room_width, room_height, width, height) <= 0:
        return
    if width > room_width or height > room_height:
        scale = min(room_width / shape.x, room_height / shape.y)
        width, height = max(1, int(shape.x * scale)), max(1, int(shape.y * scale))
        rl.glfwSetWindowSize(window, width, height)
    x, y = x + left + (room_width - width) // 2, y + top + (room_height - height) // 2
    rl.glfwSetWindowPos(window, x, y)


def _display_scale(monitor: Any) -> float:
    if sys.platform == "darwin":  # it measures the monitor and the window alike, in points
        return 1.0
    scale: Any = ffi.new("float[2]")
    rl.glfwGetMonitorContentScale(monitor, scale, scale + 1)
    return float(scale[0]) or 1.0


def _integers(getter: Any, subject: Any, count: int) -> list[int]:
    values: Any = ffi.new("int[]", count)
    getter(subject, *(values + index for index in range(count)))
    return list(values)

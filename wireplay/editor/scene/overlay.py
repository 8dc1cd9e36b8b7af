"""What the viewport draws over the scene: the grid, outlines, markers and handles."""

from __future__ import annotations

import math
from collections.abc import Iterable

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes.grips import Grip
from wireplay.editing.scenes.handles import ARM, Axis, Tool, axes
from wireplay.editor.scene.value_widgets import AXIS_COLORS
from wireplay.editor.ui import theme
from wireplay_engine.rendering.view import Viewpoint
from wireplay_engine.world.values import Vec2

MARKER_RADIUS = 12.0
SELECTION = "#ffb547"

_CLOSEST_LINES = 14.0
_CLOSED = imgui.ImDrawFlags_.closed.value
_HOT = "#ffe38a"


class Overlay:
    """For one frame. Its methods take points of the world."""

    def __init__(self, eye: Viewpoint, corner: Vec2, size: Vec2) -> None:
        self._eye, self._corner, self._size = eye, corner, size
        self._origin = corner + size / 2 - eye.center * eye.zoom
        self._canvas = imgui.get_window_draw_list()

    def to_screen(self, point: Vec2) -> Vec2:
        (x, y), zoom = self._origin, self._eye.zoom
        return Vec2(x + point[0] * zoom, y + point[1] * zoom)

    def to_world(self, point: Vec2) -> Vec2:
        return self._eye.to_world(point - self._corner, self._size)

    def grid(self, step: float, is_on_light: bool) -> None:
        while step * self._eye.zoom < _CLOSEST_LINES:
            step *= 4
        low, high = self.to_world(self._corner), self.to_world(self._corner + self._size)
        ink = "#000000" if is_on_light else "#ffffff"
        for axis in (0, 1):
            for number in range(math.ceil(low[axis] / step), math.floor(high[axis] / step) + 1):
                color = theme.packed(ink, 0.025 if number % 4 else 0.06)
                color = color if number else theme.packed(AXIS_COLORS[1 - axis], 0.35)
                at = round(self.to_screen(Vec2(number * step, number * step))[axis])
                start, end = list(self._corner), list(self._corner + self._size)
                start[axis], end[axis] = at, at + 1
                self._canvas.add_rect_filled(ImVec2(*start), ImVec2(*end), color)

    def outline(
        self, points: Iterable[Vec2], color: str, width: float = 1.0, is_closed: bool = True
    ) -> None:
        (left, top), zoom, line_to = self._origin, self._eye.zoom, self._canvas.path_line_to
        for x, y in points:
            line_to(ImVec2(left + x * zoom, top + y * zoom))
        self._canvas.path_stroke(theme.packed(color), thickness=width, flags=_CLOSED * is_closed)

    def line(self, start: Vec2, end: Vec2, color: str, width: float = 1.0) -> None:
        ends = (ImVec2(*map(round, self.to_screen(point))) for point in (start, end))
        self._canvas.add_line(next(ends), next(ends), theme.packed(color), width)

    def grip(self, grip: Grip, color: str, is_hot: bool) -> None:
        if grip.tied_to is not None:
            self.line(grip.tied_to, grip.at, color, 1.5)
        center, canvas = ImVec2(*map(round, self.to_screen(grip.at))), self._canvas
        size = {"corner": 3, "point": 4, "new point": 2.5}[grip.look] + is_hot
        for half, ink in ((size + 1.5, theme.DEEP), (size, _HOT if is_hot else color)):
            if grip.look == "corner":
                reach = ImVec2(int(half), int(half))
                canvas.add_rect_filled(center - reach, center + reach, theme.packed(ink))
            else:
                canvas.add_circle_filled(center, half, theme.packed(ink))

    def label(self, point: Vec2, words: str, color: str, shift: Vec2) -> None:
        corner, margin = ImVec2(*(self.to_screen(point) + shift)), ImVec2(4, 1)
        end = corner + imgui.calc_text_size(words) + margin
        self._canvas.add_rect_filled(corner - margin, end, theme.packed(theme.DEEP, 0.75), 3)
        self._canvas.add_text(corner, theme.packed(color), words)

    def marker(self, point: Vec2, icon: str, color: str, is_selected: bool) -> None:
        center = ImVec2(*self.to_screen(point))
        self._canvas.add_circle_filled(center, MARKER_RADIUS, theme.packed(theme.DEEP, 0.75))
        ring = theme.packed(SELECTION) if is_selected else theme.packed(color, 0.4)
        self._canvas.add_circle(center, MARKER_RADIUS, ring)
        self._canvas.add_text(center - imgui.calc_text_size(icon) / 2, theme.packed(color), icon)

    def box(self, start: Vec2, end: Vec2) -> None:
        corners = ImVec2(*self.to_screen(start)), ImVec2(*self.to_screen(end))
        self._canvas.add_rect_filled(*corners, theme.packed(theme.ACCENT, 0.15))
        self._canvas.add_rect(*corners, theme.packed(theme.ACCENT))

    def handles(self, tool: Tool, pivot: Vec2, rotation: float, hot: Axis | None) -> None:
        canvas, center = self._canvas, self.to_screen(pivot)
        middle, shadow = ImVec2(*center), theme.packed("#000000", 0.45)
        both = theme.packed(_HOT if hot == "both" else theme.ACCENT)
        if tool == "rotate":
            canvas.add_circle(middle, ARM, shadow, 64, 4.5)
            canvas.add_circle(middle, ARM, both, 64, 2.5)
            tip = ImVec2(*(center + Vec2(ARM, 0).rotated(rotation)))
            canvas.add_line(middle, tip, both, 1.5)
            canvas.add_circle_filled(tip, 6, both)
            canvas.add_circle_filled(middle, 3, both)
            return
        for name, along, tint in zip("xy", axes(tool, rotation), AXIS_COLORS, strict=True):
            color, across = theme.packed(_HOT if hot == name else tint), along.rotated(90) * 6
            base, end = center + along * (ARM - 10), center + along * (ARM + 4)
            canvas.add_line(ImVec2(*(center + along * 8)), ImVec2(*base), shadow, 4.5)
            canvas.add_line(ImVec2(*(center + along * 8)), ImVec2(*base), color, 2.5)
            end = end if tool == "move" else base + along * 12
            head = [end] if tool == "move" else [end - across, end + across]
            for point in (*head, base + across, base - across):
                canvas.path_line_to(ImVec2(*point))
            canvas.path_fill_convex(color)
        canvas.add_rect_filled(middle - ImVec2(7, 7), middle + ImVec2(7, 7), shadow, 2)
        canvas.add_rect(middle - ImVec2(7, 7), middle + ImVec2(7, 7), both, 2, thickness=2)

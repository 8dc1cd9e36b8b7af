"""The painter's plain shapes on an ImGui draw list, as a camera sees them."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from wireplay.drawing.painter import Painter
from wireplay.editor.graph.space import Camera
from wireplay.editor.ui import theme as ui
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import Box, Curve, Point, Rect, grown
from wireplay_graphs.picture.theme import TEXT_SIZE

if TYPE_CHECKING:
    from imgui_bundle import ImVec2Like

_LINE_TO_EM = 1.172  # ImGui sizes a font by its line height
_DETAIL_ZOOM = 0.45
_TOP = imgui.ImDrawFlags_.round_top.value
_CLOSED = imgui.ImDrawFlags_.closed.value

_packed = lru_cache(maxsize=1024)(ui.packed)


class Surface(Painter):
    """For one frame."""

    def __init__(self, camera: Camera) -> None:
        self.camera, self.zoom = camera, camera.zoom
        self.is_detailed = camera.zoom >= _DETAIL_ZOOM
        self._list = imgui.get_window_draw_list()
        self._fonts = ui.face("regular"), ui.face("bold")
        self._x, self._y = map(round, camera.to_screen(0, 0))

    def _at(self, x: float, y: float) -> Point:
        return self._x + x * self.zoom, self._y + y * self.zoom

    def _color(self, color: str, opacity: float = 1.0) -> int:
        return _packed(self._faded(color) if self.fade else color, opacity)

    def _corners(self, rect: Rect) -> tuple[Point, Point]:
        x, y, zoom = self._x + rect[0] * self.zoom, self._y + rect[1] * self.zoom, self.zoom
        return (round(x), round(y)), (round(x + rect[2] * zoom), round(y + rect[3] * zoom))

    def fill(
        self, rect: Rect, color: str, radius: float = 0, opacity: float = 1, is_top: bool = False
    ) -> None:
        low, high = self._corners(rect)
        self._list.add_rect_filled(
            low, high, self._color(color, opacity), radius * self.zoom, _TOP * is_top
        )

    def outline(self, rect: Rect, color: str, radius: float = 0, thickness: float = 1) -> None:
        low, high = self._corners(rect)
        width = max(1, thickness * self.zoom)
        self._list.add_rect(low, high, self._color(color), radius * self.zoom, width)

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float = TEXT_SIZE,
        color: str = theme.TEXT,
        bold: bool = False,
        align: float = 0.0,
    ) -> None:
        if not words:
            return
        # Whole sizes keep glyphs sharp, and the font's atlas small.
        font, pixels = self._fonts[bold], max(1, int(size * self.zoom * _LINE_TO_EM + 0.3))
        left, middle = self._at(x, y)
        if align:
            imgui.push_font(font, pixels)
            left -= align * imgui.calc_text_size(words).x
            imgui.pop_font()
        corner = round(left), round(middle - pixels / 2)
        self._list.add_text(font, pixels, corner, self._color(color), words)

    def stroke(self, curves: list[Curve], color: str, thickness: float, opacity: float = 1) -> None:
        path, at = self._list, self._at
        path.path_line_to(at(*curves[0][0]))
        for start, one, two, end in curves:
            if start != end:
                path.path_bezier_cubic_curve_to(at(*one), at(*two), at(*end))
        path.path_stroke(self._color(color, opacity), max(1, thickness * self.zoom))

    def line(self, points: list[Point], color: str, thickness: float) -> None:
        seen: list[ImVec2Like] = [self._at(*each) for each in points]
        self._list.add_polyline(seen, self._color(color), max(1, thickness * self.zoom), 0)

    def polygon(self, points: list[Point], fill: str, outline: str) -> None:
        seen: list[ImVec2Like] = [self._at(*each) for each in points]
        self._list.add_convex_poly_filled(seen, self._color(fill))
        self._list.add_polyline(seen, self._color(outline), max(1, self.zoom), _CLOSED)

    def dot(self, x: float, y: float, radius: float, color: str, opacity: float = 1) -> None:
        packed = self._color(color, opacity)
        self._list.add_circle_filled(self._at(x, y), radius * self.zoom, packed)

    def halo(self, box: Box, color: str) -> None:
        self.fill(grown(box.rect, max(7, 3 / self.zoom)), color, theme.CORNER + 7, 0.45)

    def background(self) -> None:
        seen = self.camera.seen
        self.fill(grown(seen, 8), theme.BACKGROUND)
        step, pixel = 24 if self.zoom > 0.6 else 120 if self.zoom > 0.15 else 600, 1 / self.zoom
        for number in range(int(seen.x // step), int((seen.x + seen.width) // step) + 1):
            line = Rect(number * step, seen.y, pixel, seen.height)
            self.fill(line, "#ffffff", 0, 0.018 if number % 5 else 0.04)
        for number in range(int(seen.y // step), int((seen.y + seen.height) // step) + 1):
            line = Rect(seen.x, number * step, seen.width, pixel)
            self.fill(line, "#ffffff", 0, 0.018 if number % 5 else 0.04)

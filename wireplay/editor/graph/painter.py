"""Paints a picture on an ImGui draw list. Every length that it is given is the picture's."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from wireplay.editor.graph.space import Camera, field_of
from wireplay.editor.ui import theme as ui
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.parts import (
    Box,
    CommentBox,
    Curve,
    Frame,
    Point,
    Port,
    Rect,
    Role,
    Wire,
    grown,
)
from wireplay_graphs.picture.sizing import is_compact, swatch
from wireplay_graphs.picture.states import StateDiagram
from wireplay_graphs.picture.theme import LINE, NOTE_SIZE, PADDING, TEXT_SIZE, TITLE_SIZE

if TYPE_CHECKING:
    from imgui_bundle import ImVec2Like

SELECTION = "#ffb454"
_LINE_TO_EM = 1.172  # ImGui sizes a font by its line height
DETAIL_ZOOM = 0.45  # below it, boxes have no text
_TOP = imgui.ImDrawFlags_.round_top.value
_CLOSED = imgui.ImDrawFlags_.closed.value
_ARROW = ((-4.5, -5.5), (0.5, -5.5), (6, 0), (0.5, 5.5), (-4.5, 5.5))

_mix = lru_cache(maxsize=512)(theme.mix)
_packed = lru_cache(maxsize=1024)(ui.packed)


class Painter:
    """For one frame. `fade` is how much of the background shows in what is painted next."""

    def __init__(self, camera: Camera) -> None:
        self.camera, self.zoom, self.fade = camera, camera.zoom, 0.0
        self._list = imgui.get_window_draw_list()
        self._fonts = ui.face("regular"), ui.face("bold")
        self._x, self._y = map(round, camera.to_screen(0, 0))

    def _at(self, x: float, y: float) -> Point:
        return self._x + x * self.zoom, self._y + y * self.zoom

    def _color(self, color: str, opacity: float = 1.0) -> int:
        return _packed(_mix(color, theme.BACKGROUND, self.fade) if self.fade else color, opacity)

    def _corners(self, rect: Rect) -> tuple[Point, Point]:
        x, y, zoom = self._x + rect[0] * self.zoom, self._y + rect[1] * self.zoom, self.zoom
        return (round(x), round(y)), (round(x + rect[2] * zoom), round(y + rect[3] * zoom))

    def fill(
        self, rect: Rect, color: str, radius: float = 0, opacity: float = 1, flags: int = 0
    ) -> None:
        low, high = self._corners(rect)
        self._list.add_rect_filled(
            low, high, self._color(color, opacity), radius * self.zoom, flags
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
        """Centred on `y`. `align` is the share of it that lies left of `x`."""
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

    def frame(self, frame: Frame, is_chosen: bool) -> None:
        outline = theme.TONES["error"] if frame.problems else theme.FRAME_OUTLINE
        self.fill(frame.rect, theme.FRAME, 12, 0.85)
        self.outline(frame.rect, SELECTION if is_chosen else outline, 12)
        if self.zoom >= DETAIL_ZOOM:
            x, y = frame.rect.x + 20, frame.rect.y + 19
            self.text(frame.title, x, y, TITLE_SIZE, theme.LABEL, True)
            self.text(frame.subtitle, frame.rect.right - 20, y, NOTE_SIZE, theme.FAINT, align=1)

    def comment(self, comment: CommentBox, is_chosen: bool) -> None:
        color = theme.COMMENT_COLORS[comment.color]
        self.fill(comment.rect, color, theme.CORNER, 0.1)
        outline = SELECTION if is_chosen else _mix(color, theme.BACKGROUND, 0.6)
        self.outline(comment.rect, outline, theme.CORNER, 2 if is_chosen else 1)

    def comment_title(self, comment: CommentBox) -> None:
        """Over the wires, so that it can be read."""
        color = _mix(theme.COMMENT_COLORS[comment.color], theme.BACKGROUND, 0.66)
        bar = grown(comment.rect._replace(height=comment.header), -1)
        self.fill(bar, color, theme.CORNER - 1, 0.94, _TOP)
        for number, line in enumerate(comment.lines if self.zoom >= DETAIL_ZOOM else ()):
            middle = comment.rect.y + 5 + (number + 0.5) * LINE
            self.text(line, comment.rect.x + theme.COMMENT_PADDING, middle, TITLE_SIZE, bold=True)

    def halo(self, box: Box, color: str) -> None:
        self.fill(grown(box.rect, max(7, 3 / self.zoom)), color, theme.CORNER + 7, 0.45)

    def wire(self, wire: Wire, curves: list[Curve], is_lit: bool) -> None:
        color, thickness = theme.type_color(wire.output.type), 1.7 if wire.output.type else 2.4
        if is_lit:
            self.stroke(curves, color, thickness + 5, 0.22)
        self.stroke(curves, color, thickness, 0.5 if wire.target.is_loose else 1)
        for x, y in wire.points:
            self.dot(x, y, 5, color)

    def box(self, box: Box, is_chosen: bool, is_dim: Callable[[Box, Port], bool] | None) -> None:
        x, y, width, height = rect = box.rect
        compact, color, outline = is_compact(box), theme.ROLES[box.role], theme.OUTLINE
        is_bar = height <= box.header
        radius = theme.PILL / 2 if compact and is_bar else theme.CORNER
        if compact and box.outputs:
            accent = theme.type_color(box.outputs[0].type)
            is_plain = (
                box.role is Role.GETTER and not is_bar
            )  # a bool's red would look like an error
            outline = outline if is_plain else _mix(accent, theme.BODY, 0.55)
            color = _mix(accent, theme.BODY, 0.86) if box.role is Role.GETTER else color
        if box.problems:
            is_mild = all(each.is_warning for each in box.problems)
            outline = theme.TONES["warning" if is_mild else "error"]
        if is_chosen:
            self.outline(grown(rect, 3), SELECTION, radius + 3, 2)
        is_detailed = self.zoom >= DETAIL_ZOOM
        if is_detailed and not box.is_loose:
            self.fill(Rect(x, y + 3, width, height), "#000000", radius, 0.35)
        self.fade = 0.42 if box.is_loose else 0
        if not is_bar:
            self.fill(rect, theme.BODY, radius)
        self.fill(Rect(x, y, width, box.header), color, radius, flags=0 if is_bar else _TOP)
        if is_detailed or box.problems:
            self.outline(rect, outline, radius, 2 if box.problems else 1)
        middle = y + (theme.PILL if compact else theme.HEADER) / 2
        size = TEXT_SIZE if compact else TITLE_SIZE
        for number, line in enumerate(box.title_lines if is_detailed else ()):
            self.text(line, x + box.title_x, middle + number * LINE, size, bold=not compact)
        if is_detailed:
            tint = _mix(theme.TEXT, color, 0.3)
            self.text(box.subtitle, x + width - PADDING, middle, NOTE_SIZE, tint, align=1)
            for number, note in enumerate(box.notes):
                at = y + box.notes_y + (number + 0.5) * LINE
                self.text(note.text, x + PADDING, at, NOTE_SIZE, theme.TONES[note.tone])
            self._ports(box, is_dim)
        self.fade = 0

    def _ports(self, box: Box, is_dim: Callable[[Box, Port], bool] | None) -> None:
        fade = self.fade
        for ports, side in ((box.inputs, 0), (box.outputs, 1)):
            for port in ports:
                if is_dim:
                    self.fade = 0.7 if is_dim(box, port) else 0
                x, y = box.x + side * box.width, box.y + port.y
                self.port(port, x, y)
                left = x - PADDING if side else x + PADDING
                self.text(port.label, left, y, color=theme.LABEL, align=side)
                if port.value:
                    self._field(box, port)
        self.fade = fade

    def _field(self, box: Box, port: Port) -> None:
        field, y = field_of(box, port), box.y + port.y
        color = theme.FAINT if port.is_default else theme.TEXT
        if port.value in ("true", "false"):
            square = Rect(field.x, y - 8, 16, 16)
            self.fill(square, ui.SELECTED if port.value == "true" else theme.FIELD, 4)
            self.outline(square, theme.ROLES[Role.FLOW], 4)
            if port.value == "true":
                tick: list[ImVec2Like] = [
                    self._at(field.x + a, y + b) for a, b in ((4, 0), (7, 3.5), (12.5, -4))
                ]
                self._list.add_polyline(tick, self._color(color), 1.8 * self.zoom, 0)
            return
        self.fill(field, theme.FIELD, 4)
        x = field.x + theme.FIELD_PADDING
        if sample := swatch(port.value):
            self.fill(Rect(x - 1, y - 5.5, 11, 11), sample, 2)
            x += theme.SWATCH
        self.text(port.shown, x, y, color=color)

    def port(self, port: Port, x: float, y: float) -> None:
        color = theme.type_color(port.type)
        fill = color if port.is_wired else theme.FIELD
        if port.type is None:
            points: list[ImVec2Like] = [self._at(x + across, y + down) for across, down in _ARROW]
            self._list.add_convex_poly_filled(points, self._color(fill))
            self._list.add_polyline(points, self._color(color), max(1, self.zoom), _CLOSED)
            return
        radius = theme.PORT_RADIUS
        if theme.is_many(port.type):
            square = grown(Rect(x, y, 0, 0), radius)
            self.fill(square, color, 1)
            self.fill(grown(square, -1.4), fill)
            return
        self.dot(x, y, radius + 0.2, color)
        if not port.is_wired:
            self.dot(x, y, radius - 1.3, fill)

    def dot(self, x: float, y: float, radius: float, color: str, opacity: float = 1) -> None:
        packed = self._color(color, opacity)
        self._list.add_circle_filled(self._at(x, y), radius * self.zoom, packed)

    def diagram(self, diagram: StateDiagram, chosen: int | None) -> None:
        for transition in diagram.transitions:
            self.stroke(transition.curves, theme.FAINT, 1.6)
            start, _, _, (x, y) = transition.curves[-1]
            back = y - (8 if y > start[1] else -8)
            head = self._at(x - 4.5, back), self._at(x + 4.5, back), self._at(x, y)
            self._list.add_triangle_filled(*head, self._color(theme.LABEL))
        for state in diagram.states:
            x, y, width, height = state.rect
            outline = theme.TEXT if state.is_first else theme.FRAME_OUTLINE
            is_chosen = chosen is not None and state.node == chosen
            self.fill(state.rect, "#3c4665" if state.node else theme.BODY, 9)
            self.outline(state.rect, SELECTION if is_chosen else outline, 9, 1.5)
            self.text(state.name, x + width / 2, y + height / 2, TITLE_SIZE, bold=True, align=0.5)
        for each in diagram.transitions:
            self.text(each.label, *each.label_at, NOTE_SIZE, theme.LABEL, align=0.5)

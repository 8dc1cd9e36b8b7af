"""The editor of a curve, and the small picture of one that opens it."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui

from wireplay.drawing.curves import outline_of
from wireplay.editor.ui import theme, widgets
from wireplay_engine.world.curves import MOST_POINTS, Curve, CurvePoint, points_of
from wireplay_graphs.picture.parts import Rect
from wireplay_graphs.picture.theme import CURVE

if TYPE_CHECKING:
    from imgui_bundle import ImVec2Like

PRESETS = {
    "Straight": "0 0, 1 1",
    "Slow start": "0 0, 0.3 0.04, 0.7 0.36, 1 1",
    "Slow end": "0 0, 0.3 0.64, 0.7 0.96, 1 1",
    "Slow start and end": "0 0, 0.2 0.06, 0.8 0.94, 1 1",
    "Overshoot": "0 0, 0.6 1.2, 1 1",
    "Bounce": "0 0, 0.2 0.25, 0.4 1 sharp, 0.6 0.7, 0.8 1 sharp, 0.9 0.92, 1 1",
    "Spring": "0 0, 0.2 1.35, 0.45 0.82, 0.7 1.08, 1 1",
    "There and back": "0 0, 0.3 1, 1 0",
}

_WIDTH, _HEIGHT, _MARGIN = 360.0, 220.0, 14.0
_REACH = 9.0  # how near a point the pointer takes hold of it
_STEP = 0.01  # what a drag rounds to, and the least time between two points
_ADVICE = "Click to add a point, and drag to move it.\nRight-click a point to remove it."


def _points(curve: Curve) -> list[CurvePoint]:
    with suppress(ValueError):
        return curve.points
    return points_of("")


def _stroke(points: list[CurvePoint], area: Rect, thickness: float, *span: float) -> None:
    line: list[ImVec2Like] = [*outline_of(Curve.through(points), area, *span)]
    imgui.get_window_draw_list().add_polyline(line, theme.packed(CURVE), thickness, 0)


def curve_button(name: str, curve: Curve, size: tuple[float, float] = (-1, 0)) -> bool:
    imgui.push_style_color(imgui.Col_.button, theme.rgba(theme.FIELD))
    pressed = imgui.button(f"##{name}", ImVec2(*size))
    imgui.pop_style_color()
    low, extent = imgui.get_item_rect_min(), imgui.get_item_rect_size()
    _stroke(_points(curve), Rect(low.x + 6, low.y + 4, extent.x - 12, extent.y - 8), 1.5)
    return pressed


def curve_field(name: str, curve: Curve, editor: CurveEditor) -> Curve | None:
    """A button that opens the editor. Gives the new curve."""
    if curve_button(name, curve):
        imgui.open_popup(f"curve {name}")
    if not imgui.begin_popup(f"curve {name}"):
        return None
    new = editor.draw(curve)
    if imgui.is_key_pressed(imgui.Key.escape):
        imgui.close_current_popup()
    imgui.end_popup()
    return new


class CurveEditor:
    def __init__(self) -> None:
        self._chosen = 0
        self._grip: ImVec2 | None = None  # from the pointer to the point that it holds
        self._low, self._high = 0.0, 1.0
        self._area = Rect(0, 0, 1, 1)

    def draw(self, curve: Curve) -> Curve | None:
        """Gives the new curve."""
        points = _points(curve)
        before = list(points)
        self._chosen = min(self._chosen, len(points) - 1)
        self._graph(points)
        self._numbers(points)
        for number, (name, text) in enumerate(PRESETS.items()):
            if number:
                imgui.same_line(0, 4)
            if curve_button(name, Curve(text), ((_WIDTH + 4) / len(PRESETS) - 4, 34)):
                points[:] = points_of(text)
            widgets.tooltip(name)
        widgets.text(_ADVICE, theme.FAINT)
        return Curve.through(points) if points != before else None

    def _to_screen(self, time: float, value: float) -> ImVec2:
        area, share = self._area, (value - self._low) / (self._high - self._low)
        return ImVec2(area.x + time * area.width, area.bottom - share * area.height)

    def _point_at(self, at: ImVec2) -> CurvePoint:
        area = self._area
        share = min(max((area.bottom - at.y) / area.height, -1), 2)
        value = self._low + share * (self._high - self._low)
        return CurvePoint(round(min(max((at.x - area.x) / area.width, 0), 1), 2), round(value, 2))

    def _graph(self, points: list[CurvePoint]) -> None:
        corner, mouse = imgui.get_cursor_screen_pos(), imgui.get_mouse_pos()
        imgui.invisible_button("##curve graph", ImVec2(_WIDTH, _HEIGHT))
        left = corner.x + 2 * _MARGIN
        self._area = Rect(left, corner.y + _MARGIN, _WIDTH - 3 * _MARGIN, _HEIGHT - 2 * _MARGIN)
        if not imgui.is_item_active():  # the scale must stand still under a drag
            low, high = min(0, *(it.value for it in points)), max(1, *(it.value for it in points))
            self._low, self._high = low - (high - low) * 0.15, high + (high - low) * 0.15
            self._grip = None
        gaps = [self._to_screen(*each[:2]) - mouse for each in points]
        distance, nearest = min((max(abs(it.x), abs(it.y)), at) for at, it in enumerate(gaps))
        hovered = nearest if distance <= _REACH and imgui.is_item_hovered() else None
        if imgui.is_item_clicked(0) and hovered is not None:
            self._chosen, self._grip = hovered, gaps[hovered]
        elif imgui.is_item_clicked(0):
            self._add(points, self._point_at(mouse))
        elif imgui.is_item_clicked(1) and hovered is not None and len(points) > 2:
            del points[hovered]
            self._chosen, hovered = max(0, hovered - 1), None
        elif self._grip is not None and imgui.is_mouse_dragging(0, 2):
            self._move(points, *self._point_at(mouse + self._grip)[:2])
        self._paint(points, corner, hovered)

    def _add(self, points: list[CurvePoint], new: CurvePoint) -> None:
        if len(points) < MOST_POINTS and all(abs(it.time - new.time) > _STEP / 2 for it in points):
            self._chosen, self._grip = sum(it.time < new.time for it in points), ImVec2(0, 0)
            points.insert(self._chosen, new)

    def _move(self, points: list[CurvePoint], time: float, value: float) -> None:
        """It stays between its neighbours."""
        at, point = self._chosen, points[self._chosen]
        earliest = min(points[at - 1].time + _STEP, point.time) if at else 0.0
        latest = max(points[at + 1].time - _STEP, point.time) if points[at + 1 :] else 1.0
        points[at] = point._replace(time=round(min(max(time, earliest), latest), 6), value=value)

    def _paint(self, points: list[CurvePoint], corner: ImVec2, hovered: int | None) -> None:
        paint, area, end = (
            imgui.get_window_draw_list(),
            self._area,
            corner + ImVec2(_WIDTH, _HEIGHT),
        )
        paint.add_rect_filled(corner, end, theme.packed(theme.FIELD), 4)
        paint.push_clip_rect(corner, end, True)
        for quarter in range(5):
            color = theme.packed("#ffffff", 0.05 if quarter % 4 else 0.16)
            x, y = map(round, self._to_screen(quarter / 4, quarter / 4))
            paint.add_line((x, area.y), (x, area.bottom), color)
            paint.add_line((area.x, y), (area.right, y), color)
            if not quarter % 4:
                paint.add_text((corner.x + 9, y - 8), theme.packed(theme.FAINT), str(quarter // 4))
        _stroke(points, area, 2, self._low, self._high)
        for number, point in enumerate(points):
            at = self._to_screen(*point[:2])
            color = theme.packed(theme.WARNING if number == self._chosen else theme.TEXT)
            radius = 6.5 if number == hovered else 5
            paint.add_circle_filled(at, radius + point.is_sharp, color, 4 if point.is_sharp else 0)
            widgets.mark(f"curve point {number}", (at.x - 4, at.y - 4, at.x + 4, at.y + 4))
        paint.pop_clip_rect()

    def _numbers(self, points: list[CurvePoint]) -> None:
        point, numbers = points[self._chosen], []
        for label, number in (("Time", point.time), ("Value", point.value)):
            imgui.align_text_to_frame_padding()
            widgets.text(label, theme.FAINT)
            imgui.same_line()
            imgui.set_next_item_width(64)
            flags = imgui.SliderFlags_.always_clamp
            changed, new = imgui.drag_float(f"##{label}", number, _STEP, -1e6, 1e6, "%g", flags)
            numbers.append(round(new, 4) if changed else number)
            imgui.same_line(0, 14)
        self._move(points, *numbers)
        is_sharp = imgui.checkbox("Sharp corner", point.is_sharp)[1]
        points[self._chosen] = points[self._chosen]._replace(is_sharp=is_sharp)

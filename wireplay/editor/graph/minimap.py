"""The whole picture in a corner of the canvas. Pressing on it scrolls there."""

from __future__ import annotations

from collections.abc import Iterator

from imgui_bundle import imgui

from wireplay.editor.graph.space import Camera, Grid
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.picture import theme as colors
from wireplay_graphs.picture.parts import (
    NOWHERE,
    Picture,
    Rect,
    Role,
    Section,
    around,
    around_boxes,
    grown,
    overlaps,
)

_WIDTH, _HEIGHT, _MARGIN, _PADDING = 176.0, 116.0, 10.0, 6.0
_MOST_MARKS = 300  # beyond this, neighbouring boxes share a mark


def _runs_of(section: Section, run: int) -> Iterator[tuple[Rect, str]]:
    """A mark for every `run` boxes, in the colour of the first."""
    for first in range(0, len(section.boxes), run):
        box, boxes = section.boxes[first], section.boxes[first : first + run]
        row = [each for each in boxes if abs(each.y - box.y) < 100]
        color = colors.ROLES[Role.FLOW if box.role is Role.GETTER else box.role]
        is_wrong = any(each.problems for each in boxes)
        yield (
            around_boxes(row) if run > 1 else box.rect,
            colors.TONES["error"] if is_wrong else color,
        )


class Minimap:
    def __init__(self) -> None:
        self.is_wanted = True
        self.is_held = False
        self._grid: Grid | None = None  # a new one means that something has moved
        self._bounds = NOWHERE
        self._marks: list[tuple[float, float, float, float, int]] = []  # from the top left
        self._runs: dict[object, list[tuple[Rect, str]]] = {}  # of each root, kept over edits
        self._scale = 1.0
        self._area: Rect | None = None

    def follow(self, picture: Picture, grid: Grid, camera: Camera, is_hovered: bool) -> bool:
        """Says whether it has the pointer. It hides while everything is in view."""
        if grid is not self._grid:
            self._grid, self._bounds, self._marks = grid, picture.bounds(), []
        bounds, screen, seen = self._bounds, camera.screen, grown(camera.seen, 1)
        has_room = screen.width > 2.5 * _WIDTH and screen.height > 2 * _HEIGHT
        both = around([seen, bounds])
        is_needed = picture.sections and both.width + both.height > seen.width + seen.height + 1
        self._area = None
        if not (self.is_wanted and has_room and (is_needed or self.is_held)):
            return False
        self._scale = min(_WIDTH / max(bounds.width, 1), _HEIGHT / max(bounds.height, 1), 0.16)
        width, height = bounds.width * self._scale, bounds.height * self._scale
        inset = _MARGIN + _PADDING
        area = self._area = Rect(
            screen.right - inset - width, screen.bottom - inset - height, width, height
        )
        self._marks = self._marks or self._marks_of(picture)
        mouse = imgui.get_mouse_pos()
        is_over = is_hovered and overlaps(grown(area, _PADDING), Rect(mouse.x, mouse.y, 0, 0))
        self.is_held = imgui.is_mouse_down(0) and (
            self.is_held or (is_over and imgui.is_mouse_clicked(0))
        )
        if self.is_held and imgui.is_mouse_pos_valid():
            x, y = min(max(mouse.x - area.x, 0), width), min(max(mouse.y - area.y, 0), height)
            camera.x = bounds.x + x / self._scale - camera.seen.width / 2
            camera.y = bounds.y + y / self._scale - camera.seen.height / 2
        return is_over or self.is_held

    def _marks_of(self, picture: Picture) -> list[tuple[float, float, float, float, int]]:
        rects = [(each.rect, "#2a3149") for each in picture.frames]
        for each in picture.comments:
            rects.append(
                (each.rect, colors.mix(colors.COMMENT_COLORS[each.color], colors.BODY, 0.7))
            )
        run = 1 + sum(len(each.boxes) for each in picture.sections) // _MOST_MARKS
        known, self._runs = self._runs, {}
        for section in picture.sections:
            key = section, section.extent, run, section.is_automatic
            is_same = section.is_automatic and key in known
            self._runs[key] = known[key] if is_same else list(_runs_of(section, run))
            rects += self._runs[key]
        scale, (left, top, _, _) = self._scale, self._bounds
        corners = (((it.x - left) * scale, (it.y - top) * scale, it, color) for it, color in rects)
        return [
            (x, y, x + max(1, it.width * scale), y + max(1, it.height * scale), theme.packed(color))
            for x, y, it, color in corners
        ]

    def paint(self, camera: Camera) -> None:
        if (area := self._area) is None:
            return
        paint, panel, (x, y, _, _) = imgui.get_window_draw_list(), grown(area, _PADDING), area
        low, high = panel[:2], (panel.right, panel.bottom)
        paint.add_rect_filled(low, high, theme.packed(theme.DEEP, 0.94), 5)
        paint.add_rect(low, high, theme.packed(theme.HOVER), 5)
        for left, top, right, bottom, color in self._marks:
            paint.add_rect_filled((x + left, y + top), (x + right, y + bottom), color)
        seen = camera.seen.moved(-self._bounds.x, -self._bounds.y)
        start = max(low[0], x + seen.x * self._scale), max(low[1], y + seen.y * self._scale)
        end = (
            min(high[0], x + seen.right * self._scale),
            min(high[1], y + seen.bottom * self._scale),
        )
        if start[0] < end[0] and start[1] < end[1]:
            paint.add_rect_filled(start, end, theme.packed("#ffffff", 0.07), 2)
            paint.add_rect(start, end, theme.packed(theme.TEXT, 0.8), 2)
        widgets.mark("minimap", (x, y, area.right, area.bottom))

"""One tile, large, with the corners of its collision shapes to drag."""

from __future__ import annotations

from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps import tilesets
from wireplay.editing.maps.tilesets import Tileset, is_box
from wireplay.editing.scenes.picking import corners_of
from wireplay.editor.art.pictures import Pictures, box_at, draw_backdrop, fitted
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.tile_grid import draw_tile
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.ui import theme, widgets
from wireplay_engine.rendering.view import Rect
from wireplay_engine.world.values import Vec2

_HEIGHT, _MARGIN, _REACH = 180, 10, 8
_HINT = "Drag out a box, or drag a corner. A small dot adds a corner; a right click removes one."


def fill_shape(points: Sequence[Vec2], color: str, opacity: float = 0.35) -> None:
    """On the screen."""
    canvas, corners = imgui.get_window_draw_list(), [ImVec2(*point) for point in points]
    pairs = zip(points, [*points[1:], *points[:1]], strict=True)
    is_clockwise = sum(a.x * b.y - a.y * b.x for a, b in pairs) >= 0
    for corner in corners if is_clockwise else corners[::-1]:
        canvas.path_line_to(corner)
    canvas.path_fill_concave(theme.packed(color, opacity))
    for corner in corners:
        canvas.path_line_to(corner)
    canvas.path_stroke(theme.packed(color), thickness=1.5, flags=imgui.ImDrawFlags_.closed.value)


class ShapeEditor:
    """Corners snap to the tile's pixels. A drag is written when it ends."""

    def __init__(self, scene: SceneSession, pictures: Pictures) -> None:
        self._scene, self._pictures = scene, pictures
        self._shape: int | None = None  # the one being dragged; None for a new one
        self._corners: list[Vec2] = []
        self._corner = 0
        self._fixed: Vec2 | None = None  # a box's opposite corner

    def draw(self, tileset: Tileset, number: int, color: str) -> None:
        tile, outlines = tileset.tiles[number], tileset.outlines(number)
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        imgui.invisible_button("##tile shapes", ImVec2(width, _HEIGHT), buttons)
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled(
            corner, corner + ImVec2(width, _HEIGHT), theme.packed(theme.FIELD), 4
        )
        room = box_at(corner + ImVec2(_MARGIN, _MARGIN), width - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN)
        box = fitted(tile.size, room)
        widgets.mark("large tile", box)
        draw_backdrop(box)
        draw_tile(self._pictures, tile, box)
        origin, scale = Vec2(*box[:2]), (box.right - box.left) / tile.size.x
        mouse = (Vec2(*imgui.get_mouse_pos()) - origin) / scale
        grips = {
            (shape, index + half): (point + points[(index + 1) % len(points)]) / 2
            if half
            else point
            for half in (0, 0.5)
            for shape, points in enumerate(outlines)
            for index, point in enumerate(points)
        }
        near = [it for it, at in grips.items() if (at - mouse).length * scale <= _REACH]
        hot = near[0] if near and imgui.is_item_hovered() and not self._corners else None
        if imgui.is_item_hovered() or self._corners:
            pixel = Vec2(
                *(
                    float(round(min(max(it, 0), side)))
                    for it, side in zip(mouse, tile.size, strict=True)
                )
            )
            self._follow(tileset, number, outlines, hot, pixel)
        shown = [
            it for shape, it in enumerate(outlines) if not self._corners or shape != self._shape
        ]
        for points in filter(None, (*shown, self._corners)):
            fill_shape([origin + point * scale for point in points], color)
        for grip, at in () if self._corners else grips.items():
            center, radius = ImVec2(*(origin + at * scale)), 2.5 if grip[1] % 1 else 4
            canvas.add_circle_filled(center, radius + 1.5 + (grip == hot), theme.packed(theme.DEEP))
            canvas.add_circle_filled(
                center, radius + (grip == hot), theme.packed(color if grip[1] % 1 else "#ffffff")
            )
        forms.hint(_HINT)

    def _follow(
        self,
        tileset: Tileset,
        number: int,
        outlines: list[list[Vec2]],
        hot: tuple[int, float] | None,
        pixel: Vec2,
    ) -> None:
        def write(shape: int | None, corners: list[Vec2]) -> None:
            self._scene.attempt(
                "Change the collision",
                lambda it: tilesets.set_outline(it, tileset.home, number, shape, corners),
            )

        if self._corners and not imgui.is_mouse_down(0):
            corners, self._corners = self._corners, []
            is_same = self._shape is not None and set(corners) == set(outlines[self._shape])
            if len(set(corners)) > 2 and not is_same:
                write(self._shape, corners)
        elif self._corners and self._fixed:
            self._corners = corners_of(Rect.around([self._fixed, pixel]))
        elif self._corners:
            self._corners[self._corner] = pixel
        elif imgui.is_item_clicked(1) and hot and not hot[1] % 1:
            rest = [it for index, it in enumerate(outlines[hot[0]]) if index != hot[1]]
            write(hot[0], rest if len(rest) > 2 else [])
        elif imgui.is_item_clicked(0) and hot is None:
            self._shape, self._corners, self._fixed = None, [pixel], pixel
        elif imgui.is_item_clicked(0) and hot:
            self._shape, self._corner, self._fixed = hot[0], int(hot[1] + 0.5), None
            self._corners = list(outlines[hot[0]])
            if hot[1] % 1:
                self._corners.insert(self._corner, pixel)
            elif is_box(self._corners):
                self._fixed = self._corners[self._corner - 2]

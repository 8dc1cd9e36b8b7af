"""A tileset's tiles in rows, to look at and to drag over."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps.strokes import area_between, cells_of
from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.maps.tilesets import Tileset
from wireplay.editor.art.pictures import Pictures, box_at, draw_backdrop
from wireplay.editor.scene import forms
from wireplay.editor.scene.overlay import SELECTION
from wireplay.editor.ui import theme, widgets
from wireplay_engine.rendering.view import Rect
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.model import Tile
from wireplay_engine.world.values import Vec2

_GAP = 1


def draw_tile(
    pictures: Pictures, tile: Tile | None, box: Rect, flips: int = 0, opacity: float = 1
) -> None:
    """As large as fits, standing on the box's bottom."""
    if tile and (texture := pictures.of(tile.image)):
        texture.draw(tile_box(tile, box), tile.source, flips, opacity)


def tile_box(tile: Tile, box: Rect) -> Rect:
    room = Vec2(box.right - box.left, box.bottom - box.top)
    size = tile.size * min(room.x / tile.size.x, room.y / tile.size.y)
    return box_at(Vec2(box.left + (room.x - size.x) / 2, box.bottom - size.y), *size)


class TileGrid:
    """It fits its room if it can, with cells of a size within `sides`. Ctrl+wheel zooms.

    Inside `shown`, its other members tell what the pointer does.
    """

    def __init__(self, pictures: Pictures, name: str, sides: tuple[int, int]) -> None:
        self._pictures, self._name, self._sides = pictures, name, sides
        self._zoom = 1.0
        self._start: Cell | None = None
        self._ids: list[int] = []
        self._columns = 1
        self._corner = self._cell = Vec2(1.0, 1.0)
        self.boxes: dict[int, Rect] = {}  # of the tiles in view
        self.hovered: int | None = None
        self.dragged: Area | None = None  # also in the frame when the button comes up
        self.is_released = False

    @contextmanager
    def shown(self, tileset: Tileset, height: float = 0.0, width: float = 0.0) -> Iterator[None]:
        self._ids, self._columns = list(tileset.tiles), tileset.columns
        rows = -(-len(self._ids) // self._columns)
        room = (width if width > 0 else imgui.get_content_region_avail().x + width) - 26
        first = next((it.size for it in tileset.tiles.values()), Vec2(1.0, 1.0))
        is_sheet = all(tileset.tiles[it].size == first for it in self._ids[:50])
        aspect = min(first.y / first.x, 8) if is_sheet else 1
        down = ((height or imgui.get_content_region_avail().y) - 14) // max(1, rows) - _GAP
        side = room // self._columns - _GAP
        side = min(side, down / aspect) if down / aspect >= self._sides[0] * 1.25 else side
        side = min(max(side, self._sides[0]), self._sides[1]) * self._zoom
        self._cell = Vec2(int(side), int(side * aspect) or 1)
        forms.begin_well(self._name, height, width, imgui.WindowFlags_.horizontal_scrollbar)
        self._corner = Vec2(*imgui.get_cursor_screen_pos())
        size = (self._cell + Vec2(_GAP, _GAP)) * (self._columns, max(1, rows))
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        imgui.invisible_button(f"##{self._name}", ImVec2(*size), buttons)
        self._follow_pointer(rows)
        self._draw(tileset, rows, size)
        yield
        imgui.end_child()

    def tiles_in(self, area: Area) -> dict[Cell, int]:
        places = {(x, y): y * self._columns + x for x, y in cells_of(area)}
        return {cell: self._ids[at] for cell, at in places.items() if at < len(self._ids)}

    def outline(self, area: Area, color: str = SELECTION) -> None:
        low, high = self._box(area.left, area.top), self._box(area.right - 1, area.bottom - 1)
        self.frame(Rect(*low[:2], *high[2:]), color)

    def frame(self, box: Rect, color: str = SELECTION) -> None:
        canvas = imgui.get_window_draw_list()
        canvas.add_rect(box[:2], box[2:], theme.packed("#000000", 0.6), 2, thickness=4)
        canvas.add_rect(box[:2], box[2:], theme.packed(color), 2, thickness=2)

    def frame_tiles(self, tiles: set[int]) -> None:
        """As one frame, if they lie in a block."""
        boxes = [box for tile, box in self.boxes.items() if tile in tiles]
        if not boxes:
            return
        around = Rect.around([Vec2(*corner) for box in boxes for corner in (box[:2], box[2:])])
        inside = sum(around.contains((it.left + 1, it.top + 1)) for it in self.boxes.values())
        for box in [around] if inside == len(boxes) else boxes:
            self.frame(box)

    def _box(self, column: int, row: int) -> Rect:
        return box_at(self._corner + (self._cell + Vec2(_GAP, _GAP)) * (column, row), *self._cell)

    def _cell_at(self, point: ImVec2, rows: int) -> Cell:
        x, y = Vec2(point.x, point.y) - self._corner
        column, row = int(x // (self._cell.x + _GAP)), int(y // (self._cell.y + _GAP))
        return min(max(column, 0), self._columns - 1), min(max(row, 0), max(0, rows - 1))

    def _follow_pointer(self, rows: int) -> None:
        io, is_hovered = imgui.get_io(), imgui.is_item_hovered()
        cell = self._cell_at(io.mouse_pos, rows) if imgui.is_mouse_pos_valid() else (0, 0)
        self.hovered = self.tiles_in(Area(*cell, 1, 1)).get(cell) if is_hovered else None
        if is_hovered and io.key_ctrl and io.mouse_wheel:
            self._zoom = min(max(self._zoom * 1.2**io.mouse_wheel, 0.3), 4.0)
        if imgui.is_item_clicked(0):
            self._start = cell
        self.dragged = self._start and area_between(self._start, cell)
        self.is_released = bool(self._start) and not imgui.is_mouse_down(0)
        if self.is_released:
            self._start = None

    def _draw(self, tileset: Tileset, rows: int, size: Vec2) -> None:
        canvas = imgui.get_window_draw_list()
        low, high = canvas.get_clip_rect_min(), canvas.get_clip_rect_max()
        seen = area_between(self._cell_at(low, rows), self._cell_at(high, rows))
        self.boxes = {tile: self._box(*cell) for cell, tile in self.tiles_in(seen).items()}
        draw_backdrop(box_at(self._corner, *size))
        for tile, box in self.boxes.items():
            draw_tile(self._pictures, tileset.tiles[tile], box)
            widgets.mark(f"{self._name} {tile}", box)
        line, end = theme.packed(theme.FIELD), self._corner + size
        for column in range(seen.left, seen.right):
            x = self._box(column, 0).right
            canvas.add_rect_filled((x, self._corner.y), (x + _GAP, end.y), line)
        for row in range(seen.top, seen.bottom):
            y = self._box(0, row).bottom
            canvas.add_rect_filled((self._corner.x, y), (end.x, y + _GAP), line)
        if self.hovered in self.boxes:
            box = self.boxes[self.hovered]
            canvas.add_rect(box[:2], box[2:], theme.packed("#ffffff", 0.7))

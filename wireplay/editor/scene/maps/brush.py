"""The left button in the viewport while tiles are painted."""

from __future__ import annotations

import math

from imgui_bundle import imgui

from wireplay.editing.maps import layers, strokes
from wireplay.editing.maps.strokes import Stamp, Stroke
from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.scenes.picking import corners_of
from wireplay.editing.staged_maps import StagedMap
from wireplay.editor.art.pictures import Pictures
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.overlay import SELECTION, Overlay
from wireplay.editor.ui import theme, widgets
from wireplay_engine.rendering.view import Rect
from wireplay_engine.tilemaps.lattices import Area, Isometric, Lattice
from wireplay_engine.tilemaps.model import TILE_BITS, Layer
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

_MOST_GHOSTS = 1024  # of a stamp's tiles, under the pointer
_CLOSEST_LINES = 7.0
_ONE = Vec2(1.0, 1.0)


class Brush:
    """A stroke changes only the live map, and writes the text when it ends."""

    def __init__(self, maps: MapSession) -> None:
        self._maps = maps
        self._pictures = maps.editor.service(Pictures)
        self._stroke: Stroke | None = None
        self._tool = ""  # of the drag that is under way
        self._erases = False
        self._start = self._last = (0, 0)

    @property
    def is_busy(self) -> bool:
        return bool(self._tool)

    def cancel(self) -> None:
        if self._stroke:
            self._stroke.cancel()
        self._stroke, self._tool = None, ""

    def follow(self, overlay: Overlay, staged: StagedMap, at: Vec2, hot: bool) -> None:
        maps, io, shown = self._maps, imgui.get_io(), staged.map.layers
        layer = shown[maps.layer] if 0 <= maps.layer < len(shown) else Layer()
        tool = self._tool or ("pick" if io.key_alt else maps.tool)
        erases = (
            self._erases if self._tool else tool == "erase" or (io.key_shift and tool != "pick")
        )
        lattice, point = staged.map.lattice, staged.to_map(at) - layer.offset
        is_on_corners = strokes.paints_corners(maps.ink) and tool in ("brush", "rectangle", "erase")
        if is_on_corners:
            point += lattice.center(0, 0, _ONE) - _top_corner(lattice, (0, 0))
        if not (hot or self._tool) or not math.isfinite(point.length):
            return
        column, row = lattice.cell_at(*point, _ONE)
        cell = int(column), int(row)
        if self._tool and imgui.is_key_pressed(imgui.Key.escape):
            self.cancel()
            return
        with maps.editor.attempt():
            try:
                if self._tool and not imgui.is_mouse_down(0):
                    self._release(staged, layer)
                elif self._tool and cell != self._last:
                    self._continue(cell)
                elif not self._tool and imgui.is_mouse_clicked(0):
                    self._press(staged, layer, tool, erases, cell)
            except Refusal:
                self.cancel()
                raise
        if layer.cells is not None:
            self._show(overlay, staged, layer, cell, tool, erases, is_on_corners)

    def _press(self, staged: StagedMap, layer: Layer, tool: str, erases: bool, cell: Cell) -> None:
        maps, ink = self._maps, self._maps.ink
        if layer.cells is None or maps.top is None:
            raise Refusal("choose a tile layer in the Tiles panel, or add one")
        self._start = self._last = cell
        if tool != "pick":
            layers.open_layer(maps.top, maps.layer, "layer")
            if not layer.visible:
                raise Refusal(f'the layer "{layer.name}" is hidden')
            if ink is None and not erases:
                raise Refusal("choose a tile in the Tiles panel first")
            self._stroke = stroke = Stroke(staged.map, layer, ink, erases)
            if tool == "fill":
                stroke.cover(strokes.region(staged.map, layer, cell, ink), cell)
            elif tool == "rectangle":
                stroke.cover([cell], cell)
            else:
                stroke.dab(cell)
        self._tool, self._erases = tool, erases

    def _continue(self, cell: Cell) -> None:
        stroke, ink, last, self._last = self._stroke, self._maps.ink, self._last, cell
        if stroke and self._tool == "rectangle":
            area = strokes.area_between(self._start, cell)
            stroke.cancel()
            stroke.cover(strokes.cells_of(area), (area.left, area.top))
        elif stroke and self._tool != "fill":
            # A large stamp goes down side by side, and does not smear.
            width, height = ink.size if isinstance(ink, Stamp) and not self._erases else (1, 1)
            for x, y in strokes.line(last, cell):
                across, down = (x - self._start[0]) / width, (y - self._start[1]) / height
                steps = round(across) * width, round(down) * height
                stroke.dab((self._start[0] + steps[0], self._start[1] + steps[1]))

    def _release(self, staged: StagedMap, layer: Layer) -> None:
        maps, tiles, tool = self._maps, self._stroke.tiles if self._stroke else {}, self._tool
        self.cancel()
        if tool != "pick":
            if tiles:
                maps.run(
                    "Erase tiles" if self._erases else "Paint tiles",
                    layers.paint,
                    maps.layer,
                    tiles,
                )
            elif not (self._erases or staged.map.is_infinite or staged.map.area.has(*self._last)):
                maps.editor.say("That is outside the map. Resize it in the Tiles panel.")
            return
        area, others = strokes.area_between(self._start, self._last), staged.map.layers[::-1]
        for each in [layer, *(it for it in others if it.visible and it.cells is not None)]:
            if stamp := strokes.picked(each, area):
                maps.layer = staged.map.layers.index(each)
                maps.paint_with(stamp)
                return

    def _show(
        self,
        overlay: Overlay,
        staged: StagedMap,
        layer: Layer,
        cell: Cell,
        tool: str,
        erases: bool,
        is_on_corners: bool,
    ) -> None:
        ink, area, words = self._maps.ink, Area(*cell, 1, 1), f"{cell[0]}, {cell[1]}"
        if self._tool in ("rectangle", "pick"):
            area = strokes.area_between(self._start, cell)
            words = f"{area.columns + is_on_corners} x {area.rows + is_on_corners}"
        elif isinstance(ink, Stamp) and tool != "pick" and not erases and not self._tool:
            area = Area(*ink.corner_for(cell), *ink.size) if tool == "brush" else area
            for x, y in strokes.cells_of(area)[:_MOST_GHOSTS]:
                self._ghost(overlay, staged, layer, (x, y), ink.at(x - area.left, y - area.top))
        if is_on_corners:  # the cells around those corners
            area = Area(area.left - 1, area.top - 1, area.columns + 1, area.rows + 1)
        points = [staged.to_world(it + layer.offset) for it in _around(staged.map.lattice, area)]
        is_inside = staged.map.is_infinite or staged.map.area.has(*cell)
        color = theme.ERROR if erases else SELECTION if tool == "pick" else "#ffffff"
        overlay.outline(points, "#00000080", 3.5)
        overlay.outline(points, color if is_inside else theme.FAINT, 1.5)
        overlay.label(max(points, key=lambda it: it.x + it.y), words, theme.FAINT, Vec2(10, 6))

    def _ghost(
        self, overlay: Overlay, staged: StagedMap, layer: Layer, cell: Cell, number: int
    ) -> None:
        tile = staged.map.tiles.get(number & TILE_BITS)
        if tile and (texture := self._pictures.of(tile.image)):
            (left, top, width, height), flips, _ = staged.map.placement(number)
            corner = layer.offset + staged.map.lattice.corner(*cell) + (left, top)
            low, high = (
                overlay.to_screen(staged.to_world(it))
                for it in (corner, corner + Vec2(width, height))
            )
            texture.draw(Rect(*low, *high), tile.source, flips, 0.75)


def draw_cells(overlay: Overlay, staged: StagedMap, seen: Rect, with_lines: bool) -> None:
    """The edge of the map, and for square cells the lines between them."""
    tiled, lattice = staged.map, staged.map.lattice
    step = overlay.to_screen(staged.to_world(lattice.size)) - overlay.to_screen(
        staged.to_world(Vec2())
    )
    if with_lines and type(lattice) is Lattice and min(step) >= _CLOSEST_LINES:
        area = lattice.area_over((*staged.to_map(Vec2(*seen[:2])), *staged.to_map(Vec2(*seen[2:]))))
        limit = area if tiled.is_infinite else tiled.area
        columns = range(max(area.left, limit.left), min(area.right, limit.right) + 1)
        rows = range(max(area.top, limit.top), min(area.bottom, limit.bottom) + 1)
        ends = [((x, rows[0]), (x, rows[-1])) for x in columns if rows]
        ends += [((columns[0], y), (columns[-1], y)) for y in rows if columns]
        for line in ends:
            start, end = (staged.to_world(lattice.size * it) for it in line)
            overlay.line(start, end, "#80889848")
    widgets.mark("map", Rect.around([overlay.to_screen(it) for it in staged.corners]))
    if not tiled.is_infinite:
        overlay.outline(map(staged.to_world, _around(lattice, tiled.area)), "#7fcf8ac0", 1.5)


def _top_corner(lattice: Lattice, cell: Cell) -> Vec2:
    """The corner that a cell shares with those of the column and the row before."""
    return Vec2(*lattice.corner(*cell)) + Vec2(
        lattice.size.x / 2 * isinstance(lattice, Isometric), 0
    )


def _around(lattice: Lattice, area: Area) -> list[Vec2]:
    if (area.columns, area.rows) == (1, 1):
        return [Vec2(*point) + lattice.corner(*area[:2]) for point in lattice.shape().points]
    if isinstance(lattice, Isometric):
        cells = corners_of(Rect(area.left, area.top, area.right, area.bottom))
        return [_top_corner(lattice, (int(x), int(y))) for x, y in cells]
    return corners_of(Rect(*lattice.bounds_of(area)))

"""The Tiles panel, which the Inspector becomes while a map is painted: tools, layers and tiles."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps import marking
from wireplay.editing.maps.marking import Terrain
from wireplay.editing.maps.strokes import Stamp
from wireplay.editing.maps.tile_data import Cell
from wireplay.editing.maps.tilesets import Tileset
from wireplay.editing.scenes.change import Change
from wireplay.editor.art.pictures import Pictures, box_at
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps import dialogs
from wireplay.editor.scene.maps.layer_list import draw_layers
from wireplay.editor.scene.maps.object_form import ObjectForm
from wireplay.editor.scene.maps.session import MapSession, Tool
from wireplay.editor.scene.maps.tile_grid import TileGrid, draw_tile
from wireplay.editor.scene.maps.tileset_tab import open_tileset
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.tilemaps.model import TILE_BITS

_TOOLS: dict[Tool, tuple[str, str, str]] = {
    "brush": (icons.ICON_FA_PAINTBRUSH, "B", "Drag to paint. Shift erases, and Alt picks."),
    "rectangle": (icons.ICON_FA_SQUARE, "R", "Drag from corner to corner. Shift erases."),
    "fill": (icons.ICON_FA_FILL_DRIP, "G", "Click an area to fill it. Shift erases."),
    "erase": (icons.ICON_FA_ERASER, "E", "Drag to erase."),
    "pick": (icons.ICON_FA_EYE_DROPPER, "I", "Click a tile in the map, or drag over several."),
    "objects": (icons.ICON_FA_SHAPES, "O", "Objects snap to the cells, unless Ctrl is held."),
}
_TURNS = {
    "Mirror the brush  (X)": (icons.ICON_FA_LEFT_RIGHT, imgui.Key.x, Stamp.mirrored),
    "Turn the brush upside down  (Y)": (icons.ICON_FA_UP_DOWN, imgui.Key.y, Stamp.upside_down),
    "Rotate the brush  (Z)": (icons.ICON_FA_ROTATE_RIGHT, imgui.Key.z, Stamp.turned),
}
_CHIP = 30


def follow_keys(maps: MapSession) -> None:
    """While the viewport or the Tiles panel has the focus."""
    if imgui.get_io().want_text_input or imgui.is_any_mouse_down():
        return
    for tool, (_, key, _) in _TOOLS.items():
        if imgui.shortcut(getattr(imgui.Key, key.lower())):
            maps.use(tool)
    for _, turn_key, turn in _TURNS.values():
        if imgui.shortcut(turn_key) and maps.stamp:
            maps.stamp = turn(maps.stamp)
    if imgui.shortcut(imgui.Key.escape):
        maps.stop_painting()


class TilesForm:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._maps = editor.service(MapSession)
        self._pictures = editor.service(Pictures)
        self._grid = TileGrid(self._pictures, "tile", (20, 48))
        self._objects = ObjectForm(self._maps)
        self._shown = 0  # which tileset
        self._block: tuple[Stamp | None, dict[Cell, int]] = (None, {})  # as it was dragged out

    def draw(self, is_focused: bool) -> None:
        maps = self._maps
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 4))
        self._map_row()
        if maps.top is None:
            widgets.text(maps.error, theme.ERROR, wrap=True)
        else:
            self._tool_row()
            draw_layers(maps)
            if maps.tool == "objects":
                self._objects.draw()
            else:
                self._terrains()
                self._tiles()
        imgui.pop_style_var()
        if is_focused:
            follow_keys(maps)

    def _map_row(self) -> None:
        maps = self._maps
        left = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 104
        imgui.align_text_to_frame_padding()
        widgets.text(*widgets.file_look(maps.key))
        imgui.same_line()
        with theme.font("bold"):
            widgets.text(widgets.shortened(maps.key.rpartition("/")[2], left - 40))
        widgets.tooltip(maps.key)
        imgui.same_line(left)
        is_finite = bool(maps.top and not maps.top.is_on("infinite"))
        if widgets.icon_button(icons.ICON_FA_CROP_SIMPLE, "Resize the map", enabled=is_finite):
            dialogs.ask_for_size(maps)
        imgui.same_line(0, 4)
        if imgui.button(f"{icons.ICON_FA_CHECK}  Done", ImVec2(-1, 0)):
            maps.stop_painting()
        widgets.tooltip("Back to the Inspector  (Escape)")

    def _tool_row(self) -> None:
        maps, width = self._maps, (imgui.get_content_region_avail().x + 3) / len(_TOOLS) - 3
        imgui.spacing()
        imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(0, 8))
        for number, (tool, (icon, key, _)) in enumerate(_TOOLS.items()):
            if number:
                imgui.same_line(0, 3)
            if forms.choice(f"{icon}###{tool.title()}", maps.tool == tool, width):
                maps.use(tool)
            widgets.tooltip(f"{tool.title()}  ({key})")
        imgui.pop_style_var()
        lacks_ink = maps.ink is None and maps.tool in ("brush", "rectangle", "fill")
        forms.hint(
            "Choose a tile below, or drag over several." if lacks_ink else _TOOLS[maps.tool][2]
        )

    def _terrains(self) -> None:
        maps = self._maps
        stamp, block = self._block
        has_patch = bool(stamp and stamp is maps.stamp and min(stamp.size) > 1)
        pressed = forms.heading(
            "Terrains",
            *[(icons.ICON_FA_WAND_MAGIC_SPARKLES, "Make a terrain of the chosen tiles")]
            * has_patch,
            (icons.ICON_FA_PEN, "Edit the terrains"),
        )
        if pressed == "Edit the terrains" and maps.tilesets:
            open_tileset(self.editor, self._tileset().home, "Terrain")
        elif pressed and has_patch:
            self._make_terrain(self._tileset(), block)
        right, is_first = imgui.get_cursor_screen_pos().x + imgui.get_content_region_avail().x, True
        for tileset in maps.tilesets:
            for index, wang_set in enumerate(tileset.wang_sets):
                for color, (name, _) in enumerate(wang_set.colors, 1):
                    width = min(_CHIP + 12 + imgui.calc_text_size(name).x, 170)
                    if not is_first and imgui.get_item_rect_max().x + 4 + width <= right:
                        imgui.same_line(0, 4)
                    terrain, is_first = (tileset.home, Terrain(index, color)), False
                    imgui.push_id(repr(terrain))
                    if self._chip(name, wang_set.sample(color), width, terrain == maps.terrain):
                        maps.paint_with(None, terrain)
                    imgui.pop_id()
        if is_first:  # in a room of one height, so that the tiles below stay under the pointer
            imgui.begin_child("no terrain", ImVec2(0, _CHIP), 0, imgui.WindowFlags_.no_scrollbar)
            label = f"{icons.ICON_FA_WAND_MAGIC_SPARKLES}  Make a terrain of these"
            if not has_patch:
                forms.hint(
                    "A terrain picks its own edges. Drag over a patch of ground below to make one."
                )
            elif imgui.button(label, ImVec2(-1, _CHIP)):
                self._make_terrain(self._tileset(), block)
            imgui.end_child()

    def _chip(self, name: str, tile: int, width: float, is_chosen: bool) -> bool:
        corner = imgui.get_cursor_screen_pos()
        imgui.push_style_var(
            imgui.StyleVar_.frame_padding, ImVec2(0, (_CHIP - theme.FONT_SIZE) / 2)
        )
        pressed = forms.choice(f"##terrain {name}", is_chosen, width)
        imgui.pop_style_var()
        draw_tile(self._pictures, self._maps.tile(tile), box_at(corner + ImVec2(3, 3), 24, 24))
        words = widgets.shortened(name, width - _CHIP - 6)
        imgui.get_window_draw_list().add_text(
            corner + ImVec2(_CHIP + 3, 7), theme.packed(theme.TEXT), words
        )
        return pressed

    def _make_terrain(self, tileset: Tileset, block: dict[Cell, int]) -> None:
        def command(change: Change) -> Terrain:
            made = marking.add_terrain(change, tileset.home)
            marking.mark_patches(change, tileset.home, made, block)
            return made

        if terrain := self._maps.scene.attempt("Make a terrain", command):
            self._maps.paint_with(None, (tileset.home, terrain))

    def _tileset(self) -> Tileset:
        return self._maps.tilesets[min(self._shown, len(self._maps.tilesets) - 1)]

    def _tiles(self) -> None:
        maps, grid = self._maps, self._grid
        pressed = forms.heading(
            "Tiles",
            *((icon, name) for name, (icon, _, _) in _TURNS.items() if maps.stamp),
            (icons.ICON_FA_PEN, "Edit the tiles' collision"),
            (icons.ICON_FA_RULER_COMBINED, "Change the tile size"),
            (icons.ICON_FA_PLUS, "Add a tileset"),
        )
        if pressed in _TURNS and maps.stamp:
            maps.stamp = _TURNS[pressed][2](maps.stamp)
        elif pressed == "Add a tileset":
            self._shown = len(maps.tilesets)
            self.editor.later(partial(dialogs.ask_for_tileset, maps))
        if not maps.tilesets:
            forms.hint("The map has no tileset that can be read.")
            return
        if pressed == "Edit the tiles' collision":
            open_tileset(self.editor, self._tileset().home, "Collision")
        elif pressed == "Change the tile size":
            index = maps.tilesets.index(self._tileset())
            self.editor.later(partial(dialogs.ask_for_tile_size, maps, index))
        if len(maps.tilesets) > 1:
            imgui.set_next_item_width(-1)
            names, shown = [it.name for it in maps.tilesets], maps.tilesets.index(self._tileset())
            self._shown = imgui.combo("##Tileset", shown, names)[1]
        tileset = self._tileset()
        with grid.shown(tileset, max(imgui.get_content_region_avail().y, 140)):
            if (area := grid.dragged) is None:
                rows = maps.stamp.rows if maps.stamp else ()
                grid.frame_tiles({(it & TILE_BITS) - tileset.first for row in rows for it in row})
            else:
                grid.outline(area)
            if area and grid.is_released and (block := grid.tiles_in(area)):
                columns, first = range(area.left, area.right), tileset.first
                rows = tuple(
                    tuple(first + block.get((x, y), -first) for x in columns)
                    for y in range(area.top, area.bottom)
                )
                maps.paint_with(Stamp(rows))
                self._block = maps.stamp, block

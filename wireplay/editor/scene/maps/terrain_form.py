"""A tileset's terrains, and marking the parts of its tiles that show each."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps import marking, terrain
from wireplay.editing.maps.marking import Terrain
from wireplay.editing.maps.terrain import SPOTS, SPOTS_OF, UNMARKED, WangSet
from wireplay.editing.maps.tilesets import Tileset
from wireplay.editor.art.pictures import Pictures, box_at, draw_backdrop
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.tile_grid import TileGrid, draw_tile
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import SAME, ValueWidgets
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.rendering.view import Rect

_KINDS = {"Sides and corners": "mixed", "Sides": "edge", "Corners": "corner"}
_TOOLS = {
    "Parts": "Mark each side and corner at which the terrain goes on into the next tile. "
    "The right button clears.",
    "Patch": "Drag over tiles that lie as patches of the terrain, with their edges around them. "
    "A tile alone is its inside.",
}
_SAMPLE = (
    "            ",
    " ###     #  ",
    " #####   #  ",
    " #####   #  ",
    " ##  #      ",
    " ##  # #### ",
    "            ",
)


class TerrainForm:
    def __init__(self, editor: Editor) -> None:
        self._scene, self._pictures = editor.service(SceneSession), editor.service(Pictures)
        self._values = ValueWidgets(self._scene)
        self._terrain = Terrain(0, 1)
        self._tool = "Parts"
        self._stroke: dict[tuple[int, int], bool] = {}  # by tile and spot
        self._marks = True  # or else the stroke clears
        self._sample: tuple[object, dict[tuple[int, int], int]] = (None, {})

    def over(self, grid: TileGrid, tileset: Tileset) -> None:
        if (wang_set := self._wang_set(tileset)) is None:
            return
        color, canvas = self._terrain.color, imgui.get_window_draw_list()
        if self._tool == "Parts":
            self._follow_parts(grid, tileset, wang_set)
        elif grid.dragged:
            grid.outline(grid.dragged, wang_set.colors[color - 1].color)
            if grid.is_released:
                self._run(
                    "Mark a terrain", marking.mark_patches, tileset, grid.tiles_in(grid.dragged)
                )
        for tile, box in grid.boxes.items():
            marks = list(wang_set.marks.get(tileset.first + tile, UNMARKED))
            for spot in SPOTS_OF[wang_set.kind]:
                if (is_marked := self._stroke.get((tile, spot))) or (
                    is_marked is False and marks[spot] == color
                ):
                    marks[spot] = color * bool(is_marked)
            parts = {
                SPOTS[it]: marks[it]
                for it in SPOTS_OF[wang_set.kind]
                if 0 < marks[it] <= len(wang_set.colors)
            }
            if len(set(parts.values())) == 1 and wang_set.kind != "corner":
                parts[0, 0] = next(iter(parts.values()))
            for way, mark in parts.items():
                part = _part(box, way, wang_set.kind)
                canvas.add_rect_filled(
                    part[:2], part[2:], theme.packed(wang_set.colors[mark - 1].color, 0.55)
                )

    def draw(self, tileset: Tileset) -> None:
        wang_set = self._wang_set(tileset)
        deleting = [(icons.ICON_FA_TRASH_CAN, "Delete the terrain")] * bool(wang_set)
        pressed = forms.heading(
            "Terrains", *deleting, *[(icons.ICON_FA_PLUS, "New terrain")] * bool(wang_set)
        )
        if wang_set is None:
            forms.hint("A terrain is painted like one tile, and picks the tiles for its own edges.")
            if widgets.large_button("New terrain", -1, is_main=True):
                self._add(tileset, None)
            return
        name = wang_set.colors[self._terrain.color - 1].name
        if pressed == "New terrain":
            imgui.open_popup("new terrain")
        elif pressed:
            self._run("Delete the terrain", marking.remove_terrain, tileset)
        self._list(tileset)
        self._fields(tileset)
        if imgui.begin_popup("new terrain"):
            if imgui.menu_item_simple("On its own"):
                self._add(tileset, None)
            if imgui.menu_item_simple(f"Sharing tiles with {name}###Sharing tiles"):
                self._add(tileset, self._terrain.wang_set)
            imgui.end_popup()

    def _fields(self, tileset: Tileset) -> None:
        wang_set = tileset.wang_sets[self._terrain.wang_set]
        forms.label("Name", 70)
        if (
            typed := self._values.line(
                "terrain.name", wang_set.colors[self._terrain.color - 1].name
            )
        ) is not None:
            self._run("Rename the terrain", marking.rename_terrain, tileset, typed)
        forms.label("Matches", 70, "What must agree between neighbouring tiles")
        shown = next(words for words, kind in _KINDS.items() if kind == wang_set.kind)
        if (kind := self._values.picker("terrain.kind", shown, lambda: _KINDS)) is not SAME:
            self._run("Change the terrain", marking.set_kind, tileset, kind)
        forms.heading("Mark")
        width = imgui.get_content_region_avail().x / 2 - 2
        for tool, icon in zip(_TOOLS, (icons.ICON_FA_PEN, icons.ICON_FA_OBJECT_GROUP), strict=True):
            self._tool = (
                tool if forms.choice(f"{icon}  {tool}", tool == self._tool, width) else self._tool
            )
            imgui.same_line(0, 4)
        imgui.new_line()
        forms.hint(_TOOLS[self._tool])
        forms.heading("It paints like this")
        self._draw_sample(tileset, wang_set)

    def _wang_set(self, tileset: Tileset) -> WangSet | None:
        known = _terrains_of(tileset)
        if known and self._terrain not in known:
            self._terrain = known[0]
        return tileset.wang_sets[self._terrain.wang_set] if known else None

    def _run(
        self, label: str, command: Callable[..., None], tileset: Tileset, *arguments: Any
    ) -> None:
        self._scene.attempt(label, lambda it: command(it, tileset.home, self._terrain, *arguments))

    def _add(self, tileset: Tileset, joins: int | None) -> None:
        made = self._scene.attempt(
            "New terrain", lambda it: marking.add_terrain(it, tileset.home, "", joins)
        )
        self._terrain = made or self._terrain

    def _list(self, tileset: Tileset) -> None:
        known = _terrains_of(tileset)
        forms.begin_well("terrains", 10 + 19 * min(max(len(known), 2), 5))
        for each in known:
            wang_set, corner = tileset.wang_sets[each.wang_set], imgui.get_cursor_screen_pos()
            name, color = wang_set.colors[each.color - 1]
            note = wang_set.name if len(wang_set.colors) > 1 else ""
            if widgets.row(
                f"terrain {each.wang_set}.{each.color}", name, note, each == self._terrain, 20
            ):
                self._terrain = each
            imgui.get_window_draw_list().add_circle_filled(
                corner + ImVec2(8, 8), 5, theme.packed(color)
            )
        imgui.end_child()

    def _follow_parts(self, grid: TileGrid, tileset: Tileset, wang_set: WangSet) -> None:
        if self._stroke and not imgui.is_any_mouse_down():
            stroke, self._stroke = self._stroke, {}
            self._run("Mark a terrain", marking.mark, tileset, stroke)
        if (tile := grid.hovered) is None or tile not in grid.boxes:
            return
        box, mouse = grid.boxes[tile], imgui.get_mouse_pos()
        parts = {spot: _part(box, SPOTS[spot], wang_set.kind) for spot in SPOTS_OF[wang_set.kind]}
        for spot in [it for it, part in parts.items() if part.contains((mouse.x, mouse.y))][:1]:
            imgui.get_window_draw_list().add_rect(
                parts[spot][:2], parts[spot][2:], theme.packed("#ffffff")
            )
            if not self._stroke:
                has_it = (
                    wang_set.marks.get(tileset.first + tile, UNMARKED)[spot] == self._terrain.color
                )
                self._marks = imgui.is_mouse_down(0) and not has_it
            if imgui.is_item_active():
                self._stroke[tile, spot] = self._marks

    def _draw_sample(self, tileset: Tileset, wang_set: WangSet) -> None:
        if self._sample[0] != (wang_set, self._terrain):
            places = {
                (x, y) for y, row in enumerate(_SAMPLE) for x, it in enumerate(row) if it == "#"
            }
            tiles = terrain.painted(
                wang_set, self._terrain.color, lambda x, y: 0, places, places, False
            )
            self._sample = (wang_set, self._terrain), tiles
        side, corner = (
            imgui.get_content_region_avail().x // len(_SAMPLE[0]),
            imgui.get_cursor_screen_pos(),
        )
        size = ImVec2(side * len(_SAMPLE[0]), side * len(_SAMPLE))
        imgui.dummy(size)
        draw_backdrop(box_at(corner, size.x, size.y))
        for (x, y), number in self._sample[1].items():
            box = box_at(corner + ImVec2(x * side, y * side), side, side)
            draw_tile(self._pictures, tileset.tiles.get(number - tileset.first), box)


def _terrains_of(tileset: Tileset) -> list[Terrain]:
    sets = enumerate(tileset.wang_sets)
    return [Terrain(index, color + 1) for index, it in sets for color in range(len(it.colors))]


def _part(box: Rect, way: tuple[int, int], kind: str) -> Rect:
    """The part of a tile that stands for a spot."""
    ends = (
        {-1: (0, 0.5), 1: (0.5, 1)}
        if kind == "corner"
        else {-1: (0, 1 / 3), 0: (1 / 3, 2 / 3), 1: (2 / 3, 1)}
    )
    left, right = (round(box.left + it * (box.right - box.left)) for it in ends[way[0]])
    top, bottom = (round(box.top + it * (box.bottom - box.top)) for it in ends[way[1]])
    return Rect(left, top, right, bottom)

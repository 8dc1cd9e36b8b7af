"""A tileset's tab, where its tiles get their collision and its terrains are marked."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps.tilesets import Tileset, TilesetAddress, tileset_at
from wireplay.editing.scenes.change import Change
from wireplay.editor.art.pictures import Pictures
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.collision_form import CollisionForm
from wireplay.editor.scene.maps.terrain_form import TerrainForm
from wireplay.editor.scene.maps.tile_grid import TileGrid
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import FilePanel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import Problem

_SIDE = 270
_MODES = {"Collision": icons.ICON_FA_VECTOR_SQUARE, "Terrain": icons.ICON_FA_MOUNTAIN}


def open_tileset(editor: Editor, home: TilesetAddress, mode: str) -> None:
    tabs = (it for it in editor.tabs if isinstance(it, TilesetTab) and it.key == home.key)
    if (tab := next(tabs, None)) is None:
        editor.add(tab := TilesetTab(editor, home.key))
    tab.home, tab.mode = home, mode
    editor.show(tab)


class TilesetTab(FilePanel):
    """Its file is a tileset, or a map that has the tileset inside."""

    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor, key)
        self.home, self.mode = TilesetAddress(key), "Collision"
        self._grid = TileGrid(editor.service(Pictures), "tileset tile", (36, 72))
        self._collision, self._terrain = CollisionForm(editor), TerrainForm(editor)
        self._tileset: Tileset | None = None
        self._error = ""
        self._read: object = None

    def draw(self) -> None:
        for mode, icon in _MODES.items():
            if forms.choice(f"{icon}  {mode}", mode == self.mode, 110):
                self.mode = mode
            imgui.same_line(0, 4)
        imgui.same_line(imgui.get_window_width() - 42)
        if widgets.icon_button(icons.ICON_FA_CODE, "Open as text"):
            self.editor.later(partial(self.editor.open, self.key, as_text=True))
        if (tileset := self._follow()) is None:
            widgets.text(self._error, theme.ERROR, wrap=True)
            return
        form = self._terrain if self.mode == "Terrain" else self._collision
        with self._grid.shown(tileset, width=-_SIDE):
            form.over(self._grid, tileset)
        imgui.same_line(0, 12)
        imgui.begin_child("form")
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 4))
        form.draw(self._follow() or tileset)
        imgui.pop_style_var()
        imgui.end_child()

    def reveal(self, problem: Problem) -> None:
        self.editor.open(self.key, problem, as_text=True)

    def _follow(self) -> Tileset | None:
        if self._read != (read := (self.editor.revision, self.home)):
            self._read, self._tileset = read, None
            try:
                self._tileset = tileset_at(Change(self.editor.project), self.home)
            except Refusal as refusal:
                self._error = refusal.reason
        return self._tileset

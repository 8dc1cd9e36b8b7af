"""The viewport's toolbar, and the keys that choose its tools."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes.handles import Tool
from wireplay.editor.scene.maps.pointer import MapPointer
from wireplay.editor.scene.panels.pointer import Pointer
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

_TOOLS: dict[Tool, tuple[str, str, str]] = {
    "move": (icons.ICON_FA_UP_DOWN_LEFT_RIGHT, "Move", "W"),
    "rotate": (icons.ICON_FA_ROTATE, "Rotate", "E"),
    "scale": (icons.ICON_FA_UP_RIGHT_AND_DOWN_LEFT_FROM_CENTER, "Scale", "R"),
    "shape": (icons.ICON_FA_DRAW_POLYGON, "Edit colliders, joints and widgets", "T"),
}
_LEAST_WIDTH = 508


class Toolbar:
    height = 33.0

    def __init__(self, editor: Editor, pointer: Pointer, maps: MapPointer) -> None:
        self._editor, self._pointer, self._maps = editor, pointer, maps
        self.shows_grid = self.shows_colliders = self.shows_interface = self.shows_effects = True

    def draw(self, zoom: float, frame_selection: Callable[[], None]) -> None:
        imgui.set_cursor_screen_pos(imgui.get_cursor_screen_pos() + ImVec2(6, 4))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(2, 0))
        self._tools()
        imgui.same_line(0, 16)
        self._snapping()
        imgui.same_line(0, 16)
        self._switches()
        imgui.same_line(0, 16)
        if widgets.icon_button(icons.ICON_FA_EXPAND, "Frame the selection", "F"):
            frame_selection()
        imgui.same_line(0, 6)
        imgui.align_text_to_frame_padding()
        widgets.text(f"{zoom:.0%}", theme.FAINT)
        imgui.same_line(max(imgui.get_window_width() - 38, _LEAST_WIDTH))
        if widgets.icon_button(icons.ICON_FA_CODE, "Open as text"):
            self._editor.later(partial(self._editor.open, self._editor.scene_key, as_text=True))
        imgui.pop_style_var()

    def follow_keys(self) -> None:
        for tool, (_, _, key) in _TOOLS.items():
            if imgui.shortcut(getattr(imgui.Key, key.lower())):
                self._pointer.tool = tool
        if imgui.shortcut(imgui.Key.b):
            self._maps.toggle()

    def _tools(self) -> None:
        pointer, is_painting = self._pointer, self._maps.is_painting
        for tool, (icon, name, key) in _TOOLS.items():
            if widgets.icon_button(icon, name, key, is_on=pointer.tool == tool and not is_painting):
                pointer.tool = tool
                if is_painting:
                    self._maps.toggle()
            imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_PAINTBRUSH, "Paint a map", "B", is_on=is_painting):
            self._maps.toggle()

    def _snapping(self) -> None:
        pointer, clamped = self._pointer, imgui.SliderFlags_.always_clamp
        if widgets.icon_button(icons.ICON_FA_MAGNET, "Snap", "hold Ctrl", is_on=pointer.snaps):
            pointer.snaps = not pointer.snaps
        imgui.same_line()
        imgui.set_next_item_width(58)
        _, pointer.grid = imgui.drag_int(
            "##Grid size", pointer.grid, 0.2, 1, 1024, "%d px", clamped
        )
        widgets.tooltip("The size of the grid")

    def _switches(self) -> None:
        def switch(icon: str, name: str, is_on: bool) -> bool:
            is_pressed = widgets.icon_button(icon, name, is_on=is_on)
            imgui.same_line()
            return is_on != is_pressed

        grid, box = icons.ICON_FA_BORDER_ALL, icons.ICON_FA_VECTOR_SQUARE
        self.shows_grid = switch(grid, "Show the grid", self.shows_grid)
        self.shows_colliders = switch(box, "Show colliders", self.shows_colliders)
        bulb = icons.ICON_FA_LIGHTBULB
        self.shows_effects = switch(bulb, "Show lights and effects", self.shows_effects)
        window = icons.ICON_FA_WINDOW_MAXIMIZE
        self.shows_interface = switch(window, "Show the interface", self.shows_interface)

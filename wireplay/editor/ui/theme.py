"""Colours, fonts and spacing. All lengths are logical: the backend scales them for the screen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import imgui_bundle
from imgui_bundle import ImVec2, ImVec4, imgui

DEEP = "#0f1116"
FIELD = "#13151b"
PANEL = "#1c1f27"
RAISED = "#2a2f3b"
HOVER = "#373e4e"
LINE = "#2f3441"
TEXT = "#e2e6ee"
LABEL = "#a0a8b9"
FAINT = "#868ea0"
ACCENT = "#4c8dff"
SELECTED = "#2b4a80"
PLAYING = "#24583a"
GOOD = "#56d17f"
WARNING = "#e8b84a"
ERROR = "#ff7b72"
CLEAR = "#00000000"

FONT_SIZE = 15.0

Face = Literal["regular", "bold", "code"]
_FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
_FACES: dict[Face, str] = {
    "regular": "Roboto/Roboto-Regular.ttf",
    "bold": "Roboto/Roboto-Bold.ttf",
    "code": "Inconsolata-Medium.ttf",
}
_ICONS = "Font_Awesome_6_Free-Solid-900.otf"
_USES = {
    TEXT: "text input_text_cursor",
    FAINT: "text_disabled scrollbar_grab_active",
    PANEL: "window_bg tab_selected tab_dimmed_selected",
    "#232732": "popup_bg table_header_bg",
    DEEP: "title_bg title_bg_active title_bg_collapsed menu_bar_bg docking_empty_bg tab tab_dimmed",
    FIELD: "frame_bg",
    "#181b23": "frame_bg_hovered frame_bg_active",
    RAISED: "button tab_hovered header_hovered",
    HOVER: "button_hovered scrollbar_grab tree_lines",
    "#4a5266": "scrollbar_grab_hovered",
    LINE: "border separator table_border_strong table_border_light",
    SELECTED: "header header_active button_active text_selected_bg checkbox_selected_bg",
    ACCENT: "slider_grab slider_grab_active separator_hovered separator_active text_link "
    "resize_grip_hovered resize_grip_active tab_selected_overline drag_drop_target nav_cursor",
    "#ffffff": "check_mark",
    WARNING: "unsaved_marker",
    "#4c8dff66": "docking_preview",
    "#ffffff06": "table_row_bg_alt",
    "#05060a99": "modal_window_dim_bg",
    CLEAR: "child_bg scrollbar_bg border_shadow resize_grip tab_dimmed_selected_overline",
}


@cache
def _parts(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:].ljust(8, "f")))


def rgba(color: str, opacity: float = 1.0) -> ImVec4:
    """`#rrggbb` or `#rrggbbaa`, for styles and text."""
    red, green, blue, alpha = _parts(color)
    return ImVec4(red / 255, green / 255, blue / 255, alpha / 255 * opacity)


def packed(color: str, opacity: float = 1.0) -> int:
    """The same for draw lists."""
    red, green, blue, alpha = _parts(color)
    return red | green << 8 | blue << 16 | round(alpha * opacity) << 24


def face(name: Face) -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[list(_FACES).index(name)]


@contextmanager
def font(name: Face, size: float = 0.0) -> Iterator[None]:
    imgui.push_font(face(name), size)
    yield
    imgui.pop_font()


def apply() -> None:
    """To the current ImGui context."""
    atlas = imgui.get_io().fonts
    for file in _FACES.values():
        atlas.add_font_from_file_ttf(str(_FONTS / file), FONT_SIZE)
        icons = imgui.ImFontConfig()
        icons.merge_mode, icons.glyph_min_advance_x = True, FONT_SIZE
        atlas.add_font_from_file_ttf(str(_FONTS / _ICONS), FONT_SIZE - 3, icons)
    style = imgui.get_style()
    style.font_size_base = FONT_SIZE
    style.window_padding, style.frame_padding = ImVec2(10, 8), ImVec2(8, 5)
    style.item_spacing, style.item_inner_spacing = ImVec2(8, 6), ImVec2(6, 4)
    style.cell_padding = ImVec2(6, 3)
    style.indent_spacing, style.scrollbar_size, style.grab_min_size = 16, 12, 10
    style.window_rounding = style.popup_rounding = style.scrollbar_rounding = 6
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.child_rounding = 4
    style.window_border_size = style.tab_bar_border_size = 0
    style.tab_bar_overline_size, style.docking_separator_size = 2, 3
    style.separator_text_border_size = 1
    style.window_menu_button_position = imgui.Dir.none
    style.docking_node_has_close_button = False
    for color, uses in _USES.items():
        for use in uses.split():
            style.set_color_(getattr(imgui.Col_, use), rgba(color))

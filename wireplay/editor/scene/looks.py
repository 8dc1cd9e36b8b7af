"""The icons of objects and components, and a component's heading."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes.outline import Item
from wireplay.editor.ui import theme
from wireplay.editor.ui.widgets import icons

PREFAB = "#5fd0d6"

_DRAWN, _PHYSICAL, _INTERFACE, _LOGIC = "#f0a35e", "#7fcf8a", "#d58be0", "#6aa9ff"
# An object takes the look of whichever of its components comes first here.
_LOOKS = {
    "Button": (icons.ICON_FA_HAND_POINTER, _INTERFACE),
    "Slider": (icons.ICON_FA_SLIDERS, _INTERFACE),
    "Toggle": (icons.ICON_FA_SQUARE_CHECK, _INTERFACE),
    "Dropdown": (icons.ICON_FA_SQUARE_CARET_DOWN, _INTERFACE),
    "TextField": (icons.ICON_FA_I_CURSOR, _INTERFACE),
    "Scroll": (icons.ICON_FA_UP_DOWN, _INTERFACE),
    "Grid": (icons.ICON_FA_TABLE_CELLS, _INTERFACE),
    "Label": (icons.ICON_FA_FONT, _INTERFACE),
    "Bar": (icons.ICON_FA_BARS_PROGRESS, _INTERFACE),
    "Picture": (icons.ICON_FA_IMAGE, _INTERFACE),
    "Panel": (icons.ICON_FA_WINDOW_MAXIMIZE, _INTERFACE),
    "Row": (icons.ICON_FA_TABLE_COLUMNS, _INTERFACE),
    "Column": (icons.ICON_FA_BARS, _INTERFACE),
    "Camera": (icons.ICON_FA_VIDEO, "#d9c96a"),
    "TileMap": (icons.ICON_FA_MAP, _PHYSICAL),
    "Sprite": (icons.ICON_FA_IMAGE, _DRAWN),
    "Shape": (icons.ICON_FA_SHAPES, _DRAWN),
    "Circle": (icons.ICON_FA_CIRCLE, _DRAWN),
    "Text": (icons.ICON_FA_FONT, _DRAWN),
    "Particles": (icons.ICON_FA_WAND_MAGIC_SPARKLES, _DRAWN),
    "Light": (icons.ICON_FA_LIGHTBULB, "#d9c96a"),
    "Effect": (icons.ICON_FA_DROPLET, _DRAWN),
    "Unlit": (icons.ICON_FA_SUN, "#d9c96a"),
    "Animator": (icons.ICON_FA_FILM, _DRAWN),
    "CharacterController": (icons.ICON_FA_PERSON_RUNNING, _PHYSICAL),
    "Body": (icons.ICON_FA_WEIGHT_HANGING, _PHYSICAL),
    "Collider": (icons.ICON_FA_VECTOR_SQUARE, _PHYSICAL),
    "NavGrid": (icons.ICON_FA_ROUTE, _PHYSICAL),
    "Script": (icons.ICON_FA_DIAGRAM_PROJECT, _LOGIC),
    "Empty": (icons.ICON_FA_CIRCLE_DOT, theme.FAINT),
}


def of_component(name: str) -> tuple[str, str]:
    """Its icon and the icon's colour."""
    return _LOOKS.get(name, (icons.ICON_FA_PUZZLE_PIECE, _LOGIC))


def of_object(item: Item) -> tuple[str, str]:
    return of_components([part.type for part in item.parts], bool(item.children))


def of_components(kinds: list[str], has_children: bool) -> tuple[str, str]:
    if not kinds and has_children:
        return icons.ICON_FA_LAYER_GROUP, theme.FAINT
    return of_component(next((it for it in _LOOKS if it in kinds), kinds[0] if kinds else "Empty"))


def component_heading(kind: str, name: str, tint: str = theme.TEXT) -> bool:
    """Says whether it is open. Buttons may be put on its line."""
    low, (icon, color) = imgui.get_cursor_screen_pos(), of_component(kind)
    imgui.push_style_color(imgui.Col_.header, theme.rgba(theme.RAISED))
    imgui.push_style_color(imgui.Col_.header_hovered, theme.rgba(theme.HOVER))
    flags = imgui.TreeNodeFlags_.default_open | imgui.TreeNodeFlags_.allow_overlap
    is_open = imgui.collapsing_header(f"###{kind} heading", flags)
    imgui.pop_style_color(2)
    canvas = imgui.get_window_draw_list()
    canvas.add_text(low + ImVec2(22, 3), theme.packed(color), icon)
    with theme.font("bold"):
        canvas.add_text(low + ImVec2(44, 3), theme.packed(tint), kind)
        after = 52 + imgui.calc_text_size(kind).x
    canvas.add_text(low + ImVec2(after, 3), theme.packed(theme.FAINT), name)
    return is_open

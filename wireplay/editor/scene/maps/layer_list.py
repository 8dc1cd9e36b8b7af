"""The Tiles panel's list of a map's layers, the frontmost first."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps import layers
from wireplay.editing.maps.layers import FileLayer
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.value_widgets import small_icon
from wireplay.editor.state.editor import Question
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

_ICONS = {
    "layer": icons.ICON_FA_TABLE_CELLS,
    "objectgroup": icons.ICON_FA_SHAPES,
    "imagelayer": icons.ICON_FA_IMAGE,
}
_ROW, _MOST_ROWS = 21, 5
_OFF = "#747d92"
_IN_FRONT = 5  # a `draw_layer` over that of sprites


def draw_layers(maps: MapSession) -> None:
    pressed = forms.heading(
        "Layers",
        (icons.ICON_FA_ARROW_UP, "Bring the layer forward"),
        (icons.ICON_FA_ARROW_DOWN, "Send the layer back"),
        (icons.ICON_FA_TRASH_CAN, "Delete the layer"),
        (icons.ICON_FA_PLUS, "New layer"),
    )
    if pressed == "New layer":
        imgui.open_popup("new layer")
    elif pressed == "Delete the layer":
        _delete(maps, maps.layer)
    elif pressed:
        _move(maps, maps.layer, pressed == "Bring the layer forward")
    if imgui.begin_popup("new layer"):
        for kind, words in (("layer", "Tile layer"), ("objectgroup", "Object layer")):
            is_chosen = imgui.menu_item_simple(f"{_ICONS[kind]}  {words}")
            if is_chosen and (index := maps.run("New layer", layers.add_layer, kind)) is not None:
                maps.choose_layer(index)
        imgui.end_popup()
    forms.begin_well("layers", 12 + _ROW * min(max(len(maps.layers), 2), _MOST_ROWS))
    imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(0, 0))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(0, 3))
    rows = list(enumerate(maps.layers))[::-1]
    menus = [index for index, layer in rows if _row(maps, index, layer)]
    imgui.pop_style_var(2)
    imgui.end_child()
    if menus:
        maps.choose_layer(menus[0])
        imgui.open_popup("layer")
    if imgui.begin_popup("layer"):
        if 0 <= maps.layer < len(maps.layers):
            _menu(maps, maps.layer)
        imgui.end_popup()


def _row(maps: MapSession, index: int, layer: FileLayer) -> bool:
    """Says whether its menu is wanted."""
    imgui.push_id(index)
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    flags = imgui.SelectableFlags_.allow_overlap
    if imgui.selectable(f"##layer {layer.name}", index == maps.layer, flags, ImVec2(0, _ROW))[0]:
        maps.choose_layer(index)
    if index == maps.layer and imgui.is_window_appearing():
        imgui.set_scroll_here_y()
    wants_menu, is_visible = imgui.is_item_clicked(1), layer.element.is_on("visible", True)
    if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
        _ask_name(maps, index)
    canvas, color = imgui.get_window_draw_list(), theme.TEXT if is_visible else theme.FAINT
    canvas.add_text(
        corner + ImVec2(3, 3), theme.packed(theme.FAINT), _ICONS.get(layer.element.kind, "")
    )
    name = " / ".join([*(str(group.get("name")) for group in layer.above[1:]), layer.name])
    canvas.add_text(
        corner + ImVec2(25, 3), theme.packed(color), widgets.shortened_within(name, width - 94)
    )
    eye = icons.ICON_FA_EYE if is_visible else icons.ICON_FA_EYE_SLASH
    switches = [
        (
            "solid",
            icons.ICON_FA_VECTOR_SQUARE,
            layer.is_solid,
            theme.GOOD,
            "Solid: all of it collides",
        ),
        (
            "locked",
            icons.ICON_FA_LOCK,
            layer.is_locked,
            theme.WARNING,
            "Locked: it cannot be changed",
        ),
        ("visible", eye, is_visible, theme.TEXT, "Visible, also in the game"),
    ]
    for number, (switch, icon, is_set, color, tip) in enumerate(switches):
        if switch != "solid" or layer.element.kind != "imagelayer":
            imgui.same_line()
            imgui.set_cursor_screen_pos(corner + ImVec2(width - 22 * (len(switches) - number), 0))
            if small_icon(icon, f"{switch} {layer.name}", tip, color if is_set else _OFF):
                label = f"Make {layer.name} {'not ' * is_set}{switch}"
                maps.run(label, layers.set_switch, index, switch, not is_set)
    imgui.pop_id()
    return wants_menu


def _menu(maps: MapSession, index: int) -> None:
    if imgui.menu_item_simple("Rename..."):
        _ask_name(maps, index)
    own = maps.layers[index].element.property_named("draw_layer")
    is_in_front = bool(own and str(own.get("value")).isdigit())
    if imgui.menu_item("In front of sprites", "", is_in_front)[0]:
        draw_layer = None if is_in_front else _IN_FRONT
        maps.run("Change the layer's order", layers.set_draw_layer, index, draw_layer)
    imgui.separator()
    for words, forward in (("Bring forward", True), ("Send back", False)):
        if imgui.menu_item_simple(words):
            _move(maps, index, forward)
    if imgui.menu_item_simple("Delete"):
        _delete(maps, index)


def _move(maps: MapSession, index: int, forward: bool) -> None:
    if (moved := maps.run("Move the layer", layers.move_layer, index, forward)) is not None:
        maps.chosen = []
        maps.choose_layer(moved)


def _delete(maps: MapSession, index: int) -> None:
    maps.run("Delete the layer", layers.remove_layer, index)
    maps.layer, maps.chosen = -1, []
    maps.follow()


def _ask_name(maps: MapSession, index: int) -> None:
    def rename() -> None:
        name = question.entry or ""
        maps.scene.commit("Rename the layer", lambda it: layers.rename_layer(it, key, index, name))

    key, words = maps.key, "Graphs that name the layer get the new name too."
    answers = {"Rename": rename, "Cancel": None}
    question = Question("Rename the layer", words, answers, entry=maps.layers[index].name)
    maps.editor.ask(question)

"""The headings, labels and hints of the panels for levels and art."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editor.scene.value_widgets import small_icon
from wireplay.editor.ui import theme, widgets

_ICON_WIDTH = 24


def heading(words: str, *buttons: tuple[str, str]) -> str:
    """With small buttons at its right, each an icon and a name. Gives the name of one pressed."""
    imgui.spacing()
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    imgui.align_text_to_frame_padding()
    with theme.font("bold"):
        room = imgui.get_content_region_avail().x - _ICON_WIDTH * len(buttons)
        widgets.text(widgets.shortened(words, room))
    pressed = ""
    for number, (icon, name) in enumerate(buttons):
        imgui.same_line()
        imgui.set_cursor_pos_x(right + 4 - _ICON_WIDTH * (len(buttons) - number))
        if small_icon(icon, name, name, "#b4bbca"):
            pressed = name
    return pressed


def label(words: str, width: float = 86, tip: str = "") -> None:
    """The next widget goes beside it, and fills the line."""
    left = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    widgets.text(widgets.shortened(words, width - 4), theme.LABEL)
    widgets.tooltip(tip)
    imgui.same_line()
    imgui.set_cursor_pos_x(left + width)
    imgui.set_next_item_width(-1)


def hint(words: str) -> None:
    with theme.font("regular", 14):
        widgets.text(words, theme.FAINT, wrap=True)


def whole_numbers(
    names: tuple[str, ...], values: tuple[int, ...], least: int, most: int
) -> list[int]:
    """Side by side, in what is left of the line."""
    width = (imgui.get_content_region_avail().x + 4) / len(names) - 4
    result: list[int] = []
    for name, value in zip(names, values, strict=True):
        if result:
            imgui.same_line(0, 4)
        imgui.set_next_item_width(width)
        flags = imgui.SliderFlags_.always_clamp
        result.append(imgui.drag_int(f"##{name}", value, 0.1, least, most, "%d", flags)[1])
        widgets.tooltip(name)
    return result


def choice(words: str, is_chosen: bool, width: float = 0.0) -> bool:
    """A button that stays down."""
    imgui.push_style_color(
        imgui.Col_.button, theme.rgba(theme.SELECTED if is_chosen else theme.RAISED)
    )
    hovered = theme.SELECTED if is_chosen else theme.HOVER
    imgui.push_style_color(imgui.Col_.button_hovered, theme.rgba(hovered))
    pressed = imgui.button(words, ImVec2(width, 0))
    imgui.pop_style_color(2)
    return pressed


def begin_well(name: str, height: float = 0.0, width: float = 0.0, flags: int = 0) -> None:
    """A dark child window. End it with `imgui.end_child`."""
    imgui.push_style_color(imgui.Col_.child_bg, theme.rgba(theme.FIELD))
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(6, 6))
    imgui.begin_child(
        name, ImVec2(width, height), imgui.ChildFlags_.always_use_window_padding, flags
    )
    imgui.pop_style_var()
    imgui.pop_style_color()

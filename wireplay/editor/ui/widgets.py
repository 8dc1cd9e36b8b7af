"""Small widgets that give all panels one look."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from wireplay.editor.ui import theme
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.files import suffix_of
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay.editor.state.editor import Editor
    from wireplay_engine.platform.renderer import RenderTarget

__all__ = ["icons"]

Rectangle = tuple[float, float, float, float]  # left, top, right, bottom

IMAGE_SUFFIXES = SUFFIXES["image"]
SOUND_SUFFIXES = SUFFIXES["sound"]
NO_SCROLLING = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
ARROW_KEYS = {
    imgui.Key.left_arrow: Vec2(-1, 0),
    imgui.Key.right_arrow: Vec2(1, 0),
    imgui.Key.up_arrow: Vec2(0, -1),
    imgui.Key.down_arrow: Vec2(0, 1),
}

# Tests listen here to learn where each widget is on the screen.
mark_listeners: list[Callable[[str, Rectangle], None]] = []

_FILE_PAYLOAD = "file"
_FILE_LOOKS = {
    ".graph": (icons.ICON_FA_DIAGRAM_PROJECT, "#6aa9ff"),
    ".scene": (icons.ICON_FA_CLAPPERBOARD, "#f0a35e"),
    ".prefab": (icons.ICON_FA_CUBE, "#5fd0d6"),
    ".toml": (icons.ICON_FA_GEAR, theme.FAINT),
    ".py": (icons.ICON_FA_CODE, "#d9c96a"),
    **dict.fromkeys((".tmx", ".tmj"), (icons.ICON_FA_MAP, "#7fcf8a")),
    **dict.fromkeys((".tsx", ".tsj"), (icons.ICON_FA_TABLE_CELLS, "#7fcf8a")),
    **dict.fromkeys(IMAGE_SUFFIXES, (icons.ICON_FA_IMAGE, "#7fcf8a")),
    **dict.fromkeys(SOUND_SUFFIXES, (icons.ICON_FA_MUSIC, "#d58be0")),
}


def mark(name: str, rectangle: Rectangle | None = None) -> None:
    """Names the last item, or a part of the screen."""
    for listener in mark_listeners:
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        listener(name, rectangle or (low.x, low.y, high.x, high.y))


def is_enter_pressed() -> bool:
    return any(imgui.is_key_pressed(it, False) for it in (imgui.Key.enter, imgui.Key.keypad_enter))


def card_color(is_chosen: bool = False) -> str:
    """The background of the last item, if that is a card."""
    if is_chosen:
        return theme.SELECTED
    return theme.HOVER if imgui.is_item_hovered() else theme.RAISED


def file_look(key: str) -> tuple[str, str]:
    """Its icon and the icon's colour."""
    if key.endswith("/"):
        return icons.ICON_FA_FOLDER, "#c9a765"
    return _FILE_LOOKS.get(suffix_of(key), (icons.ICON_FA_FILE_LINES, theme.FAINT))


def text(words: str, color: str = theme.TEXT, wrap: bool = False) -> None:
    imgui.push_style_color(imgui.Col_.text, theme.rgba(color))
    if wrap:
        imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(words)
    if wrap:
        imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def shortened(words: str, width: float) -> str:
    """With dots in place of what does not fit."""
    if imgui.calc_text_size(words).x <= width:
        return words
    fitting = bisect(
        range(len(words)), width, key=lambda n: imgui.calc_text_size(f"{words[:n]}...").x
    )
    return f"{words[: max(0, fitting - 1)]}..."


def shortened_within(words: str, width: float) -> str:
    """With dots in its middle, for names that differ at their ends."""
    if imgui.calc_text_size(words).x <= width:
        return words

    def cut(kept: int) -> str:
        return f"{words[: kept // 3]}...{words[len(words) - (kept - kept // 3) :]}"

    fitting = bisect(range(len(words)), width, key=lambda n: imgui.calc_text_size(cut(n)).x)
    return cut(max(0, fitting - 1))


def row(name: str, words: str, note: str = "", is_chosen: bool = False, indent: float = 0) -> bool:
    """A line of a list, to click. The faint note at its right gets the room that is left."""
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x - 4
    clicked = imgui.selectable(f"##{name}", is_chosen)[0]
    paint, words = imgui.get_window_draw_list(), shortened_within(words, width - indent)
    paint.add_text(corner + ImVec2(indent, 0), theme.packed(theme.TEXT), words)
    if (room := width - indent - imgui.calc_text_size(words).x - 14) > 30:
        note = shortened(note, room)
        left = width - imgui.calc_text_size(note).x
        paint.add_text(corner + ImVec2(left, 0), theme.packed(theme.FAINT), note)
    return clicked


def visible_rows(count: int) -> Iterator[int]:
    """Of a list whose rows are equally high. Walk it to its end."""
    clipper = imgui.ListClipper()
    clipper.begin(count)
    while clipper.step():
        yield from range(clipper.display_start, clipper.display_end)


def tooltip(words: str) -> None:
    """For the last item."""
    if words and imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
        if imgui.begin_tooltip():
            imgui.push_text_wrap_pos(480)
            imgui.text_unformatted(words)
            imgui.pop_text_wrap_pos()
            imgui.end_tooltip()
        imgui.pop_style_var()


def icon_button(
    icon: str,
    name: str,
    shortcut: str = "",
    *,
    enabled: bool = True,
    is_on: bool = False,
    color: str = theme.TEXT,
    width: float = 32,
) -> bool:
    """A flat button with `name` as its tooltip."""
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col_.button, theme.rgba(theme.SELECTED if is_on else theme.CLEAR))
    imgui.push_style_color(imgui.Col_.text, theme.rgba(color if enabled else theme.FAINT))
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
    pressed = imgui.button(f"{icon}###{name}", ImVec2(width, 0))
    imgui.pop_style_var()
    imgui.pop_style_color(2)
    imgui.end_disabled()
    tooltip(f"{name}  ({shortcut})" if shortcut else name)
    return pressed


def large_button(label: str, width: float, is_main: bool = False) -> bool:
    colors = ("#2f6fe0", theme.ACCENT) if is_main else (theme.HOVER, "#4a5266")
    imgui.push_style_color(imgui.Col_.button, theme.rgba(colors[0]))
    imgui.push_style_color(imgui.Col_.button_hovered, theme.rgba(colors[1]))
    pressed = imgui.button(label, ImVec2(width, 30))
    imgui.pop_style_color(2)
    return pressed


def switch_button(label: str, is_on: bool, width: float = 0, color: str = theme.SELECTED) -> bool:
    """One of a row, of which one is on."""
    imgui.push_style_color(imgui.Col_.button, theme.rgba(color if is_on else theme.CLEAR))
    imgui.push_style_color(imgui.Col_.button_hovered, theme.rgba(color if is_on else theme.RAISED))
    imgui.push_style_color(imgui.Col_.text, theme.rgba(theme.TEXT if is_on else theme.LABEL))
    pressed = imgui.button(label, ImVec2(width, 0))
    imgui.pop_style_color(3)
    return pressed


def chip(words: str, name: str, right: float) -> bool:
    """An item of a row that wraps at `right`. Says whether its cross, `name`, was clicked."""
    width, paint = imgui.calc_text_size(words).x + 10, imgui.get_window_draw_list()
    _wrap(width + 24, right)
    low = imgui.get_cursor_screen_pos()
    high = low + ImVec2(width + 24, imgui.get_frame_height())
    paint.add_rect_filled(low, high, theme.packed(theme.RAISED), 4)
    paint.add_text(low + imgui.get_style().frame_padding, theme.packed(theme.TEXT), words)
    imgui.dummy(ImVec2(width, 0))
    imgui.same_line(0, 0)
    pressed = icon_button(icons.ICON_FA_XMARK, name, color=theme.FAINT, width=24)
    imgui.same_line(0, 4)
    return pressed


def add_chip(words: str, name: str, right: float) -> bool:
    """Ends a row of chips."""
    label = f"{icons.ICON_FA_PLUS}  {words}"
    _wrap(imgui.calc_text_size(label).x + 16, right)
    return switch_button(f"{label}###{name}", False)


def _wrap(width: float, right: float) -> None:
    if imgui.get_cursor_screen_pos().x + width > right:
        imgui.new_line()


def heading(words: str) -> None:
    imgui.push_style_color(imgui.Col_.text, theme.rgba(theme.FAINT))
    with theme.font("bold", 14):
        imgui.separator_text(words)
    imgui.pop_style_color()


def search_field(name: str, words: str, width: float = -1) -> str:
    imgui.set_next_item_width(width)
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Search"
    return imgui.input_text_with_hint(f"##{name}", hint, words)[1]


def placeholder(icon: str, words: str) -> None:
    """What an empty panel says, in its middle."""
    room, start = imgui.get_content_region_avail(), imgui.get_cursor_pos()
    imgui.set_cursor_pos_y(start.y + max(0, room.y / 2 - 34))
    for line, size in ((icon, 34.0), *((each, 0.0) for each in words.split("\n"))):
        with theme.font("regular", size):
            imgui.set_cursor_pos_x(start.x + max(0, (room.x - imgui.calc_text_size(line).x) / 2))
            text(line, "#4a5266" if size else theme.FAINT, wrap=True)


def picture(target: RenderTarget | None, size: tuple[float, float]) -> None:
    """What was drawn into a target. With none, it only takes the room."""
    if target is None:
        imgui.dummy(ImVec2(*size))
    else:
        texture = imgui.ImTextureRef(target.texture_id)
        imgui.image(texture, ImVec2(*size), ImVec2(0, 1), ImVec2(1, 0))


def pixel_density() -> float:
    """Real pixels to one of ImGui's units."""
    return imgui.get_io().display_framebuffer_scale.x


def drag_file(editor: Editor, key: str) -> None:
    """Lets the last item be dragged as a file."""
    if imgui.begin_drag_drop_source():
        editor.dragged_file = key
        imgui.set_drag_drop_payload_py_id(_FILE_PAYLOAD, 0)
        text(f"{file_look(key)[0]}  {key}")
        imgui.end_drag_drop_source()


def dropped_file(editor: Editor, suffixes: tuple[str, ...] = ("",)) -> str | None:
    """The key of a file with one of these endings, when it is dropped on the last item."""
    if not editor.dragged_file.lower().endswith(suffixes) or not imgui.begin_drag_drop_target():
        return None
    payload = imgui.accept_drag_drop_payload_py_id(_FILE_PAYLOAD)
    imgui.end_drag_drop_target()
    return None if payload is None else editor.dragged_file

"""The headings, cards and rows that the Debugger panel is made of."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui

from wireplay.debugging import inspection
from wireplay.debugging.inspection import Named
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.ir.code import Site
from wireplay_graphs.picture import theme as colors

MOST = 30  # of one list


def place(site: Site) -> str:
    return f"{site.file.rpartition('/')[2]}:{site.place.line}"


def more(count: int) -> None:
    if count > MOST:
        widgets.text(f"and {count - MOST:,} more", theme.FAINT)


def card(title: str, frame: int, lines: list[str], color: str) -> None:
    imgui.push_style_color(imgui.Col_.child_bg, theme.rgba(color, 0.12))
    flags = imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.always_use_window_padding
    imgui.begin_child("finding", ImVec2(0, 0), flags)
    with theme.font("bold"):
        widgets.text(f"{title} in frame {frame:,}", color, wrap=True)
    widgets.mark(f"{title} in frame {frame}")
    for line in filter(None, lines):
        widgets.text(line, wrap=True)
        widgets.mark(line)
    imgui.end_child()
    imgui.pop_style_color()


def link(
    name: str,
    words: str,
    note: str,
    is_chosen: bool = False,
    color: str = theme.TEXT,
    width: float = 0,
) -> bool:
    width = width or imgui.get_content_region_avail().x
    is_clicked = imgui.selectable(f"##{name}", is_chosen, 0, ImVec2(width, 0))[0]
    widgets.mark(f"{name}: {words}")
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    canvas, top = imgui.get_window_draw_list(), (low.y + high.y - imgui.get_font_size()) // 2
    note_x = high.x - 8 - imgui.calc_text_size(note).x
    shown = widgets.shortened(words, note_x - low.x - 14)
    widgets.tooltip(words if shown != words else "")
    canvas.add_text(ImVec2(low.x + 8, top), theme.packed(color), shown)
    canvas.add_text(
        ImVec2(note_x, top), theme.packed("#aab3c5" if is_chosen else theme.FAINT), note
    )
    return is_clicked


@contextmanager
def table(name: str) -> Iterator[bool]:
    imgui.push_style_var(imgui.StyleVar_.cell_padding, ImVec2(2, 1))
    if is_shown := imgui.begin_table(name, 3):
        imgui.table_setup_column("name", imgui.TableColumnFlags_.width_stretch, 0.38)
        imgui.table_setup_column("value", imgui.TableColumnFlags_.width_stretch, 0.62)
        imgui.table_setup_column("who", imgui.TableColumnFlags_.width_fixed, 30)
    yield is_shown
    if is_shown:
        imgui.end_table()
    imgui.pop_style_var()


def name_cell(named: Named) -> None:
    imgui.table_next_row()
    imgui.table_next_column()
    imgui.align_text_to_frame_padding()
    words = widgets.shortened(named.name, imgui.get_content_region_avail().x)
    widgets.text(words, colors.type_color(named.type))
    widgets.tooltip(f"{named.name}: {named.type.name}")
    imgui.table_next_column()


def value(named: Named, name: str, color: str = theme.TEXT) -> None:
    """A row that cannot be edited."""
    name_cell(named)
    text, brief = named.text, inspection.briefly(named.type, named.text)
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_style().frame_padding.x)
    imgui.align_text_to_frame_padding()
    widgets.text(widgets.shortened(brief, imgui.get_content_region_avail().x), color)
    widgets.mark(f"{name} = {text}")
    widgets.tooltip(text)

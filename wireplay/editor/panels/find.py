"""The Find panel: words anywhere in the project, or the references of one thing."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.authoring.references import DECLARES, MENTIONS, Reference
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.search import MOST_LINES, Search
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

_SIDE, _ROLE_WIDTH, _LONGEST_LINE = 200, 72, 300
_ROLE_COLORS = {DECLARES: theme.ACCENT, MENTIONS: theme.FAINT}
_ROLE_COLORS |= dict.fromkeys(("sets", "sends", "gives", "removes"), theme.WARNING)


class FindPanel(Panel):
    title = "Find"
    icon = icons.ICON_FA_MAGNIFYING_GLASS
    area = "below"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._search = editor.service(Search)
        self._search.panel = self

    def draw(self) -> None:
        search = self._search
        imgui.begin_group()
        if search.wants_typing and not self.editor.wanted_in_front:
            imgui.set_keyboard_focus_here()
            search.wants_typing = False
        words = widgets.search_field("find in the project", search.query, _SIDE)
        if words != search.query:
            search.query, search.symbol = words, None
        found = search.results
        if search.symbol:
            with theme.font("bold"):
                widgets.text(widgets.shortened(str(search.symbol), _SIDE))
        if search.symbol or words.strip():
            widgets.text(_summary(found, bool(search.symbol)), theme.FAINT)
        imgui.end_group()
        imgui.same_line(0, 14)
        imgui.begin_child("found")
        if not search.symbol and not words.strip():
            advice = "Type to search every file, or right-click something and pick Find references."
            widgets.text(advice, theme.FAINT)
        for number in widgets.visible_rows(len(found)):
            if self._row(number, found[number]):
                search.go_to(found[number])
        imgui.end_child()

    def _row(self, number: int, found: Reference) -> bool:
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        clicked = imgui.selectable(f"##found {number}", False)[0]
        paint, indent = imgui.get_window_draw_list(), _ROLE_WIDTH * bool(found.role)
        paint.add_text(corner, theme.packed(_ROLE_COLORS.get(found.role, theme.GOOD)), found.role)
        where = f"{found.within}    {found.file}:{found.place.line}".lstrip()
        where = widgets.shortened_within(where, width / 2)
        left = width - imgui.calc_text_size(where).x - 4
        paint.add_text(corner + ImVec2(left, 0), theme.packed(theme.FAINT), where)
        line = widgets.shortened(found.line.strip()[:_LONGEST_LINE], left - indent - 12)
        paint.add_text(corner + ImVec2(indent, 0), theme.packed(theme.TEXT), line)
        return clicked


def _summary(found: list[Reference], is_symbol: bool) -> str:
    if not found:
        return "Nothing uses it" if is_symbol else "Nothing has these words"
    if not is_symbol and len(found) == MOST_LINES:
        return f"The first {MOST_LINES:,} lines"
    files, noun = len({each.file for each in found}), "place" if is_symbol else "line"
    return f"{len(found)} {noun}{'s' * (len(found) > 1)} in {files} file{'s' * (files > 1)}"

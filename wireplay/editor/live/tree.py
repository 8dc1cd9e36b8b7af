"""The Hierarchy's view of the running game."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from imgui_bundle import ImVec2, imgui

from wireplay.editor.live.state import Live
from wireplay.editor.scene import looks
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.inside.objects import id_of, lineage_of
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene

_ROW, _INDENT = 24.0, 14.0
_FEW_OBJECTS = 300  # more are listed only so often that it takes a twentieth of the time
_FEW_CHILDREN = 12  # more start out folded


class LiveTree:
    def __init__(self, editor: Editor, inspector: Panel) -> None:
        self._inspector = inspector
        self._editor, self._live = editor, editor.service(Live)
        self._search = ""
        self._unfolded: dict[int, bool] = {}
        self._rows: list[tuple[GameObject, int]] = []  # each with its depth
        self._listed: Scene | None = None
        self._count, self._due = 0, 0.0

    def draw(self, scene: Scene) -> None:
        words = widgets.search_field("Search the game", self._search)
        if words != self._search or scene is not self._listed:
            self._search, self._listed, self._due = words, scene, 0.0
        if (started := perf_counter()) >= self._due or self._count <= _FEW_OBJECTS:
            self._rows = list(self._list(scene))
            self._due = started + 20 * (perf_counter() - started)
        imgui.begin_child("live objects", ImVec2(0, -imgui.get_text_line_height_with_spacing()))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(0, 0))
        chosen = self._live.chosen
        for number in widgets.visible_rows(len(self._rows)):
            self._row(*self._rows[number], chosen)
        imgui.pop_style_var()
        imgui.end_child()
        widgets.text(f"{self._count:,} object{'s' * (self._count != 1)}", theme.FAINT)

    def _list(self, scene: Scene) -> Iterator[tuple[GameObject, int]]:
        """A search also matches components and tags, and shows the parents of what it finds."""
        objects, words = scene.objects, self._search.casefold().strip()
        self._count = len(objects)
        found = (it for it in objects if words in _words_of(it)) if words else ()
        shown = {each for match in found for each in lineage_of(match)}
        stack = [(it, 0) for it in reversed(objects) if it.parent is None]
        while stack:
            each, depth = row = stack.pop()
            if not words or each in shown:
                yield row
                if (children := each.children) and (words or self._is_unfolded(each)):
                    stack += [(child, depth + 1) for child in reversed(children)]

    def _is_unfolded(self, owner: GameObject) -> bool:
        known = self._unfolded.get(id_of(owner))
        return len(owner.children) <= _FEW_CHILDREN if known is None else known

    def _row(self, each: GameObject, depth: int, chosen: GameObject | None) -> None:
        low, paint = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        high = low + ImVec2(max(imgui.get_content_region_avail().x, 1), _ROW)
        imgui.invisible_button(f"##{id_of(each)}", high - low)
        if not each.is_valid:
            return
        widgets.mark(f"live {each.name}")
        left, y, children = low.x + depth * _INDENT, low.y + 4, len(each.children)
        if each is chosen or imgui.is_item_hovered():
            fill = theme.PLAYING if each is chosen else theme.RAISED
            paint.add_rect_filled(low, high, theme.packed(fill), 4)
        if children:
            is_open = self._is_unfolded(each) or self._search
            arrow = icons.ICON_FA_CARET_DOWN if is_open else icons.ICON_FA_CARET_RIGHT
            paint.add_text((left + 1, y), theme.packed(theme.FAINT), arrow)
        kinds = [type(it).__name__ for it in each.components]
        icon, color = looks.of_components(kinds, bool(children))
        opacity = 1.0 if each.active_in_hierarchy else 0.45
        paint.add_text((left + 17, y), theme.packed(color, opacity), icon)
        paint.add_text((left + 40, y), theme.packed(theme.TEXT, opacity), each.name)
        if imgui.is_item_clicked():  # on the press, as rows shift while objects come and go
            if children and left <= imgui.get_mouse_pos().x < left + 16:
                self._unfolded[id_of(each)], self._due = not self._is_unfolded(each), 0.0
            else:
                self._live.choose(each)
                if not self._inspector.is_visible:
                    self._editor.show(self._inspector)


def _words_of(each: GameObject) -> str:
    kinds = (type(it).__name__ for it in each.components)
    return " ".join([each.name, *each.tags, *kinds]).casefold()

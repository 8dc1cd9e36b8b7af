"""The tree of the edited file's objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from imgui_bundle import ImVec2, imgui

from wireplay.editing.scenes import properties
from wireplay.editing.scenes.outline import Item, Path, SceneOutline
from wireplay.editing.scenes.properties import Holder
from wireplay.editor.scene import looks
from wireplay.editor.scene.panels import menus
from wireplay.editor.scene.session import DROPPABLE, SceneSession
from wireplay.editor.scene.value_widgets import OBJECTS, dropped_objects
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

_ROW = 24.0
_INDENT = 14.0


class Hierarchy(Panel):
    title = "Hierarchy"
    icon = icons.ICON_FA_SITEMAP
    area = "left"

    def __init__(self, editor: Editor, frame_selection: Callable[[], None]) -> None:
        super().__init__(editor)
        self._session = editor.service(SceneSession)
        self._frame_selection = frame_selection
        self._search = ""
        self._unfolded: dict[tuple[str, Path], bool] = {}
        self._typed: str | None = None
        self._menu_for: Path = ()

    def draw(self) -> None:
        session = self._session
        session.follow()
        if (outline := session.outline) is None:
            widgets.placeholder(self.icon, session.error)
            return
        if widgets.icon_button(icons.ICON_FA_PLUS, "Create an object"):
            imgui.open_popup("create")
        if imgui.begin_popup("create"):
            menus.create_items(session)
            imgui.end_popup()
        imgui.same_line(0, 4)
        self._search = widgets.search_field("Search objects", self._search)
        for depth in range(1, len(session.to_reveal)):
            self._unfolded[session.key, session.to_reveal[:depth]] = True
        rows = list(self._rows(outline))
        imgui.begin_child("objects")
        wants_menu = self._list(outline, rows)
        imgui.end_child()
        if wants_menu:
            imgui.set_window_focus()  # so that F2 names what the menu has made
            imgui.open_popup("object")
        if imgui.begin_popup("object"):
            menus.context_items(session, self._menu_for)
            imgui.end_popup()
        elif self.is_focused and not session.renaming:
            menus.follow_keys(session)
            self._follow_arrows(rows)

    def _rows(self, outline: SceneOutline) -> Iterator[Item]:
        """A search also matches components, and shows the parents of what it finds."""
        words = self._search.casefold().strip()
        shown = {
            path[: depth + 1]
            for path, item in (outline.items.items() if words else ())
            if any(words in it.casefold() for it in (item.name, *(it.type for it in item.parts)))
            for depth in range(len(path))
        }
        stack = outline.top.children[::-1]
        while stack:
            item = stack.pop()
            if not words or item.path in shown:
                yield item
                if item.children and (words or self._is_unfolded(item)):
                    stack += item.children[::-1]

    def _is_unfolded(self, item: Item) -> bool:
        key = self._session.key
        is_root = key.endswith(".prefab") and len(item.path) == 1
        return self._unfolded.get((key, item.path), is_root or not item.prefab)

    def _list(self, outline: SceneOutline, rows: list[Item]) -> bool:
        """Only the rows in view are drawn. Says whether a menu was asked for."""
        session, wants_menu = self._session, False
        top, height = imgui.get_scroll_y(), imgui.get_window_height()
        first, paths = int(top / _ROW), [item.path for item in rows]
        if session.to_reveal in paths:
            y = paths.index(session.to_reveal) * _ROW
            imgui.set_scroll_y(min(y, max(top, y + _ROW - height)))
        if session.renaming not in paths:
            session.renaming, self._typed = (), None
        session.to_reveal = ()
        for number in range(first, min(len(rows), first + int(height / _ROW) + 2)):
            imgui.set_cursor_pos(ImVec2(0, number * _ROW))
            imgui.push_id(repr(paths[number]))
            wants_menu |= self._row(outline, rows[number], paths)
            imgui.pop_id()
        imgui.set_cursor_pos(ImVec2(0, len(rows) * _ROW))
        room = imgui.get_content_region_avail()
        if not rows:
            words = "Nothing matches" if self._search else "Press + to create an object"
            corner = imgui.get_cursor_screen_pos() + ImVec2(8, 8)
            imgui.get_window_draw_list().add_text(corner, theme.packed(theme.FAINT), words)
        if imgui.invisible_button("##below the objects", ImVec2(max(room.x, 1), max(room.y, _ROW))):
            session.select([])
        if imgui.is_item_clicked(1):
            self._menu_for, wants_menu = (), True
        roots = outline.top.children
        home = roots[0].path if outline.is_prefab and roots else ()
        if dragged := dropped_objects(session):
            session.move(dragged, home)
        elif file := widgets.dropped_file(self.editor, DROPPABLE):
            session.drop(file)
        return wants_menu

    def _row(self, outline: SceneOutline, item: Item, paths: list[Path]) -> bool:
        session, path = self._session, item.path
        low = imgui.get_cursor_screen_pos()
        high = low + ImVec2(max(imgui.get_content_region_avail().x, 1), _ROW)
        left = low.x + (len(path) - 1) * _INDENT
        if session.renaming == path:
            self._rename_field(item, ImVec2(left + 34, low.y))
            return False
        was_clicked = imgui.invisible_button("##row", high - low)
        widgets.mark(f"object {'/'.join(path)}")
        is_hovered, x = imgui.is_item_hovered(), imgui.get_mouse_pos().x
        is_on_arrow = bool(item.children) and left <= x < left + 16
        self._paint(outline, item, low, high, is_hovered)
        widgets.tooltip(session.faulty.get(path) or (item.prefab and f"From {item.prefab}"))
        if was_clicked and imgui.get_drag_drop_payload_py_id() is None:
            if is_on_arrow:
                self._unfolded[session.key, path] = not self._is_unfolded(item)
            elif x > high.x - 22:
                session.set_value([Holder(path)], "active", not _is_active(item), None)
            else:
                self._click(path, paths)
        if is_hovered and imgui.is_mouse_double_clicked(0) and not is_on_arrow:
            self._frame_selection()
        if wants_menu := imgui.is_item_clicked(1):
            self._menu_for = path
            session.select(session.selection if path in session.selection else [path])
        if imgui.begin_drag_drop_source():
            session.dragged = [it for it in paths if it in session.selection]
            session.dragged = session.dragged if path in session.dragged else [path]
            imgui.set_drag_drop_payload_py_id(OBJECTS, 0)
            count = len(session.dragged)
            widgets.text(item.name if count == 1 else f"{count} objects")
            imgui.end_drag_drop_source()
        self._take_drop(outline, item, ImVec2(left + 16, low.y), high)
        return wants_menu

    def _paint(
        self, outline: SceneOutline, item: Item, low: ImVec2, high: ImVec2, hot: bool
    ) -> None:
        session, canvas, path = self._session, imgui.get_window_draw_list(), item.path
        if hot or path in session.selection:
            fill = theme.SELECTED if path in session.selection else theme.RAISED
            canvas.add_rect_filled(low, high, theme.packed(fill), 4)
        left, y = low.x + (len(path) - 1) * _INDENT, low.y + 4
        is_shown = all(_is_active(outline[path[: it + 1]]) for it in range(len(path)))
        opacity, faint = 1.0 if is_shown else 0.45, theme.packed(theme.FAINT)
        if item.children:
            is_unfolded = self._is_unfolded(item) or self._search
            arrow = icons.ICON_FA_CARET_DOWN if is_unfolded else icons.ICON_FA_CARET_RIGHT
            canvas.add_text(ImVec2(left + 1, y), faint, arrow)
        icon, color = (icons.ICON_FA_CUBE, looks.PREFAB) if item.prefab else looks.of_object(item)
        canvas.add_text(ImVec2(left + 17, y), theme.packed(color, opacity), icon)
        color = looks.PREFAB if item.has_base else theme.TEXT
        color = theme.ERROR if path in session.faulty else color
        canvas.push_clip_rect(low, ImVec2(high.x - 22, high.y), True)
        canvas.add_text(ImVec2(left + 40, y), theme.packed(color, opacity), item.name)
        canvas.pop_clip_rect()
        if hot or not _is_active(item):
            eye = icons.ICON_FA_EYE if _is_active(item) else icons.ICON_FA_EYE_SLASH
            canvas.add_text(ImVec2(high.x - 20, y), faint, eye)

    def _click(self, path: Path, paths: list[Path]) -> None:
        session, io = self._session, imgui.get_io()
        if io.key_shift and session.selection and session.selection[0] in paths:
            start, end = paths.index(session.selection[0]), paths.index(path)
            session.select(paths[start : end + 1] if start < end else paths[end : start + 1][::-1])
        elif io.key_ctrl:
            session.toggle(path)
        else:
            session.select([path])

    def _take_drop(self, outline: SceneOutline, item: Item, low: ImVec2, high: ImVec2) -> None:
        """The middle of a row takes a child, and its edges a sibling."""
        session, path = self._session, item.path
        if file := widgets.dropped_file(self.editor, (*DROPPABLE, ".graph")):
            if file.endswith(".graph"):
                if session.run("Add Script", properties.add_graph, path, file) is not None:
                    session.select([path])
                    self.editor.say(f"{item.name} now runs {file}")
            else:
                session.drop(file, path)
        if not imgui.begin_drag_drop_target():
            return
        flags = imgui.DragDropFlags_.accept_peek_only
        if payload := imgui.accept_drag_drop_payload_py_id(OBJECTS, flags):
            share, canvas = (imgui.get_mouse_pos().y - low.y) / _ROW, imgui.get_window_draw_list()
            parent, before, accent = path, None, theme.packed(theme.ACCENT)
            if share < 0.25 or (share > 0.75 and not (item.children and self._is_unfolded(item))):
                siblings = [it.path for it in outline[path[:-1]].children]
                later = siblings[siblings.index(path) + (share > 0.75) :]
                parent = path[:-1]
                before = next((it for it in later if it not in session.dragged), None)
                y = low.y if share < 0.25 else high.y
                canvas.add_line(ImVec2(low.x, y), ImVec2(high.x, y), accent, 2)
            else:
                canvas.add_rect(low, high, accent, 4)
            if payload and imgui.is_mouse_released(0) and session.dragged != [path]:
                session.move(session.dragged, parent, before)
        imgui.end_drag_drop_target()

    def _rename_field(self, item: Item, corner: ImVec2) -> None:
        imgui.set_cursor_screen_pos(corner)
        if is_new := self._typed is None:
            self._typed = item.name
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        self._typed = typed = imgui.input_text("##new name", self._typed or "", flags)[1]
        is_left = imgui.is_mouse_clicked(0) and not imgui.is_item_hovered()
        if not is_new and (imgui.is_item_deactivated() or is_left):
            self._session.renaming, self._typed = (), None
            if not imgui.is_key_pressed(imgui.Key.escape):
                self._session.rename(item.path, typed)

    def _follow_arrows(self, rows: list[Item]) -> None:
        session, paths = self._session, [item.path for item in rows]
        if imgui.get_io().want_text_input or not session.selection:
            return
        if (path := session.selection[-1]) in paths:
            step = _pressed(imgui.Key.down_arrow) - _pressed(imgui.Key.up_arrow)
            if step:
                session.select([paths[max(0, min(len(paths) - 1, paths.index(path) + step))]])
            if unfold := _pressed(imgui.Key.right_arrow) - _pressed(imgui.Key.left_arrow):
                self._unfolded[session.key, path] = unfold > 0


def _pressed(key: imgui.Key) -> bool:
    return imgui.shortcut(key, imgui.InputFlags_.repeat)


def _is_active(item: Item) -> bool:
    setting = item.setting("active")
    return setting is None or setting.written != "false"

"""The Files panel."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.authoring.symbols import FILE, Symbol
from wireplay.editing.pictures import holds_frames
from wireplay.editor.art.importer import Importer
from wireplay.editor.art.pictures import Pictures, box_at
from wireplay.editor.art.thumbnails import Thumbnails
from wireplay.editor.files import commands
from wireplay.editor.scene.maps import dialogs
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.sheets.tab import open_sheet
from wireplay.editor.state.desktop import show_in_folder
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.state.search import Search
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.files import SOURCE_SUFFIXES

KINDS = ("graph", "scene", "prefab", "folder")

_INDENT = 16
_PICTURED = (*widgets.IMAGE_SUFFIXES, ".prefab")
_MAPS = SUFFIXES["map"]
_HAVE_TEXT = (*SOURCE_SUFFIXES, *_MAPS, ".tsx", ".tsj", ".json")
_FEW_FILES = 12  # a project with no more starts with its folders open


class FilesPanel(Panel):
    """A folder's key ends with a slash here."""

    title = "Files"
    icon = icons.ICON_FA_FOLDER
    area = "left_below"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._keys: list[str] = []
        self._listed = -1
        self._expanded: set[str] = set()
        self._selected = ""
        self._words = ""
        self._wants_search = False
        self._shows_cards = False
        self._thumbnails, self._importer = editor.service(Thumbnails), editor.service(Importer)
        self._importer.listeners.append(self._select)

    def search(self) -> None:
        self._wants_search = True
        self.editor.show(self)

    def ask_new(self, kind: str, beside: str | None = None) -> None:
        def create(path: str) -> None:
            if kind == "folder":
                commands.create_folder(self.editor, path)
            else:
                self._select(commands.create(self.editor, path, f".{kind}"))
                self.editor.open(self._selected)

        folder = posixpath.dirname(self._selected if beside is None else beside)
        self._ask_path(f"New {kind}", "Create", folder and f"{folder}/", create)

    def ask_for_map(self, picture: str = "") -> None:
        dialogs.ask_for_map(self.editor.service(MapSession), picture)

    def close(self) -> None:
        self.editor.service(Pictures).close()

    def update(self) -> None:
        self._importer.update()
        if self._listed != self.editor.revision:
            self._keys = sorted(commands.listing(self.editor), key=_folders_first)
            if self._listed < 0:
                self._select(self.editor.scene_key)
                self._selected = ""
                self._expanded.update(self._keys if len(self._keys) <= _FEW_FILES else ())
            self._listed = self.editor.revision

    def draw(self) -> None:
        if self._wants_search and self.is_focused:
            self._wants_search = False
            imgui.set_keyboard_focus_here()
        self._words = widgets.search_field("search files", self._words, -64)
        rows = self._rows()
        if imgui.is_item_deactivated() and widgets.is_enter_pressed() and self._words:
            self._words = ""
            for key in rows[:1]:
                self._select(key)
                self._open(key)
        imgui.same_line(0, 2)
        if widgets.icon_button(icons.ICON_FA_IMAGES, "Show thumbnails", is_on=self._shows_cards):
            self._shows_cards = not self._shows_cards
        imgui.same_line(0, 0)
        if widgets.icon_button(icons.ICON_FA_PLUS, "New file"):
            imgui.open_popup("new")
        if imgui.begin_popup("new"):
            self._new_items(None)
            imgui.end_popup()
        imgui.begin_child("rows")
        broken = {it.file for it in self.editor.service(ProjectProblems).all if not it.is_warning}
        if self._shows_cards:
            self._cards()
        for number in () if self._shows_cards else widgets.visible_rows(len(rows)):
            self._row(rows[number], rows[number] in broken)
        room = imgui.get_content_region_avail()
        imgui.invisible_button("##top folder", ImVec2(max(1, room.x), max(8, room.y)))
        self._take_drop("")
        if imgui.begin_popup_context_item():
            self._new_items("")
            imgui.end_popup()
        imgui.end_child()
        if self.is_focused and self._selected in self._keys and not imgui.get_io().want_text_input:
            if imgui.shortcut(imgui.Key.f2):
                self._ask_rename(self._selected)
            if imgui.shortcut(imgui.Key.delete):
                self._ask_delete(self._selected)

    def _rows(self) -> list[str]:
        if words := self._words.lower().split():
            return [
                it for it in self._keys if it[-1] != "/" and all(w in it.lower() for w in words)
            ]
        rows, hidden = [], "/"
        for key in self._keys:
            if not key.startswith(hidden):
                rows.append(key)
                if key.endswith("/") and key not in self._expanded:
                    hidden = key
        return rows

    def _row(self, key: str, is_broken: bool) -> None:
        editor, is_folder = self.editor, key.endswith("/")
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        if imgui.selectable(f"##file {key}", key == self._selected)[0]:
            self._selected = key
            self._expanded ^= {key} if is_folder else set()
        self._as_file(key)
        icon, color = widgets.file_look(key)
        if is_folder and key in self._expanded:
            icon = icons.ICON_FA_FOLDER_OPEN
        *above, name = key.rstrip("/").split("/")
        indent = 2 if self._words else 2 + _INDENT * len(above)
        canvas = imgui.get_window_draw_list()
        room = box_at(corner + ImVec2(indent - 2, -2), 19, 19)
        if not self._thumbnails.draw(key, room):
            canvas.add_text(corner + ImVec2(indent, 0), theme.packed(color), icon)
        name = widgets.shortened(key if self._words else name, width - indent - 36)
        color = theme.ERROR if is_broken else theme.TEXT
        canvas.add_text(corner + ImVec2(indent + 22, 0), theme.packed(color), name)
        if editor.documents.is_unsaved(key) or editor.documents.is_unsaved(f"{key}.layout"):
            canvas.add_circle_filled(corner + ImVec2(width - 7, 8), 3, theme.packed(theme.WARNING))

    def _cards(self) -> None:
        """The pictures and prefabs of every folder."""
        words = self._words.lower().split()
        keys = [it for it in self._keys if it.lower().endswith(_PICTURED)]
        keys = [key for key in keys if all(word in key.lower() for word in words)]
        if not keys:
            widgets.text("No pictures or prefabs. Drop some here.", theme.FAINT, wrap=True)
        for key, is_clicked in self._thumbnails.cards(keys, self._selected):
            if is_clicked:
                self._select(key)
            self._as_file(key)

    def _as_file(self, key: str) -> None:
        """Makes the last item behave as a file or a folder."""
        if key[-1] != "/" and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._open(key)
        self._thumbnails.tooltip(key)
        widgets.drag_file(self.editor, key)
        if key.endswith("/"):
            self._take_drop(key)
            self._importer.offer(key.rstrip("/"))
        if imgui.begin_popup_context_item():
            self._selected = key
            self._menu(key)
            imgui.end_popup()

    def _menu(self, key: str) -> None:
        if not key.lower().endswith(("/", *widgets.SOUND_SUFFIXES)):
            if imgui.menu_item_simple("Open"):
                self._open(key)
            if key.endswith(_HAVE_TEXT) and imgui.menu_item_simple("Open as text"):
                self.editor.later(partial(self.editor.open, key, as_text=True))
        if not key.endswith("/"):
            if imgui.menu_item_simple("Find references"):
                self.editor.service(Search).look_for(Symbol(FILE, key))
            imgui.separator()
        self._new_items(key)
        imgui.separator()
        if imgui.menu_item_simple("Show in folder"):
            self.editor.later(partial(self._show_in_folder, key))
        if imgui.menu_item_simple("Copy path"):
            imgui.set_clipboard_text(key)
        if imgui.menu_item_simple("Rename...", "F2"):
            self._ask_rename(key)
        if imgui.menu_item_simple("Delete...", "Del"):
            self._ask_delete(key)

    def _new_items(self, beside: str | None) -> None:
        for kind in KINDS:
            if imgui.menu_item_simple(f"New {kind}..."):
                self.ask_new(kind, beside)
        if imgui.menu_item_simple("New tile map..."):
            self.editor.later(partial(self.ask_for_map, beside or ""))
        if imgui.menu_item_simple("Import..."):
            self._importer.ask(posixpath.dirname(beside or "") or None)

    def _show_in_folder(self, key: str) -> None:
        """A file that was never saved is not on the disk yet, and its folder may not be."""
        path = self.editor.project.root / key
        show_in_folder(next(each for each in (path, *path.parents) if each.exists()))

    def _take_drop(self, folder: str) -> None:
        if key := widgets.dropped_file(self.editor):
            path = folder + posixpath.basename(key.rstrip("/"))
            self.editor.later(partial(commands.move, self.editor, key, path))
            self._expanded.add(folder)

    def _open(self, key: str) -> None:
        if key.lower().endswith(widgets.SOUND_SUFFIXES):
            self.editor.say(f"Drag {key} into a graph, or onto a field, to use it")
        elif holds_frames(self.editor.project.root, key):
            open_sheet(self.editor, key, ())
        elif key.lower().endswith(_MAPS):
            self.editor.later(partial(dialogs.open_map, self.editor.service(MapSession), key))
        else:
            self.editor.later(partial(self.editor.open, key))

    def _select(self, key: str) -> None:
        self._selected = key
        self._expanded |= {key[: at + 1] for at, letter in enumerate(key) if letter == "/"}

    def _ask_rename(self, key: str) -> None:
        self._ask_path(
            f"Rename {key}", "Rename", key.rstrip("/"), partial(commands.move, self.editor, key)
        )

    def _ask_delete(self, key: str) -> None:
        text = "Undo brings it back, for as long as the editor stays open."
        delete = partial(commands.delete, self.editor, key)
        self.editor.ask(Question("Delete?", text, {"Delete": delete, "Cancel": None}, items=[key]))

    def _ask_path(self, title: str, verb: str, path: str, act: Callable[[str], None]) -> None:
        question = Question(title, "Its name, or its path in the project:", {}, entry=path)
        question.answers = {verb: lambda: act(question.entry or ""), "Cancel": None}
        self.editor.ask(question)


def _folders_first(key: str) -> list[tuple[bool, str, str]]:
    *folders, name = key.split("/")
    return [(False, it.lower(), it) for it in folders] + [(True, name.lower(), name)] * bool(name)

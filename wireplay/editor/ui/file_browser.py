"""Choosing files or a folder anywhere on the computer."""

from __future__ import annotations

import os
import string
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs
from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.editing.refusal import Refusal

_DIALOG_WIDTH, _HEIGHT, _PLACES_WIDTH = 680, 290, 140
_DRIVES = string.ascii_uppercase[2:]


def printable(path: Path | str) -> str:
    """A name on the disk may have bytes that are no text."""
    return str(path).encode(errors="replace").decode()


def _places() -> list[tuple[str, str, Path]]:
    found = [
        (icons.ICON_FA_HOUSE, "Home", Path.home()),
        (icons.ICON_FA_DESKTOP, "Desktop", platformdirs.user_desktop_path()),
        (icons.ICON_FA_FILE_LINES, "Documents", platformdirs.user_documents_path()),
        (icons.ICON_FA_DOWNLOAD, "Downloads", platformdirs.user_downloads_path()),
        (icons.ICON_FA_IMAGE, "Pictures", platformdirs.user_pictures_path()),
        (icons.ICON_FA_MUSIC, "Music", platformdirs.user_music_path()),
    ]
    if sys.platform == "win32":
        found += [(icons.ICON_FA_HARD_DRIVE, f"{it}:", Path(f"{it}:/")) for it in _DRIVES]
    else:
        found.append((icons.ICON_FA_HARD_DRIVE, "Computer", Path("/")))
    return [each for each in found if os.path.isdir(each[2])]


class FileBrowser:
    """It lists folders, and the files with one of the `suffixes`. `chosen` may hold both."""

    def __init__(self, start: Path, suffixes: tuple[str, ...] = (), several: bool = False) -> None:
        self._suffixes, self._several, self._places = suffixes, several, _places()
        self._entries: dict[Path, bool] = {}  # whether each is a folder
        self._typed = self._error = ""
        self._scrolls_to_top = False
        self.chosen: list[Path] = []
        self.folder = Path(os.path.abspath(start))
        self.go_to(next(filter(os.path.isdir, (self.folder, *self.folder.parents)), Path.home()))

    def go_to(self, folder: Path) -> None:
        try:
            paths = [folder / name for name in os.listdir(folder) if not name.startswith(".")]
        except OSError as error:
            self._error = f"Cannot open {printable(folder)}: {error.strerror}"
            return
        kinds = {path: os.path.isdir(path) for path in paths}
        shown = (it for it in paths if kinds[it] or it.name.lower().endswith(self._suffixes))
        ordered = sorted(shown, key=lambda it: (not kinds[it], it.name.casefold()))
        self._entries = {path: kinds[path] for path in ordered}
        self.folder, self.chosen, self._scrolls_to_top = folder, [], True
        self._typed, self._error = printable(folder), ""

    def draw(self, height: float = _HEIGHT) -> bool:
        """Says whether the choice was confirmed, by a double click on a file or by Enter."""
        has_parent = self.folder.parent != self.folder
        if widgets.icon_button(icons.ICON_FA_ARROW_UP, "Up one folder", enabled=has_parent):
            self.go_to(self.folder.parent)
        imgui.same_line(0, 4)
        is_done = self._path_field()
        imgui.begin_child("places", ImVec2(_PLACES_WIDTH, height))
        for icon, name, path in self._places:
            if _row(name, (icon, theme.FAINT), name, path == self.folder):
                self.go_to(path)
        imgui.end_child()
        imgui.same_line()
        imgui.push_style_color(imgui.Col_.child_bg, theme.rgba(theme.FIELD))
        imgui.begin_child("entries", ImVec2(0, height), imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_color()
        is_done |= self._list()
        imgui.end_child()
        if self._error:
            widgets.text(self._error, theme.ERROR, wrap=True)
        return is_done

    def _path_field(self) -> bool:
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        is_entered, self._typed = imgui.input_text("##Path", self._typed, flags)
        if not (is_entered or imgui.is_item_deactivated_after_edit()):
            return bool(self.chosen) and widgets.is_enter_pressed()
        typed = os.path.expanduser(self._typed.strip().strip('"'))
        path = Path(os.path.normpath(self.folder / typed))
        if not os.path.isfile(path):
            self.go_to(path)
            return False
        self.go_to(path.parent)
        self.chosen = [path] if path in self._entries else []
        return is_entered and bool(self.chosen)

    def _list(self) -> bool:
        entries, is_done, entered = list(self._entries.items()), False, None
        if self._scrolls_to_top:
            imgui.set_scroll_y(0)
            self._scrolls_to_top = False
        if not entries:
            words = "Nothing here is of the right kind." if self._suffixes else "No folders here."
            widgets.text(words, theme.FAINT)
        if self._several and imgui.shortcut(imgui.Key.mod_ctrl.value | imgui.Key.a.value):
            self.chosen = list(self._entries)
        for number in widgets.visible_rows(len(entries)):
            path, is_folder = entries[number]
            name = printable(path.name)
            look = widgets.file_look(name + "/" * is_folder)
            if _row(f"entry {number}", look, name, path in self.chosen):
                self._click(path)
            if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
                entered, is_done = (path, False) if is_folder else (None, bool(self.chosen))
        if entered:
            self.go_to(entered)
        return is_done

    def _click(self, path: Path) -> None:
        io, paths = imgui.get_io(), list(self._entries)
        if self._several and io.key_shift and self.chosen:
            start, end = paths.index(self.chosen[0]), paths.index(path)
            self.chosen = paths[start : end + 1] if start < end else paths[end : start + 1][::-1]
        elif self._several and io.key_ctrl:
            others = [each for each in self.chosen if each != path]
            self.chosen = others if path in self.chosen else [*others, path]
        else:
            self.chosen = [path]


def _row(name: str, look: tuple[str, str], words: str, is_chosen: bool) -> bool:
    corner = imgui.get_cursor_screen_pos()
    widgets.row(name, words, is_chosen=is_chosen, indent=24)
    widgets.mark(f"browse {words}")
    imgui.get_window_draw_list().add_text(corner, theme.packed(look[1]), look[0])
    return imgui.is_item_clicked()  # on the press, so the folder that a double click opens is safe


def ask_for_files(
    editor: Editor,
    title: str,
    verb: str,
    browser: FileBrowser,
    then: Callable[[list[Path]], object],
    text: str = "",
) -> None:
    """`then` gets the chosen files and folders. If it refuses, the dialog stays open."""

    def accept() -> None:
        if not browser.chosen:
            raise Refusal("Click a file first.")
        then(browser.chosen)

    answers = {verb: accept, "Cancel": None}
    editor.ask(Question(title, text, answers, body=browser.draw, width=_DIALOG_WIDTH))


def ask_for_folder(editor: Editor, title: str, start: Path, then: Callable[[Path], object]) -> None:
    """It goes before any dialog that is open, which comes back afterwards."""
    browser = FileBrowser(start)
    answers = {"Choose": lambda: then(next(iter(browser.chosen), browser.folder)), "Cancel": None}
    question = Question(title, "", answers, body=browser.draw, width=_DIALOG_WIDTH)
    editor.questions.insert(0, question)
    editor.wake()

"""A file's text, editable, with its problems on their lines."""

from __future__ import annotations

import time
from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui
from imgui_bundle.imgui_color_text_edit import TextEditor

from wireplay.authoring.text.keywords import marked_words
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.code_help import CodeHelp
from wireplay.project.files import suffix_of
from wireplay_graphs.problems import Place, Problem

_PAUSE_SECONDS = 1.5  # typing after one is a new undo step
_Flags = imgui.WindowFlags_
_OURS = (".graph", ".scene", ".prefab")
# The widget takes no new languages. Python's comments, strings and numbers are ours too, and
# our keywords are painted over its text.
_LANGUAGES = {
    **dict.fromkeys((*_OURS, ".toml", ".py"), TextEditor.Language.python),
    **dict.fromkeys((".json", ".tmj", ".tsj"), TextEditor.Language.json),
    ".md": TextEditor.Language.markdown,
}


class CodeEditor:
    """Typing changes the document, and it follows any other change. Undo is the documents'."""

    def __init__(self, editor: Editor, key: str) -> None:
        self._editor, self._key = editor, key
        self._view = view = TextEditor()
        if language := _LANGUAGES.get(suffix_of(key)):
            view.set_language(language())
        view.set_show_whitespaces_enabled(False)
        view.set_complete_paired_glyphs(False)
        view.set_show_scrollbar_mini_map_enabled(False)
        view.set_show_current_line_highlight_enabled(False)
        view.set_line_spacing(1.2)
        self._text: str | None = None
        self._undo_index = 0
        self._problems: list[Problem] = []
        self._target: Place | None = None
        self._typed_at = 0.0
        self._help = CodeHelp(editor, key, view) if suffix_of(key) in _OURS else None
        self._is_focused = False

    def go_to(self, place: Place) -> None:
        self._target = place

    @property
    def cursor(self) -> Place:
        at = self._view.get_main_cursor_position()
        return Place(at.line + 1, at.index + 1)

    def select_lines(self, first: int, last: int) -> None:
        """Without taking the keyboard."""
        self._follow_document()
        end = TextEditor.DocPos(last - 1, len(self._view.get_line_text(last - 1)))
        self._view.select_region(TextEditor.DocPos(first - 1, 0), end)
        self._view.scroll_to_line(first - 1)

    def draw(self, problems: Sequence[Problem] = ()) -> None:
        """Fills what is left of the window."""
        view = self._view
        self._follow_document()
        self._show(list(problems))
        if self._target is not None:
            line, column = (max(0, each - 1) for each in self._target)
            view.set_cursor(TextEditor.DocPos(line, column))
            view.scroll_to_line(line)
            view.set_focus()
            self._target = None
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        imgui.get_window_draw_list().add_rect_filled(
            corner, corner + room, theme.packed(theme.FIELD)
        )
        imgui.set_cursor_screen_pos(corner + ImVec2(0, 6))
        flags = _Flags.no_move | _Flags.horizontal_scrollbar | _Flags.no_background
        imgui.begin_child(f"code {self._key}")
        if self._help and self._is_focused:
            self._help.take_keys()
        has_typed = bool(imgui.get_io().input_queue_characters)
        with theme.font("code", 16):
            view.render("text", ImVec2(0, 0), 0, flags)
            if suffix_of(self._key) in _OURS:
                self._paint_keywords()
        self._is_focused = is_focused = imgui.is_window_focused(imgui.FocusedFlags_.child_windows)
        is_hovered = imgui.is_window_hovered(imgui.HoveredFlags_.child_windows)
        imgui.end_child()
        widgets.mark("text")
        self._editor.is_typing_in_document |= is_focused
        # The index alone would miss a keystroke that the widget joins to the last one.
        has_input = is_focused and imgui.get_current_context().input_events_trail
        before = self._text
        if has_input or view.get_undo_index() != self._undo_index:
            self._undo_index = view.get_undo_index()
            self._commit(self._typed_text())
        if self._help:
            has_changed = self._text != before
            self._help.follow(self.cursor, has_changed, has_changed and has_typed, is_focused)
            self._help.draw(is_hovered, problems)

    def _paint_keywords(self) -> None:
        view, is_graph = self._view, suffix_of(self._key) == ".graph"
        palette, kinds = view.get_palette(), TextEditor.Color
        colors = palette.get(kinds.identifier), palette.get(kinds.keyword)
        imgui.set_cursor_pos((0, 0))
        bar = imgui.get_style().scrollbar_size
        imgui.begin_child(
            "keywords", ImVec2(-bar, -bar), 0, _Flags.no_inputs | _Flags.no_background
        )
        paint, end = imgui.get_window_draw_list(), view.get_last_visible_row() + 1
        for line in range(view.get_first_visible_row(), min(end, view.get_line_count())):
            for column, word, is_ours in marked_words(view.get_line_text(line), is_graph):
                if view.is_doc_pos_visible(at := TextEditor.DocPos(line, column)):
                    paint.add_text(view.doc_pos2_screen_pos(at), colors[is_ours], word)
        imgui.end_child()

    def _typed_text(self) -> str:
        text = self._view.get_text()  # which ends an unfinished last line
        return text[:-1] if text.count("\n") == self._view.get_line_count() else text

    def _follow_document(self) -> None:
        text, view = self._editor.documents.text(self._key), self._view
        if text != self._text:
            row, old = view.get_first_visible_row(), self._text
            view.set_insert_spaces_on_tabs(False)  # or it would replace the file's own
            view.set_text(text)
            view.set_insert_spaces_on_tabs("\t" not in text)
            if old is not None:
                before = text[: _end_of_change(old, text)]
                place = TextEditor.DocPos(before.count("\n"), len(before.rpartition("\n")[2]))
                view.set_cursor(place)
                if row <= place.line <= view.get_last_visible_row():
                    view.scroll_to_line(row, TextEditor.Scroll.align_top)
            self._text, self._undo_index, self._problems = text, view.get_undo_index(), []

    def _commit(self, text: str) -> None:
        if text == self._text:
            return
        documents = self._editor.documents
        if time.monotonic() - self._typed_at > _PAUSE_SECONDS:
            documents.end_gesture()
        self._text, self._typed_at = text, time.monotonic()
        with self._editor.attempt():
            documents.change(f"Type in {self._key}", {self._key: text}, ("type", self._key))

    def _show(self, problems: list[Problem]) -> None:
        if problems == self._problems:
            return
        self._problems, view = problems, self._view
        view.clear_markers()
        view.clear_squiggles()
        for problem in problems:
            line, column = problem.place.line - 1, max(0, problem.place.column - 1)
            if not 0 <= line < view.get_line_count():
                continue
            color, words = theme.WARNING if problem.is_warning else theme.ERROR, problem.message
            tips = words, "" if self._help else words  # the help has its own tooltip over the text
            view.add_marker(line, theme.packed(color, 0.35), theme.packed(color, 0.1), *tips)
            length = len(view.get_line_text(line))
            end = min(problem.end.column - 1, length) if problem.end.line == line + 1 else length
            if column < end:
                ends = TextEditor.DocPos(line, column), TextEditor.DocPos(line, end)
                view.add_squiggle(*ends, 0, theme.packed(color))


def _end_of_change(old: str, new: str) -> int:
    """Where the part of `new` that differs from `old` ends."""
    pairs = enumerate(zip(old, new, strict=False))
    start = next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))
    ends = enumerate(zip(reversed(old[start:]), reversed(new[start:]), strict=False))
    same = next((at for at, (one, other) in ends if one != other), min(len(old), len(new)) - start)
    return len(new) - same

"""The editor's questions, one at a time."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.editing.refusal import Refusal

_NAME = "question"
_BUTTON_WIDTH = 100
_MOST_ITEMS = 10
_Flags = imgui.WindowFlags_


def _width_of(label: str) -> float:
    return max(_BUTTON_WIDTH, imgui.calc_text_size(label).x + 28)


class Dialogs:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._shown: Question | None = None
        self._wants_keyboard = False

    def draw(self) -> None:
        question = next(iter(self._editor.questions), None)
        if question and not imgui.is_popup_open(_NAME) and not self._editor.wanted_in_front:
            imgui.open_popup(_NAME)
        middle = imgui.get_main_viewport().get_center()
        imgui.set_next_window_pos(middle, imgui.Cond_.always, ImVec2(0.5, 0.55))
        imgui.set_next_window_size(ImVec2(question.width if question else 0, 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(22, 18))
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
        flags = _Flags.no_title_bar | _Flags.no_resize | _Flags.no_move | _Flags.no_scrollbar
        is_open = imgui.begin_popup_modal(_NAME, None, flags)[0]
        imgui.pop_style_var(2)
        is_new, self._shown = question is not self._shown, question if is_open else None
        if is_open:
            if question:
                self._wants_keyboard |= is_new
                has_list_open = imgui.is_popup_open("", imgui.PopupFlags_.any_popup_id)
                is_accepted = self._body(question)
                self._buttons(question, not is_new, is_accepted, not has_list_open)
            else:
                imgui.close_current_popup()
            imgui.end_popup()

    def _body(self, question: Question) -> bool:
        """Says whether the default answer was chosen."""
        with theme.font("bold", 18):
            widgets.text(question.title, wrap=True)
        imgui.spacing()
        if question.text:
            widgets.text(question.text, "#b4bbca", wrap=True)
        for item in question.items[:_MOST_ITEMS]:
            widgets.text(*widgets.file_look(item))
            imgui.same_line()
            widgets.text(item, wrap=True)
        if (more := len(question.items) - _MOST_ITEMS) > 0:
            widgets.text(f"and {more} more", theme.FAINT)
        if question.entry is not None:
            if self._wants_keyboard:
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-1)
            flags = imgui.InputTextFlags_.callback_always
            _, question.entry = imgui.input_text(
                "##entry", question.entry, flags, self._select_name
            )
        is_accepted = widgets.is_enter_pressed()
        if question.body:
            imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
            is_accepted = question.body()
            imgui.pop_style_var()
        if question.refusal:
            widgets.text(question.refusal, theme.ERROR, wrap=True)
        imgui.dummy(ImVec2(0, 6))
        return is_accepted

    def _select_name(self, field: imgui.InputTextCallbackData) -> int:
        """Typing replaces the name, and keeps its folder and its ending."""
        if self._wants_keyboard:
            self._wants_keyboard = False
            text = (self._shown.entry or "" if self._shown else "").encode()
            start, dot = text.rfind(b"/") + 1, text.rfind(b".")
            field.selection_start = start
            field.selection_end = field.cursor_pos = dot if dot > start else len(text)
        return 0

    def _buttons(
        self, question: Question, takes_keys: bool, is_accepted: bool, escapes: bool
    ) -> None:
        labels = list(question.answers)
        chosen = None
        if takes_keys and is_accepted:
            chosen = labels[0]
        elif takes_keys and escapes and imgui.is_key_pressed(imgui.Key.escape, False):
            chosen = next((label for label in labels if question.answers[label] is None), None)
        imgui.set_cursor_pos_x(question.width - 14 - sum(_width_of(it) + 8 for it in labels))
        for label in labels:
            if widgets.large_button(label, _width_of(label), is_main=label == labels[0]):
                chosen = label
            imgui.same_line(0, 8)
        if chosen:
            self._editor.later(partial(self._answer, question, chosen))

    def _answer(self, question: Question, label: str) -> None:
        questions = self._editor.questions
        try:
            if action := question.answers[label]:
                action()
        except Refusal as refusal:
            question.refusal, self._wants_keyboard = refusal.reason, True
        else:
            questions[:] = [each for each in questions if each is not question]

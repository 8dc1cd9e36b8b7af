"""The editor's questions, one at a time."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.editing.refusal import Refusal

_NAME = "question"
_WIDTH, _BUTTON_WIDTH = 460, 100
_MOST_ITEMS = 10
_Flags = imgui.WindowFlags_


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
        imgui.set_next_window_pos(middle, imgui.Cond_.always, ImVec2(0.5, 0.6))
        imgui.set_next_window_size(ImVec2(_WIDTH, 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(22, 18))
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
        flags = _Flags.no_title_bar | _Flags.no_resize | _Flags.no_move | _Flags.no_scrollbar
        is_open = imgui.begin_popup_modal(_NAME, None, flags)[0]
        imgui.pop_style_var(2)
        is_new, self._shown = question is not self._shown, question if is_open else None
        if is_open:
            if question:
                self._wants_keyboard |= is_new
                self._body(question)
                self._buttons(question, takes_keys=not is_new)
            else:
                imgui.close_current_popup()
            imgui.end_popup()

    def _body(self, question: Question) -> None:
        with theme.font("bold", 18):
            widgets.text(question.title, wrap=True)
        imgui.spacing()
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
            question.entry = imgui.input_text("##entry", question.entry, flags, self._select_name)[
                1
            ]
        if question.refusal:
            widgets.text(question.refusal, theme.ERROR, wrap=True)
        imgui.dummy(ImVec2(0, 6))

    def _select_name(self, field: imgui.InputTextCallbackData) -> int:
        """Typing replaces the name, and keeps its folder and its ending."""
        if self._wants_keyboard:
            self._wants_keyboard = False
            text = (self._shown.entry or "" if self._shown else "").encode()
            start, dot = text.rfind(b"/") + 1, text.rfind(b".")
            field.selection_start = start
            field.selection_end = field.cursor_pos = dot if dot > start else len(text)
        return 0

    def _buttons(self, question: Question, takes_keys: bool) -> None:
        labels = list(question.answers)
        pressed = imgui.is_key_pressed
        chosen = None
        if takes_keys and (
            pressed(imgui.Key.enter, False) or pressed(imgui.Key.keypad_enter, False)
        ):
            chosen = labels[0]
        elif takes_keys and pressed(imgui.Key.escape, False):
            chosen = next((label for label in labels if question.answers[label] is None), None)
        imgui.set_cursor_pos_x(_WIDTH - 14 - len(labels) * (_BUTTON_WIDTH + 8))
        for label in labels:
            colors = ("#2f6fe0", theme.ACCENT) if label == labels[0] else (theme.HOVER, "#4a5266")
            imgui.push_style_color(imgui.Col_.button, theme.rgba(colors[0]))
            imgui.push_style_color(imgui.Col_.button_hovered, theme.rgba(colors[1]))
            if imgui.button(label, ImVec2(_BUTTON_WIDTH, 30)):
                chosen = label
            imgui.pop_style_color(2)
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

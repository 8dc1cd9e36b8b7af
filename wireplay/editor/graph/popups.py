"""One popup at a time, and the small text prompt that many commands share."""

from __future__ import annotations

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui

from wireplay.editor.ui import theme, widgets
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.picture.parts import Point


class Popups:
    def __init__(self) -> None:
        self._contents: Callable[[], object] | None = None
        self._at: Point | None = None
        self._number = 0

    @property
    def is_open(self) -> bool:
        return self._contents is not None

    def open(self, contents: Callable[[], object], at: Point | None = None) -> None:
        """By default at the pointer."""
        pointer = imgui.get_mouse_pos()
        self._contents, self._at = contents, at or (pointer.x, pointer.y)
        self._number += 1

    def close(self) -> None:
        self._contents = None

    def draw(self) -> None:
        if (contents := self._contents) is None:
            return
        name = f"graph popup {self._number % 2}"
        if self._at:
            imgui.open_popup(name)
            imgui.set_next_window_pos(self._at)
            self._at = None
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
        is_open = imgui.begin_popup(name)
        if is_open:
            _keep_on_screen()
            contents()
            if imgui.is_key_pressed(imgui.Key.escape):
                imgui.close_current_popup()
            imgui.end_popup()
        imgui.pop_style_var()
        if not is_open and self._contents is contents:
            self._contents = None


def _keep_on_screen() -> None:
    at, room = imgui.get_window_pos(), imgui.get_io().display_size - imgui.get_window_size()
    imgui.set_window_pos((max(0, min(at.x, room.x - 4)), max(0, min(at.y, room.y - 4))))


class Prompt:
    """Enter gives the text to `commit`. If that refuses, it stays open and says why."""

    def __init__(
        self,
        title: str,
        text: str,
        commit: Callable[[str], object],
        many_lines: bool = False,
        advice: str = "",
    ) -> None:
        self._title, self._text, self._commit, self._many_lines = title, text, commit, many_lines
        self._advice, self._refusal = advice, ""
        self._wants_focus = True

    def __call__(self) -> None:
        flags = imgui.InputTextFlags_
        widgets.text(self._title, theme.FAINT)
        if self._wants_focus:
            imgui.set_keyboard_focus_here()
            self._wants_focus = False
        width = min(620, max(220, imgui.calc_text_size(self._text).x + 40))
        if self._many_lines:
            options = flags.enter_returns_true | flags.ctrl_enter_for_new_line
            size = ImVec2(max(width, 360), 84)
            done, self._text = imgui.input_text_multiline("##prompt", self._text, size, options)
            widgets.text("Enter keeps it. Ctrl+Enter starts a new line.", theme.FAINT)
        else:
            imgui.set_next_item_width(width)
            options = flags.enter_returns_true | flags.auto_select_all
            done, self._text = imgui.input_text("##prompt", self._text, options)
        if self._advice:
            widgets.text(self._advice, theme.FAINT)
        if self._refusal:
            imgui.push_text_wrap_pos(max(width, 320))
            widgets.text(self._refusal, theme.ERROR)
            imgui.pop_text_wrap_pos()
            widgets.mark("refusal")
        if done:
            try:
                self._commit(self._text)
                imgui.close_current_popup()
            except Refusal as refusal:
                self._refusal, self._wants_focus = refusal.reason, True

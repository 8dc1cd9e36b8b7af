"""A searchable list to pick one choice from, or to tick several."""

from __future__ import annotations

from collections.abc import Callable, Collection

from imgui_bundle import ImVec2, imgui

from wireplay.authoring.choices import Choice, Choices
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.text.strings import literal_of

_WIDTH, _ROWS = 320, 10


class Picker:
    """`now` has the texts that are chosen. With `several`, picking one leaves it open."""

    def __init__(
        self,
        title: str,
        choices: Choices,
        now: Collection[str],
        commit: Callable[[list[str]], object],
        several: bool = False,
        stays_open_for: str = "",
    ) -> None:
        self._stays_open_for = stays_open_for
        self._title, self._choices, self._commit, self._several = title, choices, commit, several
        self._now = list(now)
        known = {each.text for each in choices.listed}
        own = [Choice(each[1:-1], each) for each in now if each not in known and each[:1] == '"']
        self._all = [*(each for each in own if each.label and choices.takes_new), *choices.listed]
        self._words = ""
        self._index = next((at for at, it in enumerate(self._all) if it.text in self._now), 0)

    def _shown(self) -> list[Choice]:
        words, typed = self._words.casefold().split(), self._words.strip()
        found = [it for it in self._all if all(word in it.label.casefold() for word in words)]
        if typed:
            found.sort(
                key=lambda it: (it.label != typed, not it.label.casefold().startswith(words[0]))
            )
        if typed and self._choices.takes_new and all(each.label != typed for each in found):
            found.append(Choice(typed, literal_of(typed).spelling, f"a new {self._choices.what}"))
        return found

    def __call__(self) -> None:
        widgets.text(self._title, theme.FAINT)
        if not imgui.is_any_item_active() and not imgui.is_any_mouse_down():
            imgui.set_keyboard_focus_here()
        words = widgets.search_field("choice", self._words, _WIDTH)
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        follows = bool(step) or words != self._words or imgui.is_window_appearing()
        if words != self._words:
            self._words, self._index = words, 0
        shown = self._shown()
        self._index = max(0, min(self._index + step, len(shown) - 1))
        chosen = self._rows(shown, follows)
        if shown and widgets.is_enter_pressed():
            chosen = shown[self._index]
        if chosen and self._several:
            others = [each for each in self._now if each != chosen.text]
            self._now = others if chosen.text in self._now else [*others, chosen.text]
            self._all += [chosen._replace(note="")] * (chosen not in self._all)
            self._words = ""
            self._commit(self._now)
        elif chosen:
            if chosen.text != self._stays_open_for:
                imgui.close_current_popup()
            self._commit([chosen.text])

    def _rows(self, shown: list[Choice], follows: bool) -> Choice | None:
        height, chosen = imgui.get_text_line_height_with_spacing(), None
        rows = min(len(self._all) + self._choices.takes_new, _ROWS) or 1
        imgui.begin_child("choices", ImVec2(_WIDTH, rows * height))
        if follows:
            top = self._index * height
            imgui.set_scroll_y(min(top, max(imgui.get_scroll_y(), top - (rows - 1) * height)))
        if not shown:
            what = self._choices.what
            advice = f"Type the name of a new {what}." if self._choices.takes_new else ""
            widgets.text(advice or f"There is no {'such ' * bool(self._all)}{what}.", theme.FAINT)
        for row in widgets.visible_rows(len(shown)):
            each, corner = shown[row], imgui.get_cursor_screen_pos()
            if widgets.row(f"choice {row}", each.label, each.note, row == self._index, 22):
                chosen, self._index = each, row
            widgets.mark(each.label)
            is_on = each.text in self._now
            icon = icons.ICON_FA_CHECK if is_on else ""
            if self._several:
                icon = icons.ICON_FA_SQUARE_CHECK if is_on else icons.ICON_FA_SQUARE
            color = theme.packed(theme.GOOD if is_on else theme.HOVER)
            imgui.get_window_draw_list().add_text(corner + ImVec2(2, 0), color, icon)
        imgui.end_child()
        return chosen

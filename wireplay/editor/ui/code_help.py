"""Completion, the pins of a call and tooltips, over the text of a graph, a scene or a prefab."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui
from imgui_bundle.imgui_color_text_edit import TextEditor

from wireplay.authoring.text.completion import CallHelp, call_help, complete, narrowed
from wireplay.authoring.text.navigation import mention_at
from wireplay.authoring.text.spans import WORD
from wireplay.authoring.text.subjects import Role, Subject, Suggestion
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.problems import Place, Problem

_ROWS = 9
_WIDTH, _TALLEST = 380, 320
_REST_SECONDS = 0.35  # of the pointer, before a tooltip
_Flags = imgui.WindowFlags_
_FLOATING = (
    _Flags.no_decoration
    | _Flags.no_move
    | _Flags.no_nav
    | _Flags.no_docking
    | _Flags.no_saved_settings
    | _Flags.no_focus_on_appearing
    | _Flags.always_auto_resize
)
_STEPS = {"up_arrow": -1, "down_arrow": 1, "page_up": -_ROWS, "page_down": _ROWS}


class CodeHelp:
    """Each frame: `take_keys` before the text is drawn, then `follow` and `draw`."""

    def __init__(self, editor: Editor, key: str, view: TextEditor) -> None:
        self._editor, self._key, self._view = editor, key, view
        self._start: Place | None = None  # of what the open list would replace
        self._rest = 0  # how much of that lies after the cursor
        self._all: list[Suggestion] = []
        self._shown: list[Suggestion] = []
        self._chosen = self._top = 0
        self._is_asked = self._is_pointed_at = False
        self._cursor = Place()
        self._call: CallHelp | None = None
        self._has_rested = False
        self._pointed: tuple[Place, Subject | None] | None = None

    def take_keys(self) -> None:
        """While the list is open, its keys do not reach the text."""
        if imgui.get_io().key_ctrl and _takes("space"):
            self._is_asked = True
        if (self._shown or self._call) and _takes("escape"):
            self._close()
            self._call = None
        if not self._shown or imgui.get_io().key_mods:
            return
        for key, step in _STEPS.items():
            if _takes(key):
                moved, count = self._chosen + step, len(self._shown)
                self._chosen = moved % count if abs(step) == 1 else min(max(moved, 0), count - 1)
                self._top = min(max(self._top, self._chosen - _ROWS + 1), self._chosen)
        chosen = self._shown[self._chosen]
        # After a whole name, Enter ends the line.
        if _takes("tab") or (chosen.subject.name != self._typed() and _takes("enter")):
            self._accept(chosen)

    def follow(self, cursor: Place, has_changed: bool, has_typed: bool, is_focused: bool) -> None:
        """Once the document has what was typed."""
        before, self._cursor = self._cursor, cursor
        if has_changed or cursor != before or imgui.get_io().mouse_wheel:
            self._has_rested, self._pointed = True, None  # no tooltip until the pointer moves
        if not is_focused and not self._is_pointed_at:
            self._close()
            self._call = None
            return
        line = self._view.get_line_text(cursor.line - 1)
        last = line[cursor.column - 2 : cursor.column - 1] if has_typed else ""
        if self._start and (has_changed or cursor != before):
            is_inside = has_changed and cursor.line == self._start.line and cursor >= self._start
            is_in_string = line[self._start.column - 2 : self._start.column - 1] == '"'
            typed = self._typed()
            if not is_inside or (
                '"' in typed if is_in_string else typed and not WORD.fullmatch(typed)
            ):
                self._close()
        with self._editor.attempt():
            opens = last in (".", '"', ":") or (not self._start and WORD.match(last))
            if self._is_asked or opens:
                self._open(line, only_in_strings=last == ":" and not self._is_asked)
            if last in ("(", ",") or (self._call and last in (")", "=")):
                self._call = call_help(self._editor.project, self._key, cursor)
            elif cursor.line != before.line or (cursor != before and not has_changed):
                self._call = None
        if self._start and (has_changed or self._is_asked):
            self._shown, self._chosen, self._top = narrowed(self._all, self._typed()), 0, 0
        self._is_asked = False

    def _open(self, line: str, only_in_strings: bool) -> None:
        span, self._all = complete(self._editor.project, self._key, self._cursor)
        self._start, self._rest = span.place, span.end.column - self._cursor.column
        if only_in_strings and line[span.column - 2 : span.column - 1] != '"':
            self._close()

    def _close(self) -> None:
        self._start, self._all, self._shown, self._is_pointed_at = None, [], [], False

    def _typed(self) -> str:
        line = self._view.get_line_text(self._cursor.line - 1)
        return line[self._start.column - 1 : self._cursor.column - 1] if self._start else ""

    def _accept(self, suggestion: Suggestion) -> None:
        assert self._start is not None
        (line, start), view = self._start, self._view
        end = TextEditor.DocPos(line - 1, self._cursor.column - 1 + self._rest)
        view.replace_section_text(TextEditor.DocPos(line - 1, start - 1), end, suggestion.text)
        view.set_cursor(TextEditor.DocPos(line - 1, start - 1 + len(suggestion.text)))
        view.set_focus()
        self._close()

    def draw(self, is_hovered: bool, problems: Sequence[Problem]) -> None:
        corner, line_height = self._on_screen(self._cursor), self._view.get_line_height()
        room_below = imgui.get_io().display_size.y - corner.y - line_height
        is_above = room_below < min(_TALLEST, corner.y)
        if self._call:
            with self._beside("call", self._cursor, not (self._shown and is_above)):
                _describe_call(self._call)
        if self._shown and self._start:
            with self._beside("suggestions", self._start, is_above, takes_clicks=True):
                self._draw_list(is_above)
        elif is_hovered and not imgui.is_any_mouse_down():
            self._draw_tooltip(problems)

    def _on_screen(self, place: Place) -> ImVec2:
        return self._view.doc_pos2_screen_pos(TextEditor.DocPos(place.line - 1, place.column - 1))

    @contextmanager
    def _beside(
        self, name: str, place: Place, is_above: bool, takes_clicks: bool = False
    ) -> Iterator[None]:
        """A window above or below a place in the text, which leaves the keyboard where it is."""
        corner = self._on_screen(place)
        left = max(min(corner.x - 10, imgui.get_io().display_size.x - _WIDTH - 4), 0)
        top = corner.y + (-2 if is_above else self._view.get_line_height() + 2)
        imgui.set_next_window_pos(ImVec2(left, top), 0, ImVec2(0, is_above))
        imgui.set_next_window_size_constraints(ImVec2(_WIDTH, 0), ImVec2(_WIDTH, 600))
        imgui.push_style_color(imgui.Col_.window_bg, imgui.get_style().color_(imgui.Col_.popup_bg))
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
        imgui.begin(f"##{name}", None, _FLOATING | (0 if takes_clicks else _Flags.no_inputs))
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
        imgui.pop_style_var(2)
        imgui.pop_style_color()
        yield
        imgui.end()

    def _draw_list(self, is_above: bool) -> None:
        """The rows stay next to the line, however long the chosen one's doc is."""
        held = imgui.HoveredFlags_.allow_when_blocked_by_active_item
        self._is_pointed_at = imgui.is_window_hovered(held)
        if self._is_pointed_at:
            top = self._top - round(imgui.get_io().mouse_wheel)
            self._top = max(min(top, len(self._shown) - _ROWS), 0)
        clicked, chosen = None, self._shown[self._chosen]
        if is_above:
            _describe(chosen.subject)
            imgui.separator()
        for each in self._shown[self._top : self._top + _ROWS]:
            label = each.text.rstrip(" :")
            with theme.font("code", 16):
                if widgets.row(f"suggestion {label}", label, _note(each.subject), each is chosen):
                    clicked = each
        if len(self._shown) > _ROWS:
            widgets.text(f"{self._chosen + 1} of {len(self._shown)}", theme.FAINT)
        if not is_above:
            imgui.separator()
            _describe(chosen.subject)
        if clicked:
            self._accept(clicked)

    def _draw_tooltip(self, problems: Sequence[Problem]) -> None:
        """The problems of the line that the pointer rests on, and what the name there is."""
        mouse, context = imgui.get_mouse_pos(), imgui.get_current_context()
        has_crept = any(imgui.get_io().mouse_delta)  # too slowly to count as moving
        if context.mouse_stationary_timer < _REST_SECONDS:
            self._has_rested, self._pointed = False, None
            self._editor.wake()
        elif (not self._has_rested or has_crept) and self._view.is_mouse_pos_over_glyph(mouse):
            self._has_rested, at = True, self._view.get_doc_pos_at_mouse_pos(mouse)
            place = Place(at.line + 1, at.index + 1)
            with self._editor.attempt():
                found = mention_at(self._editor.project, self._key, place)
                self._pointed = (found.span.place, found.subject) if found else (place, None)
        place, subject = self._pointed or (Place(), None)
        here = [each for each in problems if self._pointed and each.place.line == place.line]
        if subject or here:
            with self._beside("about", place, self._on_screen(place).y > _TALLEST / 2):
                for each in here:
                    widgets.text(
                        each.message, theme.WARNING if each.is_warning else theme.ERROR, True
                    )
                    widgets.mark(f"tip {each.message}")
                if subject:
                    _describe(subject)


def _takes(name: str) -> bool:
    """Whether a key is pressed. If so, nothing else hears of that."""
    key = getattr(imgui.Key, name)
    is_pressed = imgui.is_key_pressed(key)
    if is_pressed:
        imgui.internal.set_key_owner(
            key, imgui.get_id("help"), imgui.internal.InputFlagsPrivate_.lock_this_frame
        )
    return is_pressed


def _note(subject: Subject) -> str:
    if subject.role is Role.NAME and subject.symbol:
        return subject.symbol.kind
    is_value = subject.role in (Role.FIELD, Role.VARIABLE, Role.CONST, Role.LOCAL, Role.PIN)
    return subject.type.name if is_value and subject.type else subject.role.value


def _describe_call(call: CallHelp) -> None:
    subject, active = call.forms[call.likeliest]
    with theme.font("code", 16):
        widgets.text(subject.signature, theme.FAINT, wrap=True)
        pins = dict.fromkeys(it.pins[at].signature for it, at in call.forms if at is not None)
        if pins:
            widgets.text(", or ".join(pins), theme.ACCENT, wrap=True)
    widgets.mark(f"call {subject.name} {active}")


def _describe(subject: Subject) -> None:
    with theme.font("code", 16):
        widgets.text(subject.signature, theme.TEXT, wrap=True)
    widgets.mark(f"tip {subject.signature}")
    if subject.doc:
        widgets.text(subject.doc.replace("`", "").replace("\n\n", "\n"), theme.FAINT, wrap=True)

"""The input actions of the settings form, and the dialog that waits for a key."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.authoring.choices import Choice, Choices
from wireplay.authoring.symbols import Symbol
from wireplay.editor.graph.picker import Picker
from wireplay.editor.settings.changes import change_settings
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.state.search import Search
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.project.config import Config
from wireplay_engine.input.bindings import DEFAULT_ACTIONS, Bindings
from wireplay_engine.input.controls import CONTROLS, KEYS, is_on_pad
from wireplay_graphs.editing.refusal import Refusal

_ARROWS = ("left", "right", "up", "down")
_BUTTONS_WIDTH = 70


def _label(control: str) -> str:
    """With its device's icon."""
    if is_on_pad(control):
        icon, name = icons.ICON_FA_GAMEPAD, control
    elif control in KEYS:
        icon, name = icons.ICON_FA_KEYBOARD, control + "_arrow" * (control in _ARROWS)
    else:
        icon, name = icons.ICON_FA_COMPUTER_MOUSE, control
    words = name.replace("_", " ").capitalize()
    return f"{icon}  {words.title() if name[-2:-1] == '_' else words}"


class Actions:
    def __init__(self, editor: Editor, label_width: float) -> None:
        self._editor, self._label_width = editor, label_width

    def draw(self, config: Config) -> None:
        """The game's own actions come first."""
        declared = Bindings(config.input).declared
        if imgui.button(f"{icons.ICON_FA_PLUS}  Add an action###Add an action"):
            self._ask_for_name(declared)
        for action in sorted(declared, key=lambda it: it in DEFAULT_ACTIONS):
            imgui.push_id(action)
            imgui.separator()
            self._row(action, declared[action], action in config.input)
            imgui.pop_id()

    def _row(self, action: str, controls: tuple[str, ...], is_own: bool) -> None:
        start, room = imgui.get_cursor_pos(), imgui.get_content_region_avail().x
        imgui.align_text_to_frame_padding()
        name = widgets.shortened(action, self._label_width - 10)
        widgets.text(name, theme.TEXT if is_own else theme.LABEL)
        imgui.set_cursor_pos(start + ImVec2(room - _BUTTONS_WIDTH, 0))
        icon, tip = icons.ICON_FA_MAGNIFYING_GLASS, f"Find the uses of {action}"
        if widgets.icon_button(icon, tip, color=theme.FAINT):
            self._editor.service(Search).look_for(Symbol("action", action))
        if is_own:
            imgui.same_line(0, 2)
            is_built_in = action in DEFAULT_ACTIONS
            icon = icons.ICON_FA_ROTATE_LEFT if is_built_in else icons.ICON_FA_TRASH_CAN
            verb = "Reset" if is_built_in else "Remove"
            if widgets.icon_button(icon, f"{verb} {action}", color=theme.FAINT):
                change_settings(self._editor, f"{verb} {action}", {f"input.{action}": None})
        imgui.set_cursor_pos(start + ImVec2(self._label_width, 0))
        right = imgui.get_cursor_screen_pos().x + room - self._label_width - _BUTTONS_WIDTH
        imgui.begin_group()
        for control in controls:
            if widgets.chip(_label(control), f"Unbind {control} from {action}", right):
                self._bind(action, [each for each in controls if each != control])
        if widgets.add_chip("Bind", f"Bind {action}", right):
            self._ask_for_control(action, controls)
        imgui.end_group()

    def _bind(self, action: str, controls: list[str]) -> None:
        change_settings(self._editor, f"Bind {action}", {f"input.{action}": controls})

    def _ask_for_name(self, declared: dict[str, tuple[str, ...]]) -> None:
        def add() -> None:
            if not (name := "_".join((question.entry or "").split())):
                raise Refusal("Give it a name, such as dash.")
            if name in declared:
                raise Refusal(f"There is an action named {name} already.")
            self._bind(name, [])
            self._ask_for_control(name, ())

        text = "Graphs ask for an action by its name, whichever keys it has."
        question = Question("Add an action", text, {"Add": add, "Cancel": None}, entry="")
        self._editor.ask(question)

    def _ask_for_control(self, action: str, controls: tuple[str, ...]) -> None:
        def bind(control: str) -> None:
            self._editor.later(partial(self._bind, action, [*dict.fromkeys([*controls, control])]))

        listener = _Listener(self._editor, bind)
        self._editor.ask(Question(f"Bind {action}", "", {"Cancel": None}, body=listener.draw))


class _Listener:
    """Waits for a control. A mouse button counts only in its frame, so Cancel can be clicked."""

    def __init__(self, editor: Editor, bind: Callable[[str], None]) -> None:
        self._editor, self._bind = editor, bind
        self._picked: list[str] = []
        ordered = sorted(CONTROLS, key=lambda it: (it in KEYS, len(it) > 1, it))
        choices = Choices("control", [Choice(_label(it), it) for it in ordered])
        self._picker = Picker("Keys and buttons", choices, [], self._picked.extend)

    def draw(self) -> bool:
        """Says whether it has bound one."""
        imgui.push_style_color(imgui.Col_.child_bg, theme.rgba(theme.FIELD))
        imgui.begin_child("waiting", ImVec2(0, 140), 0, imgui.WindowFlags_.no_scrollbar)
        words = "Press a key or a gamepad's button,\nor click or scroll here."
        widgets.placeholder(icons.ICON_FA_KEYBOARD, words)
        is_inside = imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
        imgui.end_child()
        imgui.pop_style_color()
        widgets.mark("press a key")
        if imgui.button("Or pick from a list...", ImVec2(-1, 0)):
            imgui.open_popup("controls")
        if imgui.begin_popup("controls"):
            self._picker()
            imgui.end_popup()
        elif hardware := self._editor.hardware:
            self._editor.wake()  # a gamepad sends no events
            self._picked += filter(None, [hardware.devices.first_pressed(with_mouse=is_inside)])
        if self._picked:
            self._bind(self._picked[0])
        return bool(self._picked)

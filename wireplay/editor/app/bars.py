"""The menu bar, the toolbar and the status bar."""

from __future__ import annotations

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui

from wireplay.editor.app.commands import Command, Commands
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

_TOOLBAR_HEIGHT, _STATUS_HEIGHT = 37, 25
_PLAY_CONTROLS_WIDTH = 4 * 32 + 3 * 2


class Bars:
    def __init__(
        self, editor: Editor, commands: Commands, reset_layout: Callable[[], None]
    ) -> None:
        self._editor, self._commands, self._reset_layout = editor, commands, reset_layout

    def draw(self) -> None:
        if imgui.begin_main_menu_bar():
            self._menus()
            imgui.end_main_menu_bar()
        status_color = "#4a1f24" if self._editor.status.is_refusal else theme.DEEP
        _bar("toolbar", imgui.Dir.up, _TOOLBAR_HEIGHT, "#171a21", self._toolbar)
        _bar("status", imgui.Dir.down, _STATUS_HEIGHT, status_color, self._status)

    def _label(self, command: Command) -> str:
        documents, commands = self._editor.documents, self._commands
        if command is commands.undo or command is commands.redo:
            step = documents.undo_label if command is commands.undo else documents.redo_label
            return f"{command.label}: {step[:50]}" if step else command.label
        return command.label

    def _menus(self) -> None:
        editor = self._editor
        for title, commands in self._commands.menus.items():
            if title == "Help":
                self._view_menu()
            if imgui.begin_menu(title):
                for command in commands:
                    label = f"{self._label(command)}###{command.label}"
                    is_enabled = bool(command.is_enabled())
                    if imgui.menu_item_simple(label, command.shortcut, False, is_enabled):
                        editor.later(command.run)
                    if command.ends_group:
                        imgui.separator()
                imgui.end_menu()

    def _view_menu(self) -> None:
        editor = self._editor
        if imgui.begin_menu("View"):
            for panel in editor.panels:
                if not panel.is_closable and imgui.menu_item_simple(panel.name):
                    editor.show(panel)
            imgui.separator()
            if imgui.menu_item_simple("Reset layout"):
                editor.later(self._reset_layout)
            imgui.end_menu()

    def _toolbar(self) -> None:
        commands, session = self._commands, self._editor.session
        unsaved = theme.WARNING if self._editor.documents.unsaved else theme.TEXT
        self._button(icons.ICON_FA_FLOPPY_DISK, commands.save, unsaved)
        self._button(icons.ICON_FA_ROTATE_LEFT, commands.undo)
        self._button(icons.ICON_FA_ROTATE_RIGHT, commands.redo)
        imgui.set_cursor_pos_x(round(imgui.get_window_width() - _PLAY_CONTROLS_WIDTH) // 2)
        corner = imgui.get_cursor_screen_pos()
        end = corner + ImVec2(_PLAY_CONTROLS_WIDTH + 3, imgui.get_frame_height() + 2)
        color = theme.packed("#1d3a2a" if session else theme.RAISED)
        imgui.get_window_draw_list().add_rect_filled(corner - ImVec2(3, 2), end, color, 6)
        play_icon = icons.ICON_FA_ARROWS_ROTATE if session else icons.ICON_FA_PLAY
        self._button(play_icon, commands.play, theme.GOOD)
        self._button(icons.ICON_FA_PAUSE, commands.pause, is_on=bool(session and session.is_paused))
        self._button(icons.ICON_FA_FORWARD_STEP, commands.step)
        self._button(icons.ICON_FA_STOP, commands.stop, theme.ERROR)
        imgui.set_cursor_pos_x(imgui.get_window_width() - 42)
        self._button(icons.ICON_FA_GEAR, commands.settings)

    def _button(
        self, icon: str, command: Command, color: str = theme.TEXT, is_on: bool = False
    ) -> None:
        name, is_enabled = self._label(command), bool(command.is_enabled())
        if widgets.icon_button(
            icon, name, command.shortcut, enabled=is_enabled, is_on=is_on, color=color
        ):
            self._editor.later(command.run)
        imgui.same_line(0, 2)

    def _status(self) -> None:
        editor, problems = self._editor, self._editor.service(ProjectProblems)
        files = {key.removesuffix(".layout") for key in editor.documents.unsaved}  # as Files shows
        errors, unsaved = problems.errors, len(files)
        warnings = len(problems.all) - errors
        notes = [
            (f"{unsaved} unsaved" if unsaved else "All saved", unsaved, theme.WARNING),
            (f"{icons.ICON_FA_CIRCLE_XMARK} {errors}", errors, theme.ERROR),
            (f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} {warnings}", warnings, theme.WARNING),
        ]
        start = imgui.get_window_width() - sum(imgui.calc_text_size(it[0]).x + 14 for it in notes)
        words, is_refusal, _ = editor.status
        line = f"{icons.ICON_FA_BAN}  " * is_refusal + words.partition("\n")[0]
        widgets.text(widgets.shortened(line, start - 30), theme.TEXT if is_refusal else theme.FAINT)
        widgets.tooltip(words)
        for note, count, color in notes:
            imgui.same_line(start)
            widgets.text(note, color if count else theme.FAINT)
            start += imgui.calc_text_size(note).x + 14


def _bar(name: str, side: imgui.Dir, height: int, color: str, draw: Callable[[], None]) -> None:
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 5 + (side == imgui.Dir.up)))
    imgui.push_style_color(imgui.Col_.window_bg, theme.rgba(color))
    viewport = imgui.get_main_viewport()
    is_shown = imgui.internal.begin_viewport_side_bar(
        name, viewport, side, height, widgets.NO_SCROLLING
    )
    imgui.pop_style_color()
    imgui.pop_style_var()
    if is_shown:
        draw()
    imgui.end()

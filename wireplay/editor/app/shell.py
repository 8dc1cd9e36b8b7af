"""The whole editor but for its window: one ImGui context, and a frame at a time."""

from __future__ import annotations

import time
from contextlib import suppress

from imgui_bundle import imgui

from wireplay.editing.scenes.change import SCENE_SUFFIXES
from wireplay.editor.app.bars import Bars
from wireplay.editor.app.commands import Commands
from wireplay.editor.app.dialogs import Dialogs
from wireplay.editor.app.docking import Docking, draw_safely
from wireplay.editor.app.exporting import Exporting
from wireplay.editor.app.recent import last_tabs, remember_project, remember_tabs
from wireplay.editor.debug.panels import install as install_debugger
from wireplay.editor.files.panel import FilesPanel
from wireplay.editor.graph.panels import install as install_graph_panels
from wireplay.editor.live.panels import install as install_live_game
from wireplay.editor.panels.find import FindPanel
from wireplay.editor.panels.game import GamePanel
from wireplay.editor.panels.messages import LogPanel, ProblemsPanel
from wireplay.editor.panels.text import TextPanel
from wireplay.editor.scene.panels import install as install_scene_panels
from wireplay.editor.settings.panel import SettingsPanel
from wireplay.editor.state.editor import TEXT, Editor
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.state.safety import Safety
from wireplay.editor.ui import theme
from wireplay.project.config import CONFIG_FILE
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_STATUS_SECONDS = 8


def create_context() -> imgui.internal.Context:
    context = imgui.create_context()
    imgui.set_current_context(context)
    io = imgui.get_io()
    io.set_ini_filename(None)
    io.config_flags |= imgui.ConfigFlags_.docking_enable
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
    io.config_windows_move_from_title_bar_only = True
    io.config_drag_click_to_input_text = True
    io.config_input_text_cursor_blink = False  # an idle editor draws no frames
    io.config_error_recovery_enable_debug_log = False
    theme.apply()
    return context


class Shell:
    """`key` is the file to open first, after the start scene."""

    def __init__(self, editor: Editor, key: str = "") -> None:
        self.editor = editor
        editor.tab_makers[TEXT] = TextPanel
        editor.tab_makers[CONFIG_FILE] = SettingsPanel
        install_scene_panels(editor)
        install_graph_panels(editor)
        files, self._game = FilesPanel(editor), GamePanel(editor)
        for panel in (
            files,
            self._game,
            ProblemsPanel(editor),
            LogPanel(editor),
            FindPanel(editor),
        ):
            editor.add(panel)
        install_debugger(editor, self._game)
        install_live_game(editor)
        self._safety = Safety(editor)
        self._docking = Docking(editor, self._safety.close_tab)
        self._commands = Commands(editor, self._safety, files, self._game)
        self._bars = Bars(editor, self._commands, self._docking.reset)
        self._dialogs = Dialogs(editor)
        self._has_backlog = False
        self._open_first(key)
        self._remember()

    @property
    def has_quit(self) -> bool:
        return self._safety.may_quit

    @property
    def goes_to_start(self) -> bool:
        return self._safety.goes_to_start

    @property
    def title(self) -> str:
        return f"{'*' * bool(self.editor.documents.unsaved)}{self._game_title} - Wireplay"

    @property
    def _game_title(self) -> str:
        try:
            return self.editor.project.title
        except GraphError:
            return self.editor.project.root.name

    def take_frame_request(self) -> bool:
        was_awake, self.editor.is_awake = self.editor.is_awake, False
        return was_awake

    def ask_to_quit(self) -> None:
        self._safety.ask_to_quit()

    def poll(self) -> None:
        """What must go on while no frames are drawn."""
        editor = self.editor
        with editor.attempt():
            self._safety.poll()
        if not imgui.is_any_mouse_down():
            editor.service(ProjectProblems).check_when_quiet()
        if editor.status.text and time.monotonic() - editor.status.since > _STATUS_SECONDS:
            editor.say("")

    def frame(self, seconds: float) -> None:
        editor = self.editor
        editor.run_waiting()
        self._drop_missing_files()
        for panel in list(editor.panels):
            with editor.attempt():
                panel.update()
        # ImGui takes one click a frame. Slow frames must not pull a double click apart.
        imgui.get_io().delta_time = 1 / 60 if self._has_backlog else max(seconds, 1e-4)
        imgui.new_frame()
        self._has_backlog = bool(imgui.get_current_context().input_events_queue)
        if any(map(imgui.is_mouse_clicked, range(3))):
            editor.documents.end_gesture()
        if not editor.questions:
            self._commands.take_shortcuts()
        editor.is_typing_in_document = False
        for part in (self._bars, self._docking, self._dialogs):
            draw_safely(editor, part.draw)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
        imgui.render()
        with editor.attempt():
            self._game.run(seconds)

    def close(self) -> None:
        self._safety.close()
        self.editor.service(Exporting).close()
        self._remember()
        if self.editor.project.files.is_project:
            remember_tabs(self.editor.project.root, [tab.key for tab in self.editor.tabs])
        for panel in self.editor.panels:
            with self.editor.attempt():
                panel.close()
        self.editor.project.modules.close()

    def _remember(self) -> None:
        if self.editor.project.files.is_project:
            remember_project(self.editor.project.root, self._game_title)

    def _open_first(self, key: str) -> None:
        editor, keys = self.editor, [key] if key else []
        if editor.project.files.is_project:
            for each in last_tabs(editor.project.root):
                with editor.attempt(), suppress(Refusal):
                    editor.open(each, as_text=each.endswith(SCENE_SUFFIXES))
            try:
                keys.insert(0, editor.project.start_scene())
            except GraphError:
                keys.insert(0, CONFIG_FILE)
        for each in keys:
            with editor.attempt():
                editor.open(each)

    def _drop_missing_files(self) -> None:
        """They were deleted, or making them was undone."""
        editor = self.editor
        for tab in editor.tabs:
            if not editor.documents.exists(tab.key):
                editor.remove(tab)
        if editor.scene_key and not editor.documents.exists(editor.scene_key):
            editor.scene_key = ""
        if not editor.scene_key and editor.project.files.is_project:
            with suppress(GraphError):
                start = editor.project.start_scene()
                editor.scene_key = start if start.endswith(".scene") else ""

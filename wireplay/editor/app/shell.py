"""The whole editor but for its window: one ImGui context, and a frame at a time."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

from imgui_bundle import imgui

from wireplay.editor.app.docking import Docking
from wireplay.editor.panels.text import TextPanel
from wireplay.editor.state.editor import TEXT, Editor
from wireplay.editor.ui import theme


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
    def __init__(self, editor: Editor, key: str = "") -> None:
        self.editor = editor
        self.has_quit = False
        self.title = "Wireplay"
        editor.tab_makers[TEXT] = TextPanel
        for part in ("scene", "graph"):
            name = f"wireplay.editor.{part}"
            if find_spec(name) and find_spec(f"{name}.panels"):
                import_module(f"{name}.panels").install(editor)
        self._docking = Docking(editor, editor.remove)
        with editor.attempt():
            editor.open(key or editor.project.start_scene())

    def look_around(self) -> None:
        pass

    def frame(self, seconds: float) -> None:
        editor = self.editor
        editor.run_waiting()
        for panel in list(editor.panels):
            with editor.attempt():
                panel.update()
        imgui.get_io().delta_time = max(seconds, 1e-4)
        imgui.new_frame()
        if imgui.is_any_mouse_down() and any(map(imgui.is_mouse_clicked, range(3))):
            editor.documents.end_gesture()
        self._docking.draw()
        imgui.render()

    def close(self) -> None:
        for panel in self.editor.panels:
            with self.editor.attempt():
                panel.close()

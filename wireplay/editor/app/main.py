"""The editor in its window."""

from __future__ import annotations

import gc
import time
from contextlib import ExitStack, closing

from imgui_bundle import imgui

from wireplay.editor.app.shell import Shell, create_context
from wireplay.editor.app.start import StartScreen
from wireplay.editor.art.importer import Importer
from wireplay.editor.backend.screen import Screen
from wireplay.editor.state.editor import Editor, Hardware
from wireplay.project.project import Project
from wireplay_engine.platform.audio import AudioOutput
from wireplay_engine.platform.devices import Devices
from wireplay_engine.platform.renderer import Renderer
from wireplay_engine.platform.window import Window

_OPENING_SIZE = (1600, 900)
_SECONDS_AWAKE = 0.8  # after the last event, for tooltips and fades
_FRAMES_AWAKE = 4  # however slow they are: ImGui takes a few to lay new things out
_NAP_SECONDS = 0.1


def tune_garbage_collector() -> None:
    """Each edit makes a new picture or parse tree, which the collector need not walk often."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 3)


def edit(project: Project | None, key: str = "") -> None:
    """Until the user quits. With no project it begins at the start screen. Raises DisplayError."""
    with ExitStack() as owned:
        owned.callback(imgui.destroy_context, create_context())
        window = owned.enter_context(Window("Wireplay", _OPENING_SIZE))
        window.takes_f11 = False  # it steps into a call
        screen = Screen(window)
        devices = Devices(window)
        while project := project or _choose_project(screen):
            with Renderer() as renderer, closing(AudioOutput()) as audio:
                editor = Editor(project, Hardware(renderer, audio, devices, screen.to_screen))
                with closing(Shell(editor, key)) as shell:
                    screen.events.on_drop = editor.service(Importer).drop
                    _loop(shell, screen)
                screen.events.on_drop = None
            if not shell.goes_to_start:
                return
            project, key = None, ""


def _choose_project(screen: Screen) -> Project | None:
    with closing(StartScreen(has_window=True)) as start:
        _loop(start, screen)
    return Project.find(start.chosen)[0] if start.chosen else None


def _loop(shell: Shell | StartScreen, screen: Screen) -> None:
    screen.events.happened = True
    last_frame = awake_until = time.perf_counter()
    frames_owed = 0
    while not shell.has_quit:
        if screen.take_close_request():
            shell.ask_to_quit()
        shell.poll()
        now = time.perf_counter()
        has_input = imgui.is_any_mouse_down() or imgui.get_current_context().input_events_queue
        if shell.take_frame_request() or screen.events.happened or has_input:
            screen.events.happened = False
            awake_until, frames_owed = now + _SECONDS_AWAKE, _FRAMES_AWAKE
        if now > awake_until and not frames_owed:
            screen.wait(_NAP_SECONDS)
            continue
        screen.begin()
        shell.frame(now - last_frame)
        screen.end(shell.title)
        last_frame, frames_owed = now, max(0, frames_owed - 1)

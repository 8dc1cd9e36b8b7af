"""The editor in a real window, driven as in the tests, for the manual's pictures."""

from contextlib import ExitStack, closing, contextmanager

import pytest
from PIL import Image

from support.editor import Driver, StartDriver, _watch_widgets, imgui
from wireplay.editor.app.shell import Shell, create_context
from wireplay.editor.app.start import StartScreen
from wireplay.editor.backend.screen import Screen
from wireplay.editor.state.editor import Editor, Hardware
from wireplay.project.project import Project
from wireplay_engine.platform.audio import AudioOutput
from wireplay_engine.platform.devices import Devices
from wireplay_engine.platform.renderer import Renderer
from wireplay_engine.platform.window import Window, read_pixels


@contextmanager
def _window(data_folder, size):
    with ExitStack() as owned:
        patch = owned.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("WIREPLAY_DATA_DIR", str(data_folder))
        _watch_widgets(patch, marks := {})
        owned.callback(imgui.destroy_context, create_context())
        window = owned.enter_context(Window("Wireplay", size, limit_fps=False))
        yield window, Screen(window), marks


def _screenshot(ui, screen, size):
    for _ in range(2):
        ui.frames()
        screen._painter.paint(imgui.get_draw_data(), size)
    return Image.fromarray(read_pixels(*size))


@contextmanager
def editor_window(folder, size):
    """A driver, and a function that gives a picture of the window. Only that draws the scene."""
    with _window(folder.with_name("data"), size) as (window, screen, marks), Renderer() as renderer:
        draw, renderer.draw = renderer.draw, lambda *arguments, **options: None
        hardware = Hardware(renderer, AudioOutput(), Devices(window), screen.to_screen)

        def screenshot():
            skip, renderer.draw = renderer.draw, draw
            picture = _screenshot(ui, screen, size)
            renderer.draw = skip
            return picture

        with closing(Shell(Editor(Project(folder), hardware))) as shell:
            ui = Driver(shell, marks)
            ui.settle()
            yield ui, screenshot


@contextmanager
def start_window(data_folder, size):
    """The same for the start screen."""
    with _window(data_folder, size) as (_, screen, marks), closing(StartScreen(True)) as start:
        ui = StartDriver(start, marks)
        ui.settle()
        yield ui, lambda: _screenshot(ui, screen, size)

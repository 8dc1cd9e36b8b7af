import os
import subprocess
import sys
import time

import pytest
import raylib as rl
from PIL import Image

from support.display import focus_window, xdotool
from support.display import screen as screen
from support.projects import write_project
from wireplay.project.project import Project
from wireplay_engine.input.service import Input
from wireplay_engine.platform.loop import LONGEST_FRAME, play
from wireplay_engine.platform.window import Window, display_available
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Color


@pytest.fixture
def window(screen):
    with Window("Window under test", limit_fps=False) as window:
        yield window


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_a_quiet_answer_and_a_clear_error():
    code = "from wireplay_engine.platform.window import *; print(display_available())\n"
    code += "try: Window().__enter__()\nexcept DisplayError as error: print(error)"
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert (run.stdout, run.stderr) == (b"False\nthere is no display to open a window on\n", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="only an X server resets")
def test_the_x_server_keeps_a_client_while_the_window_opens(screen, monkeypatch):
    init_window, monitors = rl.InitWindow, []

    def note_and_open(*arguments):
        monitors.append(rl.glfwGetPrimaryMonitor())
        init_window(*arguments)

    monkeypatch.setattr(rl, "InitWindow", note_and_open)
    with Window():
        assert monitors[0] != rl.ffi.NULL


def test_a_resized_window_is_letterboxed(window, tmp_path):
    scene = Scene()
    scene.services[View].background = Color(0, 0, 1)
    xdotool("windowsize", "--sync", focus_window("Window under test"), 1000, 300)
    assert play(scene, window, 3, tmp_path / "shot.png") == 3
    with Image.open(tmp_path / "shot.png") as shot:
        assert (shot.size, shot.getbbox()) == ((1000, 300), (300, 0, 700, 300))
    assert window.to_logical(400, 150) == (200, 300)


@pytest.mark.parametrize(
    ("change", "drawn"),
    [('if time.frame == 3 { load_scene("next.scene") }', [0, 0, 9, 9]), ("reload_scene()", [0, 0])],
)
def test_a_new_scene_is_not_shown_before_it_starts(window, tmp_path, change, drawn):
    """Unless every frame loads one."""
    files = {
        "main.scene": 'object A { Script { graph = "a.graph" } }',
        "next.scene": 'object A { Script { graph = "b.graph" } }',
        "a.graph": f"on update {{ {change} }}",
        "b.graph": "on start { self.position.x = 9 }",
    }
    project = Project(write_project(tmp_path, files))
    project.load(scene := project.new_scene(), "main.scene")
    seen = []
    scene.services[View].painters.append(lambda _: seen.append(scene.find("A").position.x))
    assert play(scene, window, 5) == 5
    assert seen == drawn


def test_escape_does_not_close_and_keys_toggle_fullscreen(window):
    scene = Scene()
    focus_window("Window under test")
    for key, fullscreen in (("Escape", False), ("F11", True), ("alt+Return", False)):
        xdotool("key", key)
        assert play(scene, window, 4) == 4
        assert scene.services[View].fullscreen == fullscreen
        assert window.pixels().shape[:2] == ((800, 1280) if fullscreen else (600, 800))


def test_f12_is_the_games_and_writes_no_file(screen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene, presses = Scene(), []

    def tick(scene, seconds):
        if not scene.time.frame:
            xdotool("key", "F12")
        scene.tick(seconds)
        presses.append(scene.services[Input].pressed("f12"))

    with Window("Window under test", limit_fps=False) as window:
        focus_window("Window under test")
        play(scene, window, 6, tick=tick)
    assert sum(presses) == 1 and not list(tmp_path.iterdir())


def test_glfw_is_told_to_keep_the_current_folder_before_it_starts(screen, monkeypatch):
    """Only on macOS does the hint have an effect."""
    calls = []
    monkeypatch.setattr(rl, "glfwInitHint", lambda *hint: calls.append(hint))
    monkeypatch.setattr(rl, "glfwInit", lambda: calls.append("start"))
    display_available()
    assert calls[-2:] == [(0x51001, 0), "start"]


def test_the_loop_clamps_stalls_changes_scene_and_quits(window):
    first, second, ticks = Scene(), Scene(), []

    def tick(scene, seconds):
        ticks.append((scene, seconds))
        time.sleep(LONGEST_FRAME * 1.1)
        scene.services[View].quit_requested = scene is second

    assert play(first, window, before_frame=lambda: second if ticks else None, tick=tick) == 2
    assert ticks == [(first, 1 / 60), (second, LONGEST_FRAME)]
    assert second.services[View].tick_milliseconds > 0

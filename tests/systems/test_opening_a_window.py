"""A game's window and the editor's open whole on the monitor, or say why they cannot."""

import gc
import json
import os
import subprocess
import sys

import pytest
import raylib as rl
from PIL import Image

from support.commands import wireplay as wireplay
from support.display import virtual_display
from support.projects import write_files, write_project
from wireplay.cli import player
from wireplay_engine.platform.window import Window, framebuffer_size, read_pixels

GAME = {
    "main.scene": 'scene { background = color("#0000ff") }\n'
    'object A { position = vec2(400, 300); Shape { color = color("#ff0000") } }'
}


@pytest.fixture(scope="module", autouse=True)
def display():
    with virtual_display():
        yield


def integers(getter, subject, count):
    values = rl.ffi.new("int[]", count)
    getter(subject, *(values + index for index in range(count)))
    return list(values)


def margins():
    """From each edge of the open window's frame to that of the monitor's free area."""
    window = rl.glfwGetCurrentContext()
    x, y = integers(rl.glfwGetWindowPos, window, 2)
    width, height = integers(rl.glfwGetWindowSize, window, 2)
    left, top, right, bottom = integers(rl.glfwGetWindowFrameSize, window, 4)
    area = integers(rl.glfwGetMonitorWorkarea, rl.glfwGetPrimaryMonitor(), 4)
    x, y = x - area[0], y - area[1]
    return x - left, y - top, area[2] - x - width - right, area[3] - y - height - bottom


def test_a_game_is_drawn_and_its_screenshot_lands_in_the_current_folder(wireplay, tmp_path):
    write_project(tmp_path / "game", GAME)
    status, _, errors = wireplay("run", "game", "--frames", "3", "--screenshot", "shot.png")
    assert (status, errors) == (0, "")
    with Image.open(tmp_path / "shot.png") as shot:
        middle, corner = (shot.width // 2, shot.height // 2), (9, 9)
        assert (shot.getpixel(middle), shot.getpixel(corner)) == ((255, 0, 0), (0, 0, 255))


@pytest.mark.parametrize("size", [(160, 90), (1280, 720), (1920, 1080), (600, 3000)])
def test_a_window_of_any_size_opens_on_the_monitor_in_its_shape(size):
    with Window("Size", size, limit_fps=False) as window:
        window.begin_frame()
        window.end_frame()
        width, height = framebuffer_size()
        assert min(margins()) >= 0
    assert width / height == pytest.approx(size[0] / size[1], rel=0.01)


def test_the_editor_opens_on_the_monitor(wireplay, tmp_path, monkeypatch):
    pytest.importorskip("imgui_bundle")
    from wireplay.editor.app.shell import Shell

    frames, end_frame = [], Window.end_frame

    def look(window):
        frames.append((margins(), read_pixels(*framebuffer_size())))
        end_frame(window)

    monkeypatch.setattr(Window, "end_frame", look)
    monkeypatch.setattr(Shell, "poll", lambda shell: len(frames) == 4 and shell.ask_to_quit())
    monkeypatch.setattr(gc, "set_threshold", lambda *limits: None)
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path / "data"))
    status, _, errors = wireplay("edit", str(write_project(tmp_path / "game", GAME)))
    assert (status, errors) == (0, "")
    room, pixels = frames[3]
    assert min(room) >= 0
    assert (pixels == (255, 0, 0)).all(axis=2).any(), "the scene is shown"
    assert len(Image.fromarray(pixels[:24, :200]).getcolors(1 << 24)) > 20, "so are the menus"


def with_an_old_opengl(*arguments):
    if sys.platform != "linux":
        pytest.skip("only on Linux can a test choose the driver")
    return subprocess.run(
        [sys.executable, "-m", "wireplay", *arguments],
        env=os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"},
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("command", ["run", "edit", "join"])
def test_an_old_opengl_is_named_as_the_cause(tmp_path, command):
    if command == "edit":
        pytest.importorskip("imgui_bundle")
    done = with_an_old_opengl(command, write_project(tmp_path, {}))
    assert done.returncode == 1 and "driver lacks OpenGL 3.3" in done.stderr
    assert "display" not in done.stderr


def test_counted_frames_and_replays_go_on_with_an_old_opengl(tmp_path):
    game, recording = write_project(tmp_path, {}), tmp_path / "a.replay"
    for arguments in (("run", game, "--frames", "3", "--record", recording), ("replay", recording)):
        done = with_an_old_opengl(*arguments)
        assert done.returncode == 0 and "driver lacks OpenGL 3.3" in done.stderr
        assert "3 frames" in done.stderr and "display" not in done.stderr


@pytest.mark.skipif(sys.platform == "darwin", reason="there a game has a terminal")
@pytest.mark.parametrize(
    ("scene", "cause"), [("", "lacks OpenGL 3.3"), ("object {", "main.scene:1")]
)
def test_an_export_that_cannot_start_shows_a_box(tmp_path, monkeypatch, capsys, scene, cause):
    start = {"folder": "a", "key": "main.scene", "is_project": True, "title": "A", "about": "A"}
    write_files(tmp_path, {"start.json": json.dumps(start)})
    write_project(tmp_path / "game" / "a", {"main.scene": scene})
    boxes = []
    if not scene:
        monkeypatch.setattr(rl, "InitWindow", lambda *_: None)
    if sys.platform == "win32":
        monkeypatch.setattr("ctypes.windll.user32.MessageBoxW", lambda *it: boxes.append(it[1]))
    else:
        monkeypatch.setattr("shutil.which", lambda name: name == "zenity")
        monkeypatch.setattr("subprocess.run", lambda command, **_: boxes.append(command[-1]))
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    monkeypatch.setattr(sys, "argv", ["game"])
    with pytest.raises(SystemExit, match="1"):
        player.main()
    assert cause in capsys.readouterr().err
    assert len(boxes) == 1 and cause in boxes[0]

"""Files from outside, as GLFW reports their drop on the editor's window."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.display import screen as screen
from support.projects import png, write_project

pytest.importorskip("imgui_bundle")

PROGRAM = """
import os, sys
from raylib import ffi, rl
from wireplay.cli import main
from wireplay.editor.app.shell import Shell

frames, draw = [], Shell.frame

def frame(shell, seconds):
    draw(shell, seconds)
    frames.append(seconds)
    shell.editor.wake()
    if len(frames) == 1:
        window, path = rl.glfwGetCurrentContext(), ffi.new("char[]", os.fsencode(sys.argv[2]))
        installed = rl.glfwSetDropCallback(window, ffi.NULL)
        installed(window, 1, ffi.new("char *[]", [path]))
    elif len(frames) == 8:
        shell.editor.documents.save()  # under the pointer, it may have become an object too
        shell.ask_to_quit()

Shell.frame = frame
main(["edit", sys.argv[1]])
"""


@pytest.mark.slow
def test_a_file_dropped_on_the_window_is_imported(screen, tmp_path, monkeypatch):
    game, picture = write_project(tmp_path / "game", {}), tmp_path / "héro.png"
    picture.write_bytes(png())
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path / "data"))
    subprocess.run([sys.executable, "-c", PROGRAM, game, picture], check=True, timeout=120)
    assert Path(game, "art/héro.png").read_bytes() == png()

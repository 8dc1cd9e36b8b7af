import subprocess
import sys

import pytest

from support.display import virtual_display, wait_until
from support.projects import run_wireplay, write_files, write_project
from support.recordings import WALKER_FILES


def test_a_saved_graph_takes_effect_under_run(tmp_path):
    def has_quit():
        write_files(tmp_path, {"walker.graph": 'on update { log("new"); quit_game() }'})
        try:
            return game.wait(0.3) == 0
        except subprocess.TimeoutExpired:
            return False

    write_project(tmp_path, WALKER_FILES)
    command = [sys.executable, "-u", "-m", "wireplay", "run", tmp_path, "--no-saves"]
    with virtual_display(), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as game:
        try:
            game.stdout.readline()
            wait_until(has_quit)
        finally:
            game.kill()
        assert game.stdout.read() == "new\n"


@pytest.mark.slow
def test_a_play_in_a_window_replays_with_one_and_without(tmp_path):
    def in_a_window(*arguments):
        command = [sys.executable, "-m", "wireplay", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)

    path = write_project(tmp_path, WALKER_FILES) / "a.replay"
    with virtual_display():
        played = in_a_window("run", tmp_path, "--no-saves", "--frames", "55", "--record", path)
        shown = in_a_window("replay", path)
    assert shown.stdout == played.stdout == run_wireplay("replay", path, "--headless").stdout != ""
    assert "55 frames, the same" in shown.stderr

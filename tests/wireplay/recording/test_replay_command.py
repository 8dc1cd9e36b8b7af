import shutil
import subprocess
import sys
import time

import pytest

from support.projects import environment, run_wireplay, write_files, write_project
from support.recordings import WALKER, WALKER_FILES, record
from wireplay.cli import main
from wireplay.recording.file import RecordingError, read
from wireplay.testing import Game


@pytest.fixture
def folder(tmp_path):
    return write_project(tmp_path / "game", WALKER_FILES)


@pytest.fixture
def wireplay(capsys):
    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return ending.value.code, *capsys.readouterr()

    return call


def changed_at(step, statement):
    return WALKER.replace("steps += 1", f"steps += 1\n    if steps == {step} {{ {statement} }}")


def test_a_replay_has_the_saved_data_of_its_run_and_leaves_the_real_data_alone(folder, tmp_path):
    path, data = tmp_path / "a.replay", {"WIREPLAY_DATA_DIR": str(tmp_path / "data")}
    options = "--headless", "--frames", 60, "--saves"
    run_wireplay("run", folder, *options, **data)
    played = run_wireplay("run", folder, *options, "--record", path, **data)
    (save,) = (tmp_path / "data").rglob("save.json")
    before = save.read_bytes(), save.stat().st_mtime_ns
    replayed = run_wireplay("replay", path, "--headless", **data)
    assert played.stdout.startswith("1 ") and replayed.stdout == played.stdout
    assert replayed.returncode == 0
    assert (save.read_bytes(), save.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    "statement", ["self.position.y += 1", 'self.name = "Other"', "best = 5", 'self.add_tag("x")']
)
def test_the_first_frame_that_differs_is_named(folder, tmp_path, wireplay, statement):
    record(folder, path := tmp_path / "a.replay", 60)
    assert wireplay("replay", path, "--headless")[0] == 0
    write_files(folder, {"walker.graph": changed_at(37, statement)})
    status, _, said = wireplay("replay", path, "--headless")
    assert status == 1 and "the first frame that differs is frame 37" in said


def test_a_huge_game_is_hashed_less_often_and_gets_a_range(folder, tmp_path, wireplay):
    spawning = 'on awake { for i in range(0, 3000) { spawn("dot.prefab") } }\n'
    write_files(folder, {"walker.graph": WALKER + spawning, "dot.prefab": "object Dot {}"})
    record(folder, path := tmp_path / "a.replay", 10)
    write_files(folder, {"walker.graph": changed_at(6, "best = 5") + spawning})
    assert "between 5 and 8" in wireplay("replay", path, "--headless")[2]
    write_files(folder, {"walker.graph": changed_at(10, "best = 5") + spawning})
    assert "between 9 and 10" in wireplay("replay", path, "--headless")[2]


def test_a_killed_game_leaves_a_recording_that_replays(folder, tmp_path, wireplay):
    def length():
        try:
            return read(path).length
        except RecordingError:
            return 0

    path, deadline = tmp_path / "a.replay", time.monotonic() + 60
    command = [sys.executable, "-m", "wireplay", "run", folder, "--headless", "--record", path]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as game:
        while not length() and time.monotonic() < deadline:
            time.sleep(0.1)
        game.kill()
    status, _, said = wireplay("replay", path, "--headless")
    assert status == 0 and f"cut short after frame {length()}" in said and "the same" in said


def test_a_recording_cannot_choose_python_to_run(folder, tmp_path, wireplay, monkeypatch):
    record(folder, path := tmp_path / "a.replay", 5)
    write_files(folder, {"game.toml": 'modules = ["own.py"]', "own.py": 'print("ran")'})
    status, printed, said = wireplay("replay", path, "--headless")
    assert (status, printed) == (1, "") and "--game" in said
    assert wireplay("replay", path, "--headless", "--game", folder)[:2] == (0, "ran\n")
    monkeypatch.chdir(folder)
    assert wireplay("replay", path, "--headless")[:2] == (0, "ran\n")


def test_a_game_is_found_after_a_move_or_asked_for(folder, tmp_path, wireplay):
    record(folder, folder / "a.replay", 5)
    moved = folder.rename(tmp_path / "moved")
    assert wireplay("replay", moved / "a.replay", "--headless")[0] == 0
    alone = shutil.copy(moved / "a.replay", tmp_path)
    assert "cannot find its game" in wireplay("replay", alone, "--headless")[2]


def test_a_lone_graph_is_recorded_but_never_over_another_kind_of_file(tmp_path, wireplay):
    graph = write_files(tmp_path, {"walker.graph": WALKER}) / "walker.graph"
    run = "run", graph, "--headless", "--frames", 55, "--record"
    assert "not a recording" in run_wireplay(*run, graph).stderr and graph.read_text() == WALKER
    played = run_wireplay(*run, tmp_path / "a.replay")
    assert wireplay("replay", tmp_path / "a.replay", "--headless")[:2] == (0, played.stdout)


def test_a_recording_is_the_input_of_a_gameplay_test(folder):
    record(folder, folder / "bug.replay", 60, saves={"best": 4})
    game = Game(folder)
    game.replay("bug.replay", exact=True)
    assert (game.graph("Walker").steps, game.saves.get("best")) == (60, 5)
    game.replay("bug.replay", frames=20)
    assert game.graph("Walker").steps == 20
    game = Game(write_files(folder, {"walker.graph": changed_at(9, "best = 100")}))
    game.replay("bug.replay")
    assert game.saves.get("best") == 101
    with pytest.raises(AssertionError, match="frame 9"):
        game.replay("bug.replay", exact=True)

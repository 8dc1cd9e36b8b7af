"""The program of an exported game, run from source. `tests/shipping/` runs the real one."""

import json
import sys
from unittest.mock import Mock

import pytest

from support.projects import write_files, write_project
from wireplay.cli import crashes, player
from wireplay.project.project import Project
from wireplay.recording.black_box import BlackBox
from wireplay.recording.file import read
from wireplay.recording.replayer import Replayer
from wireplay_engine.saves.file import data_folder
from wireplay_nodes.spawning.spawners import Spawners

GAME = {
    "main.scene": 'object A { Script { graph = "a.graph" } }',
    "a.graph": "on update { self.position.x += random() }",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    start = {"folder": "a", "key": "", "is_project": True, "title": "A", "about": "A 1.0"}
    write_files(tmp_path, {"start.json": json.dumps(start)})
    write_project(tmp_path / "game" / "a", GAME)
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    monkeypatch.setattr(crashes, "_start_watcher", lambda *_: None)
    monkeypatch.setattr(crashes, "faulthandler", Mock())  # or pytest would lose its own
    monkeypatch.setattr(player, "gc", Mock())

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["game", *arguments])
        with pytest.raises(SystemExit) as ending:
            player.main()
        return ending.value.code

    return run


def test_a_malformed_address_is_no_crash(run, capsys):
    assert run("--join", "a:b:c", "--frames", "1") == 1
    said = capsys.readouterr().err
    assert "a:b:c" in said and "crashed" not in said and "Traceback" not in said
    assert list((data_folder("A") / "crashes").iterdir()) == []


def test_with_no_window_an_exception_is_printed_and_goes_no_further(run, monkeypatch, capsys):
    assert run("--headless", "--frames", "2") == 0
    monkeypatch.setattr(player, "play_headless", Mock(side_effect=ImportError("no such library")))
    assert run("--headless", "--frames", "2") == 1
    assert "ImportError: no such library" in capsys.readouterr().err


def test_the_black_box_replays_as_it_played(tmp_path):
    project = Project(write_project(tmp_path, GAME))
    played = project.new_scene(headless=True, seed=7)
    box = BlackBox(tmp_path / "crash.replay", project, played, "")
    for _ in range(5):
        box.tick(played, 1 / 60)
    box.close()
    recording = read(tmp_path / "crash.replay")
    project.load(scene := recording.header.start.new_scene(project), "main.scene")
    replayer = Replayer(recording, scene)
    while replayer.step():
        pass
    assert scene.find("A").position == played.find("A").position != (0, 0)
    assert not scene.services[Spawners]._is_forbidden

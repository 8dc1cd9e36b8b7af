"""What the second release added to stored files must go on opening. Never edit its fixtures."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from support.projects import run_wireplay, write_files
from wireplay import Color, Rect, SavedGames, Vec2, View
from wireplay.editor.app import recent
from wireplay.exporting.destination import replaceable
from wireplay.project.files import EXPORT_RECEIPT
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game
from wireplay_graphs.text.printer import print_model

FIXTURES = Path(__file__).parents[1] / "fixtures" / "second-release"
GAME = FIXTURES / "additions"


def test_the_project_is_clean_and_prints_as_it_was_written():
    project = Project(GAME)
    assert not Inspection(project).check().problems
    assert (project.config.version, project.config.icon) == ("2.0-beta", "icon.png")
    assert project.config.fonts == ["letters.fnt"]
    for key in project.files.keys((".graph",)):
        assert print_model(project.files.model(key)).split() == project.files.text(key).split()


@pytest.mark.parametrize("tier", ["python", "native"])
def test_tables_trees_grids_bits_and_curves(tier):
    game = Game(GAME, tier=tier)
    game.step()
    assert game.log == [
        "bat 1.5 Flier (3.0, 4.0) small+dark",
        "rat 12.0 Walker (1.0, 1.0) ",
        "[(0.0, 0.0), (1.0, 1.0)]",
        "4 10 1.0 0.5",
    ]


def test_the_scene_with_its_painted_map_and_its_theme():
    game = Game(GAME)
    cave, light = game.component("Cave", "TileMap"), game.component("Hero", "Light")
    assert [cave.tile_at(Vec2(column, 1)) for column in range(3)] == [1, 0, 2]
    assert [cave.is_solid_at(Vec2(column, 1)) for column in range(3)] == [True, False, True]
    assert (light.kind, light.angle, light.blocked_by) == ("cone", 40, ["default"])
    assert game.scene.services[View].ambient == Color(1, 0, 0, 1)
    tint, above = game.graph("Hero", "tint.graph"), game.component("Above", "Camera")
    assert (tint.amount, tint.mask) == (0.25, "camera:map")
    assert (above.image_name, above.image_size, above.hidden_layers) == ("map", (16, 12), [9])
    assert game.component("Left", "Camera").viewport == Rect(0, 0, 0.5, 1)
    assert game.component("Hero", "Animator").events == {"dig": {1: "thud"}}
    button = game.component("Play", "Button")
    assert (button.text, button.text_size) == ("Play", 8)


def test_a_players_bindings_and_saved_game(tmp_path, caplog):
    shutil.copy(FIXTURES / "player" / "save.json", tmp_path)
    game = Game(GAME)
    game.saves.open(tmp_path)
    game.scene.services[SavedGames].load("one")
    game.tap("z")
    assert (game.graph("Hero", "tint.graph").amount, game.log[-1]) == (0.75, "6 gems")
    assert game.graph("Hero", "hero.graph").punch.at(1) == 0.5
    game.close()
    assert caplog.text == ""


def test_a_crash_recording_has_no_hashes_and_no_end():
    game = Game(GAME)
    game.replay(FIXTURES / "player" / "crash.replay", exact=True)
    assert (game.scene.time.ticks, game.log[-2:]) == (9, ["5 Steine", "6 Steine"])


def test_replaying_it_with_another_version_warns(tmp_path):
    config = shutil.copytree(GAME, tmp_path / "game") / "game.toml"
    config.write_text(config.read_text().replace("2.0-beta", "2.1"))
    recording = FIXTURES / "player" / "crash.replay"
    done = run_wireplay("replay", recording, "--headless", "--game", config.parent)
    assert done.returncode == 0 and done.stderr.count("warning") == 1
    assert "version 2.0-beta of the game" in done.stderr


def test_the_editor_remembers_its_projects_and_tabs(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    monkeypatch.chdir(FIXTURES.parents[2])
    tabs = f"tabs/{hashlib.sha256(os.fsencode(GAME)).hexdigest()[:16]}.json"
    files = {"projects.json": "projects.json", tabs: "tabs.json"}
    stored = {key: (FIXTURES / "editor" / name).read_bytes() for key, name in files.items()}
    write_files(tmp_path / "Wireplay Editor", stored)
    assert [(it.folder.resolve(), it.title) for it in recent.recent_projects()] == [
        (GAME.resolve(), "Additions")
    ]
    assert recent.last_tabs(GAME) == ["main.scene", "hero.graph"]


def test_an_export_can_be_replaced(tmp_path):
    receipt = (FIXTURES / "editor" / "receipt.json").read_bytes()
    write_files(tmp_path, {EXPORT_RECEIPT: receipt, "Additions": "", "notes.txt": ""})
    assert replaceable(tmp_path) == ["Additions"]

"""Files of format 1 must open whole in every later version. Never edit those in tests/fixtures."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from support.pictures import titled, unit_of
from support.projects import write_files
from wireplay import Color, Physics, SavedGames, Saves, Scene, Vec2, View
from wireplay.drawing.shapes import measure
from wireplay.editor.documents.journal import Journal
from wireplay.editor.documents.store import Documents
from wireplay.project.config import Config
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game
from wireplay_graphs.picture.arrangement import load_arrangement
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.text.printer import print_model

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures" / "format-1"
LOG = r"""Boss says hello
3.0 Hard 5 0.5 50 2.0 0.25 {"b": [1, 2]}
{braces} "quotes" \ true 1255
2 2 2
10
-5
(1.0, 2.0)
(0.25, 10.0)
1
three
ready
Boss
7
first
(8.0, -2.5)
leaving Busy
false
"""


@pytest.fixture
def project():
    return Project(FIXTURES / "game")


def test_game_toml(project):
    actions = {"dash": ["left_shift", "pad_b"], "use": "e"}
    assert project.config == Config(
        format=1,
        title="Format One",
        fixed_rate=30,
        loop_limit=50_000,
        modules=["parts.py"],
        size=[320, 200],
        pixel_art=True,
        fullscreen=True,
        resizable=False,
        input=actions,
    )


@pytest.mark.parametrize("tier", ["python", "native"])
def test_the_graphs_do_what_they_did(project, tier, capsys):
    assert all(each.is_warning for each in Inspection(project).check().problems)
    project.load(scene := project.new_scene(headless=True, strict=True, tier=tier))
    for _ in range(6):
        scene.tick(1 / 60)
    assert capsys.readouterr().out == LOG


def test_printing_the_graphs_loses_no_word(project):
    for key in project.files.keys((".graph",)):
        model = project.files.model(key)
        assert print_model(model).split() == project.files.text(key).replace(";", "").split()


def test_the_scene_and_its_prefab(project):
    project.load(scene := project.new_scene(headless=True, strict=True))
    boss, hero, physics = scene.find("Boss"), scene.find("Hero"), scene.services[Physics]
    assert scene.services[View].background == Color(1, 0, 0, 1)
    assert (physics.gravity, physics.show_colliders) == (Vec2(0, 9), True)
    children = [(each.name, each.active, each.position.x) for each in boss.children]
    assert children == [("Gun", False, 3), ("Gold Crown", True, 0)] and "foe" in boss.tags
    crowd, _, tally = boss.components
    assert (crowd.radius, tally.count) == (4, 7)
    assert (hero.position, hero.rotation, hero.scale) == (Vec2(1, -2.5), 90, Vec2(2, 2))
    assert hero.persistent and hero.run_when_paused
    assert (hero.components[0].enabled, hero.components[0].target) == (False, boss.children[1])


def test_the_layout(project):
    arrangement = load_arrangement(project.root / "everything.graph")
    picture = picture_of(project.graph("everything.graph").unit, measure, arrangement)
    assert [titled(picture, it).offset for it in ("tween", "wait_frames")] == [(40, -12)] * 2
    assert [box.title for box in picture.boxes if box.is_expanded] == [">"]


def test_a_layout_of_version_two():
    path = FIXTURES.with_name("layout-2") / "door.graph"
    arrangement = load_arrangement(path)
    picture = picture_of(unit_of(path.read_text()), measure, arrangement)
    (comment,), (frame,) = picture.comments, picture.frames
    assert (titled(picture, "wait").rect[:2], frame.rect[:2]) == ((170, 60), (0, 175))
    assert [wire.points for wire in picture.wires if wire.points] == [((100, -40), (130, 20))]
    assert (comment.text, comment.color, len(comment.boxes)) == ('Ça "grince"\nslowly', "blue", 2)


def test_the_save(tmp_path):
    shutil.copy(FIXTURES / "save.json", tmp_path)
    saves = Scene(headless=True, strict=True).services[Saves]
    saves.open(tmp_path)
    assert saves.export() == {"best": 1200, "name": "Zoë", "stars": {"cave": [1.5, True]}}


@pytest.mark.parametrize("tier", ["python", "native"])
def test_the_saved_game_plays_on(tmp_path, tier, caplog):
    """It was saved 1.5 s into main.scene, with seed 3. The log is that of the unbroken play."""
    folder = FIXTURES.with_name("saved-game-1")
    shutil.copy(folder / "save.json", tmp_path)
    game = Game(folder, tier=tier)
    game.saves.open(tmp_path)
    saved_games = game.scene.services[SavedGames]
    assert [(it.slot, it.played) for it in saved_games.slots()] == [("boss", pytest.approx(1.5))]
    saved_games.load("boss")
    assert (game.scene_file, game.component("Sign", "Label").text) == ("main.scene", "open")
    cave = game.component("Cave", "TileMap")
    assert [cave.is_solid_at(Vec2(column, 1)) for column in range(4)] == [False, False, True, False]
    lamp, ball = game.find("Lamp"), game.find("Ball")
    assert (lamp.position.x, ball.position.x) == (pytest.approx(89), pytest.approx(90))
    game.step(29)
    assert game.log == ["loaded in Fighting"]
    game.step(91)
    assert game.log[1:] == [
        "blow 2, 2 in the bag",
        "lamp",
        "Ball: {'rest': (1, 30), 'done': (2, 38)}",
        'Wild {"rope": 117} 663',
    ]
    assert game.globals.bag == [("scar", 1), ("scar", 2)]
    assert (lamp.position.x, ball.position.x) == (180, pytest.approx(210))
    game.close()
    assert caplog.text == ""


def test_the_editors_journal_is_found_where_it_was_left(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    root = write_files(tmp_path.resolve() / "game", {"a.graph": "var a = 1\n"})
    folder = f"Wireplay Editor/recovery/{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}"
    write_files(tmp_path / folder, {"left.json": (FIXTURES / "journal.json").read_bytes()})
    (leftover,) = Journal(Documents(root)).leftovers()
    assert leftover.contents == {"a.graph": b"var a = 2\n", "new/b.graph": "var é = 3\n".encode()}
    assert leftover.changed_since == []

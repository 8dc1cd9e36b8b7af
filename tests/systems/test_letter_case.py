"""A path in the wrong letter case: an error where case matters, and a warning elsewhere."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.commands import wireplay as wireplay
from support.display import wait_until
from support.projects import png, write_files, write_project
from support.tiled import write_map
from support.tones import write_tone
from wireplay import Assets, Audio, Scene, Sprite
from wireplay.editing.scenes.renaming import rename_paths
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.reloading.live import LiveEditing
from wireplay_engine.files.letter_case import Spellings
from wireplay_nodes.running.runtime import Runtime

with tempfile.NamedTemporaryFile() as _probe:
    IGNORES_CASE = Path(_probe.name.upper()).exists()
where_case_is_ignored = pytest.mark.skipif(not IGNORES_CASE, reason="letter case matters here")

FILES = {
    "art/hero.png": png(),
    "parts/gem.prefab": "object Gem { }",
    "parts/tools.graph": 'func word() -> string { return "old" }',
    "parts/code.py": "",
}
MISTAKES = {
    "art/hero.png": {"main.scene": 'object A { Sprite { image = "Art/Hero.PNG" } }'},
    "parts/gem.prefab": {"a.graph": 'on start { spawn("PARTS/gem.prefab") }'},
    "parts/tools.graph": {"a.graph": 'use "parts/Tools.graph"'},
    "main.scene": {"game.toml": 'start_scene = "Main.scene"'},
    "parts/code.py": {"game.toml": 'modules = ["Parts/code.py"]'},
}
GAME = FILES | {
    "game.toml": 'start_scene = "MAIN.scene"',
    "main.scene": 'object A { Script { graph = "A.graph" }; Sprite { image = "Art/Hero.png" } }',
    "a.graph": 'use "Parts/Tools.graph"\non update { log(Tools.word()) }',
}


@pytest.mark.parametrize("right", MISTAKES)
def test_check_names_the_right_spelling(wireplay, tmp_path, right):
    write_project(tmp_path, FILES | MISTAKES[right])
    status, _, said = wireplay("check")
    assert f'"{right}"' in said
    counts = "0 errors, 1 warning" if IGNORES_CASE else "1 error, 0 warnings"
    assert said.endswith(f"{counts}.\n") and status == (0 if IGNORES_CASE else 1)


def test_check_names_the_right_spelling_of_a_maps_image(wireplay, tmp_path):
    write_map(tmp_path, ["#"])
    file = next(tmp_path.rglob("*.tmx")).relative_to(tmp_path).as_posix()
    (image,) = tmp_path.rglob("*.png")
    image.rename(tmp_path / "aside").rename(image.with_stem(image.stem.upper()))
    write_project(tmp_path, {"main.scene": f'object A {{ TileMap {{ file = "{file}" }} }}'})
    status, _, said = wireplay("check")
    assert f'{image.stem.upper()}.png"' in said and status == (0 if IGNORES_CASE else 1)


def test_spellings(tmp_path):
    write_files(tmp_path, {"Art/Zoe\u0308.png": ""})
    spellings = Spellings(tmp_path)
    assert spellings.of("ART/zo\u00eb.PNG") == "Art/Zoe\u0308.png"
    assert spellings.of("art/New.png") == "Art/New.png"
    write_files(tmp_path, {"Art/new.png": ""})
    assert spellings.of("art/New.png") == "Art/new.png"


@pytest.mark.skipif(IGNORES_CASE, reason="two such files cannot exist here")
def test_files_that_differ_only_in_case_stay_apart(tmp_path):
    files = Project(write_project(tmp_path, {"a.graph": "", "A.graph": ""})).files
    assert [files.key_of(each) for each in ("a.graph", "A.graph")] == ["a.graph", "A.graph"]


@where_case_is_ignored
def test_the_game_runs_with_one_key_for_each_file_and_edits_reach_it(tmp_path):
    project, key = Project.find(write_project(tmp_path, GAME) / "Main.SCENE")
    assert key == "main.scene"
    assert set(Inspection(project).check().sources) == set(project.files.keys())
    scene, lines = project.new_scene(), []
    scene.services[Runtime].on_log = lines.append
    project.load(scene)
    assert scene.find("A").get_component(Sprite).image == "Art/Hero.png"
    live = LiveEditing(scene, SimpleNamespace(), (), lambda text: None)

    def edit_and_play():
        write_files(
            tmp_path, {"parts/tools.graph": FILES["parts/tools.graph"].replace("old", "new")}
        )
        live.update()
        scene.tick(0.1)
        return lines[-1] == "new"

    scene.tick(0.1)
    live.update()
    try:
        wait_until(edit_and_play, 120)
    finally:
        live.close()
    assert lines[0] == "old" and scene.errors == []


@where_case_is_ignored
def test_a_changed_sound_is_forgotten_however_it_was_written(tmp_path):
    scene = Scene()
    scene.services[Assets].root = write_tone(tmp_path / "hit.wav").parent
    audio = scene.services[Audio]
    audio.play("Hit.WAV")
    (tmp_path / "hit.wav").write_text("no sound")
    audio.forget("hit.wav")
    audio.play("Hit.WAV")
    assert len(scene.errors) == 1


@where_case_is_ignored
def test_renames_reach_it(tmp_path):
    project = Project(write_project(tmp_path, GAME))
    assert '"art/ann.png"' in rename_paths(project, "art/hero.png", "art/ann.png")["main.scene"]
    assert rename_paths(project, "main.scene", "b.scene")["game.toml"] == 'start_scene = "b.scene"'
    moved = rename_paths(project, "parts", "bits")["a.graph"]
    assert moved.startswith('use "bits/tools.graph" as Tools\n')

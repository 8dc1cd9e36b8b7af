import pytest

from support.fonts import bitmap_font
from support.projects import png, write_files, write_project
from support.sheets import write_sheet
from support.tones import write_tone
from wireplay.editing import importing
from wireplay.editing.importing import Import
from wireplay.project.project import Project
from wireplay_engine.rendering.image_sheets import read_sheet
from wireplay_engine.tilemaps.inspection import inspect_map
from wireplay_graphs.editing.refusal import Refusal


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return tmp_path / "outside"


@pytest.fixture
def project(tmp_path):
    return Project(write_project(tmp_path / "game", {"sprites/hero.png": png(3, 3)}))


def brought(project, *paths, folder=None):
    found = Import(project, paths, folder)
    write_files(project.root, found.contents)
    project.files_changed(found.contents)
    return found


def test_files_go_where_their_kind_is_and_replace_nothing(project, outside):
    write_files(outside, {"Hero.PNG": png(5, 5), "a{b}.png": png(), "table.csv": "a\n1\n"})
    write_tone(outside / "jump.wav")
    found = brought(project, *sorted(outside.iterdir()))
    assert found.keys == [
        "sprites/Hero_2.PNG",
        "sprites/a_b_.png",
        "sounds/jump.wav",
        "data/table.csv",
    ]
    assert (project.root / "sprites/hero.png").read_bytes() == png(3, 3)
    again = brought(project, outside / "Hero.PNG", project.root / "sprites/hero.png")
    assert again.keys == ["sprites/Hero_2.PNG", "sprites/hero.png"] and not again.contents
    assert brought(project, outside / "Hero.PNG", folder="ui").keys == ["ui/Hero.PNG"]


def test_a_folder_keeps_its_shape(project, outside):
    write_files(
        outside, {"pack/bugs/ant.png": png(), "pack/.hidden.png": png(), "pack/read.me": ""}
    )
    write_files(outside, {"Sprites/bee.png": png()})
    found = brought(project, outside / "pack", outside / "Sprites")
    assert found.keys == ["sprites/pack/bugs/ant.png", "sprites/bee.png"] and not found.left_out


def test_what_cannot_be_used_is_left_out_with_the_reason(project, outside):
    files = {"cut.png": png(9, 9)[:40], "hero.aseprite": "x", "loud.wav": "text", "a.tmx": "<map"}
    write_files(outside, files | {"good.png": png(), "empty/notes.txt": ""})
    found = brought(project, *(outside / it for it in (*files, "gone.png", "empty", "good.png")))
    assert found.keys == list(found.contents) == ["sprites/good.png"]
    reasons = "\n".join(found.left_out)
    assert len(found.left_out) == 6 and all(
        name in reasons for name in (*files, "gone.png", "empty")
    )
    assert "export it from Aseprite" in reasons and str(outside) not in reasons


def test_limits_refuse_the_whole_import(project, outside, monkeypatch):
    write_files(outside, {f"{number}.png": png() for number in range(3)})
    monkeypatch.setattr(importing, "MOST_BYTES", 2 * len(png()))
    with pytest.raises(Refusal, match="import less"):
        Import(project, [outside])
    monkeypatch.setattr(importing, "MOST_FILES", 2)
    with pytest.raises(Refusal, match="more than 2 files"):
        Import(project, [outside])


def test_a_sheet_a_font_and_a_map_bring_what_they_need(project, outside):
    level = (
        '<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">'
        '<tileset firstgid="1" source="../sets/t.tsx"/>'
        '<layer name="a"><data encoding="csv">1</data></layer></map>'
    )
    tileset = '<tileset tilewidth="2" tileheight="2"><image source="png/hero.png"/></tileset>'
    write_files(
        outside, {"levels/one.tmx": level, "sets/t.tsx": tileset, "sets/png/hero.png": png()}
    )
    write_files(outside, bitmap_font())
    wanted = (write_sheet(outside), "levels/one.tmx", "squares.fnt")
    found = brought(project, *(outside / it for it in wanted))
    assert found.keys == ["sprites/hero.json", "maps/one.tmx", "fonts/squares.fnt"]
    assert read_sheet(project.root, "sprites/hero.json").picture == "sprites/hero_2.png"
    report = inspect_map(project.root, "maps/one.tmx")
    assert (report.problems, report.images) == ([], ["sprites/hero_3.png"])
    assert "fonts/squares 0.png" in found.contents


def test_a_prefab_brings_its_files_and_never_takes_anothers(project, outside):
    files = {
        "game.toml": "",
        "sprites/hero.png": png(7, 7),
        "things/a.prefab": 'object A { Sprite { image = "sprites/hero.png" }\n'
        'Script { graph = "a.graph" } }',
        "a.graph": 'on start { spawn("things/a.prefab"); play_sound("gone.wav"); log("hi") }',
    }
    write_files(outside, files)
    write_files(project.root, {"a.prefab": "object Other { }"})
    found = brought(project, outside / "things/a.prefab")
    assert found.keys == ["a_2.prefab"] and found.contents["sprites/hero_2.png"] == png(7, 7)
    assert (
        b'"sprites/hero_2.png" }\nScript { graph = "graphs/a.graph"' in found.contents["a_2.prefab"]
    )
    assert b'spawn("a_2.prefab")' in found.contents["graphs/a.graph"]
    assert found.left_out == ["gone.wav: a.graph names it, but it was not found"]


def test_long_and_escaped_names_are_kept(project, outside):
    names = [f"{'Knight_' * count}{frame}.png" for count in (8, 30) for frame in ("01", "10")]
    write_files(outside, dict.fromkeys(names, png()))
    keys = brought(project, *(outside / name for name in names)).keys
    assert keys[:2] == [f"sprites/{name}" for name in names[:2]]
    assert [key[-7:] for key in keys[2:]] == ["_01.png", "_10.png"] and len(keys[2]) < 200
    (key,) = brought(project, outside / write_sheet(outside, "héros")).keys
    assert read_sheet(project.root, key).picture == "sprites/héros.png"

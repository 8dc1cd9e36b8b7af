"""Paths stay in the project, and names and strings stay data."""

import builtins
import keyword
import os

import pytest

from support.projects import png, write_files, write_project
from support.tiled import write_map
from support.tones import write_tone
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay_engine.saves.file import data_folder
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import parse_model

SCRIPT = 'object A { Script { graph = "a.graph" } }'
WAYS_OUT = ["../out/", "art/../../out/", "..\\out\\", "OUT/", "C:/out/", "C:", "link/"]
NAMED = {
    "use": {"a.graph": 'use "@x.graph"'},
    "spawn": {"a.graph": 'on start { spawn("@x.prefab") }'},
    "load_scene": {"a.graph": 'on start { load_scene("@x.scene") }'},
    "sound": {"a.graph": 'on start { play_sound("@x.wav") }'},
    "from": {"main.scene": 'object A from "@x.prefab"'},
    "script": {"main.scene": 'object A { Script { graph = "@x.graph" } }'},
    "hook": {"main.scene": 'object A { Shape { on_component_start = "@x.graph:f" } }'},
    "image": {"main.scene": 'object A { Sprite { image = "@x.png" } }'},
    "music": {"main.scene": 'scene { music = "@x.wav" }'},
    "map": {"main.scene": 'object A { TileMap { file = "@maps/level.tmx" } }'},
    "start scene": {"game.toml": "start_scene = '@x.scene'"},
    "module": {"game.toml": "modules = ['@x.py']"},
}
COMPUTED = [
    'spawn(prefab(way + "x.prefab"))',
    'load_scene(scene(way + "x.scene"))',
    'play_sound(sound(way + "x.wav"))',
    'let map = self.add(TileMap); map.file = way + "maps/level.tmx"',
]


@pytest.fixture
def game(tmp_path):
    """Makes a project beside a folder of good files, which a link in it also reaches."""
    files = {"x.graph": "func f() { }", "x.prefab": "object X {}", "x.scene": "", "x.png": png()}
    outside = write_files(tmp_path / "out", files | {"x.py": "print('imported')"})
    write_tone(outside / "x.wav")
    write_map(outside, ["#"])
    root = write_project(tmp_path.resolve() / "game", {"art/a.png": png()})
    (root / "link").symlink_to(outside)

    def make(files):
        write_files(root, {key: it.replace("OUT", str(outside)) for key, it in files.items()})
        return Project(root)

    return make


def errors_of(project):
    return [it.message for it in Inspection(project).check().problems if not it.is_warning]


def played(project):
    project.load(scene := project.new_scene(headless=True))
    scene.tick(0.1)
    return [str(error) for error in scene.errors]


@pytest.mark.parametrize("kind", NAMED)
def test_a_written_path_cannot_leave(game, kind, capsys):
    for way in WAYS_OUT:
        (error,) = errors_of(game({key: it.replace("@", way) for key, it in NAMED[kind].items()}))
        assert "outside the project" in error, way
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("statement", COMPUTED)
def test_a_computed_path_cannot_leave(game, statement):
    for way in WAYS_OUT:
        graph = f'var way = "{way.replace(chr(92), chr(92) * 2)}"\non start {{ {statement} }}'
        assert "outside the project" in played(game({"a.graph": graph, "main.scene": SCRIPT}))[0]


@pytest.mark.parametrize("way", ["../../out/", "OUT/", "../link/"])
@pytest.mark.parametrize("file", ["maps/level.tmx", "art/ground.tsx"])
def test_a_map_cannot_reach_outside(game, file, way):
    root = game({}).root
    write_map(root, ["#"])
    text = (root / file).read_text().replace('"../art/', '"').replace('rce="', f'rce="{way}art/')
    scene = 'object A { TileMap { file = "maps/level.tmx" } }'
    assert "outside the project" in errors_of(game({file: text, "main.scene": scene}))[0]


def test_game_toml_cannot_be_a_link_to_outside(game):
    root = game({}).root
    (root / "game.toml").unlink()
    (root / "game.toml").symlink_to(root / "link/x.graph")
    assert "outside the project" in errors_of(Project(root))[0]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_waited_for(game):
    project = game({"a.graph": 'use "pipe.graph"'})
    os.mkfifo(project.root / "pipe.graph")
    assert errors_of(project)


def test_any_title_names_one_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    titles = ["..", ".", "../x", "/x", "C:\\x", "a/b", "a\\b", "a_b", "\0", "CON", "é" * 999]
    folders = {data_folder(title).resolve() for title in [*titles, "\U00020000" * 99]}
    assert len(folders) == len(titles) + 1
    for folder in folders:
        assert folder.parent == tmp_path.resolve()
        folder.mkdir()


def is_free(name):
    try:
        return bool(parse_model(f"var {name} = 1\non start {{ let {name} = {name} }}"))
    except GraphError:
        return False


@pytest.mark.parametrize("tier", ["python", "native"])
def test_pythons_words_are_plain_names(game, tier, capsys):
    words = [*keyword.kwlist, *keyword.softkwlist, *dir(builtins)[-75::6], "row", "host", "\u00aa"]
    names = [it for it in dict.fromkeys(words) if it[0] != "_" and is_free(it)]
    assert {"class", "lambda", "None", "import", "yield"} <= set(names)
    forms = {
        "prop": "prop @ = 0\non update { @ += 1; emit show(@) }",
        "global": "global @ = 1\non update { emit show(@ + 1) }",
        "func": "func @(@: int) -> int { return @ + 1 }\non update { emit show(@(@ = 1)) }",
        "record": "record R# { @: int }\non start { emit show(R#(2).@) }",
        "enum": "enum E# { @ }\non start { if E#.@ == E#.@ { emit show(2) } }",
        "state": "event @(@: int)\nstate @ { }\non @(@) { emit show(@) }\non start { emit @(2) }",
    }
    for form, text in forms.items():
        graph = "\n".join(text.replace("@", it).replace("#", str(n)) for n, it in enumerate(names))
        graph += "\nevent show(n: int)\non show(n) { log(n) }"
        props = "; ".join(f"{name} = 1" for name in names if form == "prop")
        scene = SCRIPT.replace('" }', f'"; {props} }}')
        project = game({"a.graph": graph, "main.scene": scene})
        project.load(playing := project.new_scene(headless=True, strict=True, tier=tier))
        playing.tick(0.1)
        assert capsys.readouterr().out == "2\n" * len(names), form


@pytest.mark.parametrize(
    "text", ["'''", '"""', "\n", "{0} {x!r} %s", "'); print('run'); ('", "<b>&[/]", "\\", "\\N{"]
)
def test_strings_stay_text(game, text, capsys):
    spelled = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    in_graph = spelled.replace("{", "{{").replace("}", "}}")
    graph = f"""prop given = ""
        on start {{  # {spelled}
            log("{in_graph}"); log("{in_graph}{{given}}")
            switch(given) {{ "{in_graph}" {{ log({{"{in_graph}": 1}}[given]) }} }}
        }}"""
    scene = SCRIPT.replace('" }', f'"; given = "{spelled}" }}')
    assert played(game({"a.graph": graph, "main.scene": scene})) == []
    assert capsys.readouterr().out == f"{text}\n{text}{text}\n1\n"

import pytest

from support.projects import png, write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

FILES = {
    "a.graph": "prop speed: float = 1\nvar hits: int = 0\non update {}\nfunc go(n: int) {}\n",
    "two.prefab": "object Two { Shape A {}; Shape B {} }",
    "one.prefab": 'object One { Script { graph = "a.graph" } }',
    "ball.png": png(),
    "cut.png": png()[:-20],
    "noise.wav": b"noise",
}


def problems(folder, files):
    return list(Inspection(Project(write_project(folder, FILES | files))).check().problems)


@pytest.mark.parametrize(
    ("inside", "at", "words"),
    [
        ("Sprit {}", "Sprit", "did you mean `Sprite`?"),
        ('Sprite { imgae = "ball.png" }', "imgae", "did you mean `image`?"),
        ('Sprite { image = "bal.png" }', '"bal', 'did you mean "ball.png"?'),
        ('Sprite { image = "../ball.png" }', '"..', "outside the project"),
        ('Sprite { image = "cut.png" }', '"cut', "damaged"),
        ('Button { sound = "noise.wav" }', '"noise', "cannot play"),
        ('TileMap { file = "no.tmx" }', '"no', "there is no file"),
        ("Sprite { _life = 3 }", "_life", "has no field"),
        ("Sprite { frame = 1.5 }", "1.5", "expected int"),
        ("Sprite { position = vec2(1, 2) }", "position", "belongs to the object"),
        ('Sprite { on_update = "a.graph" }', "on_update", "`on_component_update`"),
        ('Sprite { on_component_start = "a.graph" }', '"a.', "has no `on start`"),
        ('Sprite { on_component_start = "a.graph:go" }', '"a.', "needs a value for `n`"),
        ('Shape { kind = "cirle" }', '"cirle', "did you mean `circle`?"),
        ('Shape { color = color("#12") }', 'color("', "not a colour"),
        ('Script { graph = "a.graph"; sped = 1 }', "sped", "did you mean `speed`?"),
        ('Script { graph = "a.graph"; hits = 1 }', "hits", "`prop hits`"),
        ('Script { graph = "a.graph"; OnComponentUpdate = "a.graph" }', "OnC", "already has"),
        ('Camera { target = ref("Thnig") }', '"Thnig', "did you mean `Thing`?"),
        ('Camera { target = "Thing" }', '"Thing', 'ref("Thing")'),
        ('Camera { target = ref("../..") }', '"..', "leads out"),
        ('NavGrid { tile_map = ref(".") }', '"."', "has no TileMap"),
        ("position = vec2(1, 5, 2)", "2)", "has 2 fields"),
        ("rotation = 1; rotation = 2", "rotation = 2", "already set"),
        ("positon = vec2(1, 2)", "positon", "did you mean `position`?"),
        ('object B from "two.prefab" { Shape {} }', "Shape", "`Shape A` or `Shape B`"),
        ('object B from "two.prefab" { Sprite A {} }', "Sprite", "is a Shape"),
        ('object B from "a.graph" {}', '"a.', "not a prefab"),
    ],
)
def test_a_mistake_has_one_located_error_with_a_fix(tmp_path, inside, at, words):
    (problem,) = problems(tmp_path, {"main.scene": f"object Thing {{\n{inside}\n}}"})
    assert (problem.file, problem.place) == ("main.scene", (2, inside.index(at) + 1))
    assert words in problem.message


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ('spawn("won.prefab")', "there is no file"),
        ('spawn("one.prefab", props = {sped: 1})', "did you mean `speed`?"),
        ('spawn("one.prefab", props = {speed: "fast"})', "takes float, not string"),
        ('load_scene("nowhere.scene")', "there is no file"),
        ('log(input.pressed("jmup"))', "jump"),
    ],
)
def test_what_a_graph_names_is_checked(tmp_path, statement, words):
    (problem,) = problems(tmp_path, {"b.graph": f"on start {{\n{statement}\n}}"})
    assert (problem.file, problem.place.line) == ("b.graph", 2)
    assert words in problem.message


def test_every_error_is_reported_and_a_broken_graph_only_once(tmp_path):
    script = 'Script { graph = "bad.graph"; x = 1 }'
    scene = f"object A {{ Nope {{}}; {script} }}\nobject B {{ active = 1; {script} }}"
    found = problems(tmp_path, {"main.scene": scene, "bad.graph": "on start { nope() }"})
    assert sorted(problem.file for problem in found) == ["bad.graph", "main.scene", "main.scene"]


def test_prefabs_that_contain_each_other_are_named(tmp_path):
    files = {
        "x.prefab": 'object X { object Y from "y.prefab" {} }',
        "y.prefab": 'object Y from "x.prefab" {}',
    }
    (problem,) = problems(tmp_path, files)
    assert "x.prefab -> y.prefab -> x.prefab" in problem.message


def test_prefabs_that_multiply_are_refused(tmp_path):
    files = {"p12.prefab": "object P {}"}
    for level in range(12):
        children = f'object C from "p{level + 1}.prefab" {{}}\n' * 10
        files[f"p{level}.prefab"] = f"object P {{\n{children}}}"
    assert "1,000,000" in problems(tmp_path, files)[0].message


def test_a_long_chain_of_prefabs_is_refused(tmp_path):
    files = {f"p{n}.prefab": f'object P from "p{n + 1}.prefab" {{}}' for n in range(300)}
    assert "64 deep" in problems(tmp_path, files | {"p300.prefab": "object P {}"})[0].message


def test_a_module_error_shows_only_the_game(tmp_path):
    files = {"game.toml": 'modules = ["m.py"]', "m.py": "import helper", "helper.py": "\n1 / 0"}
    (problem,) = problems(tmp_path, files)
    assert (problem.file, problem.place.line) == ("helper.py", 2)
    assert problem.message == "ZeroDivisionError: division by zero\n  from m.py:1"

import pytest

from support.projects import write_project
from wireplay.authoring.references import find_text, references
from wireplay.authoring.symbols import Symbol, symbols_of
from wireplay.project.project import Project

FILES = {
    "game.toml": 'start_scene = "main.scene"\n[input]\njump = ["space"]\n',
    "foe.graph": """\
event hit(n: int)
global score = 0
prop hp = 3
var path: list[vec2]
state Calm { on hit(n) { hp -= n; goto Angry } }
state Angry { }
func heal() { tween(hp, 3, 1); path.append(self.position) }
on start { if current_state == "Angry" { start heal() } }
on start { switch(current_state) { Angry { self.add_tag("foe") } } }
""",
    "hero.graph": """\
use "foe.graph"
var hp = 9
on update {
    if input.pressed("jump") { emit hit(hp) }
    score += first_with_tag("foe").get(foe).hp
    spawn("foe.prefab", props = {hp: 1}).get(foe).heal()
    log("foe hit score")
}
""",
    "foe.prefab": 'object Foe {\n tags = ["foe"]\n Script { graph = "foe.graph"; hp = 4 }\n}',
    "main.scene": """\
object Boss from "foe.prefab" { Script { hp = 50 } }
object Hero { Script { graph = "hero.graph" } }
object Cure { Button { on_clicked = graph("foe.graph:heal", hp = 2) } }
object View { Camera { target = ref("Hero") } }
""",
    "tests/test_it.py": 'def test_it(game):\n    assert game.emitted("hit")\n',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.find(write_project(tmp_path_factory.mktemp("game"), FILES))[0]


def listed(found):
    return ", ".join(f"{it.role} {it.file}:{it.place.line}".strip() for it in found)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        (
            Symbol("event", "hit"),
            "declares foe.graph:1, hears foe.graph:5, sends hero.graph:4, "
            "mentions tests/test_it.py:2",
        ),
        (Symbol("global", "score"), "declares foe.graph:2, sets hero.graph:5"),
        (Symbol("var", "hp", "hero.graph"), "declares hero.graph:2, reads hero.graph:4"),
        (Symbol("var", "path", "foe.graph"), "declares foe.graph:4, sets foe.graph:7"),
        (
            Symbol("prop", "hp", "foe.graph"),
            "declares foe.graph:3, sets foe.graph:5, sets foe.graph:7, sets foe.prefab:3, "
            "reads hero.graph:5, mentions hero.graph:6, sets main.scene:1, sets main.scene:3",
        ),
        (
            Symbol("func", "heal", "foe.graph"),
            "declares foe.graph:7, starts foe.graph:8, calls hero.graph:6, calls main.scene:3",
        ),
        (
            Symbol("state", "Angry", "foe.graph"),
            "declares foe.graph:6, enters foe.graph:5, uses foe.graph:8, reads foe.graph:9",
        ),
        (
            Symbol("local", "n", "foe.graph", "Calm: on hit"),
            "declares foe.graph:5, reads foe.graph:5",
        ),
        (Symbol("tag", "foe"), "gives foe.graph:9, has foe.prefab:2, uses hero.graph:5"),
        (Symbol("file", "foe.prefab"), "spawns hero.graph:6, copies main.scene:1"),
        (Symbol("file", "foe.graph"), "uses foe.prefab:3, uses hero.graph:1, uses main.scene:3"),
        (Symbol("file", "main.scene"), "mentions game.toml:1"),
        (Symbol("action", "jump"), "mentions game.toml:3, uses hero.graph:4"),
        (Symbol("object", "Hero"), "declares main.scene:2, refers main.scene:4"),
    ],
    ids=str,
)
def test_references(project, symbol, expected):
    assert listed(references(project, symbol)) == expected


def test_a_node_names_its_symbols(project):
    workspace = project.library.workspace
    unit = workspace.check("hero.graph")
    line = [it for it in unit.model.dag if unit.model[it].place.line == 5]
    found = {str(each) for each in symbols_of(workspace, unit, line)}
    assert found == {"global score", "tag foe", "use foe", "prop hp"}


def test_a_file_with_a_syntax_error_is_searched_as_text(tmp_path):
    files = FILES | {"hero.graph": "on update { emit hit(1 +) \n on_hit = "}
    found = references(Project.find(write_project(tmp_path, files))[0], Symbol("event", "hit"))
    assert "mentions hero.graph:1" in listed(found) and "hero.graph:2" not in listed(found)


def test_a_map_names_files_from_its_own_folder(tmp_path):
    files = {"maps/a.tsx": '<tileset>\n<image source="../art/t.png"/>', "art/t.png": b""}
    project = Project.find(write_project(tmp_path, files))[0]
    assert listed(references(project, Symbol("file", "art/t.png"))) == "mentions maps/a.tsx:2"


def test_text_is_found_in_any_case_and_order(project):
    assert listed(find_text(project, "SCRIPT hp")) == "foe.prefab:3, main.scene:1"
    assert len(find_text(project, "e", most=4)) == 4 and not find_text(project, " ")

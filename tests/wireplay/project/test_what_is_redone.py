import pytest

from support.live_games import live_game
from support.projects import write_files, write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import Workspace

LIB = 'use "a.graph"\nglobal score = 0\nprop size = 1\nfunc step() -> int { return 1 }'
FILES = {
    "lib.graph": LIB,
    "a.graph": 'use "lib.graph"\nvar n = 0\non update { n += lib.step() }',
    "b.graph": "on update { score += 1 }",
    "c.graph": "on update { self.get(Shape).layer = 1 }",
    "a.prefab": 'object A { Script { graph = "a.graph" } }',
    "main.scene": 'object A from "a.prefab" {}\nobject B { Script { graph = "b.graph" } }',
    "unused.scene": 'object L { Script { graph = "lib.graph"; size = 2 } }',
}


@pytest.fixture
def checked(monkeypatch):
    keys, graph, scene = [], Workspace._check_declarations, Project.check

    def check_graph(workspace, unit):
        keys.append(unit.key)
        graph(workspace, unit)

    def check_scene(project, key, *rest, **options):
        keys.append(key)
        return scene(project, key, *rest, **options)

    monkeypatch.setattr(Workspace, "_check_declarations", check_graph)
    monkeypatch.setattr(Project, "check", check_scene)
    return keys


@pytest.mark.parametrize(
    ("key", "text", "others"),
    [
        ("lib.graph", LIB.replace("return 1", "\nlet two = 2\nreturn two"), ""),
        ("lib.graph", LIB.replace("return 1", "return nope"), ""),
        ("lib.graph", LIB.replace("return 1", "return 1 +"), ""),
        ("lib.graph", "# Moved down.\n" + LIB, ""),
        ("lib.graph", LIB.replace("-> int", "-> float"), "a.graph b.graph"),
        ("lib.graph", LIB.replace("size", "girth"), "a.graph b.graph unused.scene"),
        ("c.graph", "global other = 1", ""),
        ("a.prefab", "object A {}", "main.scene"),
        ("new.graph", "on start { log(score) }", ""),
    ],
)
def test_an_edit_rechecks_only_what_it_reaches(tmp_path, checked, key, text, others):
    project = Project(write_project(tmp_path, FILES))
    inspection = Inspection(project)
    assert not inspection.by_file()
    checked.clear()
    project.edit(key, text)
    inspection.by_file()
    assert set(checked) == {key, *others.split()}
    checked.clear()
    (tmp_path / key).write_text(text)
    project.files_changed([key])
    project.edit(key, None)
    inspection.by_file()
    assert checked == []


def test_saving_a_body_compiles_its_callers_again_and_checks_no_other_file(tmp_path, checked):
    game = live_game(tmp_path, FILES)
    game.step()
    untouched = game.project.graph("b.graph")
    checked.clear()
    game.save({"lib.graph": LIB.replace("return 1", "return 10")})
    game.step()
    assert (game.graph("A").n, checked) == (11, ["lib.graph"])
    assert game.project.graph("b.graph") is untouched


@pytest.mark.parametrize(
    ("key", "is_redone"),
    [("own.py", True), ("helpers.py", True), ("optional.py", True), ("tests/test_a.py", False)],
)
def test_only_python_that_the_modules_may_run_has_everything_redone(
    tmp_path, checked, key, is_redone
):
    own = "import helpers\ntry: import optional\nexcept ImportError: pass"
    code = {"game.toml": 'modules = ["own.py"]', "own.py": own, "helpers.py": ""}
    inspection = Inspection(project := Project(write_project(tmp_path, FILES | code)))
    assert not inspection.by_file()
    checked.clear()
    write_files(tmp_path, {key: "SPEED = 2"})
    project.files_changed([key])
    assert not inspection.by_file()
    assert set(checked) == (set(FILES) if is_redone else set())


def test_the_use_of_a_cameras_image_follows_the_file_that_names_it(tmp_path):
    files = {"tv.prefab": 'object Tv { Sprite { image = "camera:map" } }'}
    inspection = Inspection(project := Project(write_project(tmp_path, files)))
    for name, files_with_problems in (("mop", ["tv.prefab"]), ("map", []), ("", ["tv.prefab"])):
        project.edit("main.scene", f'object Eye {{ Camera {{ image_name = "{name}" }} }}')
        assert list(inspection.by_file()) == files_with_problems

"""`wireplay export`. PyInstaller is slow, so one real export serves many tests."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

from support.display import unavailable, virtual_display
from support.projects import png, run_wireplay, write_files, write_project
from wireplay.exporting import destination
from wireplay.exporting.contents import contents_of
from wireplay.exporting.licences import write_licences
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only tried on Linux")

EXAMPLE = Path(__file__).parent.parent.parent / "examples" / "platformer"
ADDITIONS = {
    "probe/main.py": """
import colorsys

from wireplay import Component, Saves, Scene, parse_graph


class Probe(Component):
    def on_start(self):
        from . import sums

        saves = self.scene.services[Saves]
        saves.set("runs", saves.get("runs", 0) + 1)
        print("run", saves.get("runs", 0), colorsys.rgb_to_hsv(1, 0, 0)[1], sums.middle())
        print("from text", runs_a_text())


def runs_a_text():
    scene = Scene(headless=True, tier="native")
    thing = scene.create_object()
    parse_graph("on update { self.position.x += 2 }").attach(thing)
    scene.tick(0.1)
    return thing.position.x == 2
""",
    "CREDITS.txt": "By us",
    "probe/sums.py": "import statistics\ndef middle(): return statistics.median([1, 5, 9])",
}


@pytest.fixture(scope="module")
def export_extra():
    if find_spec("PyInstaller") is None:
        unavailable("the `export` extra is not installed")


@pytest.fixture(scope="module")
def exported(export_extra, tmp_path_factory):
    """The platformer, with Python of its own added. Its project is gone by the time it runs."""
    top = tmp_path_factory.mktemp("export")
    project = write_files(shutil.copytree(EXAMPLE, top / "my game"), ADDITIONS)
    config, scene = project / "game.toml", project / Project(project).start_scene()
    config.write_text('modules = ["probe/main.py"]\n' + config.read_text())
    scene.write_text(scene.read_text() + "\nobject Probe { Probe { } }\n")
    done = run_wireplay("export", cwd=project)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "Packing the modules" in done.stderr
    program = Path(done.stderr.splitlines()[-1].strip())
    assert [each.name for each in (project / "dist").iterdir()] == [program.parent.name]
    folder = program.parent.rename(top / "a player's é")
    shutil.rmtree(project)
    yield folder / program.name
    shutil.rmtree(folder)


def play(program, *arguments, cwd, **variables):
    command = [program, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", timeout=120
    )


@pytest.mark.slow
def test_it_plays_in_a_window_with_an_empty_environment_and_keeps_saves(exported, tmp_path):
    with virtual_display():
        variables = {"DISPLAY": os.environ["DISPLAY"], "HOME": str(tmp_path)}  # for the saves
        for run in (1, 2):
            done = play(exported, "--frames", 9, "--screenshot", "a.png", cwd=tmp_path, **variables)
            assert (done.returncode, done.stderr) == (0, "")
            assert done.stdout == f"run {run} 1.0 5\nfrom text True\n"
    assert len(Image.open(tmp_path / "a.png").getcolors(1 << 24)) > 20
    (save,) = tmp_path.glob(".local/share/wireplay/*/save.json")
    assert json.loads(save.read_text())["data"]["runs"] == 2


@pytest.mark.slow
def test_with_no_display_it_plays_only_when_told_to(exported, tmp_path):
    done = play(exported, "--headless", "--frames", 30, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "run 1 1.0 5\nfrom text True\n"), done.stderr
    done = play(exported, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "") and "needs a display" in done.stderr


@pytest.mark.slow
def test_it_joins_a_server_that_has_the_same_files(exported, tmp_path):
    (project,) = exported.parent.glob("runtime/game/*")
    command = [sys.executable, "-m", "wireplay", "serve", project, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]
            done = play(exported, "--join", address, "--headless", "--frames", 5, cwd=tmp_path)
        finally:
            server.kill()
    assert done.returncode == 0 and "Joined" in done.stderr, done.stderr


@pytest.mark.slow
def test_it_has_licences_and_no_tools(exported):
    from PyInstaller.archive.readers import pkg_archive_contents

    names = [*pkg_archive_contents(exported), *(it.name for it in exported.parent.rglob("*"))]
    unwanted = ("wireplay.editor", "imgui", "pytest", "PIL", "rich.", "test_", "tools")
    assert not [
        name for name in names if name.startswith((*unwanted, "libreadline", "libstdc", "llvm"))
    ]
    for name in (
        "Wireplay",
        "Roboto",
        "Python",
        "raylib",
        "pymunk",
        "numpy",
        "networkx",
    ):
        assert list((exported.parent / "licenses" / name).glob("LICEN*")), name
    assert (exported.parent / "licenses" / "CREDITS.txt").read_text() == "By us"


def test_what_a_library_bundles_has_its_licence_too(tmp_path):
    sources = [Path(find_spec(name).origin) for name in ("babel", "uharfbuzz")]
    assert write_licences(tmp_path, sources) == []
    assert "Unicode" in (tmp_path / "babel/locale-data/LICENSE.unicode").read_text()
    notice = (tmp_path / "HarfBuzz/COPYING").read_text()
    assert "Behdad Esfahbod" in notice and notice.strip().endswith("OR MODIFICATIONS.")


@pytest.mark.slow
def test_a_game_that_fails_its_trial_leaves_the_last_export(export_extra, tmp_path):
    files = {"game.toml": 'modules = ["a.py"]', "a.py": 'open("near.txt").close()', "near.txt": ""}
    root = write_project(tmp_path / "game", files)
    destination.deliver(write_files(tmp_path / "built", {"Old": "mine"}), tmp_path / "out")
    done = run_wireplay("export", "-o", tmp_path / "out", cwd=root)
    assert (
        done.returncode == 1 and "first frame failed" in done.stderr and "near.txt" in done.stderr
    )
    assert sorted(it.name for it in tmp_path.iterdir()) == ["built", "game", "out"]
    assert (tmp_path / "out" / "Old").read_text() == "mine"


def test_which_files_a_player_gets(tmp_path):
    kept = {
        "game.toml": 'modules = ["code.main"]',
        "main.scene": 'object A { Sprite { image = "tools/named.png" } }',
        "tools/named.png": png(),
        "art/computed.png": png(),
        "levels.json": "",
        "CREDITS.md": "",
        "tests/compared_by_a_server.scene": "",
        "code/__init__.py": "",
        "code/main.py": "import os.path, helper\nfrom . import near\ndef f(): from .in_ import b",
        "code/near.py": "from xml import dom",
        "code/in_/b.py": "from ..near import dom\nfrom wireplay import node",
        "helper.py": "",
    }
    work = ["README.md", "unused.py", "tests/test_a.py", "tools/a.txt", "art/a.kra", ".env"]
    work += ["a.graph.layout", ".git/config", "old/game.toml", "old/a.png", "dist/a.zip"]
    work += ["Game-1.2-windows-x86_64.zip"]
    root = write_files(tmp_path / "game", kept | dict.fromkeys(work, ""))
    (root / "outside.txt").symlink_to(write_files(tmp_path, {"secret": ""}) / "secret")
    project = Project(root)
    contents = contents_of(project, Inspection(project).check())
    assert contents.keys == set(kept)
    assert contents.imports == {
        "import os.path",
        "from xml import dom",
        "from wireplay import node",
    }


@pytest.mark.parametrize(
    ("files", "libraries"),
    [
        ({}, set()),
        ({"main.scene": "object A { Body { }; Collider { } }"}, {"pymunk"}),
        ({"a.graph": "on start { self.add(Body) }", "a.csv": ""}, {"pymunk", "charset_normalizer"}),
    ],
)
def test_a_library_goes_along_only_if_the_game_can_use_it(tmp_path, files, libraries):
    project = Project(write_project(tmp_path, files))
    assert contents_of(project, Inspection(project).check()).modules == libraries


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("version = 1.2", "`version` must be letters, digits and `.-+` in quotes"),
        ('version = "1/2"', "`version` must be"),
        ('icon = "a.ico"', "`icon` must be the path of a PNG"),
        ('icon = "none.png"', 'there is no file "none.png"'),
        ('icon = "cut.png"', "damaged or cut short"),
        ('icon = "../a.png"', "outside"),
    ],
)
def test_a_wrong_icon_or_version_is_named(tmp_path, setting, cause):
    root = write_project(tmp_path, {"game.toml": f"\n{setting}", "cut.png": png()[:-9]})
    (problem,) = Inspection(Project(root)).check().problems
    assert (problem.file, problem.place.line) == ("game.toml", 2)
    assert cause in problem.message


def test_a_game_with_errors_is_not_exported(tmp_path):
    done = run_wireplay("export", cwd=write_project(tmp_path, {"a.graph": "on start { lgo(1) }"}))
    assert done.returncode == 1 and "a.graph:1:12: error" in done.stderr
    assert not (tmp_path / "dist").exists()


@pytest.mark.slow
@pytest.mark.parametrize("output", [".", "..", "main.scene", "art", "main.scene/inside"])
def test_what_no_export_made_is_left_alone(export_extra, tmp_path, output):
    root = write_project(tmp_path / "game", {"art/runtime/a.txt": "mine"})
    before = sorted(tmp_path.rglob("*"))
    done = run_wireplay("export", "-o", output, cwd=root)
    assert done.returncode == 1 and "error" in done.stderr and "Traceback" not in done.stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_exporting_again_replaces_only_what_the_last_export_made(tmp_path):
    out = tmp_path / "out"
    destination.deliver(write_files(tmp_path / "1", {"Old": "", "runtime/old": ""}), out)
    write_files(out, {"manual.txt": "mine"})
    destination.deliver(write_files(tmp_path / "2", {"New": "", "runtime/new": ""}), out)
    with pytest.raises(GraphError, match="in the way"):
        destination.deliver(write_files(tmp_path / "3", {"manual.txt": ""}), out)
    names = {each.name for each in out.rglob("*")}
    assert names == {".wireplay-export", "manual.txt", "New", "runtime", "new"}


def test_the_programs_name():
    titles = ("Picnic Patrol", "../..", "Runtime", "Zoë's: 2/3?", "NUL")
    names = ["Picnic-Patrol", "Play", "Play-Runtime", "Zoës-2-3", "Play-NUL"]
    assert list(map(destination.program_name, titles)) == names

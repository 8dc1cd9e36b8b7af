"""A game as its players get it: zipped, small and with no LLVM. `.ci/wine` runs this too."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

from support.display import unavailable, virtual_display
from support.projects import run_wireplay, write_files
from wireplay.exporting.machine_code import can_compile_ahead
from wireplay.project.project import Project
from wireplay_engine.saves.file import data_folder

pytestmark = pytest.mark.slow

PONG = Path(__file__).parents[2] / "examples" / "pong"
TITLE = "Uploaded Pong"
ADDITIONS = {
    "mote.graph": "prop pace = 1.0\non update { self.position.x += pace }",
    "mote.prefab": 'object Mote { Sprite { image = "icon.png" }; Script { graph = "mote.graph" } }',
    "motes.graph": """
on update { spawn("mote.prefab", vec2(0, 0), props = {pace: 2.0}) }
func count() -> int { return 1 }
""",
    "probe.py": """
import ctypes
import os
import time

from wireplay import Component, View
from wireplay_nodes.running.runtime import Runtime


class Probe(Component):
    def on_update(self, dt):
        scene, wish = self.scene, os.environ.get("PROBE")
        if scene.time.ticks == 7 and wish == "fault":
            ctypes.memmove(8, b"a", 1) if os.name == "posix" else os.abort()
        if scene.time.ticks == 7 and wish == "exception":
            scene.services[View].size = None
        if scene.time.ticks == 7 and wish == "error":
            raise KeyError("oxygen")
        if scene.time.ticks == 7 and wish == "killed":
            os._exit(9)
        if scene.time.ticks == 7 and wish == "exit":
            raise SystemExit("out of air")
        if wish == "tiers":
            time.sleep(0.02)
            linked = scene.services[Runtime].tiers.linked
            programs = [it for it in linked if linked[it].exports and not it.stays_in_python]
            if all(it.whole.why_not or linked[it].is_native for it in programs) and scene._bare:
                print(len(programs), *[it.whole.why_not for it in programs if it.whole.why_not])
                scene.services[View].quit_requested = True
""",
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if find_spec("PyInstaller") is None:
        unavailable("the `export` extra is not installed")
    if not can_compile_ahead():
        pytest.skip("here an export takes LLVM along")
    top = tmp_path_factory.mktemp("upload")
    project = write_files(shutil.copytree(PONG, top / "pong"), ADDITIONS)
    Image.new("RGBA", (64, 64), "orange").save(project / "icon.png")
    config, scene = project / "game.toml", project / Project(project).start_scene()
    settings = f'title = "{TITLE}"\nversion = "1.2-beta"\nicon = "icon.png"\nmodules = ["probe.py"]'
    config.write_text(config.read_text().replace('title = "Pong"', settings))
    probe = 'object Probe { Probe { }; Script { graph = "motes.graph" } }'
    scene.write_text(f"{scene.read_text(encoding='utf-8')}\n{probe}\n", encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "wireplay", "export", "--zip"],
        cwd=project,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    (archive,) = (project / "dist").glob("Uploaded-Pong-1.2-beta-*-x86_64.zip")
    with zipfile.ZipFile(archive) as files:
        for member in files.infolist():
            os.chmod(files.extract(member, top), member.external_attr >> 16)
    shutil.rmtree(project / "dist")
    (found,) = (it for it in (top / "Uploaded-Pong").iterdir() if it.is_file())
    yield found
    shutil.rmtree(top, ignore_errors=True)


@pytest.fixture
def crashes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path))
    yield data_folder(TITLE) / "crashes"
    shutil.rmtree(data_folder(TITLE), ignore_errors=True)


def play(program, *arguments, probe=""):
    variables = {name: it for name, it in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        [program, *map(str, arguments)],
        env=variables | {"PROBE": probe},
        stdin=subprocess.PIPE,
        capture_output=True,
        encoding="utf-8",
        timeout=200,
    )


def test_it_is_small_and_open_to_all(program):
    files = list(program.parent.rglob("*"))
    assert sum(it.stat().st_size for it in files) <= 110_000_000
    assert not [it for it in files if "llvm" in it.name.lower()]
    assert not [it for it in files if not it.stat().st_mode & 0o004]
    assert "no licence" not in (program.parent / "licenses/README.txt").read_text(encoding="utf-8")
    assert play(program, "--version").stdout.startswith(f"{TITLE} 1.2-beta (Wireplay ")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps them in the program")
def test_the_program_has_its_icon_and_version(program):
    import pefile

    with pefile.PE(program) as parts:
        assert parts.FileInfo[0][0].StringTable[0].entries[b"ProductVersion"] == b"1.2-beta"
        assert pefile.RESOURCE_TYPE["RT_ICON"] in [
            it.id for it in parts.DIRECTORY_ENTRY_RESOURCE.entries
        ]


def test_every_graph_and_spawner_is_machine_code(program):
    done = play(program, "--headless", "--frames", 3000, probe="tiers")
    assert (done.returncode, done.stdout) == (0, "8\n"), done.stderr


def test_it_plays_in_a_window_and_leaves_no_report(program, crashes, tmp_path):
    with virtual_display():
        done = play(program, "--frames", 20, "--screenshot", tmp_path / "a.png")
    assert done.returncode == 0, done.stderr
    assert len(Image.open(tmp_path / "a.png").getcolors(1 << 24)) > 20
    assert list(crashes.iterdir()) == []


@pytest.mark.parametrize(
    ("probe", "cause"),
    [
        ("fault", "probe.py"),
        ("exception", "TypeError"),
        ("exit", "out of air"),
        ("killed", "Python"),
        ("error", "oxygen"),
    ],
)
def test_a_crash_leaves_a_log_and_a_recording(program, crashes, probe, cause):
    with virtual_display():
        done = play(program, "--frames", 20, probe=probe)
    (folder,) = crashes.iterdir()
    assert done.returncode != 0 and str(folder) in done.stderr
    assert sorted(it.name for it in folder.iterdir()) == ["crash.log", "crash.replay"]
    log = (folder / "crash.log").read_text(encoding="utf-8")
    assert log.startswith(f"{TITLE} 1.2-beta") and cause in log
    game = program.parents[1] / "pong"
    replay = run_wireplay("replay", folder / "crash.replay", "--headless", "--game", game)
    assert replay.returncode == 0 and "no hashes" in replay.stderr, replay.stderr
    assert "warning" not in replay.stderr
    counts = [20] if probe == "error" else [7, 8]
    assert any(f"Replayed {count} frames" in replay.stderr for count in counts)

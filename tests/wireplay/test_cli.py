import subprocess
import sys

import pytest

from support.commands import wireplay as wireplay
from support.projects import environment, run_wireplay, write_files, write_project

COUNTER = 'var n: int = 0\n\non update {\n    n += 1\n    log("frame {n}")\n}\n'


def test_a_headless_run_prints_only_the_log_and_imports_little(tmp_path):
    write_files(tmp_path, {"a.graph": COUNTER})
    arguments = ("run", tmp_path / "a.graph", "--headless", "--frames", 2)
    done = run_wireplay(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert (done.returncode, done.stdout) == (0, "frame 1\nframe 2\n")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"raylib", "pymunk", "llvmlite", "tomlkit", "rich", "PIL"}


def test_with_no_display_it_plays_600_frames_and_an_error_gives_status_1(tmp_path):
    write_files(tmp_path, {"a.graph": "var n: int = 0\non update { n = 1 // n }"})
    done = run_wireplay("run", tmp_path / "a.graph")
    assert (done.returncode, done.stdout) == (1, "")
    assert all(it in done.stderr for it in ("no display", "600 frames in", "a.graph:2"))
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_is_quiet(tmp_path):
    write_files(tmp_path, {"a.graph": COUNTER})
    command = [sys.executable, "-m", "wireplay", "run", tmp_path / "a.graph", "--headless"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--frames", "200000"], env=environment(), **pipes) as game:
        game.stdout.readline()
        game.stdout.close()
        assert game.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_output_to_a_full_disk_is_an_error_with_no_traceback(tmp_path):
    write_files(tmp_path, {"a.graph": COUNTER})
    command = [sys.executable, "-m", "wireplay", "run", tmp_path / "a.graph", "--headless"]
    with open("/dev/full", "w") as full:
        pipes = {"stdout": full, "stderr": subprocess.PIPE}
        done = subprocess.run([*command, "--frames", "2"], env=environment(), text=True, **pipes)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.endswith("cannot write the output: No space left on device\n")


def test_check_names_a_project_file_in_the_wrong_letter_case(wireplay, tmp_path):
    write_files(tmp_path / "lake", {"Game.toml": "", "a.graph": COUNTER, "b.graph": COUNTER})
    status, _, err = wireplay("check", "lake")
    assert status == 0 and err.count('Game.toml: warning: rename this to "game.toml"') == 1


def test_check_names_files_from_the_current_folder(wireplay, tmp_path):
    write_project(tmp_path / "games/good", {"a.graph": COUNTER})
    assert wireplay("check", "games")[:2] == (0, "")
    write_project(tmp_path / "games/bad", {"main.scene": "object A { Sprit {} }"})
    for arguments in (("check", "games"), ("run", "games/bad", "--headless")):
        status, out, err = wireplay(*arguments)
        assert (status, out) == (1, "")
        assert err.replace("\\", "/").startswith("games/bad/main.scene:1:12: error:")


def test_fmt(wireplay, tmp_path):
    write_files(tmp_path, {"a.scene": "object  A{active=false}", "b.graph": "on start {"})
    assert wireplay("fmt", "--check", "a.scene")[0] == 1
    assert (tmp_path / "a.scene").read_text() == "object  A{active=false}"
    assert wireplay("fmt", ".")[0] == 1
    assert (tmp_path / "a.scene").read_text() == "object A { active = false }\n"
    assert (tmp_path / "b.graph").read_text() == "on start {"
    assert wireplay("fmt", "--check", "a.scene") == (0, "", "")


def test_compile_says_that_a_librarys_funcs_are_machine_code(wireplay, tmp_path):
    (tmp_path / "a.graph").write_text("func twice(n: int) -> int { return n * 2 }")
    assert wireplay("compile", "a.graph")[1].startswith("# func twice: machine code")


def test_compile_prints_python(wireplay, tmp_path):
    write_files(tmp_path, {"a.graph": COUNTER})
    status, out, _ = wireplay("compile", "a.graph")
    assert status == 0
    assert "def " in out


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--version", 0),
        ("--help", 0),
        ("nope", 2),
        ("run --frames -1", 2),
        ("run --tier fast", 2),
        ("run missing", 1),
        ("run .", 1),
        ("check .", 1),
        ("compile .", 1),
        ("fmt missing.graph", 1),
    ],
)
def test_exit_statuses(wireplay, arguments, status):
    code, out, err = wireplay(*arguments.split())
    assert (code, bool(out), bool(err)) == (status, not status, bool(status))


def test_a_games_tests_run_and_a_run_time_error_fails_one(tmp_path):
    tests = """import pytest
def test_counts(game):
    assert game.step_until(lambda: game.graph("A").n == 3) == 3
@pytest.mark.game(scene="bad.graph")
def test_breaks(game):
    game.step()
"""
    files = {
        "a.graph": COUNTER,
        "bad.graph": "var n: int = 0\non update { n = 1 // n }",
        "main.scene": 'object A { Script { graph = "a.graph" } }',
        "tests/test_it.py": tests,
    }
    done = run_wireplay("test", write_project(tmp_path, files), "-q", cwd=tmp_path)
    assert done.returncode == 1
    assert "1 failed, 1 passed" in done.stdout
    assert "bad.graph:2" in done.stdout


def test_the_log_is_utf_8_in_any_locale(tmp_path):
    write_files(tmp_path, {"a.graph": 'on awake { log("h\u00e9") }'})
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = run_wireplay("run", tmp_path / "a.graph", "--headless", "--frames", 0, **plain)
    assert done.stdout == "h\u00e9\n"

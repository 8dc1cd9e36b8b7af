import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from support.commands import wireplay as wireplay
from support.pictures import arranged, picture, titled
from wireplay_graphs.picture import theme
from wireplay_graphs.picture.arrangement import layout_path, load_arrangement

OLD = "prop speed: float = 1\n\non start {\n    log(speed)\n    wait(1)\n}\n"
NEW = "prop speed: float = 2\n\non start {\n    log(speed)\n    self.destroy()\n}\n"
CHANGES = """\
  changed  line 1: prop speed: float = 2
              was: prop speed: float = 1
  in on start
    removed  line 5: wait(1)
    added    line 5: self.destroy()
"""


def git(*arguments):
    settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"]
    options = [part for setting in settings for part in ("-c", setting)]
    subprocess.run(["git", *options, *arguments], check=True, capture_output=True)


def commit(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    git("add", "-A")
    git("commit", "-m", "Change")


@pytest.fixture
def history(wireplay):
    git("init", "-b", "main")
    commit({"game/a b.graph": OLD, "game/gone.graph": "var x = 1", "same.graph": OLD})
    Path("game/gone.graph").unlink()
    commit({"game/a b.graph": NEW, "game/né.graph": "var y = 1"})


def texts(file):
    return [each.text for each in ElementTree.parse(file).iterfind(".//{*}text")]


def test_text_stays_text_in_svg(wireplay):
    Path("a.graph").write_text('on start { log("</text><b>&\x1b") # ]]> \x08\n}')
    assert wireplay("draw", "a.graph", "-o", "a.svg") == (0, "", "")
    assert {'"</text><b>&\ufffd"', "]]> \ufffd"} <= set(texts("a.svg"))


def test_png_shows_the_boxes(wireplay):
    Path("a.graph").write_text(OLD)
    assert wireplay("draw", "a.graph", "-o", "a.png")[0] == 0
    with Image.open("a.png") as image:
        colors = {
            "#" + bytes(color).hex() for count, color in image.getcolors(1 << 20) if count > 500
        }
    assert {theme.ROLES[role] for role in ("event", "action", "wait")} <= colors


def test_a_graph_with_errors_is_drawn_and_reported(wireplay):
    Path("a.graph").write_text("on start { claamp(1) }")
    status, _, errors = wireplay("draw", "a.graph", "-o", "a.svg")
    assert status == 1 and "a.graph:1:12" in errors
    assert any("no node `claamp`" in text for text in texts("a.svg"))


def test_draw_picks_roots_and_refuses_mistakes(wireplay):
    Path("a.graph").write_text(OLD + "func other() { }")
    assert wireplay("draw", "a.graph", "-o", "a.svg", "--only", "other")[0] == 0
    assert texts("a.svg") == ["Func other"]
    assert wireplay("draw", "a.graph", "-o", "a.svg", "--only", "nothing")[0] == 2
    assert wireplay("draw", "a.graph", "-o", "a.graph")[0] == 2
    assert "cannot write" in wireplay("draw", "a.graph", "-o", "no/a.svg")[2]
    Path("empty.graph").touch()
    assert wireplay("draw", "empty.graph", "-o", "a.png")[0] == 0


def test_two_files(wireplay):
    Path("a.graph").write_text(OLD)
    Path("b.graph").write_text(NEW, encoding="utf-16", newline="\r\n")
    status, out, errors = wireplay("diff", "a.graph", "b.graph", "-o", "d.svg")
    assert (status, out) == (0, "a.graph -> b.graph\n" + CHANGES)
    assert errors == "1 added, 1 changed, 1 removed\n"
    outlines = {each.get("stroke") for each in ElementTree.parse("d.svg").iter()}
    assert {theme.CHANGES["added"], theme.CHANGES["removed"]} <= outlines
    assert wireplay("diff", "a.graph", "a.graph") == (0, "", "no changes\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ("HEAD~1:game/a b.graph", "HEAD:game/a b.graph"),
        ("HEAD~1:game/a b.graph", "game/a b.graph"),
        ("HEAD~1:game/a b.graph", "HEAD"),
        ("HEAD~1:game/a b.graph",),
        ("HEAD~1", "game/a b.graph"),
    ],
)
def test_one_graph_in_git(wireplay, history, arguments):
    status, out, _ = wireplay("diff", *arguments)
    assert (status, out.partition("\n")[2]) == (0, CHANGES)


@pytest.mark.parametrize("path", ["a b.graph", "game/a b.graph"])
def test_a_path_starts_here_or_at_the_top(wireplay, history, monkeypatch, path):
    monkeypatch.chdir("game")
    assert wireplay("diff", f"HEAD~1:{path}", "a b.graph")[1].endswith(CHANGES)


@pytest.mark.parametrize("new", [("HEAD",), ("game",), ()])
def test_every_graph_that_changed(wireplay, history, new):
    status, out, _ = wireplay("diff", "HEAD~1", *new, "-o", "d.svg")
    assert status == 0 and CHANGES in out and "same.graph" not in out
    assert "gone.graph -> (no file)\n  removed  line 1: var x = 1" in out
    assert "né.graph\n  added    line 1: var y = 1" in out


def test_a_file_that_cannot_be_read_does_not_hide_the_others(wireplay, history):
    Path("game/0.graph").write_text("on {")
    status, out, errors = wireplay("diff", "HEAD~1")
    assert status == 1 and CHANGES in out and "0.graph:1:" in errors


@pytest.mark.parametrize(
    "argument", ["nope", "nope.graph", "HEAD:nope.graph", "--output=made", "--all", "$(touch made)"]
)
def test_what_names_nothing_is_refused_and_never_obeyed(wireplay, history, argument):
    status, out, errors = wireplay("diff", "--", argument, "HEAD")
    assert (status, out) == (1, "") and errors.startswith(f"error: {argument}: ")
    assert not list(Path().glob("made*"))


def test_the_manual_shows_what_the_command_prints(wireplay):
    here = Path(__file__).parent
    git("init", "-b", "main")
    commit({"paddle.graph": (here / "graphs/paddle_before.graph").read_text()})
    Path("paddle.graph").write_text((here / "graphs/paddle.graph").read_text())
    status, out, errors = wireplay("diff", "HEAD", "paddle.graph")
    manual = (here.parents[2] / "docs/version-control.md").read_text(encoding="utf-8")
    assert status == 0 and "added" in out and out + errors in manual


def test_git_difftool_passes_the_null_device_for_a_new_or_deleted_graph(wireplay):
    Path("a.graph").write_text("var x = 1")
    status, out, _ = wireplay("diff", "/dev/null", "a.graph", "-o", "d.svg")
    assert (status, out) == (0, "(no file) -> a.graph\n  added    line 1: var x = 1\n")
    assert wireplay("diff", "a.graph", "/dev/null")[::2] == (0, "1 removed\n")


@pytest.mark.parametrize(
    ("argument", "advice"), [("main.scene", "use `git diff`"), ("HEAD~1..HEAD", "its two ends")]
)
def test_habits_from_git_diff_get_advice(wireplay, history, argument, advice):
    commit({"main.scene": "object Player { }"})
    status, _, errors = wireplay("diff", argument)
    assert status == 1 and advice in errors


def test_a_revision_outside_a_repository(wireplay):
    status, _, errors = wireplay("diff", "HEAD")
    assert status == 1 and "HEAD: no such file or folder, and git says" in errors


def test_git_merges_moves_from_two_branches(wireplay):
    graph = Path("a.graph")
    git("init", "-b", "main")
    commit({"a.graph": OLD, ".gitattributes": "*.graph.layout merge=union\n"})
    for branch, title, distance in (("left", "log", 10), ("right", "wait", 20)):
        git("switch", "-c", branch, "main")
        arrangement = arranged(picture(OLD), {title: (distance, 0), "On start": (0, distance)})
        layout_path(graph).write_text(arrangement.to_text())
        commit({})
    git("merge", "left", "-m", "Merge")
    drawn = picture(OLD, load_arrangement(graph))
    offsets = [titled(drawn, title).offset for title in ("log", "wait", "On start")]
    assert offsets == [(10, 0), (20, 0), (0, 20)]

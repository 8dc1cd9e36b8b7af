import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.editor import headless_editor, imgui
from support.projects import png, write_files, write_project
from wireplay.editor.files import commands
from wireplay.editor.scene.maps.dialogs import open_map
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import widgets
from wireplay.project.files import SOURCE_SUFFIXES
from wireplay.templates.creating import templates

GAME = {
    "game.toml": "format = 1\r\n",
    "main.scene": 'object Ball {\n    Sprite { image = "art/ball.png" }\n'
    '    Script { graph = "ball.graph" }\n}\n',
    "ball.graph": 'use "lib.graph"\n\non update {\n    self.position.x += lib.pace()\n}\n',
    "lib.graph": "func pace() -> float {\n    return 1\n}\n",
    "art/ball.png": png(),
    "notes.txt": "one\r\n",
}


def on_disk(folder):
    found = (it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in found}


def problems(ui):
    ui.editor.service(ProjectProblems).check()
    ui.settle()
    return ui.editor.service(ProjectProblems).all


@pytest.fixture
def folder(tmp_path):
    return write_project(tmp_path / "game", GAME)


@pytest.fixture
def ui(folder):
    with headless_editor(folder, (1280, 900)) as driver:
        yield driver


@pytest.fixture
def typed(ui):
    ui.double_click("file notes.txt")
    ui.click("text")
    ui.type("two")
    assert ui.documents.text("notes.txt") == "one\ntwo"
    return ui


def test_editing_needs_no_gui():
    code = (
        "import sys, wireplay.editor.state.safety, wireplay.editor.files.commands\n"
        "assert not {'imgui_bundle', 'raylib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", templates())
def test_opening_and_saving_changes_no_byte(tmp_path, name):
    folder = Path(shutil.copytree(templates()[name], tmp_path / name))
    before = on_disk(folder)
    with headless_editor(folder) as ui:
        for key in ui.editor.project.files.keys((*SOURCE_SUFFIXES, ".toml", ".tsx")):
            ui.open(key)
        for key in ui.editor.project.files.keys((".tmx",)):
            open_map(ui.editor.service(MapSession), key)
            ui.settle()
            assert ui.has("Brush")
        ui.press("ctrl+s")
        assert not ui.documents.undo_label
    assert on_disk(folder) == before


def test_typing_undoing_and_saving(typed, folder):
    assert typed.shell.title == "*game - Wireplay"
    typed.press("ctrl+z")
    assert typed.documents.text("notes.txt") == "one\n" and not typed.documents.unsaved
    typed.press("ctrl+shift+z")
    typed.type("!\n")
    typed.press("ctrl+s")
    assert (folder / "notes.txt").read_bytes() == b"one\r\ntwo!\r\n"
    assert typed.shell.title == "game - Wireplay"


def test_closing_a_tab_asks(typed):
    typed.press("ctrl+w", "escape")
    assert typed.has("tab notes.txt") and typed.documents.unsaved
    typed.press("ctrl+w")
    typed.click("Don't save")
    assert not typed.has("tab notes.txt") and not typed.documents.unsaved


@pytest.mark.parametrize("answer, saved", [("Save", b"one\r\ntwo"), ("Don't save", b"one\r\n")])
def test_quitting_asks(folder, answer, saved):
    with headless_editor(folder) as ui:
        ui.documents.change("Edit", {"notes.txt": "one\ntwo"})
        ui.menu("File", "Quit", "Cancel")
        assert not ui.shell.has_quit
        ui.press("ctrl+q")
        ui.click(answer)
        assert ui.shell.has_quit
    assert (folder / "notes.txt").read_bytes() == saved
    with headless_editor(folder) as ui:
        assert not ui.editor.questions


def test_a_failed_save_says_so_and_does_not_quit(ui, folder):
    ui.documents.change("New", {"sub/a.graph": "# work\n"})
    (folder / "sub").write_text("a file is in the way")
    ui.press("ctrl+s")
    assert "sub/a.graph was not saved" in ui.editor.questions[0].items[0]
    ui.click("OK")
    ui.press("ctrl+q", "enter")
    assert not ui.shell.has_quit and "not saved" in ui.editor.questions[0].refusal
    assert ui.documents.text("sub/a.graph") == "# work\n"


def test_outside_changes_reload(ui, folder):
    ui.open("notes.txt")
    write_files(folder, {"notes.txt": "theirs", "late.graph": "on update {"})
    ui.until(lambda: ui.documents.text("notes.txt") == "theirs" and ui.has("file late.graph"))
    assert [it.file for it in problems(ui)] == ["late.graph"] and not ui.editor.questions
    (folder / "notes.txt").unlink()
    ui.until(lambda: not ui.has("tab notes.txt"))


@pytest.mark.parametrize("answer, kept", [("Keep mine", "one\ntwo"), ("Reload", "theirs")])
def test_a_change_on_both_sides_asks(typed, folder, answer, kept):
    write_files(folder, {"notes.txt": "theirs"})
    typed.until(lambda: typed.has(answer))
    typed.settle()
    typed.click(answer)
    typed.press("ctrl+s")
    assert (folder / "notes.txt").read_text() == kept


def test_a_syntax_error_opens_as_text_at_the_problem(folder):
    write_files(folder, {"other.scene": "object A {\n    position = = 1\n}\n"})
    with headless_editor(folder) as ui:
        ui.click("problem 0")
        assert ui.has("tab other.scene") and ui.has("error in text")
        ui.press("delete", "delete", "delete")
        ui.type("vec2(1, 2)")
        assert problems(ui) == [] and not ui.has("error in text")


@pytest.mark.parametrize(
    "broken",
    [
        {"game.toml": "title = "},
        {"game.toml": 'modules = ["a.py"]', "a.py": "raise SystemExit"},
        {"game.toml": 'start_scene = "gone.scene"', "main.scene": "object {"},
        {"main.scene": b"\xff\xfe\0"},
    ],
)
def test_a_broken_project_opens_and_refuses_to_play(folder, broken):
    with headless_editor(write_files(folder, broken)) as ui:
        ui.press("f5")
        assert problems(ui) and ui.editor.session is None
        assert ui.editor.status.text.startswith("Cannot play")


@pytest.mark.parametrize("suffix", SOURCE_SUFFIXES)
def test_a_new_file_is_sound_and_can_be_undone(ui, folder, suffix):
    ui.menu("New file", f"New {suffix[1:]}...")
    ui.type("things/2 big\n")
    key = f"things/2 big{suffix}"
    assert ui.documents.unsaved == [key] and ui.has(f"file {key}") and problems(ui) == []
    ui.press("ctrl+s")
    assert (folder / key).exists()
    ui.press("ctrl+z")
    assert not (folder / key).exists() and not ui.has(f"tab {key}")


@pytest.mark.parametrize("name", ["Ball", "../out", "a:b", "", "notes.txt/a", "nul"])
def test_a_bad_name_keeps_the_dialog_open(ui, name):
    ui.press("ctrl+n")
    ui.type(f"{name}\n")
    assert ui.editor.questions[0].refusal and not ui.documents.unsaved


def test_renaming_and_moving_mend_every_use(ui, folder):
    write_files(folder, {"lib.graph.layout": "# moved\n"})
    before = on_disk(folder)
    ui.click("file lib.graph")
    ui.press("f2")
    ui.type("speeds\n")
    ui.drag("file ball.graph", "file art/")
    for old, new in {"art/": "pictures", "main.scene": "first"}.items():
        commands.move(ui.editor, old, new)
    assert problems(ui) == [] and not ui.documents.unsaved
    assert ui.editor.scene_key == "first.scene" and not (folder / "art").exists()
    moved = {"pictures/ball.png", "pictures/ball.graph", "speeds.graph", "speeds.graph.layout"}
    assert moved < set(on_disk(folder))
    ui.press(*["ctrl+z"] * 4)
    assert on_disk(folder) == before


def test_a_rename_that_changes_only_letter_case_is_refused_with_a_way_out(ui):
    ui.click("file lib.graph")
    ui.press("f2")
    ui.type("Lib\n")
    assert "another name first" in ui.editor.questions[0].refusal


def test_deleting_asks_and_can_be_undone(ui, folder):
    ui.right_click("file art/")
    ui.menu("Delete...", "Delete")
    assert not (folder / "art").exists() and "ball.png" in problems(ui)[0].message
    ui.press("ctrl+z")
    assert (folder / "art/ball.png").read_bytes() == png() and problems(ui) == []


def test_go_to_file(ui):
    ui.press("ctrl+p")
    ui.type("note\n")
    assert ui.has("panel notes.txt")


def test_a_file_can_be_dropped_on_a_panel(ui):
    class Target(Panel):
        title, area, taken = "Target", "center", []

        def draw(self):
            imgui.button("Slot")
            self.taken += filter(None, [widgets.dropped_file(self.editor, (".png",))])

    ui.editor.add(target := Target(ui.editor))
    ui.editor.show(target)
    ui.settle()
    ui.drag("file notes.txt", "Slot")
    ui.drag("file art/ball.png", "Slot")
    assert target.taken == ["art/ball.png"]


def test_a_failing_panel_takes_nothing_else_down(ui):
    class Failing(Panel):
        title = "Failing"

        def draw(self):
            imgui.begin_child("inner")
            imgui.push_style_var(imgui.StyleVar_.alpha, 0.5)
            imgui.begin_table("table", 2)
            raise KeyError("oops")

    ui.is_strict = False
    ui.editor.add(panel := Failing(ui.editor))
    ui.editor.show(panel)
    ui.settle()
    ui.double_click("file notes.txt")
    assert ui.has("panel notes.txt") and imgui.get_style().alpha == 1
    assert [line.text.partition("\n")[0] for line in ui.editor.log.lines] == ["KeyError: 'oops'"]


def test_play_pause_step_and_stop_use_unsaved_work(ui, folder):
    before, front = on_disk(folder), ui.editor.active
    ui.documents.change("Edit", {"lib.graph": GAME["lib.graph"].replace("1", "3")})
    ui.menu("Play", "Pause")
    scene = ui.editor.session.scene
    ball, frame = scene.find("Ball"), scene.time.frame
    assert ui.has("game picture") and ball.position.x == 3 * frame > 0
    ui.click("Step one frame")
    assert ball.position.x == 3 * (frame + 1)
    ui.press("f6")
    assert scene.time.frame > frame + 1
    ui.click("Stop")
    assert ui.editor.session is None and ui.editor.active is front and on_disk(folder) == before


def test_the_log_leads_to_a_run_time_error(ui):
    graph = 'var n: int = 0\non start {\n    log("100%s")\n}\non update {\n    n = 1 // n\n}\n'
    ui.documents.change("Edit", {"ball.graph": graph})
    ui.press("f5")
    ui.until(lambda: ui.has("Run-time error in frame 1"))
    ui.press("f6")
    ui.click("tab Log")
    printed, error = ui.editor.log.lines
    assert printed.text == "100%s" and error.count > 1 and error.source.place.line == 6
    ui.click("log 1")
    assert ui.has("panel ball.graph") and ui.editor.session
    ui.press("f8")
    ui.click("Clear the log")
    assert not ui.editor.log.lines


ENDINGS = {"raise SystemExit": "called exit", "while True: pass": "endless loop"}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no timer for processor time")
@pytest.mark.parametrize("code", ENDINGS)
def test_python_that_exits_or_hangs_ends_only_the_game(tmp_path, code):
    module = (
        "from wireplay import Component\nclass Bad(Component):\n"
        f"    def on_update(self, dt):\n        {code}\n"
    )
    game = {"game.toml": 'modules = ["a.py"]', "a.py": module, "main.scene": "object A { Bad {} }"}
    with headless_editor(write_project(tmp_path / "game", game)) as ui:
        ui.editor.play()
        ui.editor.session.patience = 0.3
        ui.settle()
        assert ui.editor.session is None and ENDINGS[code] in ui.editor.log.lines[-1].text


def test_a_lone_graph_opens_and_plays(tmp_path):
    folder = write_files(tmp_path / "loose", {"a.graph": 'on start {\n    log("hi")\n}\n'})
    with headless_editor(folder / "a.graph") as ui:
        ui.press("f5")
        assert [line.text for line in ui.editor.log.lines] == ["hi"]


def test_resetting_the_layout_keeps_every_tab(ui):
    ui.open("notes.txt")
    first = ui.rect("panel notes.txt")
    ui.drag("tab notes.txt", (500, 300))
    assert ui.rect("panel notes.txt") != first
    ui.menu("View", "Reset layout")
    assert ui.rect("panel notes.txt") == first


@pytest.mark.parametrize(
    "text", ["", "a", "\n\n", "\ta \n  b\t\n", "\U0001f600 \u00e9\u4e2d\x0c\x1b"]
)
def test_the_text_editor_changes_only_what_is_typed(ui, text):
    ui.documents.change("Edit", {"notes.txt": text})
    ui.open("notes.txt")
    ui.click("text")
    ui.press("ctrl+home", "right", "left")
    assert ui.documents.undo_label == "Edit"
    ui.type("x")
    assert ui.documents.text("notes.txt") == f"x{text}"


def test_a_double_click_within_one_slow_frame(ui):
    ui.move("file notes.txt")
    for is_down in (True, False, True, False):
        ui.io.add_mouse_button_event(0, is_down)
    for _ in range(4):
        ui.shell.frame(0.4)
    ui.settle()
    assert ui.has("panel notes.txt")

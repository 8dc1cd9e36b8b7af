import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.editor import headless_editor
from support.projects import write_project
from wireplay.authoring.text.keywords import marked_words
from wireplay.editor.graph.overlay import Overlay, Overlays

EXAMPLES = Path(__file__).parents[4] / "examples"
KEY, LAYOUT = "main.graph", "main.graph.layout"
TEXT = """\
prop speed: float = 420
var hits: int = 0

on start {
    wait(0.5)
    hits = 3
}

on update {
    self.rotation += speed * time.delta
    greet()
}

func greet() {
    log("hello")
}
"""


@contextmanager
def opened(folder, text=TEXT):
    """Afterwards, undoing everything must give the first bytes."""
    (folder / KEY).write_text(text)
    with headless_editor(folder / KEY, (1600, 900)) as ui:
        ui.settle()
        ui.tab, ui.text = ui.editor.tabs[0], lambda: ui.documents.text(KEY)
        left, _, right, bottom = ui.rect("canvas")
        ui.nothing = (left + right) / 2, bottom - 150
        yield ui
        while ui.documents.history.done:
            ui.documents.undo()
            ui.frames()
        assert (ui.documents.unsaved, ui.tab.document.graph.text) == ([], text)


@pytest.fixture
def ui(tmp_path):
    with opened(tmp_path) as driver:
        yield driver


def test_typing_a_value_changes_one_line(ui):
    ui.click("field wait.seconds")
    ui.type("2\n")
    assert ui.text() == TEXT.replace("0.5", "2")
    assert ui.documents.unsaved == [KEY]


def test_dragging_a_number_is_one_step(ui):
    x, y = ui.point("field Set hits.to")
    ui.drag((x, y), (x + 40, y))
    assert ui.text() == TEXT.replace("hits = 3", "hits = 13")
    assert len(ui.documents.history.done) == 1


def test_moving_and_expanding_change_only_the_layout(ui):
    x, y = ui.point("box wait")
    ui.drag((x, y), (x + 30, y + 20))
    assert ui.point("box wait") == pytest.approx((x + 30, y + 20), abs=1)
    ui.right_click("box speed * time.delta")
    ui.click("Expand formula")
    assert ui.has("box *")
    assert ui.documents.unsaved == [LAYOUT]
    ui.press("ctrl+z", "ctrl+z")
    assert ui.point("box wait") == (x, y)


def test_a_wire_dropped_on_nothing_adds_a_wired_node_there(ui):
    ui.drag("out log.signal", ui.nothing)
    ui.type("wait_frames\n")
    assert 'log("hello")\n    wait_frames(' in ui.text()
    assert ui.point("in wait_frames.signal") == pytest.approx(ui.nothing, abs=2)


def test_adding_linking_and_cutting(ui):
    ui.right_click(ui.nothing)
    ui.type("get speed\n")
    assert "loose" in ui.text()
    ui.drag("out speed.value", "in Set hits.to")
    assert "needs an int" in ui.editor.status.text
    ui.drag("in wait.seconds", "out speed.value")
    assert ui.text() == TEXT.replace("0.5", "speed")
    with ui.holding("alt"):
        ui.click("in wait.seconds")
    assert "wait(speed)" not in ui.text()


def test_a_wire_between_roots_offers_a_variable(ui):
    ui.drag("out speed * time.delta.value", "in wait.seconds")
    ui.click("Carry it through a new variable")
    assert "wait(last_value)" in ui.text()


def test_a_refused_formula_stays_open(ui):
    ui.double_click("box speed * time.delta")
    ui.type("speed *\n")
    assert ui.has("refusal")
    ui.type("speed / 2\n")
    assert ui.text() == TEXT.replace("speed * time.delta", "speed / 2")


def test_clipboard_delete_and_collapse(ui):
    ui.click("box wait")
    ui.press("ctrl+c")
    ui.move(ui.nothing)
    ui.press("ctrl+v")
    assert ui.text().count("wait(0.5)") == 2
    ui.press("delete")
    assert ui.text().strip() == TEXT.strip()
    ui.click("box Set hits")
    ui.press("ctrl+g")
    ui.type("reset\n")
    assert "func reset() {\n    hits = 3\n}" in ui.text()


def test_double_click_enters_a_func(ui):
    ui.double_click("box greet")
    assert [box.title for box in ui.tab.document.selection] == ["Func greet"]


def test_the_side_panel_edits_declarations(ui):
    ui.click("prop speed")
    ui.click("Name")
    ui.press("ctrl+a")
    ui.type("pace\n")
    assert ui.text() == TEXT.replace("speed", "pace")
    ui.click("func greet")
    ui.click("Add to Inputs")
    assert "func greet(value: float)" in ui.text()
    ui.menu("Add to Variables", "New var", "pick Type", "string")
    assert ': string = ""' in ui.text()
    ui.drag("var hits", ui.nothing)
    ui.click("Add to hits")
    assert "hits += 1" in ui.text()


def test_the_text_pane_is_in_step(ui):
    ui.click("Show the text")
    ui.click("box wait")
    assert ui.tab.text.cursor.line == 5
    ui.click("text")
    ui.press("ctrl+end")
    ui.type("on destroy {")
    assert ui.has("first problem")
    ui.click("field wait.seconds")
    assert ui.has("prompt")  # only the root with the mistake is locked
    ui.press("escape")
    ui.click("text")
    ui.press("ctrl+end")
    ui.type("}")
    assert [box.title for box in ui.tab.document.selection] == ["On destroy"]


def test_roots_that_an_edit_keeps_look_as_if_drawn_afresh(ui):
    def looks():
        picture = ui.tab.document.picture
        return [(it.key, it.rect) for it in picture.boxes], [it.curves() for it in picture.wires]

    last = ui.tab.document.picture.sections[-1]
    top, (x, y) = last.rect.y, ui.point("out greet.signal")
    ui.drag((x, y), (x + 80, y))
    ui.type("if\n")
    ui.drag("out If.else", (ui.rect("box Func greet")[2] + 20, ui.rect("box Func greet")[1] - 20))
    ui.type("wait\n")
    assert ui.tab.document.picture.sections[-1] is last
    assert last.rect.y > top
    before = looks()
    ui.tab.document.redraw()
    assert looks() == before


def test_zoom_keeps_the_point_under_the_pointer(ui):
    before = ui.point("box wait")
    ui.scroll(before, 3)
    assert ui.tab.canvas.camera.zoom > 1.2
    assert ui.point("box wait") == pytest.approx(before, abs=2)


def test_an_overlay_joins_in(ui):
    class Watcher(Overlay):
        def paint(self, document, painter, boxes, wires):
            self.titles = [box.title for box in boxes]

        def tooltip(self, document, hit):
            return "ran twice"

    ui.editor.service(Overlays).append(watcher := Watcher())
    ui.move("box wait")
    ui.frames(40)
    assert "wait" in watcher.titles
    assert ui.has("tip ran twice")


@pytest.mark.parametrize("name", sorted(it.parent.name for it in EXAMPLES.glob("*/game.toml")))
def test_opening_and_saving_changes_no_byte(tmp_path, name):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name)
    before = {path: path.read_bytes() for path in folder.rglob("*.graph*")}
    with headless_editor(folder) as ui:
        for path in folder.rglob("*.graph"):
            ui.open(path.relative_to(folder).as_posix())
            assert ui.has("canvas")
            ui.press("ctrl+s")
    assert {path: path.read_bytes() for path in folder.rglob("*.graph*")} == before


def test_each_type_has_its_editor(tmp_path):
    text = """\
enum Mode { Easy, Hard }
var mode = Mode.Easy

on start { mode = Mode.Easy }

on start { self.scale = vec2(1, 2) }

on start { self.active = true }

on start { self.get(Sprite).color = color("#ff8844") }

on start { log("hi") }
"""
    with opened(tmp_path, text) as ui:
        ui.menu("field Set mode.to", "Hard", "field Set self.active.to", "field log.value")
        ui.type('a "b"\n')
        ui.click("field Set self.scale.to")
        ui.type("5\n")
        ui.press("escape")
        ui.menu("field Set Sprite.color.to", "colour")
        for part in ("{ mode = Mode.Hard", "vec2(5, 2)", "= false", r'log("a \"b\"")'):
            assert part in ui.text()
        assert "#ff8844" not in ui.text()


def selected(ui):
    return sorted(box.title for box in ui.tab.document.selection)


def test_box_select_align_and_tidy(ui):
    first, last = ui.rect("box wait"), ui.rect("box Set hits")
    ui.drag((first[0] - 10, first[1] - 10), (last[2] + 10, last[3]))
    assert selected(ui) == ["Set hits", "wait"]
    x, y = ui.point("box log")
    with ui.holding("shift"):
        ui.drag((x + 200, y + 90), (x, y))
    assert selected(ui) == ["Set hits", "log", "wait"]
    ui.right_click("box wait")
    ui.menu("Align", "Right")
    assert len({ui.rect(f"box {title}")[2] for title in selected(ui)}) == 1
    assert ui.documents.unsaved == [LAYOUT]
    ui.click("Tidy up")
    assert (ui.rect("box wait"), ui.rect("box Set hits")) == (first, last)
    assert not ui.documents.exists(LAYOUT)


def test_a_file_is_picked_from_those_that_fit(tmp_path):
    write_project(tmp_path, {"a.prefab": "object A { }", "more/b.prefab": "object B { }"})
    with opened(tmp_path, 'on start { spawn("a.prefab") }\n') as ui:
        ui.click("field spawn.prefab")
        assert ui.has("a.prefab") and not ui.has("main.scene")
        ui.type("more\n")
        assert 'spawn("more/b.prefab")' in ui.text()
        assert not ui.tab.document.graph.problems


def test_the_menus_of_pins_and_branches(tmp_path):
    text = """\
var n = 0
on start { log([n, 2]) }
on start { switch(n) { 1 { } 2 { } } }
on start { if n > 0 { } }
on start { self.scale = vec2(1, 2) }
"""
    with opened(tmp_path, text) as ui:

        def choose(target, item, typed=""):
            ui.right_click(target)
            ui.click(item)
            ui.type(typed)
            return " ".join(ui.text().split())

        assert "log([n, 2, 0])" in choose("box List", "Add pin")
        assert "log([n, 0])" in choose("in List.1", "Remove pin")
        assert "log([n, n + 1])" in choose("in List.1", "Type an expression", "n + 1\n")
        assert "{ 5 { } 2 { } }" in choose("out Switch.1", "Change case", "5\n")
        assert "{ 5 { } }" in choose("out Switch.2", "Remove branch")
        assert "5 { } else { }" in choose("box Switch", "Add case", "else\n")
        assert "else if" in choose("box If", "Add else if")
        assert "else if" not in choose("out If.then", "Remove branch")
        choose("in Set self.scale.to", "Show as a node")
        ui.click("field vec2.y")
        ui.type("3\n")
        assert "vec2(1, 3)" in ui.text()
        choose("box vec2", "Fold into its pin")
        assert ui.has("field Set self.scale.to")


def test_double_click_enters_a_func_in_another_file(tmp_path):
    write_project(tmp_path, {"tools.graph": "func rest() { }\n\nfunc greet() { log(1) }\n"})
    with opened(tmp_path, 'use "tools.graph"\n\non start { tools.greet() }\n') as ui:
        ui.double_click("box tools.greet")
        assert ui.editor.active.key == "tools.graph"
        assert [box.title for box in ui.editor.active.document.selection] == ["Func greet"]


def test_a_problem_leads_to_its_node(tmp_path):
    text = "on start { log(1) }\n" * 40 + "on start { log(2); no_such_node() }\n"
    with headless_editor(write_project(tmp_path, {KEY: text})) as ui:
        ui.until(lambda: ui.has("problem 0"))
        ui.click("problem 0")
        ui.tab = ui.editor.active
        assert selected(ui) == ["no_such_node"]
        (left, top, right, bottom), (x, y) = ui.rect("canvas"), ui.point("box no_such_node")
        assert left < x < right and top < y < bottom


def test_a_comment_keeps_its_lines_in_the_side_panel(tmp_path):
    with opened(tmp_path, "var a = 0\n# One.\n# Two.\nvar b = 0\n") as ui:
        ui.menu("var b", "Comment")
        ui.press("ctrl+end", "ctrl+enter")
        ui.type("Three.\n")
        assert ui.text() == "var a = 0\n# One.\n# Two.\n# Three.\nvar b = 0\n"


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("server on start { let state = start run() } # if", "server on let start"),
        ('sync var on: state = "if" if a.in else none', "sync var if else none"),
        ("func from(def: int) { goto Idle }", "func goto"),
    ],
)
def test_the_text_pane_knows_our_keywords(line, keywords):
    assert [word for _, word, is_ours in marked_words(line, True) if is_ours] == keywords.split()


def test_open_tabs_come_back(tmp_path):
    folder = write_project(tmp_path / "game", {KEY: TEXT, "gone.graph": ""})
    with headless_editor(folder) as ui:
        ui.open("gone.graph")
        ui.open(KEY)
    (folder / "gone.graph").unlink()
    with headless_editor(folder) as ui:
        assert [tab.key for tab in ui.editor.tabs] == [KEY]
        assert not ui.editor.status.text

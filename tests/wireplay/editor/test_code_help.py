"""Completion and hover in the text pane."""

import pytest

from support.editor import headless_editor
from support.projects import write_project
from wireplay.editor.ui.code import CodeEditor
from wireplay_graphs.problems import Place

GRAPH = "prop speed: float = 2  # pixels a frame\n\non update {\n    \n}\n"


@pytest.fixture
def pane(tmp_path, monkeypatch):
    made = []
    init = CodeEditor.__init__
    monkeypatch.setattr(CodeEditor, "__init__", lambda *it: (init(*it), made.append(it[0]))[0])
    with headless_editor(write_project(tmp_path / "game", {"a.graph": GRAPH})) as driver:
        driver.editor.open("a.graph", as_text=True)
        driver.settle()
        driver.code = made[-1]
        driver.code.go_to(Place(4, 5))
        driver.settle()
        yield driver


def line(driver, number=4):
    return driver.documents.text("a.graph").split("\n")[number - 1].strip()


def test_typing_offers_names_and_keys_or_a_click_take_one(pane):
    pane.type("self.")
    pane.type("rot")
    assert pane.has("suggestion rotation") and not pane.has("suggestion position")
    assert pane.has("tip object.rotation: float")
    pane.press("enter")
    assert line(pane) == "self.rotation" and not pane.has("suggestion rotation")
    pane.type(" = cl")
    pane.click("suggestion clamp")
    pane.type("(")
    assert pane.has("call clamp 0")
    pane.type("sp")
    pane.press("down", "up", "tab")
    pane.type(",")
    assert pane.has("call clamp 1")
    pane.type(" 0, 1)")
    assert line(pane) == "self.rotation = clamp(speed, 0, 1)"
    assert not any(name.startswith(("call", "suggestion")) for name in pane.marks)


def test_the_list_keeps_out_of_the_way(pane):
    pane.type("speed = speed")
    pane.press("enter")
    assert (line(pane), line(pane, 5), line(pane, 6)) == ("speed = speed", "", "}")
    pane.press("ctrl+space")
    assert pane.has("suggestion speed")
    pane.press("escape")
    assert not pane.has("suggestion speed")
    pane.type("# sp")
    assert not pane.has("suggestion speed")


def test_the_pointer_resting_on_a_name_describes_it(pane):
    view = pane.code._view
    corner = view.doc_pos2_screen_pos(view.DocPos(0, 7))
    pane.move((corner.x, corner.y + 6))
    assert not pane.has("tip prop speed: float = 2")
    pane.frames(30)
    assert pane.has("tip prop speed: float = 2")
    pane.move((corner.x + 1, corner.y + 6))
    assert pane.has("tip prop speed: float = 2")
    pane.type(" ")
    assert not pane.has("tip prop speed: float = 2")

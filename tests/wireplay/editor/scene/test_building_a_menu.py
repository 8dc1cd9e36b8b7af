import pytest

from support.editor import headless_editor
from support.projects import write_project


@pytest.fixture
def ui(tmp_path):
    project = write_project(tmp_path / "game", {"game.toml": "", "main.scene": "object Box {}\n"})
    with headless_editor(project, (1500, 1400)) as driver:
        yield driver


def test_an_empty_object_that_becomes_a_widget_stays_on_the_screen(ui):
    ui.menu("Create an object", "Create Empty")
    assert "position" in ui.documents.text("main.scene")
    ui.click("Add component")
    ui.type("panel\n")
    assert "Panel" in ui.documents.text("main.scene")
    assert "position" not in ui.documents.text("main.scene")


def test_a_new_child_can_be_named_at_once(ui):
    ui.menu("Create an object", "Create Panel")
    assert "Column" in ui.documents.text("main.scene")
    ui.click("object.run_when_paused")
    ui.right_click("object Panel")
    ui.menu("Create child", "Create Label")
    ui.press("f2")
    ui.type("Title\n")
    assert ui.has("object Panel/Title")

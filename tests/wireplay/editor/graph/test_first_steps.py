"""What someone who is new to the canvas tries first."""

import pytest

from support.editor import headless_editor
from wireplay.editor.ui import widgets

KEY = "main.graph"
TEXT = """\
prop speed: float = 120

on update {
    self.move_toward(vec2(0, 0), step = 0.0)
}
"""


@pytest.fixture
def ui(tmp_path):
    (tmp_path / KEY).write_text(TEXT)
    with headless_editor(tmp_path / KEY, (1600, 900)) as ui:
        ui.settle()
        left, _, right, bottom = ui.rect("canvas")
        ui.nothing, ui.text = ((left + right) / 2, bottom - 150), lambda: ui.documents.text(KEY)
        yield ui


def test_a_new_operator_has_pins_and_a_variable_drops_onto_one(ui):
    ui.drag("in move_toward.step", ui.nothing)
    ui.type("multiply\n")
    ui.drag("prop speed", "in *.a")
    assert ui.text() == TEXT.replace("0.0", "speed * 1")


@pytest.mark.parametrize(("pin", "words"), [("point", "random_direction"), ("target", "find")])
def test_wiring_over_a_plain_value_leaves_nothing_behind(ui, pin, words):
    ui.drag(f"in move_toward.{pin}", ui.nothing)
    ui.type(f"{words}\n")
    assert f"{words}(" in ui.text()
    assert "loose" not in ui.text()


@pytest.mark.parametrize(("typed", "name"), [("hit", "hit"), (" gem  taken", "gem_taken")])
def test_a_new_declaration_is_named_by_typing(ui, typed, name):
    ui.click("Add to Events")
    ui.type(f"{typed}\n")
    assert f"event {name}\n" in ui.text()


def test_the_nodes_for_another_object_do_not_say_self(ui):
    ui.right_click(ui.nothing)
    ui.type("find\n")
    ui.drag("out find.value", (ui.nothing[0] + 300, ui.nothing[1]))
    ui.type("position")
    ui.click("entry object.position")
    assert 'find("").position' in ui.text()


def test_the_edit_menu_works_on_the_selected_nodes(ui):
    ui.menu("box move_toward", "Edit", "Cut")
    assert "move_toward" not in ui.text()
    ui.menu("Edit", "Paste")
    assert "move_toward" in ui.text()
    ui.menu("Edit", "Find in the graph")
    ui.type("toward")
    assert ui.has("1 of 1")


def test_tidying_leaves_no_empty_layout_file(ui):
    x, y = ui.point("box On update")
    ui.drag((x, y), (x + 30, y + 60))
    assert ui.documents.unsaved == [f"{KEY}.layout"]
    ui.press("l")
    assert ui.documents.unsaved == []


def test_a_new_nodes_tooltip_waits_until_the_pointer_moves(ui):
    def has_tip():
        ui.frames(60)
        return any(name.startswith("tip ") for name in ui.marks)

    ui.right_click(ui.nothing)
    ui.type("begin play\n")
    assert not has_tip()
    ui.move("box On start")
    assert has_tip()


def test_roots_of_one_event_show_what_they_begin_with(ui, monkeypatch):
    shown, shorten = [], widgets.shortened
    monkeypatch.setattr(widgets, "shortened", lambda *it: shown.append(it[0]) or shorten(*it))
    ui.right_click(ui.nothing)
    ui.type("on jump pressed\n")
    assert {'if input.pressed("jump")', "self.move_toward(vec2(0, 0), step = 0.0)"} <= set(shown)

"""The form for game.toml."""

import tomllib

import pytest

from support.editor import headless_editor
from support.projects import write_project
from wireplay.project.config import edit_config

SETTINGS = """# My game
title   = "Old"  # shown above
modules = []

[input]  # mine
dash = [
    "x",  # left hand
    "c",
    "pad_b",  # thumb
]
"""


@pytest.fixture
def ui(tmp_path):
    files = {"game.toml": SETTINGS.replace("\n", "\r\n"), "two.scene": "", "nodes.py": ""}
    with headless_editor(write_project(tmp_path, files), (1600, 900)) as ui:
        ui.click("Project settings")
        ui.text = lambda: ui.documents.text("game.toml")
        yield ui
        while ui.documents.history.done:
            ui.documents.undo()
        assert ui.documents.unsaved == []


def test_the_form_changes_only_what_is_set(ui):
    ui.click("title")
    ui.type('A "new" \\ one')
    assert ui.text() == SETTINGS.replace('"Old"', r'"A \"new\" \\ one"')
    ui.click("fixed_rate")
    ui.type("many\n")
    assert ui.editor.status.is_refusal and "from 1 to 1000" in ui.editor.status.text
    ui.click("window.size height")
    ui.type("360\n")
    ui.menu("window.pixel_art", "start_scene", "two.scene", "Add to modules", "nodes.py")
    read = tomllib.loads(ui.text())
    assert read["window"] == {"size": [800, 360], "pixel_art": True} and "fixed_rate" not in read
    assert (read["start_scene"], read["modules"]) == ("two.scene", ["nodes.py"])
    assert SETTINGS.partition("[input]")[2] in ui.text() and ui.text().startswith("# My game\n")


def test_actions_are_added_bound_and_reset(ui):
    ui.menu("Input page", "Unbind c from dash")
    assert ui.text() == SETTINGS.replace('    "c",\n', "")
    ui.click("Add an action")
    ui.type("wall jump\n")
    assert ui.has("press a key")
    ui.click("Or pick from a list...")
    ui.type("mouse back\n")
    ui.click("Unbind space from jump")
    actions = tomllib.loads(ui.text())["input"]
    assert (actions["wall_jump"], actions["jump"]) == (["mouse_back"], ["pad_a"])
    ui.menu("Reset jump", "Remove wall_jump")
    assert ui.text() == SETTINGS.replace('    "c",\n', "")


def test_a_file_with_a_mistake_shows_as_text(ui):
    ui.documents.change("Type", {"game.toml": "title = "})
    ui.until(lambda: ui.has("error in text"))
    assert not ui.has("title")


@pytest.mark.parametrize(
    "text",
    [
        "window.size = [1, 2]\n",
        "window = { size = [1, 2] }\n",
        'start_scene = "levels\\one.scene"\n[window]\nsize = [1, 2]',
    ],
)
def test_other_ways_to_write_the_file_are_edited_too(text):
    changes = {"window.size": [3, 2], "window.pixel_art": True, "title": "T", "ui.theme": None}
    read = tomllib.loads(edit_config(text, changes))
    assert read["window"] == {"size": [3, 2], "pixel_art": True}
    assert read["title"] == "T" and "ui" not in read


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_new_key_leaves_the_next_tables_comment_with_it(gap):
    text = f'title = "a"\n{gap}# Size.\n[window]\nsize = [1, 2]\n{gap}# Keys.\n[input]\n'
    expected = text.replace('"a"\n', '"a"\nfixed_rate = 9\n').replace(
        "2]\n", "2]\npixel_art = true\n"
    )
    assert edit_config(text, {"fixed_rate": 9, "window.pixel_art": True}) == expected

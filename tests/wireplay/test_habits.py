"""Errors that know what other languages and engines call things."""

import pytest

from support.projects import write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

DECLARED = """
enum Mode { Easy, Hard }
var items = [1]
var entries = {"a": 1}
var cells = grid(2, 2, 0)
var room = Rect(0, 0, 2, 2)
"""


def message_of(tmp_path, files):
    (problem,) = Inspection(Project(write_project(tmp_path, files))).check().problems
    return problem.message


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("enumerate(items)", "for i, item in items"),
        ("entries.items()", "for key, value in entries"),
        ("items.filter(true)", "[x for x in items if condition]"),
        ("items.contains(1)", "item in items"),
        ("cells.width", "columns"),
        ("cells.contains(vec2(0, 0))", "cell in grid"),
        ("room.width", "size.x"),
        ("room.contains(vec2(0, 0))", "has_point"),
        ("room.intersects(room)", "overlaps"),
        ("Mode.Easy.name", "string(choice)"),
        ("Mode.values()", "choices(Mode)"),
    ],
)
def test_a_graph_is_told_what_to_write(tmp_path, written, advice):
    files = {"main.scene": "", "a.graph": f"{DECLARED}on start {{ log({written}) }}"}
    assert f"`{advice}`" in message_of(tmp_path, files)


@pytest.mark.parametrize(("written", "meant"), [("Checkbox", "Toggle"), ("LineEdit", "TextField")])
def test_a_scene_is_told_a_widgets_name(tmp_path, written, meant):
    assert f"`{meant}`" in message_of(tmp_path, {"main.scene": f"object A {{ {written} {{}} }}"})

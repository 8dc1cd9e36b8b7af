"""What stays put while editing; reroute points, comment boxes, and finding one's way."""

import shutil
from pathlib import Path

import pytest

from support.canvas import KEY, LAYOUT, along, on_canvas, places, selected
from support.editor import headless_editor
from support.pictures import hidden_wires, overlaps, titled
from wireplay_graphs.picture.parts import around

EXAMPLES = Path(__file__).parents[4] / "examples"
TEXT = """\
var n = 1.5

on start {
    wait(n)
    log(max(abs(n), sqrt(n)))
}

on update {
    shake()
}
"""
STATES = "state A {\n    on enter { log(1) }\n}\n\nstate B {\n    on enter { wait(2) }\n}\n"


@pytest.fixture
def ui(tmp_path):
    with on_canvas(tmp_path, TEXT) as driver:
        yield driver


def test_a_tween_in_the_coins_row_moves_only_what_follows_it_there(tmp_path):
    with headless_editor(
        shutil.copytree(EXAMPLES / "platformer", tmp_path / "p"), (2400, 900)
    ) as ui:
        ui.open("graphs/coin.graph")
        ui.document = ui.editor.active.document
        before, (x, y) = places(ui), ui.point("out play_sound.signal")
        follows = {titled(ui.document.picture, it).statement for it in ("spawn", "destroy")}
        ui.drag((x, y), (x + 30, y))
        ui.type("tween\n")
        picture, now = ui.document.picture, places(ui)
        moved = [
            box for box in picture.boxes if before.get(box.node, now[box.node]) != now[box.node]
        ]
        assert moved and all(box.statement in follows for box in moved)
        assert all(box.y == before[box.node][1] for box in moved)
        assert titled(picture, "tween").y == titled(picture, "spawn").y and not overlaps(picture)


def test_a_tall_node_stays_on_its_row_and_the_row_below_gives_way(tmp_path):
    with on_canvas(tmp_path, "on start {\n" + "log(1)\n" * 18 + "}\n") as ui:
        x, y = ui.point("out On start.signal")
        ui.drag((x, y), (x + 20, y))
        ui.type("tween\n")
        picture = ui.document.picture
        assert titled(picture, "tween").y == titled(picture, "On start").y
        assert len({box.y for box in picture.boxes}) == 2 and not overlaps(picture)


def test_deleting_and_shortening_move_nothing_and_write_no_layout(ui):
    before = places(ui)
    ui.click("box wait")
    ui.press("delete")
    ui.click("box n")
    ui.press("delete")
    assert places(ui).items() <= before.items() and ui.documents.unsaved == [KEY]
    ui.press("l")
    assert not places(ui).items() <= before.items()


def test_what_was_arranged_opens_as_it_was_left(ui):
    ui.drag("out shake.signal", ui.nothing)
    ui.type("wait frames\n")
    ui.click("box wait")
    ui.press("delete", "ctrl+s")
    left = {
        box.key: box.rect for box in ui.document.picture.boxes if box.key.startswith("on update")
    }
    ui.press("ctrl+w")
    ui.open(KEY)
    assert {
        box.key: box.rect for box in ui.editor.active.document.picture.boxes
    }.items() >= left.items()
    ui.press("ctrl+z", "ctrl+z", "ctrl+s")


def test_a_states_frame_grows_round_its_nodes_and_the_next_gives_way(tmp_path):
    with on_canvas(tmp_path, STATES) as ui:
        x, y = ui.point("box log")
        ui.drag((x, y), (x + 250, y + 120))
        first, second = (each.rect for each in ui.document.picture.frames)
        assert around([first, titled(ui.document.picture, "log").rect]) == first
        assert second.y > first.bottom


def test_a_reroute_point_is_added_dragged_kept_and_removed(ui):
    def points():
        return [it for wire in ui.document.picture.wires for it in wire.points]

    camera, spot = ui.tab.canvas.camera, along(ui, "out wait.signal", "in log.signal")
    ui.double_click(spot)
    ui.drag(spot, lower := (spot[0], spot[1] + 200))
    assert camera.to_screen(*points()[0]) == pytest.approx(lower, abs=2)
    assert " via " in ui.documents.text(LAYOUT) and ui.documents.unsaved == [LAYOUT]
    before = points()
    ui.drag("out shake.signal", ui.nothing)
    ui.type("wait\n")
    ui.click("field wait.seconds")
    ui.type("12\n")
    assert points() == before
    with ui.holding("alt"):
        ui.click(camera.to_screen(*before[0]))
    assert not points() and "wait(n) log(" in ui.text()


def test_a_comment_on_value_nodes_is_a_box_round_them(ui):
    def members():
        return sorted(box.title for each in ui.document.picture.comments for box in each.boxes)

    ui.click("box abs")
    with ui.holding("shift"):
        ui.click("box sqrt")
    ui.press("c")
    ui.type("Both ways\n")
    assert members() == ["abs", "sqrt"] and ui.documents.unsaved == [LAYOUT]
    (x, y), before = ui.point("comment Both ways"), ui.point("box sqrt")
    ui.drag((x, y), (x + 10, y + 200))
    assert ui.point("box sqrt") == pytest.approx((before[0] + 10, before[1] + 200), abs=1)
    ui.drag("box sqrt", (x + 500, y + 300))
    assert members() == ["abs"]
    ui.drag("box sqrt", (ui.point("box abs")[0], ui.point("box abs")[1] + 10))
    assert members() == ["abs", "sqrt"]
    ui.right_click("comment Both ways")
    ui.menu("Colour", "Green")
    assert ' comment green "Both ways" ' in ui.documents.text(LAYOUT)
    ui.click("comment Both ways")
    ui.press("delete")
    assert not members() and ui.documents.text(KEY) == TEXT


def test_a_comment_on_one_statement_is_in_the_text(ui):
    ui.click("box wait")
    ui.press("c")
    ui.type("Slowly\n")
    assert "# Slowly wait(n)" in ui.text()


def test_a_loose_node_dragged_onto_a_wire_goes_into_it(ui):
    for words, title, ends in (
        ("wait frames", "wait_frames", ("out On start.signal", "in wait.signal")),
        ("sin", "sin", ("out max.value", "in log.value")),
    ):
        ui.right_click(ui.nothing)
        ui.type(f"{words}\n")
        ui.drag(f"box {title}", along(ui, *ends))
        assert not overlaps(ui.document.picture)
        assert all(it.ends[0][0] < it.ends[1][0] for it in ui.document.picture.wires)
    assert ui.point("box wait_frames")[1] == ui.point("box wait")[1]
    assert "{ wait_frames() wait(n) log(sin(max(" in ui.text() and "loose" not in ui.text()


def test_a_second_wire_joins_and_what_it_displaces_is_shown(ui):
    ui.drag("out On update.signal", "in wait.signal")
    assert ui.text().count("shared_wait()") == 3 and "loose { shake() }" in ui.text()
    assert ui.has("notice") and [box.title for box in ui.document.cut_off] == ["shake"]
    assert all(words in ui.editor.status.text for words in ("shared_wait", "`shake` is no longer"))


@pytest.mark.parametrize("titles", [["abs"], ["shake", "wait", "abs"]])
def test_a_comment_box_goes_with_its_nodes_into_a_shared_func(tmp_path, titles):
    with on_canvas(tmp_path, "on start { shake(); wait(abs(1)) }\non update { }\n") as ui:
        document = ui.document
        document.select([box for box in document.picture.boxes if box.title in titles])
        ui.click("Frame")
        ui.press("shift+c")
        ui.type("Why\n")
        ui.press("escape", "f")
        ui.drag("out On update.signal", "in wait.signal")
        (comment,) = document.picture.comments
        assert {box.title for box in comment.boxes} == set(titles) - {"shake"}
        assert "func shared_wait" in ui.text() and '"Why"' in ui.documents.text(LAYOUT)
        document.select(comment.boxes)
        ui.settle()
        ui.press("delete")
        assert 'The comment box "Why" went' in ui.editor.status.text


def test_branches_that_meet_go_on_below_them(tmp_path):
    text = "on start { if true { log(1); wait(1) } else { shake() } }\n"
    with on_canvas(tmp_path, text) as ui:
        ui.drag("out shake.signal", "in wait.signal")
        assert "else { shake() } wait(1)" in ui.text() and ui.has("notice")
        assert ui.point("box wait")[1] > ui.point("box shake")[1]
        assert not hidden_wires(ui.document.picture)


def test_a_node_that_a_wire_skips_steps_out_of_its_way(ui):
    before = ui.point("box wait"), ui.point("box log")
    ui.drag("out On start.signal", "in log.signal")
    assert ui.point("box wait")[1] > before[0][1] + 28 and ui.point("box log") == before[1]


def test_finding_ones_way_in_a_large_graph(tmp_path):
    text = "".join(f"func step_{n}() {{ wait({n}); log({n}); shake() }}\n" for n in range(80))
    with on_canvas(tmp_path, text) as ui:
        _, _, right, bottom = ui.rect("minimap")
        ui.click((right - 2, bottom - 2))
        assert ui.has("box Func step_79") and not ui.has("box Func step_0")
        ui.click("Frame")
        assert ui.has("label Func step_40") and not ui.has("minimap")
        ui.click("func step_3")
        assert ui.tab.canvas.camera.zoom == 1
        assert ui.point("box Func step_3")[1] == pytest.approx(ui.point("canvas")[1], abs=40)
        ui.click(ui.nothing)
        ui.press("ctrl+f")
        ui.type("step 7")
        assert selected(ui) == ["Func step_7"] and ui.has("1 of 17")
        ui.press("enter", "enter", "shift+enter", "escape")
        assert selected(ui) == ["Func step_17"] and ui.has("box Func step_17")
        ui.press("delete")
        assert "step_17" not in ui.text()

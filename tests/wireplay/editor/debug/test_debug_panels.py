import threading

import pytest

from support.display import virtual_display, wait_until
from support.editor import headless_editor, real_editor
from support.projects import write_project
from wireplay.debugging.inspection import instances_of
from wireplay.editor.debug.state import Debugging
from wireplay.recording import milestones
from wireplay_nodes.running.runtime import Runtime

GRAPH = """\
var coins = 0
var lives = 3

on update {
    if time.frame == 5 {
        earn(time.frame * 2)
        lives -= 1
    }
}

func earn(amount: int) {
    coins += amount
}
"""


def project(folder, graph=GRAPH):
    scene = "".join(f'object "{it}" {{\n    Script {{ graph = "a.graph" }}\n}}\n' for it in "AB")
    return write_project(folder / "game", {"main.scene": scene, "a.graph": graph}) / "a.graph"


@pytest.fixture
def ui(tmp_path):
    with headless_editor(project(tmp_path), (1600, 1000)) as driver:
        yield driver


def see(ui, *names):
    ui.until(lambda: all(map(ui.has, names)))
    ui.settle()


def stop_at_earn(ui):
    ui.click("box earn")
    ui.press("f9", "f5")
    see(ui, "Stopped at a breakpoint in frame 5", "finding earn")


def coins(ui):
    return [it.coins for it in instances_of(ui.editor.session.scene, "a.graph")]


def play_for(ui, frames):
    ui.press("f5")
    ui.until(lambda: ui.editor.session.timeline.frame > frames)
    ui.press("f6")


def test_the_call_stack_can_be_clicked_and_a_variable_edited(ui):
    stop_at_earn(ui)
    ui.press("f11", "f10")
    see(ui, "call 0: func earn  (A)", "call 1: on update  (A)", "local amount = 10")
    ui.click("call 1")
    see(ui, "finding earn")
    ui.press("shift+f11")
    see(ui, "variable coins = 10")
    ui.click("variable coins")
    ui.type("coins + 5\n")
    ui.click("Continue")
    see(ui, "call 0: on update  (B)")
    ui.click("Continue")
    assert coins(ui) == [15, 10] and not ui.editor.session.is_paused


def test_a_condition_is_checked_and_its_breakpoint_follows_an_edit(ui):
    ui.right_click("box earn")
    ui.click("Break when...")
    ui.type("chance(1)\n")
    assert "random number" in ui.editor.questions[0].refusal and not ui.editor.breakpoints.all
    ui.press("ctrl+a")
    ui.type('self.name == "B"\n')
    ui.documents.change("Edit", {"a.graph": GRAPH.replace("    if", "    coins += 0\n    if")})
    ui.press("f5")
    see(
        ui,
        "call 0: on update  (B)",
        "breakpoint earn",
        'breakpoint 0: a.graph:7  if self.name == "B"',
    )


@pytest.mark.parametrize("way", ["f8", "f5", "rewind", "quit"])
def test_leaving_a_stop_ends_its_frame(tmp_path, way):
    with headless_editor(project(tmp_path), (1600, 1000)) as ui:
        stop_at_earn(ui)
        debugger = ui.editor.session.debugger
        if way == "rewind":
            ui.menu("tab Timeline", "Go to the start")
            see(ui, "frame 0 of 5")
        elif way != "quit":
            ui.press(way)
        assert debugger.is_mid_frame == (way == "quit") and not ui.editor.log.errors
    assert "debugged frame" not in [it.name for it in threading.enumerate()]


def test_an_error_goes_to_its_node_from_a_closed_debugger(tmp_path):
    graph = GRAPH.replace("coins += amount", "coins += 7 // (amount - 10)")
    with headless_editor(project(tmp_path, graph), (1600, 1000)) as ui:
        ui.press("f5")
        see(ui, "Run-time error in frame 5", "local amount = 10", "call 1: on update  (A)")
        assert any(it.startswith("finding ") for it in ui.marks) and ui.editor.log.errors
        ui.press("f6")
        ui.until(lambda: ui.editor.session.timeline.frame > 9)


def test_only_an_open_debugger_instruments_and_only_an_open_profile_measures(ui):
    play_for(ui, 6)
    ui.press("f6")
    session = ui.editor.session
    assert not session.debugger.is_instrumented("a.graph")
    ui.menu("tab Debugger", "tab Profile", "tab a.graph", "instance", "instance 1")
    see(ui, "root a.graph: on update", "phase tick", "pin time.frame == 5.value = false")
    assert ui.editor.service(Debugging).instance.game_object.name == "B"
    ui.menu("tab Inspector", "tab Log")
    assert not session.debugger.is_instrumented("a.graph") and "tick" not in vars(session.scene)


def test_a_paused_game_replays_to_fill_in_the_pins(ui):
    play_for(ui, 9)
    ui.menu("tab Debugger", "tab a.graph")
    assert not ui.has("pin Func earn.amount = 10")
    ui.click("Replay to here, to fill in the pins")
    see(ui, "pin Func earn.amount = 10")


def test_a_call_into_python_leads_to_its_node(tmp_path):
    pytest.importorskip("llvmlite")
    graph = GRAPH.replace("== 5", "% 2 == 0").replace("lives -= 1", 'self.name = "C"')
    with headless_editor(project(tmp_path, graph)) as ui:
        play_for(ui, 2)
        scene = ui.editor.session.scene
        runtime = scene.services[Runtime]
        runtime.tiers._compiles_at = 0
        for compiled in runtime.tiers.linked:
            compiled.whole.settle()
        ui.click("tab Profile")
        ui.press("f6")
        see(ui, "call name 0")
        ui.click("call name 0")
        assert [it.title for it in ui.editor.active.document.selection] == ["Set self.name"]


def test_replay_with_a_change_and_a_saved_recording(ui):
    play_for(ui, 20)
    length = ui.editor.session.timeline.length
    ui.menu("tab Timeline", "Save the recording", "Save")
    ui.documents.change("Edit", {"a.graph": GRAPH.replace("* 2", "* 3")})
    ui.click("Replay with my change")
    see(ui, "First differs in frame 5")
    assert coins(ui) == [15, 15]
    ui.press("f8", "ctrl+z")
    ui.menu("Open a recording...", "Open")
    see(ui, f"frame 0 of {length}")
    ui.click("Watch the recording from here")
    see(ui, f"frame {length} of {length}", "The same as before")
    assert coins(ui) == [10, 10]


@pytest.mark.slow
def test_stop_read_step_rewind_and_find_a_last_write_with_real_input(tmp_path):
    with virtual_display(keys=True), real_editor(project(tmp_path), WIREPLAY_UI_SCALE="0.75") as ui:

        def wait_for(*names):
            wait_until(lambda: set(names) <= set(ui.marks), 60)
            ui.settle()

        ui.click("box earn")
        ui.press("F9", "F5")
        wait_for("Stopped at a breakpoint in frame 5", "pin time.frame == 5.value = true")
        ui.press("F11")
        wait_for("call 0: func earn  (A)", "local amount = 10")
        ui.press("shift+F11")
        wait_for("variable coins = 10", "variable lives = 3")
        ui.menu("Remove the breakpoint", "tab Timeline", "Continue")
        wait_until(lambda: any(it.startswith("frame ") and len(it) > 13 for it in ui.marks), 60)
        ui.press("F6")
        wait_for("Paused", "variable lives = 2")
        ui.click("Go to the start")
        wait_for("variable lives = 3", "variable coins = 0")
        ui.click("Go to the end")
        wait_for("variable coins = 10")
        ui.click("Who changed coins?")
        wait_for("coins was changed in frame 5", "From 0 to 10, by a.graph:12.")
        assert any(it.startswith("finding ") for it in ui.marks)


def test_a_global_is_edited_and_asked_about(tmp_path):
    graph = "global score = 0\non update {\n    if time.frame == 3 { score += 5 }\n}\n"
    with headless_editor(project(tmp_path, graph), (1600, 1000)) as ui:
        ui.click("tab Debugger")
        play_for(ui, 6)
        see(ui, "global score = 10")
        ui.click("Who changed score?")
        see(ui, "score was changed in frame 3", "From 5 to 10, by a.graph:3.")
        ui.menu("tab Timeline", "Replay with my change")
        see(ui, "The same as before")
        ui.click("global score")
        ui.type("score * 2\n")
        see(ui, "global score = 20")


def test_dragging_the_timeline_shows_the_game_as_it_moves(tmp_path, monkeypatch):
    monkeypatch.setattr(milestones, "_FIRST_GAP", 20)
    graph = "on update { self.position.x = time.frame }\n"
    with headless_editor(project(tmp_path, graph), (1600, 1000)) as ui:
        ui.click("tab Timeline")
        play_for(ui, 45)
        session = ui.editor.session
        scene, length, (left, top, right, _) = (
            session.scene,
            session.timeline.length,
            ui.rect("track"),
        )
        ui.move((right - 10, top + 9))
        ui.io.add_mouse_button_event(0, True)
        for frame in (43, 25, 3, 30):
            ui.move((left + 10 + (right - left - 20) * frame / length, top + 9))
            see(ui, f"frame {frame} of {length}", "In the past")
            assert scene.find("A").position.x == frame
        ui.io.add_mouse_button_event(0, False)
        see(ui, f"frame 30 of {length}", "In the past")
        assert session.scene is scene


def test_who_changed_a_field_of_an_object_that_has_no_graph(tmp_path):
    graph = 'on update {\n    if time.frame == 4 { find("Sign").get(Label).text = "open" }\n}\n'
    path = project(tmp_path, graph)
    with path.with_name("main.scene").open("a") as scene:
        scene.write('object Sign { Label { text = "shut" } }\n')
    with headless_editor(path, (1600, 1600)) as ui:
        play_for(ui, 8)
        ui.menu("tab Debugger", "object", "object 2", "component Label")
        see(ui, 'Label.text = "open"')
        ui.click("Who changed Label.text?")
        see(ui, "text was changed in frame 4", 'From "shut" to "open", by a.graph:2.')
        assert ui.has('Label.text = "open"')

import os
import threading
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.live_games import with_texts
from support.projects import write_project
from wireplay.debugging import recordings
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.editing import Edit
from wireplay.debugging.handoff import Handoff
from wireplay.debugging.inspection import (
    InstanceId,
    Pins,
    globals_of,
    instances_of,
    locals_of,
    variables_of,
    waits_of,
)
from wireplay.debugging.outline import Outline
from wireplay.debugging.probe import Probe
from wireplay.debugging.watching import Subject
from wireplay.editor.state.watchdog import Stuck, time_limit
from wireplay.project.project import Project
from wireplay.recording import file
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen
from wireplay_engine.input.service import Input
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Source
from wireplay_graphs.text.parser import parse_model
from wireplay_nodes.binding.graph import Graph

EXAMPLES = Path(__file__).parents[3] / "examples"
A = """\
event ping(n: int)
var total = 0
var seen: list[int] = []

func add(amount: int) {
    let sum = total + amount
    total = sum
}

func lucky() -> bool {
    return chance(0.5)
}

on update {
    let step = time.frame * 2
    add(step)
    emit ping(step)
    self.position.x += 1
}

on start {
    while true {
        seen.append(time.frame)
        wait_frames(5)
    }
}
"""
B = """\
var last = 0

on ping(n) {
    last = n
}
"""


def scene_of(*graphs, extra=""):
    return "".join(
        f'object "{name}" {{\n    Script {{ graph = "{key}" }}\n{extra}}}\n' for name, key in graphs
    )


class Play:
    def __init__(self, project, key="main.scene", tier="python"):
        self.timeline = Timeline(frozen(project), Start(key, 7), tier)
        self.debugger = Debugger(self.timeline)
        self.debugger.run(self.timeline.begin)

    def frames(self, count):
        """Fewer if it stops."""
        for _ in range(count):
            self.debugger.catch_up()
            self.debugger.work()
            self.debugger.run(partial(self.timeline.tick, 1 / 60))
            if self.debugger.finding or self.debugger.is_busy:
                self.debugger.work()
                break

    def outline(self, key):
        return Outline(parse_model(self.timeline.project.files.text(key), key))

    def break_at(self, key, line, condition=""):
        outline = self.outline(key)
        node = next(it for it in outline.statements if outline.model[it].place.line == line)
        breakpoint = self.debugger.breakpoints.toggle(key, outline, node)
        if breakpoint:
            breakpoint.condition = condition

    def step(self, kind):
        self.debugger.resume(kind)
        if not self.debugger.finding:
            self.frames(20)
        return self.stack

    @property
    def stack(self):
        return [f"{it.site.file[0]}{it.site.place.line}" for it in self.debugger.finding.calls]

    def instance(self, key, index=0):
        return instances_of(self.timeline.scene, key)[index]

    def who_changed(self, subject):
        self.debugger.who_changed(subject)
        self.debugger.work()
        return self.debugger.finding

    @property
    def hashes(self):
        return [it.state for it in self.timeline._frames]


@pytest.fixture
def play(tmp_path):
    plays = []

    def begin(files=(), **options):
        scene = scene_of(("One", "a.graph"), ("Two", "a.graph"), ("Ear", "b.graph"))
        folder = tmp_path / str(len(plays))
        write_project(folder, {"main.scene": scene, "a.graph": A, "b.graph": B} | dict(files))
        plays.append(Play(Project(folder), **options))
        return plays[-1]

    yield begin
    for each in plays:
        each.debugger.finish_frame()
        each.timeline.project.modules.close()


def test_a_breakpoint_stops_in_mid_frame_with_its_stack_locals_and_pins(play):
    game = play()
    game.frames(2)
    game.break_at("a.graph", 7)
    game.frames(5)
    stop, runtime = game.debugger.finding, game.debugger.runtime
    assert (stop.frame, game.stack, game.debugger.is_mid_frame) == (3, ["a7", "a16"], True)
    assert [game.debugger.root_name(it.site) for it in stop.calls] == ["func add", "on update"]
    named = [[(it.name, it.text) for it in locals_of(call, runtime)] for call in stop.calls]
    assert named == [[("amount", "6"), ("sum", "12")], [("step", "6")]]
    one = stop.calls[0].instance
    assert [it.text for it in variables_of(one)] == ["6", "[1]"]
    assert [(it.site.place.line, it.left) for it in waits_of(one)] == [(24, "3 frames left")]
    # The canvas may show a later version of the file.
    shown = Outline(parse_model(A.replace("    let sum", "    log(1)\n    let sum")))
    pins = Pins(game.debugger.probe, "a.graph", shown)
    pins.read(game.debugger.probe.trace_of(one.game_object), one)
    plus = next(it for it in shown.model.dag if shown.model[it].name == "+")
    assert pins.on(Source(plus), runtime) == ("12", "12", 3)


def test_steps_stay_with_their_instance(play):
    game = play()
    game.break_at("a.graph", 15)
    game.frames(1)
    game.break_at("a.graph", 15)
    assert [game.step("over"), game.step("into"), game.step("over")] == [
        ["a16"],
        ["a5", "a16"],
        ["a6", "a16"],
    ]
    assert game.step("out") == ["a17"]
    assert game.step("into") == ["b3", "a17"]  # a graph that was not instrumented
    assert [game.step("out"), game.step("over")] == [["a18"], ["a14"]]
    assert game.debugger.finding.frame == 2
    assert game.debugger.finding.calls[0].game_object.name == "One"


def test_a_run_that_was_already_waiting_stops_too_and_a_step_follows_it_through_its_wait(play):
    game = play()
    game.frames(3)
    game.break_at("a.graph", 24, 'self.name == "Two"')
    game.frames(9)
    assert (game.debugger.finding.frame, game.stack) == (6, ["a24"])
    assert (game.step("over"), game.debugger.finding.frame) == (["a23"], 11)


def test_steps_go_through_a_fork(play):
    branches = "branch {\nwait(0.05)\nn += 1\n}\nbranch {\nn += 2\n}\n"
    text = "on start {\nlet n = 1\nfork {\n" + branches + "}\nlog(n)\n}\n"
    game = play({"b.graph": text})
    game.break_at("b.graph", 3)
    game.frames(1)
    assert [game.step("over")[0] for _ in range(3)] == ["b5", "b6", "b12"]
    assert locals_of(game.debugger.finding.calls[0], game.debugger.runtime)[0].text == "4"


@pytest.mark.parametrize(
    ("condition", "frame", "message"),
    [
        ("amount == 8 and total > 10 and length(seen) == 1", 4, ""),
        ("seen[3] == 0", 1, "no item 3"),
        ("any([it > 1 for it in grid(2, 1, amount - 3).values()])", 3, ""),
        ("step > 0", 1, "step"),
        ("amount", 1, "bool"),
        ("random() < 2", 1, "random number"),
        ("lucky()", 1, "random number"),
        ("seen.pop() > 0", 1, "pop"),
        ("add(1)", 1, ""),
        ("true\n}\non update {", 1, "one expression"),
        ('__import__("os")', 1, "__import__"),
    ],
)
def test_conditions(play, condition, frame, message):
    game, plain = play(), play()
    game.break_at("a.graph", 7, condition)
    game.frames(9)
    assert game.debugger.finding.frame == frame and message in game.debugger.finding.message
    assert bool(game.debugger.finding.message) == (frame == 1)
    game.debugger.finish_frame()
    plain.frames(frame)
    assert game.hashes == plain.hashes


def test_only_what_is_debugged_is_instrumented_and_closing_leaves_nothing(play):
    game = play()
    plain, threads = game.instance("a.graph")._loaded.graph, threading.active_count()
    game.debugger.watched = "a.graph"
    game.frames(1)
    assert [game.debugger.is_instrumented(it) for it in ("a.graph", "b.graph")] == [True, False]
    game.debugger.watched = ""
    game.frames(1)
    assert game.instance("a.graph")._loaded.graph is plain
    assert "load" not in vars(game.debugger.runtime) and threading.active_count() <= threads


def test_a_breakpoint_in_a_used_file_stops_its_callers_also_after_a_reload(play):
    caller = 'use "c.graph" as c\nvar n = 0\non update {\n    n = c.twice(n + 1)\n}\n'
    library = "func twice(x: int) -> int {\n    return x * 2\n}\n"
    game = play({"b.graph": caller, "c.graph": library})
    game.break_at("c.graph", 2)
    game.frames(1)
    assert game.stack == ["c2", "b4"]
    game.debugger.finish_frame()
    edited = library.replace("    return x * 2", "    let y = 3\n    return x * y")
    game.timeline.reload(with_texts(game.timeline.project, {"c.graph": edited}))
    game.frames(1)
    assert game.stack == ["c3", "b4"]


def test_where_no_breakpoint_can_stop(play):
    game = play({"b.graph": "on render {\n    draw.circle(vec2(1, 1), 2)\n}\n"})
    with pytest.raises(Refusal, match="on render"):
        game.break_at("b.graph", 2)


def test_an_error_goes_back_to_its_node_with_the_values_that_caused_it(play):
    game = play({"b.graph": "on ping(n) {\n    let left = 6 - n\n    log(12 // left)\n}\n"})
    game.timeline.on_log = lambda line: None
    game.frames(9)
    stop = game.debugger.finding
    assert (stop.reason, stop.frame, game.stack) == ("error", 3, ["b3", "a17"])
    assert "zero" in stop.message
    assert [it.text for it in locals_of(stop.calls[0], game.debugger.runtime)] == ["6", "0"]
    game.frames(3)
    assert game.debugger.finding is None


def test_an_edit_is_replayed_and_waits_for_a_stopped_frame(play):
    game = play()
    game.break_at("a.graph", 18, "step == 4")
    game.frames(3)
    one = InstanceId.of(game.instance("a.graph"))
    with pytest.raises(Refusal, match="int"):
        game.debugger.edit(Edit(one, "total", '"many"'))
    game.debugger.edit(Edit(one, "total", "total * 100"))
    assert game.instance("a.graph").total == 6
    game.debugger.finish_frame()
    write = game.who_changed(Subject("total", one))
    assert (write.frame, write.writer, write.before, write.after) == (2, "edit", "6", "600")
    assert game.timeline.drift is None


@pytest.mark.parametrize("tier", ["python", "native"])
def test_the_last_write_of_another_graph(play, tier):
    if tier == "native":
        pytest.importorskip("llvmlite")
    text = (
        'use "a.graph" as A\nvar other: A = find("Two").get(A)\non late_update {\n'
        "    if time.frame == 7 { other.hp = 3 }\n}\n"
    )
    game = play({"a.graph": f"{A}var hp = 9\n", "b.graph": text}, tier=tier)
    game.frames(20)
    write = game.who_changed(Subject("hp", InstanceId.of(game.instance("a.graph", 1))))
    assert (write.frame, write.who, write.before, write.after) == (7, "b.graph:4", "9", "3")
    assert (game.timeline.frame, game.timeline.length) == (7, 20)
    write = game.who_changed(Subject("hp", InstanceId.of(game.instance("a.graph", 0))))
    assert (write.frame, write.who, write.after) == (0, "its scene file", "9")


@pytest.mark.parametrize("tier", ["python", "auto"])
def test_a_global_is_shown_edited_and_traced_to_its_writer_across_scenes(play, tier):
    text = """\
global lives = 3
global best = 5
on update {
    if time.frame == 4 { load_scene("main.scene") }
    if time.frame == 7 { lives -= 1 }
    if time.frame == 25 { reset_globals() }
    self.rotation = best
}
"""
    game = play({"b.graph": text}, tier=tier)
    game.frames(20)
    shown = [(it.name, it.text) for it in globals_of(game.debugger.runtime)]
    assert shown == [("best", "5"), ("lives", "2")]
    write = game.who_changed(Subject("lives"))
    assert (write.frame, write.who, write.before, write.after) == (7, "b.graph:5", "3", "2")
    game.frames(3)
    one = InstanceId.of(game.instance("a.graph"))
    game.debugger.edit(Edit(one, "lives", "lives + best", is_global=True))
    game.frames(3)
    write = game.who_changed(Subject("lives"))
    assert (write.frame, write.writer, write.after) == (10, "edit", "7")
    game.frames(20)
    write = game.who_changed(Subject("lives"))
    assert (write.frame, write.who, write.after) == (25, "b.graph:6", "3")
    write = game.who_changed(Subject("best"))
    assert (write.frame, write.who, write.after) == (0, "b.graph:2", "5")
    assert game.timeline.drift is None


def test_the_last_write_by_one_of_a_crowd(play):
    text = 'on update {\n    if self.name == "N250" { find("N3").position.y += 1 }\n}\n'
    crowd = scene_of(*[(f"N{number}", "b.graph") for number in range(300)])
    game = play({"b.graph": text, "main.scene": crowd})
    game.frames(4)
    write = game.who_changed(Subject("position", game_object=game.timeline.scene.find("N3")._id))
    assert (write.frame, write.who, write.after) == (4, "b.graph:2", "vec2(0.0, 4.0)")
    assert write.instance.find(game.timeline.scene).game_object.name == "N250"


def test_the_last_write_in_place_and_before_a_stop(play):
    game = play()
    game.break_at("a.graph", 16, "time.frame == 9")
    game.frames(20)
    one = InstanceId.of(game.instance("a.graph"))
    write = game.who_changed(Subject("total", one))
    assert (write.frame, write.who) == (8, "a.graph:7")
    write = game.who_changed(Subject("seen", one))
    assert (write.frame, write.who, write.after) == (6, "a.graph:23", "[1, 6]")


def test_the_last_write_by_physics_or_python(play):
    code = (
        "from wireplay import Component, Vec2\n\nclass Jumper(Component):\n"
        "    def on_update(self, dt):\n        if self.scene.time.frame == 4:\n"
        "            self.game_object.position = Vec2(5, 6)\n"
    )
    scene = 'object "J" {\n Jumper {}\n}\n'
    scene += 'object "P" {\n Body { velocity = vec2(60, 0) }\n Collider {}\n}\n'
    game = play({"game.toml": 'modules = ["code_of.py"]', "code_of.py": code, "main.scene": scene})
    game.frames(9)
    ids = [game.timeline.scene.find(name)._id for name in "PJ"]
    write = game.who_changed(Subject("position", game_object=ids[0]))
    assert (write.frame, write.who) == (9, "physics")
    write = game.who_changed(Subject("position", game_object=ids[1]))
    assert (write.frame, write.place) == (4, ("code_of.py", 6))
    assert (write.before, write.after) == ("vec2(0.0, 0.0)", "vec2(5.0, 6.0)")


@pytest.mark.parametrize("name", ["breakout", "pong", "platformer", "tower_defense", "asteroids"])
def test_debugging_changes_no_hash(name):
    project = Project(EXAMPLES / name)
    tier = "native" if name == "pong" and find_spec("llvmlite") else "python"
    plain, debugged = (Play(project, project.start_scene(), tier) for _ in range(2))
    keys = [it for it in project.files.keys() if it.endswith(".graph")]  # noqa: SIM118
    debugger, stops = debugged.debugger, 0
    for frame in range(150):
        for game in (plain, debugged):
            player = game.timeline.scene.services[Input]
            (player.press if frame % 20 < 9 else player.release)(
                ("enter", "space")[frame // 20 % 2]
            )
        debugger.watched = keys[frame // 3 % len(keys)] if frame % 7 else ""
        if frame % 5 == 0 and (
            instances := instances_of(debugged.timeline.scene, debugger.watched)
        ):
            debugger.stop_next_in(instances[0])
        plain.frames(1)
        debugger.run(partial(debugged.timeline.tick, 1 / 60))
        for _ in range(6):
            if debugger.is_mid_frame:
                stops += 1
                debugger.resume("into")
        debugger.finish_frame()
    assert stops > 10 and debugged.hashes == plain.hashes
    assert len(set(plain.hashes)) > 100 and not debugged.timeline.scene.errors


@pytest.mark.slow
def test_every_graph_of_the_examples_can_be_instrumented():
    for settings in sorted(EXAMPLES.glob("*/game.toml")):
        project, probe = Project(settings.parent), Probe(print)
        for path in sorted(settings.parent.rglob("*.graph")):
            plain = project.graph(path.relative_to(settings.parent).as_posix())
            twin = Graph(plain.library, plain.unit, probe)
            assert twin.compiled.python.code and (
                not twin.program.entries or ".reach(" in twin.compiled.python.source
            )
        project.modules.close()


def test_a_recording_is_saved_and_opened(play, tmp_path):
    game = play()
    game.frames(12)
    (tmp_path / "notes.txt").write_text("mine")
    (left_by_a_kill := tmp_path / ".a.replay.0123456789ab.tmp").touch()
    os.utime(left_by_a_kill, (0, 0))
    with pytest.raises(file.RecordingError, match="not a recording"):
        recordings.save(game.timeline, tmp_path / "notes.txt")
    recordings.save(game.timeline, tmp_path / "a.replay")
    assert not left_by_a_kill.exists()
    for text, difference in ((A, None), (A.replace("frame * 2", "frame + 1"), (2, 2))):
        project = frozen(game.timeline.project)
        project.go_to(with_texts(project, {"a.graph": text}))
        opened = recordings.timeline_of(file.read(tmp_path / "a.replay"), project)
        opened.begin()
        opened.go_to(opened.length)
        assert (opened.frame, opened.difference) == (12, difference)


@pytest.mark.skipif("sys.platform == 'win32'")
def test_the_time_limit_ends_a_frame_on_its_thread():
    def endless():
        while True:
            pass

    with pytest.raises(Stuck), time_limit(0.2):
        Handoff().start(endless)
    assert "debugged frame" not in [it.name for it in threading.enumerate()]

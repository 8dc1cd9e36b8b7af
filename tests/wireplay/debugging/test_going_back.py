"""Going back through checkpoints, and who changed a component's field."""

import pytest
from PIL import Image

from support.live_games import with_texts
from support.projects import write_project
from support.recordings import WALKER, WALKER_FILES
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.editing import Edit
from wireplay.debugging.inspection import InstanceId, instances_of
from wireplay.debugging.watching import Subject
from wireplay.project.project import Project
from wireplay.recording import milestones
from wireplay.recording.frames import Start
from wireplay.recording.hashing import StateHasher
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen

both_tiers = pytest.mark.parametrize(
    "tier", ["python", pytest.param("native", marks=pytest.mark.slow)]
)


class Play:
    def __init__(self, folder, tier):
        self.timeline = Timeline(frozen(Project(folder)), Start("main.scene", 7), tier)
        self.debugger, self.hashes = Debugger(self.timeline), {}
        self.debugger.run(self.timeline.begin)
        self.first_scene = self.scene

    @property
    def scene(self):
        return self.timeline.scene

    @property
    def walker(self):
        return instances_of(self.scene, "walker.graph")[0]

    def until(self, frame):
        while self.timeline.frame < frame:
            self.debugger.run(lambda: self.timeline.tick(1 / 60))
            self.hashes[self.timeline.frame] = StateHasher(self.scene).take()

    def go_to(self, frame):
        self.debugger.go_to(frame)
        self.debugger.work()
        assert (self.timeline.frame, self.timeline.drift) == (frame, None)

    def is_as_it_was(self):
        return StateHasher(self.scene).take() == self.hashes[self.timeline.frame]

    def who_changed(self, subject):
        self.debugger.who_changed(subject)
        self.debugger.work()
        write = self.debugger.finding
        return write.frame, write.who, write.before, write.after

    def field(self, owner, kind, name):
        components = self.scene.find(owner).components
        component = next(it for it in components if type(it).__name__ == kind)
        return Subject(name, component=component._id)


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setattr(milestones, "_FIRST_GAP", 20)
    plays = []

    def begin(files, tier="python"):
        Image.new("RGB", (64, 16)).save(write_project(tmp_path, files) / "sheet.png")
        plays.append(Play(tmp_path, tier))
        return plays[-1]

    yield begin
    for each in plays:
        assert each.scene.errors == []
        each.timeline.project.modules.close()


FIELDS = {
    "game.toml": 'modules = ["gauges.py"]',
    "gauges.py": """\
from wireplay import Component, Label, Sprite

class Gauge(Component):
    level: float = 1.0
    marks: list[int] = []

    def on_update(self, dt):
        if self.scene.time.frame == 5:
            self.level = 2.0
            self.marks.append(5)
            self.game_object.get_component(Sprite).layer = 2
            self.scene.find("Sign").get_component(Label).text = "two"
""",
    "main.scene": """\
object Hero {
    Sprite { image = "sheet.png"; columns = 4 }
    Animator { clips = {"fall": [0, 3]}; fps = 10 }
    Gauge { }
    Script { graph = "a.graph" }
}
object Sign { Label { text = "one" } }
""",
    "a.graph": """\
on update {
    if time.frame == 25 {
        self.get(Gauge).level = 3
        self.get(Gauge).marks = [7]
        self.get(Sprite).layer = 3
        find("Sign").get(Label).text = "three"
        self.get(Animator).play("fall", loop = false)
    }
}
""",
}


@both_tiers
@pytest.mark.parametrize(
    ("field", "graph_line", "python_line", "values"),
    [
        (("Hero", "Gauge", "level"), 3, 9, ("1.0", "2.0", "3.0")),
        (("Hero", "Gauge", "marks"), 4, 10, ("[]", "[5]", "[7]")),
        (("Hero", "Sprite", "layer"), 5, 11, ("0", "2", "3")),
        (("Sign", "Label", "text"), 6, 12, ('"one"', '"two"', '"three"')),
    ],
)
def test_who_changed_a_field(play, tier, field, graph_line, python_line, values):
    game = play(FIELDS, tier)
    game.until(65)
    subject = game.field(*field)
    assert game.who_changed(subject) == (25, f"a.graph:{graph_line}", *values[1:])
    game.go_to(24)
    assert game.who_changed(subject) == (5, f"Python code, gauges.py:{python_line}", *values[:2])
    game.go_to(4)
    frame, who, _, after = game.who_changed(subject)
    assert (frame, who, after) == (0, "its scene file", values[0])


def test_the_animator_changed_the_frame(play):
    game = play(FIELDS)
    game.until(65)
    frame, *rest = game.who_changed(game.field("Hero", "Sprite", "frame"))
    assert 30 <= frame <= 31 and rest == ["an Animator", "0", "3"]


@both_tiers
def test_going_back_over_a_reload_and_an_edit(play, tier):
    game = play(WALKER_FILES, tier)
    game.until(40)  # a checkpoint's own frame
    doubled = WALKER.replace("steps += 1", "steps += stride + extra")
    doubled += "var stride = 1\nglobal extra = 1\n"
    game.timeline.reload(with_texts(game.timeline.project, {"walker.graph": doubled}))
    game.until(70)
    game.debugger.edit(Edit(InstanceId.of(game.walker), "steps", "1000"))
    game.until(110)
    for frame, steps in ((105, 1070), (30, 30), (65, 90), (41, 42), (75, 1010), (39, 39)):
        game.go_to(frame)
        assert game.walker.steps == steps and game.is_as_it_was()
        assert hasattr(game.walker, "stride") == (frame > 40)
    assert game.scene is game.first_scene
    game.until(45)
    assert (game.walker.steps, game.timeline.changed_frames) == (45, [])


LOADING = {
    "main.scene": 'object Walker { Sprite { }; Script { graph = "walker.graph" } }\n',
    "walker.graph": """\
var steps = 0
var loads = 0
on update {
    steps += 1
    if steps == 10 { save_game() }
    if steps == 30 {
        self.get(Sprite).layer = 3
        self.position.x = 3
        loads = 3
    }
    if steps == 45 and not saved("loaded", false) {
        save("loaded", true)
        load_game()
    }
}
""",
}


@both_tiers
def test_going_back_across_a_load(play, tier):
    game = play(LOADING, tier)
    game.until(90)
    for frame, steps in ((44, 44), (85, 50), (5, 5), (45, 10), (25, 25), (62, 27), (46, 11)):
        game.go_to(frame)
        assert game.walker.steps == steps and game.is_as_it_was()
    assert game.scene is game.first_scene


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["field", "variable", "position"])
def test_a_load_is_named_as_the_writer_and_what_follows_it_is_seen(play, kind, monkeypatch):
    monkeypatch.setattr(milestones, "_FIRST_GAP", 120)
    game = play(LOADING)
    game.until(70)
    subject, line = {
        "field": (game.field("Walker", "Sprite", "layer"), 7),
        "position": (Subject("position", game_object=game.scene.find("Walker")._id), 8),
        "variable": (Subject("loads", InstanceId.of(game.walker)), 9),
    }[kind]
    frame, who, first, second = game.who_changed(subject)
    assert (frame, who) == (65, f"walker.graph:{line}")
    game.go_to(64)
    assert game.who_changed(subject) == (45, "loading a saved game", second, first)


def test_the_budget_thins_checkpoints_out_evenly(play, monkeypatch):
    game = play(WALKER_FILES)
    game.until(100)
    kept = game.timeline.milestones
    assert kept.frames == [0, 20, 40, 60, 80, 100]
    monkeypatch.setattr(milestones, "BUDGET", budget := kept.size)
    game.until(400)
    assert kept.frames == [0, 80, 160, 240, 320, 400] and kept.size <= budget
    for frame in (399, 21, 170):
        game.go_to(frame)
        assert game.is_as_it_was() and game.scene is game.first_scene


def test_state_in_a_module_falls_back_to_a_replay_from_the_start(play):
    code = """\
from wireplay import Component

steps = [0]

class Counter(Component):
    def on_awake(self):
        steps[0] = 0

    def on_update(self, dt):
        steps[0] += 1
        self.game_object.position = (steps[0], 0)
"""
    scene = "object A { Counter { } }"
    game = play({"game.toml": 'modules = ["counts.py"]', "counts.py": code, "main.scene": scene})
    game.until(70)
    for frame in (50, 65, 21):
        game.go_to(frame)
        assert game.scene.find("A").position.x == frame and game.scene is not game.first_scene
    position = Subject("position", game_object=game.scene.find("A")._id)
    game.go_to(70)
    assert game.who_changed(position)[::3] == (70, "vec2(70.0, 0.0)")

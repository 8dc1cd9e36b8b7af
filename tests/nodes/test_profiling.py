import pytest

from support.graphs import Stage
from wireplay_nodes.running.profiling import Profile

TEXT = """
event rang()
var count = 0
on update {
    count += 1
    if count % 4 == 0 { emit rang() to self }
}
on rang { count += 0 }
on late_update { log("late") }
on start { while true { wait_frames(2) } }
"""


def profiled(tier):
    stage = Stage(tier=tier)
    graph = stage.graph(TEXT)
    for _ in range(10):
        graph.attach(stage.scene.create_object())
    profile = Profile(stage.scene)
    stage.tick(8)
    return stage, profile


@pytest.mark.parametrize(("tier", "shown"), [("python", "Python"), ("native", "native")])
def test_it_gives_each_root_its_tier_and_its_runs(tier, shown):
    _, profile = profiled(tier)
    runs = {cost.root: cost.runs for cost in profile.roots if cost.tier == shown and cost.seconds}
    runs.pop("updates", None)
    assert runs == {"on update": 10, "on rang": 2.5, "on late_update": 10, "on start": 1.25}


@pytest.mark.parametrize("tier", ["python", "native"])
def test_work_after_a_wait_is_its_roots(tier):
    stage, profile = profiled(tier)
    profile.reset()
    stage.tick(2)
    (start,) = [cost for cost in profile.roots if cost.root == "on start"]
    assert start.seconds > 0 == start.runs


def test_it_lists_the_calls_into_python():
    _, profile = profiled("native")
    (log,) = [call for call in profile.host_calls if call.name == "log"]
    assert (log.site.place.line, log.calls) == (9, 10)
    assert "10.00  test.graph:9: `log`" in str(profile)


def test_it_gives_the_phases_and_leaves_nothing_behind():
    stage, profile = profiled("python")
    assert {"tick", "update", "late_update", "start"} <= dict(profile.phases).keys()
    assert profile.phases[0][0] == "tick"
    profile.close()
    before = profile.phases[0][1] * profile.frames
    stage.tick(8)
    assert abs(profile.phases[0][1] * profile.frames - before) < 1e-12

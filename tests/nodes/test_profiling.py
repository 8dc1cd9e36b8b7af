from support.graphs import Stage
from wireplay_nodes.profiling import Profile

TEXT = """
event rang()
var count = 0
on update {
    count += 1
    if count % 4 == 0 { emit rang() to self }
}
on rang { count += 0 }
on late_update { log("late") }
"""


def profiled(tier):
    stage = Stage(tier=tier)
    graph = stage.graph(TEXT)
    for _ in range(10):
        graph.attach(stage.scene.create_object())
    profile = Profile(stage.scene)
    stage.tick(8)
    return stage, profile


def test_it_gives_each_root_its_tier_its_runs_and_where_it_bails_out():
    _, profile = profiled("native")
    roots = {cost.root: cost for cost in profile.roots}
    assert (roots["on update"].tier, roots["on update"].runs) == ("native", 10)
    [(bail, share)] = roots["on update"].bails
    assert (bail.site.place.line, bail.site.label, share) == (6, "emit rang", 0.25)
    assert (roots["on rang"].tier, roots["on rang"].runs) == ("Python", 2.5)
    assert "`log` runs in Python" in roots["on late_update"].why
    assert "25.00% bail out at line 6" in str(profile)


def test_it_gives_the_phases_and_leaves_nothing_behind():
    stage, profile = profiled("python")
    assert {"tick", "update", "late_update", "start"} <= dict(profile.phases).keys()
    assert profile.phases[0][0] == "tick"
    profile.close()
    before = profile.phases[0][1] * profile.frames
    stage.tick(8)
    assert abs(profile.phases[0][1] * profile.frames - before) < 1e-12

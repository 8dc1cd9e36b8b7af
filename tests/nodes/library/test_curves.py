"""Curves: their line, and as values of graphs, scenes and saved games."""

import random
from itertools import pairwise

import numpy as np
import pytest

from support.graphs import Stage, problems_of, run, run_on_both_tiers
from support.projects import write_project
from wireplay import Curve, SavedGames
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game
from wireplay_engine.rendering.drawable import CurveCodes
from wireplay_engine.world.curves import CurvePoint

PUNCH = 'curve("0 0, 0.5 2 sharp, 1 0")'


@pytest.mark.parametrize("seed", range(20))
def test_the_line_meets_its_points_and_never_overshoots(seed):
    rng = random.Random(seed)
    times = sorted(rng.sample(range(101), rng.randint(1, 32)))
    points = [CurvePoint(it / 100, rng.randint(-9, 9) / 4, rng.random() < 0.2) for it in times]
    curve = Curve.through(points)
    assert curve.points == points
    assert [curve.at(it.time) for it in points] == [it.value for it in points]
    assert (curve.at(-1), curve.at(2)) == (points[0].value, points[-1].value)
    for start, end in pairwise(points):
        values = [curve.at(it) for it in np.linspace(start.time, end.time, 9)]
        assert values == pytest.approx(sorted(values, reverse=end.value < start.value))
    codes, amounts = CurveCodes(None), np.linspace(0, 1, 41)
    bent = codes.bend(np.resize([codes.code(curve), 0], 41), amounts)
    assert list(bent[::2]) == [curve.at(it) for it in amounts[::2]]
    assert list(bent[1::2]) == list(amounts[1::2])


def test_a_written_curve_and_a_variable_give_the_same_bits_on_both_tiers():
    written = 'curve("0.1 3, 0.37 1.21, 0.6 -4 sharp, 0.9 1")'
    text = f"""var drawn = {written}
    var plain: curve
    on start {{
        log(all([ease(i / 17, drawn) == ease(i / 17, {written}) for i in range(-2, 20)]))
        log(ease(0.3, plain)); log(ease(0.5, drawn))
        drawn.text = "0 0, 1"
        log(ease(0.5, drawn))
    }}"""
    same, plain, value, error = run_on_both_tiers(text)
    assert (same, plain, float(value)) == ("true", "0.3", Curve(written[7:-2]).at(0.5))
    assert error.startswith('point 2 of this curve is "1"')


def test_a_tween_follows_its_curve_and_ends_where_that_does():
    stage = Stage(tier="native")
    thing = stage.add(f"var x = 10.0\non start {{ tween(x, 20, 0.5, {PUNCH}) }}")
    assert [(stage.tick(), thing.x)[1] for _ in range(6)] == [10, 20, 30, 20, 10, 10]


def test_a_written_curve_needs_no_python():
    stage = Stage(tier="native")
    stage.add(f"var x = 0.0\non update {{ x = ease(time.now, {PUNCH}) }}")
    stage.tick()
    assert stage.host_calls(3) == {}


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ("0 0, 0,5 1", 'point 2 of this curve is "0"'),
        ("0 0, 2 1", "needs a time from 0 to 1, not 2"),
        ("0.5 0, 0.5 1", "point 2 of this curve must come later"),
        ("0 nan", "cannot have the value nan"),
        (", ".join(f"{it / 40} 0" for it in range(33)), "at most 32 points"),
    ],
)
def test_points_that_make_no_sense_are_found_before_the_game_runs(tmp_path, points, words):
    assert words in problems_of(f'var drawn = curve("{points}")')[0].message
    scene = f'object A {{ Particles {{ size_curve = curve("{points}") }} }}'
    write_project(tmp_path, {"main.scene": scene})
    (problem,) = Inspection(Project.find(tmp_path)[0]).check().problems
    assert words in problem.message and problem.place.column == 37


@pytest.mark.parametrize(
    "text",
    [
        "var curve = 3\non start { log(curve) }",
        'func curve(points: string) -> int { return 3 }\non start { log(curve("")) }',
        "record curve { n: int }\nvar c: curve = curve(3)\non start { log(c.n) }",
    ],
)
def test_a_games_own_curve_hides_the_built_in_one(text):
    assert run(text) == ["3"]


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_curve_comes_back_with_a_checkpoint_and_a_saved_game(tmp_path, tier):
    graph = """prop shape: curve
    var x = 0.0
    on start {
        self.get(Particles).color_curve = shape
        tween(x, 8, 1, shape)
    }"""
    scene = f"""object A {{
        Particles {{ size_curve = curve("0 1, 1 0") }}
        Script {{ graph = "a.graph"; shape = {PUNCH} }}
    }}"""
    write_project(tmp_path, {"main.scene": scene, "a.graph": graph})
    game = Game(tmp_path, tier=tier)
    game.step(16)
    game.scene.services[SavedGames].save("one")
    point = game.scene.checkpoint()

    def go_on():
        game.step(15)
        sparks = game.component("A", "Particles")
        seen = round(game.graph("A").x, 6), sparks.size_curve, sparks.color_curve
        sparks.size_curve = game.graph("A").shape = Curve("0 5")
        return seen

    expected = 16, Curve("0 1, 1 0"), Curve(PUNCH[7:-2])
    assert go_on() == expected
    game.scene.restore(point)
    assert go_on() == expected
    game.scene.services[SavedGames].load("one")
    assert go_on() == expected
    game.close()

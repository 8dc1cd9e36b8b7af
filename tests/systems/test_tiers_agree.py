"""The tiers give the same bits. `.ci/wine` runs this folder on the Windows build too."""

import random

import pytest

from support.commands import wireplay as wireplay
from support.graphs import Stage
from support.projects import write_project

CALLS = ("sin(a)", "cos(a)", "tan(a)", "asin(b)", "acos(b)", "atan2(a, b)", "ln(a)", "exp(b)")
CALLS += ("pow(a, b)", "a % b", "a % (b * 300)", "floor(a) % 100.0", "sqrt(a)")

DRIFT = """
var total = 1.0
on update {
    for i in range(0, 50) {
        let a = random(0.0, 720.0)
        total = total * 0.5 + sin(a) + cos(a) + tan(a / 9) + pow(a, 0.37) + exp(a / 99) + ln(a + 1)
        self.position += rotate(vec2(total, atan2(a, total)), a)
    }
}
"""


def results(tier):
    stage, chance = Stage(tier=tier), random.Random(1)
    names = [f"result{number}" for number in range(len(CALLS))]
    graph = stage.graph(
        "prop a = 0.0\nprop b = 0.0\n"
        + "".join(f"var {name} = 0.0\n" for name in names)
        + f"on update {{ {'; '.join(map('{} = {}'.format, names, CALLS))} }}"
    )
    instances = [
        graph.attach(stage.scene.create_object(), a=chance.uniform(0, 720), b=chance.uniform(-1, 1))
        for _ in range(2000)
    ]
    stage.tick()
    assert stage.errors == []
    return {
        call: [getattr(it, name) for it in instances]
        for call, name in zip(CALLS, names, strict=True)
    }


def test_every_maths_function_rounds_alike():
    pytest.importorskip("llvmlite")
    python, native = results("python"), results("native")
    assert [call for call in CALLS if python[call] != native[call]] == []


@pytest.mark.parametrize(("recorded", "replayed"), [("python", "native"), ("native", "python")])
def test_a_recording_replays_on_the_other_tier(wireplay, tmp_path, recorded, replayed):
    scene = 'object A { Script { graph = "drift.graph" } }'
    write_project(tmp_path, {"main.scene": scene, "drift.graph": DRIFT})
    options = "--headless", "--frames", "90", "--record", "a.replay"
    status, _, errors = wireplay("run", *options, "--tier", recorded)
    assert (status, errors) == (0, "")
    status, _, errors = wireplay("replay", "a.replay", "--headless", "--tier", replayed)
    assert (status, errors) == (0, "Replayed 90 frames, the same as recorded.\n")

"""`input.pressed` and `input.released` by a computed name."""

import random

import pytest

from support.graphs import Stage
from wireplay import Input
from wireplay_engine.input.controls import KEYS

pytest.importorskip("llvmlite")

ASKING = """
prop names: list[string]
on update { ask("update") }
on fixed_update { ask("fixed") }
func ask(kind: string) {
    for name in names {
        if input.pressed(name) { log("{time.frame} {kind} {name} down") }
        if input.released(name) { log("{time.frame} {kind} {name} up") }
    }
}
"""


def random_play(tier, names):
    stage, chance = Stage(tier=tier, strict=True), random.Random(3)
    stage.add(ASKING, names=names)
    controls, points, lines = stage.scene.services[Input], [], []
    for frame in range(300):
        if chance.random() < 0.25:
            deed = chance.choice([controls.press, controls.release, controls.tap])
            deed(chance.choice(names[:2] + names[-2:]))
        if chance.random() < 0.1:
            stage.scene.paused = chance.random() < 0.4
        lines += stage.tick(dt=chance.choice([0.05, 0.125, 0.3]))
        if frame % 9 == 0:
            points.append(stage.scene.checkpoint())
        elif frame % 20 == 0:
            stage.scene.restore(chance.choice(points))
    return lines


@pytest.mark.parametrize("names", [["jump", "left", "space"], sorted(KEYS)])
def test_both_tiers_see_the_same_presses(names):
    lines = random_play("python", names)
    assert len(lines) > 50 and random_play("native", names) == lines


def test_python_is_asked_only_for_a_new_name_or_when_something_has_changed(monkeypatch):
    stage, pressed, asked = Stage(tier="native"), Input.pressed, []
    monkeypatch.setattr(Input, "pressed", lambda *it: asked.append(it[1]) or pressed(*it))
    instance = stage.add('var name = "jump"\non update { if input.pressed(name) { log(name) } }')
    stage.tick()
    asked.clear()
    assert (stage.tick(3), asked) == ([], [])
    stage.scene.services[Input].tap("jump")
    assert (stage.tick(3), asked) == (["jump"], ["jump"])
    instance.name = "jumb"
    stage.tick(2)
    (error,) = stage.scene.errors
    assert error.count == 2 and 'no action or control "jumb"' in str(error)
    stage.scene.services[Input].define({"jumb": ["b"]})
    stage.tick(2)
    assert error.count == 2


def test_an_object_that_another_player_owns_reads_that_players_presses():
    stage = Stage(tier="native", strict=True)
    controls = stage.scene.services[Input]
    owner = stage.add(ASKING, names=["jump"]).game_object
    stage.tick()
    stage.scene.tables["objects"].columns["player"].cells[owner._row] = other = (
        controls.add_player()
    )
    controls.press("jump", other)
    assert stage.tick() == ["2 fixed jump down", "2 update jump down"]

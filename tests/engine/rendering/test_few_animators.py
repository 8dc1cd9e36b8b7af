import math
import random

import pytest

from wireplay import Animator, Scene, Sprite
from wireplay_engine.rendering import few_loops

CLIPS = {"run": [4, 5, 6], "stand": [9], "turn": [1, 2, 3, 7, 8]}
ODD = [0.0, -0.0, -1e-20, 1e308, math.inf, -math.inf, math.nan]
FIELDS = {
    "clip": [*CLIPS, ""],
    "fps": [10.0, 24.0, 0.3, *ODD],
    "speed": [1.0, 1.0, -1.0, 2.7, *ODD],
    "progress": [0.5, 2.9999995, -4.2, *ODD],
    "clip_fps": [{}, {"run": 7.0}],
    "enabled": [False, True, True],
}


def animated(scene):
    game_object = scene.create_object()
    game_object.add_component(Sprite)
    return game_object.add_component(Animator, clips=CLIPS, clip="run")


def play(seed):
    scene, chance, course = Scene(strict=True, headless=True), random.Random(seed), []
    animators = [animated(scene) for _ in range(3)]
    for frame in range(400):
        animator, name = chance.choice(animators), chance.choice(list(FIELDS))
        if chance.random() < 0.4:
            setattr(animator, name, chance.choice(FIELDS[name]))
        elif chance.random() < 0.2:
            animator.play(chance.choice(list(CLIPS)), restart=True)
        if frame % 7 == 0:  # its sprite gets another row
            animator.game_object.get_component(Sprite).destroy()
            animator.game_object.add_component(Sprite)
        if frame % 20 == 0:  # the tables grow
            animators.remove(gone := chance.choice(animators))
            gone.game_object.destroy()
            animators += [animated(scene) for _ in range(1 + (frame == 200))]
            for _ in range(3):
                scene.create_object().add_component(Sprite)
        animators[0].loop, scene.paused = frame % 50 < 45, frame % 70 > 65
        scene.tick(chance.choice([1 / 60, 0.1, 0.0]))
        for it in animators:
            shown = it.game_object.get_component(Sprite).frame
            course.append((repr(it.progress), it._capture(), shown))
    return course


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_a_few_animators_do_what_many_would(seed, monkeypatch):
    step, steps = few_loops.FewLoops.step, []
    monkeypatch.setattr(few_loops.FewLoops, "step", lambda *it: steps.append(step(*it)))
    one_by_one = play(seed)
    assert (count := len(steps)) > 100
    monkeypatch.setattr(few_loops, "_MOST_ROWS", 0)
    assert play(seed) == one_by_one and len(steps) == count

import random

import numpy as np
import pytest

from wireplay import Particles, Scene
from wireplay_engine.rendering import particles

FIELDS = {
    "rate": [0.0, 0.0, -1.0, 7.0, 90.0, float("inf"), float("nan")],
    "emitting": [False, True],
    "duration": [0.0, 0.3],
    "start_burst": [-1, 0, 3],
    "destroy_when_done": [False, True],
    "lifetime": [0.0, 0.2],
    "enabled": [False, True, True],
}


def play(headless):
    scene, chance, course = Scene(strict=True, headless=headless), random.Random(1), []
    emitters = [scene.create_object().add_component(Particles) for _ in range(12)]
    service = scene.services[particles.Emitters]
    for frame in range(150):
        for emitter in chance.sample(emitters, 4):
            name = chance.choice(list(FIELDS))
            setattr(emitter, name, chance.choice(FIELDS[name][: 7 if frame > 146 else 5]))
        scene.tick(0.05)
        clocks = [(it.emitter._id, *it[1:]) for it in service._capture().clocks]
        course.append((clocks, 0 if headless else np.sum(service.pool.lanes["x"])))
        emitters = [
            it if it.is_valid else scene.create_object().add_component(Particles) for it in emitters
        ]
    return course, scene._last_id


@pytest.mark.parametrize("headless", [True, False])
def test_a_few_emitters_do_what_many_would(headless, monkeypatch):
    one_by_one = play(headless)
    monkeypatch.setattr(particles, "_MOST_ONE_BY_ONE", 0)
    assert play(headless) == one_by_one and one_by_one[1] > 30

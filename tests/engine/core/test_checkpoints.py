import random
from collections import Counter, deque
from dataclasses import dataclass

import numpy as np
import pytest

from wireplay import Component, DestroyedError, Random, Saves, Scene, Sprite, Vec2


class Noisy(Component):
    heard = []

    def _note(self):
        self.heard.append(self)

    on_awake = on_enabled = on_start = on_disabled = on_destroy = on_validate = on_refresh = _note


@dataclass
class Purse:
    coins: list


class Hoarder(Component):
    loot: list[int]

    def on_awake(self):
        self._purse, self._seen, self._trail = Purse(self.loot), Counter(), deque(maxlen=2)
        self._dice, self._heat = random.Random(1), np.zeros(2)

    def on_update(self, dt):
        self.loot.append(self._dice.randrange(100))
        self._seen[len(self._purse.coins) % 2] += 1
        self._trail.append(self.loot[-1])
        self._heat += 1
        self.latest = self.loot[-1]

    def everything(self):
        return repr((self.loot, self._purse, self._seen, self._trail, self._heat))


def test_what_was_destroyed_comes_back_as_itself_and_what_is_newer_is_gone():
    scene = Scene(strict=True)
    parent = scene.create_object("Parent", position=Vec2(1, 2))
    first, second = (scene.create_object(name, parent) for name in ("First", "Second"))
    first.tags.add("red")
    noisy, sprite = first.add_component(Noisy), first.add_component(Sprite, frame=3)
    scene.tick(0.1)
    point = scene.checkpoint()
    first.destroy()
    second.name, parent.active = "Renamed", False
    scene.tick(0.1)
    newer = scene.create_object("Newer")
    newer.add_component(Noisy)
    later = scene.checkpoint()
    Noisy.heard.clear()

    scene.restore(point)
    assert scene.objects == [parent, first, second]
    assert first.components == [noisy, sprite] and noisy.active and sprite.frame == 3
    assert scene.find("Second") is second and scene.find("Newer") is None
    assert scene.find_all_with_tag("red") == [first] and first.world_position == (1, 2)
    assert scene.time.frame == 1
    with pytest.raises(DestroyedError):
        newer.position  # noqa: B018
    scene.restore(later)
    assert scene.objects == [parent, second, newer] and not first.is_valid
    assert Noisy.heard == []


def test_a_python_component_needs_no_line_of_its_own():
    scene = Scene(strict=True)
    hoarder = scene.create_object().add_component(Hoarder)
    point, purse = scene.checkpoint(), hoarder._purse
    outcomes = set()
    for _ in range(3):
        assert not hasattr(hoarder, "latest")
        for _ in range(5):
            scene.tick(0.1)
        outcomes.add(hoarder.everything())
        scene.restore(point)
    assert len(outcomes) == 1
    assert hoarder._purse is purse and purse.coins is hoarder.loot


def test_services_go_back_and_so_do_those_that_did_not_exist():
    class Tally:
        def __init__(self, scene):
            self.count = 0

    scene = Scene(seed=3)
    before = scene.checkpoint()
    number = scene.services[Random].between()
    scene.services[Tally].count = 1
    scene.services[Saves].set("best", 1)
    after = scene.checkpoint()
    scene.services[Tally].count = 2
    scene.paused, scene.time_scale = True, 3
    scene.restore(after)
    assert (scene.services[Tally].count, scene.paused, scene.time_scale) == (1, False, 1)
    scene.restore(before)
    assert scene.services[Random].between() == number
    assert scene.services[Tally].count == 0 and not scene.services[Saves].has("best")
    scene.restore(after)
    assert scene.services[Tally].count == 1 and scene.services[Saves].get("best") == 1


def test_it_is_refused_inside_a_frame_and_in_another_scene():
    scene = Scene(strict=True)
    point = scene.checkpoint()
    with pytest.raises(ValueError, match="this scene's checkpoint"):
        Scene().restore(point)
    scene.create_object().add_component(Component, on_component_update=scene.checkpoint)
    with pytest.raises(RuntimeError, match="from a callback"):
        scene.tick(0.1)

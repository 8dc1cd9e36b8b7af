"""Machine code spawns a prefab as rows alone, and nothing can tell those from ordinary objects."""

import gc
import os
import random
from unittest.mock import Mock

import pytest

from support.continuing import state_of
from support.projects import png, write_project
from support.random_prefabs import Writer
from support.random_programs.player import first_difference
from wireplay import GameObject, SavedGames
from wireplay.testing import Game
from wireplay_engine.files.assets import Assets
from wireplay_nodes.running.profiling import Profile


def history(folder, seed, tier):
    """With how many prefabs Python spawned."""
    game, dice, lines = Game(folder, seed=seed, tier=tier), random.Random(seed), []
    scene, game._runtime.on_log = game.scene, lines.append
    assets = scene.services[Assets]
    assets.spawn = Mock(wraps=assets.spawn)
    for frame in range(60):
        scene.paused = dice.random() < 0.05
        scene.tick(dice.choice([0, 1 / 60, 1 / 60, 1 / 25]))
        lines += [f"{it.object_name} {it.message} {it.count}" for it in scene.errors]
        scene.errors.clear()
        if frame in (25, 59):
            lines += state_of(game)
        elif frame == 12 and seed % 3 == 1:
            scene.services[SavedGames].save("slot")
            scene.services[SavedGames].load("slot")
        elif frame == 32 and seed % 2:
            assets.change_scene()
        elif frame == 40:
            point = scene.checkpoint()
        elif frame == 45:
            scene.restore(point)
    return lines, assets.spawn.call_count


SEEDS = range(*map(int, os.environ.get("WIREPLAY_SEEDS", "0:6").split(":")))


@pytest.mark.parametrize(
    "seed", [pytest.param(it, marks=[pytest.mark.slow] * (it > 0)) for it in SEEDS]
)
def test_random_prefabs_play_as_on_the_python_tier(tmp_path, seed):
    folder = write_project(tmp_path, Writer(seed).files())
    (python, every), (native, some) = (history(folder, seed, it) for it in ("python", "native"))
    assert not (difference := first_difference(python, native, context=8)), difference
    assert some < every
    assert not [line for line in python if "has errors" in line]


GUN = 'on update { for i in range(5) { spawn("shot.prefab", props = {life: 3 + i}) } }'
SHOT = """
prop life: int
event hit
var sprite = self.get(Sprite)
on start { sprite.frame = life }
on hit { life = 0 }
on late_update { sprite.frame += 0 }
on start {
    wait_frames(life)
    self.destroy()
}
"""
PREFAB = """object Shot {
    tags = ["shot"]
    Sprite { image = "a.png" }
    Script { graph = "shot.graph" }
    object Trail { Shape { kind = "circle" } }
}"""


@pytest.fixture
def shooting(tmp_path):
    files = {"gun.graph": GUN, "shot.graph": SHOT, "shot.prefab": PREFAB, "a.png": png()}
    files["main.scene"] = 'object Gun { Script { graph = "gun.graph" } }'
    game = Game(write_project(tmp_path, files), tier="native")
    game.step(40)
    return game


def test_spawning_and_destroying_make_no_python_object_and_no_call(shooting):
    profile = Profile(shooting.scene)
    shooting.step(10)
    profile.close()
    gc.collect()
    objects = [
        it for it in gc.get_objects() if type(it) is GameObject and it.scene is shooting.scene
    ]
    assert [it.name for it in objects if it.is_valid] == ["Gun"]
    assert [call.name for call in profile.host_calls] == []


def test_one_that_python_has_asked_for_keeps_its_identity(shooting):
    youngest = shooting.tagged("shot")[-1]
    shooting.step(2)
    assert youngest in shooting.tagged("shot") and youngest.find("Trail").parent is youngest
    assert shooting.graph(youngest).life == shooting.component(youngest, "Sprite").frame == 7
    shooting.step(8)
    assert not youngest.is_valid

"""Each graph of docs/recipes.md does what the page says."""

from pathlib import Path
from unittest.mock import patch

import pytest

from support.doc_examples import blocks_of, project_for
from support.projects import png, write_files
from wireplay import View
from wireplay.testing import Game

BLOCKS = list(blocks_of(Path(__file__).parent.parent / "docs/recipes.md"))
PLAYER = 'object Player { tags = ["player"]; Collider { }; Script { graph = "walker.graph" } }\n'


@pytest.fixture
def play(tmp_path):
    def begin(scene, **files):
        root = project_for(BLOCKS[0], tmp_path)
        files = {name.replace("_", "."): text for name, text in files.items()}
        return Game(write_files(root, {"main.scene": scene, **files}))

    return begin


def thing(graph, parts="", props=""):
    return f'object {graph.title()} {{\n{parts}\nScript {{ graph = "{graph}.graph"; {props} }} }}\n'


def test_walking(play):
    game = play(PLAYER)
    game.press("right")
    game.hold("down", seconds=1)
    x, y = game.find("Player").position
    assert x == y == pytest.approx(240 / 2**0.5)


def test_jumping_only_from_the_ground(play):
    ground = "object Ground { position = vec2(0, 26); Collider { size = vec2(900, 20) } }"
    game = play(thing("jumper", "CharacterController { }") + ground)
    game.step(10)
    heights = []
    for _ in range(20):
        game.tap("jump")
        heights.append(-game.find("Jumper").position.y)
    assert max(heights) == pytest.approx(640**2 / 2 / 1800, abs=8)


def test_patrolling(play):
    game, places = play(thing("patrol")), []
    for _ in range(4):
        game.step(seconds=2)
        places.append(game.find("Patrol").position.x)
    assert places == pytest.approx([200, 0, 200, 0], abs=2)


def test_chasing(play):
    game = play(PLAYER + thing("chaser", "position = vec2(250, 0)"))
    game.step(30)
    assert game.find("Chaser").position.x == 250
    game.hold("right", seconds=0.25)
    game.step(seconds=2)
    assert game.find("Chaser").position == game.find("Player").position
    game.hold("left", seconds=3)
    assert game.graph("Chaser").current_state == "Waiting"


def test_three_shots_kill(play):
    enemy = thing("health", 'tags = ["enemy"]; position = vec2(0, 200); Collider { }')
    game = play(thing("gun") + enemy)
    game.move_pointer((0, 300))
    game.hold("click", seconds=0.9)
    game.step(seconds=2.1)
    assert game.emitted("hit") == [(1,)] * 3
    assert [it.name for it in game.scene.objects] == ["Gun"]


def test_spawning(play):
    scene = thing("spawner", props='enemy = "enemy.prefab"')
    game = play(scene, enemy_prefab='object Enemy { tags = ["enemy"] }')
    game.step(seconds=7)
    assert len(game.tagged("enemy")) == 3
    game.step(seconds=20)
    assert len(game.tagged("enemy")) == 10


def test_the_best_score_outlasts_the_game(play):
    coin = thing("coin", "position = vec2(90, 0); Collider { trigger = true }")
    game = play(PLAYER + coin + thing("score", "Label { }"))
    game.hold("right", seconds=1)
    assert game.component("Score", "Label").text == "Score 1, best 1"
    game.restart()
    game.step()
    assert game.component("Score", "Label").text == "Score 0, best 1"


def test_counting_down(play):
    game, shown = play(thing("countdown", "Label { }", "seconds = 3")), []
    game.step(seconds=0.5)
    for _ in range(4):
        shown.append(game.component("Countdown", "Label").text)
        game.step(seconds=1)
    assert shown == ["3", "2", "1", "3"]


def test_the_exit(play):
    door = "position = vec2(90, 0); Collider { trigger = true }"
    game = play(PLAYER + thing("exit", door, 'next_level = "two.scene"'), two_scene="")
    game.hold("right", seconds=1)
    assert game.scene_file == "two.scene"


def test_pausing(play):
    game = play(thing("pause", "run_when_paused = true; object Menu { active = false }"))
    for is_paused in (True, False):
        game.tap("pause")
        game.step()
        assert game.scene.paused == game.find("Pause/Menu").active == is_paused


def test_saving_and_loading(play):
    game = play(PLAYER + thing("quicksave"))
    for key in ("f9", "f5"):
        game.tap(key)
    game.hold("right", seconds=1)
    game.tap("f9")
    assert game.find("Player").position.x == 0


def test_following(play):
    game = play(PLAYER + thing("follow", "Camera { }"))
    game.hold("right", seconds=1)
    assert 150 < game.find("Follow").position.x < 240
    game.step(seconds=2)
    assert game.find("Follow").position.x == pytest.approx(240, abs=0.1)


def test_the_torch(play):
    game, radii = play(thing("torch", "Light { }")), set()
    for _ in range(20):
        game.step(3)
        radii.add(game.component("Torch", "Light").radius)
    assert game.scene.services[View].ambient.r < 0.2
    assert len(radii) > 10 and 235 < min(radii) < max(radii) < 285


def test_flinching(play):
    game = play(thing("flinch", 'Sprite { image = "a.png" }'), a_png=png())
    game.step()
    with patch.object(View, "shake") as shake:
        game.emit("hit", 2, to="Flinch")
    assert shake.call_args.args[-2:] == (8, 0.2)


def test_fading(play):
    curtain = 'Effect { graph = "curtain.graph"; whole_screen = true }'
    game = play(f"object Curtain {{ persistent = true; {curtain} }}", two_scene="")
    game.emit("leave", "two.scene")
    game.step(seconds=0.2)
    assert (game.scene_file, game.graph("Curtain").dark) == ("main.scene", pytest.approx(0.5, 0.2))
    game.step(seconds=1)
    assert (game.scene_file, game.graph("Curtain").dark) == ("two.scene", 0)

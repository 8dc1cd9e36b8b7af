import pytest

from support.projects import write_project
from wireplay import Input, LocalPlayers, Network, SavedGames, Scene
from wireplay.project.project import Project
from wireplay.recording.recorder import Recorder
from wireplay.testing import Game
from wireplay_engine.input.controls import InputError, InputEvent

FILES = {
    "game.toml": '[input]\njump = ["space", "enter", "pad_a"]\n',
    "main.scene": """
        object Lobby { Script { graph = "lobby.graph" } }
        object Menu { active = false; Button { text = "Go on" } }
    """,
    "lobby.graph": """
        on update {
            for device in input.joining {
                input.assign([device])
            }
        }
        on player_joined(player) {
            let hero = spawn("hero.prefab", vec2(0, 0))
            hero.name = "Hero{player}"
            hero.player = player
        }
    """,
    "hero.prefab": 'object Hero { Script { graph = "hero.graph" } }',
    "hero.graph": """
        var jumps: int = 0
        var is_here: bool = false
        on update {
            is_here = self.is_mine
            self.position.x += input.axis("left", "right")
            if input.pressed("jump") { jumps += 1 }
        }
    """,
}


def start(folder, *devices, tier="python"):
    game = Game(write_project(folder, FILES), tier=tier)
    game.players, game.input = game.scene.services[LocalPlayers], game.scene.services[Input]
    for device in devices:
        game.players.assign(device)
    game.step(2)
    return game


def heroes(game):
    found = [game.find(f"Hero{it}") for it in game.scene.services[Network].players]
    return [(it.position.x, game.graph(it).jumps) for it in found]


@pytest.mark.parametrize("tier", ["python", "native"])
def test_players_join_with_a_press_and_steer_their_own_heroes(tmp_path, tier):
    game = start(tmp_path, tier=tier)
    game.press("pad_b", pad=3)
    game.press("pad_b", "q", "right_shift")
    game.step(3)
    devices = [game.players.devices(player) for player in (1, 2, 3, 4)]
    assert devices == [["pad_3"], ["pad_1"], ["keyboard_left"], ["keyboard_right"]]
    game.press("pad_right", "pad_a", pad=3)
    game.press("pad_left", "pad_a", "d", "enter")
    game.input.send(InputEvent("left", 1))  # the arrow key, and not the action
    game.step(5)
    assert heroes(game) == [(5, 1), (-5, 1), (5, 0), (-5, 1)]
    assert game.graph("Hero4").is_here and game.players.gamepads == ["pad_1", "pad_3"]
    game.unplug(3)
    game.step(2)
    assert heroes(game)[:2] == [(5, 1), (-7, 1)] and game.players.gamepads == ["pad_1"]
    assert game.input.down("jump") and not game.input.down("jump", 1)


def test_a_test_presses_an_action_for_a_player(tmp_path):
    game = start(tmp_path, "pad_1", "pad_2")
    game.hold("right", 3, player=2)
    game.tap("jump")
    game.tap("jump", player=1)
    assert heroes(game) == [(0, 2), (3, 0)]


def test_player_one_has_what_is_nobodys_until_given_something():
    scene = Scene(strict=True)
    players, source = scene.services[LocalPlayers], scene.services[Input]

    def who_sees(control, **where):
        source.tap(control, **where)
        scene.tick(1 / 60)
        return [it for it in scene.services[Network].players if source.pressed(control, it)]

    assert who_sees("pad_x", pad=2) == [1]
    players.assign(["pad_2", "keypad", "w"], 2)
    assert [who_sees(it) for it in ("pad_x", "keypad_1", "w", "s")] == [[1], [2], [2], [1]]
    players.assign(["keyboard", "mouse"], 1)
    assert [who_sees(it) for it in ("pad_x", "keypad_1", "w", "s")] == [[], [2], [2], [1]]
    source.send(InputEvent("wheel", 2))
    scene.tick(1 / 60)
    assert [source.wheel(player) for player in (0, 1, 2)] == [2, 2, 0]


def test_a_held_device_changes_hands_with_no_new_press(tmp_path):
    game = start(tmp_path, "pad_1", "pad_2")
    game.press("pad_a", pad=2)
    game.step()
    game.players.assign("pad_2", 1)
    game.step()
    assert game.input.down("jump", 1) and game.input.released("jump", 2)
    assert heroes(game) == [(0, 0), (0, 1)] and game.players.devices(2) == []


def test_a_player_who_leaves_takes_their_objects_and_frees_their_number(tmp_path):
    game = start(tmp_path, "pad_1", "pad_2", "pad_3")
    game.hold("right", player=2)
    game.press("left", player=2)
    game.players.unassign(2)
    game.step()
    assert game.scene.find("Hero2") is None and game.input.direction() == (0, 0)
    game.tap("pad_x", pad=4)
    game.step()
    assert game.players.devices(2) == ["pad_4"] and game.find("Hero2").position.x == 0


def test_anyone_works_a_menu_and_their_hero_does_not_see_the_press(tmp_path):
    game, clicks = start(tmp_path, "pad_1", "pad_2"), []
    game.find("Menu").active = True
    game.component("Menu", "Button").on_clicked = lambda: clicks.append(1)
    game.step()
    game.hold("pad_a", 3, pad=2)
    game.find("Menu").active = False
    game.step()
    game.tap("pad_a", pad=2)
    assert clicks == [1] and heroes(game) == [(0, 0), (0, 1)]


def test_rebinding_for_a_player_leaves_the_others_keys(tmp_path):
    game = start(tmp_path, "keyboard_left", "keyboard_right")
    game.input.rebind("jump", player=2)
    game.tap("space")
    game.tap("k")
    assert game.input.bindings("jump") == ["k", "space", "pad_a"]
    assert heroes(game) == [(0, 1), (0, 0)]


def test_a_recording_keeps_whose_each_press_was(tmp_path):
    project = Project(write_project(tmp_path, FILES))
    scene = project.new_scene(headless=True)
    recorder = Recorder(tmp_path / "two.replay", project, scene, "main.scene")
    for pad, control in ((2, "pad_b"), (1, "pad_b"), (1, "pad_right"), (2, "pad_a")):
        scene.services[Input].press(control, pad=pad)
        for _ in range(3):
            recorder.tick(scene, 1 / 60)
    recorder.close()
    game = Game(tmp_path)
    game.replay("two.replay", exact=True)
    assert heroes(game) == [(0, 1), (6, 0)]


def test_a_checkpoint_brings_back_the_players_and_what_they_held(tmp_path):
    game = start(tmp_path)
    alone = game.scene.checkpoint()
    game.press("pad_right", pad=2)
    game.press("a")
    game.step(3)
    two, before = game.scene.checkpoint(), heroes(game)
    game.players.unassign(2)
    game.release("pad_right", pad=2)
    game.step()
    game.scene.restore(alone)
    game.step()
    assert heroes(game) == [(0, 0)] and game.players.devices(1) == []
    game.scene.restore(two)
    game.step(2)
    assert heroes(game) == [(before[0][0] + 2, 0), (before[1][0] - 2, 0)]


def test_a_saved_game_brings_back_the_players_but_not_what_they_held(tmp_path):
    game = start(tmp_path, "pad_1", "pad_2")
    game.press("pad_right")
    game.step(3)
    game.scene.services[SavedGames].save("two")
    game.restart()
    game.press("pad_left", "pad_a", pad=2)
    game.step()
    game.scene.services[SavedGames].load("two")
    game.step(2)
    assert heroes(game) == [(3, 0), (-2, 0)]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda players, _: players.assign("pad2"), 'did you mean "pad_2"'),
        (lambda players, _: players.assign("mouse", 17), "from 1 to 16, not 17"),
        (lambda players, _: players.unassign(2), "no player 2"),
        (lambda _, source: source.press("pad_a", pad=0), "from 1 to 16, not 0"),
        (lambda _, source: source.press("jump", pad=2), "a gamepad's control"),
    ],
)
def test_mistakes_are_named(mistake, message):
    services = Scene().services
    with pytest.raises(InputError, match=message):
        mistake(services[LocalPlayers], services[Input])

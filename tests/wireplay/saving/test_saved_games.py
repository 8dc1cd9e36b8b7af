"""Saving a whole game, as a game's author and its player meet it."""

import json

import pytest

from support.projects import png, write_project
from wireplay import GameError, Input, SavedGames, Saves, load_game
from wireplay.testing import Game
from wireplay_nodes.running.runtime import Runtime

HERO = """
record Item { name: string, count: int }
enum Mood { Calm, Wild }
global bag: list[Item] = []
var mine = bag
var mood = Mood.Wild
var hp = 10

state Fighting {
    on enter {
        log("enter")
        let blows = [1, 2]
        for blow in blows {
            wait(1)
            hp -= blow
            mine.append(Item("scar", blow))
            log("{hp} {bag.length()} {mood}")
        }
    }
}

on game_loaded { log("loaded") }
"""
SCENE = 'object Hero {\n    Script { graph = "hero.graph" }\n}\n'


def slots_of(game):
    return {key: game.saves.get(key) for key in game.saves.slot_keys()}


def saved_in_the_second_wait(folder):
    game = Game(write_project(folder, {"main.scene": SCENE, "hero.graph": HERO, "title.scene": ""}))
    game.step(seconds=1.5)
    game.scene.services[SavedGames].save("boss")
    return slots_of(game)


def loaded(folder, saves, tier="python", hero=HERO):
    (folder / "hero.graph").write_text(hero)
    game = Game(folder, "title.scene", saves=saves, tier=tier)
    game.scene.services[SavedGames].load("boss")
    game.step(seconds=0.75)
    return game


@pytest.mark.parametrize("tier", ["python", "native"])
def test_it_loads_from_another_scene_in_the_middle_of_a_wait(tmp_path, tier):
    game = loaded(tmp_path, saved_in_the_second_wait(tmp_path), tier)
    assert game.log == ["loaded", "7 2 Wild"]
    assert game.scene_file == "main.scene"
    assert game.scene.time.now == pytest.approx(2.25)


def test_loading_again_and_again_takes_no_more_of_the_heap(tmp_path):
    game = loaded(tmp_path, saved_in_the_second_wait(tmp_path))
    capacity = game.scene.tables["heap"].capacity
    for _ in range(20):
        game.scene.services[SavedGames].load("boss")
    assert game.scene.tables["heap"].capacity == capacity


def test_a_patch_elsewhere_leaves_the_wait_alone(tmp_path, caplog):
    patched = (
        HERO.replace("Calm, Wild", "Wild, Calm, Sad")
        .replace("count: int }", "count: int, worth: int = 5 }")
        .replace("wait(1)", "wait(1)  # a comment")
        .replace("var hp = 10", 'var hp = 10\nvar title = "Sir {hp}"\non update { hp += 0 }')
    )
    game = loaded(tmp_path, saved_in_the_second_wait(tmp_path), hero=patched)
    assert game.log == ["loaded", "7 2 Wild"] and caplog.text == ""
    assert game.graph("Hero").title == "Sir 9"
    assert game.globals.bag[0] == ("scar", 1, 5)


def test_a_changed_root_is_dropped_by_name_and_its_state_entered_again(tmp_path, caplog):
    saves = saved_in_the_second_wait(tmp_path)
    game = loaded(tmp_path, saves, hero=HERO.replace("wait(1)", "wait(0.5)"))
    assert game.log == ["enter", "loaded", "8 2 Wild"]
    assert 'run on "Hero" is dropped: `on enter` in state Fighting of hero.graph' in caplog.text


def test_what_is_gone_or_retyped_gets_a_warning(tmp_path, caplog):
    saves = saved_in_the_second_wait(tmp_path)
    game = loaded(tmp_path, saves, hero='var hp = "full"\nstate Resting { on enter { log(hp) } }')
    assert game.log == ["full"]
    assert "the state Fighting of hero.graph is gone" in caplog.text
    assert "`hp` of hero.graph was saved as the int 9, but is read as string" in caplog.text
    (tmp_path / "main.scene").write_text("")
    (tmp_path / "hero.graph").unlink()
    game = Game(tmp_path, saves=saves)
    game.scene.services[SavedGames].load("boss")
    assert game.find("Hero") and "the graph hero.graph is gone" in caplog.text


def log_after_a_patch(folder, before, after):
    game = Game(write_project(folder, {"main.scene": SCENE, "hero.graph": before}))
    game.step(seconds=0.5)
    game.scene.services[SavedGames].save("boss")
    (folder / "title.scene").write_text("")
    return loaded(folder, slots_of(game), hero=after).log


WAITS = 'on update { wait(1); log("woke") }\n'
GIFT, NEW_GIFT = (f'once() {{ first {{ log("{it}") }} }}\n' for it in ("gift", "new"))


@pytest.mark.parametrize(
    ("before", "after", "log"),
    [
        (WAITS, 'on update { wait(0.1); log("new"); wait(9) }\n' + WAITS, ["new", "woke"]),
        ("on update {}\n" + WAITS, WAITS, ["woke"]),
        (f"on update {{ {GIFT} }}", f"on update {{ {NEW_GIFT} }}\non update {{ {GIFT} }}", ["new"]),
        (f"on update {{ {GIFT} }}", f"on update {{ {NEW_GIFT} {GIFT} }}", ["new"]),
        (f"on update {{ {GIFT} }}", f"on update {{ {GIFT} {NEW_GIFT} }}", ["new"]),
        (f"on update {{ {GIFT} }}", f"on update {{ {NEW_GIFT} }}", []),
    ],
)
def test_waits_and_memory_follow_their_nodes_when_a_patch_moves_them(tmp_path, before, after, log):
    assert log_after_a_patch(tmp_path, before, after) == log


def test_a_warning_names_the_value_that_is_lost(tmp_path, caplog):
    before = "enum C { A, B }\nrecord P { c: C = C.A }\nvar ps = [P(C.B)]\nvar n = 1\nglobal g = 1"
    log_after_a_patch(tmp_path, before, before.replace("B", "D").partition("var n")[0])
    for warning in ("`ps[0].c` of hero.graph was", "`n` of hero.graph is gone", "`g` is gone"):
        assert warning in caplog.text


GRIDS = """
var first = grid(2, 1, 0.0)
var second = first
on start {
    let third = first
    tween(first[vec2(1, 0)], 4, 1)
    third[vec2(0, 0)] = 3
    log(second.values())
}
"""


def test_a_grid_is_still_shared(tmp_path):
    assert log_after_a_patch(tmp_path, GRIDS, GRIDS) == ["[3.0, 4.0]"]


def tiled_map(columns, layer):
    size, tile = {"width": columns, "height": 1}, {"tilewidth": 2, "tileheight": 2}
    tileset = {
        "firstgid": 1,
        "image": "t.png",
        "imagewidth": 4,
        "imageheight": 2,
        "columns": 2,
        "tilecount": 2,
        "name": "t",
    }
    layers = [{"type": "tilelayer", "name": layer, "data": [1] * columns, **size}]
    parts = {"orientation": "orthogonal", "layers": layers, "tilesets": [tileset | tile]}
    return json.dumps(parts | size | tile)


@pytest.mark.parametrize(
    ("columns", "layer", "tiles"), [(4, "A", [2, 1, 2]), (2, "A", [2, 1, 0]), (3, "B", [1, 1, 1])]
)
def test_changed_tiles_outlast_a_patch_of_the_map(tmp_path, caplog, columns, layer, tiles):
    files = {"main.scene": 'object A { TileMap { file = "m.tmj" } }', "t.png": png(4, 2)}
    game = Game(write_project(tmp_path, files | {"m.tmj": tiled_map(3, "A")}))
    for column in (0, 2):
        game.component("A", "TileMap").set_tile((column, 0), 2)
    game.scene.services[SavedGames].save("main")
    (tmp_path / "m.tmj").write_text(tiled_map(columns, layer))
    game = Game(tmp_path, saves=slots_of(game))
    game.scene.services[SavedGames].load("main")
    assert [game.component("A", "TileMap").tile_at((it, 0)) for it in range(3)] == tiles
    assert ('tiles of the layer "A" are dropped' in caplog.text) == (columns < 4)


MENU = """
on quit {
    save_game("a")
    load_scene("title.scene")
    save_game("b")
}
on resume(slot) {
    load_game(slot)
    delete_saved_game(slot)
}
event quit
event resume(slot: string)
on update { save("frames", saved("frames", 0) + 1) }
func names() -> list[string] { return [it.slot for it in saved_games()] }
"""


def test_requests_are_done_in_order_and_saved_values_stay(tmp_path):
    files = {"main.scene": SCENE, "title.scene": SCENE.replace("Hero", "Title"), "hero.graph": MENU}
    game = Game(write_project(tmp_path, files))
    game.step(3)
    tick = game.scene.stages.waits
    tick.append(lambda: game.scene.time.ticks == 4 and game._runtime.events.emit("quit"))
    game.step(5)
    game.restart()
    assert game.graph("Hero").names() == ["b", "a"]
    for slot, scene in (("b", "title.scene"), ("a", "main.scene")):
        frames = game.saves.get("frames")
        game.emit("resume", slot)
        game.step()
        assert (game.scene_file, game.saves.get("frames")) == (scene, frames + 1)
    assert game.graph("Hero").names() == []


CODE = """
import enum
import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from wireplay import Component, GameObject


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


Keys = enum.Flag("Keys", "RED BLUE GOLD")


class Step(NamedTuple):
    side: Side
    length: float


@dataclass
class Purse:
    coins: list

    def total(self):
        return sum(self.coins)


class Market:
    def __init__(self, scene):
        self.scene, self.time, self.price = scene, scene.time, 1


class Keeper(Component):
    friend: GameObject | None = None
    loot: list[int]
    same_loot: list
    _unsaved = ("_helper",)

    def on_awake(self):
        self._purse, self._steps = Purse(self.loot), {Step(Side.LEFT, 2.0): Counter("aab")}
        self._dice, self._helper = random.Random(3), lambda: 1
        self._market, self._total = self.scene.services[Market], self._purse.total
        self._keys, self.same_loot = Keys.RED | Keys.GOLD, self.loot
        self.on_component_update = self._earn

    def _earn(self):
        self._purse.coins.append(self._dice.randrange(100))

    def on_game_loaded(self):
        self._helper = lambda: 2
"""


@pytest.fixture
def keeping(tmp_path):
    files = {"game.toml": 'modules = ["code.py"]', "code.py": CODE}
    return Game(write_project(tmp_path, files | {"main.scene": "object A {\n    Keeper {}\n}\n"}))


def test_a_python_component_is_saved_with_no_line_of_its_own(keeping):
    game = keeping
    game.component("A", "Keeper").friend = game.find("A")
    game.step(2)
    game.scene.services[SavedGames].save("main")
    game.step(3)
    before = game.component("A", "Keeper")
    game.restart()
    game.scene.services[SavedGames].load("main")
    game.step(3)
    after = game.component("A", "Keeper")
    assert (after.loot, after._steps) == (before.loot, before._steps) and len(after.loot) == 5
    assert after.friend is game.find("A") and after._helper() == 2
    assert after._total() == sum(after.loot) and after._keys == before._keys
    assert after.same_loot is after.loot
    assert after._market is game.scene.services[type(after._market)]
    assert (after._market.scene, after._market.time) == (game.scene, game.scene.time)


def test_what_cannot_be_saved_is_named_and_the_slot_stays(keeping):
    games = keeping.scene.services[SavedGames]
    games.save("main")
    before = slots_of(keeping)
    keeping.component("A", "Keeper")._purse.coins = [iter(())]
    games.save("main")
    with pytest.raises(AssertionError, match='`_purse` of Keeper on "A" holds a value of type tup'):
        keeping.step()
    assert slots_of(keeping) == before


LISTENER = """
on update { if input.pressed("f5") { save_game("a") } }
on update { if input.pressed("f9") { load_game("b") } }
on save_failed(slot, reason) { log("not saved to {slot}: {reason}") }
on load_failed(slot, reason) { log("not loaded from {slot}: {reason}") }
"""


def test_a_graph_hears_why_a_save_or_a_load_failed(tmp_path):
    project = write_project(tmp_path / "game", {"main.scene": SCENE, "hero.graph": LISTENER})
    scene, lines = load_game(project, headless=True), []
    scene.services[Runtime].on_log = lines.append

    def heard_after(key):
        lines.clear()
        scene.services[Input].tap(key)
        for _ in range(2):
            scene.tick(1 / 60)
        return "\n".join(lines)

    scene.services[Saves].open(tmp_path / "saves")
    assert heard_after("f9").startswith("not loaded from b: there is no such saved game")
    (tmp_path / "saves" / "save.json").mkdir(parents=True)
    assert heard_after("f5").startswith('not saved to a: cannot write "')
    (tmp_path / "saves" / "save.json").rmdir()
    assert heard_after("f5") == ""
    scene.find("Hero").components[0].on_component_late_update = lambda: None
    assert heard_after("f5").startswith("not saved to a: ") and len(lines) == 1


@pytest.mark.parametrize(
    ("old", "new", "side", "warning"),
    [
        ("LEFT = 1\n    RIGHT = 2", "RIGHT = 1\n    LEFT = 2", "LEFT", ""),
        ("LEFT", "UP", None, "`Side.LEFT` is gone"),
        ("Purse", "Wallet", "LEFT", "`Purse` is gone"),
    ],
)
def test_pythons_names_are_found_after_a_patch(keeping, tmp_path, caplog, old, new, side, warning):
    keeping.scene.services[SavedGames].save("main")
    files = {"game.toml": 'modules = ["code.py"]', "code.py": CODE.replace(old, new)}
    game = Game(write_project(tmp_path / "patched", files), saves=slots_of(keeping))
    game.scene.services[SavedGames].load("main")
    (step,) = game.component("A", "Keeper")._steps
    assert (step.side and step.side.name) == side and warning in caplog.text


def test_a_long_chain_of_pythons_comes_back(keeping):
    keeper = keeping.component("A", "Keeper")
    for _ in range(3000):
        keeper._purse = type(keeper._purse)([keeper._purse])
    keeping.scene.services[SavedGames].save("main")
    keeping.scene.services[SavedGames].load("main")
    purse = (after := keeping.component("A", "Keeper"))._purse
    for _ in range(3000):
        (purse,) = purse.coins
    assert after is not keeper and purse.coins is after.loot


ASKING = """
var n = 0
on game_loaded { save_game(); wait_frames(2); log("woke") }
func go_back() -> int { n += 1; load_game(); return n }
func leave() { load_game(); load_scene("title.scene"); save_game("title") }
"""


@pytest.fixture
def asking(tmp_path):
    files = {"main.scene": SCENE, "hero.graph": ASKING, "title.scene": "object Title {}"}
    game = Game(write_project(tmp_path, files))
    game.scene.services[SavedGames].save("main")
    return game


def test_a_graph_that_runs_between_frames_is_not_saved_or_replaced_in_mid_run(asking):
    assert asking.graph("Hero").go_back() == 1 == asking.graph("Hero").n
    asking.step()
    assert asking.graph("Hero").n == 0
    asking.step()
    for _ in range(2):
        asking.scene.services[SavedGames].load("main")
        asking.step(3)
    assert "woke" in asking.log


def test_a_change_of_scene_that_is_asked_for_after_a_load_follows_it(asking):
    asking.graph("Hero").leave()
    asking.step()
    assert asking.scene_file == "title.scene"
    asking.step()
    asking.scene.services[SavedGames].load("title")
    assert [it.name for it in asking.scene.objects] == ["Title"]


@pytest.mark.parametrize("call", ["save", "load", "has", "delete"])
def test_a_slot_is_main_or_else_a_string(tmp_path, call):
    games = Game(write_project(tmp_path, {})).scene.services[SavedGames]
    games.save()
    with pytest.raises(GameError, match="a slot's name is a string, not 1"):
        getattr(games, call)(1)
    getattr(games, call)()
    assert [it.slot for it in games.slots()] == ([] if call == "delete" else ["main"])


MARKS = """
from dataclasses import dataclass
from wireplay import Component

@dataclass(frozen=True)
class Door:
    number: int

class Marks(Component):
    def on_awake(self):
        self.doors = [door := Door(1), frozenset({(door, Door(2))})]
        self.rooms = [[frozenset({(at, 0)})] for at in range(500)]
"""


def test_many_lists_of_instances_and_of_frozen_sets_load(tmp_path):
    files = {
        "main.scene": 'object A {\n    Script { graph = "hero.graph" }\n    Marks { }\n}\n',
        "hero.graph": """
            use "hero.graph" as Hero
            var squads: list[list[Hero]] = []
            on start { for i in range(500) { squads.append([self.get(Hero)]) } }
            on game_loaded { log(squads[499][0] == self.get(Hero)) }
        """,
        "marks.py": MARKS,
        "game.toml": 'modules = ["marks.py"]',
    }
    game = Game(write_project(tmp_path, files))
    game.step()
    game.scene.services[SavedGames].save("boss")
    game.scene.services[SavedGames].load("boss")
    assert game.log == ["true"]
    marks = game.component("A", "Marks")
    assert marks.rooms[499] == [frozenset({(499, 0)})]
    door, doors = marks.doors
    assert (door, type(door)(2)) in doors

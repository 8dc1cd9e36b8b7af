"""Each part of the state counts in its hash, and comes back with a checkpoint."""

import pytest

from support.projects import png, write_project
from wireplay import Random, Vec2
from wireplay.testing import Game
from wireplay_engine.input.service import Input

THING = """
global score = 0
var items = [1]
var alias = items
var glide = 0.0
event poke
event leap
func unshare() { alias = copy(items) }
func keep() { save("best", 1) }
on poke { once() { first { } } }
on start {
    let held = [5]
    kept = held
    fork {
        branch { wait(9); log(held) }
        branch { tween(glide, 1, 9) }
    }
}
var kept: list[int]
state Idle { on leap { goto Busy } }
state Busy { on leap { goto Idle } }
"""
SCENE = """
object Thing {
    Script { graph = "thing.graph" }
    Sprite { image = "a.png" }
    Counter {}
    object Child {}
    object Other {}
}
object Ball { position = vec2(99, 0); Body {}; Collider {} }
object Map { TileMap { tileset = "a.png"; tile_size = vec2(1, 1) } }
object Field { NavGrid { columns = 2; rows = 2 } }
"""
CODE = """
from wireplay import Component


class Counter(Component):
    count: int = 0
    _secret = 0
"""


def postpone_a_wait(game):
    runs = game._runtime.machine.runs
    waiting = game._runtime.scheduler.runs_of(game.graph("Thing")._member)
    runs.due[max(waiting, key=runs.due.__getitem__)] += 1


def change_a_kept_value(game):
    frames = game.scene.tables["frames"].columns
    frames["float 1"].array[:] += 1


def to_the_back(game):
    child = game.find("Child")
    child.parent = None
    child.parent = game.find("Thing")


def setting(target, name, value):
    return lambda game: setattr(target(game), name, value)


def thing(game):
    return game.find("Thing")


def scene(game):
    return game.scene


CHANGES = {
    "random numbers": lambda game: game.scene.services[Random].between(),
    "time": lambda game: game.scene.time.set(5.0, game.scene.time.delta),
    "pause": setting(scene, "paused", True),
    "time scale": setting(scene, "time_scale", 2),
    "a name": setting(lambda game: game.find("Child"), "name", "Renamed"),
    "a tag": setting(thing, "tags", ["new"]),
    "a place": setting(thing, "position", Vec2(0, 1)),
    "a turn": setting(thing, "rotation", 1),
    "activity": setting(lambda game: game.find("Child"), "active", False),
    "persistence": setting(thing, "persistent", True),
    "running in a pause": setting(thing, "run_when_paused", True),
    "the order of children": to_the_back,
    "being doomed": lambda game: game.find("Child").destroy(),
    "the next id": lambda game: game.scene.create_object().destroy_immediate(),
    "a column's field": setting(lambda game: game.component("Thing", "Sprite"), "frame", 1),
    "an image": setting(lambda game: game.component("Thing", "Sprite"), "image", ""),
    "a switch": setting(lambda game: game.component("Thing", "Sprite"), "enabled", False),
    "a Python field": setting(lambda game: game.component("Thing", "Counter"), "count", 1),
    "an attribute": setting(lambda game: game.component("Thing", "Counter"), "_secret", 1),
    "a hook": setting(lambda game: game.component("Thing", "Script"), "on_component_start", None),
    "a variable": lambda game: game.graph("Thing").items.append(2),
    "sharing": lambda game: game.graph("Thing").unshare(),
    "a global": setting(lambda game: game.globals, "score", 1),
    "a state": lambda game: game.emit("leap"),
    "a node's memory": lambda game: game.emit("poke"),
    "a wait's alarm": postpone_a_wait,
    "a wait's values": change_a_kept_value,
    "a saved value": lambda game: game.graph("Thing").keep(),
    "a velocity": setting(lambda game: game.component("Ball", "Body"), "velocity", Vec2(1, 0)),
    "a tile": lambda game: game.component("Map", "TileMap").set_tile(Vec2(0, 0), 1),
    "a path grid": lambda game: game.component("Field", "NavGrid").set_blocked(Vec2(0, 0), True),
    "input": lambda game: game.scene.services[Input].press("space"),
}


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    files = {"main.scene": SCENE, "thing.graph": THING, "code.py": CODE, "a.png": png()}
    files["game.toml"] = 'modules = ["code.py"]'
    game = Game(write_project(tmp_path_factory.mktemp("hashed"), files), tier="python")
    game.component("Map", "TileMap").resize(2, 2)
    game.step(3)
    return game, game.scene.checkpoint(), game.state_hash()


@pytest.mark.parametrize("part", CHANGES)
def test_it_counts(begun, part):
    game, point, first = begun
    game.scene.restore(point)
    assert game.state_hash() == first
    CHANGES[part](game)
    assert game.state_hash() != first
    game.scene.restore(point)
    assert game.state_hash() == first

"""A saved game is a stranger's data: it loads or is refused, and the game plays on either way."""

import copy
import os
import random

import pytest

from support.projects import write_project
from support.random_programs.files import Program
from support.random_programs.player import Play
from wireplay import SavedGames, Saves, Scene
from wireplay.testing import Game
from wireplay_engine.saves import slots
from wireplay_engine.saves.service import SLOT_PREFIX
from wireplay_nodes.saved_games import documents

ODD = [None, True, -1, 0, 1, 7, 1 << 31, 1 << 40, -(1 << 63), 1 << 70, 0.5, float("nan")]
ODD += [float("inf"), "", "x", "g0.graph", "../x.graph", [], {}, ["@", 0], ["@", -1], ["task", 0]]
ODD += [["object", 1], ["component", 2], ["named", "plain"], ["tuple", 1], ["ended task", -1]]
ROUNDS = int(os.environ.get("WIREPLAY_FUZZ_ROUNDS", 30))


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def damaged(document, chance):
    document = copy.deepcopy(document)
    part = chance.choice([document, document["runs"] or document, document["shared"]])
    places = list(places_in(part))
    for holder, key in chance.sample(places, chance.randint(1, 3)):
        other, other_key = chance.choice(places)
        holder[key] = copy.deepcopy(chance.choice([chance.choice(ODD), other[other_key]]))
    return document


class Fuzzed(Play):
    """Half way, it loads damaged copies of itself."""

    outcomes = ()

    def _frame(self, frame):
        if frame >= 4 and not self.outcomes and not self.stage.runtime.scheduler._generators:
            self.outcomes = list(self._load_damaged())
        super()._frame(frame)

    def _load_damaged(self):
        scene, chance = self.scene, random.Random(self.scene.seed)
        point, document = scene.checkpoint(), documents.write(scene)
        state = documents.state_hash(scene, with_unsaved=False)
        for _ in range(ROUNDS):
            slots.write(scene.services[Saves], "x", damaged(document, chance), 0.0)
            lines = len(self.history)
            scene.services[SavedGames].load("x")
            self._take_errors()
            is_refused = any('cannot load the game "x"' in it for it in self.history[lines:])
            assert not is_refused or documents.state_hash(scene, with_unsaved=False) == state
            for _ in range(3):
                scene.tick(0.125)
            scene.restore(point)
            yield is_refused


@pytest.mark.parametrize(
    ("seed", "tier"),
    [(1, "python"), *(pytest.param(it, "native", marks=pytest.mark.slow) for it in (1, 3, 4))],
)
def test_damage_anywhere_is_refused_or_harmless(seed, tier):
    assert set(Fuzzed(Program(seed), seed, tier).outcomes) == {False, True}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "it has format 99, from a newer version of Wireplay"),
        ({"data": "AAAA"}, "it is damaged"),
        ({"data": "eJw="}, "it is cut short"),
        ({"version": "one"}, "it is damaged"),
    ],
)
def test_a_bad_slot_is_refused_by_name(change, cause):
    scene = Scene()
    games, saves = scene.services[SavedGames], scene.services[Saves]
    scene.create_object("Survivor")
    games.save("boss")
    saves.set(f"{SLOT_PREFIX}boss", saves.get(f"{SLOT_PREFIX}boss") | change)
    games.load("boss")
    assert scene.errors[0].message.startswith(f'cannot load the game "boss": {cause}')
    assert scene.find("Survivor") and [it.slot for it in games.slots()] == ["boss"]


FORKING = """
record Tree { kids: list[Tree] = [], named: map[int, Tree] = {} }
var tree = Tree()
var count = 1
on start {
    fork {
        branch { wait_frames(2) }
        branch { wait_frames(3) }
    }
    while true { wait_frames(6) }
}
"""
HERO = """object Hero {
    Script { graph = "hero.graph" }
    Row { gap = 3 }
    Mine {}
}"""
MINE = "from wireplay import Component\nclass Mine(Component):\n    def on_start(self): ...\n"


def loaded_after(folder, edit):
    files = {"main.scene": HERO, "hero.graph": FORKING, "mine.py": MINE}
    game = Game(write_project(folder, files | {"game.toml": 'modules = ["mine.py"]'}))
    game.step()
    edit(document := documents.write(game.scene))
    slots.write(game.saves, "x", document, 0.0)
    game.scene.services[SavedGames].load("x")
    return game


def give_the_fork_an_alarm(document):
    fork, branch, _ = document["runs"]
    fork["alarm"] = branch["alarm"] | {"due": 7.0}


def add_a_branch(document):
    document["runs"].append(document["runs"][-1])


@pytest.mark.parametrize("edit", [give_the_fork_an_alarm, add_a_branch])
def test_a_fork_that_no_graph_could_make_is_refused(tmp_path, edit):
    """A run that is queued twice makes its queue a circle, and the frame would never end."""
    game = loaded_after(tmp_path, edit)
    assert "it is damaged: a fork" in game.scene.errors.pop().message
    game.step(10)


def test_a_built_in_field_is_none_only_where_its_type_allows(tmp_path, caplog):
    game = loaded_after(tmp_path, lambda it: components_in(it)[1]["fields"].update(size=None))
    game.step(2)
    assert "Row.size gets its default" in caplog.text and game.component("Hero", "Row").gap == 3


def test_an_attribute_cannot_hide_a_private_one_of_the_engine(tmp_path):
    hiding = {"attributes": {"_start": 1, "_own": 2}, "has_started": False}
    game = loaded_after(tmp_path, lambda it: components_in(it)[2].update(hiding))
    assert vars(game.component("Hero", "Mine")) == {"_own": 2}


def doubling(kind, levels, item):
    """Gives a variable a value in which each level holds the next one twice."""

    def edit(document, name):
        table, first = document["shared"], len(document["shared"])
        for level in range(levels):
            below = item(["@", first + level + 1])
            table.append(
                [*kind, below, below] if kind[0] != "counter" else [*kind, 1, below, 2, below]
            )
        table.append(list(kind))
        components_in(document)[0]["graphs"][0]["variables"][name] = item(["@", first])

    return edit


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("count", doubling(["list"], 99, lambda it: ["tuple", it])),
        ("count", doubling(["deque", None], 99, lambda it: it)),
        ("tree", doubling(["list"], 99, lambda it: ["record", "Tree", {"kids": ["tuple", it]}])),
        ("tree", doubling(["counter"], 99, lambda it: ["record", "Tree", {"named": it}])),
        pytest.param(
            "tree",
            doubling(["list"], 30_000, lambda it: ["record", "Tree", {"kids": it}]),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_value_of_any_depth_is_read_in_step_with_its_size(tmp_path, name, edit):
    game = loaded_after(tmp_path, lambda document: edit(document, name))
    game.step()
    assert game.graph("Hero").count == 1


def components_in(document):
    return document["objects"][0]["components"]

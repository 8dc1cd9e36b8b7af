"""Set WIREPLAY_SEEDS to a range such as `100:400` for a longer search."""

import math
import os
import random
import re
from collections import Counter

import numpy as np
import pytest

from support.graphs import Stage, library_of
from support.random_graphs import DECLARATIONS, KEYS, NUMERIC, SHARED, TAGS, Writer, native_nodes
from wireplay_engine.input.service import Input
from wireplay_engine.world.values import Vec2
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model
from wireplay_nodes.running.references import ColumnComponentType

ROUND = 8  # seeds in which every native node has a turn
SEEDS = range(*map(int, os.environ.get("WIREPLAY_SEEDS", f"0:{ROUND}").split(":")))
GRAPHS, OBJECTS, FRAMES = 3, 9, 12


def project(seed):
    nodes = native_nodes()
    writer = Writer(seed, nodes)
    showing = nodes[seed % ROUND :: ROUND]
    files = {f"g{n}.graph": writer.graph(showing[n::GRAPHS]) for n in range(GRAPHS)}
    return files | {"shared.graph": SHARED}, writer


def populate(stage, seed):
    dice, scene = random.Random(seed), stage.scene
    owners = {each.parameters[0].type for each in native_nodes() if each.is_member}
    classes = sorted({it.python for it in owners if isinstance(it, ColumnComponentType)}, key=repr)
    objects = []
    for number in range(OBJECTS):
        parent = dice.choice([None, None, *objects[-1:]])
        place = Vec2(dice.uniform(-9, 9), dice.choice([0, 1.5]))
        objects.append(thing := scene.create_object(f"Thing{number}", parent, position=place))
        thing.rotation = dice.choice([0, 30])
        thing.tags.add(dice.choice(TAGS))
        for kind in classes:
            thing.add_component(kind, enabled=False)
    graphs = [0, 1, 2, *[dice.randrange(GRAPHS) for _ in objects[GRAPHS:]]]
    instances = [
        stage.graph(f"g{graph}.graph").attach(
            thing,
            other=dice.choice([thing, dice.choice(objects)]),
            friend=dice.choice(objects),
            f0=dice.choice([0.0, -0.0, 0.3, 0.7, -5.0, 1e300]),
            i0=dice.choice([0, 1, -1, 5, 2**62]),
        )
        for graph, thing in zip(graphs, objects, strict=True)
    ]
    firsts = [each for graph, each in zip(graphs, instances, strict=True) if graph == 0]
    for instance in instances:
        instance.peer = dice.choice(firsts)
    return instances


def is_gameplay(table):
    """The heap and the ways into machine code are laid out differently for each tier."""
    own = ("run", "heap", "heap room", "words", "chars", "functions", "exchange", "unwinding")
    return table not in (*own, "frames", "runs", "graphs") and not table.startswith("tagged ")


def cells(scene):
    """Every number that the scene stores, bit for bit, with all NaNs as one."""
    found = {}
    for table_name, table in scene.tables.by_name.items():
        for name, column in table.columns.items():
            if column.kind != "object" and table.is_state and is_gameplay(table_name):
                values = column.array[: len(table)]
                if column.kind == "float":
                    values = np.where(np.isnan(values), np.nan, values)
                # A graph that is not from a file gets a new number each time it is parsed.
                found[re.sub(r"#\d+", "", f"{table_name}: {name}")] = values.tobytes()
    del found["objects: is_in_chain"]  # of a cache that only Python fills
    return found


def play(library, seed, tier):
    stage = Stage(tier=tier, seed=seed)
    stage.library, stage.scene.loop_limit = library, 200
    populate(stage, seed)
    stage.add("on update { if time.frame == 3 { for n in range(0, 9) { create_object() } } }")
    dice, keys, history = random.Random(seed), stage.scene.services[Input], []
    for _ in range(FRAMES):
        keys.set_value(dice.choice(KEYS), dice.choice([0, 1]))
        keys.move_pointer((dice.uniform(0, 99), 5))
        lines = stage.tick(dt=dice.choice([0.05, 0.125, 0.3]))
        errors = [(it.object_name, it.message, it.count) for it in stage.scene.errors]
        history.append((lines, errors, cells(stage.scene)))
    return stage, history


@pytest.mark.slow
def test_the_tiers_agree_bit_for_bit():
    seen, used = Counter(), set()
    for seed in SEEDS:
        files, writer = project(seed)
        library = library_of(files)
        (_, expected), (stage, actual) = (play(library, seed, it) for it in ("python", "native"))
        for frame, (one, other) in enumerate(zip(expected, actual, strict=True)):
            differing = [key for key in one[2] if one[2][key] != other[2][key]]
            assert (seed, frame, differing, *one[:2]) == (seed, frame, [], *other[:2])
        # Any other kind of exception would be a fault in the generated code.
        causes = [it.exception.__cause__ or it.exception for it in stage.scene.errors]
        meant = {"RunFailure", "GameError"}  # the second for giving an object to an absent player
        assert {type(cause).__name__ for cause in causes} <= meant, (seed, stage.errors)
        used |= writer.used
        seen["grown"] += len(stage.scene.tables["objects"]) > 16
        seen["errors"] += sum(error.count for error in stage.scene.errors)
        assert all(each.is_native for each in stage.runtime.tiers.linked.values())
    assert used == set(native_nodes())
    assert seen["errors"] > 50
    assert seen["grown"]


AWKWARD = {
    "f0": [
        0.0,
        -0.0,
        0.5,
        -1.0,
        1.0,
        2.5,
        -7.25,
        5e-324,
        1e308,
        9.3e18,
        math.inf,
        -math.inf,
        math.nan,
    ],
    "i0": [0, 1, -1, 2, -3, 7, 64, 2**53 + 1, 2**63 - 1, -(2**63)],
}


def play_each_node(library, frames, tier):
    """One node in each frame, on objects whose variables all start from awkward values."""
    stage, dice, history = Stage(tier=tier), random.Random(1), []
    stage.library = library
    graph = stage.graph("each.graph")
    peer, things = populate(stage, 0)[0], []
    for number in range(24):
        thing = stage.scene.find(f"Thing{number % OBJECTS}")
        other = dice.choice([thing, peer.game_object])
        things.append(graph.attach(thing, other=other, friend=peer.game_object, peer=peer))
    for _ in range(frames):
        for number, each in enumerate(things):
            floats = AWKWARD["f0"] if number > 7 else [0.25, 0.5, 0.75, 0.9]
            each.f0, each.f1, x, y = (dice.choice(floats) for _ in range(4))
            each.i0, each.i1 = dice.choices(AWKWARD["i0"], k=2)
            each.v0, each.b0 = Vec2(x, y), dice.random() < 0.5
        stage.tick()
        history.append(([(it.message, it.count) for it in stage.scene.errors], cells(stage.scene)))
    assert stage.runtime.load(graph).linked.is_native == (tier == "native")
    return history


@pytest.mark.parametrize("part", range(4))
def test_each_native_node_runs_natively_and_agrees(part):
    nodes, writer = native_nodes()[part::4], Writer(SEEDS[0], ())
    writer.places = {"float": ["f0", "f1", "v0.y"], "int": ["i0", "i1"], "bool": ["b0"]}
    writer.places |= {
        "vec2": ["v0", "vec2(f0, f1)", "vec2(f1, 3)"],
        "color": ["color(f0, f1, 0, 1)"],
    }
    cases = [f"{frame} {{ {writer.show(each)} }}" for frame, each in enumerate(nodes, 1)]
    outputs = "".join(f"var shown_{kind}: {kind}\n" for kind in (*NUMERIC, "object"))
    text = f"{DECLARATIONS}{outputs}on update {{ switch(time.frame) {{ {' '.join(cases)} }} }}"
    library = library_of(
        {f"g{n}.graph": DECLARATIONS for n in range(GRAPHS)} | {"each.graph": text}
    )
    expected = play_each_node(library, len(nodes), "python")
    actual = play_each_node(library, len(nodes), "native")
    assert [
        case for case, one, other in zip(cases, expected, actual, strict=True) if one != other
    ] == []


def test_the_generator_knows_the_native_nodes():
    paths = {each.path for each in native_nodes()}
    assert {"math/sin", "random/noise", "input/input.axis", "tag/has_tag", "flow/cooldown"} <= paths
    assert {"components/Sprite/frame", "object/world_position", "time/time.delta"} <= paths


@pytest.mark.parametrize("seed", SEEDS)
def test_text_and_dag_give_each_other_back(seed):
    model = parse_model(Writer(seed, native_nodes()).graph(), "g.graph")
    again = parse_model(text := print_model(model), "g.graph")
    assert same_graph(model, again)
    assert print_model(again) == text


SAMPLE = """
use "g0.graph" as First
enum Mood { Low, High }
record Pair { n: int, at: vec2 = vec2(1, 2) }
const TABLE = { "a" : [1] }
event ping(n: int = 1)
prop name: string = "x"
var items: list[Pair] = [Pair(1)]
var job: task
func both(a: int) -> (x: int, y: float) { return a, 2 }
func slow(n: float = 1) -> float { wait(n); return n }
on ping(n) { log("{n:03d} {name}") }
on start {
    let mood = Mood.Low
    node r = both(1).x if name in TABLE else -1
    for item in items { items[0].at.x += item.n * r }
    fork { branch { let v = slow(0); mood = Mood.High } branch { emit ping(2) to self } }
    switch(mood) { Low { job = start slow() } else { tween(self.position, vec2(1, 1), 0.1) } }
    cooldown(1) { ready { log(self.get(First) == none) } }
    while not items.is_empty() { items.pop() }
    loose { log(_) }
}
state Idle { on update { if TABLE["a"][0] < 2 <= 3 { goto Idle } } }
"""
WORDS = """[] {} none _ 0 -1 1.5 "" true self component input time Sprite First Mood Pair TABLE Idle
items job name mood r log wait slow both get range list map int task object switch current_state
[[]] [none] {}[0] [][0] self.get(Mood) self.get(task) self.add(First) wait(0)
Mood.Low items[0] {r:1}
[Sprite] input.down slow() break return + in == and ** += let node var const global prop"""
TOKEN = re.compile(r'"[^"]*"|\w+(?:\([^()]*\))?|[-+*<=]+')


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutated_graph_runs_or_gets_located_errors(seed):
    dice, refused = random.Random(seed), 0
    library, tokens = library_of({"g0.graph": "var hp = 1"}), list(TOKEN.finditer(SAMPLE))
    for _ in range(60):
        text = SAMPLE
        for token in sorted(dice.sample(tokens, dice.choice([1, 1, 2])), key=lambda it: -it.end()):
            text = text[: token.start()] + dice.choice(WORDS.split()) + text[token.end() :]
        try:
            graph = library.parse(text, "test.graph")
        except GraphError as error:
            assert all(each.place.line and each.source_line for each in error.problems), text
            refused += 1
            continue
        stage = Stage()
        stage.scene.loop_limit = 100
        graph.attach(stage.scene.create_object("Thing"))
        stage.tick(3)
        causes = {type(each.exception.__cause__).__name__ for each in stage.scene.errors}
        assert causes <= {"RunFailure"}, (text, stage.errors)
    assert refused

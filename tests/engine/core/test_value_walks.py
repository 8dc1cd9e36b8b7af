"""`Copier` and `fold`, on random values."""

import json
import random
from collections import namedtuple

import pytest

from wireplay_engine.saves.conforming import Conformer
from wireplay_engine.saves.decoding import Decoder
from wireplay_engine.saves.encoding import Encoder
from wireplay_engine.saves.game_names import GameNames
from wireplay_engine.world.copying import copy_value, fold
from wireplay_engine.world.values import Vec2

Pair = namedtuple("Pair", "first second")
KEYS = [None, 2, -0.5, "a", "@", b"x", Vec2(1.0, 2.0), (1, "b"), Pair(3, (4,)), frozenset({5, 6})]


def tangle(seed):
    """Lists, dicts, sets and tuples that share each other, in circles too."""
    chance = random.Random(seed)
    holders = [chance.choice([list, dict, set])() for _ in range(chance.randint(1, 12))]

    def part():
        if chance.random() < 0.2:
            return chance.choice([tuple, Pair._make])([part(), part()])
        return chance.choice(chance.choice([KEYS, holders]))

    for holder in holders:
        for key in chance.sample(KEYS, chance.randint(0, 4)):
            if isinstance(holder, dict):
                holder[key] = part()
            else:
                holder.append(part()) if isinstance(holder, list) else holder.add(key)
    return holders


def assert_twins(original, copy):
    """Each list, dict and set has one twin, which is new, and is no other's."""
    twins, waiting = {}, [(original, copy)]
    while waiting:
        one, other = waiting.pop()
        assert type(one).__name__ == type(other).__name__
        if isinstance(one, list | dict | set):
            if id(one) in twins:
                assert twins[id(one)] == id(other)
                continue
            twins[id(one)] = id(other)
        if isinstance(one, dict):
            waiting += zip(one.items(), other.items(), strict=True)
        elif isinstance(one, list | tuple):
            waiting += zip(one, other, strict=True)
        else:
            assert one == other
    assert len({*twins, *twins.values()}) == 2 * len(twins)


@pytest.fixture(params=["copied", "saved"])
def again(request, rig):
    def saved_and_loaded(value):
        names = GameNames(())
        encoder = Encoder(rig.scene, names)
        encoded, table = json.loads(json.dumps([encoder.encode(value), encoder.table()]))
        return Conformer(names).copy(Decoder(rig.scene, names, table, pytest.fail).decode(encoded))

    return copy_value if request.param == "copied" else saved_and_loaded


def test_a_copy_has_the_same_parts_and_the_same_sharing(again):
    for seed in range(200):
        assert_twins(value := tangle(seed), again(value))


def test_a_chain_may_be_of_any_length(again):
    chain = []
    for at in range(5000):
        chain = [{"next": (at, chain)}]
    assert_twins(chain, again(chain))


def test_a_fold_meets_each_leaf_in_order_and_stops_at_its_levels():
    for seed in range(100):
        value, levels, leaves = tangle(seed), seed % 6, []
        fold(value, lambda *_: None, leaves.append, levels)
        expected = [value]
        for _ in range(levels):
            opened = [[*it.items()] if isinstance(it, dict) else it for it in expected]
            lists = [
                it if isinstance(it, list | tuple | set | frozenset) else [it] for it in opened
            ]
            expected = [part for each in lists for part in each]
        assert len(leaves) == len(expected)
        assert all(
            one is other or one == other for one, other in zip(leaves, expected, strict=True)
        )

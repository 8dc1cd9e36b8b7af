"""Set WIREPLAY_SEEDS to a range such as `100:400` for a longer search."""

import os

import pytest

from support.graphs import shared_registry
from support.random_programs.files import Program
from support.random_programs.newer import NewerProgram
from support.random_programs.player import first_difference, play_both, play_taken_over
from support.random_programs.small import SmallGraphs, SmallPlay

# A `Program` must also run on the first release, which lacks these nodes.
NEWER_LIST_NODES = ("list/any", "list/all", "list/smallest", "list/largest")
NEWER_NODES = {*NEWER_LIST_NODES, "string/escape_markup"}
QUICK_SEEDS = range(10)
SEEDS = QUICK_SEEDS
if "WIREPLAY_SEEDS" in os.environ:
    SEEDS = range(*map(int, os.environ["WIREPLAY_SEEDS"].split(":")))


@pytest.mark.parametrize(
    "seed", [pytest.param(it, marks=[pytest.mark.slow] * (it in QUICK_SEEDS[2:])) for it in SEEDS]
)
def test_the_tiers_give_the_same_history(seed):
    python, native = play_both(NewerProgram(seed), seed)
    assert first_difference(python.history, native.history) == ""
    assert python.faults + native.faults == []
    assert sum(line.startswith("log ") for line in python.history) > 10


@pytest.mark.parametrize("seed", (0, 1) if SEEDS is QUICK_SEEDS else SEEDS)
def test_machine_code_that_takes_over_gives_the_same_history(seed):
    python, mixed = play_taken_over(NewerProgram(seed), seed)
    assert first_difference(python.history, mixed.history) == ""
    assert mixed.stage.runtime.functions.core is not None or SEEDS is not QUICK_SEEDS


@pytest.mark.slow
def test_many_small_graphs_give_the_same_history():
    python, native = play_both(SmallGraphs(1), 1, SmallPlay)
    assert first_difference(python.history, native.history) == ""
    assert python.faults + native.faults == []


def test_the_quick_seeds_use_every_list_map_and_string_node():
    wanted = {it.path for it in shared_registry() if it.category in ("list", "map", "string")}
    assert len(wanted) > 30
    used = {path for seed in QUICK_SEEDS for path in Program(seed).used}
    assert wanted - used == NEWER_NODES


def test_the_quick_seeds_use_every_grid_and_enum_node():
    wanted = (it for it in shared_registry() if it.category in ("grid", "enum"))
    used = {path for seed in QUICK_SEEDS for path in NewerProgram(seed).used}
    assert {*NEWER_LIST_NODES, *(it.path for it in wanted if not it.is_property)} <= used


def test_a_difference_is_shown_with_its_place():
    assert first_difference(["a", "b"], ["a"]) == "line 2 of the history:\n  a\n- b\n+ None"

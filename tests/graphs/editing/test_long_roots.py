"""In a long root only the changed statements are printed and read, with the same result."""

import random

import pytest

from support.breaking import broken
from support.editing import assert_reloads, find, opened
from support.random_commands import START, commands
from wireplay_graphs.editing import excerpts, pins
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.renaming import rename
from wireplay_graphs.text.parser import read_model

ROOT = """
func long(n: int) {  # Beside the brace.
    let a = n + 1
    log(a)

    # Above.
    if a > 2 { log(1) }
    else { let b = a * 2; log(b) }
    let b = total(a)  # Beside.
    wait(0.5)
    hits += b
    (
        log(2)
    )
    for i in range(0, b) {
        log("{i} of {a}")
    }
    node c = speed * 2
    log(c + c)
    LOOSE
    log(hits)
    # Below.
}
"""
LINES = (
    *("", "    # Said.", "    log(b)", "    let a = 2", "    let hits = 1", "    else { }", "}"),
    *("    loose { log(i) }", "    loose { let q = 1 }", "    log(1); log(2)", "    if true {"),
)
SEEDS = [1, *(pytest.param(it, marks=pytest.mark.slow) for it in (0, 2, 3))]


@pytest.fixture
def shortcuts(monkeypatch):
    """Takes every root for a long one, and notes whether each attempt at an excerpt worked."""
    outcomes = []
    monkeypatch.setattr(excerpts, "SHORTEST", 0)

    def noted(method):
        return lambda *arguments: outcomes.append(method(*arguments)) or outcomes[-1]

    for name in ("rewrite", "reread"):
        monkeypatch.setattr(excerpts.LongRoot, name, noted(getattr(excerpts.LongRoot, name)))
    return outcomes


def first_text(seed):
    return START + ROOT.replace("LOOSE", "loose { log(b + i + q) }" if seed % 2 else "wait(1)")


@pytest.mark.parametrize("seed", SEEDS)
def test_commands(seed, shortcuts):
    dice, graph = random.Random(seed), opened(first_text(seed))
    for _ in range(40):
        before = graph.text
        try:
            dice.choice(commands(graph, dice))()
        except Refusal:
            assert graph.text == before
        assert_reloads(graph)
    assert any(shortcuts)


@pytest.mark.parametrize("seed", SEEDS)
def test_typing(seed, shortcuts):
    dice, graph = random.Random(seed), opened(good := first_text(seed))
    for _ in range(60):
        lines = good.split("\n")
        at = dice.randrange(START.count("\n") + 2, len(lines))
        lines[at : at + dice.randint(0, 1)] = dice.sample(LINES, dice.randint(0, 2))
        text = "\n".join(lines)
        graph.replace_text(broken(text, dice, len(START))[0] if dice.random() < 0.3 else text)
        if problems := read_model(graph.text, graph.key).problems:
            assert [it.place for it in graph.model.problems] == [it.place for it in problems]
        else:
            assert_reloads(graph)
            good = dice.choice([graph.text, graph.text, first_text(seed)])
    assert any(shortcuts)


def test_the_other_statements_keep_their_bytes():
    text = "on start {\n" + "    log( 1 )\n" * excerpts.SHORTEST + "    wait( 2 )\n}\n"
    graph = opened(text)
    pins.set_literal(graph, (find(graph, "wait"), "0"), 3)
    assert graph.text == text.replace("wait( 2 )", "wait(3)")


def test_a_rename_changes_only_the_name():
    text = 'var a=1\non start { a+=a ; log( "{a} {a}", ) }  # a\n'
    graph = opened(text)
    rename(graph, find(graph, "a"), "hits")
    assert graph.text == 'var hits=1\non start { hits+=hits ; log( "{hits} {hits}", ) }  # a\n'
    assert_reloads(graph)

"""After any command the text reloads as the same graph, and a refusal changes nothing."""

import random

import pytest

from support.editing import assert_reloads, opened
from support.random_commands import START, commands
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.text.parser import read_model

LINES = ("", "# Said.", "}", "on start {", "var more = 1", "else { }", "log(1) # Beside.", ";")


@pytest.mark.parametrize(
    "seed", [0, 29, *(pytest.param(it, marks=pytest.mark.slow) for it in range(1, 9))]
)
def test_every_state_reloads_and_undoing_all_gives_the_first_bytes(seed):
    rng, graph, history = random.Random(seed), opened(START), []
    for _ in range(60):
        before, ids = graph.text, set(graph.model.dag)
        try:
            rng.choice(commands(graph, rng))()
            history.append(before)
        except Refusal:
            assert (graph.text, set(graph.model.dag)) == (before, ids)
        assert_reloads(graph)
    assert len(set(history)) > 10
    for text in reversed(history):
        graph.replace_text(text)
        assert_reloads(graph)
    assert graph.text == START


@pytest.mark.parametrize("seed", range(4))
def test_typed_text_reads_as_if_the_whole_file_were_read(seed):
    rng, graph, good = random.Random(seed), opened(START), START
    for _ in range(120):
        lines = good.split("\n")
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randint(0, 2)] = rng.sample(LINES, rng.randint(0, 2))
        graph.replace_text(text := "\n".join(lines))
        if problems := read_model(text, graph.key).problems:
            assert list(map(str, graph.model.problems)) == list(map(str, problems))
        else:
            assert_reloads(graph)
            good = rng.choice([text, text, START])

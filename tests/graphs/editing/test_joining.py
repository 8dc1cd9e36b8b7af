"""A second signal wire into a node, and a node dropped on a wire."""

import pytest

from support.editing import body, find, opened
from support.graphs import run
from wireplay_graphs.editing.joining import connect_signal, why_not_connect_signal
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.splicing import splice_signal, splice_value
from wireplay_graphs.model import BODY, THEN


def log(graph, number):
    """The call `log(number)`."""
    model = graph.model
    calls = (it for it in model.dag if model[it].name == "log")
    return next(it for it in calls if getattr(model[it].pins[0].literal, "value", None) == number)


def joined(text, source=1, target=8):
    graph = opened(text)
    notice = connect_signal(graph, (log(graph, source), THEN), log(graph, target))
    assert not graph.unit.errors
    return body(graph), notice


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "if true { log(0); log(8); log(9) } else { log(1) }; log(5)",
            "if true { log(0) } else { log(1) } log(8) log(9) log(5)",
        ),
        (
            "if true { log(8) } else if false { return } else { log(1) }",
            "if true { } else if false { return } else { log(1) } log(8)",
        ),
        (
            "if true { log(8) } else { if false { log(1) } else { return } }",
            "if true { } else { if false { log(1) } else { return } } log(8)",
        ),
        (
            "switch(1) { 1 { log(8) } else { log(1) } }",
            "switch(1) { 1 { } else { log(1) } } log(8)",
        ),
        ("if true { log(1) }; log(8)", "if true { log(1) }; log(8)"),
    ],
)
def test_the_branches_of_one_if_meet_afterwards(before, after):
    text, notice = joined(f"on start {{ {before} }}")
    assert text == f"on start {{ {after} }}" and "afterwards" in notice


def test_an_else_that_is_not_written_yet_meets_too():
    graph = opened("on start { if true { log(1); log(8) } }")
    connect_signal(graph, (find(graph, "if"), "else"), log(graph, 8))
    assert body(graph) == "on start { if true { log(1) } else { } log(8) }"


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("on start { log(1) }\non start { log(2); log(8); log(9) }", "1 8 9 2 8 9"),
        (
            "on start { for i in range(0, 3) { if i == 0 { log(1) } else if i == 1 { log(8) } } }",
            "1 8 8",
        ),
        ("on start { if true { log(1) }; log(5); log(8) }", "1 8"),
        ("on start { for i in range(0, 2) { if i == 0 { log(1) }; log(5); log(8) } }", "1 8 5 8"),
        ("on start { let n = 3; log(1) }\non start { let n = 4; log(8); log(n) }", "1 8 3 8 4"),
        ("on start { log(1) }\non start { node n = 2 + 2; log(n); log(8); log(n) }", "1 8 4 4 8 4"),
    ],
)
def test_any_other_shared_tail_becomes_a_func(text, logged):
    graph = opened(text)
    notice = connect_signal(graph, (log(graph, 1), THEN), log(graph, 8))
    assert "func `shared_log`" in notice and body(graph).count("log(8)") == 1
    assert run(graph.text) == logged.split()


def test_a_third_wire_calls_the_same_func():
    graph = opened("on start { log(1) }\non start { log(2) }\non start { log(8); log(9) }")
    connect_signal(graph, (log(graph, 1), THEN), log(graph, 8))
    connect_signal(graph, (log(graph, 2), THEN), find(graph, "shared_log"))
    assert body(graph).count("func") == 1 and body(graph).count("shared_log()") == 4


def test_what_cannot_go_into_a_func_is_copied():
    text, notice = joined("on start { log(1) }\non start { log(8); if true { return }; log(9) }")
    assert text.count("return") == 2 and "copied" in notice


def test_a_value_that_the_new_wire_lacks_is_named():
    graph = opened("on start { log(1) }\non trigger_enter(other) { log(8); destroy(other) }")
    notice = connect_signal(graph, (log(graph, 1), THEN), log(graph, 8))
    assert "no `other`" in notice and "log(1) shared_log(_)" in body(graph)


def test_a_loose_node_wired_into_a_chain_joins_it():
    text, _ = joined("on start { log(0); log(8) }\nloose { log(1) }")
    assert text == "on start { log(0) log(1) log(8) }"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("log(8); cooldown(9) { ready { return } }", "count of its own"),
        ("log(8); once() { first { log(2) } }; return", "count of its own"),
        ("let a = 3; log(8); a += 1; log(a)", "change `a`"),
        ("let a = 3; log(8); a += 1; return", "change `a`"),
    ],
)
def test_a_join_that_would_change_what_the_tail_means_is_refused(body, words):
    graph = opened(text := f"on start {{ {body} }}\non awake {{ log(1) }}\n")
    with pytest.raises(Refusal, match=words):
        connect_signal(graph, (log(graph, 1), THEN), log(graph, 8))
    assert graph.text == text


def test_a_tail_that_would_run_twice_is_refused():
    graph = opened("on start { if true { if true { log(1) }; log(5); log(8) }; log(9) }")
    before = graph.text
    assert "twice" in why_not_connect_signal(graph, (log(graph, 1), THEN), log(graph, 8)).reason
    assert graph.text == before


@pytest.mark.parametrize(
    ("loose", "name", "after"),
    [
        ("wait(2); shake()", "shake", "wait(2) shake() log(1)"),
        ("if true { }", "if", "if true { log(1) }"),
    ],
)
def test_a_loose_action_goes_into_a_signal_wire(loose, name, after):
    graph = opened(f"on start {{ log(1) }}\nloose {{ {loose} }}")
    splice_signal(graph, find(graph, name), (find(graph, "start"), BODY))
    assert body(graph) == f"on start {{ {after} }}"


def test_a_loose_expression_goes_into_a_value_wire_if_it_fits():
    graph = opened('var n = 1.5\non start { wait(n) }\nloose { abs(0.0) }\nloose { string("") }')
    at = find(graph, "wait"), "0"
    with pytest.raises(Refusal, match="does not fit"):
        splice_value(graph, (find(graph, "string"), "0"), at)
    splice_value(graph, (find(graph, "abs"), "0"), at)
    assert "wait(abs(n))" in body(graph)
    with pytest.raises(Refusal, match="wired already"):
        splice_value(graph, (find(graph, "abs"), "0"), at)

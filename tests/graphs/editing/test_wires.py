"""Connecting, disconnecting, adding and deleting."""

import pytest

from support.editing import body, entry, find, opened
from wireplay_graphs.editing import joining, nodes, palette, pins, promoting, wiring
from wireplay_graphs.editing.refusal import OutOfReach, Refusal
from wireplay_graphs.editing.searching import search
from wireplay_graphs.model import BODY, THEN, Source

ACTS = "func roll() -> int { log(0); return 4 }\n"


def test_a_second_wire_makes_a_node_and_its_removal_inlines_it():
    graph = opened("on start { log(0); if true { log(1 + 2) }; log(3 * 4) }")
    at = find(graph, "log", 2), "0"
    wiring.connect(graph, Source(find(graph, "+")), at)
    assert body(graph) == (
        "on start { log(0) node value = 1 + 2 if true { log(value) } log(value) loose { 3 * 4 } }"
    )
    wiring.connect(graph, Source(find(graph, "*")), at)
    assert body(graph) == "on start { log(0) if true { log(1 + 2) } log(3 * 4) }"


def test_an_actions_output_is_named_and_stays_in_its_block():
    graph = opened(ACTS + "on start { if true { roll(); log(1) }; log(2) }")
    roll = Source(find(graph, "roll", 1))
    wiring.connect(graph, roll, (find(graph, "log", 1), "0"))
    assert "let roll_result = roll() log(roll_result)" in body(graph)
    outside = find(graph, "log", 2), "0"
    assert isinstance(wiring.why_not_connect(graph, roll, outside), OutOfReach)
    promoting.carry_through_variable(graph, roll, outside)
    assert "last_roll = roll_result log(roll_result) } log(last_roll)" in body(graph)
    assert not graph.problems


def test_wrong_types_and_cycles_are_refused_with_the_reason():
    graph = opened('on start { wait(abs(1.0) + 2); log("a" + "b") }')
    with pytest.raises(Refusal, match="needs a float, not a string"):
        wiring.connect(graph, Source(find(graph, "+", 1)), (find(graph, "wait"), "0"))
    with pytest.raises(Refusal, match=r"cycle: `abs` -> `\+` -> `abs`"):
        wiring.connect(graph, Source(find(graph, "+")), (find(graph, "abs"), "0"))
    with pytest.raises(Refusal, match="cycle: `wait` already leads to `log`"):
        joining.connect_signal(graph, (find(graph, "log"), THEN), find(graph, "wait"))


def test_signal_wires_keep_what_they_displace():
    graph = opened("on start { log(1); log(2); log(3) }")
    first, second, third = (find(graph, "log", nth) for nth in range(3))
    joining.connect_signal(graph, (first, THEN), third)
    assert body(graph) == "on start { log(1) log(3) loose { log(2) } }"
    joining.connect_signal(graph, (third, THEN), second)
    assert body(graph) == "on start { log(1) log(3) log(2) }"


def test_outputs_that_are_not_in_the_text_yet():
    graph = opened("on collision_start { cooldown(1) }\nloose { log(1) }")
    joining.connect_signal(graph, (find(graph, "cooldown"), "ready"), find(graph, "log"))
    wiring.connect(graph, Source(find(graph, "on"), "other"), (find(graph, "log"), "0"))
    assert body(graph) == "on collision_start(other) { cooldown(1) { ready { log(other) } } }"


def test_deleting_closes_the_chain_and_empties_readers():
    graph = opened("on start { log(1); let x = 2 + 3; log(x) }")
    nodes.delete(graph, [find(graph, "x")])
    assert body(graph) == "on start { log(1) log(_) loose { 2 + 3 } }"


def test_moving_with_the_keys_is_built_from_the_palette():
    graph = opened("")
    root = nodes.add(graph, entry(graph, "On update"))
    setter = nodes.add(graph, entry(graph, "Add to self.position.x"), after=(root, BODY))
    at = setter, "value"
    times = nodes.add(graph, entry(graph, "Multiply (*)", to_input=at), to_input=at)
    axis = nodes.add(graph, entry(graph, "input.axis"), to_input=(times, "a"))
    pins.set_literal(graph, (axis, "0"), "left")
    pins.set_literal(graph, (axis, "positive"), "right")
    pins.set_literal(graph, (times, "b"), 5)
    assert body(graph) == (
        'on update { self.position.x += input.axis("left", positive = "right") * 5 }'
    )
    assert not graph.problems


def test_dragging_offers_only_what_fits():
    graph = opened("on start { wait(0.0); log(self.position) }")
    offered = {each.title for each in palette.entries(graph, to_input=(find(graph, "wait"), "0"))}
    assert "time.delta" in offered and not {"And", "self.position", "log"} & offered
    vector = Source(find(graph, "position"))
    assert "wait" not in {each.title for each in palette.entries(graph, from_output=vector)}
    nodes.add(graph, entry(graph, "Add (+)", from_output=vector), from_output=vector)
    assert "loose { position + vec2(0, 0) }" in body(graph)


@pytest.mark.parametrize(
    ("query", "title"),
    [
        *[("clamp", "clamp"), ("claamp", "clamp"), ("set pos", "Set self.position")],
        *[("setpos", "Set self.position"), ("*", "Multiply (*)"), ("branch", "If")],
        *[("update", "On update"), ("hits", "Get hits"), ("wait", "wait"), ("add", "Add (+)")],
    ],
)
def test_search_puts_the_likely_entry_first(query, title):
    assert search(palette.entries(opened("var hits = 0")), query)[0].title == title


def test_search_copes_with_a_name_that_has_no_words():
    found = search(palette.entries(opened("func __() { }")), "func")
    assert "__" in [each.title for each in found]


@pytest.mark.slow
def test_every_entry_can_be_added_and_names_real_things():
    text = "event e(n: int)\nenum E { A }\nrecord R { n: int }\nstate S { }\nfunc f(n: int) { }\n"
    for each in palette.entries(opened(text)):
        graph = opened(text)
        nodes.add(graph, each, root=find(graph, "f"))
        wrong = ("no node", "has no", "nothing is named", "also needs", "is a method", "do not fit")
        assert not [it for it in graph.problems if any(map(it.message.count, wrong))], each


def test_loose_nodes_outside_any_root_can_share_an_expression():
    graph = opened("loose { abs(1 + 2) }\nloose { 0 > 1 }\n")
    wiring.connect(graph, Source(find(graph, "+")), (find(graph, "compare"), "0"))
    wiring.connect(graph, Source(find(graph, "+")), (find(graph, "compare"), "1"))
    assert "node value = 1 + 2" in body(graph) and "value > value" in body(graph)
    assert not graph.problems


def test_an_optional_pin_takes_a_wire_before_it_is_in_the_text():
    graph = opened("on start { shake() }\nloose { time.now }")
    wiring.connect(graph, Source(find(graph, "now")), (find(graph, "shake"), "seconds"))
    assert body(graph) == "on start { shake(seconds = time.now) }"

"""Building and changing a `for` on the canvas."""

import pytest

from support.editing import body, entry, find, opened
from wireplay_graphs.editing import joining, loops, nodes, pins, renaming, wiring
from wireplay_graphs.editing.refusal import OutOfReach, Refusal
from wireplay_graphs.model import BODY, Source


def test_a_second_output_comes_and_goes():
    graph = opened('on start { for x in [1] { log(x) }; for k in {"a": 1} { log(k) } }')
    for name in "xk":
        loops.toggle_second_output(graph, find(graph, name))
    assert "for i, x in [1] { log(x) }" in body(graph) and "for k, value in" in body(graph)
    renaming.rename(graph, find(graph, "x"), "at", part="i")
    assert "for at, x in" in body(graph)
    for name in ("x", "value"):
        loops.toggle_second_output(graph, find(graph, name))
    assert body(graph) == 'on start { for x in [1] { log(x) }; for k in {"a": 1} { log(k) } }'


def test_a_list_is_filtered_and_mapped_with_wires():
    graph = opened("on start { let all = [1, 2]; log(0); log(1) }")
    source = Source(find(graph, "all"), "all")
    made = nodes.add(graph, entry(graph, "List from each", from_output=source), from_output=source)
    wiring.connect(graph, Source(made), (find(graph, "log"), "0"))
    item = Source(find(graph, "each"), "item")
    test = nodes.add(graph, entry(graph, "Greater (>)", from_output=item), from_output=item)
    wiring.connect(graph, Source(test), (made, "condition"))
    pins.set_text(graph, (made, "value"), "item * 2")
    assert "log([item * 2 for item in all if item > 0])" in body(graph)
    assert graph.unit.problems == []
    with pytest.raises(OutOfReach, match="only its list's"):
        wiring.connect(graph, item, (find(graph, "log", 1), "0"))
    wiring.disconnect(graph, (made, "condition"))
    assert "log([item * 2 for item in all])" in body(graph)
    nodes.delete(graph, [made])
    assert "log(_)" in body(graph)


def test_a_hover_refuses_the_wire_that_would_let_a_loose_local_capture_a_name():
    graph = opened("""var n = 1
on start { log(n); loose { log([n for n in [2]]) }; loose { wait(1) } }""")
    wire = (find(graph, "start"), BODY), find(graph, "wait")
    assert "a loose local is named `n`" in str(joining.why_not_connect_signal(graph, *wire))
    with pytest.raises(Refusal, match="a loose local is named `n`"):
        joining.connect_signal(graph, *wire)


def test_a_name_is_not_captured_in_its_own_loose_chain_either():
    graph = opened("var n = 1\non start { log(n); loose { log([n for n in [2]]); wait(1) } }")
    wire = Source(find(graph, "n", 1)), (find(graph, "wait"), "0")
    assert "a loose local is named `n`" in str(wiring.why_not_connect(graph, *wire))

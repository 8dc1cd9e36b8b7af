"""Building and changing a `for` on the canvas."""

import pytest

from support.editing import body, entry, find, opened
from wireplay_graphs.editing import loops, nodes, pins, renaming, wiring
from wireplay_graphs.editing.refusal import OutOfReach
from wireplay_graphs.model import Source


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

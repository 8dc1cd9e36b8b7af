"""A variable is renamed without a new check where that is safe, and never captures a name."""

import pytest

from support.editing import find, opened
from wireplay_graphs.editing import pins
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.renaming import rename

TEXT = """\
prop speed: float = 1
const LIMIT = 3
var hits = LIMIT
global score = 0

on start {
    if hits > LIMIT { speed += score; spawn("a.prefab") }
    log("{hits} {speed}")
}
"""


def findings(graph):
    """All that the checker has found, with nodes by their places."""
    unit, nodes = graph.unit, graph.model.nodes
    return (
        [(name, nodes[each].place) for name, each in unit.names.items()],
        [(it.name, it.type) for it in unit.variables],
        [root.name for root in unit.initialisers],
        [(use.path, use.place) for use in unit.paths],
        sorted((nodes[each].place, kind.name) for each, kind in unit.node_types.items()),
        list(unit.interface.values()),
        list(map(str, unit.problems)),
    )


@pytest.mark.parametrize("warned", ["", "on update { speed + hits + LIMIT }\n"])
@pytest.mark.parametrize("name", ["speed", "LIMIT", "hits", "score"])
def test_the_check_is_as_a_fresh_one(name, warned):
    graph = opened(TEXT + warned)
    unit, before = graph.unit, findings(graph)
    with graph.atomic(keep=False):
        rename(graph, find(graph, name), "quite_another")
    assert findings(graph) == before
    rename(graph, find(graph, name), "quite_another")
    assert (graph.unit is unit) == (name != "score" and not warned)
    assert findings(graph) == findings(opened(graph.text))
    pins.set_text(graph, (find(graph, "log"), "0"), f"quite_another + {name}")
    assert [each.covered for each in graph.unit.errors] == [name]


@pytest.mark.parametrize(
    ("name", "new", "other"),
    [
        ("score", "time", "on update { log(time.delta) }"),
        ("hits", "enabled", 'use "main.graph"\non start { log(self.get(main).enabled) }'),
    ],
)
def test_a_name_is_not_captured_in_a_file_that_lacks_the_old_one(name, new, other):
    graph = opened(TEXT)
    with pytest.raises(Refusal, match=r"other\.graph"):
        rename(graph, find(graph, name), new, others={"other.graph": other})
    assert graph.text == TEXT

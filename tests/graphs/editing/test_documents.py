"""Texts, ids and the commands that change one node."""

import pytest

from support.editing import assert_reloads, body, find, opened
from wireplay_graphs.editing import declarations, nodes, pins
from wireplay_graphs.editing.refusal import Refusal

UNTIDY = "var  a=1 ;var b=2\n\n\non start{log( a )}\n\n"
UNTIDY += "on update {\n    a = 5  # five\n    b = 6\n}\n#end"


def test_one_value_changed_is_one_line_changed():
    graph = opened(UNTIDY)
    assert graph.text == UNTIDY
    ids = set(graph.model.dag)
    pins.set_literal(graph, (find(graph, "="), "value"), 7)
    assert graph.text == UNTIDY.replace("a = 5", "a = 7")
    assert set(graph.model.dag) == ids


def test_a_syntax_error_leaves_text_only_and_ids_come_back():
    graph = opened(UNTIDY)
    second = find(graph, "=", 1)
    graph.replace_text("on update {")
    assert graph.is_text_only and graph.problems[0].place.line == 1
    with pytest.raises(Refusal, match="mend line 1"):
        nodes.delete(graph, [second])
    graph.replace_text(UNTIDY.replace("    a = 5", "    log(1)\n    a = 0\n    a = 5"))
    assert find(graph, "=", 2) == second


def test_an_unknown_node_has_one_located_error_and_survives_edits():
    graph = opened("on start {\n    gone(1, size = 2) { done { log(3) } }\n}\n")
    assert [each.node for each in graph.problems] == [find(graph, "gone")]
    pins.set_literal(graph, (find(graph, "log"), "0"), 4)
    assert body(graph) == "on start { gone(1, size = 2) { done { log(4) } } }"


def test_problems_follow_their_lines():
    graph = opened("on start {\n}\n\non update {\n    nope()\n}\n")
    declarations.add_declaration(graph, "var hits = 0")
    assert graph.text.splitlines()[graph.problems[0].place.line - 1] == "    nope()"


@pytest.mark.parametrize("text", ["", "# About.\n", "# About."])
def test_a_file_can_start_and_end_empty(text):
    graph = opened(text)
    root = declarations.add_declaration(graph, "on start { }")
    assert graph.text == f"{'# About.' * bool(text)}\n\non start {{ }}\n".lstrip()
    nodes.delete(graph, [root])
    assert body(graph) == text.strip()


def test_typed_text_reads_the_locals_in_sight():
    graph = opened("on start { let x = 2; log(0) }")
    pins.set_text(graph, (find(graph, "log"), "0"), "x * 3")
    assert graph.model.sources(find(graph, "*"))["a"].node == find(graph, "x")
    pins.set_operator(graph, find(graph, "*"), "<")
    for bad in ("1 +", "1 }\non x {", "1; 2"):
        with pytest.raises(Refusal):
            pins.set_text(graph, (find(graph, "log"), "0"), bad)
    assert body(graph) == "on start { let x = 2; log(x < 3) }"


def test_branches_items_and_comments():
    graph = opened("on start { if true { log([1]) } }")
    pins.add_pin(graph, find(graph, "list"))
    pins.add_branch(graph, find(graph, "if"), "else")
    pins.add_branch(graph, find(graph, "if"))
    pins.remove_branch(graph, (find(graph, "if"), "0"))
    pins.set_comment(graph, find(graph, "if"), "Why }")
    assert body(graph) == "on start { # Why } if false { } else { } loose { log([1, 0]) } }"
    assert pins.comment_of(graph, find(graph, "if")) == "Why }"
    assert_reloads(graph)

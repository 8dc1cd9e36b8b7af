"""Texts, ids and the commands that change one node."""

import pytest

from support.editing import assert_reloads, body, find, opened
from wireplay_graphs.editing import declarations, nodes, pins
from wireplay_graphs.editing.declarations import add_declaration
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.renaming import rename

UNTIDY = "var  a=1 ;var b=2\n\n\non start{log( a )}\n\n"
UNTIDY += "on update {\n    a = 5  # five\n    b = 6\n}\n#end"


def test_one_value_changed_is_one_line_changed():
    graph = opened(UNTIDY)
    assert graph.text == UNTIDY
    ids = set(graph.model.dag)
    pins.set_literal(graph, (find(graph, "="), "value"), 7)
    assert graph.text == UNTIDY.replace("a = 5", "a = 7")
    assert set(graph.model.dag) == ids


HALF_TYPED = """\
var a = 1

on start {
    log(a +)  # unfinished
    if a > 0 {
        wait(1)
}

# About the update.
on update {
    a = 5
}
"""


def test_a_root_with_a_syntax_error_is_kept_as_typed_while_the_others_are_edited():
    graph = opened(HALF_TYPED)
    assert [each.place.line for each in graph.problems] == [4, 5]
    with pytest.raises(Refusal, match="mend line 4"):
        nodes.delete(graph, [find(graph, "wait")])
    with pytest.raises(Refusal, match="may use `a`"):
        rename(graph, find(graph, "a"), "b")
    pins.set_literal(graph, (find(graph, "="), "value"), 7)
    add_declaration(graph, "var b = 2")
    assert graph.text == HALF_TYPED.replace("a = 5", "a = 7").replace("1\n\n", "1\nvar b = 2\n\n")
    assert [each.place.line for each in graph.problems] == [5, 6]


def test_the_other_roots_of_a_state_with_a_syntax_error_are_edited():
    text = (
        "state A {\n    on enter { wait(1) }\n\n    # Why.\n    on exit { log(+) }\n}\nvar a = b\n"
    )
    graph = opened(text)
    with pytest.raises(Refusal, match="mend line 5"):
        nodes.delete(graph, [find(graph, "exit")])
    pins.set_comment(graph, find(graph, "enter"), "Said.")
    assert graph.text == text.replace("    on enter", "    # Said.\n    on enter")
    assert [each.place.line for each in graph.problems] == [6, 8]


def test_a_statement_keeps_its_id_through_a_syntax_error():
    graph = opened("on start {\n    log(1)\n    wait(2)\n}\n")
    wait = find(graph, "wait")
    for typed in ("wait(2", "wait(2 +", "wait(2 + 3)"):
        graph.replace_text(f"on start {{\n    log(1)\n    {typed}\n}}\n")
    assert find(graph, "wait") == wait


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


@pytest.mark.parametrize("added", ["var a = 1", "on start {\n}", 'use "a.graph"'])
@pytest.mark.parametrize(
    "text", ["what is this\nvar b = 2\n", "var b = 2\nfunc f() { log(1 +) }\n"]
)
def test_a_declaration_is_added_beside_text_that_has_a_syntax_error(text, added):
    graph = opened(text)
    (error,) = graph.problems
    declarations.add_declaration(graph, added)
    assert {*text.split("\n"), *added.split("\n")} == {*graph.text.split("\n")}
    assert [each.source_line for each in graph.model.problems] == [error.source_line]

"""Collapsing, pasting, renaming and changing signatures."""

import pytest

from support.editing import body, find, opened
from support.graphs import run
from wireplay_graphs.editing import clipboard, nodes, pins, signatures
from wireplay_graphs.editing.collapsing import collapse
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.renaming import rename
from wireplay_graphs.editing.signatures import FieldText
from wireplay_graphs.model import BODY

SUMS = """var n = 3
on start {
    let total = 1
    node twice = n * 2 + total
    let a = twice + 1
    n += 1
    let b = twice
    total += a
    for i in range(0, 3) { if i == 2 { break }; total += i }
    log("{a} {b} {total} {twice}")
}
"""


@pytest.mark.parametrize(
    "selection", [["a"], ["a", "+=", "b"], ["for"], ["*"], ["+", "*"], ["total", "a"], ["log"]]
)
def test_collapsing_keeps_the_behaviour(selection):
    graph = opened(SUMS)
    assert run(graph.text) == ["8 9 10 18"]
    collapse(graph, [find(graph, each) for each in selection], "part")
    assert "func part(" in body(graph)
    assert run(graph.text) == ["8 9 10 18"]


@pytest.mark.parametrize(("selection", "reason"), [(["if"], "`break`"), (["a", "b"], "unbroken")])
def test_what_cannot_collapse_is_refused(selection, reason):
    graph = opened(SUMS)
    with pytest.raises(Refusal, match=reason):
        collapse(graph, [find(graph, each) for each in selection])
    assert graph.text == SUMS


def test_pasting_brings_variables_with_their_types():
    source = opened("prop speed: float = 4\non start { let v = vec2(1, 2); log(v * speed) }")
    graph = opened("on update { }")
    clipboard.paste(
        graph, clipboard.copy(source, [find(source, "log")]), after=(find(graph, "on"), BODY)
    )
    assert body(graph) == "prop speed: float = 4 var v: vec2 on update { log(v * speed) }"


def test_a_snippet_from_a_chat_pastes():
    graph = opened("")
    clipboard.paste(graph, 'Try:\r\n```graph\r\non start { hits += 1; name = "a" }\r\n```\r\nBye')
    assert body(graph) == 'var hits: int var name: string on start { hits += 1; name = "a" }'


@pytest.mark.parametrize(
    "text", ["log(\u201chi\u201d)", "Hello there!", "claamp(1)", "", "}", 'n = "a"']
)
def test_what_cannot_be_pasted_changes_nothing(text):
    graph = opened(SUMS)
    with pytest.raises(Refusal, match="quote" if "hi" in text else None):
        clipboard.paste(graph, text, root=find(graph, "on"))
    assert graph.text == SUMS


def test_a_duplicate_is_independent():
    graph = opened("func f() { log(1) }\n")
    nodes.duplicate(graph, [find(graph, "f")])
    pins.set_literal(graph, (find(graph, "log", 1), "0"), 2)
    assert body(graph) == "func f() { log(1) } func f_2() { log(2) }"


ENEMY = """enum Mood { Calm, Wild }
record Loot { gold: int }
event hurt(amount: int, hard: bool)
global score = 0
prop speed = 1.0
var mood: Mood = Mood.Calm
func hit(power: int, times: int = 1) { log("{speed} {power}"); goto Idle }
state Idle { }
"""
USER = """use "main.graph" as Enemy
global score = 0
var loot: Enemy.Loot = Enemy.Loot(gold = 1)
on hurt(amount, hard) { score += amount + loot.gold }
on start {
    let speed = 2.0
    let enemy = self.get(Enemy)
    enemy.speed = speed
    start enemy.hit(3, times = 2)
    emit hurt(1, true)
    switch(enemy.mood) { Enemy.Mood.Calm { log(enemy.current_state == "Idle") } }
    spawn("enemy.prefab", props = {speed: speed})
}
"""
OTHERS = {"user.graph": USER}


@pytest.mark.parametrize(
    ("name", "part"),
    [
        *[(name, "") for name in ("Mood", "Loot", "hurt", "score", "hit", "Idle", "mood")],
        *[("Mood", "Calm"), ("Loot", "gold"), ("hit", "times"), ("hit", "power")],
    ],
)
def test_renaming_reaches_every_use(name, part):
    graph = opened(ENEMY)
    texts = rename(
        graph, graph.unit.names.get(name) or find(graph, name), "zed", part=part, others=OTHERS
    ).texts
    assert texts["main.graph"] == graph.text == ENEMY.replace(part or name, "zed")
    assert texts.get("user.graph", USER) == USER.replace(part or name, "zed")


def test_renaming_goes_by_meaning():
    graph = opened(ENEMY)
    in_prefab = {"enemy.prefab": ["main.graph"]}
    done = rename(
        graph,
        find(graph, "speed"),
        "pace",
        others=OTHERS,
        prefab_graphs=lambda path, _: in_prefab[path],
    )
    assert done[1:] == ("main.graph", "prop", "", "speed", "pace")
    assert done.texts["user.graph"] == USER.replace(".speed", ".pace").replace("{speed", "{pace")
    user = opened('on start { let speed = 1; spawn("a.prefab", props = {speed: speed}) }\n')
    rename(user, find(user, "speed"), "pace")
    assert "{speed: pace}" in body(user)


@pytest.mark.parametrize(
    ("old", "new"), [("n", "total"), ("a", "n"), ("a", "b"), ("n", "if"), ("i", "total")]
)
def test_a_clash_or_a_capture_is_refused(old, new):
    graph = opened(SUMS)
    with pytest.raises(Refusal):
        rename(graph, find(graph, old), new)
    assert body(graph) and graph.text == SUMS


def test_reordering_parameters_keeps_wires_by_name():
    graph = opened(ENEMY)
    fields = signatures.fields_of(graph, find(graph, "hit"))
    texts = signatures.set_fields(
        graph, find(graph, "hit"), [FieldText("far", "bool"), *fields[::-1]], OTHERS
    )
    assert "enemy.hit(false, times = 2, power = 3)" in texts["user.graph"]
    fields = signatures.fields_of(graph, find(graph, "hurt"))
    texts = signatures.set_fields(graph, find(graph, "hurt"), fields[::-1], OTHERS)
    assert "emit hurt(true, 1)" in texts["user.graph"]
    assert "on hurt(hard, amount)" in texts["user.graph"]


def test_results_keep_their_wires():
    graph = opened("func f() -> (a: int, b: bool) { return 1, true }")
    signatures.set_results(graph, find(graph, "f"), [FieldText("b", "bool"), FieldText("c", "int")])
    assert body(graph) == "func f() -> (b: bool, c: int) { return true, 0 }"


def test_a_pasted_declaration_keeps_a_comment_that_has_quotes():
    graph = opened("var a = 1\n")
    clipboard.paste(graph, 'var b = 2\n# The "best" so far.\nvar best = 0\n')
    assert '# The "best" so far.\nvar best = 0' in graph.text


def test_a_refused_parameter_leaves_no_problem_behind():
    graph = opened("func f() { }\n")
    with pytest.raises(Refusal):
        signatures.set_fields(graph, find(graph, "f"), [signatures.FieldText("a", "Nope", "1 +")])
    assert not graph.problems

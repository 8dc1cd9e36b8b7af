"""Strings, lists and maps between machine code and Python, and the memory that they take."""

import pytest

from support.graphs import Stage
from wireplay import GameObject, node
from wireplay_graphs import sequences
from wireplay_graphs.failures import Cause
from wireplay_nodes.running import collector

both_tiers = pytest.mark.parametrize("tier", ["python", "native"])
KEPT = []


@node("test/keep")
def keep(items: list[int]) -> None:
    KEPT.append(items)


@node("test/spoil")
def spoil(items: list[float], others: list[GameObject]) -> None:
    items.append(1)
    others.append("no object")


@node("test/misplace")
def misplace(words: list[str], numbers: list[int]) -> None:
    words += [5, numbers]


@node("test/size", pure=True)
def size(items: list[int]) -> int:
    return len(items)


@pytest.fixture
def often(monkeypatch):
    """Garbage is collected after every few values."""
    for what in collector._LEAST_ALLOWANCE:
        monkeypatch.setitem(collector._LEAST_ALLOWANCE, what, 1024)


def capacity(stage):
    """In bytes, with what Python holds for the heap."""
    tables = stage.scene.tables
    flat = (
        tables["heap"].capacity * 64 + tables["words"].capacity * 8 + tables["chars"].capacity * 4
    )
    values = stage.runtime.heap.values.values()
    return flat + sum(sequences._weight(it) for it in values)


def test_lists_maps_strings_events_waits_and_searches_need_no_python():
    stage = Stage(tier="native")
    stage.add(
        """
        record Item { name: string, count: int }
        event got(item: Item)
        var bag: map[string, list[Item]] = {}
        func glide() { tween(self.position, vec2(5, 5), 0.25) }
        on got(item) { bag[item.name] = bag.get(item.name, []) + [item]; wait_frames(1) }
        on update {
            emit got(Item("n{time.frame % 3:02d}", 1))
            emit got(Item("a b".split()[1] + " c ".trim(), 2)) to find("Thing")
            fork {
                branch { let t = start glide(); wait_until(not t.is_running) }
                branch { wait(0) }
            }
            for key in bag { bag[key] = shuffled(bag[key]).slice(0, 2) }
            let names = bag.keys().sorted().join(",")
            if self.get(Body) == none and "n01" in names { bag.remove("n01") }
            if count_with_tag("x") + all_with_tag("x").length > 0 { log(first_with_tag("x")) }
        }
        """
    )
    stage.tick(12)
    calls = stage.host_calls(24)
    assert ([name for name in calls if not name.startswith("the engine's")], stage.errors) == (
        [],
        [],
    )
    assert sum(calls.values()) < 12, calls


@both_tiers
def test_python_keeps_the_same_list_and_each_side_sees_the_others_changes(tier):
    KEPT.clear()
    stage = Stage(things=[keep], tier=tier)
    instance = stage.add(
        "var a = [1]\non start { keep(a) }\non update { a.append(a[-1] * 2); log(a) }"
    )
    assert stage.tick() == ["[1, 2]"]
    KEPT[0].append(5)
    assert stage.tick() == ["[1, 2, 5, 10]"]
    assert KEPT == [[1, 2, 5, 10]] and KEPT[0] is instance.a


def test_a_list_moves_back_once_python_lets_go_of_it():
    stage = Stage(tier="native")
    instance = stage.add(
        'var a = [[1]]\nvar m = {"k": 0.5}\non update { a[0][0] += 1; m["k"] += 1 }'
    )
    held = instance.a, instance.m
    assert stage.host_calls(3)
    assert held == ([[4]], {"k": 3.5})
    del held
    stage.tick(70)  # machine code does not ask for a list at every use
    assert (stage.host_calls(3), instance.a, instance.m) == ({}, [[77]], {"k": 76.5})


@both_tiers
def test_a_list_that_python_has_put_a_wrong_item_in_stays_as_it_is(tier):
    stage = Stage(things=[spoil], tier=tier)
    stage.add(
        "var a = [0.5]\nvar b = [self]\non start { spoil(a, b) }\n"
        "on update { log(a[1]); log(a); log(b[1]) }"
    )
    assert stage.tick(2) == ["1.0", "[0.5, 1]"] * 2
    assert "expected object" in stage.errors[0]


@both_tiers
def test_what_python_has_put_in_a_list_of_strings_reads_as_text(tier):
    stage = Stage(things=[misplace], tier=tier)
    stage.add(
        "var words: list[string] = []\nvar numbers = [1, 2]\n"
        'on start { misplace(words, numbers); for word in words { log("<{word}>") } }'
    )
    assert (stage.tick(), stage.errors) == (["<5>", "<[1, 2]>"], [])


@both_tiers
def test_destroyed_keys_stay_apart_through_python_and_collections(tier, often):
    stage = Stage(tier=tier)
    instance = stage.add(
        "var m: map[object, int] = {}\nvar junk = [0]\n"
        "on start { for n in range(0, 3) { let o = create_object(); m[o] = n; o.destroy() } }\n"
        "on update { for n in range(0, 2000) { junk = [n] }; log(m.values()) }"
    )
    for _ in range(3):
        assert stage.tick(2) == ["[0, 1, 2]"] * 2
        assert [key.is_valid for key in instance.m] == [False] * 3


@both_tiers
@pytest.mark.parametrize(
    ("expression", "expected"),
    [("nan in [nan]", "false"), ("[nan].index_of(nan)", "-1"), ("a == a", "false")],
)
def test_nan_equals_nothing_inside_a_list_too(expression, expected, tier):
    stage = Stage(tier=tier)
    start = "var big = 1e308\non start { let nan = big * 9 - big * 9; let a = [nan]\n"
    stage.add(f"{start}log({expression}); log({{nan: 1}}) }}")
    assert stage.tick() == [expected]
    assert "cannot be NaN" in stage.errors[0]


GARBAGE = {
    "a growing string": 'text = ""; for n in range(0, 20000) { text += "x{n % 9}" }',
    "prepending": 'text = ""; for n in range(0, 5000) { text = "ab" + text }',
    "lists in a local": "for n in range(0, 2000) { let a = repeat(n, 5000); total += a[9] }",
    "lists in a var": "for n in range(0, 2000) { items = repeat(n, 5000) }",
    "a callee that loops": "for n in range(0, 2000) { let a = repeat(n, 5000); total += few(a) }",
    "lists in a list": "for n in range(0, 2000) { rows = [repeat(n, 5000)] }",
    "a list that visits Python": "let a = repeat(1, 500)\n"
    "for n in range(0, 9000) { total += size(a) + a.sum() }",
    "recursion": "total = tree(11)",
    "events": "for n in range(0, 2000) { emit made(repeat(n, 5000)) to self }",
    "a map that churns": "for n in range(0, 30000) { counts[n] = n; counts.remove(n - 5) }",
}
MAKERS = """
event made(a: list[int])
var text = ""
var total = 0
var items = [0]
var rows = [[0]]
var counts: map[int, int] = {}
var kept = [["a{0}"], ["b{1}"]]
on made(a) { items = a }
func few(a: list[int]) -> int { let n = 0; for i in range(0, 3) { n += [a[i]][0] }; return n }
func tree(n: int) -> int {
    let a = repeat(1, 5000)
    return a[0] if n == 0 else tree(n - 1) + tree(n - 1) + a[1]
}
"""


@both_tiers
@pytest.mark.parametrize("work", GARBAGE)
def test_garbage_is_collected_within_a_frame_and_what_is_in_use_is_not(work, tier, often):
    stage = Stage(things=[size], tier=tier)
    stage.add(f'{MAKERS}on update {{ let mine = ["c{{2}}"]\n{GARBAGE[work]}\nlog(kept + [mine]) }}')
    assert (stage.tick(), stage.errors) == (['[["a0"], ["b1"], ["c2"]]'], [])
    assert capacity(stage) < 6e6  # each makes over 50 MB, or would if it copied


@both_tiers
def test_garbage_of_many_objects_and_frames_leaves_memory_flat(tier, often):
    stage = Stage(tier=tier)
    graph = stage.graph(
        'var text = ""\nvar seen: list[object] = []\n'
        "func later(a: list[string]) { wait_frames(2); text = a[0] }\n"
        'on update { start later(["{time.frame} of many"]); '
        "let o = create_object(); seen = [o]; o.destroy() }"
    )
    everyone = [graph.attach(stage.scene.create_object()) for _ in range(20)]
    sizes = []
    for _ in range(4):
        stage.tick(150)
        sizes.append(capacity(stage) // 20_000)
    assert sizes[-1] <= sizes[1] + 1 and {it.text for it in everyone} == {"598 of many"}
    assert len(stage.scene.tables["objects"].graves or ()) < 3000


@both_tiers
def test_the_lists_of_destroyed_objects_are_collected(tier):
    stage = Stage(tier=tier)
    graph = stage.graph("var a = [0]\non start { a += repeat(0, 5000); destroy(self) }")
    for _ in range(1000):
        graph.attach(stage.scene.create_object())
        stage.tick()
    assert len(stage.runtime.heap.values) < 600  # of 2,000


@both_tiers
def test_a_finished_tween_of_an_item_leaves_nothing_behind(tier):
    stage = Stage(tier=tier)
    stage.add(
        "var m: map[int, float] = {}\n"
        "on start { for k in range(500) { m[k] = 0; tween(m[k], 1, 0); m.remove(k) } }"
    )
    stage.tick()
    tickets = stage.scene.tables["claims"].columns["items by int"]
    assert (stage.runtime.heap.look(tickets, 0), stage.errors) == ({}, [])


@both_tiers
@pytest.mark.parametrize(
    "grow",
    [
        "let a = [0]; while true { a += a }",
        "let a = [[0]]; while true { a.append(repeat(0, 900000)) }",
    ],
)
def test_a_list_that_keeps_growing_gets_a_located_error(grow, tier, monkeypatch):
    monkeypatch.setattr(sequences, "MOST_VALUES", 1 << 22)
    monkeypatch.setattr(collector, "MOST_BYTES", 400 << 20)
    stage = Stage(tier=tier)
    stage.add(f'on start {{\n{grow} }}\non update {{ log("on {{time.frame}}") }}')
    assert stage.tick(2) == ["on 1", "on 2"]
    (error,) = stage.scene.errors
    assert (error.line, error.exception.cause) == (2, Cause.TOO_LARGE)


@both_tiers
def test_reading_a_const_copies_only_what_is_taken(tier):
    rows = ", ".join(f"{n}: [{n}]" for n in range(300))
    stage = Stage(tier=tier)
    stage.add(
        f"const TABLE = {{{rows}}}\nvar mine = [7]\non update {{\n"
        "let row = TABLE.get(5, mine); row.append(1)\n"
        "let other = TABLE.get(-1, mine); other.append(2)\n"
        "log([TABLE[5], row, mine.slice(0, 2)]) }"
    )
    stage.tick(30)
    births = stage.runtime.machine.room.births
    before = births[0]
    assert stage.tick() == ["[[5], [5, 1], [7, 2]]"]
    assert births[0] - before < 10

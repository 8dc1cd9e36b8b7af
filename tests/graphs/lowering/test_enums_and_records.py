"""Converting enums, and records that hold lists of themselves."""

from typing import NamedTuple

import pytest

from support.graphs import problems_of, run, run_on_both_tiers
from wireplay import node

MODE = "enum Mode { Easy, Hard }\n"
ENUMS = """
const ALL = choices(Mode)
var word = "Hard"
on start {
    log(["{int(it)}:{it}" for it in ALL])
    log([to_enum(Mode, word), to_enum(Mode, length(word) - 4), to_enum(Mode, 2, Mode.Hard)])
    log(to_enum(Mode, "hard", default = Mode.Easy))
}
on start { log(to_enum(Mode, -1)) }
on start { log(to_enum(Mode, word + "y")) }
"""


def test_enums():
    assert run_on_both_tiers(MODE + ENUMS) == [
        *('["0:Easy", "1:Hard"]', '["Hard", "Easy", "Hard"]', "Easy"),
        "Mode has no choice -1; they go from 0 to 1",
        'Mode has no choice "Hardy"; did you mean `Hard`?',
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MODE + "on start { log(Mode(1)) }", "`to_enum(Mode, x)`"),
        (MODE + "var m: Mode = 1", "`to_enum(Mode, x)`"),
        (MODE + "var n: int = Mode.Easy", "`int(x)`"),
        (MODE + "on start { for it in Mode { } }", "`choices(Mode)`"),
        (MODE + "var all = choices(Mode.Easy)", "needs an enum's name"),
        ("var all = choices(Sprite)", "needs an enum's name"),
        ("var n = int([1])", "not a list[int]"),
        ("record A { next: A }", "hold a `list[A]` instead"),
        ("record A { b: B, all: list[A] }\nrecord B { a: A }", "in terms of itself"),
        ("record A { all: list[A], x: Nope }", "no type `Nope`"),
        ("record A { all: map[A, int] }", "cannot be the key"),
        ("record A { all: list[A] = [A()] }", "needs itself"),
    ],
)
def test_mistakes(text, words):
    (problem,) = problems_of(text)
    assert words in problem.message


DIALOGUE = """
record Line { text: string, replies: list[Reply] = [] }
record Reply { text: string, next: Line, mood: float = 0 }
const TALK = Line("Hi", [Reply("Yes", Line("Good", [Reply("Bye", Line("End"))]))])

func count(line: Line) -> int { return 1 + sum([count(it.next) for it in line.replies]) }

on start {
    let mine = TALK
    log(mine == TALK)
    mine.replies[0].next.replies.append(Reply("Again", TALK))
    mine.replies += [Reply("No", Line("Oh"))]
    log([count(mine), count(TALK)])
    save("talk", mine)
    log(saved("talk", Line("")) == mine)
    log(mine.replies[1])
    mine.replies[0].next.replies.append(Reply("Round", mine))
}
on start { let line = Line("a"); line.replies.insert(0, Reply("b", line)) }
on start { let line = TALK; line.replies[0].next = line }
on start { let line = TALK; line.replies += [Reply("b", line)] }
"""


def test_a_tree_of_records_never_becomes_a_circle():
    circle = "this would put a list or a map inside itself; to lead back, hold a key or an index"
    expected = ["true", "[7, 3]", "true", '("No", ("Oh", []), 0.0)', *[circle] * 4]
    assert run_on_both_tiers(DIALOGUE) == expected


@pytest.mark.slow
def test_a_tree_may_have_forty_levels():
    steps = """let line = Line("end")
    for _ in range(40) { line = Line("a", [Reply("b", line)]) }
    save("deep", line)
    log([count(saved("deep", TALK)), int(grid(1, 1, line)[vec2()] == line), length("{line}")])"""
    text = DIALOGUE.partition("on start")[0] + f"on start {{ {steps} }}"
    assert run_on_both_tiers(text) == ["[41, 1, 851]"]


@pytest.mark.slow
def test_a_tree_of_thousands_of_levels_is_a_clear_error():
    build = 'let line = TALK; for _ in range(5000) { line = Line("a", [Reply("b", line)]) }'
    uses = ["log(line)", 'save("deep", line)', "log(grid(1, 1, line).rows)"]
    roots = "".join(f"on start {{ {build}; {use} }}\n" for use in uses)
    errors = run_on_both_tiers(DIALOGUE.partition("on start")[0] + roots)
    assert [it.partition(";")[0] for it in errors] == ["this tree has too many levels"] * 3


def test_records_of_two_files_hold_each_other():
    files = {
        "a.graph": 'use "b.graph"\nrecord A { bs: map[string, b.B] = {} }',
        "b.graph": 'use "a.graph"\nrecord B { a: a.A, cells: grid[B] }',
    }
    text = 'use "a.graph"\nuse "b.graph"\nvar it: b.B\non start { log(a.A({"k": it})) }'
    assert run(text, files=files) == ['({"k": (({}), grid([]))})']


class Tree(NamedTuple):
    n: int
    below: list["Tree"]


@node("test/total", pure=True)
def total(tree: Tree) -> int:
    return tree.n + sum(map(total, tree.below))


def test_python_takes_a_record_of_the_same_shape():
    text = "record Tree { n: int, below: list[Tree] }\n"
    assert run(text + "on start { log(total(Tree(1, [Tree(2, [])]))) }", things=[total]) == ["3"]

"""`for` with two names, lists built with `for`, quotes in strings, and the bit operators."""

import itertools
import operator

import pytest

from support.graphs import Stage, problems_of, run, run_on_both_tiers
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model

LOOPS = """
const SQUARES = [n * n for n in range(4)]
const ROWS = [[1], [2]]
var ages = {"ann": 3, "bo": 5}

func evens(items: list[int] = [n for n in range(5)]) -> list[int] {
    return [n for n in items if n % 2 == 0]
}

on start {
    for i, n in range(5, 7) { log("{i} {n}") }
    for i, letter in "ab" { log("{i} {letter}") }
    for name, age in ages {
        ages["bo"] = 9
        wait_frames(1)
        log("{name} {age}")
    }
    log([[x + y for x in range(y)] for y in SQUARES if 0 < y < 9])
    log(["{name}={age}" for name, age in ages if age > 3])
    let halves: list[float] = [i for i, _ in evens()]
    log(halves)
    node roll = random_int(0, 1000000)
    let rolls = [roll for _ in range(3)]
    log(rolls[0] == rolls[2] and [roll for _ in range(0)] == [])
    let rows = [row for row in ROWS]
    rows[0].append(5)
    log(ROWS)
    log([10 // n for n in SQUARES])
}
"""


def test_loops():
    assert run_on_both_tiers(LOOPS) == [
        *("0 5", "1 6", "0 a", "1 b", "ann 3", "bo 5", "[[1], [4, 5, 6, 7]]", '["bo=9"]'),
        *("[0.0, 1.0, 2.0]", "true", "[[1], [2]]", "division by zero"),
    ]


@pytest.mark.slow
def test_loops_need_no_python():
    stage = Stage(tier="native")
    stage.add(
        'var ages = {"a": 1}\nvar n = 0\non update { for k, v in ages { n += v << 1 }\n'
        "n += sum([i * x for i, x in [3, 4] if x > n % 5]) }"
    )
    stage.tick(3)
    assert stage.host_calls() == {}


@pytest.mark.slow
def test_a_list_counts_towards_the_loop_limit():
    stage = Stage(loop_limit=50)
    stage.add("on start { log([n for n in range(99)]) }")
    assert stage.tick() == [] and len(stage.errors) == 1


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('"{upper("a")}!"', "A!"),
        ('"{"<{"}}" + "{{"}>":>6}"', "  <}{>"),
        ('"{ {"k": "#;:"}["k"]}"', "#;:"),
        (r'"{"a\"b\\"}"', 'a"b\\'),
        (r'"{upper(\"a\")}"', "A"),
    ],
)
def test_quotes_in_an_interpolation(text, shown):
    source = f"on start {{ log({text}) }}\n"
    printed = print_model(parse_model(source))
    assert run(source) == run(printed) == [shown]
    assert printed == source.replace(r"(\"a\")", '("a")')


@pytest.mark.parametrize(
    "text",
    [
        "x = [a for i, a in (b if c else d) if (e if f else g)]",
        "x = [\n        a\n        for a in b\n        if a > 1\n    ]",
        "x <<= (a | b) & ~c ^ d >> (e << 1) + 2 == 0",
        "for key, value in entries { }",
    ],
)
def test_the_text_is_canonical(text):
    source = f"on start {{\n    {text}\n}}\n"
    assert print_model(parse_model(source)) == source


def test_comments_inside_a_list_are_kept():
    printed = print_model(parse_model("var x = [ # 1\n a # 2\n # 3\n for a in b # 4\n]"))
    assert all(f"# {number}" in printed for number in "1234")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("log(2.0 ^ 2)", "for a power, write `**`"),
        ("log(true & false)", "for bools, write `and`"),
        ("log(~true)", "for bools, write `not`"),
        ("log([a for a in 3])", "to count, write"),
        ("log([a for a in [1] if a])", "the condition needs a bool"),
        ("log([a for a in [1]] + [a])", "nothing is named `a`"),
        ('log([spawn("a.prefab") for a in [1]])', "is an action"),
        ("let row = [0]; log([row for a in [1, 2]])", "every item is the same `row`"),
    ],
)
def test_mistakes(text, words):
    (problem,) = problems_of(f"on start {{ {text} }}")
    assert words in problem.message


BITS = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
BITS |= {"<<": operator.lshift, ">>": operator.rshift}
EDGES = (0, 1, -1, 6, -2, 62, 63, 64, 999, 1 << 62, (1 << 63) - 1, -(1 << 63))


@pytest.mark.parametrize("tier", ["python", "native"])
def test_bits_are_pythons_within_64(tier):
    stage = Stage(tier=tier)
    roots = "".join(f"on update {{ log(~a {symbol} b) }}\n" for symbol in BITS)
    instance = stage.add(f"var a = 0\nvar b = 0\n{roots}")
    for a, b in itertools.product(EDGES, EDGES):
        instance.a, instance.b = ~a, b
        usable = [it for symbol, it in BITS.items() if b >= 0 or symbol in "&|^"]
        results = [it(a, min(b, 999) if "shift" in it.__name__ else b) for it in usable]
        assert stage.tick() == [str(it) for it in results if -(1 << 63) <= it < 1 << 63]


def test_operators_bind_as_in_python():
    symbols = ("|", "^", "&", "<<", ">>", "+")
    texts = [f"13 {a} 2 {b} ~-3 {c} 1" for a, b, c in itertools.product(symbols, repeat=3)]
    assert run(f"on start {{ log([{', '.join(texts)}]) }}") == [str(list(map(eval, texts)))]


def test_strings_nest_up_to_the_limit():
    def nested(depth):
        return "on start { log(" + '"{' * depth + "1" + '}"' * depth + ") }"

    assert run(nested(64)) == ["1"]
    (problem,) = problems_of(nested(65))
    assert problem.message.startswith("strings are nested more than 64 deep")

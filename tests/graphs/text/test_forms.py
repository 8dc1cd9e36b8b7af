"""Each form of the language: what it parses to, and how it prints."""

import pytest

from wireplay_graphs.model import BODY, THEN, Kind, Literal, Source
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_expression, print_model, print_statements
from wireplay_graphs.text.strings import bad_escape, bad_escape_in_format, literal_of, raw_text

CANONICAL = r"""# A header.

use "lib\new.graph" as Lib
# Above a prop.
prop speed: float = 1.50     # aligned
sync var hp: int = 3         # with this
var route: map[string, list[Lib.Mode]]
global score = 0xff
const LIMIT = -1_000
enum Mode { Easy, Hard }
record Hit {
    point: vec2  # where
    damage: int = 1
    # room for more
}
event died
event revived()
event hurt(amount: int, by: object = none)

server on hurt(amount, by: object) {  # beside the brace
    if amount > hp { emit died to self; return }
    node near = 0 <= amount < 3 and by not in route
    if (
        near  # close
        # or lucky
        or (chance(.5) and not shielded)
    ) {
        hp //= 2
    }
    # before else
    else if hp {
        # nothing yet
    } else { goto Idle }
    if near { log("a") }  # one
    else { log("{{b}} {hp + 1:.1f} \"c\"\n") }

    for _ in range(3) { continue }
    while true { break }
    let grid = [
        1, 0,  # top
        0, 1,
    ]
    spawn("a.prefab", position = vec2(1, 2),
        props = {speed: 3, size: grid[0]})
    switch(hp) {
        -1 { }  # never
        "two" { _ }
        # named
        Mode.Easy(a, b) {
            let t = start by.blink(if = a, to = b)
        }
        else { }
        # the end
    }
    fork { branch { wait(1e-3) } branch { } }
    loose { (-2) ** 2 + -2 ** -(2) }
}  # after the root

func split(
    value: float,  # any
    at: float = 0.5,
) -> (low: float, high: float) {
    return low = value * at, high = value if at else _
}
func pair() -> int { return (1, 2) }
state Idle { on enter { } client on update { goto Idle } }
loose { log(1) }

# The end.
"""


def statements(body):
    model = parse_model(f"on start(p) {{\n{body}\n}}")
    return model, list(model.chain(model.signals(model.declarations[0])[BODY]))


def test_canonical_text_is_unchanged():
    assert print_model(parse_model(CANONICAL)) == CANONICAL


@pytest.mark.parametrize(
    "variant",
    [
        CANONICAL.replace("\n", "\r\n"),
        "\ufeff" + CANONICAL.rstrip(),
        CANONICAL.replace("\n        ", "\n\t\t").replace("\n    ", "\n\t"),
        CANONICAL.replace("\n\n", "\n \n\n\n").replace("\n", "  \n"),
        CANONICAL.replace("vec2(1, 2)", "vec2( 1,2, )").replace("Hard }", "Hard, }"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(variant):
    assert print_model(parse_model(variant)) == CANONICAL


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("", ""),
        ("\n# only\n\n", "# only\n"),
        ("var a=((1));var b", "var a = (1)\nvar b\n"),
        ("enum A{B;C}on a(){}", "enum A { B, C }\non a() { }\n"),
        ("on a {\n\nb();c()\n\n}", "on a {\n    b()\n    c()\n}\n"),
        ("on a {\nif b {\n}\nelse {\n}\n}", "on a {\n    if b {\n    } else {\n    }\n}\n"),
        ("var a = (b +\nc)", "var a = (b\n    + c)\n"),
        ("var a = b[ # why\n0]", "# why\nvar a = b[0]\n"),
        ("var gro\u0308ße = नमस्ते", "var größe = नमस्ते\n"),
    ],
)
def test_formatting(text, printed):
    assert print_model(parse_model(text)) == printed


def test_changing_a_value_changes_one_line():
    for value in ("1", "1.500000000000000"):
        lines = print_model(parse_model(CANONICAL.replace("1.50", value))).split("\n")
        assert sum(a != b for a, b in zip(lines, CANONICAL.split("\n"), strict=True)) == 1


@pytest.mark.parametrize(
    "word",
    [
        "state",
        "event",
        "to",
        "from",
        "on",
        "prop",
        "var",
        "use",
        "global",
        "object",
        "branch",
        "start",
        "record",
        "sync",
        "server",
        "client",
        "enum",
        "const",
        "as",
        "scene",
        "NAME",
        "SEP",
    ],
)
def test_a_soft_keyword_is_a_name_anywhere(word):
    text = (
        "prop W: W = W\nfunc W(W: int) -> (W: int) { W = W.W(W = W); W(); if W { start W() } }\n"
        "on W(W) { let W = W; for W in W { emit W(W) to W }; f() { a { } W(W) { goto W } } }\n"
    ).replace("W", word)
    assert print_model(parse_model(text)) == text


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("-3", -3),
        ("-9223372036854775808", -(2**63)),
        ("0xff + 1_000 * .5", ("+", 255, ("*", 1000, 0.5))),
        ("-2 ** 2", ("-", ("**", 2, 2))),
        ("2 ** -1 ** 3", ("**", 2, ("-", ("**", 1, 3)))),
        ("1 - 2 - 3", ("-", ("-", 1, 2), 3)),
        ("not 1 < 2 < 3 or 4 and 5", ("or", ("not", ("compare", 1, 2, 3)), ("and", 4, 5))),
        ("1 if 2 else 3 if 4 else 5", ("choose", 1, 2, ("choose", 3, 4, 5))),
        ("order.get(Sprite)[0]", ("index", ("get", ("order",), ("Sprite",)), 0)),
        ("{1: true, 2: none}", ("map", 1, True, 2, None)),
        (r'"{{a}} \"\n\d"', '{a} "\n\\d'),
    ],
)
def test_expression(text, shape):
    def on_pin(node_id, pin):
        if pin.literal:
            return pin.literal.value
        source = model.sources(node_id)[pin.key].node
        node = model[source]
        return (node.name or node.kind, *(on_pin(source, each) for each in node.pins))

    model, (let,) = statements(f"let v = {text}")
    assert on_pin(let, model[let].pins[0]) == shape
    assert print_expression(model, let, "value") == text


def test_locals_are_wires_by_lexical_scope():
    model, (outer, block, assign) = statements("let x = p\nif x { let x = x; log(x) }\nx = 2")
    inner = model.signals(block)["0"]
    assert model.sources(outer) == {"value": Source(model.declarations[0], "p")}
    assert model.sources(inner) == {"value": Source(outer, "x")}
    assert model.sources(model.signals(inner)[THEN]) == {"0": Source(inner, "x")}
    assert model.sources(assign) == {"target": Source(outer, "x")}


def test_a_local_ends_with_its_block():
    model, (_, log) = statements("for i in p { }\nlog(i)")
    assert model[model.sources(log)["0"].node].kind is Kind.NAME


def test_loose_statements_read_any_local_of_their_root():
    body = "loose { log(x, y) }\nif p { let x = 1 }\nloose { let y = 2 }"
    model, (first, block, last) = statements(body)
    assert model.sources(model.signals(first)[BODY]) == {
        "0": Source(model.signals(block)["0"], "x"),
        "1": Source(model.signals(last)[BODY], "y"),
    }


def test_a_loose_wire_to_the_second_local_of_a_name_renames_it():
    model, (_, second, loose) = statements("if p { let x = 1 }\nif p { let x = 2 }\nloose { f(x) }")
    call = model.signals(loose)[BODY]
    model.cut(model.sources(call)["0"].node, call, "0")
    model.wire(Source(model.signals(second)["0"], "x"), call, "0")
    assert "let x_2 = 2 }\n    loose { f(x_2) }" in print_model(model)


def test_places():
    model, (assign,) = statements('a.b = c.d(1) + "x{e}"')
    places = {model[node].name or model[node].kind: model[node].place for node in model.dag}
    columns = {"a": 1, "b": 3, "=": 5, "c": 7, "d": 9, "+": 14, "format": 16, "e": 19}
    assert places == {"start": (1, 4), **{name: (2, at) for name, at in columns.items()}}
    assert [pin.place for pin in model[assign].pins] == [(2, 1), (2, 7)]


def test_print_statements():
    model, ids = statements("a()\n# why\nif p {\nb()\n}\nc()")
    assert print_statements(model, ids[1:]) == "# why\nif p {\n    b()\n}\nc()\n"


@pytest.mark.parametrize(
    "other",
    ["let a = 1; let a = 2; f(a)", "let a = 1; if p { let a = 2 }; f(a)  # c", "let a = 1.0"],
)
def test_different_graphs_are_not_the_same(other):
    assert not same_graph(
        statements("let a = 1; if p { let a = 2 }; f(a)")[0], statements(other)[0]
    )


def test_same_graph_sees_which_local_is_read_and_may_ignore_layout():
    (a, (first, second, call)), (b, _) = (statements("let a = 1; let a = 1; f(a)") for _ in "ab")
    spaced, _ = statements("let a = 1\n\nlet a = (1); f(a)")
    assert same_graph(a, b, layout=True)
    assert same_graph(a, spaced) and not same_graph(a, spaced, layout=True)
    a.cut(second, call, "0")
    a.wire(Source(first, "a"), call, "0")
    assert not same_graph(a, b)


def test_paths_keep_their_backslashes():
    model, (call,) = statements(r'f("art\new\ball.png", "a\\b", "\t{p}")')
    path, escaped, _ = (pin.literal for pin in model[call].pins)
    assert (raw_text(path), bad_escape(path)) == (r"art\new\ball.png", r"\b")
    assert bad_escape(escaped) is None
    assert bad_escape_in_format(model[model.sources(call)["2"].node]) == r"\t"


def test_literal_of():
    assert literal_of(True) == Literal(True, "true")
    assert literal_of(2.0).spelling == "2.0"
    assert literal_of('{"\n').spelling == r'"{{\"\n"'
    for value in (2**63, float("nan"), "\r"):
        with pytest.raises(ValueError):
            literal_of(value)

import pytest
from hypothesis import given

from support.pictures import unit_of
from support.syntax_samples import GraphSampler, randoms, seeded
from wireplay.drawing.report import report_lines
from wireplay.drawing.shapes import measure
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.picture.changes import box_marks, compare
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model


def report(old, new):
    old, new = parse_model(old), parse_model(new)
    return [" ".join(line.split()) for line in report_lines(compare(old, new).changes, old, new)]


def test_formatting_comments_and_the_order_of_funcs_do_not_count():
    old = "func a() { }\nfunc b() { log((1.50+2)) ; log(3) }"
    assert report(old, "# new\nfunc b() {\n log(1.5 + 2) # sum\n\n log(3)\n}\nfunc a() { }") == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a(); b()", "a(); c(1); b()", ["added line 1: c(1)"]),
        ("a(); b()", "b()", ["removed line 1: a()"]),
        ("x = 1", "x = 1.0", ["changed line 1: x = 1.0", "was: x = 1"]),
        ("x = 1", "y = 1", ["removed line 1: x = 1", "added line 1: y = 1"]),
        ("if a { b() }", "if c { b() }", ["changed line 1: if c", "was: if a"]),
        ("if a { b() }", "if a { }\nb()", ["moved line 2: b() (from line 1)"]),
        ("f((a + b) * c)", "f(a + b * c)", ["changed line 1: f(a + b * c)", "was: f((a + b) * c)"]),
    ],
)
def test_statements(old, new, expected):
    assert report(f"on start {{ {old} }}", f"on start {{ {new} }}") == ["in on start", *expected]


def test_a_renamed_func_is_one_change():
    assert report("func a() { log(1) }", "func b() { log(1) }") == [
        "changed line 1: func b",
        "was: func a",
    ]


def test_a_root_put_before_its_namesake_is_only_an_addition():
    assert report("on start { a() }", "on start { }\non start { a() }") == [
        "added line 1: on start"
    ]


def test_order_counts_where_it_changes_the_game():
    one, two = "on start { a() }", "on start { b() }"
    assert report(f"{one}\n{two}", f"{two}\n{one}") == ["moved line 2: on start (from line 1)"]
    assert report("state A { }\nstate B { }", "state B { }\nstate A { }") == [
        "moved line 1: state B (from line 2)"
    ]


def test_a_long_root_of_repeated_statements():
    def text(value):
        return "on start {\n" + "".join(f"log({value(n)})\n" for n in range(2000)) + "}"

    old, new = text(lambda n: n % 50), text(lambda n: n % 50 if n % 100 else -1)
    changes = compare(parse_model(old), parse_model(new)).changes
    assert [(each.what, each.is_move) for each in changes] == [("changed", False)] * 20


def test_only_the_boxes_that_differ_are_marked():
    old = unit_of("var n = 1\non start { log(abs(n + 1)); wait(1) }")
    new = unit_of("var n = 1\non start { log(abs(n + 2)); n = 5 }")
    pictures = picture_of(old, measure), picture_of(new, measure)
    marks = box_marks(compare(old.model, new.model).changes, *pictures)
    assert [{box.title: mark for box, mark in side.items()} for side in marks] == [
        {"n + 1": "changed", "wait": "removed"},
        {"n + 2": "changed", "Set n": "added"},
    ]


@seeded
@given(randoms)
def test_any_text_equals_its_canonical_form_and_differs_from_nothing(random):
    text = GraphSampler(random).text()
    model = parse_model(text)
    assert report(text, print_model(model)) == []
    assert len(report("", text)) >= len(model.declarations)

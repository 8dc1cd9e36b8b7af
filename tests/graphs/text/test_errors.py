"""A syntax error names its place, its cause and the fix."""

import pytest

from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import parse_model


def problem_of(text):
    with pytest.raises(GraphError) as caught:
        parse_model(text, "a.graph")
    (problem,) = caught.value.problems
    return problem


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("log(\u201chi\u201d)", 5, "curly quotes"),
        ('log("hi\u201d)', 5, "curly quotes"),
        ("log('hi')", 5, "double quotes"),
        ('log("hi)', 5, "never closed"),
        (r'load("art\")', 6, "end a path with"),
        ('log("{a")', 6, "`{{` for a plain brace"),
        ('log("{f("a")")', 6, "never closed"),
        ('log("{}")', 6, "put a value between"),
        ('log("{a +}")', 10, "expected a value"),
        ('log(f"{a}")', 6, "leave out the `f`"),
        ("x = 1,5", 6, "decimal comma"),
        ("x = a[1:]", 8, "`slice(items, start, end)`"),
        ("x = a[:2]", 7, "`slice(items, start, end)`"),
        ("for i, x, y in a { }", 9, "`for` takes one or two names"),
        ("let a, b = f()", 6, "`let` takes one name"),
        ("let n: int", 11, "its first value"),
        ("let n; n = 1", 6, "its first value"),
        ("switch n { 1 { } }", 8, "goes in brackets"),
        ("x = (1,5)", 5, "decimal comma"),
        ("x = 1.0f", 5, "not a number"),
        ("x = 9223372036854775808", 5, "too large for an int"),
        ("x = " + "9" * 5000, 5, "too large for an int"),
        ("x = 1e999", 5, "too large for a float"),
        ("x\u00a0= 1", 2, "non-breaking space"),
        ("x\u200b = 1", 2, "invisible"),
        ("x = \u22121", 5, "plain minus"),
        ("If x { }", 1, "write `if`, not `If`"),
        ("If (x > 1) { log(x) }", 1, "write `if`, not `If`"),
        ("If (x) { }", 1, "write `if`, not `If`"),
        ("if a AND b { }", 6, "write `and`"),
        ("if a { } Else { }", 10, "write `else`"),
        ("if a { } elif b { }", 10, "write `else if`"),
        ("if a && b { }", 6, "write `and`"),
        ("if a || b { }", 6, "write `or`"),
        ("x = [a for a in b for c in d]", 19, "one `for`"),
        ("x = sum(a for a in b)", 11, "`[x * 2 for x in items]`"),
        ("x = [a for a in b if c else d]", 24, "only filters"),
        ("for a, a in b { }", 8, "named twice"),
        ("if a <> b { }", 7, "write `!=`"),
        ("if a ~= b { }", 6, "write `!=`"),
        ("x = a?.b", 6, "`!= none`"),
        ("x = a ?? b", 7, "`a if a != none else b`"),
        ("if !a { }", 4, "write `not`"),
        ("if a = 1 { }", 6, "write `==`"),
        ("if (a = 1) { }", 7, "write `==`"),
        ("if a:", 5, "between `{` and `}`"),
        ("if a", 5, "opens on the line"),
        ("if a is none { }", 6, "instead of `is`"),
        ("x++", 4, "+= 1"),
        ("x = a ? 1 : 2", 7, "a if condition else b"),
        ("// move left", 1, "comments start with `#`"),
        ("x = 1 // move left", 7, "comments start with `#`"),
        ("/* move */", 1, "comments start with `#`"),
        ("<<<<<<< HEAD", 1, "merge conflict"),
        ("=======", 1, "merge conflict"),
        ("var x = 1", 1, "write `let`"),
        ("let for = 1", 5, "reserved"),
        ("let x", 6, "`=`"),
        ("x = 1 +", 8, "may break only inside"),
        ("x = a // b +", 13, "expected a value"),
        ("log(1", 4, "add the missing `)`"),
        ("log(1]", 6, "does not match"),
        ("log(1 2)", 7, "expected `)` or `,`"),
        ("a() b()", 5, "the end of the line"),
        ("else { }", 1, "has no `if`"),
        ("start blink", 7, "needs a call"),
        ("once { first { } }", 6, "only a call takes branches"),
        ("once() { log(1) }", 14, "named branches"),
        ("fork { left { } }", 8, "`branch { }`"),
        ("let r = once() { first { } }", 16, "statement of its own"),
    ],
)
def test_statement(line, column, words):
    problem = problem_of(f"on start {{\n{line}\nlog(2)\n}}\n")
    assert words in problem.message
    assert (problem.place, problem.source_line) == ((2, column), line)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("On start { }", (1, 1), "write `on`, not `On`"),
        ("on a {\n  While (x) {\n    log(x)\n  }\n}", (2, 3), "write `while`"),
        ("def f() { }", (1, 1), "write `func`"),
        ("porp x = 1", (1, 1), "did you mean `prop`"),
        ("log(1)", (1, 1), "on start { }"),
        ("prop x: = 1", (1, 9), "a type"),
        ("prop x = 0,5", (1, 11), "decimal comma"),
        ("on start {\n  log(1)\n", (1, 10), "never closed"),
        ("on start {\n  log(1)\non update {\n}", (1, 10), "never closed"),
        ("on start {\n  log(1)\nfunc f() {\n}", (1, 10), "never closed"),
        ("on start { }\n}", (2, 1), "closes nothing"),
        ("on start\n{\n}", (1, 9), "opens on the line"),
        ("state A { log(1) }", (1, 11), "`on`"),
        ("enum A { B = 1 }", (1, 12), "cannot be given a value"),
        ("func f(a = 1, a = 2) { }", (1, 15), "twice"),
        ("on start {\n  a -= \n}", (2, 7), "found the end of the line"),
        ("on start {\n  a++\n}", (2, 6), "+= 1"),
        ("func f() {\n  retrun a + 1\n}", (2, 3), "did you mean `return`"),
        ("enum A { B, C D }", (1, 15), "put `,` before `D`"),
        ("state A {\n  on a {\n    f()\n    }\n    f()\n  }\n}", (4, 5), "too early"),
        ("use lib", (1, 5), "a string in quotes"),
    ],
)
def test_file(text, place, words):
    problem = problem_of(text)
    assert words in problem.message
    assert problem.place == place


def test_the_message_shows_the_line():
    assert str(problem_of("var a = 1 2")) == (
        "a.graph:1:11: error: expected the end of the line, but found `2`\n"
        "    var a = 1 2\n"
        "              ^"
    )

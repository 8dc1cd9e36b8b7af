"""A problem covers the text that it is about."""

import pytest

from support.graphs import problems_of


@pytest.mark.parametrize(
    ("statement", "covered"),
    [
        ("log(speeed + 1)", "speeed"),
        ("self.positon.x = 1", "positon"),
        ('wait("a" + "b")  # why', '"a" + "b"'),
        ('wait("{f("a")} b")', '"{f("a")} b"'),
        ('wait(seconds = f("x"), real = true)', 'seconds = f("x")'),
        ("if (1 + 2) * random() { }", "(1 + 2) * random()"),
        ("let a: int = [\n1,  # )\n2,\n]", "[\n1,  # )\n2,\n]"),
        ("let a: bool = -1.5e-3", "-1.5e-3"),
        ('log(1 ** "a")', "**"),
        ("log(1 20)", "20"),
    ],
)
def test_what_is_covered(statement, covered):
    text = f"func f(a: string) -> string {{ return a }}\non start {{\n{statement}\n}}\n"
    (problem,) = problems_of(text)
    lines = text.splitlines(keepends=True)
    start, end = (
        len("".join(lines[: at.line - 1])) + at.column - 1 for at in (problem.place, problem.end)
    )
    assert text[start:end] == covered

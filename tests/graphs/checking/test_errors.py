import pytest

from support.graphs import problems_of
from wireplay_graphs.problems import Code

FILES = {
    "enemy.graph": "var hp = 1\nfunc hurt() { hp -= 1 }\non start { }",
    "shared.graph": "event hit(n: int)\nglobal score = 0",
    "broken.graph": "func f() { nope() }",
}


def only_problem(marked):
    """`¶` marks where the problem must be."""
    before = marked.partition("¶")[0].split("\n")
    (problem,) = problems_of(marked.replace("¶", ""), FILES)
    assert (problem.file, *problem.place) == ("test.graph", len(before), len(before[-1]) + 1)
    assert problem.code is not Code.OTHER
    return problem


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("log(¶claamp(1, 2, 3))", "no node `claamp`; did you mean `clamp`?"),
        ("let speed = 1; log(¶sped)", "did you mean `speed`?"),
        ("log(¶position)", "`self.position`"),
        ("log(¶True)", "`true`"),
        ("log(self.¶positon)", "did you mean `position`?"),
        ("log(self.¶velocity)", "`.get(Body).velocity`"),
        ("log(¶len([1]))", "did you mean `length`?"),
        ("log(¶str(1))", "did you mean `string`?"),
        ("let a = [1]; a.¶push(2)", "did you mean `append`?"),
        ("let a = [1]; log(a.¶contains(2))", "`item in items`"),
        ("log(self.¶get_component(Sprite))", "did you mean `get`?"),
        ("log(component.¶position)", "`self.position`"),
        ("log(component.¶flip_x)", "`self.get(Sprite).flip_x`"),
        ("log(time.¶delt)", "`time.delta`"),
        ("let n: int = ¶1.5", "needs an int, not a float; use `round(x)`"),
        ("let n = 1; n ¶/= 2", "make it a float"),
        ("if ¶1 { }", "compare it"),
        ('log("a" ¶+ 1)', "interpolate"),
        ("let n: int = ¶none", "can be none"),
        ("let ¶a = []", "list[int]"),
        ("let a: ¶str = 1", "`string`"),
        ("log(¶clamp(1, 2))", "clamp(value"),
        ("wait(¶secs = 1)", "no pin `secs`"),
        ("log(¶_)", "nothing is connected"),
        ("log(1 + ¶create_object().rotation)", "is an action"),
        ("node n = ¶create_object()", "is an action"),
        ("node n = 1; ¶n = 2", "make it a `let`"),
        ("¶pi = 3", "read-only"),
        ("¶break", "not inside a loop"),
        ("while true { fork { branch { ¶break } } }", "cannot leave a branch"),
        ("¶return 1", "gives no value"),
        ("for ¶i in 3 { }", "range(0, n)"),
        ("cooldown(1) { ¶redy { } }", "did you mean `ready`?"),
        ("switch(1) { 1 { } ¶1 { } }", "already handled"),
        ("goto ¶Nowhere", "no state"),
        ("emit ¶hitt(1)", "did you mean `hit`?"),
        ("¶hit(1)", "`emit hit(...)`"),
        ("emit hit(1) to ¶2", "needs an object"),
        ("start ¶wait(1)", "only a func"),
        (r'log(¶"a\tb")', "not an escape"),
        ('log("{¶1:q}")', "not a format"),
        ("log(¶9223372036854775808)", "too large"),
        ("log(self.get(¶object))", "needs a component class"),
        ("let speed = 1; ¶speed(2)", "cannot be called"),
        ("¶input", "group of nodes"),
        ("if true { let a = 1 }; log(¶a)", "nothing is named `a`"),
        ("log(self.¶__class__)", "has no `__class__`"),
        ("log(component.¶_life)", "has no `_life`"),
    ],
)
def test_a_mistake_in_a_root(body, message):
    problem = only_problem(f"on start {{\n    {body}\n}}")
    assert message in problem.message
    assert not problem.is_warning
    assert body.replace("¶", "") in str(problem)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on ¶updat { }", "did you mean `update`?"),
        ("on ¶enter { }", "inside a `state`"),
        ("on hit(n, ¶m) { }", "too many names"),
        ("var a = 1\nvar ¶a = 2", "already declared, on line 1"),
        ("var a = ¶b\nvar b = 1", "further up"),
        ("const ¶A = B\nconst B = A", "in terms of itself"),
        ("record ¶R { r: R }", "in terms of itself"),
        ("const A = ¶random()", "not a constant"),
        ("const A = [[1]]\non start { ¶A.clear() }", "is a const"),
        ("const A = [[1]]\non start { ¶A[0][0] = 2 }", "is a const"),
        ("func ¶f(n: int) -> int { if n > 0 { return 1 } }", "add a `return`"),
        ("func f(¶n) { }", "needs a type"),
        ("func f() -> int { wait(1); return 1 }\non start { log(¶f()) }", "is an action"),
        ("event ¶hit(n: float)", "declared otherwise at shared.graph:1"),
        ("global ¶score = 1", "declared otherwise at shared.graph:2"),
        ('use ¶"missing.graph"', "no file"),
        ('use ¶"card.graph"\nvar a: cards.Card = cards.first()', "no file"),
        ('use "enemy.graph" as E\non start { log(E.¶hp) }', "`self.get(E"),
        ('use "enemy.graph" as E\non start { E.¶hurt() }', "call it on one"),
        ("on disabled { ¶wait(1) }", "cannot wait"),
        ("on render { ¶wait_frames() }", "cannot wait"),
        ("func f() { wait(1) }\non destroy { ¶f() }", "cannot wait"),
        ("state A { on exit { if true { ¶wait(1) } } }", "cannot wait"),
    ],
)
def test_a_mistake_in_a_declaration(text, message):
    problem = only_problem(text)
    assert message in problem.message
    assert not problem.is_warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on update { self.rotation += 1; ¶wait(1) }", "stalls"),
        ("var n = 0\non start { n ¶== 1 }", "to assign, write `=`"),
        ("loose { ¶nope(_) }", "no node `nope`"),
        ('on start { append(¶self.tags, "a") }', "only a copy of `tags`; use `add_tag`"),
        ("on start { ¶self.children.clear() }", "only a copy of `children`"),
    ],
)
def test_warnings(text, message):
    problem = only_problem(text)
    assert message in problem.message
    assert problem.is_warning


def test_a_root_that_waits_first_gets_no_warning():
    assert problems_of("on update { wait(1); self.rotation += 1 }") == []


def test_one_check_reports_every_error_once():
    text = "on start {\n    let a = nope()\n    log(a + 1)\n    if 1 { }\n}\non x { }\n"
    assert [problem.place.line for problem in problems_of(text)] == [2, 4, 6]
    assert [problem.place.line for problem in problems_of(text + "var = \nvar = ")] == [
        2,
        4,
        6,
        7,
        8,
    ]


def test_an_error_in_a_used_file_is_reported_there():
    (problem,) = problems_of('use "broken.graph"', FILES)
    assert problem.file == "broken.graph"


def test_a_root_that_asks_for_dt_is_told_where_it_is():
    assert "`time.delta`" in only_problem("on update(¶dt) { }").message


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("on start { log(¶sped) }", Code.UNKNOWN_NAME),
        ("on start { ¶nope() }", Code.UNKNOWN_NODE),
        ("on start { log(self.¶nope) }", Code.UNKNOWN_MEMBER),
        ("on start { wait(¶_) }", Code.EMPTY_PIN),
        ("on start { wait(¶true) }", Code.WRONG_TYPE),
        ("on start { ¶wait() }", Code.WRONG_ARGUMENTS),
        ("var a: ¶flaot", Code.UNKNOWN_TYPE),
    ],
)
def test_a_problem_has_the_code_of_its_kind(text, code):
    assert only_problem(text).code is code

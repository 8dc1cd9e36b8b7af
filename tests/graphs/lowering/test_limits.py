import pytest

from support.graphs import Stage, problems_of, run

TIERS = ["python", "native"]
N = 2000


@pytest.mark.slow
def test_a_chain_of_20000_statements():
    assert run("var n = 0\non update {\n" + "n += 1\n" * 20_000 + "log(n) }") == ["20000"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"log({' + '.join(['one'] * N)})", str(N)),
        (f"log({' + '.join(['1.0 * one'] * N)})", f"{N}.0"),
        (f"log({' and '.join(['1 // one > 0'] * N)})", "true"),
        (f"log({'0 if one // one == 0 else ' * N}7)", "7"),
        (f"log({' <= '.join(['one'] * N)})", "true"),
        (f"log({' ** '.join(['1.0'] * N)})", "1.0"),
        (f"log({'not ' * N}true)", "true"),
        (f"log(vec2(one, 0){'.perpendicular' * N}.x)", "1.0"),
        (f"log(self{'.get(Script).object' * (N // 2)} == self)", "true"),
        (f"log([{'one, ' * N}].length)", str(N)),
        (f'log("{"{one}" * N}".length)', str(N)),
        (
            "node a0 = one\n"
            + "".join(f"node a{i + 1} = a{i} + 1\n" for i in range(N))
            + f"log(a{N})",
            str(N + 1),
        ),
        (
            "node a0 = one\n"
            + "".join(f"node a{i + 1} = a{i} + a{i}\n" for i in range(60))
            + "log(a60)",
            str(2**60),
        ),
        (" else ".join(f"if one + 498 == {i} {{ log({i}) }}" for i in range(500)), "499"),
        (f"switch(one + 498) {{ {' '.join(f'{i} {{ log({i}) }}' for i in range(500))} }}", "499"),
    ],
    ids=lambda value: value[:24],
)
@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
def test_long_chains(body, expected, tier):
    assert run(f"var one = 1\non update {{ {body} }}", tier=tier) == [expected]


def test_long_chains_of_declarations():
    consts = "".join(f"const C{i} = C{i + 1} + 1\n" for i in range(N)) + f"const C{N} = 0\n"
    assert run(consts + "on start { log(C0) }") == [str(N)]


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("depth", [30, 62])
@pytest.mark.parametrize("inner", ["n += 1", "wait(0); n += 1"])
def test_nested_loops(depth, inner, tier):
    loops = "".join(f"for i{i} in range(0, {2 if i < 2 else 1}) {{\n" for i in range(depth - 1))
    stage = Stage(tier=tier)
    text = f"var n = 0\non update {{ {loops}while n < 99 {{ {inner}; break }}{'}' * depth}"
    instance = stage.add(text)
    stage.tick(5 if "wait" in inner else 1)
    assert (instance.n, stage.errors) == (4, [])


def test_blocks_go_64_deep():
    assert run("on update {" + "while time.frame > 0 {" * 63 + "return" + "}" * 64) == []


def test_blocks_past_64_deep_are_refused():
    (problem,) = problems_of("on start {" + "if true {" * 64 + "}" * 65)
    assert "64" in problem.message


@pytest.mark.slow
def test_nodes_that_multiply_past_all_reason_are_refused():
    nodes = "".join(f"node a{i + 1} = (a{i} if 1 // n > 0 else a{i})\n" for i in range(40))
    (problem,) = problems_of(f"var n = 1\non start {{ node a0 = n\n{nodes}log(a40) }}")
    assert "make some of them a `let`" in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "func f() { n += 1; f() }\non start { f() }",
        "func f() { n += 1; f(); wait(0) }\non start { wait(0); f() }",
        "func f() { n += 1; start f() }\non start { f() }",
        "event e\non e { n += 1; emit e }\non start { emit e }",
        "event e\non e { n += 1; emit e; wait(0) }\non start { emit e }",
        "event e\non e { n += 1; fork { branch { emit e; wait(0) } } }\non start { emit e }",
        "on start { goto B }\nstate A { }\nstate B { on enter { n += 1; goto B } }",
        (
            "on start { goto B }\nstate A { }\nstate B { on enter { n += 1; "
            "goto B } on enter { goto B } }"
        ),
        "event e\non e { n += 1; emit e; emit e }\non start { emit e }",
        "event e\non e { n += 1; emit e }\non e { emit e }\non start { emit e }",
        "func f() { n += 1; start f(); start f() }\non start { start f() }",
    ],
)
def test_calls_go_200_deep_and_no_deeper(text):
    stage = Stage()
    instance = stage.add(f"var n = 0\n{text}")
    stage.tick(3)
    assert instance.n == 200
    assert stage.errors and all("more than 200 deep" in error for error in stage.errors)


@pytest.mark.parametrize(
    "text",
    [
        "func f(n: int) { if n > 0 { f(n - 1); f(n - 1) } }\non start { f(99) }",
        "func f(n: int) { if n > 0 { start f(n - 1); start f(n - 1) } }\non start { f(99) }",
        (
            "event e(n: int)\non e(n) { if n > 0 { emit e(n - 1); emit e(n - 1) } }\n"
            "on start { emit e(99) }"
        ),
        "event e\non e { while true { } }\non start { while true { emit e } }",
        "func f() { while true { } }\non start { while true { start f() } }",
        "on start { while true { wait_until(true) } }",
    ],
)
def test_runaways_stop(text):
    stage = Stage()
    stage.scene.loop_limit = 10_000
    stage.add(text)
    stage.add('on update { log("alive") }')
    assert stage.tick() == ["alive"]
    assert "endless" in stage.errors[0]
    assert sum(error.count for error in stage.scene.errors) < 500


def test_an_object_that_clones_itself_as_it_wakes_is_stopped():
    stage = Stage()
    stage.add("on awake { self.clone() }")
    assert stage.errors
    assert all("Traceback" not in error and len(error) < 1000 for error in stage.errors)


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize(("turns", "fails"), [(500, False), (501, True)])
def test_the_loop_limit_counts_turns_and_calls_of_one_run(tier, turns, fails):
    stage = Stage(tier=tier)
    stage.scene.loop_limit = 1000
    root = f"on update {{ for i in range(0, {turns}) {{ f() }} }}\n"
    instance = stage.add(f"var n = 0\nfunc f() {{ n += 1 }}\n{root * 2}")
    stage.tick(2)
    assert (instance.n, bool(stage.errors)) == (2000, fails)


def test_a_wait_starts_the_count_again():
    stage = Stage()
    stage.scene.loop_limit = 100
    stage.add("on start { for i in range(0, 3) { for j in range(0, 90) { }; wait(0) }; log(1) }")
    assert (stage.tick(4), stage.errors) == (["1"], [])


def test_the_default_loop_limit():
    stage = Stage(tier="native")
    instance = stage.add("var n = 0\non update { for i in range(0, 10000000) { n += 1 } }")
    stage.tick()
    assert (instance.n, stage.scene.loop_limit, stage.errors) == (10_000_000, 10_000_000, [])


@pytest.mark.parametrize("first", ['"ab"', "[1]"])
def test_doubling_a_string_or_a_list_stops_before_memory_does(first):
    stage = Stage()
    stage.add(f"on start {{ let s = {first}; while true {{ s += s }} }}")
    stage.tick()
    assert "cannot be longer" in stage.errors[0]


@pytest.mark.parametrize("tier", TIERS)
def test_of_two_divisions_the_error_names_the_one_that_failed(tier):
    stage = Stage(tier=tier)
    graph = stage.graph(
        "prop d = 1\nvar n = 0.0\non update {\n    n += 1\n    n += 8 / 2 + 6 / d\n    n += 100\n}"
    )
    bad, good = (graph.attach(stage.scene.create_object(f"D{d}"), d=d) for d in (0, 1))
    stage.tick(2)
    (error,) = stage.scene.errors
    assert (bad.n, good.n) == (2, 222)
    assert (error.object_name, error.line, error.node, error.count) == ("D0", 5, "/", 2)
    assert error.exception.column in (18, 20)
    assert "n += 8 / 2 + 6 / d" in error.message

import keyword

import pytest

from support.graphs import Stage, run, value_of

LOWEST = "(-9223372036854775807 - 1)"


@pytest.mark.parametrize(
    "expression",
    [
        *("1 + 2 * 3", "7 / 2", "6 / 3", "-7 // 2", "-7 % 3", "7 % -3", "7.5 // 2", "-7.5 % 2"),
        *("2 ** 10", "2 ** -1", "-2 ** 2", "2 ** 3 ** 2", "(-2) ** 63", "0 ** 0", "2.0 ** 0.5"),
        *("1 - 2 - 3", "-0.0", "0.1 + 0.2", "1e3", "+3", "9223372036854775807", "1e308 * 10"),
        *("-9223372036854775808", "1 if 2 < 1 else 2 if 1 < 2 else 3", "[1, 2][-1]", "[1] + [2]"),
        *("1 < 2 < 3", "1 < 3 < 2", "1 == 1.0", "not 1 == 2", "2 in [1, 2]", "3 not in [1, 2]"),
        *('"a" < "b"', '"ell" in "hello"', '"a" + "b"', '"abc"[1]', '"k" in {"k": 1}'),
        *("1 < 2 or 1 // 0 == 0", "2 < 1 and 1 // 0 == 0", "1 if 1 < 2 else 1 // 0"),
        *("2 < 1 < 1 // 0", "[1, 2] == [1, 2]", "{1: 2}[1]", "1.0 in [1]", "[] == []"),
    ],
)
def test_operators_are_pythons(expression):
    assert value_of(expression) == str(eval(expression)).lower()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("vec2(1, 2) * 2 + vec2(1, 1) / 2", "(2.5, 4.5)"),
        ("-vec2(1, 2)", "(-1.0, -2.0)"),
        ("normalize(vec2(0, 0))", "(0.0, 0.0)"),
        ("vec2(3, 4).length", "5.0"),
        ("clamp(high = 3, value = 9, low = 0)", "3"),
        ("[1, 2.5]", "[1.0, 2.5]"),
        ('{"a": [true], "b": []}', '{"a": [true], "b": []}'),
        ("none", "none"),
        ('"{1 + 1} of {2.55:.1f} {{x}} {7:03d} {true}"', "2 of 2.5 {x} 007 true"),
        (r'"q\" b\\ n\n"', 'q" b\\ n\n'),
        (r'image("art\new.png")', "art/new.png"),
        ("self.get(Sprite) == none", "true"),
        ("component.object == self", "true"),
    ],
)
def test_values(expression, expected):
    assert value_of(expression) == expected


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        *[(it, "division by zero") for it in ("1 / 0", "1 // 0", "1.5 % 0", "0.0 ** -1")],
        ("vec2(1, 1) / vec2(1, 0)", "division by zero"),
        *[(it, "too large") for it in ("9223372036854775807 + 1", "2 ** 63", "10.0 ** 400")],
        *[(it, "too large") for it in (f"-{LOWEST}", f"{LOWEST} // -1", f"abs({LOWEST})")],
        ("sqrt(-1)", "negative"),
        ("(-8.0) ** 0.5", "negative"),
        ("[1][1]", "no item 1"),
        ('{"a": 1}["b"]', "no key `b`"),
        ('find("Nobody").position', "is none"),
        ("self.get(Body).velocity", "is none"),
    ],
)
def test_run_time_errors(expression, reason):
    stage = Stage()
    stage.add(f"on start {{\n    log({expression})\n}}")
    assert stage.tick() == []
    (error,) = stage.scene.errors
    assert reason in error.message
    assert (error.file, error.line) == ("test.graph", 2)


@pytest.mark.parametrize(
    ("declarations", "body", "expected"),
    [
        ("var x = 1", "let a = x; x = 2; log(a); a += 5; log(a)", "1 6"),
        ("var x = 1", "node a = x * 2; log(a); x = 2; log(a)", "2 4"),
        ("", "node r = random(); log(r == r); let a = r; log(a == r)", "true false"),
        ("var no = false", "node r = random(); log((r if no else r) == r)", "true"),
        ("var z = 0", "node bad = 1 // z; log(z != 0 and bad > 0)", "false"),
        ("", "let a = 1; if true { let a = 2; log(a) }; log(a)", "2 1"),
        ("", "for i in range(0, 9) { if i == 1 { continue }; if i == 3 { break }; log(i) }", "0 2"),
        ("", "let n = 2; for i in range(0, n) { n = 9; i += 5; log(i) }", "5 6"),
        ("", "let a = [1, 2]; for x in a { a.append(x) }; log(a.length)", "4"),
        ("", 'for k in {"b": 1, "a": 2} { log(k) }; for c in "xy" { log(c) }', "b a x y"),
        ("", "let n = 0; while true { n += 1; if n > 2 { log(n); return } }", "3"),
        ("", "let n = 7; n //= 2; n **= 2; n %= 5; n *= 3; n -= 1; log(n)", "11"),
        ("", "let a = vec2(1, 2); let b = a; b.x = 5; log(a.x)", "1.0"),
        ("", "let a = [1]; let b = a; b += [2]; b[0] += 4; log(a[0] + a[1])", "7"),
        ("", "let a = [vec2(1, 2)]; a[0].y += 1; log(a[0].y)", "3.0"),
        ("", 'let m: map[string, float] = {}; m["a"] = 1; log(m["a"])', "1.0"),
        ("", "self.position.x += 2; self.position.y = 3; log(self.position.length > 3)", "true"),
        ("", 'switch(2) { 1 { log("a") } 2 { log("b") } else { log("c") } }; log("d")', "b d"),
        ("", 'switch("x") { "y" { log("a") } else { log("c") } }', "c"),
        ("", "let a: list[float] = copy([]); a.append(1); log(a)", "[1.0]"),
        ("", 'let a: list[int] = saved("best", []); log(a)', "[]"),
        ("", "loose { log(1); log(_) }; log(2)", "2"),
        (
            "func f(a: int, b: float = 1) -> float { return a + b }",
            "log(f(1) + f(b = 3, a = 1))",
            "6.0",
        ),
        (
            "func f(n: int) -> int { return 1 if n < 2 else n * f(n - 1) }",
            "log(f(20) // f(19))",
            "20",
        ),
        (
            "func f() -> (a: int, b: int) { return b = 1, a = 2 }",
            "let r = f(); log(r.a - r.b)",
            "1",
        ),
        ("var n = 1\nfunc f() -> int { n = 10; return 1 }", "n += f(); log(n)", "11"),
        ("func f(a: list[int] = []) { a.append(1); log(a.length) }", "f(); f()", "1 1"),
        ("func clamp(a: int) -> int { return -a }\nvar pi = 3", "log(clamp(pi))", "-3"),
        ("const A = B * 2\nconst B = sqrt(4)", "log(A)", "4.0"),
        ("var a = p + 1\nprop p = 1\nvar b = a * 2", "log(b)", "4"),
        ("const L = [[1]]\nvar a = L", "a[0].append(2); let b = L[0]; b.clear(); log(L)", "[[1]]"),
        ("const L = [[1]]", "for row in L { row.clear() }; log(L)", "[[1]]"),
        (
            "enum Mode { Easy, Hard }\nvar m: Mode",
            'log(m); m = Mode.Hard; switch(m) { Easy { } Mode.Hard { log("{m}!") } }',
            "Easy Hard!",
        ),
        (
            "record Hit { at: vec2, power: int = 2 }",
            "let a = Hit(vec2(1, 1)); let b = a; b.at.x = 3; log(a == b); "
            "log([b][0].at.x * a.power)",
            "false 6.0",
        ),
        (
            "",
            'let o = create_object("O"); o.destroy(); log(o == none); log(o.name); log([o])',
            "true O [none]",
        ),
    ],
)
def test_forms(declarations, body, expected):
    assert " ".join(run(f"{declarations}\non start {{ {body} }}")) == expected


def test_pins_evaluate_in_the_order_that_they_are_written():
    first, second = run("on start { log(random()); log(random()) }")
    assert value_of("vec2(y = random(), x = random())") == f"({second}, {first})"


def test_reading_through_what_was_destroyed_is_an_error_even_when_its_row_is_reused():
    stage = Stage()
    stage.add(
        "on start { let o = create_object(); o.destroy(); wait_frames(2); let p = create_object()\n"
        "log(o == none); log(o == p); log(o.position) }"
    )
    assert stage.tick(3) == ["true", "false"]
    assert "was destroyed" in stage.errors[0]


def test_what_was_destroyed_is_none_inside_lists_and_maps_too():
    text = """on start {
        let o = create_object(); let items = [o, self]; let keyed = {o: 1}
        log(none in items); o.destroy(); wait_frames(2)
        log(none in items and o in keyed and self in items and o not in [self])
        for key in keyed { keyed.remove(key) }
        log(keyed)
    }"""
    assert run(text, 3) == ["false", "true", "{}"]


def test_a_switch_on_both_bools_always_returns():
    func = "func f(b: bool) -> int { switch(b) { true { return 1 } false { return 2 } } }"
    assert run(func + "on start { log(f(false)) }") == ["2"]


def test_each_instance_has_its_own_copy_of_a_default():
    stage = Stage()
    graph = stage.graph(
        "const L = [0]\nprop a = [0]\nvar b = L\non start { a.append(1); b.append(1); log(a + b) }"
    )
    for name in "AB":
        graph.attach(stage.scene.create_object(name))
    assert stage.tick() == ["[0, 1, 0, 1]"] * 2


def test_files_may_use_each_other():
    files = {
        "lib/even.graph": 'use "odd.graph"\nconst TWO = 2\nenum Side { Left, Right }\n'
        "func test(n: int) -> bool { return n == 0 or odd.test(n - 1) }",
        "odd.graph": 'use "lib/even.graph"\n'
        "func test(n: int) -> bool { return n != 0 and even.test(n - 1) }",
    }
    text = 'use "lib/even.graph"\nvar s: even.Side = even.Side.Right\n'
    assert run(text + "on start { log(even.test(even.TWO * 5)); log(s) }", files=files) == [
        "true",
        "Right",
    ]


def test_a_librarys_vars_are_kept_for_each_user():
    stage = Stage({"counter.graph": "var n = [0]\nfunc next() { n[0] += 1; log(n[0]) }"})
    graph = stage.graph('use "counter.graph"\non update { counter.next() }')
    for name in "AB":
        graph.attach(stage.scene.create_object(name))
    assert stage.tick(2) == ["1", "1", "2", "2"]


def test_another_graphs_instance():
    enemy = "prop hp = 3\nfunc hurt(n: int) { hp -= n; log(self.name) }\nstate Idle { }"
    stage = Stage({"enemy.graph": enemy})
    stage.add("enemy.graph", "Orc", hp=9)
    stage.add(
        'use "enemy.graph" as Enemy\non start { let e = find("Orc").get(Enemy); '
        "e.hurt(2); e.hp *= 2\n"
        "log(e.hp); log(e.current_state); log(self.get(Enemy) == none) }"
    )
    assert stage.tick() == ["Orc", "14", "Idle", "true"]


RESERVED = {
    "and",
    "as",
    "break",
    "continue",
    "else",
    "for",
    "if",
    "in",
    "not",
    "or",
    "return",
    "while",
}
SOFT = "state event to from on prop var use global object branch start record"
GENERATED = (
    "row object_row depth host scene slot stop runner error t t1 limit instance active handle"
)
OTHERS = "print __class__ _x __sites__ RunFailure new_tuple größe 速度 ﬁ type lanes is_valid count"
NAMES = [*sorted(set(keyword.kwlist) - RESERVED), *f"{SOFT} {GENERATED} {OTHERS}".split()]


@pytest.mark.parametrize("name", list(dict.fromkeys(NAMES)))
def test_any_name_is_plain_data(name):
    text = f"""
    var {name} = 1
    record R {{ {name}: int }}
    enum E {{ {name} }}
    event {name}x({name}: int)
    on {name}x({name}) {{ log({name}) }}
    func f({name}: int) -> int {{ {name} += 1; return {name} }}
    on update {{ {name} += 1; log(R({name} = f({name} = {name})).{name}); emit {name}x({name}) }}
    on late_update {{ let {name} = E.{name}; log("{{{name}}}") }}
    """
    assert run(text) == ["3", "2", name]
    assert run(f"func {name}() -> int {{ return 4 }}\non update {{ log({name}()) }}") == ["4"]


@pytest.mark.parametrize(
    "text",
    [
        '"""',
        "'''",
        "{0} {x!r} {",
        "a\nimport os\n",
        "\\",
        "<b>[red]&amp;",
        "%s %d",
        "\u2028é😀",
        "# x",
    ],
)
def test_any_string_is_plain_data(text):
    inside = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    inside = inside.replace("{", "{{").replace("}", "}}")
    graph = (
        f'var s = "{inside}"\non update {{ log(s); log("{inside}{{1}}"); self.add_tag(s)\n'
        f'log(self.has_tag("{inside}")); switch(s) {{ "{inside}" {{ log({{s: 1}}[s]) }} }} }}'
    )
    assert run(graph) == [text, f"{text}1", "true", "1"]

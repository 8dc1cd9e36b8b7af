"""A run-time error's cause and call stack, which are the same on both tiers."""

import pytest

from support.graphs import Stage
from wireplay import node
from wireplay_graphs.failures import Cause

both_tiers = pytest.mark.parametrize("tier", ["python", "native"])
FILES = {"lib.graph": "func share(n: int) -> int {\n    return 6 // n\n}"}


@node("test/crash")
def crash() -> None:
    raise KeyError("oops")


@node("test/interrupt")
def interrupt() -> None:
    raise KeyboardInterrupt


@both_tiers
@pytest.mark.parametrize("wait", ["", "wait(0); "])
def test_an_error_shows_the_calls_that_led_to_it(wait, tier):
    stage = Stage(FILES, tier=tier)
    stage.add(
        'use "lib.graph"\nfunc down(n: int) {\n'
        f"    if n > 0 {{ down(n - 1) }} else {{ {wait}log(lib.share(n)) }}\n"
        "}\non start { down(3) }"
    )
    stage.tick(2)
    assert stage.errors[0].splitlines()[3:] == [
        "  called by `share` at test.graph:3",
        "  called by `down` at test.graph:3, 3 times",
        "  called by `down` at test.graph:5",
    ]


@both_tiers
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("log(1 // zero)", Cause.DIVISION_BY_ZERO),
        ("log(9223372036854775807 + 1 + zero)", Cause.OVERFLOW),
        ("log([1][zero + 1])", Cause.MISSING_ITEM),
        ("log(sqrt(zero - 1))", Cause.BAD_VALUE),
        ('log(find("Nobody").position)', Cause.NONE),
        ("f()", Cause.TOO_DEEP),
        ("while true { }", Cause.ENDLESS),
        ("crash()", Cause.PYTHON),
    ],
)
def test_each_failure_has_a_cause(body, cause, tier):
    stage = Stage(things=[crash], tier=tier, loop_limit=1000)
    stage.add(f"var zero = 0\nfunc f() {{ f() }}\non start {{ {body} }}")
    stage.tick()
    assert [error.exception.cause for error in stage.scene.errors] == [cause]


@both_tiers
@pytest.mark.parametrize("use", ["Body).velocity", "Sprite).frame"])
def test_a_missing_component_is_named_with_its_object(use, tier):
    stage = Stage(tier=tier)
    stage.add(f"on start {{ log(self.get({use}) }}", "Beetle")
    stage.tick()
    assert f"Beetle has no {use.partition(')')[0]}" in stage.errors[0]


@both_tiers
@pytest.mark.parametrize(
    ("how", "raised"), [("crash", Exception), ("interrupt", KeyboardInterrupt)]
)
def test_a_scene_goes_on_after_an_exception_has_left_it(how, raised, tier):
    stage = Stage(things=[crash, interrupt], tier=tier, strict=True)
    stage.add(
        "event e\nfunc f() { emit e; wait(0) }\n"
        f"on e {{ if time.frame == 2 {{ {how}() }}; log(time.frame) }}\n"
        'on update { start f() }\non start { wait(0); start f() }\non start { wait(0); log("due") }'
    )
    assert stage.tick() == ["1"]
    with pytest.raises(raised):
        stage.tick()
    assert stage.tick() == ["due", "3"]
    now = stage.runtime.machine.now
    assert (now.nesting[0], now.current[0], now.listeners_top[0], stage.runtime.heap.floor) == (
        0,
    ) * 4


@pytest.mark.parametrize("tier", ["python", "native"])
def test_endless_recursion_through_python_is_an_error_and_not_a_crash(tier):
    @node("test/again")
    def again() -> None:
        instance.down(0, "a")

    stage = Stage(tier=tier, things=[again])
    lets = "".join(f'let s{n} = s + "{n}"\n' for n in range(12))
    lengths = " + ".join(f"s{n}.length" for n in range(12))
    instance = stage.add(
        f"var total = 0\nfunc down(n: int, s: string) {{\n{lets}"
        f"if n < 150 {{ down(n + 1, s) }} else {{ again() }}\ntotal += {lengths} }}\n"
        'on start { down(0, "a") }\non update { log("on") }'
    )
    assert stage.tick() == ["on"]
    assert stage.scene.errors[0].file == "test.graph"

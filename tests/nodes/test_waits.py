import gc
import weakref

import pytest

from support.graphs import Stage, run


def frames_of(text, frames, **options):
    """What is logged in each frame."""
    stage = Stage(**options)
    stage.add(text)
    logged = [" ".join(stage.tick()) for _ in range(frames)]
    assert stage.errors == []
    return logged


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on start { log(1); wait(0.25); log(2) }", ["1", "", "2"]),
        ("on start { wait(0); log(1); wait(-5); log(2) }", ["", "1", "2"]),
        ("on start { wait(0.1250009); log(1) }", ["", "1"]),
        ("on start { wait(0.12501); log(1) }", ["", "", "1"]),
        ("on start { wait_frames(2); log(1); wait_frames(); log(2) }", ["", "", "1", "2"]),
        (
            "on start { wait_until(true); log(1); wait_until(time.frame == 3); log(2) }",
            ["1", "", "2"],
        ),
        ("on start { for i in range(0, 3) { log(i); wait_frames(1) } }", ["0", "1", "2", ""]),
        (
            "func f() -> int { for x in [4, 5] { wait_frames(1); log(x) }; return 6 }\n"
            "on start { let r = f(); log(r) }",
            ["", "4", "5 6"],
        ),
        (
            "func f(n: int) { if n > 0 { wait_frames(1); f(n - 1); log(n) } }\non start { f(2) }",
            ["", "", "1 2"],
        ),
        (
            "on start { wait(0.25); log(1) }\non start { log(2); wait(0.1); log(3) }",
            ["2", "3", "1"],
        ),
        # In the order that they began, not the order that they fell due.
        ("on start { wait(0.12); log(1) }\non start { wait(0.01); log(2) }", ["", "1 2"]),
        (
            "on start { wait_until(time.frame > 2); log(1) }\non start { wait(0.25); log(2) }",
            ["", "", "1 2"],
        ),
        ('on update { log("u") }\non start { wait(0); log("w") }', ["u", "w u"]),
        (
            'on update { wait_frames(2); log("w") }\non update { log("u") }',
            ["u", "u", "w u", "u", "w u"],
        ),
        ("on start { time.scale = 0.5; wait(0.25); log(1) }", ["", "", "", "", "1"]),
        ("on start { time.scale = 0; wait(0.25, real = true); log(1) }", ["", "", "1"]),
        (
            "var x = 0.0\non start { tween(x, 4, 0.25); log(-1) }\non update { log(x) }",
            ["0.0", "2.0", "-1 4.0"],
        ),
        (
            "event e(n: int)\non e(n) { wait_frames(n); log(n) }\non start { emit e(2); "
            "emit e(1) }",
            ["", "1", "2"],
        ),
    ],
)
def test_when_a_wait_ends(text, expected):
    assert frames_of(text, len(expected)) == expected


def test_a_run_that_began_in_a_fixed_step_resumes_in_one():
    stage = Stage()
    stage.add("on fixed_update { once() { first { wait(0.01); log(time.now); log(time.delta) } } }")
    assert stage.tick() == []
    assert stage.tick(dt=0.0625) == []
    assert stage.tick(dt=0.0625) == ["0.25", "0.125"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("fork { branch { log(1) } branch { log(2) } }; log(3)", ["1 2 3"]),
        (
            "fork { branch { log(1); wait(0.25); log(4) } branch { log(2); wait(0); "
            "log(3) } }; log(5)",
            ["1 2", "3", "4 5"],
        ),
        (
            "let n = 0; fork { branch { wait(0); n += 1 } branch { n += 10; wait(0); "
            "n *= 2 } }; log(n)",
            ["", "22"],
        ),
        (
            "let v = vec2(0, 0); fork { branch { let k = 1; fork { branch { wait(0); "
            "k += 1; v.x = k }"
            " branch { v.y = 7 } }; log(k) } }; log(v)",
            ["", "2 (2.0, 7.0)"],
        ),
        ("for i in range(0, 2) { fork { branch { wait(0); log(i) } } }", ["", "0", "1"]),
        ("fork { branch { if false { wait(1) } } }; log(1)", ["1"]),
        (
            "let t = start job(); log(t.is_running); wait(0.25); log(t.is_running)",
            ["a true", "b", "false"],
        ),
        ("let t = start job(); t.cancel(); t.cancel(); log(1)", ["a 1", "", ""]),
        ("let t: task = none; t.cancel(); log(t == none)", ["true"]),
    ],
)
def test_fork_and_start(body, expected):
    text = f'func job() {{ log("a"); wait(0); log("b") }}\non start {{ {body} }}'
    assert frames_of(text, len(expected)) == expected


def test_an_error_in_a_branch_ends_the_whole_run():
    stage = Stage()
    stage.add(
        "var zero = 0\non start { fork { branch { wait(0.25); log(1) } branch { log(1 // zero) }"
        " branch { log(2) } }; log(3) }"
    )
    assert stage.tick(5) == []
    assert len(stage.errors) == 1


def test_an_error_in_a_started_func_spares_its_starter():
    stage = Stage()
    stage.scene.loop_limit = 100
    stage.add(
        "func f() { while true { } }\non start { start f(); for i in range(0, 2) { log(i) } }"
    )
    assert stage.tick() == ["0", "1"]
    assert len(stage.errors) == 1


def test_a_branch_that_cancels_its_run_cancels_the_later_branches():
    text = """
    var job: task
    func f() { wait(0); fork { branch { job.cancel() } branch { wait(0); log("late") } } }
    on start { job = start f() }
    """
    assert run(text, 5) == []


WAITS = [
    "wait(0.5)",
    "wait_frames(4)",
    "wait_until(time.frame > 4)",
    "tween(self.position, vec2(9, 9), 0.5)",
    "fork { branch { wait(0.5) } branch { wait(0.4) } }",
    "start late(); return",
]


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize("how", ["object", "at once", "component", "unload"])
def test_destroying_ends_a_wait_and_leaves_nothing_behind(wait, how):
    stage = Stage()
    instance = stage.add(f"func late() {{ wait(0.5); log(1) }}\non start {{ {wait}; log(2) }}")
    stage.tick(2)
    {
        "object": instance.game_object.destroy,
        "at once": instance.game_object.destroy_immediate,
        "component": instance.component.destroy,
        "unload": stage.scene.unload,
    }[how]()
    watched = weakref.ref(instance)
    del instance
    assert (stage.lines if how == "unload" else stage.tick(8)) == []
    assert stage.errors == []
    gc.collect()
    assert watched() is None


DOOR = {"door.graph": 'func open() { wait(0.25); log("open") }\non awake { }'}


@pytest.mark.parametrize(
    ("call", "victim", "expected"),
    [
        ("", None, ["open", "after"]),
        ("", "Door", []),
        ("", "User", []),
        ("start ", "Door", ["after"]),
        ("start ", "User", ["after", "open"]),
    ],
)
def test_whom_a_run_belongs_to(call, victim, expected):
    stage = Stage(DOOR)
    stage.add("door.graph", "Door")
    text = (
        f'use "door.graph" as Door\non start {{ {call}find("Door").get(Door).open(); '
        f'log("after") }}'
    )
    stage.add(text, "User")
    lines = stage.tick()
    if victim:
        stage.scene.find(victim).destroy()
    assert lines + stage.tick(5) == expected
    assert stage.errors == []


def test_a_wait_in_enabled_counts_from_the_enabling():
    stage = Stage()
    thing = stage.scene.create_object("Thing", active=False)
    stage.graph("on enabled { wait(0.5); log(time.now) }").attach(thing)
    stage.tick(8)
    thing.active = True
    assert stage.tick(8) == ["1.5"]


def test_becoming_inactive_cancels_enabled_and_pauses_the_rest():
    stage = Stage()
    instance = stage.add(
        'on enabled { wait(0.5); log("enabled {time.now}") }\n'
        'on start { wait(0.375); log("start {time.now}") }'
    )
    stage.tick(2)
    instance.component.enabled = False
    assert stage.tick(8) == []
    instance.component.enabled = True
    assert stage.tick(8) == ["start 1.5", "enabled 1.75"]


def test_a_pause_stops_waits_and_updates_unless_the_object_runs_when_paused():
    stage = Stage()
    stage.add('on start { wait(0.25); log("game") }\non update { log("u") }')
    stage.add('on start { wait(0.25); log("menu") }').game_object.run_when_paused = True
    stage.tick()
    stage.scene.paused = True
    assert stage.tick(4) == ["menu"]
    stage.scene.paused = False
    assert stage.tick(2) == ["u", "game", "u"]


@pytest.mark.parametrize(
    "text",
    [
        (
            "state A { on enter { wait(0); n += 1; goto B } }\n"
            "state B { on enter { wait(0); n += 1; goto A } }"
        ),
        "event e\non e { wait(0); n += 1; emit e }\non start { emit e }",
        "func f() { wait(0); n += 1; start f() }\non start { start f() }",
        (
            "func f() { g() }\nfunc g() { wait(0); n += 1; h() }\nfunc h() { start f() }\n"
            "on start { f() }"
        ),
        "func f() { fork { branch { wait(0); n += 1; start f() } } }\non start { f() }",
    ],
)
def test_a_chain_of_runs_that_wait_gets_no_deeper(text):
    stage = Stage()
    instance = stage.add(f"var n = 0\n{text}")
    stage.tick(451)
    assert stage.errors == []
    assert instance.n == 450


def test_memory_is_for_each_node_and_instance():
    stage = Stage()
    graph = stage.graph(
        'on update { once() { first { log("a") } }; once() { first { log("b") } }\n'
        'cooldown(0.25) { ready { log("r") } busy { log("-") } } }'
    )
    graph.attach(stage.scene.create_object("One"))
    assert stage.tick() == ["a", "b", "r"]
    graph.attach(stage.scene.create_object("Two"))
    assert stage.tick() == ["-", "a", "b", "r"]
    assert stage.tick() == ["r", "-"]


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize(
    ("older", "newer", "shown", "expected"),
    [
        ("x", "x", "x", ["2.0", "1.0", "0.0", "older 0.0"]),
        ("shared", "shared", "shared", ["2.0", "1.0", "0.0", "older 0.0"]),
        ("local", "local", "local", ["2.0", "1.0", "0.0", "older 0.0"]),
        ("items[1]", "same[-1]", "items[1]", ["2.0", "1.0", "0.0", "older 0.0"]),
        ('named["a"]', 'named["a"]', 'named["a"]', ["2.0", "1.0", "0.0", "older 0.0"]),
        ("items[0]", "items[1]", "items[0]", ["2.0", "4.0", "6.0", "older 8.0"]),
        (
            "self.rotation",
            "self.world_rotation",
            "self.rotation",
            ["2.0", "1.0", "0.0", "older 0.0"],
        ),
        ("body.mass", "self.get(Body).mass", "body.mass > 3", ["false"] * 3 + ["older false"]),
        (
            "audio.volume",
            "audio.volume",
            "audio.volume < 0.9",
            ["false", "true", "true", "older true"],
        ),
    ],
)
def test_a_newer_tween_takes_over_and_the_older_run_goes_on_at_its_time(
    older, newer, shown, expected, tier
):
    first, second = (1 if "volume" in older else 8), (0.5 if "mass" in older else 0)
    stage = Stage(tier=tier)
    stage.add(
        'global shared = 0.0\nvar x = 0.0\nvar items = [0.0, 0.0]\nvar named = {"a": 0.0}\n'
        "on start { let local = 0.0; let same = items; let body = self.add(Body)\nfork {\n"
        f'branch {{ tween({older}, {first}, 0.5); log("older " + string({shown})) }}\n'
        f"branch {{ wait_frames(1); tween({newer}, {second}, 0.25) }}\n"
        f"branch {{ for n in range(0, 3) {{ wait_frames(1); log({shown}) }} }} }} }}"
    )
    assert (stage.tick(5), stage.errors) == (expected, [])


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_tween_of_one_part_takes_over_only_that_part(tier):
    stage = Stage(tier=tier)
    thing = stage.add(
        "on start { tween(self.position, vec2(8, 8), 0.5) }\n"
        "on start { wait_frames(1); tween(self.position.x, 0, 0) }"
    ).game_object
    stage.tick(5)
    assert thing.position == (0, 8)


@pytest.mark.parametrize("tier", ["python", "native"])
def test_waits_of_every_length_end_on_time_and_in_the_order_they_began(tier):
    stage = Stage(tier=tier)
    graph = stage.graph(
        "prop n = 0\nprop frames = 0\n"
        "on start { wait_frames(n % 3); if n % 2 == 0 { wait_frames(frames) } "
        'else { wait(frames / 8) }; log("{time.frame} {n}") }'
    )
    lengths = [(n * 37) % 90 + 1 if n % 5 else 600 - n % 2 for n in range(60)]
    for n, frames in enumerate(lengths):
        graph.attach(stage.scene.create_object(), n=n, frames=frames)
    began = [1 + max(1, n % 3) for n in range(60)]
    expected = sorted((began[n] + lengths[n], began[n], n) for n in range(60))
    assert stage.tick(610) == [f"{frame} {n}" for frame, _, n in expected]

import pytest

from support.graphs import Stage, run

EVENTS = {"events.graph": "event hurt(amount: int = 1)\nglobal score: int = 5"}
LISTENER = 'on hurt(amount) { log("{self.name} {amount}") }'


def test_events_reach_active_components_at_once_in_creation_order():
    stage = Stage(EVENTS)
    one, other = stage.graph(LISTENER), stage.graph(LISTENER)
    stage.add('on start { emit hurt(3); log("sent"); emit hurt to find("B") }')
    for name, graph in zip("ABCD", (one, other, one, other), strict=True):
        graph.attach(stage.scene.create_object(name, active=name != "D"))
    assert stage.tick() == ["A 3", "B 3", "C 3", "sent", "B 1"]


def test_a_handler_runs_to_its_first_wait_and_its_error_spares_the_emitter():
    stage = Stage(EVENTS)
    stage.add('on hurt(n) { log(1 // n); log("no") }\non hurt { log(1); wait(0); log(3) }')
    stage.add("on start { emit hurt(0); log(2) }")
    assert stage.tick(2) == ["1", "2", "3"]
    assert len(stage.errors) == 1


def test_a_destroyed_object_finishes_its_run_and_gets_nothing_more():
    stage = Stage(EVENTS)
    stage.add(
        'on update { self.destroy(); create_object("Boom"); emit hurt(2); log("done") }\n'
        f'on update {{ log("second root") }}\non late_update {{ log("late") }}\n{LISTENER}'
    )
    stage.add(LISTENER, "Other")
    assert stage.tick(2) == ["Other 2", "done"]
    assert stage.scene.find("Boom") is not None


def test_an_earlier_handler_can_silence_a_later_one():
    stage = Stage(EVENTS)
    stage.add('on hurt { find("B").active = false }\non start { emit hurt }')
    stage.add(LISTENER, "B")
    assert stage.tick() == []


def test_globals_are_shared_and_can_be_reset():
    stage = Stage(EVENTS)
    stage.add("on start { score += 1 }")
    stage.add("global score: int = 5\non start { log(score); reset_globals(); log(score) }")
    assert stage.tick() == ["6", "5"]


def test_two_scenes_share_no_global():
    first, second = Stage(EVENTS), Stage(EVENTS)
    graph = first.graph("on update { score += 1; log(score) }")
    for stage in (first, second):
        graph.attach(stage.scene.create_object("Thing"))
    assert (first.tick(2), second.tick()) == (["6", "7"], ["6"])


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'on awake { log("awake") }\non start { log("start") }\n'
            'state A { on enter { log("enter") } on update { log("A") } }\n'
            'on update { log("top") }',
            ["awake enter start top A"],
        ),
        (
            'state A { on update { goto B; log("no") } on exit { log("exit") } }\n'
            'state B { on enter { log("enter") } on update { log(current_state) }\n'
            'on late_update { log("late") } }',
            ["exit enter late", "B late"],
        ),
        (
            'on update { if time.frame == 2 { goto B } }\nstate A { on update { log("A") } }\n'
            'state B { on update { log("B") } }',
            ["A", "", "B"],
        ),
        (
            'on start { wait(0.25); log("top") }\n'
            'state A { on enter { wait(0.25); log("no") } on update { goto B } }\nstate B { }',
            ["", "", "top", ""],
        ),
        (
            'func leave() { goto B }\non start { leave(); log("no") }\non start { log("yes") }\n'
            'state A { }\nstate B { on enter { log("B") } }',
            ["B yes"],
        ),
        (
            'state A { on enter { log("in") } on exit { log("out") } on update { goto A } }',
            ["in out in", "out in"],
        ),
        (
            "state A { on update { goto B } on exit { goto C } }\n"
            'state B { on enter { log("B") } }\nstate C { on enter { log("C") } }',
            ["C", ""],
        ),
        (
            'event e\non start { emit e; emit e }\nstate A { on e { log("A"); goto B } }\n'
            'state B { on e { log("B") } }',
            ["A B"],
        ),
        (
            "var n = 0\nstate A { on enter { n += 1; if n < 3 { goto A } } on enter { log(n) } }",
            ["3"],
        ),
        (
            'var state = B\non update { log("{state} {current_state}") }\nstate A { }\n'
            "state B { }\n"
            'state C { }\non late_update { state = C; log(current_state == "A") }',
            ["B A true", "C A true"],
        ),
        (
            'func f() { wait(0); log("no") }\nstate A { on enter { start f(); '
            "goto B } }\nstate B { }",
            ["", "", ""],
        ),
    ],
)
def test_states(text, expected, tier):
    stage = Stage(tier=tier)
    stage.add(text)
    assert [" ".join(stage.tick()) for _ in expected] == expected
    assert stage.errors == []


def test_roots_run_in_the_order_of_the_lifecycle_and_then_of_the_file():
    names = ["late_update", "update", "fixed_update", "start", "enabled", "awake"]
    text = "\n".join(f'on {name} {{ log("{name}{n}") }}' for n in (1, 2) for name in names)
    assert run(text) == [f"{name}{n}" for name in reversed(names) for n in (1, 2)]

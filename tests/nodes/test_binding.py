import pytest

from support.graphs import Stage
from support.live_games import live_game
from wireplay import Component, ExecuteInEditor, GameObject, Hook, Script, Vec2

COUNTER = """
prop step = 1
prop friend: object
prop path = [vec2(0, 0)]
var n = step * 10
on start { log("start {n}") }
on update { n += step }
func add(amount: int, times: int = 1) -> int { n += amount * times; return n }
"""


class Bell(Component):
    on_rung = Hook("When it is rung.", loudness=float, by=GameObject)

    def on_update(self, dt):
        self.scene.rung = True

    def ring(self, loudness):
        self.fire("on_rung", loudness, self.game_object)


def thing(stage, kind=Script, **fields):
    return stage.scene.create_object("Thing").add_component(kind, **fields)


def test_props_apply_before_vars_and_python_reads_and_writes_both():
    stage = Stage()
    instance = stage.add(COUNTER, step=2)
    assert stage.tick() == ["start 20"]
    instance.n += 1
    assert (instance.n, instance.add(2, times=3), instance.path) == (23, 29, [Vec2(0, 0)])


@pytest.mark.parametrize(
    ("props", "message"),
    [({"stp": 1}, "did you mean `step`"), ({"n": 1}, "`var`"), ({"step": 1.5}, "expected int")],
)
def test_a_bad_prop_is_refused_and_changes_nothing(props, message):
    stage = Stage()
    with pytest.raises(TypeError, match=message):
        stage.add(COUNTER, **props)
    assert stage.scene.find("Thing").get_component(Script) is None


def test_one_root_on_one_hook_and_one_instance_for_all_of_a_components_hooks():
    stage = Stage()
    graph, script = stage.graph(COUNTER + "on late_update { log(n) }"), thing(stage)
    script.on_component_update = graph["update"]
    assert script in stage.scene.update_set
    assert stage.tick() == []
    script.on_component_late_update = graph["late_update"]
    assert stage.tick() == ["12"]
    script.on_component_update = None
    assert script not in stage.scene.update_set
    assert stage.tick() == ["12"]


def test_a_root_or_a_func_fits_another_hook():
    stage = Stage()
    graph = stage.graph('on start { log("s") }\nfunc say(word: string) { log(word); wait(0.2) }')
    thing(stage, on_component_update=graph["start"])
    thing(stage, on_component_update=graph.action("say", word="hi"))
    assert stage.tick(3) == ["s", "hi", "s", "s", "hi"]


def test_a_func_that_runs_each_frame_follows_its_reloaded_parameters(tmp_path):
    hook = 'on_component_update = graph("say.graph:say", word = "b")'
    say = "func say({}) {{ self.name = {} }}"
    files = {"main.scene": f"object Thing {{ Script {{ {hook} }} }}"}
    game = live_game(tmp_path, files | {"say.graph": say.format("word: string", "word")})
    thing = game.scene.find("Thing")
    game.step(2)
    assert thing.name == "b"
    assert not game.save(
        {"say.graph": say.format('end: string = "!", word: string = ""', "word + end")}
    )
    game.step(2)
    assert thing.name == "b!"


def test_a_func_that_runs_each_frame_gets_its_list_and_its_object_afresh():
    stage = Stage()
    graph = stage.graph(
        'func f(items: list[int], it: object) { items.append(0); log("{items} {it}") }'
    )
    friend, items = stage.scene.create_object("Friend"), [1]
    thing(stage, on_component_update=graph.action("f", items=items, it=friend))
    assert stage.tick(2) == ["[1, 0] Friend"] * 2
    items[0] = 2
    friend.destroy()
    assert stage.tick() == ["[2, 0] none"]


def test_rebinding_cancels_the_hooks_waits():
    stage = Stage()
    old = stage.graph('on update { wait(0.25); log("old") }\non start { wait(0.25); log("start") }')
    instance = old.attach(thing(stage))
    stage.tick()
    instance.component.on_component_update = stage.graph('on update { log("new") }')["update"]
    assert stage.tick(2) == ["new", "start", "new"]
    instance.component.on_component_update = old["update"]
    assert stage.tick(3) == ["old"]


def test_refusals():
    stage = Stage()
    graph, script = stage.graph("on update { wait(1) }"), thing(stage, on_component_update=print)
    with pytest.raises(ValueError, match="occupied"):
        graph.attach(script)
    with pytest.raises(ValueError, match="waits"):
        script.on_component_destroy = graph["update"]
    with pytest.raises(KeyError, match="did you mean `update`"):
        graph["updat"]


def test_the_method_runs_before_the_graph_and_component_is_the_bound_one():
    stage = Stage(things=[Bell])
    bell = thing(stage, Bell)
    stage.graph("on update { log(component == self.get(Bell)) }").attach(bell)
    assert (stage.tick(), stage.scene.rung) == (["true"], True)


def test_a_components_own_hooks():
    stage = Stage(things=[Bell])
    graph, one = (
        stage.graph('on rung(loudness, by) { log("{by.name} {loudness}") }'),
        thing(stage, Bell),
    )
    other, lone = one.game_object.add_component(Bell), thing(stage, Bell)
    instance = graph.attach(one.game_object)
    lone.on_rung = graph["rung"]
    for loudness, bell in enumerate((one, other, lone)):
        bell.ring(loudness)
    instance.component.enabled = False
    one.ring(9)
    assert stage.tick() == ["Thing 0.0", "Thing 1.0", "Thing 2.0"]


def test_a_clone_keeps_props_starts_its_vars_again_and_points_into_itself():
    stage = Stage()
    parent = stage.scene.create_object("Parent")
    child = stage.scene.create_object("Child", parent)
    text = (
        COUNTER
        + 'on enabled { path.append(vec2(1, 1)); log("{path.length} {friend.parent == self}") }'
    )
    original = stage.graph(text).attach(parent, step=3, friend=child)
    assert stage.tick(2) == ["2 true", "start 30"]
    parent.clone()
    assert stage.tick() == ["3 true", "start 30"]
    assert (len(original.path), original.n) == (2, 39)


def test_a_snapshot_brings_back_vars_states_and_memory():
    stage = Stage()
    instance = stage.add(
        "var items = [1]\nvar n = 0\non refresh { log(n) }\n"
        'on update { if time.frame > 1 { once() { first { log("first") } } } }\n'
        "state A { on update { n += 1; items.append(n); if n == 2 { goto B } } }\nstate B { }"
    )
    stage.tick()
    saved = stage.scene.snapshot()
    for _ in range(2):
        assert stage.tick(3) == ["first"]
        assert (instance.current_state, instance.items) == ("B", [1, 1, 2])
        stage.scene.apply_snapshot(saved)
        assert (instance.current_state, instance.items, stage.tick(0)) == ("A", [1, 1], ["1"])


def test_a_thousand_copies_share_one_compiled_graph():
    stage = Stage()
    original = stage.add(COUNTER).game_object
    for _ in range(1000):
        original.clone()
    assert len(stage.tick()) == 1001
    assert len(stage.runtime.by_table) == len(stage.runtime.tiers.linked) == 1


class Tool(ExecuteInEditor, Component):
    pass


@pytest.mark.parametrize(
    ("mode", "kind", "expected"),
    [
        ("game", Script, "awake start heard update pre_render"),
        ("server", Script, "awake start heard update"),
        ("editor", Script, ""),
        ("editor", Tool, "awake pre_render"),
        ("prefab", Tool, ""),
    ],
)
def test_modes(mode, kind, expected):
    stage = Stage(mode=mode)
    roots = "".join(
        f'on {it} {{ log("{it}") }}\n' for it in ("awake", "start", "update", "pre_render")
    )
    graph = stage.graph(roots + 'event e\non e { log("heard") }\non start { emit e }')
    with stage.scene.batch():
        graph.attach(thing(stage, kind))
    assert " ".join(stage.tick()) == expected


def test_a_strict_scene_raises_the_located_error():
    stage = Stage(strict=True)
    stage.add("var z = 0\non update { z = 1 // z }")
    with pytest.raises(Exception, match=r"test.graph:2:\d+: error: division by zero"):
        stage.tick()


def test_names_of_an_instances_own_attributes_are_free_for_vars():
    stage = Stage({"odd.graph": "var is_valid = false\nvar game_object = 1\nvar component = 2"})
    instance = stage.add("odd.graph")
    stage.add('use "odd.graph"\non start { log([find("Thing").get(odd)]) }')
    assert "none" not in stage.tick()[0]
    assert instance.component == 2


def test_the_instance_of_a_clone_or_of_a_single_hook_can_be_found():
    stage = Stage()
    graph, other = stage.graph(COUNTER), stage.graph("var n = 0")
    first = graph.attach(stage.scene.create_object(), step=3)
    assert graph.instance_on(first.game_object) is graph.instance_on(first.component) is first
    assert graph.instance_on(first.game_object.clone()).n == 30
    assert other.instance_on(first.game_object) is None

    script = stage.scene.create_object().add_component(Script)
    assert graph.instance_on(script) is None
    script.on_component_update = graph["update"]
    graph.instance_on(script).step = 5
    stage.tick()
    assert graph.instance_on(script).n == 15


def test_a_graph_lists_its_roots_and_funcs():
    assert sorted(Stage().graph(COUNTER)) == ["add", "start", "update"]


def test_a_record_shows_its_fields_in_python():
    holder = Stage().add("enum Size { Big }\nrecord Loot { size: Size }\nvar loot = Loot(Size.Big)")
    assert repr(holder.loot) == "Loot(size='Big')"

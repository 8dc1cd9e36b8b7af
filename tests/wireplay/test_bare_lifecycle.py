"""Each kind of prefab that machine code spawns."""

import gc
import time

import pytest

from support.projects import write_project
from support.shots import EVERY_ROOT, SCRIPT, files, on_both_tiers, started
from wireplay import GameObject
from wireplay_nodes.running.profiling import Profile

NEED_NO_PYTHON = {
    "a parent": files(
        ", parent = self", "on update { log(self.world_position.x + length(self.parent.children)) }"
    ),
    "a bare parent": files(
        graph="""prop depth = 0
        on start {
            if depth < 2 { spawn("shot.prefab", parent = self, props = {depth: depth + 1}) }
        }
        on destroy { log(depth) }"""
    ),
    "lifecycle roots": files(graph=EVERY_ROOT, body=f"Sprite {{}}\n{SCRIPT}\n{SCRIPT}"),
    "a wait in on enabled": files(graph="on enabled { while true { wait_frames(1); log(1) } }"),
    "lists and maps in its file": files(
        graph="""prop hops: list[list[int]] = []
        prop names: map[string, vec2] = {}
        on start { hops[0].append(3); log(length(hops[0]) + names["a"].y) }""",
        body='Script { graph = "shot.graph"; hops = [[1, 2]]; names = {"a": vec2(1, 2)} }',
    ),
    "lists from the node": files(
        ", props = {hops: [i, 2], pals: [self]}",
        """prop hops: list[float] = []
        prop pals: list[object] = []
        on start { log(hops[0] + pals[0].position.x) }""",
    ),
    "refs": files(
        graph="""prop tip: object
        prop look: Sprite
        on start { log(tip.position.x + look.frame) }""",
        body="""Script { graph = "shot.graph"; tip = ref("./Tip"); look = ref("./Tip") }
        object Tip { position = vec2(4, 0); Sprite { frame = 2 } }""",
    ),
    "what is switched off": files(
        graph=EVERY_ROOT,
        body=f"""{SCRIPT}
        Script {{ graph = "shot.graph"; enabled = false }}
        object Flash {{ active = false; tags = ["lit"]; {SCRIPT} }}""",
    ),
    "switches": files(body=f"persistent = true\nrun_when_paused = true\n{SCRIPT}"),
    "find": files(
        graph='on update { log(self.find("Arm/../Arm/Hand").position.x) }',
        body=f"{SCRIPT}\nobject Leg {{}}\nobject Arm {{ object Hand {{ position = vec2(2, 0) }} }}",
    ),
    "a grandchild's place in the world": files(
        ", parent = self",
        """on update {
            self.find("Tip").look_at(self.world_scale)
            self.find("Tip").move_toward(self.find("Tip").forward, 1)
        }""",
        f"{SCRIPT}\nobject Tip {{}}",
    ),
    "a root on a hook": files(
        body=f'{SCRIPT}\nSprite {{ on_component_update = graph("spin.graph", turn = 2) }}'
    ),
    "particles": files(
        body="Particles { start_burst = 4; lifetime = 0.05; destroy_when_done = true }"
    ),
}


@pytest.mark.parametrize("case", NEED_NO_PYTHON)
def test_it_needs_no_python_object_and_no_call(tmp_path, case):
    on_both_tiers(tmp_path, NEED_NO_PYTHON[case])
    game, _ = started(tmp_path, "native")
    game.step(20)
    profile = Profile(game.scene)
    game.step(10)
    profile.close()
    objects = [it for it in gc.get_objects() if type(it) is GameObject and it.scene is game.scene]
    assert [it.name for it in objects if it.is_valid] == ["Gun"]
    assert {call.name for call in profile.host_calls} <= {"log", "the engine's add_handles"}
    assert len(game.scene.objects) > 3


def test_a_callback_in_a_fixed_step_is_not_blended(tmp_path):
    graph = "on awake { self.position.x += 5 }"
    lines = on_both_tiers(tmp_path, files(graph=graph, root="fixed_update"))
    assert {it for it in lines if it.startswith("Shot ")} == {"Shot Vec2(x=5.0, y=0.0)"}


def test_starts_come_in_the_order_of_enabling(tmp_path):
    graph = """prop is_inner = false
    on enabled { if not is_inner { spawn("shot.prefab", props = {is_inner: true}) } }
    on start { log(is_inner) }"""
    lines = on_both_tiers(tmp_path, files(graph=graph, body=f"{SCRIPT}\n{SCRIPT}"))
    assert lines[36:42] == ["false", "true", "true"] * 2


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ('on awake { if time.frame > 2 { spawn("shot.prefab") } }', "32 deep"),
        pytest.param(
            'on destroy { if time.frame == 5 { let it = spawn("shot.prefab"); destroy(it) } }',
            "endless waves",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_what_would_never_end_is_stopped_at_the_same_point(tmp_path, graph, message):
    assert any(message in it for it in on_both_tiers(tmp_path, files(graph=graph)))


def test_particles_work_although_the_first_were_spawned_inactive(tmp_path):
    game_files = dict(NEED_NO_PYTHON["particles"])
    game_files["main.scene"] += "\nobject Box { active = false }"
    game_files["gun.graph"] = """on update {
        spawn("shot.prefab", parent = find("Box") if time.frame < 3 else self)
    }"""
    assert sum(it.startswith("Shot ") for it in on_both_tiers(tmp_path, game_files)) < 8


def test_a_long_chain_of_parents(tmp_path):
    game_files = files(graph="on destroy { log(self.position.x) }", life="")
    game_files["gun.graph"] = """on start {
        let last = spawn("shot.prefab", vec2(), parent = self)
        let first = last
        for i in range(100) { last = spawn("shot.prefab", vec2(i, 0), parent = last) }
        wait_frames(2)
        first.destroy()
    }"""
    assert on_both_tiers(tmp_path, game_files)[1:101] == [f"{it}.0" for it in range(100)]


def test_on_the_usual_tier_only_a_prefab_that_is_spawned_often_is_compiled(tmp_path):
    game, _ = started(write_project(tmp_path, files()), "auto")
    tiers, deadline = game._runtime.tiers, time.monotonic() + 120
    while tiers.is_all_in_python and time.monotonic() < deadline:
        game.scene.paused = True
        game.scene.tick(0)
        time.sleep(0.01)
    game.scene.paused = False
    game.step(30)
    assert game.scene._bare is None
    game.step(10)
    assert game.scene._bare is not None


@pytest.mark.parametrize(
    ("game_files", "line"),
    [
        (files(), "native  shot.graph: spawn of Shot"),
        (files(body="Collider {}"), "Python spawns shot.prefab: its Collider lives in Python"),
        (files(body='Text { text = "Hi" }'), "the `text` of its Text lives in Python"),
        (files(graph="on render { }"), "it has `on render`"),
        (files(', props = {image: "a.png"}', body="Sprite {}"), "the `image` that `spawn` gives"),
    ],
)
def test_the_profile_says_who_spawns_a_prefab(tmp_path, game_files, line):
    game, _ = started(write_project(tmp_path, game_files), "native")
    profile = Profile(game.scene)
    game.step(3)
    assert line in str(profile)


@pytest.mark.parametrize("depth", [3, 64, 65])
def test_places_in_the_world_agree_at_any_depth(tmp_path, depth):
    graph = """on start {
        log("{self.world_position} {self.world_rotation} {self.world_scale}")
        self.world_position = vec2(random(-9, 9), random(-9, 9))
        self.world_rotation = random(0, 360)
        self.world_scale = vec2(pick([-1.5, 0.5, 2]), pick([-1, 1.25]))
    }"""
    game_files = files(graph=graph, life="")
    game_files["gun.graph"] = f"""on start {{
        let last = self
        for i in range({depth}) {{ last = spawn("shot.prefab", vec2(i, 1), 7 * i, last) }}
    }}"""
    assert len(set(on_both_tiers(tmp_path, game_files)[:depth])) == depth


def test_places_under_an_infinite_rotation_agree(tmp_path):
    game_files = files(body='tags = ["shot"]\nobject Tip {}')
    game_files["gun.graph"] = """on update {
        self.rotation = 1e308 * 10 * time.frame
        let it = spawn("shot.prefab", vec2(1, 0), parent = self)
        log(nearest_with_tag("shot", vec2()))
        log(it.find("Tip").world_scale)
    }"""
    assert on_both_tiers(tmp_path, game_files)[:24] == ["Shot", "(1.0, 1.0)"] * 12

"""Each place where Python has to take bare objects over from machine code."""

import pytest

from support.continuing import state_of
from support.projects import write_project
from support.shots import EVERY_ROOT, SCRIPT, TWO_AND_A_CHILD, files, on_both_tiers, started
from wireplay import GameError, SavedGames, load_game
from wireplay_engine.files.assets import Assets

NODES = """
from collections.abc import Iterator
from wireplay import GameObject, Scene, Script, Sprite, node

@node
def erase(it: GameObject) -> None:
    it.destroy_immediate()

@node
def rename_at_start(it: GameObject) -> None:
    it.get_component(Sprite).on_component_start = lambda: setattr(it, "name", "Started")

@node(pure=True)
def peek(it: GameObject) -> int:
    return it.get_components(Script)[1]._attachments[0].second

@node
def linger(scene: Scene) -> Iterator[float]:
    try:
        yield 100.0
    finally:
        scene.create_object("Puff").destroy()
"""
PYTHON = {"game.toml": 'modules = ["own.py"]', "own.py": NODES}
WITH_ANOTHER = f'{SCRIPT}\nScript {{ graph = "other.graph" }}'


def strictly(folder, tier):
    game, lines = started(folder, tier, is_strict=True)
    for _ in range(10):
        try:
            game.scene.tick(1 / 60)
        except GameError as error:
            lines.append(str(error))
    return lines + state_of(game)


@pytest.mark.slow
@pytest.mark.parametrize("root", ["validate", "awake", "enabled", "disabled", "destroy"])
@pytest.mark.parametrize(
    "action", ["log(self.name)", "self.parent.active = false; self.parent.active = true"]
)
def test_python_takes_over_in_the_middle_of_a_callback(tmp_path, root, action):
    graph = f"{EVERY_ROOT}\non {root} {{ if self.parent != none and chance(0.4) {{ {action} }} }}"
    on_both_tiers(tmp_path, files(graph=graph, body=TWO_AND_A_CHILD))


def test_what_a_callback_queues_waits_for_the_end_of_its_spawn(tmp_path):
    game_files = files(graph='on awake { find("Lamp").active = time.frame % 2 == 0; log("awake") }')
    game_files["lamp.graph"] = 'on enabled { log("lit") }\non disabled { log("out") }'
    game_files["main.scene"] += '\nobject Lamp { Script { graph = "lamp.graph" } }'
    lines = on_both_tiers(tmp_path, game_files)
    assert lines[lines.index("out", 8) - 1] == "awake"


@pytest.mark.slow
@pytest.mark.parametrize("root", ["awake", "enabled", "disabled", "destroy"])
def test_after_a_strict_scenes_error_the_rest_is_still_owed(tmp_path, root):
    fault = f"on {root} {{ calls += time.frame // 6; log(1 // (calls - 2)) }}"
    graph = f"global calls = 0\n{EVERY_ROOT}\n{fault}"
    lines = on_both_tiers(tmp_path, files(graph=graph, body=TWO_AND_A_CHILD), strictly)
    assert sum("by zero" in it for it in lines) == 1


def test_switches_count_in_a_pause_and_a_change_of_scene(tmp_path):
    def play(folder, tier):
        game, lines = started(folder, tier)
        game.step(3)
        game.scene.paused = True
        game.step(2)
        game.scene.paused = False
        game.step(2)
        game.scene.services[Assets].change_scene("empty.scene")
        game.step(2)
        return lines + [f"{it.name} {it.position.x}" for it in game.scene.objects] + state_of(game)

    inner = f"object Inner {{ persistent = true; run_when_paused = true; {SCRIPT} }}"
    game_files = files(", parent = self", "on update { self.position.x += 1 }", inner, life="")
    assert sum(it.startswith("Inner ") for it in on_both_tiers(tmp_path, game_files, play)) == 18


def test_after_a_strict_scenes_error_first_values_are_still_owed(tmp_path):
    game_files = files(graph="var first = 1 // (time.frame - 4)", body=WITH_ANOTHER)
    game_files["other.graph"] = "var frames = [time.frame]\non start { log(frames) }"
    assert "[4]" in on_both_tiers(tmp_path, game_files, strictly)


def test_python_may_ask_for_a_first_value_that_is_not_due_yet(tmp_path):
    game_files = files(graph="var first = peek(self)\non start { log(first) }", body=WITH_ANOTHER)
    game_files["other.graph"] = "var second = time.frame + 100"
    assert on_both_tiers(tmp_path, game_files | PYTHON)[3:6] == ["102"] * 3


def test_a_bare_child_goes_with_its_parent_although_an_ordinary_object_goes_too(tmp_path):
    game_files = files(graph='on destroy { log("gone") }', life="")
    game_files["holder.prefab"] = "object Holder { Sprite {} }"
    game_files["gun.graph"] = """on update {
        let holder = spawn("holder.prefab")
        spawn("shot.prefab", parent = holder)
        holder.destroy()
        let plain = create_object("Plain")
        plain.destroy()
    }"""
    assert on_both_tiers(tmp_path, game_files).count("gone") == 12


def test_a_part_starts_although_its_root_is_gone_by_then(tmp_path):
    game_files = files(graph='on start { log("start") }', body=f"object Part {{ {SCRIPT} }}")
    game_files["gun.graph"] = """on update {
        let it = spawn("shot.prefab")
        it.find("Part").parent = none
        it.destroy()
    }"""
    assert on_both_tiers(tmp_path, game_files).count("start") == 11


def test_a_root_that_is_on_no_hook_does_not_run(tmp_path):
    hooks = [f'on_component_{it} = "shot.graph"' for it in ("update", "late_update")]
    graph = 'on start { log("start") }\non update { log("update") }\non late_update { }'
    game_files = files(graph=graph, body=f"Sprite {{ {'; '.join(hooks)} }}")
    game_files["gun.graph"] = (
        'on start { for i in range(4) { wait_frames(1); spawn("shot.prefab") } }'
    )
    lines = on_both_tiers(tmp_path, game_files)
    assert "update" in lines and "start" not in lines


def test_a_component_with_no_graph_starts_like_any_other(tmp_path):
    game_files = files(body="Sprite {}") | PYTHON
    game_files["gun.graph"] = 'on update { let it = spawn("shot.prefab"); rename_at_start(it) }'
    assert sum(it.startswith("Started ") for it in on_both_tiers(tmp_path, game_files)) == 11


def test_a_loaded_game_keeps_the_order_of_its_roots(tmp_path):
    def play(folder, tier):
        game, _ = started(folder, tier)
        game.step(3)
        game.find("Kid").parent = None
        game.scene.services[SavedGames].save("slot")
        game.scene.services[SavedGames].load("slot")
        game.step(4)
        return [it.name for it in game.scene.objects if it.name != "Shot"]

    game_files = files()
    game_files["main.scene"] += "\nobject Box { object Kid {} }\nobject Last {}"
    assert on_both_tiers(tmp_path, game_files, play) == ["Gun", "Box", "Last", "Kid"]


@pytest.mark.parametrize("root", ["start", "enabled"])
def test_a_generator_may_do_anything_as_it_is_closed(tmp_path, root):
    graph = f'on {root} {{ linger() }}\non destroy {{ log("gone") }}'
    assert "gone" in on_both_tiers(tmp_path, files(graph=graph, body=TWO_AND_A_CHILD) | PYTHON)


def test_so_may_that_of_a_run_that_waits_in_a_bare_objects_func(tmp_path):
    game_files = files(graph='func rest() { linger() }\non destroy { log("gone") }') | PYTHON
    game_files["gun.graph"] = """use "shot.graph"
    on update { start visit() }
    func visit() {
        let it = spawn("shot.prefab")
        it.get(shot).rest()
    }"""
    assert "gone" in on_both_tiers(tmp_path, game_files)


@pytest.mark.parametrize("question", ['self.find("Arm")', "self.children"])
def test_an_object_that_python_has_deleted_has_nothing_under_it(tmp_path, question):
    game_files = files() | PYTHON | {"gun.graph": f"on start {{ erase(self); log({question}) }}"}
    assert "gun.graph:1" in on_both_tiers(tmp_path, game_files)[0]


def test_particles_leave_other_objects_bare(tmp_path):
    game_files = files(body=f"persistent = true\n{SCRIPT}", life="")
    game_files["main.scene"] += "\nobject Smoke { Particles { rate = 100 } }"
    scene = load_game(write_project(tmp_path, game_files), tier="native")
    for _ in range(5):
        scene.tick(1 / 60)
    assert [str(it) for it in scene.tables["objects"].owners if it] == ["Gun", "Smoke", "Shot"]

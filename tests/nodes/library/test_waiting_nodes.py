"""What must hold for every node that waits."""

import gc
import weakref

import pytest

from support.graphs import Stage, library_of
from support.projects import write_project
from wireplay.testing import Game
from wireplay_graphs.registry import Effect
from wireplay_nodes import catalog

# Each takes half a second, at 8 frames a second.
WAITS = [
    "wait(0.5)",
    "wait(0.5, real = true)",
    "wait_frames(4)",
    "let due = time.now + 0.5; wait_until(time.now >= due)",
    "tween(self.rotation, 9, 0.5)",
    "tween(self.position, vec2(9, 9), 0.5, real = true)",
    'tween(screen.background, color("red"), 0.5)',
    'tween(self.rotation, 9, 0.5, curve("0 0, 0.3 2, 1 1"))',
    'let drawn = curve("0 0, 1 {time.frame}"); tween(self.position, vec2(9, 9), 0.5, drawn)',
    'tween(screen.background, color("red"), 0.5, curve(""))',
]
every_wait = pytest.mark.parametrize("wait", WAITS)


def test_the_list_has_every_node_that_waits():
    unit = library_of().parse(f"on start {{ {'; '.join(WAITS)} }}", "all.graph").unit
    used = {id(getattr(meaning, "target", None)) for meaning in unit.meanings.values()}
    waiting = [node for node in catalog.standard_registry() if node.effect is Effect.WAITS]
    assert [node.path for node in waiting if id(node) not in used] == []


@every_wait
@pytest.mark.parametrize(
    "ending", ["destroy(self)", "component.destroy()", 'load_scene("empty.scene")']
)
def test_nothing_resumes_or_stays_referenced_after_the_end(wait, ending, tmp_path):
    files = {
        "thing.prefab": 'object Thing { Script { graph = "thing.graph" } }',
        "empty.scene": "",
        "thing.graph": f"on start {{ {wait}; log(2) }}\non start {{ wait(0); log(1); {ending} }}",
    }
    game = Game(write_project(tmp_path, files))
    watched = weakref.ref(game.spawn("thing.prefab").components[0])
    game.step(60)
    gc.collect()
    assert (game.log, watched()) == (["1"], None)
    game.close()


@every_wait
def test_a_wait_in_enabled_counts_from_the_enabling(wait):
    stage = Stage()
    thing = stage.scene.create_object(active=False)
    stage.graph(f"on enabled {{ {wait}; log(time.now) }}").attach(thing)
    stage.tick(8)
    thing.active = True
    assert stage.tick(8) == ["1.5"]


@every_wait
def test_a_run_goes_on_after_destroying_its_object(wait, tmp_path):
    files = {
        "main.scene": 'object A { Script { graph = "a.graph" } }\n'
        'object B { Script { graph = "b.graph" } }',
        "dot.prefab": "object Dot {}",
        "a.graph": "event gone()\nvar is_gone = false\non update { if is_gone { log(0) } }\n"
        f'on start {{ {wait}; is_gone = true; destroy(self); spawn("dot.prefab"); emit gone() }}',
        "b.graph": 'on gone { log(find("Dot").name) }',
    }
    game = Game(write_project(tmp_path, files))
    game.step(60)
    assert (game.log, game.scene.find("A")) == (["Dot"], None)
    game.close()


@every_wait
def test_a_wait_in_a_loop_in_a_func_holds_each_turn(wait):
    stage = Stage()
    stage.add(
        f"func f() {{ for i in range(0, 2) {{ {wait}; log(time.now) }} }}\non start {{ f() }}"
    )
    assert stage.tick(12) == ["0.625", "1.125"]

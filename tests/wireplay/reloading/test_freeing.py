"""An old version of a graph lasts as long as a run or a checkpoint needs it, and no longer."""

import gc
import weakref

import pytest

from support.live_games import live_game
from wireplay_nodes.running.runtime import Runtime

FILES = {
    "main.scene": 'object A { Script { graph = "a.graph" } }',
    "lib.graph": "global total = 0\nfunc step() -> int { return 1 }",
}


def graph(n, start=""):
    body = f'total += lib.step() * {n}; self.name = "A"'
    return {"a.graph": f'use "lib.graph"\non start {{ {start} }}\non update {{ {body} }}'}


def watch_code(game):
    compiled = game.project.graph("a.graph").compiled
    parts = [compiled, compiled.program.unit, compiled.whole.module and compiled.whole.module.code]
    references = [weakref.ref(it) for it in parts if it]

    def is_kept():
        game.step(31)
        gc.collect()
        alive = {it() is not None for it in references}
        assert len(alive) == 1
        return alive.pop()

    return is_kept


@pytest.mark.parametrize("tier", ["python", "native"])
def test_old_code_is_freed_when_its_last_run_ends_and_its_numbers_are_used_again(tmp_path, tier):
    game = live_game(tmp_path, FILES | graph(1, 'wait_frames(40); log("old")'), tier)
    game.step()
    is_kept = watch_code(game)
    game.save(graph(2))
    assert is_kept()
    assert not is_kept() and game.log == ["old"]
    runtime, counts = game.scene.services[Runtime], set()
    for n in (1, 2, 1, 2):
        game.save(graph(n))
        before = game.globals.total
        game.step()
        assert game.globals.total == before + n
        counts.add((len(runtime.functions.things), len(runtime.tiers.linked)))
    assert len(counts) == 1


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_checkpoint_keeps_the_code_that_it_has(tmp_path, tier):
    game = live_game(tmp_path, FILES | graph(1, 'wait_frames(9); log("old")'), tier)
    game.step()
    is_kept, point = watch_code(game), game.scene.checkpoint()
    game.save(graph(2))
    assert is_kept()
    game.scene.restore(point)
    game.step(10)
    assert (game.globals.total, game.log) == (11, ["old", "old"])
    game.save(graph(2) | {"lib.graph": FILES["lib.graph"] + "\n"})
    point = game.scene.checkpoint()
    assert not is_kept()

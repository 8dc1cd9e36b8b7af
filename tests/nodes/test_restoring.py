"""A restored scene plays on as the uninterrupted one did."""

import copy
import random

import pytest

from support.graphs import Stage
from support.random_programs.files import Program
from support.random_programs.player import FRAMES, Play, first_difference
from wireplay import GameError, node
from wireplay_engine.scene import records


class Rewound(Play):
    """Before some frames, it plays a few others and then goes back."""

    rewinds = 0

    def _frame(self, frame):
        chance = random.Random(f"{self.scene.seed} {frame}")
        try:
            point = self.scene.checkpoint()
        except GameError as error:
            assert "generator" in str(error)
        else:
            self._require_current_records(point)
            self.rewinds += 1
            dice, lines = copy.copy(self.dice), len(self.history)
            self.dice = chance
            for later in range(chance.randrange(5)):
                super()._frame(frame + later)
            self.scene.restore(point)
            self._take_errors()
            self.dice, self.history[lines:] = dice, []
        super()._frame(frame)

    def _require_current_records(self, point):
        for record in filter(None, point._structure.records):
            assert record == records.record_of(record.game_object)


def rewound_like_the_plain_play(seed, tier):
    plain = Play(Program(seed), seed, "python")
    rewound = Rewound(Program(seed), seed, tier, plain.stage.library)
    assert not (difference := first_difference(plain.history, rewound.history)), difference
    assert rewound.faults == []
    assert 0 < rewound.rewinds <= FRAMES


@pytest.mark.parametrize("seed", range(4))
def test_random_graphs_play_on_as_if_never_rewound(seed):
    rewound_like_the_plain_play(seed, "python")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_random_graphs_in_machine_code_do_too(seed):
    rewound_like_the_plain_play(seed, "native")


TELLER = """
global told: list[string] = []
var mine = told
on start {
    for word in ["a", "b", "c"] {
        wait(0.25)
        mine.append(word)
        log(told)
    }
}
"""


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_wait_fires_again_and_a_shared_list_is_still_shared(tier):
    stage = Stage(tier=tier)
    stage.add(TELLER)
    stage.tick(4)
    point = stage.scene.checkpoint()
    for _ in range(2):
        assert stage.tick(8) == ['["a", "b"]', '["a", "b", "c"]']
        stage.scene.restore(point)


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("had_graphs", [False, True])
def test_a_graph_that_was_first_used_later_gets_its_globals_again(tier, had_graphs):
    stage = Stage(tier=tier)
    if had_graphs:
        stage.add('var junk = ["x"]\non update { junk = ["{time.frame}"] }')
    stage.tick(3)
    point = stage.scene.checkpoint()
    graph = stage.graph(
        f'const WORDS = ["z"]\nvar first = "y"\n{TELLER}on awake {{ log(WORDS[0] + first) }}'
    )
    for _ in range(2):
        graph.attach(stage.scene.create_object())
        assert stage.tick(6) == ["zy", '["a"]', '["a", "b"]']
        stage.scene.restore(point)


def test_a_generator_in_the_middle_of_a_wait_is_named():
    @node("test/dawdle")
    def dawdle():
        yield 10

    stage = Stage(things=[dawdle])
    stage.add("on start { dawdle() }", "Idler")
    stage.tick()
    with pytest.raises(GameError, match=r'generator `.*dawdle` on "Idler"'):
        stage.scene.checkpoint()


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_snapshot_leaves_a_list_shared_with_a_global(tier):
    stage = Stage(tier=tier)
    teller = stage.add(TELLER)
    stage.tick(4)
    snapshot = stage.scene.snapshot()
    assert stage.tick(2) == ['["a", "b"]']
    stage.scene.apply_snapshot(copy.deepcopy(snapshot))
    assert teller.mine == ["a"] and stage.tick(2) == ['["a", "c"]']

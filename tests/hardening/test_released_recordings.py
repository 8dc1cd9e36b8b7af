"""Each release recorded these plays, of the examples as they were then."""

from pathlib import Path

import pytest

from wireplay.testing import Game

RECORDINGS = sorted(Path(__file__).parents[1].glob("fixtures/*-release/*.replay"))
LONG = ("dungeon", "platformer", "survivors", "swarm", "tanks")


@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "recording",
    [pytest.param(it, marks=[pytest.mark.slow] * (it.stem in LONG)) for it in RECORDINGS],
    ids=lambda path: path.stem,
)
def test_its_recording_replays_exactly(recording, tier):
    game = Game(recording.with_suffix(""), tier=tier)
    game.replay(recording, exact=True)
    assert game.scene.time.frame == 2500
    game.close()

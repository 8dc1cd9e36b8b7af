"""What every example must do. Each one's own gameplay tests are in its folder."""

import gc
import sys

import pytest

from support.examples import affordable, every_example
from support.projects import run_wireplay
from wireplay.testing import Game


@every_example
@pytest.mark.parametrize("command", [["check"], ["fmt", "--check"]], ids=["check", "fmt"])
def test_it_is_clean(folder, command):
    done = run_wireplay(*command, folder)
    assert done.returncode == 0 and "warning:" not in done.stderr, done.stderr


@pytest.mark.slow
@every_example
def test_every_tier_gives_the_same_state_after_5000_frames(folder, tmp_path):
    folder, hashes = affordable(folder, tmp_path), {}
    for tier in ("python", "native", "auto"):
        game = Game(folder, seed=5, tier=tier)
        game.play_randomly(5000, seed=11)
        hashes[tier] = game.state_hash()
        game.close()
    assert hashes["python"] == hashes["native"] == hashes["auto"]


@pytest.mark.slow
@every_example
def test_20000_random_frames_cause_no_error_and_leak_nothing(folder, tmp_path):
    """How much is alive depends on the moment, so blocks are counted against live objects."""
    game = Game(affordable(folder, tmp_path), seed=5, tier="native")
    samples = []
    # Random play may reach a new level late, which loads things once. A leak never ends.
    while len(samples) < 10 or (len(samples) < 20 and has_grown(samples)):
        stretch = len(samples)
        game.play_randomly(2000, seed=stretch)
        game.events.clear()
        game.log.clear()
        gc.collect()
        samples.append((sys.getallocatedblocks(), len(game.scene.tables["objects"])))
    assert game.scene.errors == []
    game.close()
    assert not has_grown(samples), samples
    assert samples[-1][1] <= 2 * samples[4][1] + 200, samples


def has_grown(samples):
    """One block leaked in each of the last 10,000 frames would show."""
    (early_blocks, early_rows), (late_blocks, late_rows) = samples[-6], samples[-1]
    return late_blocks - early_blocks >= 9000 + 40 * (late_rows - early_rows)

"""What every example must do. Each one's own gameplay tests are in its folder.

The Python tier would take minutes over crowds of thousands, so those are thinned out here.
Set WIREPLAY_FULL_SIZE=1 to leave them as they ship.
"""

import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

from wireplay.testing import Game

EXAMPLES = sorted(each.parent for each in Path(__file__).parents[2].glob("examples/*/game.toml"))
THINNED = {"swarm": ("Swarm", "count", 200)}

every_example = pytest.mark.parametrize("folder", EXAMPLES, ids=lambda folder: folder.name)


def start(folder, tier):
    game = Game(folder, seed=5, tier=tier)
    if folder.name in THINNED and not os.environ.get("WIREPLAY_FULL_SIZE"):
        name, prop, value = THINNED[folder.name]
        setattr(game.graph(name), prop, value)
    return game


@every_example
@pytest.mark.parametrize("command", [["check"], ["fmt", "--check"]], ids=["check", "fmt"])
def test_it_is_clean(folder, command):
    done = subprocess.run(
        [sys.executable, "-m", "wireplay", *command, folder], capture_output=True, text=True
    )
    assert done.returncode == 0 and "warning:" not in done.stderr, done.stderr


@every_example
def test_every_tier_gives_the_same_state_after_5000_frames(folder):
    hashes = {}
    for tier in ("python", "native", "auto"):
        game = start(folder, tier)
        game.play_randomly(5000, seed=11)
        hashes[tier] = game.state_hash()
        game.close()
    assert hashes["python"] == hashes["native"] == hashes["auto"]


@every_example
def test_20000_random_frames_cause_no_error_and_leak_nothing(folder):
    """How much is alive depends on the moment, so blocks are counted against live objects."""
    game = start(folder, "native")
    samples = []
    for stretch in range(10):
        game.play_randomly(2000, seed=stretch)
        game.events.clear()
        game.log.clear()
        gc.collect()
        samples.append((sys.getallocatedblocks(), len(game.scene.tables["objects"])))
    assert game.scene.errors == []
    game.close()
    (early_blocks, early_rows), (late_blocks, late_rows) = samples[4], samples[-1]
    # One block leaked in each of the last 10,000 frames would show.
    assert late_blocks - early_blocks < 9000 + 40 * (late_rows - early_rows), samples
    assert late_rows <= 2 * early_rows + 200, samples

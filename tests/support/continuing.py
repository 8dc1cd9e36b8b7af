"""Loads a saved game in a process of its own, plays on and prints its states: see `continued`."""

import json
import subprocess
import sys
from pathlib import Path

from support.random_programs.player import first_difference
from wireplay import SavedGames
from wireplay.testing import Game
from wireplay_nodes.saved_games import documents


def let_go(game):
    """Held keys are not saved, so both processes begin with none."""
    game.move_pointer((1, 1))
    game.step(3)


def state_of(game, with_unsaved=False):
    """What its hash is taken of, which shows where two differ."""
    state = documents.write(game.scene, only_compares=True, with_unsaved=with_unsaved)
    return json.dumps(state, indent=0).splitlines()


def require_equal(first, second):
    assert not (difference := first_difference(first, second, context=12)), difference


def play_on(game, seed):
    states = []
    for stretch in range(4):
        states += state_of(game)
        game.play_randomly(30, seed=seed + stretch)
    return states


def continued(folder, tier, plays):
    """For each of the saved data and a seed, what `play_on` gives after loading its slot."""
    done = subprocess.run(
        [sys.executable, "-m", __name__, folder, tier],
        cwd=Path(__file__).parents[1],
        input=json.dumps(plays),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def main(folder, tier):
    results = []
    for saves, seed in json.load(sys.stdin):
        game = Game(folder, seed=99, tier=tier, saves=saves)
        let_go(game)
        game.scene.services[SavedGames].load("test")
        results.append(play_on(game, seed))
        game.close()
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])

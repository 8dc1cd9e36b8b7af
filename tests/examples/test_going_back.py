"""Every example plays on from a checkpoint, and from a saved game, as it would have."""

import random

import pytest

from support.continuing import continued, let_go, play_on, require_equal, state_of
from support.examples import affordable, every_example
from wireplay import Physics, SavedGames
from wireplay.recording.frames import Frame
from wireplay.testing import Game

both_tiers = pytest.mark.parametrize("tier", ["python", "native"])


def is_exact(game):
    """The one limit: the solver remembers more about touching dynamic bodies than is kept."""
    physics = game.scene.services.get(Physics)
    return physics is None or not hasattr(physics, "_capture") or physics._capture().is_exact


def skip_if_always_joined(folder, exact_moments):
    if not exact_moments and folder.name == "contraption":
        pytest.skip("every level has joints; its own tests win from a saved game")
    assert exact_moments


def recorded(game, frames, seed):
    """Plays at random, and gives the frames."""
    tick, played = game.scene.tick, []

    def note(seconds):
        played.append(Frame.coming(game.scene, seconds))
        tick(seconds)

    game.scene.tick = note
    game.play_randomly(frames, seed=seed)
    del game.scene.tick
    game.step(0)
    return played


@pytest.mark.slow
@every_example
@both_tiers
def test_restoring_at_any_frame_gives_the_uninterrupted_run(folder, tier, tmp_path):
    game, chance = Game(affordable(folder, tmp_path), seed=5, tier=tier), random.Random(1)
    frames = recorded(game, 900, seed=11)
    stops = sorted(chance.sample(range(len(frames)), 12))
    game.restart(saves={})
    states, points = {}, {}
    for number, frame in enumerate(frames):
        if number in stops:
            states[number] = state_of(game, with_unsaved=True)
            if is_exact(game):
                points[number] = game.scene.checkpoint()
        frame.run(game.scene)
    skip_if_always_joined(folder, points)
    for start in chance.sample(list(points), len(points)):
        game.scene.restore(points[start])
        end = min(start + 150, len(frames))
        for number in range(start, end):
            if number in stops:
                require_equal(states[number], state_of(game, with_unsaved=True))
            frames[number].run(game.scene)
    game.close()


@pytest.mark.slow
@every_example
@both_tiers
def test_a_saved_game_plays_on_in_a_new_process_on_the_other_tier(folder, tier, tmp_path):
    folder = affordable(folder, tmp_path)
    game, plays, expected = Game(folder, seed=5, tier=tier), [], []
    for seed in range(0, 50, 10):
        game.play_randomly(120, seed=seed)
        let_go(game)
        if is_exact(game):
            game.scene.services[SavedGames].save("test")
            keys = game.saves.keys() + game.saves.slot_keys()
            plays.append(({key: game.saves.get(key) for key in keys}, seed))
            game.scene._tell_everyone("on_game_loaded")  # as the other process will
            expected.append(play_on(game, seed))
    game.close()
    skip_if_always_joined(folder, plays)
    results = continued(folder, "native" if tier == "python" else "python", plays)
    for pair in zip(expected, results, strict=True):
        require_equal(*pair)

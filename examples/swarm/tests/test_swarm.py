import pytest

MOUSE = (560, 315)


def grow(game, count):
    game.graph("Swarm").count = count
    game.step_until(lambda: len(game.tagged("mote")) == count)


def share_near_the_mouse(game):
    motes = game.tagged("mote")
    near = [abs(complex(*mote.position) - complex(*MOUSE)) < 160 for mote in motes]
    return sum(near) / len(motes)


@pytest.mark.game(tier="native")
def test_twenty_thousand_graphs_run(game):
    game.step(seconds=3)
    assert len(game.tagged("mote")) == 20_000
    assert game.component("Count", "Label").text == "20,000 graphs"
    assert "ms a tick" in game.component("Time", "Label").text


def test_the_mouse_gathers_and_scatters(game):
    grow(game, 1000)
    game.move_pointer(MOUSE)
    game.hold("gather", seconds=2)
    assert share_near_the_mouse(game) > 0.5
    game.hold("scatter", seconds=2)
    assert share_near_the_mouse(game) < 0.05


def test_both_tiers_make_the_same_swarm(game):
    hashes = []
    for tier in ("python", "native"):
        game.restart(tier=tier)
        grow(game, 500)
        game.play_randomly(150, seed=1)
        hashes.append(game.state_hash())
    assert hashes[0] == hashes[1]

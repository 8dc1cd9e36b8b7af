import pytest

from wireplay_nodes.running.profiling import Profile

MOUSE = (560, 315)


def grow(game, count):
    game.graph("Swarm").count = count
    game.step_until(lambda: len(game.tagged("mote")) == count)


def share_near_the_mouse(game):
    motes = game.tagged("mote")
    near = [abs(complex(*mote.position) - complex(*MOUSE)) < 160 for mote in motes]
    return sum(near) / len(motes)


@pytest.mark.game(tier="native")
def test_twenty_thousand_graphs_never_leave_machine_code(game):
    game.step(seconds=3)
    profile = Profile(game.scene)
    game.step(10)
    assert len(game.tagged("mote")) == 20_000
    assert game.component("Count", "Label").text == "20,000 graphs"
    assert "ms a tick" in game.component("Time", "Label").text
    busiest = max(profile.roots, key=lambda root: root.runs)
    assert (busiest.tier, busiest.runs) == ("native", 20_000)
    assert sum(call.calls for call in profile.host_calls) < 100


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

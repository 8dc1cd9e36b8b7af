from pathlib import Path

from wireplay.testing import Game
from wireplay_nodes.running.profiling import Profile


def test_the_swarms_graphs_never_leave_machine_code():
    game = Game(Path(__file__).parents[2] / "examples/swarm", tier="native")
    game.graph("Swarm").count = 1000
    game.step_until(lambda: len(game.tagged("mote")) == 1000)
    game.step()
    profile = Profile(game.scene)
    game.step(10)
    busiest = max(profile.roots, key=lambda root: root.runs)
    assert (busiest.tier, busiest.runs) == ("native", 1000)
    assert sum(call.calls for call in profile.host_calls) < 100
    game.close()

"""`wireplay serve` and `wireplay join` as real processes, playing the tanks example."""

import json
import shutil
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.network import PATIENCE, WALKERS, Process
from support.projects import run_wireplay, write_project

TANKS = Path(__file__).parents[3] / "examples" / "tanks"

# Added to a copy of the game: it presses what it reads, and prints what it sees.
PROBE = """
import json, queue, sys, threading
from wireplay import Component, Input, Network

class Probe(Component):
    def on_start(self):
        self._lines, self._drawn = queue.Queue(), False
        read = lambda: [self._lines.put(it) for it in sys.stdin]
        threading.Thread(target=read, daemon=True).start()

    def on_pre_render(self):
        self._drawn = True

    def on_render(self, batch):
        self._drawn = True

    def on_update(self, dt):
        network = self.scene.services[Network]
        while not self._lines.empty():
            verb, word = self._lines.get().split()
            if verb != "report":
                getattr(self.scene.services[Input], verb)(word)
                continue
            tanks = {
                network.player_of(it): [round(part, 1) for part in it.position]
                for it in self.scene.find_all_with_tag("tank")
            }
            tanks.pop(0, None)
            modules = [it for it in ("pyray", "raylib") if it in sys.modules]
            print(word, json.dumps({"tanks": tanks, "drawn": self._drawn, "modules": modules}))
"""


def report(process):
    name = f"report{len(process.lines)}"
    process.tell(f"report {name}")
    return json.loads(process.wait_for(f"^{name} (.*)")[1])


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
    return value


def agreed(*processes):
    """The players' tanks, once they stand still and everyone sees the same."""

    def same():
        views = [report(each)["tanks"] for each in processes * 2]
        return all(view == views[0] for view in views) and views[0]

    return until(same)


def serve(path, *options, **changes):
    return Process("-m", "wireplay", "serve", path, "--port", 0, *options, **changes)


def join(path, server, *options, **changes):
    address = server.wait_for(r"Serving .* on (127\.0\.0\.1:\d+)")[1]
    return Process("-m", "wireplay", "join", path, address, "--headless", *options, **changes)


@pytest.fixture
def tanks(tmp_path):
    folder = shutil.copytree(TANKS, tmp_path / "tanks")
    (folder / "probe.py").write_text(PROBE)
    (folder / "graphs/bot.graph").write_text("")  # so that nobody is shot meanwhile
    config, scene = folder / "game.toml", folder / "scenes/arena.scene"
    config.write_text('modules = ["probe.py"]\n' + config.read_text())
    scene.write_text(scene.read_text() + "object Probe { Probe { } }\n")
    return folder


@pytest.mark.slow
def test_two_players_a_late_joiner_and_a_killed_one(tanks):
    with ExitStack() as owned:
        server = owned.enter_context(serve(tanks, "--seed", 1))
        players = []
        for number in "12":
            players.append(player := owned.enter_context(join(tanks, server)))
            player.wait_for(f"Joined as player {number}")
            player.tell("tap fire")
            until(lambda number=number: report(server)["tanks"].get(number, [0, 0]) != [0, 0])
        for number, other, player in zip("12", "21", players, strict=True):
            before = agreed(server, *players)
            key = "down" if before[number][1] > 344 else "up"  # to the nearer wall
            player.tell(f"press {key}")
            until(lambda n=number, b=before: abs(report(server)["tanks"][n][1] - b[n][1]) > 10)
            player.tell(f"release {key}")
            after = agreed(server, *players)
            assert after[other] == before[other] and after[number] != before[number]
        late = owned.enter_context(join(tanks, server))
        late.wait_for("Joined as player 3")
        assert agreed(server, *players, late).items() > after.items()
        players[0].process.kill()
        server.wait_for("Player 1 left: the connection was lost")
        assert list(agreed(server, players[1], late)) == ["2", "3"]
        assert (report(server)["drawn"], report(server)["modules"]) == (False, [])
        assert not [line for each in (server, late) for line in each.lines if "error" in line]
        server.process.kill()
        late.wait_for("error: disconnected: the connection was lost")
        assert late.finish() == 1


@pytest.mark.slow
def test_passwords_and_shutting_down(tmp_path):
    folder = write_project(tmp_path, WALKERS)
    with serve(folder, WIREPLAY_PASSWORD="open") as server:
        with join(folder, server, "--password", "shut") as wrong:
            assert wrong.finish() == 1 and wrong.lines[0].endswith(": wrong password")
        with join(folder, server, "--password", "open") as right:
            right.wait_for("Joined")
            server.process.terminate()
            assert (server.finish(), right.finish()) == (0, 1)
            assert right.lines[-1] == "error: disconnected: the server has shut down"


def test_a_game_played_alone_loads_no_network_library():
    result = run_wireplay("run", TANKS, "--headless", "--frames", 5, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0 and "numpy" in result.stderr
    assert "websockets" not in result.stderr and "msgspec" not in result.stderr

"""A side that is busy for a long time stays connected, and a server outlives its output."""

import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import wireplay
from support.network import PATIENCE, WALKERS, Process, graph_on, table_for, walkers
from support.projects import environment, write_project
from wireplay.cli import spooling
from wireplay.network import guests
from wireplay.network.messages import Controls, Limits, encode

HASTY = Limits(silence=1.5, handshake=1.5)


@pytest.fixture(autouse=True)
def frequent_pings(monkeypatch):
    monkeypatch.setattr(guests, "_PING_SECONDS", 0.1)


def for_a_while(step):
    end = time.perf_counter() + HASTY.silence * 1.3
    while time.perf_counter() < end:
        time.sleep(0.01)
        step(0.01)


def jumps_of(client):
    walker = walkers(client.scene).get(client.player)
    return walker and graph_on(walker).jumps


def test_players_and_newcomers_outlast_a_long_tick_of_the_server(tmp_path):
    with table_for(tmp_path, limits=HASTY) as table:
        player = table.join(limits=HASTY)
        table.until(lambda: jumps_of(player) == 0)
        late = table.connect(limits=HASTY)
        player.input.tap("jump")
        for_a_while(lambda seconds: (player.tick(seconds), late.tick(seconds)))
        assert (player.ended, late.ended) == ("", "")
        table.until(lambda: jumps_of(player) == 1 and jumps_of(late) == 0)


def test_input_that_waited_for_a_long_tick_is_no_flood(tmp_path):
    with table_for(tmp_path, limits=Limits(message_burst=150)) as table:
        link = table.raw()
        for_a_while(lambda _: link.send(encode(Controls())))
        table.steps(3)
        assert not link.ended and len(table.said) == 1


def test_a_client_outlasts_a_drag_of_its_window_and_catches_up(tmp_path):
    files = WALKERS | {
        "main.scene": WALKERS["main.scene"] + '\nobject A { Script { graph = "a.graph" } }',
        "a.graph": "sync event beat(n: int)\nserver on update { emit beat(time.frame) }\n"
        "client on beat(n) { log(n) }",
    }
    with table_for(tmp_path, files, limits=HASTY) as table:
        client = table.join(limits=HASTY)
        for_a_while(table.server.step)
        frame = str(table.scene.time.frame)
        table.until(lambda: frame in client.log or client.ended)
        first = int(client.log[0])
        assert client.log == [str(first + each) for each in range(len(client.log))]
        assert not client.ended


def test_a_client_that_hangs_loses_its_seat(tmp_path):
    with table_for(tmp_path, limits=HASTY) as table:
        table.clients.remove(client := table.join())
        client._stand_in._longest = 0.3  # only now, as the same limit bounds the wait for the scene
        table.until(lambda: "no answer" in table.said[-1])
        client.close()


def test_what_waits_for_a_busy_side_is_bounded(tmp_path):
    with table_for(tmp_path, limits=Limits(unheard_input=1000)) as table:
        link = table.raw()
        link.send(bytes(1001))
        assert "over 1,000 bytes of input" in table.until(lambda: link.ended)
        client = table.join()
        client._limits = Limits(unheard_snapshots=1000)
        table.server._guests.all[-1].link.send(bytes(1001))
        table.clients.remove(client)
        assert "too far behind" in table.until(lambda: client.ended)
        client.close()


def test_the_network_uses_a_fine_clock():
    """On Windows, before Python 3.13, `time.monotonic` steps by 15.6 ms."""
    package = Path(wireplay.__file__).parent
    files = [*package.glob("network/*.py"), package / "cli" / "join.py"]
    assert not [file for file in files if b"monotonic" in file.read_bytes()]


NOISY = WALKERS | {
    "main.scene": WALKERS["main.scene"] + '\nobject A { Script { graph = "a.graph" } }',
    "a.graph": 'server on update { log(join(repeat("0123456789", 10000))) }',
}


@pytest.mark.parametrize("is_closed", [True, False], ids=["closed", "full"])
@pytest.mark.slow
def test_a_server_goes_on_when_nobody_reads_its_output(tmp_path, is_closed):
    command = ["-m", "wireplay", "serve", write_project(tmp_path, NOISY), "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, *command], env=environment(), **streams) as server:
        try:
            address = re.search(rb"127\.0\.0\.1:\d+", server.stdout.readline())[0].decode()
            if is_closed:
                server.stdout.close()
            join = "-m", "wireplay", "join", tmp_path, address, "--headless", "--frames", 9
            with Process(*join) as client:
                assert (client.finish(), client.lines) == (0, ["Joined as player 1."])
            assert server.poll() is None
            server.terminate()
            assert server.wait(PATIENCE) == 0 or sys.platform == "win32"
        finally:
            server.kill()


def test_lines_with_no_room_are_dropped_whole_and_counted(monkeypatch):
    class SlowReader:
        def __init__(self):
            self.buffer, self.data, self.is_ready = self, b"", threading.Event()

        def write(self, data):
            self.is_ready.wait(PATIENCE)
            self.data += data
            return len(data)

    monkeypatch.setattr(spooling, "MOST_WAITING", 25)
    monkeypatch.setattr(sys, "stdout", reader := SlowReader())
    with spooling.spooled_output():
        for number in range(100):
            print("line", 1000 + number)
        reader.is_ready.set()
    assert reader.data.decode().splitlines() == [
        *("line 1000", "line 1001", "line 1002"),
        "warning: nothing read this output, so it lacks 97 lines",
    ]


@pytest.mark.slow
def test_a_change_to_a_huge_scene_keeps_the_players(tmp_path):
    parts = 'Networked { }; Shape { color = color("red"); size = vec2(3, 4) }'
    crowd = "".join(f"object O{n} {{ position = vec2({n}, 5); {parts} }}\n" for n in range(20_000))
    files = {
        "main.scene": 'object A { Networked { }; Script { graph = "a.graph" } }',
        "a.graph": 'on player_joined(player) { wait(0.5); load_scene("huge.scene") }',
        "huge.scene": crowd + 'object B { Script { graph = "b.graph" } }',
        "b.graph": 'client on start { wait(2); log("arrived"); quit_game() }',
    }
    with Process("-m", "wireplay", "serve", write_project(tmp_path, files), "--port", 0) as server:
        address = server.wait_for(r"127\.0\.0\.1:\d+")[0]
        with Process("-m", "wireplay", "join", tmp_path, address, "--headless") as client:
            assert client.process.wait(600) == client.finish() == 0, client.lines
            assert client.lines == ["Joined as player 1.", "arrived"]

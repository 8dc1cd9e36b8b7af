"""A server with 32 clients and 1,000 networked objects: its tick, and the bytes for each client.

Every client sends input in every tick. Times are this thread's CPU time, the system's sending
included. The game runs flat out, and "a second" is a second of the game.
"""

import gc
import socket
import statistics
import tempfile
from pathlib import Path
from time import thread_time

from websockets.client import ClientProtocol

import wireplay
from wireplay.network.client import Client, parse_address
from wireplay.network.link import Link
from wireplay.network.messages import PROTOCOL, Controls, Hello, Limits, encode
from wireplay.network.server import TICK_SECONDS, Server
from wireplay.network.shared import Shared
from wireplay.project.project import Project

CLIENTS, OBJECTS, TICKS = 32, 1000, 600

FILES = {
    "game.toml": "",
    "main.scene": 'object Field { Script { graph = "field.graph" } }',
    "mover.prefab": 'object Mover { Networked { }; Shape { }; Script { graph = "mover.graph" } }',
    "field.graph": """
        server on start {
            for i in range(OBJECTS) {
                let velocity = random_direction() * (100 if i < MOVING else 0)
                spawn("mover.prefab", vec2(i % 40, i // 40) * 20, props = {velocity: velocity})
            }
        }""",
    "mover.graph": """
        prop velocity: vec2
        sync var health: int = 3
        on update { self.position += velocity * time.delta }""",
}


def connect(server: Server, hello: Hello) -> Link:
    protocol = ClientProtocol(parse_address(f"127.0.0.1:{server.port}"), max_size=None)
    protocol.send_request(protocol.connect())
    link = Link(socket.create_connection(("127.0.0.1", server.port)), protocol)
    while not link.is_open:
        assert not link.ended, link.ended
        link.flush()
        server.step(TICK_SECONDS)
        link.receive(1 << 24)
    link.send(encode(hello))
    return link


def measure(folder: Path, moving: int) -> str:
    for name, text in FILES.items():
        text = text.replace("OBJECTS", str(OBJECTS)).replace("MOVING", str(moving))
        (folder / name).write_text(text)
    # Flat out, the input comes faster than a real client's may.
    server = Server(Project(folder), limits=Limits(messages_a_second=10**6))
    hello = Hello(PROTOCOL, wireplay.__version__, "", Shared(Project(folder), False).fingerprint)
    links = [connect(server, hello) for _ in range(CLIENTS - 1)]
    client = Client(Project(folder), headless=True)
    client.connect(parse_address(f"127.0.0.1:{server.port}"))
    gc.freeze()

    def tick(number: int) -> tuple[float, float, int]:
        for link in links:
            link.send(encode(Controls(pointer=(number, 0, number, 0))))
        client.scene.services[wireplay.Input].move_pointer((number, 0))
        started = thread_time()
        server.step(TICK_SECONDS)
        served = thread_time()
        client.tick(TICK_SECONDS)
        shown = thread_time()
        before = links[0].bytes_received
        for link in links:
            link.receive(1 << 24)
        return served - started, shown - served, links[0].bytes_received - before

    for number in range(TICKS // 2):
        tick(number)
    served, shown, received = zip(*map(tick, range(TICKS)), strict=True)
    assert len(server.scene.services[wireplay.Network].players) == CLIENTS
    assert len(client.scene.objects) == OBJECTS + 1 and not server.scene.errors
    for each in (client, *links, server):
        each.close()
    times = statistics.mean(served), statistics.quantiles(served, n=100)[-1], statistics.mean(shown)
    cells = [f"{seconds * 1000:.2f} ms" for seconds in times]
    return f"| {moving:,} | {' | '.join(cells)} | {sum(received) / TICKS / TICK_SECONDS:,.0f} |"


def main() -> None:
    print(f"{CLIENTS} clients, {OBJECTS:,} networked objects, {TICKS} ticks\n")
    print("| Moving | Server tick | 99th percentile | Client frame | Bytes a second, each client |")
    print("|---|---|---|---|---|")
    for moving in (OBJECTS, OBJECTS // 10, 0):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder).resolve(), moving))


if __name__ == "__main__":
    main()

"""Servers and clients on loopback: in this process, stepped by hand, or as real processes."""

import queue
import random
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from websockets.client import ClientProtocol

import wireplay
from support.projects import environment, write_project
from wireplay import Input
from wireplay.network.client import Client, parse_address
from wireplay.network.link import Link
from wireplay.network.messages import PROTOCOL, Hello, encode
from wireplay.network.server import Server
from wireplay.project.project import Project
from wireplay_nodes.running.instance import instances_on
from wireplay_nodes.running.runtime import Runtime

PATIENCE = 60

WALKERS = {
    "main.scene": 'object Lobby { Script { graph = "lobby.graph" } }',
    "lobby.graph": """
        on player_joined(player) {
            let walker = spawn("walker.prefab")
            walker.player = player
        }""",
    "walker.prefab": """
        object Walker { tags = ["walker"]; Networked { }; Script { graph = "walker.graph" } }""",
    "walker.graph": """
        sync var jumps: int = 0
        sync var target: vec2
        on update {
            self.position += input.direction * 100 * time.delta
            target = input.pointer_world
            if input.pressed("jump") { jumps += 1 }
        }""",
}


def graph_on(game_object):
    return instances_on(game_object)[0]


def walkers(scene):
    network = scene.services[wireplay.Network]
    return {network.player_of(each): each for each in scene.find_all_with_tag("walker")}


def logged(scene):
    lines = []
    scene.services[Runtime].on_log = lines.append
    return lines


class Table:
    """A server and whoever joins it. `until` steps them all."""

    def __init__(self, folder, **options):
        self.folder, self.said, self.clients, self.links = folder, [], [], []
        self.server = Server(Project(folder), say=self.said.append, **options)
        self.scene, self.log = self.server.scene, logged(self.server.scene)
        self._stepped_at = time.monotonic()

    def connect(self, password="", port=None, folder=None, **options):
        client = Client(Project(folder or self.folder), headless=True, **options)
        client.log, client.input = logged(client.scene), client.scene.services[Input]
        client.connect(parse_address(f"127.0.0.1:{port or self.server.port}"), password)
        self.clients.append(client)
        return client

    def join(self, **options):
        client = self.connect(**options)
        self.until(lambda: client.is_playing or client.ended)
        assert not client.ended
        return client

    def raw(self, greets=True, origin=None, **changes):
        """A connection that sends whatever a test likes. It reads while it is in `links`."""
        protocol = ClientProtocol(parse_address(f"127.0.0.1:{self.server.port}"), origin=origin)
        protocol.send_request(protocol.connect())
        link = Link(socket.create_connection(("127.0.0.1", self.server.port)), protocol)
        self.links.append(link)
        self.until(lambda: link.is_open or link.ended)
        if greets:
            shared = self.server._shared
            hello = {"protocol": PROTOCOL, "version": wireplay.__version__}
            hello |= {"game": shared.project.title, "fingerprint": shared.fingerprint}
            link.send(encode(Hello(**hello | changes)))
            self.until(lambda: link.frames_received or link.ended)
        return link

    def step(self):
        time.sleep(0.004)
        now = time.monotonic()
        seconds, self._stepped_at = now - self._stepped_at, now
        self.server.step(seconds)
        for client in self.clients:
            client.tick(min(seconds, 0.1))
        for link in self.links:
            link.receive(1 << 20)
            link.flush()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, (self.said, [it.ended for it in self.clients])
            self.step()
        return value

    def steps(self, count):
        for _ in range(count):
            self.step()


@contextmanager
def table_for(folder, files=WALKERS, **options):
    """Any run-time error fails the test."""
    table = Table(write_project(folder, files) if files else folder, **options)
    try:
        yield table
        for each in (table, *table.clients):
            assert not each.scene.errors, each.scene.errors[0]
    finally:
        for each in (*table.clients, *table.links, table.server):
            each.close()


class Process:
    """Python with these arguments. `lines` has what it has printed, on either stream."""

    def __init__(self, *arguments, **changes):
        self.lines = []
        self.process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env=environment(PYTHONUNBUFFERED="1", **changes),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line.rstrip("\n"))

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while True:
            is_over = not self._reader.is_alive() or time.monotonic() > deadline
            for line in self.lines[:]:
                if found := re.search(pattern, line):
                    return found
            assert not is_over, self.lines[-20:]
            time.sleep(0.02)

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)

    def finish(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.finish()
        self.process.stdin.close()
        self.process.stdout.close()


@contextmanager
def relay(port, delay, jitter):
    """The port of a relay for one connection, which holds back everything in both directions."""

    def read(source, held, seed):
        chance = random.Random(seed)
        with suppress(OSError):
            while data := source.recv(1 << 16):
                held.put((time.monotonic() + delay + chance.uniform(-jitter, jitter), data))
        held.put(None)

    def write(target, held):
        with suppress(OSError):
            for due, data in iter(held.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(data)

    def serve():
        near = owned.enter_context(listener.accept()[0])
        far = owned.enter_context(socket.create_connection(("127.0.0.1", port)))
        for seed, (source, target) in enumerate([(near, far), (far, near)]):
            held = queue.Queue()
            threading.Thread(target=read, args=(source, held, seed), daemon=True).start()
            threading.Thread(target=write, args=(target, held), daemon=True).start()

    with ExitStack() as owned:
        listener = owned.enter_context(socket.create_server(("127.0.0.1", 0)))
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]

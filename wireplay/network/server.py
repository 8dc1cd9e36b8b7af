"""The dedicated server: one thread that polls its guests, ticks the scene and sends snapshots."""

from __future__ import annotations

import socket
import time
from collections.abc import Callable

from wireplay.network.advice import warnings
from wireplay.network.guests import Guests
from wireplay.network.messages import SNAPSHOT_SECONDS, Limits, encode
from wireplay.network.seats import Seats
from wireplay.network.shared import Shared
from wireplay.network.tracker import Tracker
from wireplay.project.project import Project
from wireplay_engine.networking.service import NOBODY, Network
from wireplay_engine.rendering.view import View

TICK_SECONDS = 1 / 60

_LONGEST_TICK = 0.1


class Server:
    """Raises GraphError for a broken project, and OSError if it cannot listen."""

    def __init__(
        self,
        project: Project,
        key: str = "",
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        password: str = "",
        seed: int = 0,
        limits: Limits | None = None,
        say: Callable[[str], None] = lambda line: None,
    ) -> None:
        self._shared = Shared(project, is_server=True)
        project.plan(key or project.start_scene())
        limits = limits or Limits()
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
        self.port: int = listener.getsockname()[1]
        self.scene = scene = project.new_scene(mode="server", seed=seed)
        scene.services[Network].take_side(NOBODY)
        self._seats = Seats(scene, self._shared, password, limits.players)
        self._tracker = Tracker(scene, self._shared)
        self._say = say
        self._warned: set[str] = set()
        self._time = self._next_snapshot = 0.0
        project.load(scene, key)
        self._guests = Guests(listener, self._seats, limits, say)

    def run(self, should_stop: Callable[[], bool]) -> None:
        """Ticks in real time, until told to stop or the game quits."""
        view = self.scene.services[View]
        last = due = time.perf_counter()
        while not should_stop() and not view.quit_requested:
            due = max(due + TICK_SECONDS, time.perf_counter() - TICK_SECONDS)
            time.sleep(max(0.0, due - time.perf_counter()))
            now = time.perf_counter()
            self.step(now - last)
            last = now

    def step(self, seconds: float) -> None:
        last_player = self._seats.last_player
        self._guests.poll()
        self.scene.tick(min(seconds, _LONGEST_TICK))
        if self._seats.last_player != last_player:  # the newcomer has their objects by now
            self._warn()
        self._time += seconds
        if self._time >= self._next_snapshot:
            self._next_snapshot = self._time + SNAPSHOT_SECONDS - TICK_SECONDS / 2
            self._send_snapshots()

    def close(self) -> None:
        self._guests.close()
        self.scene.unload()

    def _warn(self) -> None:
        for key, warning in warnings(self.scene, self._shared):
            if key not in self._warned:
                self._warned.add(key)
                self._say(f"warning: {warning}")

    def _send_snapshots(self) -> None:
        snapshot = self._tracker.changes(self._time)
        changes = encode(snapshot) if snapshot else b""
        is_new_scene = bool(snapshot and snapshot.scene)
        everything = changes if is_new_scene else b""
        if not is_new_scene and self._guests.has_new_player:
            everything = encode(self._tracker.everything(self._time))
        self._guests.send(changes, everything, is_new_scene)

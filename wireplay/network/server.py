"""The dedicated server: one thread that lets players in, ticks the scene and sends snapshots."""

from __future__ import annotations

import hashlib
import hmac
import os
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass

from websockets.frames import CloseCode
from websockets.server import ServerProtocol

import wireplay
from wireplay.network.controls import feed
from wireplay.network.link import Link
from wireplay.network.messages import (
    PROTOCOL,
    SNAPSHOT_SECONDS,
    BadMessage,
    Controls,
    Hello,
    Limits,
    Welcome,
    decode,
    encode,
)
from wireplay.network.sides import Shared
from wireplay.network.tracker import Tracker
from wireplay.project.project import Project
from wireplay_engine.input.service import Input
from wireplay_engine.networking.service import NOBODY, Network
from wireplay_engine.rendering.view import View

TICK_SECONDS = 1 / 60

_LONGEST_TICK = 0.1
_READ_EACH_TICK = 16 * 1024
_PING_SECONDS = 1.0
_LINGER_SECONDS = 5.0  # how long one that was ended has to read the reason


@dataclass(eq=False)
class _Guest:
    link: Link
    address: str
    since: float  # when it connected, or was ended
    allowance: float  # how many more messages it may send just now
    player: int = NOBODY
    input_row: int = 0
    backlog_limit: int = 0  # zero until it has been sent everything
    ping: bytes = b""
    pinged_at: float = 0.0
    is_leaving: bool = False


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
        self._password = _digest(password)
        self._limits = limits or Limits()
        self._say = say
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        self._listener = socket.create_server(address, family=family)
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self.scene = scene = project.new_scene(mode="server", seed=seed)
        self._input = scene.services[Input]
        self._network = scene.services[Network]
        self._network._take_side(NOBODY)
        self._tracker = Tracker(scene, self._shared)
        self._guests: list[_Guest] = []
        self._last_player = NOBODY
        self._polled_at = time.monotonic()
        self._time = self._next_snapshot = 0.0
        project.load(scene, key)

    def run(self, should_stop: Callable[[], bool]) -> None:
        """Ticks in real time, until told to stop or the game quits."""
        view = self.scene.services[View]
        last = due = time.monotonic()
        while not should_stop() and not view.quit_requested:
            due = max(due + TICK_SECONDS, time.monotonic() - TICK_SECONDS)
            time.sleep(max(0.0, due - time.monotonic()))
            now = time.monotonic()
            self.step(now - last)
            last = now

    def step(self, seconds: float) -> None:
        now = time.monotonic()
        elapsed, self._polled_at = now - self._polled_at, now
        self._accept(now)
        for guest in list(self._guests):
            if not guest.is_leaving:
                self._listen_to(guest, now, elapsed)
            if guest.link.ended:
                self._see_off(guest, now)
        self.scene.tick(min(seconds, _LONGEST_TICK))
        self._time += seconds
        if self._time >= self._next_snapshot:
            self._next_snapshot = self._time + SNAPSHOT_SECONDS - TICK_SECONDS / 2
            self._send_snapshots()

    def close(self) -> None:
        self._listener.close()
        for guest in self._guests:
            guest.link.end("the server has shut down", CloseCode.GOING_AWAY)
            guest.link.receive(_READ_EACH_TICK)
            guest.link.close()
        self._guests.clear()
        self.scene.unload()

    def _accept(self, now: float) -> None:
        limits = self._limits
        for _ in range(limits.newcomers // 4 + 1):
            try:
                stream, address = self._listener.accept()
            except OSError:  # nobody is waiting, or the system has no room just now
                return
            newcomers = [each for each in self._guests if each.player == NOBODY]
            if len(newcomers) >= limits.newcomers:
                oldest = min(newcomers, key=lambda each: (not each.is_leaving, each.since))
                oldest.link.end("too many connections are waiting")
                oldest.link.close()
                self._see_off(oldest, now)
            # Browsers always say which page is asking, and the game's own client never does.
            protocol = ServerProtocol(origins=[None], max_size=limits.client_message)
            link, name = Link(stream, protocol), f"{address[0]}:{address[1]}"
            self._guests.append(_Guest(link, name, now, limits.message_burst))

    def _listen_to(self, guest: _Guest, now: float, elapsed: float) -> None:
        link, limits = guest.link, self._limits
        frames = link.frames_received
        messages = link.receive(_READ_EACH_TICK)
        allowance = guest.allowance + elapsed * limits.messages_a_second
        guest.allowance = min(allowance, limits.message_burst) - (link.frames_received - frames)
        if guest.allowance < 0:
            link.end(f"too many messages: the limit is {limits.messages_a_second} a second")
        try:
            for message in messages:
                if link.ended:
                    break
                if guest.player == NOBODY:
                    self._greet(guest, decode(message, Hello))
                else:
                    feed(self._input, guest.input_row, decode(message, Controls))
        except BadMessage as error:
            link.end(f"malformed message: {error}")
        if guest.player != NOBODY:
            self._check_pulse(guest, now)
        elif link.bytes_received > limits.request:
            link.end("oversized handshake")
        elif now - guest.since > limits.handshake:
            link.end(f"the handshake took over {limits.handshake:g} seconds")
        link.flush()

    def _greet(self, guest: _Guest, hello: Hello) -> None:
        if refusal := self._refusal(hello):
            guest.link.end(refusal)
            return
        guest.player = self._last_player = self._last_player + 1
        guest.input_row = self._input.add_player()
        self._network._add_player(guest.player, guest.input_row)
        guest.link.send(encode(Welcome(guest.player)))
        self._say(f"Player {guest.player} joined from {guest.address}.")

    def _refusal(self, hello: Hello) -> str:
        title = self._shared.project.title
        if (hello.protocol, hello.version) != (PROTOCOL, wireplay.__version__):
            return f"another version: the server runs Wireplay {wireplay.__version__}"
        if not hmac.compare_digest(_digest(hello.password), self._password):
            return "wrong password"
        if hello.fingerprint != self._shared.fingerprint:
            if hello.game != title[:100]:
                return f'another game: the server plays "{title}"'
            return "another version of this game: its files differ from the server's"
        if len(self._network.players) >= self._limits.players:
            return f"the server is full: it takes {self._limits.players} players"
        return ""

    def _check_pulse(self, guest: _Guest, now: float) -> None:
        """Only a client that reads can answer a ping, whose content it cannot guess."""
        link, waited = guest.link, now - guest.pinged_at
        if link.last_pong != guest.ping and guest.ping:
            if waited > self._limits.silence:
                link.end(f"stopped reading: no answer for {self._limits.silence:g} seconds")
        elif waited > _PING_SECONDS and link.is_open:
            guest.ping, guest.pinged_at = os.urandom(4), now
            link.protocol.send_ping(guest.ping)

    def _see_off(self, guest: _Guest, now: float) -> None:
        link = guest.link
        if not guest.is_leaving:
            guest.is_leaving, guest.since = True, now
            player, guest.player = guest.player, NOBODY
            if player == NOBODY:
                self._say(f"{guest.address} was refused: {link.ended}")
            else:
                self._say(f"Player {player} left: {link.ended}")
                self._network._remove_player(player)
                self._input.remove_player(guest.input_row)
        link.flush()
        if not link.backlog:
            link.stop_sending()
        link.receive(4 * _READ_EACH_TICK)
        if link.is_broken or now - guest.since > _LINGER_SECONDS:
            link.close()
            self._guests.remove(guest)

    def _send_snapshots(self) -> None:
        snapshot = self._tracker.changes(self._time)
        changes = encode(snapshot) if snapshot else b""
        everything = changes if snapshot and snapshot.scene else b""
        for guest in self._guests:
            link = guest.link
            if guest.player == NOBODY:
                continue
            if not guest.backlog_limit or (snapshot and snapshot.scene):
                everything = everything or encode(self._tracker.everything(self._time))
                guest.backlog_limit = self._limits.backlog + len(everything)
                link.send(everything)
            elif changes:
                link.send(changes)
            if link.backlog > guest.backlog_limit:
                link.end(f"stopped reading: over {self._limits.backlog:,} bytes are unsent")


def _digest(password: str) -> bytes:
    """Of one length for any password, so that comparing takes the same time."""
    return hashlib.sha256(password.encode(errors="replace")).digest()

"""The server's connections: letting each in, holding it to the limits, and seeing it off."""

from __future__ import annotations

import os
import socket
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from websockets.frames import CloseCode
from websockets.server import ServerProtocol

from wireplay.network.link import Link
from wireplay.network.messages import BadMessage, Controls, Hello, Limits, Welcome, decode, encode
from wireplay.network.seats import Seats
from wireplay.network.stand_in import StandIn
from wireplay_engine.networking.service import NOBODY

_READ_EACH_TICK = 16 * 1024
_PING_SECONDS = 1.0
_LINGER_SECONDS = 5.0  # how long one that was ended has to read the reason


@dataclass(eq=False)
class Guest:
    link: Link
    address: str
    since: float  # when it connected, or was ended
    allowance: float  # how many more messages it may send just now
    unheard: deque[bytes] = field(default_factory=deque)  # messages that wait for a tick
    unheard_bytes: int = 0
    has_spoken: bool = False
    player: int = NOBODY
    backlog_limit: int = 0  # zero until it has been sent everything
    ping: bytes = b""
    pinged_at: float = 0.0
    is_leaving: bool = False


class Guests:
    """Closes the listener when it is closed itself.

    During a long tick a stand-in runs `_exchange`, which touches the links and nothing of the game.
    """

    def __init__(
        self, listener: socket.socket, seats: Seats, limits: Limits, say: Callable[[str], None]
    ) -> None:
        listener.setblocking(False)
        self.all: list[Guest] = []
        self.limits = limits
        self._listener = listener
        self._seats = seats
        self._say = say
        self._leavers: deque[int] = deque()
        self._exchanged_at = time.perf_counter()
        self._stand_in = StandIn(lambda: self._exchange(may_make_room=False), limits.stall)
        self._stand_in.start()

    @property
    def has_new_player(self) -> bool:
        """Whether one has yet to be sent everything."""
        return any(each.player != NOBODY and not each.backlog_limit for each in self.all[:])

    def poll(self) -> None:
        with self._stand_in:
            self._exchange(may_make_room=True)
            for guest in list(self.all):
                self._hear(guest)
                if guest.link.ended:
                    self._see_off(guest, self._exchanged_at)
        while self._leavers:  # `on player_left` may take long
            self._seats.free(self._leavers.popleft())

    def send(self, changes: bytes, everything: bytes, is_new_scene: bool) -> None:
        """Sends the players a snapshot: `everything` to those who need it."""
        backlog = self.limits.backlog
        with self._stand_in:
            for guest in self.all:
                link = guest.link
                if guest.player == NOBODY:
                    continue
                if is_new_scene or not guest.backlog_limit:
                    guest.backlog_limit = backlog + len(everything)
                    link.send(everything)
                elif changes:
                    link.send(changes)
                if link.backlog > guest.backlog_limit:
                    link.end(f"stopped reading: over {backlog:,} bytes are unsent")

    def close(self) -> None:
        self._stand_in.close()
        self._listener.close()
        for guest in self.all:
            guest.link.end("the server has shut down", CloseCode.GOING_AWAY)
            guest.link.receive(_READ_EACH_TICK)
            guest.link.close()
        self.all.clear()

    def _exchange(self, may_make_room: bool) -> None:
        now = time.perf_counter()
        elapsed, self._exchanged_at = now - self._exchanged_at, now
        self._accept(now, may_make_room)
        for guest in self.all:
            if not guest.is_leaving:
                self._listen_to(guest, now, elapsed)

    def _accept(self, now: float, may_make_room: bool) -> None:
        limits = self.limits
        for _ in range(limits.newcomers // 4 + 1):
            newcomers = [each for each in self.all if each.player == NOBODY]
            is_full = len(newcomers) >= limits.newcomers
            if is_full and not may_make_room:
                return
            try:
                stream, address = self._listener.accept()
            except OSError:  # nobody is waiting, or the system has no room just now
                return
            if is_full:
                oldest = min(newcomers, key=lambda each: (not each.is_leaving, each.since))
                oldest.link.end("too many connections are waiting")
                oldest.link.close()
                self._see_off(oldest, now)
            # Browsers always say which page is asking, and the game's own client never does.
            protocol = ServerProtocol(origins=[None], max_size=limits.client_message)
            link, name = Link(stream, protocol), f"{address[0]}:{address[1]}"
            self.all.append(Guest(link, name, now, limits.message_burst))

    def _listen_to(self, guest: Guest, now: float, elapsed: float) -> None:
        link, limits = guest.link, self.limits
        frames = link.frames_received
        messages = link.receive(_READ_EACH_TICK)
        guest.unheard += messages
        guest.unheard_bytes += sum(map(len, messages))
        guest.has_spoken |= bool(messages)
        allowance = guest.allowance + elapsed * limits.messages_a_second
        guest.allowance = min(allowance, limits.message_burst) - (link.frames_received - frames)
        if guest.allowance < 0:
            link.end(f"too many messages: the limit is {limits.messages_a_second} a second")
        elif guest.unheard_bytes > limits.unheard_input:
            link.end(f"over {limits.unheard_input:,} bytes of input while the server was busy")
        elif guest.player == NOBODY and link.bytes_received > limits.request:
            link.end("oversized handshake")
        elif guest.has_spoken:
            self._check_pulse(guest, now)
        elif now - guest.since > limits.handshake:
            link.end(f"the handshake took over {limits.handshake:g} seconds")
        link.flush()

    def _hear(self, guest: Guest) -> None:
        try:
            while guest.unheard and not guest.link.ended:
                if guest.player == NOBODY:
                    self._greet(guest, decode(guest.unheard.popleft(), Hello))
                else:
                    self._seats.hear(guest.player, decode(guest.unheard.popleft(), Controls))
        except BadMessage as error:
            guest.link.end(f"malformed message: {error}")
        guest.unheard_bytes = 0

    def _greet(self, guest: Guest, hello: Hello) -> None:
        if refusal := self._seats.refusal(hello):
            guest.link.end(refusal)
            return
        guest.player = self._seats.take()
        guest.link.send(encode(Welcome(guest.player)))
        self._say(f"Player {guest.player} joined from {guest.address}.")

    def _check_pulse(self, guest: Guest, now: float) -> None:
        """Only a client that reads can answer a ping, whose content it cannot guess."""
        link, waited = guest.link, now - guest.pinged_at
        if link.last_pong != guest.ping and guest.ping:
            if waited > self.limits.silence:
                link.end(f"stopped reading: no answer for {self.limits.silence:g} seconds")
        elif waited > _PING_SECONDS and link.is_open:
            guest.ping, guest.pinged_at = os.urandom(4), now
            link.protocol.send_ping(guest.ping)

    def _see_off(self, guest: Guest, now: float) -> None:
        link = guest.link
        if not guest.is_leaving:
            guest.is_leaving, guest.since = True, now
            player, guest.player = guest.player, NOBODY
            if player == NOBODY:
                self._say(f"{guest.address} was refused: {link.ended}")
            else:
                self._say(f"Player {player} left: {link.ended}")
                self._leavers.append(player)
        link.flush()
        if not link.backlog:
            link.stop_sending()
        link.receive(4 * _READ_EACH_TICK)
        if link.is_broken or now - guest.since > _LINGER_SECONDS:
            link.close()
            self.all.remove(guest)

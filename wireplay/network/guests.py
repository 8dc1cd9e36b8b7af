"""The server's connections: letting each in, holding it to the limits, and seeing it off."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass

from websockets.frames import CloseCode
from websockets.server import ServerProtocol

from wireplay.network.link import Link
from wireplay.network.messages import BadMessage, Controls, Hello, Limits, Welcome, decode, encode
from wireplay.network.seats import Seats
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
    player: int = NOBODY
    backlog_limit: int = 0  # zero until it has been sent everything
    ping: bytes = b""
    pinged_at: float = 0.0
    is_leaving: bool = False


class Guests:
    """Closes the listener when it is closed itself."""

    def __init__(
        self, listener: socket.socket, seats: Seats, limits: Limits, say: Callable[[str], None]
    ) -> None:
        listener.setblocking(False)
        self.all: list[Guest] = []
        self.limits = limits
        self._listener = listener
        self._seats = seats
        self._say = say
        self._polled_at = time.monotonic()

    def poll(self) -> None:
        now = time.monotonic()
        elapsed, self._polled_at = now - self._polled_at, now
        self._accept(now)
        for guest in list(self.all):
            if not guest.is_leaving:
                self._listen_to(guest, now, elapsed)
            if guest.link.ended:
                self._see_off(guest, now)

    def close(self) -> None:
        self._listener.close()
        for guest in self.all:
            guest.link.end("the server has shut down", CloseCode.GOING_AWAY)
            guest.link.receive(_READ_EACH_TICK)
            guest.link.close()
        self.all.clear()

    def _accept(self, now: float) -> None:
        limits = self.limits
        for _ in range(limits.newcomers // 4 + 1):
            try:
                stream, address = self._listener.accept()
            except OSError:  # nobody is waiting, or the system has no room just now
                return
            newcomers = [each for each in self.all if each.player == NOBODY]
            if len(newcomers) >= limits.newcomers:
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
                    self._seats.hear(guest.player, decode(message, Controls))
        except BadMessage as error:
            link.end(f"malformed message: {error}")
        if guest.player != NOBODY:
            self._check_pulse(guest, now)
        elif link.bytes_received > limits.request:
            link.end("oversized handshake")
        elif now - guest.since > limits.handshake:
            link.end(f"the handshake took over {limits.handshake:g} seconds")
        link.flush()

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
                self._seats.free(player)
        link.flush()
        if not link.backlog:
            link.stop_sending()
        link.receive(4 * _READ_EACH_TICK)
        if link.is_broken or now - guest.since > _LINGER_SECONDS:
            link.close()
            self.all.remove(guest)

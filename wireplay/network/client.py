"""Playing on a server: sending input, and showing what comes back."""

from __future__ import annotations

import selectors
import socket
import ssl
import time
from typing import Any
from urllib.parse import urlsplit

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidURI
from websockets.frames import CloseCode
from websockets.uri import WebSocketURI, parse_uri

import wireplay
from wireplay.network.controls import Sampler
from wireplay.network.link import Link
from wireplay.network.messages import (
    DEFAULT_PORT,
    INPUT_SECONDS,
    PROTOCOL,
    BadMessage,
    Hello,
    Limits,
    Snapshot,
    Welcome,
    decode,
    encode,
    printable,
)
from wireplay.network.replica import Replica
from wireplay.network.shared import Shared
from wireplay.network.stand_in import StandIn
from wireplay.project.project import Project

_READ_EACH_FRAME = 4 * 1024 * 1024
_COST_OF_KEEPING = 128  # bytes for each message, beyond its own


class JoinError(Exception):
    """The server cannot be reached, or has refused."""


def parse_address(address: str) -> WebSocketURI:
    """`HOST`, `HOST:PORT`, or a `ws://` or `wss://` address. Raises ValueError."""
    try:
        if "://" not in address:
            parts = urlsplit(f"//{address}")
            port = "" if parts.port else f":{DEFAULT_PORT}"
            return parse_uri(f"ws://{parts.netloc}{port}{parts.path}")
        return parse_uri(address)
    except (ValueError, InvalidURI):
        advice = "write it like localhost:7654 or wss://example.org/tanks"
        raise ValueError(f"{address!r} is not an address; {advice}") from None


class Client:
    """Raises GraphError for a broken project. `options` are those of `Project.new_scene`.

    `ended` says why the game is over, once it is; the scene then plays on with no server.
    """

    def __init__(self, project: Project, limits: Limits | None = None, **options: Any) -> None:
        self._shared = Shared(project, is_server=False)
        self._limits = limits or Limits()
        self.scene = project.new_scene(**options)
        self.player = 0
        self._sampler = Sampler(self.scene)
        self._link: Link | None = None
        self._replica: Replica | None = None
        self._hello: Hello | None = None
        self._next_input = self._deadline = self._hello_sent_at = 0.0
        self._unheard: list[tuple[bytes, float]] = []  # messages, and when each arrived
        self._unheard_bytes = 0
        self._stand_in = StandIn(self._exchange, self._limits.stall)

    @property
    def ended(self) -> str:
        return self._link.ended if self._link else ""

    @property
    def is_playing(self) -> bool:
        """Whether the server's scene has arrived."""
        return bool(self._replica and self._replica.applied)

    def connect(self, uri: WebSocketURI, password: str = "") -> None:
        """Begins to join; `tick` or `wait` does the rest. Raises JoinError."""
        limits = self._limits
        self._deadline = time.perf_counter() + limits.silence
        try:
            stream = socket.create_connection((uri.host, uri.port), limits.silence)
            if uri.secure:
                stream = ssl.create_default_context().wrap_socket(stream, server_hostname=uri.host)
        except ConnectionRefusedError:
            raise JoinError(f"no server is listening there on port {uri.port}") from None
        except ssl.SSLEOFError:
            raise JoinError("it does not encrypt; with no proxy, leave out wss://") from None
        except (OSError, UnicodeError) as error:
            raise JoinError(getattr(error, "strerror", None) or str(error)) from None
        protocol = ClientProtocol(uri, max_size=limits.server_message)
        protocol.send_request(protocol.connect())
        self._link = Link(stream, protocol)
        self._link.flush()
        title, fingerprint = self._shared.project.title[:100], self._shared.fingerprint
        password = password.encode(errors="replace").decode()
        self._hello = Hello(PROTOCOL, wireplay.__version__, title, fingerprint, password)
        self._stand_in.start()

    def wait(self) -> None:
        """Until the scene has arrived. Raises JoinError."""
        assert self._link is not None
        with selectors.DefaultSelector() as selector:
            selector.register(self._link.stream, selectors.EVENT_READ)
            while not self.is_playing:
                if self.ended:
                    raise JoinError(self.ended)
                selector.select(0.05)
                self._receive(self._link)

    def tick(self, seconds: float) -> None:
        """Runs one frame. Raises GraphError if a file that the server names has errors."""
        link = self._link
        if link is not None and (self._unheard or not link.ended):
            self._receive(link)
        self.scene.tick(seconds)
        if link is None or link.ended or not self.is_playing:
            return
        self._sampler.sample()
        now = time.perf_counter()
        if now >= self._next_input and (controls := self._sampler.take()):
            self._next_input = max(self._next_input + INPUT_SECONDS, now - INPUT_SECONDS)
            with self._stand_in:
                link.send(encode(controls))

    def close(self) -> None:
        self._stand_in.close()
        if self._link is not None:
            self._link.end("the player quit", CloseCode.NORMAL_CLOSURE)
            self._link.receive(_READ_EACH_FRAME)
            self._link.close()
        self.scene.unload()

    def _receive(self, link: Link) -> None:
        with self._stand_in:
            self._exchange()
            messages, self._unheard, self._unheard_bytes = self._unheard, [], 0
        try:
            for message, arrived_at in messages:
                if self._replica is None:
                    self.player = decode(message, Welcome).player
                    self._replica = Replica(self.scene, self._shared, self.player, self._limits)
                else:
                    self._replica.receive(decode(message, Snapshot), arrived_at)
            if self._replica is not None:
                self._replica.advance(time.perf_counter())
        except BadMessage as error:
            with self._stand_in:
                link.end(f"the server sent a malformed message: {printable(str(error))}")
                self._unheard.clear()

    def _exchange(self) -> None:
        """During a long frame the stand-in runs this, so it touches nothing of the game."""
        link, limits = self._link, self._limits
        if link is None or link.ended:
            return
        messages = link.receive(_READ_EACH_FRAME)
        now = time.perf_counter()
        self._unheard += [(message, now) for message in messages]
        self._unheard_bytes += sum(len(message) + _COST_OF_KEEPING for message in messages)
        if self._hello and link.is_open:
            link.send(encode(self._hello))
            self._hello, self._hello_sent_at = None, now
        if now > (self._deadline if self._hello else link.heard_at + limits.silence):
            link.end(f"the server has not answered for {limits.silence:g} seconds")
        elif not (self._hello or self.is_playing) and now > self._hello_sent_at + limits.stall:
            link.end(f"the server has sent no scene in {limits.stall:g} seconds")
        elif link.backlog > limits.backlog:
            link.end("the server has stopped reading")
        elif self._unheard_bytes > limits.unheard_snapshots:
            link.end("the game stood still, and has fallen too far behind the server")
        link.flush()

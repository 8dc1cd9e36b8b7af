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
from wireplay.project.project import Project

_READ_EACH_FRAME = 4 * 1024 * 1024


class JoinError(Exception):
    """The server cannot be reached, or has refused."""


def parse_address(address: str) -> WebSocketURI:
    """`HOST`, `HOST:PORT`, or a `ws://` or `wss://` address. Raises ValueError."""
    try:
        if "://" not in address:
            parts = urlsplit(f"//{address}")
            address = f"ws://{parts.netloc}{'' if parts.port else f':{DEFAULT_PORT}'}{parts.path}"
        return parse_uri(address)
    except (ValueError, InvalidURI):
        raise ValueError("write it like localhost:7654 or wss://example.org/tanks") from None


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
        self._next_input = self._deadline = 0.0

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
        self._deadline = time.monotonic() + limits.silence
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
        if link is not None and not link.ended:
            self._receive(link)
        self.scene.tick(seconds)
        if link is None or link.ended or not self.is_playing:
            return
        self._sampler.sample()
        now = time.monotonic()
        if now >= self._next_input and (controls := self._sampler.take()):
            self._next_input = max(self._next_input + INPUT_SECONDS, now - INPUT_SECONDS)
            link.send(encode(controls))

    def close(self) -> None:
        if self._link is not None:
            self._link.end("the player quit", CloseCode.NORMAL_CLOSURE)
            self._link.receive(_READ_EACH_FRAME)
            self._link.close()
        self.scene.unload()

    def _receive(self, link: Link) -> None:
        limits = self._limits
        messages = link.receive(_READ_EACH_FRAME)
        now = time.monotonic()
        if self._hello and link.is_open:
            link.send(encode(self._hello))
            self._hello = None
        try:
            for message in messages:
                if self._replica is None:
                    self.player = decode(message, Welcome).player
                    self._replica = Replica(self.scene, self._shared, self.player, limits)
                else:
                    self._replica.receive(decode(message, Snapshot), now)
            if self._replica is not None:
                self._replica.advance(time.monotonic())
        except BadMessage as error:
            link.end(f"the server sent a malformed message: {printable(str(error))}")
        if now > (link.heard_at + limits.silence if self.is_playing else self._deadline):
            link.end(f"the server has not answered for {limits.silence:g} seconds")
        elif link.backlog > limits.backlog:
            link.end("the server has stopped reading")
        link.flush()

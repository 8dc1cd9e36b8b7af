"""One WebSocket over a socket that never blocks, so that a frame can poll it with no threads."""

from __future__ import annotations

import socket
import ssl
import time
from collections import deque
from contextlib import suppress

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, State
from websockets.server import ServerProtocol

from wireplay.network.messages import printable

_NOT_YET = (BlockingIOError, InterruptedError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
_LONGEST_REASON = 123  # bytes, by the WebSocket standard


class Link:
    """`ended` says why it is over, once it is. Nothing here raises for the other side's faults."""

    def __init__(self, stream: socket.socket, protocol: Protocol) -> None:
        stream.setblocking(False)
        with suppress(OSError):
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = stream
        self.protocol = protocol
        self.ended = ""
        self.is_broken = False  # nothing more can be sent or received
        self.backlog = self.bytes_received = self.frames_received = 0
        self.heard_at = time.perf_counter()
        self.last_pong = b""
        self._outgoing: deque[memoryview] = deque()
        self._fragments = bytearray()

    @property
    def is_open(self) -> bool:
        return not self.ended and self.protocol.state is State.OPEN

    def receive(self, most_bytes: int) -> list[bytes]:
        """The messages that have arrived whole. After the end, what arrives is thrown away."""
        messages: list[bytes] = []
        while most_bytes > 0 and not self.is_broken:
            try:
                data = self.stream.recv(min(most_bytes, 1 << 16))
            except _NOT_YET:
                break
            except OSError:
                data = b""
            if not data:
                self._break()
            elif not self.ended:
                self.heard_at = time.perf_counter()
                self.bytes_received += len(data)
                self._parse(data, messages)
            most_bytes -= len(data)
        return messages

    def _parse(self, data: bytes, messages: list[bytes]) -> None:
        protocol = self.protocol
        protocol.receive_data(data)
        for event in protocol.events_received():
            if isinstance(event, Request) and isinstance(protocol, ServerProtocol):
                if protocol.state is State.CONNECTING and not protocol.eof_sent:
                    protocol.send_response(protocol.accept(event))
            elif isinstance(event, Frame) and not self.ended:
                self.frames_received += 1
                if event.opcode is Opcode.PONG:
                    self.last_pong = bytes(event.data)
                elif event.opcode is Opcode.TEXT:
                    self.end("malformed message: it is text, not binary")
                elif event.opcode in (Opcode.BINARY, Opcode.CONT):
                    self._fragments += event.data
                    if event.fin:
                        messages.append(bytes(self._fragments))
                        self._fragments.clear()
        self.ended = self.ended or printable(self._failure())

    def _failure(self) -> str:
        protocol = self.protocol
        if protocol.handshake_exc is not None:
            return f"the handshake failed: {protocol.handshake_exc}"
        if protocol.close_rcvd is not None:
            return protocol.close_rcvd.reason or "the other side closed the connection"
        if protocol.parser_exc is not None:
            is_big = protocol.close_sent and protocol.close_sent.code == CloseCode.MESSAGE_TOO_BIG
            return f"{'oversized' if is_big else 'malformed'} message: {protocol.parser_exc}"
        return ""

    def send(self, message: bytes) -> None:
        if self.is_open:
            self.protocol.send_binary(message)
        self.flush()

    def flush(self) -> None:
        """Sends what the system will take now."""
        outgoing = self._outgoing
        for data in filter(None, self.protocol.data_to_send()):
            outgoing.append(memoryview(data))
            self.backlog += len(data)
        while outgoing and not self.is_broken:
            try:
                sent = self.stream.send(outgoing[0])
            except OSError:  # it is full, or broken, which `receive` finds after any unread reason
                return
            self.backlog -= sent
            outgoing[0] = outgoing[0][sent:]
            if not outgoing[0]:
                outgoing.popleft()

    def end(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        """Tells the other side why, in place of whatever has yet to be sent."""
        if self.ended:
            return
        self.ended = printable(reason)
        while len(self._outgoing) > 1:  # the first may be half sent
            self.backlog -= len(self._outgoing.pop())
        if self.protocol.state is State.OPEN:
            short = self.ended.encode()[:_LONGEST_REASON].decode(errors="ignore")
            self.protocol.send_close(code, short)
        self.flush()

    def stop_sending(self) -> None:
        """Closing outright, with data unread, could lose the reason on its way."""
        with suppress(OSError):
            self.stream.shutdown(socket.SHUT_WR)

    def _break(self) -> None:
        self.is_broken = True
        self.ended = self.ended or "the connection was lost"

    def close(self) -> None:
        self._break()
        self._outgoing.clear()
        self.stream.close()

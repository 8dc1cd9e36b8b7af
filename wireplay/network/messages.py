"""What crosses the network, as MessagePack, and the limits on it."""

from __future__ import annotations

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

T = TypeVar("T")

PROTOCOL = 2
DEFAULT_PORT = 7654
SNAPSHOT_SECONDS = 1 / 30
INPUT_SECONDS = 1 / 60
MOST_CHANGES = 64  # in one `Controls`

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Text = Annotated[str, Meta(max_length=1024)]
Coordinate = Annotated[float, Meta(ge=-1e12, le=1e12)]
# The id of a networked object, or 0 for the scene, and a step of the file that it came from.
Place = tuple[Id, Id]


class Limits(Struct, frozen=True):
    """Sizes are in bytes and times in seconds. docs/multiplayer.md states each."""

    players: int = 32
    newcomers: int = 64  # connections that are not playing: still greeting, or being closed
    client_message: int = 4096
    request: int = 16 * 1024
    messages_a_second: int = 120
    message_burst: int = 600
    handshake: float = 5
    silence: float = 10
    stall: float = 300  # how long either side may be busy, as with a load or a dragged window
    unheard_input: int = 1024 * 1024
    unheard_snapshots: int = 256 * 1024 * 1024
    backlog: int = 4 * 1024 * 1024
    server_message: int = 16 * 1024 * 1024
    objects: int = 100_000


class BadMessage(Exception):
    """The other side sent something that cannot be right."""


class Hello(Struct):
    """The client's first message. It is a map, so that any version can read `protocol`."""

    protocol: int
    version: Text = ""
    game: Text = ""
    fingerprint: Text = ""
    password: Text = ""


class Welcome(Struct):
    player: Annotated[int, Meta(ge=1, le=2**63 - 1)]


class Controls(Struct, array_like=True, forbid_unknown_fields=True):
    """Changes of actions, in order; the pointer on the screen and in the world; the wheel."""

    changes: Annotated[
        list[tuple[Text, Annotated[float, Meta(ge=0, le=1)]]], Meta(max_length=MOST_CHANGES)
    ] = []
    pointer: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    wheel: Annotated[float, Meta(ge=-1000, le=1000)] = 0.0


class Made(Struct, array_like=True):
    """One building of a file: the step and the id of each `Networked` that is left of it."""

    file: Text
    members: list[tuple[Id, Id]]


class Snapshot(Struct, omit_defaults=True):
    """What has changed, or with `scene` everything. For transforms see `transforms.py`."""

    time: Annotated[float, Meta(ge=0, le=1e12)]
    scene: Text = ""
    players: list[Id] | None = None
    made: list[Made] = []
    transforms: dict[str, bytes] = {}
    values: list[tuple[Id, Id, Any]] = []  # an object's id, a slot's number and its value
    globals: dict[str, Any] = {}
    events: list[tuple[str, list[Any], Place | None]] = []
    gone: list[Id] = []


def encode(message: object) -> bytes:
    return msgspec.msgpack.encode(message)


def decode(data: bytes, kind: type[T]) -> T:
    """Raises BadMessage. Only plain data comes out."""
    try:
        # Skipping through it first refuses a list that claims more items than were sent.
        msgspec.msgpack.decode(data, type=msgspec.Raw)
        return msgspec.msgpack.decode(data, type=kind)
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise BadMessage(str(error)) from None


def printable(text: str, most: int = 200) -> str:
    """The other side's words, made safe for a terminal."""
    return "".join(each if each.isprintable() else "?" for each in text[:most])

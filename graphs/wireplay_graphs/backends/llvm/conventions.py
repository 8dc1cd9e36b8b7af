"""What machine code and its host agree on.

Machine code holds no address of its own. Each function takes its module's *link table*: one word
for each column, number, constant and host call that it uses, which the host fills in for a scene.
Values cross between modules, and to and from Python, in the columns of the exchange.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.code import Column, Function, HostFunction, Site
from wireplay_graphs.machine.routines import Ints, View
from wireplay_graphs.types import Kind

# The first words of every link table: the core's link table, and its own first stop's number.
CORE, FIRST_STOP, RESERVED_LINKS = range(3)
EXCHANGE = "exchange"
IN_REGISTERS = 3  # so many leading ints are passed to an exported function directly
ENDED = 0  # as a stop's number: the run ends with no error
LONGEST_TRAIL = 512


class Functions(View, table="functions"):
    """The exported functions, by number.

    Each is `i64 f(ptr link, i64 number, i64, i64, i64)`, and gives less than 0 if it fails. One
    that runs slots takes their table, the first and the end, and gives the first it did not run.
    """

    address: Ints
    link: Ints
    # While it is profiled, `address` is the stopwatch's, which calls these.
    timed_address: Ints
    timed_link: Ints
    cycles: Ints
    calls: Ints


class Unwinding(View, table="unwinding"):
    """The failure that machine code is returning with."""

    exception: Ints  # if it came from Python: the addresses of its type, value and traceback
    length: Ints  # of the trail
    trail: Ints  # the numbers of the stops that it has passed, the innermost first
    caught: Ints  # its handle, once the host has made it
    request: Ints  # of a call to Python: the function's number and three ints


class Stop(NamedTuple):
    """A place at which a function can fail. With no cause, the failure began further in."""

    site: Site | None
    cause: Cause | None = None
    message: str = ""


@dataclass(eq=False)
class NumberLink:
    thing: object


@dataclass(eq=False)
class ValueLink:
    """The handle of a constant."""

    value: object


@dataclass(eq=False)
class HostLink:
    """The address of a Python function of no arguments, that makes the call from the exchange."""

    function: HostFunction
    site: Site | None  # of its first use


@dataclass(eq=False)
class ServiceLink:
    """The address of one of the host's own Python functions, by name."""

    name: str


Link = Column | NumberLink | ValueLink | HostLink | ServiceLink


@dataclass
class LlvmModule:
    text: str
    links: list[Link]  # from `RESERVED_LINKS` on
    stops: list[Stop]
    exports: dict[Function, str]
    exchange_rows: int


def in_exchange(kinds: Iterable[Kind]) -> list[tuple[Column, int]]:
    """The cell of each value."""
    counts: Counter[Kind] = Counter()
    cells = []
    for kind in kinds:
        cells.append((Column(EXCHANGE, kind, kind), counts[kind]))
        counts[kind] += 1
    return cells


def count_in_registers(kinds: Sequence[Kind]) -> int:
    leading = [kind == "int" for kind in kinds[:IN_REGISTERS]]
    return leading.index(False) if False in leading else len(leading)


def argument_kinds(function: HostFunction) -> list[Kind]:
    """What a call that only looks is given in the place of an object is its handle."""
    kinds = [lane.kind for each in function.parameters for lane in each.lanes]
    return ["int" if it == "object" and function.only_looks else it for it in kinds]

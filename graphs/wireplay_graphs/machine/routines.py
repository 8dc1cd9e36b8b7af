"""Routines: plain Python functions over columns, which also become machine code.

The Python tier and the host call a routine as it stands. For machine code, `translating.py` reads
its source and builds the same thing in the IR, so a routine keeps to the part of Python that is
described there. Its first parameter is a `View` of the scene's tables, or a group of views.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar, Protocol, TypeVar

from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.types import Kind

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

MACHINE = types.Provided(attrgetter("machine"))
SCALARS: dict[str, types.Type] = {
    "int": types.INT,
    "float": types.FLOAT,
    "bool": types.BOOL,
    "None": types.NOTHING,
    "BaseException": types.ANY,
}


class Cells(Protocol[T]):
    def __getitem__(self, row: int, /) -> T: ...
    def __setitem__(self, row: int, value: T, /) -> None: ...


Ints = Cells[int]
Floats = Cells[float]
Bools = Cells[bool]
Chars = Cells[int]
_KINDS: dict[str, Kind] = {"Ints": "int", "Floats": "float", "Bools": "bool", "Chars": "char"}


class View:
    """One table. The host sets each annotated attribute to the cells of the column of its name."""

    table: ClassVar[str]

    def __init_subclass__(cls, table: str) -> None:
        cls.table = table

    @classmethod
    def column(cls, name: str) -> Column:
        return Column(cls.table, name, _KINDS[cls.__annotations__[name]])

    @classmethod
    def columns(cls) -> list[Column]:
        return [cls.column(name) for name in cls.__annotations__]


def move(cells: Any, to: int, source: int, count: int) -> None:
    cells[to : to + count] = cells[source : source + count]


def scramble(value: int, factor: int, addend: int) -> int:
    return (value * factor + addend) & 0x7FFFFFFFFFFFFFFF


# Each routine, and whether its machine code is shared by all programs instead of copied into each.
ROUTINES: dict[Callable[..., Any], bool] = {}


def routine(function: F) -> F:
    ROUTINES[function] = True
    return function


def inline_routine(function: F) -> F:
    """For a short one on a hot path."""
    ROUTINES[function] = False
    return function

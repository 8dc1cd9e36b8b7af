"""A scene's exported functions by number, each on whichever tier it has reached."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.scene.schedule import Runner
from wireplay_engine.world.columns import Tables
from wireplay_graphs import types
from wireplay_graphs.backends.llvm import conventions
from wireplay_graphs.ir.code import Function
from wireplay_graphs.lowering.runs import Origin
from wireplay_graphs.machine.heap import FIRST_LAYOUT
from wireplay_nodes.running.flattening import lanes_of_layout
from wireplay_nodes.running.machine import view_of

if TYPE_CHECKING:
    from wireplay_nodes.running.native import Core


class Entrance(NamedTuple):
    """Where a function's machine code is, and what calls that from Python."""

    address: int
    link: int
    call: Callable[..., Any]


@dataclass(eq=False)
class Export:
    number: int
    function: Function
    file: str
    python: Callable[..., Any]
    runner: Runner | None = None  # if it runs slots
    native: Entrance | None = None  # while that is in use


class Chosen:
    """A number that is filled in at link time, so that the code is the same in every play."""

    def __init__(self, number: int) -> None:
        self.number = number


class Functions:
    """Numbers stand for other things too, such as the type of a flat list."""

    def __init__(self, tables: Tables) -> None:
        self._table = tables[conventions.Functions.table]
        self.cells = view_of(tables, conventions.Functions)
        self.things: list[Any] = [Origin(""), *[None] * (FIRST_LAYOUT - 1)]
        self.callables: list[Any] = [None] * FIRST_LAYOUT
        self.is_native = [False] * FIRST_LAYOUT
        self.exports: dict[int, Export] = {}
        self.core: Core | None = None
        # While a profile is taken, this gives a timed form of an export's Python function.
        self.stopwatch: Callable[[Export], Callable[..., Any]] | None = None
        self._numbers: dict[object, int] = {}
        self._free_numbers: list[int] = []

    def number_of(self, thing: object) -> int:
        if isinstance(thing, Chosen):
            return thing.number
        key = _description(thing) if isinstance(thing, types.Type) else thing
        if key not in self._numbers and self._free_numbers and isinstance(thing, Function):
            self._numbers[key] = number = self._free_numbers.pop()
            self.things[number] = thing
        elif key not in self._numbers:
            self._numbers[key] = len(self.things)
            self.things.append(thing)
            self.callables.append(None)
            self.is_native.append(False)
            self._table.reserve(len(self.things))
        return self._numbers[key]

    def numbers_of(self, functions: Iterable[Function]) -> list[int]:
        """Skips the functions that have no number."""
        return [self._numbers[it] for it in functions if it in self._numbers]

    def release(self, functions: Iterable[Function]) -> None:
        """Frees the functions' numbers for reuse."""
        for number in self.numbers_of(functions):
            del self._numbers[self.things[number]]
            self.exports.pop(number, None)
            self.things[number] = self.callables[number] = None
            self.is_native[number] = False
            for column in self._table.columns.values():
                column.cells[number] = 0
            self._free_numbers.append(number)

    def export(self, function: Function, file: str, python: Callable[..., Any]) -> Export:
        export = Export(self.number_of(function), function, file, python)
        if function.runs_slots:
            export.runner = Runner(export.number, python)
        self.exports[export.number] = export
        self.publish(export)
        return export

    def publish(self, export: Export) -> None:
        """Makes calls by number reach it as it is now."""
        number, native, cells, core = export.number, export.native, self.cells, self.core
        python = self.stopwatch(export) if self.stopwatch else export.python
        self.callables[number] = native.call if native else python
        self.is_native[number] = native is not None
        if export.runner is not None:
            export.runner.run = python
        if core is None:
            return
        if native is None:
            address, link = 0 if export.runner else core.address_of("in_python"), core.link
        elif self.stopwatch:
            cells.timed_address[number], cells.timed_link[number] = native.address, native.link
            address, link = core.address_of("timed"), core.link
        else:
            address, link = native.address, native.link
        cells.address[number], cells.link[number] = address, link

    def publish_all(self) -> None:
        for export in self.exports.values():
            self.publish(export)


def _description(kind: types.Type) -> object:
    """Equal for two types that have the same layout in the heap, and the same meaning."""
    return kind.signature, *[getattr(part, "table", "") for part in lanes_of_layout(kind)]

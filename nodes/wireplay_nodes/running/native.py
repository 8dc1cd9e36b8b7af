"""One scene's machine code: its link tables, and the ways in and out of it."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, assert_never

import numpy as np

from wireplay_engine.world import columns
from wireplay_graphs.backends.llvm import conventions
from wireplay_graphs.backends.llvm.conventions import (
    HostLink,
    NumberLink,
    ServiceLink,
    Stop,
    Unwinding,
    ValueLink,
)
from wireplay_graphs.backends.llvm.core import RESUME_DUE, SLIDE
from wireplay_graphs.failures import Cause, RunFailure, cause_of
from wireplay_graphs.ir.code import Column, Function
from wireplay_graphs.types import Kind
from wireplay_nodes.running import failures
from wireplay_nodes.running.compiling import NativeModule
from wireplay_nodes.running.functions import Entrance
from wireplay_nodes.running.heap import NO_FLOOR
from wireplay_nodes.running.linking import LinkedModule, follow
from wireplay_nodes.running.machine import view_of

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime

Cells = list[tuple[columns.Column, int]]
_FAST_CALL = 0x80  # METH_FASTCALL
_MOST_STACK = 1 << 20  # bytes: half of what Python has on Windows
_TOO_DEEP = "graphs and Python call each other too deeply; does this call itself?"


class LinkTable:
    """`callees` has the Python function behind each host call."""

    def __init__(self, core: Core, module: NativeModule) -> None:
        runtime, llvm = core.runtime, module.llvm
        self.module = module
        self._words = words = np.zeros(conventions.RESERVED_LINKS + len(llvm.links), np.int64)
        self.address: int = words.ctypes.data
        words[conventions.CORE] = core.link or self.address
        words[conventions.FIRST_STOP] = first = core.stops_given
        self._stops = range(first, first + len(llvm.stops))
        core.stops.update(zip(self._stops, llvm.stops, strict=True))
        core.stops_given = self._stops.stop
        runtime.tables[conventions.EXCHANGE].reserve(llvm.exchange_rows)
        self._slots = {it: at for at, it in enumerate(llvm.links, conventions.RESERVED_LINKS)}
        self._held: list[object] = []  # whatever it has the address of
        self._crossings = crossings = LinkedModule(runtime, module.crossings.python)
        self.callees = {it: crossings[each] for it, each in module.crossings.functions.items()}
        for link, slot in self._slots.items():
            match link:
                case Column():
                    pass
                case NumberLink(thing):
                    words[slot] = runtime.number_of(thing)
                case ValueLink(value):
                    words[slot] = runtime.heap.pin(value)
                case HostLink():
                    self.point(link, self.callees[link])
                case ServiceLink(name):
                    self.point(link, getattr(core, name))
                case _:
                    assert_never(link)
        used = [it for it in llvm.links if isinstance(it, Column)]
        self._stop_following = follow(runtime, used, self._point_at)

    def close(self, core: Core) -> None:
        self._stop_following()
        self._crossings.close()
        for number in self._stops:
            del core.stops[number]

    def point(self, link: conventions.Link, callee: Callable[[], object]) -> None:
        self._held.append(callee)
        self._words[self._slots[link]] = id(callee)

    def _point_at(self, column: Column, stored: columns.Column) -> None:
        self._words[self._slots[column]] = stored.address


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


@cache
def _definition(address: int) -> _MethodDefinition:
    return _MethodDefinition(b"enter", address, _FAST_CALL, None)


def _built_in(address: int, bound: object) -> Callable[..., int]:
    """Python calls a built-in function several times as fast as it does one through ctypes."""
    pointer, anything = ctypes.c_void_p, ctypes.py_object
    new = ctypes.PYFUNCTYPE(anything, pointer, anything, pointer, pointer)
    making = new(("PyCMethod_New", ctypes.pythonapi))
    function: Callable[..., int] = making(ctypes.addressof(_definition(address)), bound, None, None)
    return function


def _take_reference(address: int) -> Any:
    if not address:
        return None
    value = ctypes.cast(address, ctypes.py_object).value
    ctypes.pythonapi.Py_DecRef(ctypes.c_void_p(address))
    return value


class Core:
    def __init__(self, runtime: Runtime, module: NativeModule) -> None:
        self.runtime, self._heap, self._module = runtime, runtime.heap, module
        self._room = runtime.machine.room
        self._heap.expect_machine_code()
        runtime.tables[Unwinding.table].reserve(conventions.LONGEST_TRAIL)
        self._unwinding = view_of(runtime.tables, Unwinding)
        self.stops, self.stops_given = {0: Stop(None, Cause.ENDED)}, 1
        self.link = 0
        self.tables = [own := LinkTable(self, module)]
        self.link = own.address
        self.enter = _built_in(self.address_of("enter"), self.link)
        self._cells: dict[tuple[Kind, ...], Cells] = {}
        self._stack, self._stack_start = self._publish("stack"), 0
        self.drive, self.count = self._publish("drive"), self._publish("count")
        self.resume_due, self.slide = (
            self._publish(it.name, module.code.address_of(module.llvm.exports[it]))
            for it in (RESUME_DUE, SLIDE)
        )

    def address_of(self, name: str) -> int:
        return self._module.code.address_of(f"core.{name}")

    def _publish(self, name: str, address: int = 0) -> int:
        functions = self.runtime.functions
        number = functions.number_of(name)
        functions.cells.address[number] = address or self.address_of(name)
        functions.cells.link[number] = self.link
        return number

    def install(self, module: NativeModule) -> dict[Function, Entrance]:
        self.tables.append(table := LinkTable(self, module))
        return {
            function: Entrance(module.code.address_of(name), table.address, self._caller(function))
            for function, name in module.llvm.exports.items()
        }

    def uninstall(self, module: NativeModule) -> None:
        for table in [it for it in self.tables if it.module is module]:
            self.tables.remove(table)
            table.close(self)

    # From Python into machine code

    def run(self, number: int, a: int = 0, b: int = 0, c: int = 0) -> int:
        heap = self._heap
        floor, heap.floor = heap.floor, NO_FLOOR
        try:
            status = (self._enter_again if floor else self.enter)(number, a, b, c)
        finally:
            heap.floor = floor
        if status < 0:
            raise self._failure()
        if floor < self._room.owed_below[0]:
            heap.collector.collect_since(floor)
        return status

    def _enter_again(self, number: int, a: int, b: int, c: int) -> int:
        """From Python that machine code has called. Python's own limit misses native frames."""
        start, here = self._stack_start, self.enter(self._stack, 0, 0, 0)
        if start - here > _MOST_STACK:
            raise RunFailure(Cause.TOO_DEEP, _TOO_DEEP)
        self._stack_start = start or here
        try:
            return self.enter(number, a, b, c)
        finally:
            self._stack_start = start

    def _in_exchange(self, kinds: Sequence[Kind]) -> Cells:
        if (key := tuple(kinds)) not in self._cells:
            self.runtime.tables[conventions.EXCHANGE].reserve(len(kinds))
            cells = conventions.in_exchange(kinds)
            self._cells[key] = [(self.runtime.column(column), row) for column, row in cells]
        return self._cells[key]

    def _send(self, cells: Cells, values: Sequence[Any]) -> None:
        for at, (column, row) in enumerate(cells):
            value = values[at]
            column.cells[row] = self._heap.hold(value) if column.kind == "object" else value

    def _receive(self, cells: Cells) -> list[Any]:
        return [self._heap.read(column, row) for column, row in cells]

    def send(self, function: Function, arguments: Sequence[Any]) -> Sequence[int]:
        """Puts the arguments in the exchange, except those that it returns, which `run` takes."""
        kinds = [each.kind for each in function.parameters]
        direct = conventions.count_in_registers(kinds)
        self._send(self._in_exchange(kinds[direct:]), arguments[direct:])
        return arguments[:direct]

    def receive(self, function: Function) -> list[Any]:
        return self._receive(self._in_exchange(function.outputs))

    def _caller(self, function: Function) -> Callable[..., Any]:
        """Takes and gives what the function's Python form does."""
        number, run = self.runtime.functions.number_of(function), self.run
        kinds = [each.kind for each in function.parameters]
        direct = conventions.count_in_registers(kinds)
        sent, received = self._in_exchange(kinds[direct:]), self._in_exchange(function.outputs)

        def call(*arguments: Any) -> Any:
            if sent:
                self._send(sent, arguments[direct:])
            run(number, *arguments[:direct])
            if len(received) == 1:
                return self._heap.read(*received[0])
            return tuple(self._receive(received)) if received else None

        return call

    def _failure(self) -> BaseException:
        cells = self._unwinding
        stops = [self.stops[cells.trail[index]] for index in range(cells.length[0])]
        _, error, traceback = (_take_reference(cells.exception[row]) for row in range(3))
        cells.exception[0] = cells.exception[1] = cells.exception[2] = cells.length[0] = 0
        if error is None:
            assert stops[0].cause is not None
            error = RunFailure(stops[0].cause, stops[0].message)
        failure: BaseException = error.with_traceback(traceback)
        failures.add_sites(failure, [stop.site for stop in reversed(stops) if stop.site])
        return failure

    # What machine code asks of Python, beside its host calls

    def catch(self) -> None:
        error = self._failure()
        self._unwinding.caught[0] = self._heap.hold(
            None if cause_of(error) is Cause.ENDED else error
        )

    def run_requested(self) -> None:
        """Runs an exported function that has no machine code."""
        request, heap, functions = self._unwinding.request, self._heap, self.runtime.functions
        number, function = request[0], functions.exports[request[0]].function
        kinds = [each.kind for each in function.parameters]
        direct = conventions.count_in_registers(kinds)
        ints = [request[1 + at] for at in range(direct)]
        arguments = self._receive(self._in_exchange(kinds[direct:]))
        floor, heap.floor = heap.floor, self._room.births[0]
        try:
            result = functions.callables[number](*ints, *arguments)
        finally:
            heap.floor = floor
        if function.outputs:
            results = (result,) if len(function.outputs) == 1 else result
            self._send(self._in_exchange(function.outputs), results)

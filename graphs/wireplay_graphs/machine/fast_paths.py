"""The machine-code form of a host call: its usual cases, with the call itself for the rest.

So each error is raised, and each odd case decided, in one place: the Python function.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Function, HostFunction, Register
from wireplay_graphs.ir.hosting import call_host
from wireplay_graphs.ir.pruning import prune
from wireplay_graphs.ir.values import Value, constant, when

Native = Callable[[HostFunction], Function | None]


class NoFastPath(Exception):
    """These types are left to Python."""


class FastPath:
    """A function under construction. Its values hold handles where a graph's hold objects."""

    def __init__(self, call: HostFunction, name: str) -> None:
        self.result_type = call.result
        self.function = Function(name, holds_raw_handles=True)
        self.function.results = tuple([lane.kind for lane in call.result.lanes])
        self.builder = Builder(self.function)
        self._call = replace(call, native=None)

    def parameter(self, kind: types.Type) -> Value:
        lanes = [Register("int" if it.kind == "object" else it.kind) for it in kind.lanes]
        self.function.parameters += lanes
        return Value(self.builder, kind, tuple(lanes))

    def int(self, value: int) -> Value:
        return constant(self.builder, value)

    def give(self, result: Any = None) -> None:
        if result is not None and not isinstance(result, Value):
            result = constant(self.builder, result)
        self.builder.give(*(() if result is None else result.lanes))

    def give_if(self, condition: Value, result: Any = None) -> None:
        with when(condition):
            self.give(result)

    def leave_if(self, condition: Value) -> None:
        """Leaves it to Python. Nothing may have been changed yet."""
        with when(condition):
            self.builder.give(*self.builder.host(self._call, tuple(self.function.parameters)))


def native(build: Callable[..., Value | None]) -> Native:
    """`build` takes a `FastPath` and each argument that is not provided or fixed."""

    def function_for(call: HostFunction) -> Function | None:
        fast = FastPath(call, getattr(build, "__name__", "fast").strip("_"))
        given = (it for it in call.parameters if not isinstance(it, types.Provided | types.Fixed))
        try:
            result = build(fast, *[fast.parameter(kind) for kind in given])
        except NoFastPath:
            return None
        if not fast.builder.block or not isinstance(fast.builder.block[-1], code.Return):
            fast.give(result)
        prune(fast.function)
        return fast.function

    return function_for


@native
def is_held(_: FastPath, value: Value) -> Value:
    return value.apply("!=_int", 0)


def _is_something(value: object) -> bool:
    return value is not None


def holds_something(value: Value) -> Value:
    """Builds the test that a Python value is not None."""
    return call_host(_is_something, types.BOOL, value, effects=code.Effects.NONE, native=is_held)

"""Typed values under construction. Their Python operators build the language's operators."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import arithmetic
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Column, Constant, Operand, Register
from wireplay_graphs.types import BOOL, FLOAT, INT, STRING, Record, Type

_LITERAL_TYPES = {bool: BOOL, int: INT, float: FLOAT, str: STRING, type(None): types.NONE}


class Value:
    """`&`, `|` and `~` stand for and, or and not; both sides are evaluated."""

    __slots__ = ("builder", "lanes", "type")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, builder: Builder, kind: Type, lanes: tuple[Operand, ...]) -> None:
        self.builder = builder
        self.type = kind
        self.lanes = lanes
        if builder.function.waits:
            describe(lanes, kind)

    @property
    def lane(self) -> Operand:
        return self.lanes[0]

    @property
    def known(self) -> Any:
        """Its value, if it has one lane and that is known now. Otherwise None."""
        return self.lane.value if isinstance(self.lane, Constant) else None

    def like(self, other: Any) -> Value:
        """`other` as a value of the same function. It may be a Python number."""
        return other if isinstance(other, Value) else constant(self.builder, other)

    def field(self, name: str) -> Value:
        assert isinstance(self.type, Record)
        return Value(self.builder, self.type.fields[name], self.lanes[self.type.spans[name]])

    def replacing(self, name: str, part: Value) -> Value:
        assert isinstance(self.type, Record)
        lanes = list(self.lanes)
        lanes[self.type.spans[name]] = part.lanes
        return Value(self.builder, self.type, tuple(lanes))

    def __getattr__(self, name: str) -> Value:
        if isinstance(self.type, Record) and name in self.type.fields:
            return self.field(name)
        raise AttributeError(name)

    def __bool__(self) -> bool:
        raise TypeError("a graph's value is not known yet: use `when` or `select`")

    def split(self) -> list[Value]:
        """A value for each of its lanes."""
        pairs = zip(types.parts_of(self.type), self.lanes, strict=True)
        return [Value(self.builder, kind, (lane,)) for kind, lane in pairs]

    def plus(self, other: Any) -> Value:
        """Of ints whose sum is known to fit."""
        return self.apply("add_small", other)

    def minus(self, other: Any) -> Value:
        return self.apply("subtract_small", other)

    def times(self, other: Any) -> Value:
        return self.apply("multiply_small", other)

    def as_float(self) -> Value:
        return self.apply("to_float") if self.type is INT else self

    def apply(self, operation: str, *others: Any) -> Value:
        """One operation of `operations.py`, with this as its first operand."""
        lanes = [self.like(other).lane for other in others]
        return scalar(self.builder, self.builder.apply(operation, self.lane, *lanes))

    def select(self, yes: Any, no: Any) -> Value:
        """`yes` where this is true, else `no`. Both are evaluated."""
        yes, no = self.like(yes), self.like(no)
        if FLOAT in (yes.type, no.type):
            yes, no = yes.as_float(), no.as_float()
        lanes = [
            self.builder.apply(f"select_{one.kind}", self.lane, one, other)
            for one, other in zip(yes.lanes, no.lanes, strict=True)
        ]
        return Value(self.builder, yes.type, tuple(lanes))

    def is_an_error(self, message: str, cause: Cause = Cause.BAD_VALUE) -> None:
        """Ends the run with `message` where this is true."""
        self.builder.fail_if(self.lane, cause, message)

    def binary(self, symbol: str, other: Any) -> Value:
        left, right = self, self.like(other)
        builder = self.builder
        if left.type is INT and right.type is INT and symbol != "/":
            return scalar(builder, arithmetic.of_ints(builder, symbol, left.lane, right.lane))
        left, right = left.as_float(), right.as_float()
        wide = max(left, right, key=lambda side: len(side.lanes))
        lanes = [
            arithmetic.of_floats(
                builder, symbol, left.lanes[i % len(left.lanes)], right.lanes[i % len(right.lanes)]
            )
            for i in range(len(wide.lanes))
        ]
        return Value(builder, wide.type, tuple(lanes))

    def compare(self, symbol: str, other: Any) -> Value:
        """Of numbers, bools and enums."""
        left, right = self, self.like(other)
        if FLOAT in (left.type, right.type):
            left, right = left.as_float(), right.as_float()
        return left.apply(f"{symbol}_{left.lane.kind}", right)

    def __neg__(self) -> Value:
        if self.type is INT:
            return self.like(0) - self
        lanes = [self.builder.apply("negate_float", lane) for lane in self.lanes]
        return Value(self.builder, self.type, tuple(lanes))

    def __abs__(self) -> Value:
        if self.type is INT:
            return (self < 0).select(-self, self)
        lanes = [self.builder.apply("abs_float", lane) for lane in self.lanes]
        return Value(self.builder, self.type, tuple(lanes))

    def __add__(self, other: Any) -> Value:
        return self.binary("+", other)

    def __sub__(self, other: Any) -> Value:
        return self.binary("-", other)

    def __mul__(self, other: Any) -> Value:
        return self.binary("*", other)

    def __truediv__(self, other: Any) -> Value:
        return self.binary("/", other)

    def __floordiv__(self, other: Any) -> Value:
        return self.binary("//", other)

    def __mod__(self, other: Any) -> Value:
        return self.binary("%", other)

    def __pow__(self, other: Any) -> Value:
        return self.binary("**", other)

    def __radd__(self, other: Any) -> Value:
        return self.like(other) + self

    def __rsub__(self, other: Any) -> Value:
        return self.like(other) - self

    def __rmul__(self, other: Any) -> Value:
        return self.like(other) * self

    def __rtruediv__(self, other: Any) -> Value:
        return self.like(other) / self

    def __lt__(self, other: Any) -> Value:
        return self.compare("<", other)

    def __le__(self, other: Any) -> Value:
        return self.compare("<=", other)

    def __gt__(self, other: Any) -> Value:
        return self.compare(">", other)

    def __ge__(self, other: Any) -> Value:
        return self.compare(">=", other)

    def __eq__(self, other: Any) -> Value:  # type: ignore[override]
        return self.compare("==", other)

    def __ne__(self, other: Any) -> Value:  # type: ignore[override]
        return self.compare("!=", other)

    def __and__(self, other: Any) -> Value:
        return self.apply("and", other)

    def __or__(self, other: Any) -> Value:
        return self.apply("or", other)

    def __invert__(self) -> Value:
        return self.apply("not")


def describe(lanes: Sequence[Operand], kind: Type) -> None:
    """Notes what registers hold. The first type that says more than a lane's kind counts."""
    for lane, part in zip(lanes, types.parts_of(kind), strict=False):
        if type(lane) is Register and lane.holds is None and part is not types.RAW[lane.kind]:
            lane.holds = part


def scalar(builder: Builder, lane: Operand) -> Value:
    return Value(builder, types.RAW[lane.kind], (lane,))


def constant(builder: Builder, value: Any, kind: Type | None = None) -> Value:
    """A value with one lane. Any Python object will do, as an `ANY`."""
    kind = kind or _LITERAL_TYPES.get(type(value), types.ANY)
    return Value(builder, kind, (Constant(kind.lanes[0].kind, value),))


def parameter(builder: Builder, name: str, kind: Type) -> Value:
    """Adds one to the function that is being built."""
    registers = tuple([Register(lane.kind, name + lane.suffix) for lane in kind.lanes])
    builder.function.parameters += registers
    return Value(builder, kind, registers)


def record(kind: Record, *parts: Value) -> Value:
    return Value(parts[0].builder, kind, tuple([lane for part in parts for lane in part.lanes]))


def lanes_of(values: Sequence[Value]) -> tuple[Operand, ...]:
    return tuple([lane for value in values for lane in value.lanes])


def when(condition: Value) -> AbstractContextManager[None]:
    return condition.builder.when(condition.lane)


def break_if(condition: Value) -> None:
    with when(condition):
        condition.builder.jump("break")


def load(builder: Builder, column: Column, row: Value | None = None) -> Value:
    return scalar(builder, builder.load(column, ZERO if row is None else row.lane))


def store(column: Column, row: Value | None, value: Value) -> None:
    value.builder.store(column, ZERO if row is None else row.lane, value.lane)


class Mutable:
    """A local that can be assigned."""

    def __init__(self, initial: Value, hint: str = "") -> None:
        self._builder, self.type = initial.builder, initial.type
        self.registers = [
            self._builder.variable(operand, hint + lane.suffix)
            for operand, lane in zip(initial.lanes, initial.type.lanes, strict=True)
        ]
        if self._builder.function.waits:
            describe(self.registers, self.type)

    def get(self) -> Value:
        builder = self._builder
        return Value(builder, self.type, tuple([builder.read(each) for each in self.registers]))

    def set(self, value: Value) -> None:
        for register, lane in zip(self.registers, value.lanes, strict=True):
            self._builder.assign(register, lane)


@contextmanager
def counting(first: Value, end: Value, may_be_long: bool = False) -> Iterator[Value]:
    """A loop over the ints from `first` up to `end`."""
    upcoming = Mutable(first, "next")
    with first.builder.loop(may_be_long):
        index = upcoming.get()
        break_if(index >= end)
        upcoming.set(index.plus(1))
        yield index

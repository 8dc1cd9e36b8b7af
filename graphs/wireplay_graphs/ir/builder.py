"""Appends statements to a function, folding constants and reusing what is already known."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import FALSE, TRUE, Block, Column, Constant, Operand, Register, Site
from wireplay_graphs.ir.operations import INT_MAX, INT_MIN, OPERATIONS, evaluator
from wireplay_graphs.types import Kind

# Branching copies what is known, so it stays small.
_MOST_KNOWN = 96
_CHECKED = {"+": operator.add, "-": operator.sub, "*": operator.mul}

Known = dict[tuple[Any, ...], Operand]


class Builder:
    def __init__(self, function: code.Function) -> None:
        self.function = function
        self.block = function.body
        self.site: Site | None = None
        self.nesting = 0
        # Facts that hold for the whole function, such as the row that `self` stands for.
        self.notes: dict[Operand, Operand] = {}
        self.holders: dict[Operand, Operand] = {}  # the object that each component was got from
        self._known: Known = {}
        self._last_if: tuple[code.If, Known, Known] | None = None

    def _remember(self, key: tuple[Any, ...], value: Operand) -> None:
        if len(self._known) >= _MOST_KNOWN:
            del self._known[next(iter(self._known))]
        self._known[key] = value

    def forget(self) -> None:
        """Anything may have changed."""
        self._known = {}

    def apply(self, operation: str, *operands: Operand) -> Operand:
        kind = OPERATIONS[operation].result
        first = operands[0]
        if isinstance(first, Constant):
            if operation.startswith("select"):
                return operands[1] if first.value else operands[2]
            if operation in ("and", "or"):
                return operands[1] if first.value == (operation == "and") else first
            if all(isinstance(operand, Constant) for operand in operands):
                return _folded(operation, kind, operands)
        key = (operation, *operands)
        if key not in self._known:
            target = Register(kind)
            self.block.append(code.Set(target, operation, operands))
            self._remember(key, target)
        return self._known[key]

    def checked(self, symbol: str, left: Operand, right: Operand) -> Operand:
        if isinstance(left, Constant) and isinstance(right, Constant):
            result = _CHECKED[symbol](left.value, right.value)
            if INT_MIN <= result <= INT_MAX:
                return Constant("int", result)
        target = Register("int")
        self.block.append(code.Checked(target, symbol, (left, right), self.site))
        return target

    def fail_if(self, condition: Operand, cause: Cause, message: str) -> None:
        if condition != FALSE and ("passed", condition) not in self._known:
            self.block.append(code.FailIf((condition,), cause, message, self.site))
            if condition != TRUE:
                self._remember(("passed", condition), TRUE)

    def load(self, column: Column, row: Operand) -> Operand:
        key = (column, row)
        if key not in self._known:
            kind = "int" if column.kind == "char" else column.kind
            target = Register(kind, column.name.partition(":")[0])
            self.block.append(code.Load(target, column, (row,)))
            self._remember(key, target)
        return self._known[key]

    def store(self, column: Column, row: Operand, value: Operand) -> None:
        if self._known.get((column, row)) != value:
            self.block.append(code.Store(column, (row, value), self.site))
            self.assume(column, row, value)

    def assume(self, column: Column, row: Operand, value: Operand) -> None:
        """The cell is known to hold `value`. Any other row may be the same one."""
        name = column.name
        for key in [key for key in self._known if getattr(key[0], "name", None) == name]:
            del self._known[key]
        self._remember((column, row), value)

    def variable(self, initial: Operand, hint: str = "") -> Register:
        register = Register(initial.kind, hint, mutable=True)
        self.assign(register, initial)
        return register

    def assign(self, variable: Register, value: Operand) -> None:
        self.block.append(code.Set(variable, f"copy_{variable.kind}", (value,)))

    def read(self, variable: Register) -> Register:
        """What a variable holds now. Operations take this, never the variable itself."""
        copy = Register(variable.kind)
        self.assign(copy, variable)
        return copy

    def number(self, thing: object) -> Register:
        target = Register("int", "number")
        self.block.append(code.Number(target, thing))
        return target

    def host(
        self, function: code.HostFunction, operands: tuple[Operand, ...]
    ) -> tuple[Register, ...]:
        targets = tuple([Register(lane.kind) for lane in function.result.lanes])
        self.block.append(code.HostCall(targets, function, operands, self.site))
        if function.effects is code.Effects.ANY:
            self.forget()
        return targets

    def call(self, function: code.Function, operands: tuple[Operand, ...]) -> tuple[Register, ...]:
        targets = tuple([Register(kind) for kind in function.outputs])
        self.add(code.Call(targets, function, operands, self.site))
        return targets

    def invoke(
        self, number: Operand, arguments: tuple[Operand, ...], results: tuple[Kind, ...] = ()
    ) -> tuple[Register, ...]:
        targets = tuple([Register(kind) for kind in results])
        self.add(code.Invoke(targets, (number, *arguments), self.site))
        return targets

    def give(self, *results: Operand) -> None:
        self.block.append(code.Return(results))

    def add(self, statement: code.Statement) -> None:
        self.block.append(statement)
        self.forget()

    def jump(self, keyword: Literal["break", "continue"]) -> None:
        self.block.append(code.Jump(keyword))

    @contextmanager
    def _inside(self, block: Block) -> Iterator[None]:
        outer, self.block = self.block, block
        self.nesting += 1
        try:
            yield
        finally:
            self.block = outer
            self.nesting -= 1

    @contextmanager
    def when(self, condition: Operand) -> Iterator[None]:
        statement = code.If((condition,), [], [])
        self.block.append(statement)
        before, self._known = self._known, dict(self._known)
        with self._inside(statement.then):
            yield
        after = before if _leaves(statement.then) else _common(before, self._known)
        self._last_if = (statement, before, after)
        self._known = dict(after)

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Follows a `when` at once."""
        assert self._last_if is not None and self.block[-1] is self._last_if[0]
        statement, self._known, after_then = self._last_if
        self._known = dict(self._known)
        with self._inside(statement.otherwise):
            yield
        self._known = _common(after_then, self._known)

    @contextmanager
    def loop(self, may_be_long: bool = False) -> Iterator[None]:
        statement = code.Loop([], may_be_long)
        self.add(statement)
        with self._inside(statement.body):
            yield
        self.forget()

    def attempt(self) -> code.Try:
        """Fill each of its blocks `within` it."""
        statement = code.Try([], Register("object", "error"), [], [])
        self.add(statement)
        return statement

    @contextmanager
    def within(self, block: Block) -> Iterator[None]:
        self.forget()
        with self._inside(block):
            yield
        self.forget()

    @contextmanager
    def aside(self) -> Iterator[Block]:
        """Collects the statements of a lazy expression, to be placed later."""
        block: Block = []
        before, self._known = self._known, dict(self._known)
        with self._inside(block):
            yield block
        self._known = _common(before, self._known)


def is_harmless(block: Block) -> bool:
    """Whether running it when it is not needed changes nothing."""
    return all(isinstance(statement, code.Set | code.Load) for statement in block)


def _leaves(block: Block) -> bool:
    return bool(block) and isinstance(block[-1], code.Jump | code.Return)


def _common(one: Known, other: Known) -> Known:
    return {key: value for key, value in one.items() if other.get(key) is value}


def _folded(operation: str, kind: Kind, operands: tuple[Any, ...]) -> Constant:
    try:
        return Constant(kind, evaluator(operation)(*[operand.value for operand in operands]))
    except (ArithmeticError, ValueError):  # the check before it always fails, so any value will do
        return Constant(kind, 0.0 if kind == "float" else 0)

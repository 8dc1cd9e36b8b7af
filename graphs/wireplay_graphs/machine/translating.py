"""Builds the calls of routines, and a routine's IR from its Python source.

A routine may use ints, floats and bools in locals; the cells of views; constants of its module;
arithmetic, comparisons, `and`, `or`, `not` and `a if c else b`; `if`, `while`, `for` over a
`range`, `try` and `return`; `raise RunFailure` with constants; other routines; methods of the host;
and `min`, `max`, `move` and `scramble`. Ints are not checked for overflow.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir import code, hosting
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Column, Effects, Function, HostFunction, Register
from wireplay_graphs.ir.pruning import prune
from wireplay_graphs.ir.values import Mutable, Value, break_if, constant, counting, scalar, when
from wireplay_graphs.machine import routines, state

_OF_INTS: dict[type, str] = {
    ast.Add: "add_small",
    ast.Sub: "subtract_small",
    ast.Mult: "multiply_small",
    ast.FloorDiv: "floor_divide_int",
    ast.Mod: "modulo_int",
    ast.BitAnd: "bit_and",
    ast.BitOr: "bit_or",
    ast.BitXor: "bit_xor",
    ast.LShift: "shift_left",
    ast.RShift: "shift_right",
}
_OF_FLOATS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
_COMPARISONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}


@cache
def signature_of(function: Callable[..., Any]) -> HostFunction:
    _, *parameters, result = function.__annotations__.values()
    return HostFunction(
        function,
        (routines.MACHINE, *[routines.SCALARS[each] for each in parameters]),
        routines.SCALARS[result],
        Effects.ANY,
        trust="exact",
        native=partial(_translated, function),
    )


def _translated(function: Callable[..., Any], _: HostFunction) -> Function:
    return translate(function)


def call_routine(builder: Builder, function: Callable[..., Any], *arguments: Any) -> Value:
    """Each argument is a `Value` of one lane, or a Python number."""
    lanes = [(it if isinstance(it, Value) else constant(builder, it)).lane for it in arguments]
    signature = signature_of(function)
    return Value(builder, signature.result, builder.host(signature, tuple(lanes)))


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    # An exported game has the source beside the compiled file's name.
    source = Path(str(sys.modules[module].__file__)).with_suffix(".py").read_bytes()
    return {it.name: it for it in ast.parse(source).body if isinstance(it, ast.FunctionDef)}


@cache
def translate(routine: Callable[..., Any]) -> Function:
    signature = signature_of(routine)
    function = Function(
        f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}",
        results=tuple([lane.kind for lane in signature.result.lanes]),
        is_shared=routines.ROUTINES[routine],
        holds_raw_handles=routine.__globals__.get("HOLDS_RAW_HANDLES", False),
    )
    translator = _Translator(function, routine.__globals__)
    definition = _definitions(routine.__module__)[routine.__name__]
    first, *others = definition.args.args
    translator.names[first.arg] = state.Machine
    for argument, kind in zip(others, signature.parameters[1:], strict=True):
        function.parameters.append(register := Register(kind.lanes[0].kind, argument.arg))
        translator.names[argument.arg] = Mutable(scalar(translator.builder, register))
    translator.block(definition.body)
    prune(function)
    return function


class _Translator:
    def __init__(self, function: Function, module: dict[str, Any]) -> None:
        self.builder = Builder(function)
        self.names: dict[str, Any] = {}
        self._module = module

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        builder = self.builder
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._evaluate(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)):
                for target, value in zip(targets, list(map(self._evaluate, parts)), strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, value):
                result = self._evaluate(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AugAssign(target, symbol, value):
                self._assign(target, self._evaluate(ast.BinOp(target, symbol, value)))
            case ast.If(test, body, otherwise):
                with when(self._truth(test)):
                    self.block(body)
                with builder.otherwise():
                    self.block(otherwise)
            case ast.While(test, body, []):
                with builder.loop():
                    break_if(~self._truth(test))
                    self.block(body)
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                first, end = [constant(builder, 0), *map(self._value, bounds)][-2:]
                with counting(first, end) as index:
                    self._assign(target, index)
                    self.block(body)
            case ast.Break() | ast.Continue():
                builder.jump("break" if isinstance(statement, ast.Break) else "continue")
            case ast.Return(value):
                builder.give(*(self._value(value).lanes if value else ()))
            case ast.Raise(ast.Call(ast.Name("RunFailure"), arguments)):
                cause, *message = map(self._evaluate, arguments)
                builder.fail_if(code.TRUE, cause, "".join(message))
            case ast.Try(body, [ast.ExceptHandler(_, str(name), handler)], otherwise, []):
                attempt = builder.attempt()
                self.names[name] = scalar(builder, attempt.error)
                for block, part in zip(
                    code.blocks_of(attempt), (body, handler, otherwise), strict=True
                ):
                    with builder.within(block):
                        self.block(part)
            case _:
                raise SyntaxError(f"a routine cannot have `{ast.unparse(statement)}`")

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(value, bool | int | float):
            value = constant(self.builder, value)
        if isinstance(target, ast.Subscript):
            column, row = self._evaluate(target.value), self._value(target.slice)
            self.builder.store(column, row.lane, _as(column.kind, value).lane)
            return
        assert isinstance(target, ast.Name)
        if isinstance(held := self.names.get(target.id), Mutable):
            held.set(_as(held.registers[0].kind, value))
        else:
            self.names[target.id] = Mutable(value, target.id) if isinstance(value, Value) else value

    def _value(self, expression: ast.expr) -> Value:
        result = self._evaluate(expression)
        return result if isinstance(result, Value) else constant(self.builder, result)

    def _truth(self, expression: ast.expr) -> Value:
        value = self._value(expression)
        return value if value.type is types.BOOL else value != 0

    def _evaluate(self, expression: ast.expr) -> Any:
        """A `Value`, or what is known when translating: a constant, a view or a column."""
        match expression:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                found = self.names[name] if name in self.names else self._module[name]
                return found.get() if isinstance(found, Mutable) else found
            case ast.Attribute(holder, name):
                return _member(self._evaluate(holder), name)
            case ast.Subscript(holder, index):
                column = self._evaluate(holder)
                return scalar(self.builder, self.builder.load(column, self._value(index).lane))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self._truth(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self._evaluate(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, symbol, right):
                one, other = self._value(left), self._value(right)
                if types.FLOAT in (one.type, other.type):
                    return one.binary(_OF_FLOATS[type(symbol)], other)
                return _as("int", one).apply(_OF_INTS[type(symbol)], _as("int", other))
            case ast.Compare(left, symbols, others):
                sides = [self._value(each) for each in (left, *others)]
                holds = constant(self.builder, True)
                for one, comparison, other in zip(sides, symbols, sides[1:], strict=False):
                    holds &= one.compare(_COMPARISONS[type(comparison)], other)
                return holds
            case ast.BoolOp(symbol, [first, *rest]):
                result = Mutable(self._truth(first))
                for each in rest:
                    with when(result.get() if isinstance(symbol, ast.And) else ~result.get()):
                        result.set(self._truth(each))
                return result.get()
            case ast.IfExp(test, yes, no):  # both sides are evaluated
                return self._truth(test).select(self._value(yes), self._value(no))
            case ast.Call(callee, arguments, []):
                return self._call(callee, arguments)
        raise SyntaxError(f"a routine cannot have `{ast.unparse(expression)}`")

    def _call(self, callee: ast.expr, arguments: list[ast.expr]) -> Value | None:
        builder = self.builder
        match callee:
            case ast.Name("min" | "max" as name):
                one, other = map(self._value, arguments)
                return (other < one if name == "min" else other > one).select(other, one)
            case ast.Name("scramble"):
                first, *others = map(self._value, arguments)
                return first.apply("scramble", *others)
            case ast.Name("move"):
                to, source, count = (self._value(each).lane for each in arguments[1:])
                builder.add(code.Move(self._evaluate(arguments[0]), (to, source, count)))
                return None
            case ast.Name("is_error"):
                return state.build_is_error(self._value(arguments[0]))
            case ast.Attribute(ast.Attribute(_, "resumers"), "resume"):
                number, frame = (self._value(each).lane for each in arguments)
                return scalar(builder, builder.invoke(number, (frame,), ("int",))[0])
            case ast.Attribute(ast.Attribute(_, "host"), name):
                result = routines.SCALARS[getattr(state.Host, name).__annotations__["return"]]
                host, values = hosting.provided(builder, state.HOST), map(self._value, arguments)
                return hosting.call_host(hosting.method(name), result, host, *values, trust="exact")
        function = self._evaluate(callee)
        kinds = signature_of(function).parameters[1:]
        pairs = zip(kinds, map(self._value, arguments[1:]), strict=True)
        return call_routine(builder, function, *[_as(k.lanes[0].kind, it) for k, it in pairs])


def _member(holder: Any, name: str) -> Column | Any:
    if holder is state.Machine:
        return state.VIEWS[name]
    is_view = isinstance(holder, type) and issubclass(holder, routines.View)
    return holder.column(name) if is_view else getattr(holder, name)


def _as(kind: types.Kind, value: Value) -> Value:
    """Makes the conversions that Python makes by itself."""
    if kind == "float":
        return value.as_float()
    if kind == "int" and value.type is types.BOOL:
        return value.select(1, 0)
    assert value.lane.kind == kind or kind in ("int", "char"), (kind, value.type)
    return value

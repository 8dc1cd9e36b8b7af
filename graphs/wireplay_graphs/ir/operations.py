"""Each scalar operation, as both tiers print it. The two forms agree bit for bit.

None can fail: the builder puts a `FailIf` before any input on which Python would raise.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from wireplay_graphs.types import Kind

INT_MIN, INT_MAX = -(1 << 63), (1 << 63) - 1


class Operation(NamedTuple):
    result: Kind
    python: str
    llvm: str


def _or_infinity(function: Callable[..., float]) -> Callable[..., float]:
    def guarded(*arguments: float) -> float:
        try:
            return function(*arguments)
        except OverflowError:
            return math.inf

    return guarded


_LIBM = {"sin": 1, "cos": 1, "tan": 1, "asin": 1, "acos": 1, "atan2": 2, "log": 1}
_LIBM |= {"exp": 1, "pow": 2}
LIBM_ARITY = _LIBM | {"fmod": 2}

PYTHON_HELPERS: dict[str, Any] = {name: getattr(math, name) for name in (*_LIBM, "sqrt", "floor")}
PYTHON_HELPERS |= {"exp": _or_infinity(math.exp), "pow": _or_infinity(math.pow)}
PYTHON_HELPERS["float_bits"] = lambda value: struct.unpack("q", struct.pack("d", value))[0]
PYTHON_HELPERS["bits_float"] = lambda bits: struct.unpack("d", struct.pack("q", bits))[0]

OPERATIONS = {
    "add_float": Operation("float", "{0} + {1}", "fadd double {0}, {1}"),
    "subtract_float": Operation("float", "{0} - {1}", "fsub double {0}, {1}"),
    "multiply_float": Operation("float", "{0} * {1}", "fmul double {0}, {1}"),
    "divide_float": Operation("float", "{0} / {1}", "fdiv double {0}, {1}"),
    "modulo_float": Operation("float", "{0} % {1}", "call double @modulo(double {0}, double {1})"),
    "floor_divide_float": Operation(
        "float", "{0} // {1}", "call double @floor_divide(double {0}, double {1})"
    ),
    "negate_float": Operation("float", "-{0}", "fneg double {0}"),
    "abs_float": Operation("float", "abs({0})", "call double @llvm.fabs.f64(double {0})"),
    "sqrt": Operation("float", "sqrt({0})", "call double @llvm.sqrt.f64(double {0})"),
    "to_float": Operation("float", "float({0})", "sitofp i64 {0} to double"),
    "truncate": Operation("int", "int({0})", "fptosi double {0} to i64"),
    "floor": Operation("int", "floor({0})", "call i64 @floor_to_int(double {0})"),
    # These three are for results that are known to fit.
    "add_small": Operation("int", "{0} + {1}", "add i64 {0}, {1}"),
    "subtract_small": Operation("int", "{0} - {1}", "sub i64 {0}, {1}"),
    "multiply_small": Operation("int", "{0} * {1}", "mul i64 {0}, {1}"),
    "modulo_int": Operation("int", "{0} % {1}", "call i64 @modulo_int(i64 {0}, i64 {1})"),
    "floor_divide_int": Operation(
        "int", "{0} // {1}", "call i64 @floor_divide_int(i64 {0}, i64 {1})"
    ),
    "bit_and": Operation("int", "{0} & {1}", "and i64 {0}, {1}"),
    "bit_xor": Operation("int", "{0} ^ {1}", "xor i64 {0}, {1}"),
    "bit_or": Operation("int", "{0} | {1}", "or i64 {0}, {1}"),
    "shift_left": Operation("int", "{0} << {1}", "shl i64 {0}, {1}"),
    "float_bits": Operation("int", "float_bits({0})", "bitcast double {0} to i64"),
    "bits_float": Operation("float", "bits_float({0})", "bitcast i64 {0} to double"),
    "shift_right": Operation("int", "{0} >> {1}", "ashr i64 {0}, {1}"),
    # a * b + c, keeping the low 63 bits: the step of random generators and hashes.
    "scramble": Operation(
        "int",
        "({0} * {1} + {2}) & 0x7FFFFFFFFFFFFFFF",
        "call i64 @scramble(i64 {0}, i64 {1}, i64 {2})",
    ),
    "not": Operation("bool", "not {0}", "xor i1 {0}, true"),
    "and": Operation("bool", "{0} and {1}", "select i1 {0}, i1 {1}, i1 false"),
    "or": Operation("bool", "{0} or {1}", "select i1 {0}, i1 true, i1 {1}"),
    "==_bool": Operation("bool", "{0} == {1}", "icmp eq i1 {0}, {1}"),
    "!=_bool": Operation("bool", "{0} != {1}", "icmp ne i1 {0}, {1}"),
}
LLVM_TYPES: dict[Kind, str] = {"float": "double", "int": "i64", "bool": "i1", "object": "i64"}

for _name, _arity in _LIBM.items():
    _slots = [f"{{{index}}}" for index in range(_arity)]
    OPERATIONS[_name] = Operation(
        "float",
        f"{_name}({', '.join(_slots)})",
        f"call double @{_name}({', '.join('double ' + slot for slot in _slots)}) nobuiltin",
    )
for _symbol, _ordered, _signed in (
    ("<", "olt", "slt"),
    ("<=", "ole", "sle"),
    (">", "ogt", "sgt"),
    (">=", "oge", "sge"),
    ("==", "oeq", "eq"),
    ("!=", "une", "ne"),
):
    _python = f"{{0}} {_symbol} {{1}}"
    OPERATIONS[f"{_symbol}_float"] = Operation(
        "bool", _python, f"fcmp {_ordered} double {{0}}, {{1}}"
    )
    OPERATIONS[f"{_symbol}_int"] = Operation("bool", _python, f"icmp {_signed} i64 {{0}}, {{1}}")
for _kind, _type in LLVM_TYPES.items():
    OPERATIONS[f"copy_{_kind}"] = Operation(_kind, "{0}", "")
    OPERATIONS[f"select_{_kind}"] = Operation(
        _kind, "{1} if {0} else {2}", f"select i1 {{0}}, {_type} {{1}}, {_type} {{2}}"
    )


@cache
def evaluator(operation: str) -> Callable[..., Any]:
    """The operation as a Python function, for folding constants."""
    body = OPERATIONS[operation].python.format("a", "b", "c")
    function: Callable[..., Any] = eval(f"lambda a, b=0, c=0: {body}", dict(PYTHON_HELPERS))
    return function

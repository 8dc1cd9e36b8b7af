"""Each scalar operation, as both tiers print it. The two forms agree bit for bit.

None can fail: the builder puts a `FailIf` before any input on which Python would raise.
"""

from __future__ import annotations

import math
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
LLVM_TYPES: dict[Kind, str] = {"float": "double", "int": "i64", "bool": "i1", "object": ""}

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

# Python's rules for % and //: the remainder takes the sign of the divisor.
LLVM_HELPERS = """
declare double @llvm.fabs.f64(double)
declare double @llvm.sqrt.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.copysign.f64(double, double)
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)

define internal i64 @floor_to_int(double %a) alwaysinline {
  %whole = call double @llvm.floor.f64(double %a)
  %result = fptosi double %whole to i64
  ret i64 %result
}
define internal i64 @scramble(i64 %a, i64 %b, i64 %c) alwaysinline {
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  %result = and i64 %sum, 9223372036854775807
  ret i64 %result
}
define internal i1 @signs_differ(i64 %rest, i64 %b) alwaysinline {
  %some = icmp ne i64 %rest, 0
  %mixed = xor i64 %rest, %b
  %negative = icmp slt i64 %mixed, 0
  %result = and i1 %some, %negative
  ret i1 %result
}
define internal i64 @modulo_int(i64 %a, i64 %b) alwaysinline {
  %would_trap = icmp eq i64 %b, -1
  %divisor = select i1 %would_trap, i64 1, i64 %b
  %rest = srem i64 %a, %divisor
  %adjust = call i1 @signs_differ(i64 %rest, i64 %b)
  %wrapped = add i64 %rest, %b
  %result = select i1 %adjust, i64 %wrapped, i64 %rest
  ret i64 %result
}
define internal i64 @floor_divide_int(i64 %a, i64 %b) alwaysinline {
  %quotient = sdiv i64 %a, %b
  %rest = srem i64 %a, %b
  %adjust = call i1 @signs_differ(i64 %rest, i64 %b)
  %step = zext i1 %adjust to i64
  %result = sub i64 %quotient, %step
  ret i64 %result
}
define internal i1 @float_signs_differ(double %rest, double %b) alwaysinline {
  %some = fcmp une double %rest, 0.0
  %rest_negative = fcmp olt double %rest, 0.0
  %b_negative = fcmp olt double %b, 0.0
  %mixed = xor i1 %rest_negative, %b_negative
  %result = and i1 %some, %mixed
  ret i1 %result
}
define internal double @modulo(double %a, double %b) alwaysinline {
  ; fmod is slow, and a value that wraps round is seldom more than one period out.
  %twice = fadd double %b, %b
  %above_zero = fcmp ogt double %a, 0.0
  %below_twice = fcmp olt double %a, %twice
  %is_near = and i1 %above_zero, %below_twice
  br i1 %is_near, label %near, label %far
near:
  %inside = fcmp olt double %a, %b
  %less_one = fsub double %a, %b
  %near_result = select i1 %inside, double %a, double %less_one
  ret double %near_result
far:
  %rest = call double @fmod(double %a, double %b) nobuiltin
  %adjust = call i1 @float_signs_differ(double %rest, double %b)
  %wrapped = fadd double %rest, %b
  %adjusted = select i1 %adjust, double %wrapped, double %rest
  %exact = fcmp oeq double %rest, 0.0
  %zero = call double @llvm.copysign.f64(double 0.0, double %b)
  %result = select i1 %exact, double %zero, double %adjusted
  ret double %result
}
define internal double @floor_divide(double %a, double %b) alwaysinline {
  %rest = call double @fmod(double %a, double %b) nobuiltin
  %adjust = call i1 @float_signs_differ(double %rest, double %b)
  %multiple = fsub double %a, %rest
  %rough = fdiv double %multiple, %b
  %lower = fsub double %rough, 1.0
  %quotient = select i1 %adjust, double %lower, double %rough
  %whole = call double @llvm.floor.f64(double %quotient)
  %excess = fsub double %quotient, %whole
  %nearer_above = fcmp ogt double %excess, 0.5
  %above = fadd double %whole, 1.0
  %nearest = select i1 %nearer_above, double %above, double %whole
  %is_zero = fcmp oeq double %quotient, 0.0
  %ratio = fdiv double %a, %b
  %zero = call double @llvm.copysign.f64(double 0.0, double %ratio)
  %result = select i1 %is_zero, double %zero, double %nearest
  ret double %result
}
""" + "".join(
    f"declare double @{name}({', '.join(['double'] * arity)}) nobuiltin nounwind memory(none)\n"
    for name, arity in LIBM_ARITY.items()
)


@cache
def evaluator(operation: str) -> Callable[..., Any]:
    """The operation as a Python function, for folding constants."""
    body = OPERATIONS[operation].python.format("a", "b", "c")
    function: Callable[..., Any] = eval(f"lambda a, b=0, c=0: {body}", dict(PYTHON_HELPERS))
    return function

"""What the arithmetic operators mean, errors included."""

from __future__ import annotations

import math

from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Constant, Operand
from wireplay_graphs.ir.operations import INT_MAX, INT_MIN

OVERFLOW = "the result is too large for an int"
_BY_ZERO = Cause.DIVISION_BY_ZERO, "division by zero"
_FLOAT_OPERATIONS = {
    "+": "add_float",
    "-": "subtract_float",
    "*": "multiply_float",
    "/": "divide_float",
    "//": "floor_divide_float",
    "%": "modulo_float",
}
BIT_OPERATORS = ("&", "|", "^", "<<", ">>")
_OF_EACH_BIT = {"&": "bit_and", "|": "bit_or", "^": "bit_xor"}
_LAST_BIT = Constant("int", 63)
_ONE = Constant("int", 1)
_FLOAT_ZERO = Constant("float", 0.0)
_INFINITY = Constant("float", math.inf)


def of_floats(builder: Builder, symbol: str, left: Operand, right: Operand) -> Operand:
    if symbol == "**":
        return _float_power(builder, left, right)
    if symbol in ("/", "//", "%"):
        builder.fail_if(builder.apply("==_float", right, _FLOAT_ZERO), *_BY_ZERO)
    return builder.apply(_FLOAT_OPERATIONS[symbol], left, right)


def of_ints(builder: Builder, symbol: str, left: Operand, right: Operand) -> Operand:
    if symbol in ("+", "-", "*"):
        return builder.checked(symbol, left, right)
    if symbol == "**":
        return _int_power(builder, left, right)
    if symbol in _OF_EACH_BIT:
        return builder.apply(_OF_EACH_BIT[symbol], left, right)
    if symbol in BIT_OPERATORS:
        return _shifted(builder, symbol, left, right)
    builder.fail_if(builder.apply("==_int", right, ZERO), *_BY_ZERO)
    if symbol == "%":
        return builder.apply("modulo_int", left, right)
    by_minus_one = builder.apply("==_int", right, Constant("int", -1))
    of_lowest = builder.apply("==_int", left, Constant("int", INT_MIN))
    builder.fail_if(builder.apply("and", by_minus_one, of_lowest), Cause.OVERFLOW, OVERFLOW)
    return builder.apply("floor_divide_int", left, right)


def _shifted(builder: Builder, symbol: str, bits: Operand, count: Operand) -> Operand:
    apply = builder.apply
    is_negative, is_far = apply("<_int", count, ZERO), apply(">_int", count, _LAST_BIT)
    builder.fail_if(is_negative, Cause.BAD_VALUE, "an int cannot be shifted by a negative count")
    count = apply("select_int", apply("or", is_negative, is_far), _LAST_BIT, count)
    if symbol == ">>":
        return apply("shift_right", bits, count)
    low, high = (apply("shift_right", Constant("int", it), count) for it in (INT_MIN, INT_MAX))
    low = apply("select_int", is_far, ZERO, low)
    overflows = apply("or", apply("<_int", bits, low), apply(">_int", bits, high))
    builder.fail_if(overflows, Cause.OVERFLOW, OVERFLOW)
    return apply("shift_left", apply("select_int", overflows, ZERO, bits), count)


def fail_if_infinite(builder: Builder, result: Operand) -> None:
    infinite = builder.apply("==_float", builder.apply("abs_float", result), _INFINITY)
    builder.fail_if(infinite, Cause.OVERFLOW, "the result is too large for a float")


def _float_power(builder: Builder, base: Operand, exponent: Operand) -> Operand:
    apply = builder.apply
    reciprocal = apply("<_float", exponent, _FLOAT_ZERO)
    builder.fail_if(apply("and", reciprocal, apply("==_float", base, _FLOAT_ZERO)), *_BY_ZERO)
    fraction = apply("modulo_float", exponent, Constant("float", 1.0))
    builder.fail_if(
        apply("and", apply(">_float", fraction, _FLOAT_ZERO), apply("<_float", base, _FLOAT_ZERO)),
        Cause.BAD_VALUE,
        "a negative number has no fractional power",
    )
    result = apply("pow", base, exponent)
    fail_if_infinite(builder, result)
    return result


def _int_power(builder: Builder, base: Operand, exponent: Operand) -> Operand:
    builder.fail_if(
        builder.apply("<_int", exponent, ZERO),
        Cause.BAD_VALUE,
        "an int has no negative power; make the base a float, as in `2.0 ** n`",
    )
    if isinstance(exponent, Constant) and (exponent.value <= 4 or isinstance(base, Constant)):
        product: Operand = _ONE
        # Past 64 factors a product has overflowed, or it is 0, 1 or -1.
        for _ in range(min(exponent.value, 64 + exponent.value % 2)):
            product = builder.checked("*", product, base)
        return product
    result, square, bits = (builder.variable(each) for each in (_ONE, base, exponent))
    with builder.loop():
        remaining, factor = builder.read(bits), builder.read(square)
        with builder.when(builder.apply("!=_int", builder.apply("bit_and", remaining, _ONE), ZERO)):
            builder.assign(result, builder.checked("*", builder.read(result), factor))
        with builder.when(builder.apply("<=_int", remaining, _ONE)):
            builder.jump("break")
        builder.assign(bits, builder.apply("shift_right", remaining, _ONE))
        builder.assign(square, builder.checked("*", factor, factor))
    return builder.read(result)

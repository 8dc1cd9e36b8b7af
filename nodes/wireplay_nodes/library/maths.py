"""Numbers."""

import math
from typing import Any

from wireplay_engine.world.values import RADIANS_PER_DEGREE
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import arithmetic
from wireplay_graphs.registry import CallSite
from wireplay_nodes.binding.inlining import (
    Blendable,
    Bool,
    Float,
    Int,
    Number,
    NumberOrVector,
    each_part,
    fixed,
    inline,
)

_INT_END = 2.0**63


@inline("math/pi", is_property=True, is_constant=True)
def pi(site: CallSite) -> Float:
    """Half a turn, in radians."""
    return fixed(site, math.pi)


@inline("math/tau", is_property=True, is_constant=True)
def tau(site: CallSite) -> Float:
    """A whole turn, in radians."""
    return fixed(site, math.tau)


@inline("math/abs")
def absolute(value: NumberOrVector) -> NumberOrVector:
    """The value without its sign."""
    return abs(value)


@inline("math/sign")
def sign(value: Number) -> Number:
    """-1, 0 or 1."""
    return (value > 0).select(1, (value < 0).select(-1, 0))


@inline("math/min")
def smaller(a: NumberOrVector, b: NumberOrVector) -> NumberOrVector:
    """The smaller of two values."""
    return each_part(lambda a, b: (b < a).select(b, a), a, b)


@inline("math/max")
def larger(a: NumberOrVector, b: NumberOrVector) -> NumberOrVector:
    """The larger of two values."""
    return each_part(lambda a, b: (b > a).select(b, a), a, b)


@inline("math/clamp")
def clamp(value: NumberOrVector, low: NumberOrVector, high: NumberOrVector) -> NumberOrVector:
    """The value, held between `low` and `high`."""
    return smaller(larger(value, low), high)


def saturate(value: Any) -> Any:
    return clamp(value, value.like(0.0), value.like(1.0))


@inline("math/lerp")
def lerp(a: Blendable, b: Blendable, amount: Float) -> Blendable:
    """`a` when `amount` is 0, `b` when it is 1, and a blend between."""
    return a + (b - a) * amount


@inline("math/inverse_lerp")
def inverse_lerp(a: Float, b: Float, value: Float) -> Float:
    """How far the value is on the way from `a` (0) to `b` (1)."""
    return (value - a) / (b - a)


@inline("math/remap")
def remap(value: Float, from_low: Float, from_high: Float, to_low: Float, to_high: Float) -> Float:
    """The value's place in one range, carried over to another."""
    return lerp(to_low, to_high, inverse_lerp(from_low, from_high, value))


@inline("math/smoothstep")
def smoothstep(low: Float, high: Float, value: Float) -> Float:
    """0 up to `low`, 1 from `high`, and a smooth curve between."""
    amount = saturate(inverse_lerp(low, high, value))
    return amount * amount * (3.0 - 2.0 * amount)


@inline("math/move_toward")
def move_toward(value: Float, target: Float, step: Float) -> Float:
    """The value moved by at most `step`, and never past the target."""
    gap = target - value
    return (abs(gap) <= step).select(target, (gap > 0).select(value + step, value - step))


@inline("math/damp")
def damp(value: Blendable, target: Blendable, rate: Float, seconds: Float) -> Blendable:
    """Eases toward a target, alike at any frame rate. Pass `time.delta` as `seconds`."""
    return lerp(value, target, 1.0 - exp(-rate * seconds))


@inline("math/wrap")
def wrap(value: NumberOrVector, low: NumberOrVector, high: NumberOrVector) -> NumberOrVector:
    """The value wrapped round into the range from `low` up to `high`."""
    return each_part(lambda value, low, high: low + (value - low) % (high - low), value, low, high)


@inline("math/ping_pong")
def ping_pong(value: Float, length: Float) -> Float:
    """Goes from 0 to `length` and back as the value grows."""
    return length - abs(value % (length * 2.0) - length)


@inline("math/snap")
def snap(value: Float, step: Float) -> Float:
    """The nearest multiple of `step`."""
    return ((value / step + 0.5) // 1.0) * step


def _whole(value: Any, operation: str) -> Any:
    (~(abs(value) < _INT_END)).is_an_error(arithmetic.OVERFLOW, Cause.OVERFLOW)
    return value.apply(operation)


@inline("math/floor")
def floor(value: Float) -> Int:
    """The nearest int that is not above the value."""
    return _whole(value, "floor")


@inline("math/ceil")
def ceil(value: Float) -> Int:
    """The nearest int that is not below the value."""
    return value.like(0).apply("subtract_small", floor(-value))


@inline("math/round")
def nearest_int(value: Float) -> Int:
    """The nearest int. A half goes away from zero."""
    whole = _whole(value, "truncate")
    rest = value - whole
    return whole.apply("add_small", (rest >= 0.5).select(1, (rest <= -0.5).select(-1, 0)))


@inline("math/int")
def int_of_int(value: Int) -> Int:
    """The value as an int. A fraction is cut off, true is 1, and an enum's first choice is 0."""
    return value


@inline("math/int")
def int_of_float(value: Float) -> Int:
    """The value as an int. A fraction is cut off, true is 1, and an enum's first choice is 0."""
    return _whole(value, "truncate")


@inline("math/int")
def int_of_bool(value: Bool) -> Int:
    """The value as an int. A fraction is cut off, true is 1, and an enum's first choice is 0."""
    return value.select(1, 0)


@inline("math/float")
def to_float(value: Float) -> Float:
    """The value as a float."""
    return value


@inline("math/sqrt")
def sqrt(value: Float) -> Float:
    """The square root."""
    (value < 0).is_an_error("a negative number has no square root")
    return value.apply("sqrt")


@inline("math/pow")
def power(base: Float, exponent: Float) -> Float:
    """The same as `base ** exponent`."""
    return base**exponent


@inline("math/exp")
def exp(value: Float) -> Float:
    """e to the power of the value."""
    result = value.apply("exp")
    arithmetic.fail_if_infinite(value.builder, result.lane)
    return result


@inline("math/ln")
def ln(value: Float) -> Float:
    """The natural logarithm."""
    (value <= 0).is_an_error("only a number above zero has a logarithm")
    return value.apply("log")


def _of_angle(operation: str, radians: Any) -> Any:
    (radians * 0.0 != 0.0).is_an_error("the angle is not a finite number")
    return radians.apply(operation)


@inline("math/sin")
def sin(radians: Float) -> Float:
    """The sine."""
    return _of_angle("sin", radians)


@inline("math/cos")
def cos(radians: Float) -> Float:
    """The cosine."""
    return _of_angle("cos", radians)


@inline("math/tan")
def tan(radians: Float) -> Float:
    """The tangent."""
    return _of_angle("tan", radians)


@inline("math/asin")
def asin(value: Float) -> Float:
    """The angle with this sine, in radians."""
    (abs(value) > 1).is_an_error("a sine lies between -1 and 1")
    return value.apply("asin")


@inline("math/acos")
def acos(value: Float) -> Float:
    """The angle with this cosine, in radians."""
    (abs(value) > 1).is_an_error("a cosine lies between -1 and 1")
    return value.apply("acos")


@inline("math/atan2")
def atan2(y: Float, x: Float) -> Float:
    """The angle of the point x, y, in radians."""
    return y.apply("atan2", x)


@inline("math/radians")
def radians(degrees: Float) -> Float:
    """Degrees as radians, which `sin` and its kin take."""
    return degrees * RADIANS_PER_DEGREE


@inline("math/degrees")
def degrees(radians: Float) -> Float:
    """Radians as degrees, which `rotation` and the vector nodes use."""
    return radians / RADIANS_PER_DEGREE


@inline("math/angle_difference")
def angle_difference(angle: Float, target: Float) -> Float:
    """The shortest turn from one angle to another, from -180 to 180 degrees."""
    return (target - angle + 180.0) % 360.0 - 180.0


@inline("math/turn_toward")
def turn_toward(angle: Float, target: Float, step: Float) -> Float:
    """The angle turned the short way, by at most `step` degrees."""
    return move_toward(angle, angle + angle_difference(angle, target), step)

"""Points and directions. Angles are degrees, clockwise from the x axis."""

from typing import Any

from wireplay_nodes.binding.inlining import Float, Vector, each_part, inline, vector
from wireplay_nodes.library import maths


@inline("vector/vec2")
def vec2(x: Float = 0.0, y: Float = 0.0) -> Vector:
    """A vector from its parts. x grows to the right and y downwards."""
    return vector(x, y)


@inline("vector/dot")
def dot(a: Vector, b: Vector) -> Float:
    """Above zero when two vectors point the same way, and below when they point apart."""
    return a.x * b.x + a.y * b.y


@inline("vector/cross")
def cross(a: Vector, b: Vector) -> Float:
    """Above zero when `b` lies clockwise of `a`."""
    return a.x * b.y - a.y * b.x


@inline("vector/length")
def length(vector: Vector) -> Float:
    """How long a vector is."""
    return dot(vector, vector).apply("sqrt")


@inline("vector/distance")
def distance(a: Vector, b: Vector) -> Float:
    """How far apart two points are."""
    return length(b - a)


def shrunk(value: Any, divisor: Any) -> Any:
    """`value / divisor`, or zero if the divisor is."""
    is_zero = divisor == 0.0
    safe = is_zero.select(1.0, divisor)
    return each_part(lambda part: is_zero.select(0.0, part.apply("divide_float", safe)), value)


@inline("vector/normalize")
def normalize(vector: Vector) -> Vector:
    """The same direction with length one. Zero stays zero."""
    return shrunk(vector, length(vector))


@inline("vector/direction_to")
def direction_to(point: Vector, target: Vector) -> Vector:
    """The vector of length one that leads from a point to a target."""
    return normalize(target - point)


@inline("vector/limit_length")
def limit_length(vector: Vector, maximum: Float) -> Vector:
    """The vector, shortened if it is longer than `maximum`."""
    return (length(vector) > maximum).select(normalize(vector) * maximum, vector)


@inline("math/move_toward")
def move_toward(value: Vector, target: Vector, step: Float) -> Vector:
    """The value moved by at most `step`, and never past the target."""
    gap = target - value
    return (length(gap) <= step).select(target, value + normalize(gap) * step)


@inline("math/floor")
def floor(value: Vector) -> Vector:
    """The vector with each part rounded down."""
    return vector(maths.floor(value.x), maths.floor(value.y))


@inline("math/ceil")
def ceil(value: Vector) -> Vector:
    """The vector with each part rounded up."""
    return vector(maths.ceil(value.x), maths.ceil(value.y))


@inline("math/round")
def rounded(value: Vector) -> Vector:
    """The vector with each part rounded to the nearest whole number."""
    return vector(maths.nearest_int(value.x), maths.nearest_int(value.y))


@inline("vector/angle")
def angle(vector: Vector) -> Float:
    """Which way a vector points, in degrees clockwise from the x axis."""
    return maths.degrees(maths.atan2(vector.y, vector.x))


@inline("vector/from_angle")
def from_angle(degrees: Float) -> Vector:
    """The vector of length one that points that way."""
    turn = maths.radians(degrees)
    return vector(maths.cos(turn), maths.sin(turn))


@inline("vector/rotate")
def rotate(vector: Vector, degrees: Float) -> Vector:
    """The vector turned clockwise."""
    turn = from_angle(degrees)
    return vec2(vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x)


@inline("vector/perpendicular")
def perpendicular(vector: Vector) -> Vector:
    """The vector turned a quarter clockwise."""
    return vec2(-vector.y, vector.x)


@inline("vector/reflect")
def reflect(vector: Vector, normal: Vector) -> Vector:
    """The vector after it bounces off a surface, whose normal has length one."""
    return vector - normal * (2.0 * dot(vector, normal))

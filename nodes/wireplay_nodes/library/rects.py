"""Upright rectangles. The right and bottom edges lie just outside, so neighbours share no point."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from wireplay_engine.rendering.view import Rect
from wireplay_graphs import types
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.values import Value, counting, record
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import CallSite, Effect
from wireplay_graphs.sequences import LONGEST_SEQUENCE, TOO_LONG
from wireplay_nodes.binding.inlining import Bool, Float, Vector, inline, vector
from wireplay_nodes.library.maths import ceil, clamp, larger, smaller
from wireplay_nodes.library.randomness import random_int
from wireplay_nodes.running.references import VEC2

RECT = types.Record("Rect", dict.fromkeys(Rect._fields, types.FLOAT), Rect)
CELLS = types.ListOf(VEC2)
Area = Annotated[Any, RECT]
Cells = Annotated[Any, CELLS]
_PROPERTY: dict[str, Any] = {"is_property": True, "is_member": True}


def _corners(rect: Any) -> tuple[Any, Any]:
    return vector(rect.left, rect.top), vector(rect.right, rect.bottom)


@inline("rect/Rect")
def rect(left: Float, top: Float, right: Float, bottom: Float) -> Area:
    """A rectangle by its edges, or the widths of an image's four borders."""
    return record(RECT, left, top, right, bottom)


@inline("rect/rect_at")
def rect_at(top_left: Vector, size: Vector) -> Area:
    """A rectangle by its top left corner and its size."""
    return record(RECT, top_left, top_left + size)


@inline("rect/rect_around")
def rect_around(center: Vector, size: Vector) -> Area:
    """A rectangle by its middle and its size."""
    return record(RECT, center - size * 0.5, center + size * 0.5)


@inline("rect/top_left", **_PROPERTY)
def top_left(rect: Area) -> Vector:
    """Its top left corner."""
    return _corners(rect)[0]


@inline("rect/size", **_PROPERTY)
def size(rect: Area) -> Vector:
    """Its width and height."""
    first, last = _corners(rect)
    return last - first


@inline("rect/center", **_PROPERTY)
def center(rect: Area) -> Vector:
    """Its middle."""
    first, last = _corners(rect)
    return (first + last) * 0.5


@inline("rect/center_cell", **_PROPERTY)
def center_cell(rect: Area) -> Vector:
    """Its middle, rounded down to a whole cell."""
    middle = center(rect)
    return vector(middle.x // 1.0, middle.y // 1.0)


@inline("rect/has_point")
def has_point(rect: Area, point: Vector) -> Bool:
    """Whether a point is inside. One on the right or the bottom edge is not."""
    is_across = (point.x >= rect.left) & (point.x < rect.right)
    return is_across & (point.y >= rect.top) & (point.y < rect.bottom)


@inline("rect/overlaps")
def overlaps(rect: Area, other: Area) -> Bool:
    """Whether two rectangles share more than an edge."""
    shared = intersection(rect, other)
    return (shared.left < shared.right) & (shared.top < shared.bottom)


@inline("rect/encloses")
def encloses(rect: Area, other: Area) -> Bool:
    """Whether no part of the other lies outside it."""
    is_across = (other.left >= rect.left) & (other.right <= rect.right)
    return is_across & (other.top >= rect.top) & (other.bottom <= rect.bottom)


@inline("rect/intersection")
def intersection(rect: Area, other: Area) -> Area:
    """What two rectangles share. If that is nothing, its width or its height is 0."""
    (first, last), (other_first, other_last) = _corners(rect), _corners(other)
    first = larger(first, other_first)
    return record(RECT, first, larger(first, smaller(last, other_last)))


@inline("rect/union")
def union(rect: Area, other: Area) -> Area:
    """The smallest rectangle that encloses both."""
    (first, last), (other_first, other_last) = _corners(rect), _corners(other)
    return record(RECT, smaller(first, other_first), larger(last, other_last))


@inline("rect/grown")
def grown(rect: Area, by: Float) -> Area:
    """The rectangle with each edge moved outwards, or with a negative `by` inwards."""
    return record(RECT, rect.left - by, rect.top - by, rect.right + by, rect.bottom + by)


@inline("rect/moved")
def moved(rect: Area, by: Vector) -> Area:
    """The same rectangle somewhere else."""
    first, last = _corners(rect)
    return record(RECT, first + by, last + by)


@inline("rect/nearest_point")
def nearest_point(rect: Area, point: Vector) -> Vector:
    """The point itself if it is inside, or else the nearest one on an edge."""
    return clamp(point, *_corners(rect))


@contextmanager
def each_cell(rect: Any) -> Iterator[tuple[Any, Any]]:
    """A loop over the columns and rows of its cells, in reading order."""
    left, top, right, bottom = map(ceil, rect.split())
    bottom = (right > left).select(bottom, top)
    count = (right.as_float() - left) * (bottom.as_float() - top)
    ((bottom > top) & (count > LONGEST_SEQUENCE)).is_an_error(TOO_LONG, Cause.TOO_LARGE)
    with counting(top, bottom) as y, counting(left, right) as x:
        yield x, y


@inline("rect/random_cell", Effect.RANDOM)
def random_cell(site: CallSite, rect: Area) -> Vector:
    """One of the whole points inside it."""
    left, top, right, bottom = map(ceil, rect.split())
    ((right <= left) | (bottom <= top)).is_an_error("the rectangle has no cells")
    return vector(random_int(site, left, right - 1), random_int(site, top, bottom - 1))


@inline("rect/cells")
def cells(rect: Area) -> Cells:
    """A new list of the whole points inside it, row by row."""
    result: Value = operators.new_list(rect.builder, CELLS)
    with each_cell(rect) as (x, y):
        operators.append(result, vector(x, y))
    return result

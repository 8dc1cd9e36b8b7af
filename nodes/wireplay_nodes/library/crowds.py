"""Questions about the objects that have a `Crowd` and a tag. None gives the asker itself."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import types
from wireplay_graphs.ir.values import Mutable, break_if, load, when
from wireplay_graphs.lowering import converting
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.inlining import (
    Float,
    Int,
    Object,
    Text,
    Vector,
    WrittenOut,
    fixed,
    inline,
    vector,
)
from wireplay_nodes.library import transforms, vectors
from wireplay_nodes.library.crowd_search import CROWD, Index, Member, Search, not_negative
from wireplay_nodes.running.references import OBJECT

Tag = Annotated[Text, WrittenOut]
Objects = Annotated[Any, types.ListOf(OBJECT)]

_NUDGE = 1e-9
_HASH = 0x2545F4914F6CDD1D


def _own_circle(site: CallSite) -> tuple[Any, Any]:
    row = load(site.builder, CROWD.first_on_object, site.object_row).apply("bit_and", ROW_MASK)
    radius = (row != 0).select(load(site.builder, CROWD.column("radius", "float"), row), 0.0)
    return transforms.world_position(OBJECT.own(site.object_row)), radius


@contextmanager
def _touching(index: Index, point: Any, radius: Any, may_wait: bool = False) -> Iterator[Member]:
    radius = not_negative(radius)
    with Search(index, point, radius).members(may_wait=may_wait) as member:
        reach = radius + member.radius
        with member.only_if(member.distance_squared <= reach * reach):
            yield member


@inline("crowd/crowd.overlap")
def overlap(site: CallSite, tag: Tag, point: Vector, radius: Float = 0.0) -> Object:
    """One member that touches a circle, or none."""
    found = Mutable(converting.zero_of(site.builder, OBJECT), "found")
    with _touching(Index(site, tag), point, radius) as member:
        found.set(member.object)
        site.builder.jump("break")
    return found.get()


@inline("crowd/crowd.overlap")
def overlap_self(site: CallSite, tag: Tag) -> Object:
    """One member that touches this object's own `Crowd` circle, or else its position, or none."""
    return overlap(site, tag, *_own_circle(site))


@inline("crowd/crowd.count")
def count(site: CallSite, tag: Tag, point: Vector, radius: Float) -> Int:
    """How many members touch a circle."""
    total = Mutable(fixed(site, 0), "count")
    with _touching(Index(site, tag), point, radius):
        total.set(total.get().apply("add_small", 1))
    return total.get()


@inline("crowd/crowd.within")
def within(site: CallSite, tag: Tag, point: Vector, radius: Float) -> Objects:
    """A new list of the members that touch a circle."""
    found = operators.new_list(site.builder, types.ListOf(OBJECT))
    with _touching(Index(site, tag), point, radius) as member:
        operators.append(found, member.object)
    return found


@inline("crowd/crowd.for_each", Effect.ACTION, {"each": {"other": GameObject}}, loops=True)
def for_each(site: CallSite, tag: Tag, point: Vector, radius: Float) -> None:
    """Takes `each` for every member that touches a circle. It is a loop, in which nothing waits."""
    with _touching(Index(site, tag), point, radius, may_wait=True) as member:
        site.spend()
        site.fire("each", member.object)


@inline("crowd/crowd.nearest")
def nearest(site: CallSite, tag: Tag, point: Vector, within: Float = math.inf) -> Object:
    """The member whose middle is nearest to a point, and within a distance of it, or none."""
    index, within = Index(site, tag), not_negative(within)
    found = Mutable(converting.zero_of(site.builder, OBJECT), "found")
    best = Mutable(within * within, "best")
    upcoming = Mutable(index.read("header", "cell_size"), "reach")
    with site.builder.loop():
        reach = (upcoming.get() < within).select(upcoming.get(), within)
        search = Search(index, point, reach)
        with search.members() as member, member.only_if(member.distance_squared <= best.get()):
            best.set(member.distance_squared)
            found.set(member.object)
            break_if(member.distance_squared == 0)
        is_lost = (point.x - point.x != 0) | (point.y - point.y != 0)  # NaN or infinite
        break_if(search.is_complete | (best.get() <= reach * reach) | is_lost)
        upcoming.set(reach * 3)
    return found.get()


def _way_apart(own_row: Any, other_row: Any) -> tuple[Any, Any]:
    """For two that are at the same point: a tiny offset, and the opposite one for the other."""
    bits = own_row.apply("add_small", other_row).apply("scramble", _HASH, 0)
    size = (own_row > other_row).select(_NUDGE, -_NUDGE)
    x, y = (bits.apply("shift_right", by).apply("bit_and", 255) for by in (55, 47))
    return (x.as_float() - 127.5) * size, (y.as_float() - 127.5) * size


@inline("crowd/crowd.separation")
def separation(site: CallSite, tag: Tag, gap: Float = 0.0) -> Vector:
    """The move that takes this object's `Crowd` circle out of the members that it overlaps.

    They are to stay `gap` apart. Of two, the smaller moves further. It is no longer than the
    radius plus the gap, and in a dense crowd it is worked out from a sample of the neighbours.
    """
    index, (point, radius) = Index(site, tag), _own_circle(site)
    radius, gap = not_negative(radius), not_negative(gap)
    push_x, push_y = Mutable(fixed(site, 0.0), "push_x"), Mutable(fixed(site, 0.0), "push_y")
    own_reach = radius + gap
    search = Search(index, point, own_reach)
    with search.members(samples=True) as member:
        reach = own_reach + member.radius
        with member.only_if(member.distance_squared < reach * reach):
            x, y = Mutable(member.away_x, "away_x"), Mutable(member.away_y, "away_y")
            distance = Mutable(member.distance_squared.apply("sqrt"), "distance")
            with when(distance.get() < _NUDGE / 2):
                apart_x, apart_y = _way_apart(site.object_row, member.object_row)
                x.set(apart_x)
                y.set(apart_y)
                distance.set((apart_x * apart_x + apart_y * apart_y).apply("sqrt"))
            share = (member.radius + gap * 0.5) * search.stride.get()
            amount = ((reach - distance.get()) * share).apply(
                "divide_float", distance.get() * reach
            )
            push_x.set(push_x.get() + x.get() * amount)
            push_y.set(push_y.get() + y.get() * amount)
    return vectors.limit_length(vector(push_x.get(), push_y.get()), own_reach)

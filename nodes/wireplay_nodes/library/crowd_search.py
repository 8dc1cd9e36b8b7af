"""Builds the loops that search a crowd's grid. `wireplay_engine.crowds.grid` gives its layout."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wireplay_engine.crowds import grid
from wireplay_engine.crowds.crowd import Crowd
from wireplay_engine.crowds.service import Crowds
from wireplay_graphs import types
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import call_host, method, provided
from wireplay_graphs.ir.values import Mutable, Value, break_if, constant, load, store, when
from wireplay_graphs.registry import CallSite
from wireplay_nodes.running.references import OBJECT, OBJECTS, VALID, ColumnComponentType, service

CROWD = ColumnComponentType(Crowd)
_LOOKS_FOR_A_CELL, _MOST_LOOKS_FOR_A_ROW = 3, 48
_WAITED = "this loop cannot wait; loop over `crowd.within(...)` instead, or `start` a func"


def not_negative(length: Any) -> Any:
    """NaN gives zero too."""
    return (length > 0).select(length, 0.0)


class Index:
    """One tag's grid, built if it was not."""

    def __init__(self, site: CallSite, tag: Value) -> None:
        self.site, self.builder, self._tag = site, site.builder, tag.known
        with when(~self.read("header", "is_built")):
            call_host(method("build"), types.NOTHING, provided(self.builder, service(Crowds)), tag)
        store(self._column("header", "was_used"), None, constant(self.builder, True))

    def _column(self, part: str, name: str) -> Column:
        tag = self._tag  # the compiled graph keeps `provide`, which must not keep the builder
        return Column(
            grid.table_name(part, tag),
            name,
            grid.LAYOUT[part][name],
            provide=lambda host: host.scene.services[Crowds].grid(tag),
        )

    def read(self, part: str, name: str, row: Value | None = None) -> Any:
        return load(self.builder, self._column(part, name), row)

    def is_still_there(self, member: Value) -> Any:
        row = self.read("members", "object", member)
        has_tag = load(self.builder, Column(OBJECTS, f"tag:{self._tag}", "bool"), row)
        own_row = self.read("members", "row", member)
        is_active = load(self.builder, CROWD.column("active", "bool"), own_row)
        return (row != self.site.object_row) & load(self.builder, VALID, row) & is_active & has_tag


class Member:
    """One that a search has come to. `away` leads from it to the search's point."""

    def __init__(self, index: Index, number: Value, point: Any) -> None:
        self._index, self._number = index, number
        self.away_x = point.x - index.read("members", "x", number)
        self.away_y = point.y - index.read("members", "y", number)
        self.distance_squared = self.away_x * self.away_x + self.away_y * self.away_y

    @property
    def radius(self) -> Any:
        return self._index.read("members", "radius", self._number)

    @property
    def object_row(self) -> Any:
        return self._index.read("members", "object", self._number)

    @property
    def object(self) -> Any:
        return OBJECT.at(self.object_row)

    @contextmanager
    def only_if(self, condition: Value) -> Iterator[None]:
        """It must also not be the asker, nor have left the crowd since the grid was built."""
        with when(condition), when(self._index.is_still_there(self._number)):
            yield


class Search:
    """The members that may touch a circle: the loose ones, then a span for each row of cells."""

    def __init__(self, index: Index, point: Any, radius: Any) -> None:
        self._index, self._point = index, point
        self._count, self._loose = index.read("header", "count"), index.read("header", "loose")
        self._side = side = index.read("header", "side")
        self._size = Value.times(side, side)
        self._rows, self._width, self._bucket = (
            Mutable(side.like(0), name) for name in ("rows", "width", "bucket")
        )
        self._is_complete = Mutable(side.like(True), "is_complete")
        with when(self._count > self._loose):
            reach = radius + index.read("header", "largest_radius")
            left, top = self._cell(point.x - reach), self._cell(point.y - reach)
            width = Value.plus(Value.minus(self._cell(point.x + reach), left), 1)
            rows = Value.plus(Value.minus(self._cell(point.y + reach), top), 1)
            laps = (width > side) | (rows > side)  # it would come to some buckets twice
            self._is_complete.set(laps)
            self._rows.set(laps.select(1, rows))
            self._width.set(laps.select(self._size, width))
            self._bucket.set(Value.plus(Value.times(top, side), left))
        self._next, self._end = Mutable(side.like(0), "member"), Mutable(self._loose, "end")
        self.stride = Mutable(side.like(1), "stride")

    @property
    def is_complete(self) -> Any:
        """Whether it looks at every member."""
        return self._is_complete.get()

    def _cell(self, coordinate: Any) -> Any:
        cell, limit = coordinate * self._index.read("header", "cells_per_unit"), grid.FARTHEST_CELL
        cell = (cell > -limit).select(cell, -limit)
        return (cell < limit).select(cell, limit).apply("floor")

    def _begin_row(self, samples: bool) -> None:
        self._rows.set(Value.minus(self._rows.get(), 1))
        first = self._bucket.get().apply("bit_and", Value.minus(self._size, 1))
        self._bucket.set(Value.plus(first, self._side))
        # A span that passes the last bucket goes on from the first, a whole lap of members later.
        after = Value.plus(first, self._width.get())
        wraps = after > self._size
        end = self._index.read(
            "buckets", "start", wraps.select(Value.minus(after, self._size), after)
        )
        end = wraps.select(Value.plus(end, Value.minus(self._count, self._loose)), end)
        start = self._index.read("buckets", "start", first)
        self._next.set(start)
        self._end.set(end)
        if samples:
            self._thin_out(start, Value.minus(end, start))

    def _thin_out(self, start: Any, length: Any) -> None:
        """Takes members evenly from the whole span, so that no direction is favoured."""
        most = Value.times(self._width.get(), _LOOKS_FOR_A_CELL)
        most = (most < _MOST_LOOKS_FOR_A_ROW).select(most, _MOST_LOOKS_FOR_A_ROW)
        self.stride.set(start.like(1))
        with when(length > most):
            stride = Value.plus(Value.minus(length, 1).apply("floor_divide_int", most), 1)
            self.stride.set(stride)
            self._next.set(
                Value.plus(start, self._index.site.object_row.apply("modulo_int", stride))
            )

    @contextmanager
    def members(self, samples: bool = False, may_wait: bool = False) -> Iterator[Member]:
        """It is a single loop, so that `break` and `continue` work in it.

        With `samples`, a dense row of cells gives only one member in every `stride`.
        """
        builder, version = self._index.builder, self._index.read("header", "version")
        with builder.loop():
            if may_wait:
                (self._index.read("header", "version") != version).is_an_error(
                    _WAITED, Cause.MISPLACED
                )
            number = self._next.get()
            with when(number >= self._end.get()):
                break_if(self._rows.get() == 0)
                self._begin_row(samples)
                builder.jump("continue")
            self._next.set(Value.plus(number, self.stride.get() if samples else 1))
            wrapped = Value.plus(Value.minus(number, self._count), self._loose)
            yield Member(self._index, (number < self._count).select(number, wrapped), self._point)

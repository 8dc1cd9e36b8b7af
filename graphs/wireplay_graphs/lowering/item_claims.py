"""Which tween has the say over an item of a list or a map."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.ir.code import Column, Effects
from wireplay_graphs.ir.hosting import call_host
from wireplay_graphs.ir.values import Value, load, record, scalar, store, when
from wireplay_graphs.machine import fast_maps, operators
from wireplay_graphs.types import BOOL, INT

CLAIMS = "claims"  # a table of single values
ITEMS, HAS = "items by ", "has "  # how the names of its maps begin, and of their flags


def _remove(tickets: dict[object, int], place: object) -> bool:
    return tickets.pop(place, None) is not None


class ItemClaim:
    """These are in one map for each type of index."""

    def __init__(self, handle: Value, index: Value, lane: Value) -> None:
        place = types.Record("place", {"holder": INT, "index": index.type, "lane": INT})
        self._key = record(place, handle, index, lane)
        self._type = types.MapOf(place, INT)
        self._column = Column(CLAIMS, f"{ITEMS}{index.type.signature}", "object", holds=self._type)

    def _tickets(self) -> Value:
        builder = self._key.builder
        return Value(builder, self._type, load(builder, self._column).lanes)

    def get(self) -> Value:
        arguments = self._tickets(), self._key, self._key.like(0)
        return call_host(dict.get, INT, *arguments, effects=Effects.READS, native=fast_maps.get)

    def set(self, value: Value) -> None:
        builder, is_made = value.builder, Column(CLAIMS, f"{HAS}{self._column.name}", "bool")
        with when(~load(builder, is_made)):
            store(is_made, None, value.like(True))
            store(self._column, None, scalar(builder, operators.new_map(builder, self._type).lane))
        operators.set_item(self._tickets(), self._key, value)

    def release(self, ticket: Value) -> None:
        with when(self.get() == ticket):
            arguments, effects = (self._tickets(), self._key), Effects.CHANGES_ITEMS
            call_host(_remove, BOOL, *arguments, effects=effects, native=fast_maps.remove)

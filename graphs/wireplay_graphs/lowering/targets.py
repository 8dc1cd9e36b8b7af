"""The things that can be assigned, other than locals."""

from __future__ import annotations

from collections.abc import Sequence

from wireplay_graphs import types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Column, Effects, Operand
from wireplay_graphs.ir.hosting import call_host, method, provided
from wireplay_graphs.ir.values import Value, constant, store
from wireplay_graphs.lowering import circles, kept, storage
from wireplay_graphs.lowering.item_claims import CLAIMS, ItemClaim
from wireplay_graphs.machine import fast_values, operators, state
from wireplay_graphs.registry import CallSite, Claim, Declaration, Target
from wireplay_graphs.types import INT, Type


class Cells:
    """A variable. `holder` is the instance that it belongs to, if that is not the running one."""

    def __init__(
        self,
        builder: Builder,
        kind: Type,
        columns: list[Column],
        row: Operand = ZERO,
        holder: Value | None = None,
    ) -> None:
        self.type = kind
        self._builder = builder
        self._columns = columns
        self._row = row
        self._holder = holder

    def _locate(self) -> Operand:
        if self._holder is None:
            return self._row
        assert isinstance(self._holder.type, types.InstanceType)
        return self._holder.type.rows(self._holder)[0].lane

    def get(self) -> Value:
        row, builder = self._locate(), self._builder
        return Value(builder, self.type, tuple([builder.load(each, row) for each in self._columns]))

    def set(self, value: Value) -> None:
        row = self._locate()
        for column, lane in zip(self._columns, value.lanes, strict=True):
            self._builder.store(column, row, lane)

    def exists(self) -> Value:
        return _all_exist(
            constant(self._builder, True), [self._holder] if self._holder is not None else []
        )

    def release(self, ticket: Value) -> None:
        """As a claim, a cell lasts as long as its row."""

    def claims(self) -> list[Claim]:
        columns = [storage.claim(each.table, each.name) for each in self._columns]
        return [Cells(self._builder, INT, [each], self._row, self._holder) for each in columns]


def _all_exist(result: Value, values: Sequence[Value]) -> Value:
    for value in values:
        if isinstance(value.type, types.Reference):
            result &= value.type.exists(value)
    return result


class Part:
    """One field of a record that is itself assignable."""

    def __init__(self, whole: Target, name: str) -> None:
        assert isinstance(whole.type, types.Record)
        self.type = whole.type.fields[name]
        self._whole = whole
        self._name = name

    def get(self) -> Value:
        return self._whole.get().field(self._name)

    def set(self, value: Value) -> None:
        self._whole.set(self._whole.get().replacing(self._name, value))

    def exists(self) -> Value:
        return self._whole.exists()

    def claims(self) -> list[Claim]:
        assert isinstance(self._whole.type, types.Record)
        return self._whole.claims()[self._whole.type.spans[self._name]]


class Property:
    def __init__(self, site: CallSite, declaration: Declaration, arguments: list[Value]) -> None:
        self.type = site.result_type
        self._site = site
        self._declaration = declaration
        self._arguments = arguments

    def get(self) -> Value:
        value = self._declaration.build(self._site, self._arguments)
        assert value is not None
        return Value(value.builder, self.type, value.lanes)

    def set(self, value: Value) -> None:
        assert self._declaration.assign is not None
        self._declaration.assign(self._site, self._arguments, value)

    def exists(self) -> Value:
        return _all_exist(constant(self._site.builder, True), self._arguments)

    def claims(self) -> list[Claim]:
        builder, table = self._site.builder, CLAIMS
        row: Operand = ZERO
        name = self._declaration.same_value_as or self._declaration.name
        for holder in self._arguments[:1]:
            if isinstance(holder.type, types.Reference):
                table = holder.type.table
                row = kept.meaning(
                    holder.apply("bit_and", state.ROW_MASK), kept.RowOf(holder.type)
                ).lane
        columns = [storage.claim(table, name + lane.suffix) for lane in self.type.lanes]
        return [Cells(builder, INT, [column], row) for column in columns]


class Item:
    """An item of a list, a map or a string."""

    def __init__(self, kind: Type, holder: Value, index: Value) -> None:
        self.type = kind
        self._holder = holder
        self._index = index

    def get(self) -> Value:
        return operators.get_item(self._holder, self._index, self.type)

    def set(self, value: Value) -> None:
        circles.refuse_circle(self._holder, value)
        operators.set_item(self._holder, self._index, value)

    def exists(self) -> Value:
        return constant(self._holder.builder, True)

    def claims(self) -> list[Claim]:
        holder, index = self._holder, self._index
        builder = holder.builder
        if isinstance(holder.type, types.ListOf):
            index = (index < 0).select(index.plus(operators.length(holder)), index)
        # Held, so that it keeps its handle until the run waits.
        store(Column(CLAIMS, "latest holder", "object"), None, holder)
        handle = call_host(
            method("hold"),
            INT,
            provided(builder, state.HOST),
            holder,
            effects=Effects.READS,
            native=fast_values.handle_of,
        )
        kept.meaning(handle, kept.HandleOf(holder.type))
        lanes = range(len(self.type.lanes))
        return [ItemClaim(handle, index, constant(builder, lane)) for lane in lanes]

"""The things that can be assigned, other than locals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.compiler.context import Context
from wireplay_graphs.conversion import RunFailure, to_text
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.code import ZERO, Column, Operand
from wireplay_graphs.ir.values import Value, constant
from wireplay_graphs.registry import CallSite, Declaration, Target
from wireplay_graphs.types import Type


class Cells:
    """A variable. `holder` is the instance that it belongs to, if that is not the running one."""

    def __init__(
        self,
        context: Context,
        kind: Type,
        columns: list[Column],
        row: Operand = ZERO,
        holder: Value | None = None,
    ) -> None:
        self.type = kind
        self._builder = context.builder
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


class Item:
    """An item of a list, a map or a string."""

    def __init__(self, kind: Type, holder: Value, index: Value) -> None:
        self.type = kind
        self._holder = holder
        self._index = index

    def get(self) -> Value:
        return boxing.call_out(_get_item, self.type, self._holder, self._index, pure=True)

    def set(self, value: Value) -> None:
        boxing.call_out(_set_item, types.NOTHING, self._holder, self._index, value, pure=True)

    def exists(self) -> Value:
        return constant(self._holder.builder, True)


def _get_item(holder: Any, index: Any) -> Any:
    try:
        return holder[index]
    except LookupError:
        raise no_such_item(holder, index) from None


def _set_item(holder: Any, index: Any, value: Any) -> None:
    try:
        holder[index] = value
    except LookupError:
        raise no_such_item(holder, index) from None


def no_such_item(holder: Any, index: Any) -> RunFailure:
    if isinstance(holder, dict):
        return RunFailure(f"the map has no key `{to_text(index)[:60]}`")
    what = "string" if isinstance(holder, str) else "list"
    return RunFailure(f"there is no item {index} in a {what} of length {len(holder)}")

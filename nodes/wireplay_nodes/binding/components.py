"""A component class's fields, properties, methods and hooks, as nodes and roots."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType

from wireplay_engine.inside.components import column_fields_of, info_of
from wireplay_engine.scene.component import Component
from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import get_attribute, set_attribute
from wireplay_graphs.ir.values import Value, load
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.registry import CallSite, Declaration, Effect, Parameter, Registry, RootKind
from wireplay_graphs.types import Type
from wireplay_nodes.binding import declaring
from wireplay_nodes.binding.python_types import type_of
from wireplay_nodes.running.references import ColumnComponentType, ComponentType, GameReference

_FIELD_DOC = re.compile(r"^\s*(\w+): (.+)$", re.MULTILINE)


def field_docs(python: type) -> dict[str, str]:
    """The `name: what it is.` lines of a class's docstring and of those that it extends."""
    found = (_FIELD_DOC.findall(vars(each).get("__doc__") or "") for each in python.__mro__[::-1])
    return {name: text[0].upper() + text[1:] for pairs in found for name, text in pairs}


@dataclass
class _Attribute:
    """With a `mirror`, machine code reads that, and tells Python only of a change."""

    name: str
    mirror: Column | None = None

    def _holder(self, holder: Value) -> Value:
        assert isinstance(holder.type, GameReference)
        holder.type.require(holder)
        return holder

    def get(self, site: CallSite, arguments: Sequence[Value]) -> Value:
        holder = self._holder(arguments[0])
        return get_attribute(
            holder, self.name, site.result_type, self.mirror and native(self._read)
        )

    def _read(self, fast: FastPath, holder: Value) -> Value:
        assert self.mirror is not None
        return load(fast.builder, self.mirror, holder.apply("bit_and", ROW_MASK))

    def _write(self, fast: FastPath, holder: Value, value: Value) -> None:
        fast.leave_if(self._read(fast, holder) != value)

    def set(self, site: CallSite, arguments: Sequence[Value], value: Value) -> None:
        holder = self._holder(arguments[0])
        value = declaring.checked_for(site.result_type, value)
        set_attribute(holder, self.name, value, self.mirror and native(self._write))


@dataclass
class _Columns:
    owner: ColumnComponentType
    columns: list[Column]

    def get(self, site: CallSite, arguments: Sequence[Value]) -> Value:
        row = self.owner.row(arguments[0]).lane
        lanes = tuple([site.builder.load(column, row) for column in self.columns])
        return Value(site.builder, site.result_type, lanes)

    def set(self, site: CallSite, arguments: Sequence[Value], value: Value) -> None:
        row = self.owner.row(arguments[0]).lane
        for column, lane in zip(self.columns, value.lanes, strict=True):
            site.builder.store(column, row, lane)


def attribute(
    category: str,
    owner: GameReference,
    name: str,
    kind: Type,
    doc: str,
    settable: bool,
    mirror: Column | None = None,
) -> Declaration:
    """A node that reads, and perhaps writes, a Python attribute."""
    access: _Attribute | _Columns = _Attribute(name, mirror)
    if isinstance(owner, ColumnComponentType) and name in column_fields_of(owner.python):
        stored = column_fields_of(owner.python)[name]
        access = _Columns(owner, [owner.column(lane, stored.kind) for lane in stored.lanes])
    return Declaration(
        f"{category}/{name}",
        doc,
        (Parameter("self", owner),),
        kind,
        access.get,
        assign=access.set if settable else None,
        is_property=True,
        is_member=True,
    )


def member_names(python: type[Component]) -> list[str]:
    fields = info_of(python).types
    others = (it for it in dir(python) if not it.startswith(("_", "on_")) and it not in fields)
    return [*fields, *(name for name in others if not hasattr(Component, name))]


def member(registry: Registry, owner: ComponentType, name: str) -> Declaration | None:
    """None if it has a type that graphs lack, and then the registry is told why."""
    python, category = owner.python, f"components/{owner.name}"
    why_not = _untyped(owner, name)
    if name in info_of(python).types:
        kind = type_of(registry, info_of(python).types[name])
        if kind is not None and _is_value(kind):
            return attribute(category, owner, name, kind, field_docs(python).get(name, ""), True)
    elif isinstance(found := inspect.getattr_static(python, name), property) and found.fget:
        kind = type_of(registry, declaring.annotation_of(found.fget, "return"))
        if kind is not None and _is_value(kind):
            doc = inspect.cleandoc(found.__doc__ or "")
            return attribute(category, owner, name, kind, doc, found.fset is not None)
    elif isinstance(found, FunctionType) and found.__name__ == name:
        effect = Effect.PURE if getattr(found, "is_pure", False) else Effect.ACTION
        effect = Effect.WAITS if inspect.isgeneratorfunction(found) else effect
        spec = declaring.NodeSpec(f"{category}/{name}", effect, options={"is_member": True})
        try:
            return declaring.declare(registry, found, spec, owner)
        except declaring.NodeError as error:
            why_not = str(error)
    elif callable(found):
        return None
    registry.unusable[f"{owner.name}.{name}"] = why_not
    return None


def _untyped(owner: ComponentType, name: str) -> str:
    fix = "annotate it with a type that graphs have, such as float, Vec2 or list[int]"
    return f"graphs cannot use `{owner.name}.{name}`: {fix}"


def _is_value(kind: Type | None) -> bool:
    return kind not in (None, types.NOTHING, types.ANY)


def root_kinds(registry: Registry, python: type[Component]) -> Iterator[RootKind]:
    """One for each of its own hooks. It gives the arguments up to the first that graphs lack."""
    for name, hook in info_of(python).hooks.items():
        if name not in info_of(Component).hooks and name == hook.name:
            parameters = []
            for parameter, annotation in hook.parameters.items():
                if (kind := type_of(registry, annotation)) is None:
                    break
                parameters.append(Parameter(parameter, kind))
            yield RootKind(name.removeprefix("on_"), hook.__doc__ or "", tuple(parameters))

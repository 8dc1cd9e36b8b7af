"""Builds one node on its own, to find out whether machine code can run it."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.values import Value, constant, scalar
from wireplay_graphs.lowering import storage
from wireplay_graphs.lowering.targets import Cells
from wireplay_graphs.registry import Declaration, Parameter, Passing
from wireplay_nodes.running.references import GraphType

_SAMPLE_TEXT = "white"  # it will do as a tag, an action and a colour


class _Site:
    """A `CallSite` in no graph."""

    def __init__(self, result_type: types.Type) -> None:
        self.builder = Builder(code.Function("probe"))
        self.result_type = result_type
        self.settled = None
        self.object_row = scalar(self.builder, code.OBJECT_ROW)

    def sample(self, kind: types.Type) -> Value:
        if kind.name == types.STRING.name:
            return constant(self.builder, getattr(kind, "choices", [_SAMPLE_TEXT])[0])
        kind = types.TypeOf(GraphType("", "")) if isinstance(kind, types.TypeOf) else kind
        return Value(self.builder, kind, tuple([code.Register(lane.kind) for lane in kind.lanes]))

    def place(self, kind: types.Type) -> Cells:
        return Cells(self.builder, kind, storage.columns_for("", "", kind))

    def argument(self, parameter: Parameter) -> Any:
        kind = _settled(parameter.type)
        if parameter.passing is Passing.PLACE:
            return self.place(kind)
        return (
            (lambda: self.sample(kind)) if parameter.passing is Passing.LAZY else self.sample(kind)
        )

    def instance(self) -> tuple[str, Value]:
        return "", scalar(self.builder, code.ROW)

    def memory(self, name: str, kind: types.Type) -> Any:
        return self.place(kind)

    def fire(self, output: str, *values: Value) -> None:
        pass

    def spend(self) -> None:
        pass


def _settled(kind: types.Type) -> types.Type:
    """With `int` for whatever may be any type."""
    if kind is types.ANY_ENUM:
        return types.Enum("Mode", ["Easy"])
    if isinstance(kind, types.ListOf | types.GridOf):
        return type(kind)(_settled(kind.item))
    if isinstance(kind, types.MapOf):
        return types.MapOf(_settled(kind.key), _settled(kind.value))
    return types.INT if isinstance(kind, types.Variable) or kind is types.ANY else kind


def has_native_form(node: Declaration) -> bool:
    """Whether its usual path needs no Python."""
    site = _Site(_settled(node.result))
    node.build(site, [site.argument(parameter) for parameter in node.parameters])
    calls = (each for each in site.builder.block if isinstance(each, code.HostCall))
    return all(it.function.native and it.function.native(it.function) for it in calls)

"""Builds one node on its own, to find out whether machine code can run it."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir import boxing, code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.values import Slot, Value, constant, scalar
from wireplay_graphs.registry import Declaration, Effect
from wireplay_nodes.references import GraphType

_SAMPLE_TEXT = "white"  # it will do as a tag, an action and a colour


class _Site:
    """A `CallSite` in no graph."""

    def __init__(self, result_type: types.Type) -> None:
        self.builder = Builder(code.Function("probe"))
        self.result_type = result_type
        self.object_row = scalar(self.builder, code.OBJECT_ROW)
        self.depth = scalar(self.builder, code.DEPTH)

    def sample(self, kind: types.Type) -> Value:
        if kind.name == types.STRING.name:
            return constant(self.builder, getattr(kind, "choices", [_SAMPLE_TEXT])[0])
        kind = types.TypeOf(GraphType("", "")) if isinstance(kind, types.TypeOf) else kind
        return Value(self.builder, kind, tuple([code.Register(lane.kind) for lane in kind.lanes]))

    def instance(self) -> Value:
        return self.sample(types.ANY)

    def memory(self, name: str, kind: types.Type) -> Any:
        return Slot(boxing.zero_of(self.builder, kind))

    def fire(self, output: str, *values: Value) -> None:
        pass

    def spend(self) -> None:
        pass


def has_native_form(node: Declaration) -> bool:
    """Whether its usual path needs no Python."""
    if node.effect is Effect.WAITS:
        return False
    site = _Site(node.result)
    node.build(site, [site.sample(parameter.type) for parameter in node.parameters])
    calls_out = any(isinstance(each, code.Python) for each in site.builder.block)
    return not calls_out

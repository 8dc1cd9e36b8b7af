"""Giving a running instance's variable a new value."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from wireplay.debugging.expressions import Expression
from wireplay.debugging.inspection import InstanceId
from wireplay_engine.scene import Scene
from wireplay_graphs import conversion
from wireplay_graphs.editing.refusal import Refusal
from wireplay_nodes.instance import Instance


class Edit(NamedTuple):
    """`text` is an expression, which is worked out again in each replay."""

    instance: InstanceId
    name: str
    text: str

    def value_in(self, scene: Scene) -> tuple[Instance, Any]:
        """Raises Refusal."""
        instance = self.instance.find(scene)
        if instance is None or self.name not in instance._loaded.variables:
            raise Refusal(f"`{self.name}` no longer exists")
        graph, runtime = instance._loaded.graph, instance._loaded.runtime
        kind = instance._loaded.variables[self.name][0].type
        expression = Expression(graph.library.workspace, graph.unit, self.text, kind)
        try:
            value = expression.value(runtime, instance._row, instance._component.game_object._row)
            return instance, conversion.checked(kind, value, runtime)
        except Exception as error:
            raise Refusal(str(error)) from None

    def make(self, scene: Scene) -> None:
        with suppress(Refusal):  # the rest of a stopped frame may have destroyed it
            instance, value = self.value_in(scene)
            instance._set(self.name, value)

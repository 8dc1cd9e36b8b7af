"""Giving a variable or a field of a running game a new value."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from wireplay.debugging.expressions import Expression
from wireplay.debugging.inspection import InstanceId
from wireplay_engine.inside.objects import id_of, row_of
from wireplay_engine.scene.scene import Scene
from wireplay_graphs import conversion
from wireplay_graphs.checking.unit import Variable
from wireplay_graphs.editing.refusal import Refusal
from wireplay_nodes.running.instance import (
    Instance,
    component_under,
    instance_row,
    instances_on,
    loaded_of,
    set_variable,
)


class Edit(NamedTuple):
    """`text` is an expression in the instance's graph. It is worked out again in each replay."""

    instance: InstanceId
    name: str
    text: str
    is_global: bool = False

    def value_in(self, scene: Scene) -> tuple[Instance, Any]:
        """Raises Refusal."""
        instance = self.instance.find(scene)
        variables: Mapping[str, tuple[Variable, object]] = {}
        if instance is not None:
            loaded = loaded_of(instance)
            variables = loaded.runtime.globals.declared if self.is_global else loaded.variables
        if instance is None or self.name not in variables:
            raise Refusal(f"`{self.name}` no longer exists")
        graph, runtime, kind = loaded.graph, loaded.runtime, variables[self.name][0].type
        expression = Expression(graph.library.workspace, graph.unit, self.text, kind)
        try:
            value = expression.value(
                runtime, instance_row(instance), row_of(component_under(instance).game_object)
            )
            return instance, conversion.checked(kind, value, runtime)
        except Exception as error:
            raise Refusal(str(error)) from None

    def make(self, scene: Scene) -> None:
        with suppress(Refusal):  # the rest of a stopped frame may have destroyed it
            instance, value = self.value_in(scene)
            if self.is_global:
                loaded_of(instance).runtime.globals.set(None, self.name, value)
            else:
                set_variable(instance, self.name, value)


class FieldEdit(NamedTuple):
    """Of an object, of one of its components, or of the instance of `graph` on that one.

    The `value` is immutable and refers to nothing in a scene, so each replay can use it.
    """

    game_object: int
    component: int = 0
    graph: str = ""
    name: str = ""
    value: Any = None

    def make(self, scene: Scene) -> None:
        for owner in [it for it in scene.objects if id_of(it) == self.game_object]:
            if self.graph:
                for instance in instances_on(owner):
                    is_meant = InstanceId.of(instance) == (self.graph, self.component)
                    if is_meant and self.name in loaded_of(instance).variables:
                        set_variable(instance, self.name, self.value)
                continue
            components = [it for it in owner.components if id_of(it) == self.component]
            for target in components if self.component else [owner]:
                with suppress(ValueError):  # a field may refuse a value that a drag passes
                    setattr(target, self.name, self.value)

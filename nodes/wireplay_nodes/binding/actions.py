"""A graph's roots and funcs as the values of hooks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.components import attachments_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Action, Hook
from wireplay_engine.scene.schedule import Runner, Slot
from wireplay_graphs.checking.unit import Root
from wireplay_graphs.registry import REQUIRED
from wireplay_nodes.running.arguments import lanes_of_call
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.runtime import Runtime

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph

_CANNOT_WAIT = (hooks.DISABLED.hook, hooks.DESTROY.hook, hooks.RENDER.hook)
_PER_FRAME = {callback.hook: callback.name for callback in hooks.PER_FRAME}
_PLAIN = (bool, int, float, str)  # whose lanes are the same at any time, in any scene


class GraphAction(Action):
    """All the roots of one kind, or one func. `settings` are props, and a func's arguments."""

    def __init__(self, graph: Graph, name: str, settings: Mapping[str, Any]) -> None:
        self.graph = graph
        self.name = name
        self.settings = dict(settings)
        self._func = None if name in graph.program.entries else graph.funcs[name]
        parameters = {each.name for each in self._func.parameters} if self._func else set()
        self._arguments = {key: value for key, value in settings.items() if key in parameters}
        self._props = {key: value for key, value in settings.items() if key not in parameters}
        graph.require_props(self._props)
        self._are_arguments_plain = all(type(it) in _PLAIN for it in self._arguments.values())
        self._lanes: list[Any] = []
        self._lanes_for: Root | None = None  # a reloaded graph has another func

    def __repr__(self) -> str:
        return f"<{self.graph.unit.model.file}[{self.name!r}]>"

    def _instance(self, component: Component) -> Instance:
        for attachment in attachments_of(component):
            if isinstance(attachment, Instance):
                loaded = attachment._loaded
                if loaded.graph is self.graph or (
                    loaded.runtime.by_graph.get(self.graph) is loaded and loaded.has_its_globals
                ):
                    return attachment
        return component.scene.services[Runtime].load(self.graph).instance_on(component)

    def bind(self, component: Component, hook: Hook) -> None:
        roots = (self._func,) if self._func else self.graph.program.entries[self.name].roots
        if hook.name in _CANNOT_WAIT and any("waits" in root.traits for root in roots):
            raise ValueError(f"`{self.name}` waits, which {hook.name} does not allow")
        if self._func is not None:
            unset = [each for each in self._func.parameters if each.name not in self._arguments]
            for parameter in unset[len(hook.parameters) :]:
                if parameter.default is REQUIRED:
                    raise TypeError(f"`{self.name}` also needs `{parameter.name}`")
        elif self.graph.program.entries[self.name].values_read > len(hook.parameters):
            raise TypeError(f"`on {self.name}` needs more values than {hook.name} gives")
        values = self.graph.checked_props(self._props, component.scene)
        instance = self._instance(component)
        for name, value in values.items():
            instance._set(name, value)

    def unbind(self, component: Component, hook: Hook) -> None:
        self._instance(component)._end_runs_of(self.name)

    def run(self, component: Component, hook: str, arguments: tuple[Any, ...]) -> None:
        instance = self._instance(component)
        loaded = instance._loaded
        if self._func is None:
            loaded.run_root(instance, self.name, arguments)
            return
        if (func := loaded.graph.funcs.get(self.name)) is None:
            return
        given = self._arguments
        if hook not in _PER_FRAME:
            unset = [each.name for each in func.parameters if each.name not in given]
            given = dict(zip(unset, arguments, strict=False)) | given
            loaded.call_func(instance, self.name, (), given)
        elif not (instance._member and instance._has_run_of(self.name)):
            if func is not self._lanes_for:
                self._lanes = lanes_of_call(func, (), given, loaded.runtime)
                self._lanes_for = func if self._are_arguments_plain else None
            loaded.enter_func(instance, self.name, self._lanes)

    def runner_for(self, slot: Slot, hook: str) -> Runner | None:
        instance = self._instance(slot.component)
        slot.row = instance._row
        is_on_its_own_hook = self._func is None and _PER_FRAME[hook] == self.name
        return instance._loaded.runners.get(self.name) if is_on_its_own_hook else None

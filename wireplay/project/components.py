"""Checking a component's entry in a scene file: its fields, hooks, graph and props."""

from __future__ import annotations

import enum
import inspect
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wireplay.project.templates import (
    AlreadyReported,
    ComponentTemplate,
    EntryError,
    HookTemplate,
    Template,
)
from wireplay.project.values import (
    MAP_PATH,
    TILESET_PATH,
    ValueReader,
    is_none,
    raw_text_of,
    text_of,
)
from wireplay_engine.inside.components import info_of, yields_name
from wireplay_engine.rendering.effect import Effect
from wireplay_engine.rendering.hideable import Hideable
from wireplay_engine.scene.component import Component, Script
from wireplay_engine.scene.hooks import Hook
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.translation.messages import Translated
from wireplay_graphs import types
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import (
    MOST_HINTS,
    Code,
    GraphError,
    Place,
    did_you_mean,
    instead,
    it_has,
)
from wireplay_graphs.scenes.document import CallValue, ListValue, Property, Value
from wireplay_graphs.types import Type
from wireplay_nodes.binding.declaring import is_built_in
from wireplay_nodes.binding.python_types import type_of

if TYPE_CHECKING:
    from wireplay.project.graph_files import GraphFile
    from wireplay.project.project import Project

OBJECT_PROPERTIES = {
    "position": "vec2",
    "rotation": "float",
    "scale": "vec2",
    "active": "bool",
    "tags": "list[string]",
    "run_when_paused": "bool",
    "persistent": "bool",
}

# What other engines call a field, and what to write here.
_OTHER_FIELDS = {
    ("Light", "range"): instead("range", "radius"),
    ("Light", "shadows"): '; name the physics layers that cast them: `blocked_by = ["default"]`',
    ("Sprite", "shader"): '; give the object an `Effect { graph = "..." }`',
    ("Sprite", "unlit"): "; give the object an `Unlit { }`",
}


def field_type(project: Project, kind: type[Component], name: str) -> Type:
    if name == "file" and issubclass(kind, TileMap):
        return MAP_PATH
    if name == "tileset" and issubclass(kind, TileMap) and yields_name(kind, name):
        return TILESET_PATH
    return type_of(project.registry, info_of(kind).types[name]) or types.ANY


def shows_words(kind: type[Component], field: str) -> bool:
    """Whether a field is one that a built-in text or widget has, and not a game's own."""
    owners = (it for it in kind.__mro__ if field in inspect.get_annotations(it))
    return issubclass(kind, Hideable) and next(map(is_built_in, owners), False)


def root_name(hook: str) -> str:
    return hook.removeprefix("on_component_").removeprefix("on_")


class ComponentChecker:
    def __init__(self, project: Project, template: Template, values: ValueReader) -> None:
        self._project = project
        self._template = template
        self._values = values
        self._broken: set[str] = set()  # graphs

    def set_graph(self, component: ComponentTemplate, value: Value) -> None:
        """Props that the former graph was given stay, where the new one has them too."""
        former, component.graph = component.graph, None
        props, component.props = component.props, {}
        if is_none(value):
            return
        if (path := raw_text_of(value)) is None:
            raise EntryError(
                value.place, Code.WRONG_TYPE, '`graph` takes a path in quotes, such as "ball.graph"'
            )
        component.graph = graph = self._graph(path, value.place)
        self._warn_of_a_wrong_kind(component.kind, graph, value.place)
        if former is not None:
            kept = [name for name in props if graph.props.get(name) == former.props[name]]
            component.props = {name: props[name] for name in kept}

    def apply(self, component: ComponentTemplate, entry: Property) -> None:
        """Any entry but `graph`. Raises EntryError or AlreadyReported."""
        info, name, value = info_of(component.kind), entry.name, entry.value
        if name == "enabled":
            component.enabled = self._values.read(value, types.BOOL)
        elif component.graph and name in component.graph.props:
            component.props[name] = self._values.read(value, component.graph.props[name])
        elif name in info.defaults:
            component.fields[name] = self._field(component.kind, name, value)
        elif name not in info.hooks:
            raise EntryError(
                entry.place, Code.UNKNOWN_MEMBER, _unknown(self._template, component, name)
            )
        elif is_none(value):
            component.hooks.pop(info.hooks[name].name, None)
        else:
            hook = info.hooks[name]
            self._require_free(component, hook, entry.place)
            component.hooks[hook.name] = self._hook(hook, value)

    def _field(self, kind: type[Component], name: str, value: Value) -> Any:
        annotation = info_of(kind).types[name]
        if isinstance(annotation, enum.EnumType):
            return self._values.python_enum(value, annotation)  # type: ignore[arg-type]
        wanted = field_type(self._project, kind, name)
        if name in getattr(kind, "_translated", ()) and shows_words(kind, name):
            if isinstance(value, ListValue) and isinstance(wanted, types.ListOf):
                return [self._words(item.value, wanted.item) for item in value.items]
            return self._words(value, wanted)
        if is_none(value) and type(None) in getattr(annotation, "__args__", ()):
            return None
        if is_none(value) and isinstance(wanted, types.Path):
            return wanted.python()
        return self._values.read(value, wanted)

    def _words(self, value: Value, wanted: Type) -> Any:
        if not (isinstance(value, CallValue) and value.name == "tr" and wanted == types.STRING):
            return self._values.read(value, wanted)
        key = text_of(value.items[0].value) if len(value.items) == 1 else None
        if not key:
            message = 'here `tr` takes one key in quotes, as in tr("play"); a graph can give values'
            raise EntryError(value.place, Code.WRONG_ARGUMENTS, message)
        self._template.phrases.append((key, value.items[0].value.place))
        return Translated(key)

    def _graph(self, path: str, place: Place) -> GraphFile:
        key, template = self._values.key("graph", path, place), self._template
        graph = self._project.graph_file(key)
        if key not in template.needs:
            template.needs[key] = template.graphs[key] = None
            try:
                if not template.is_draft or not graph.is_readable:
                    self._project.graph(key)
            except GraphError as error:
                template.problems += error.problems
                self._broken.add(key)
        if key in self._broken:
            raise AlreadyReported
        return graph

    def _warn_of_a_wrong_kind(self, kind: type[Component], graph: GraphFile, place: Place) -> None:
        if (is_effect := issubclass(kind, Effect)) != any(it.is_per_pixel for it in graph.roots):
            message = (
                f'only an Effect draws with `on pixel`; write `Effect {{ graph = "{graph.key}" }}`'
            )
            if is_effect:
                message = f'"{graph.key}" has no `on pixel`, so this Effect changes nothing'
            problem = self._template.problem(place, Code.NO_EFFECT, message)
            self._template.problems.append(replace(problem, is_warning=True))

    def _require_free(self, component: ComponentTemplate, hook: Hook, place: Place) -> None:
        name = root_name(hook.name)
        is_lifecycle = hook.name.startswith("on_component_")
        roots = component.graph.roots if component.graph and is_lifecycle else ()
        if any(root.kind is Kind.ON and root.name == name for root in roots):
            message = f"this Script's graph already has `on {name}`; use a second Script"
            raise EntryError(place, Code.DUPLICATE, message)

    def _hook(self, hook: Hook, value: Value) -> HookTemplate:
        is_call = isinstance(value, CallValue) and value.name == "graph" and value.items
        items = value.items if isinstance(value, CallValue) and is_call else []
        first = items[0].value if items else value
        if (target := raw_text_of(first)) is None:
            forms = '"spin.graph", or graph("effects.graph:fade_in", seconds = 0.5)'
            raise EntryError(value.place, Code.WRONG_TYPE, f"a hook takes a graph, as in {forms}")
        path, _, name = target.rpartition(":")
        if not path.lower().endswith(".graph"):
            path, name = target, root_name(hook.name)
        graph = self._graph(path, first.place)
        roots = [root for root in graph.roots if root.name == name and not root.is_per_pixel]
        if not roots:
            funcs = [root.name for root in graph.roots if root.kind is Kind.FUNC]
            hint = self._template.hint(name, funcs)
            hint = hint or f'; add one, or name a func: "{path}:its_name"'
            missing = f"`on {name}`" if path == target else f"func `{name}`"
            raise EntryError(first.place, Code.UNKNOWN_MEMBER, f'"{path}" has no {missing}' + hint)
        kind = self._project.registry.roots.get(root_name(hook.name))
        if kind and not kind.can_wait and any(root.waits for root in roots):
            raise EntryError(
                first.place, Code.CANNOT_WAIT, f"`{name}` waits, which {hook.name} does not allow"
            )
        func = next((root for root in roots if root.kind is Kind.FUNC), roots[0])
        known = graph.props | func.inputs
        arguments: dict[str, Any] = {}
        for item in items[1:]:
            if not item.label:
                raise EntryError(
                    item.place,
                    Code.WRONG_ARGUMENTS,
                    "give this value a name, as in `seconds = 0.5`",
                )
            if item.label not in known:
                hint = self._template.hint(item.label, known)
                raise EntryError(
                    item.place,
                    Code.UNKNOWN_PIN,
                    f'"{target}" has no prop or input `{item.label}`' + hint,
                )
            if item.label in arguments:
                raise EntryError(item.place, Code.DUPLICATE, f"`{item.label}` is given twice")
            arguments[item.label] = self._values.read(item.value, known[item.label])
        open_inputs = [each for each in func.inputs if each not in arguments]
        for each in open_inputs[len(hook.parameters) :]:
            if each in func.required:
                fix = f'write graph("{target}", {each} = ...)'
                raise EntryError(
                    first.place,
                    Code.WRONG_ARGUMENTS,
                    f"`{name}` needs a value for `{each}`; {fix}",
                )
        return HookTemplate(graph, name, arguments)


def _unknown(template: Template, component: ComponentTemplate, name: str) -> str:
    kind, graph = component.kind, component.graph
    info = info_of(kind)
    owner = f'"{graph.key}" has no prop' if graph else f"{kind.__name__} has no field"
    if name.lower().startswith("on") and (name[2:3] == "_" or name[2:3].isupper()):
        owner = f"{kind.__name__} has no hook"
        lifecycle = name.replace("on_", "on_component_", 1)
        hint = (
            instead(name, lifecycle) if lifecycle in info.hooks else did_you_mean(name, info.hooks)
        )
    elif len(template.problems) >= MOST_HINTS:
        hint = ""
    elif graph and any(each.name == name for each in graph.unit.variables):
        hint = f"; to set it here, declare it as `prop {name}`"
    elif name in OBJECT_PROPERTIES:
        hint = "; it belongs to the object, so move it out of these braces"
    elif (kind.__name__, name) in _OTHER_FIELDS:
        hint = _OTHER_FIELDS[kind.__name__, name]
    elif name == "graph":
        hint = "; give the graph a Script of its own, or bind it to one of the hooks"
    elif issubclass(kind, Script) and not graph:
        hint = did_you_mean(name, ["graph", "enabled"]) or '; name its graph first: graph = "..."'
    else:
        fields = [*(graph.props if graph else ()), *info.defaults]
        hint = did_you_mean(name, [*fields, "enabled"]) or it_has(fields)
    return f"{owner} `{name}`" + hint

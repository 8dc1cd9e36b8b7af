"""Finding what each `ref(...)` of a file points at."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from wireplay.project.templates import (
    AlreadyReported,
    ComponentTemplate,
    EntryError,
    ObjectTemplate,
    Ref,
    Template,
)
from wireplay_graphs import types
from wireplay_graphs.problems import MOST_HINTS, Code, Fix, Place, did_you_mean, with_fix
from wireplay_nodes.running.references import ComponentType

Route = tuple[int, ...]  # which child to take, each time, from the top of the file
_Numbered = tuple[int, ComponentTemplate]


class RefResolver:
    def __init__(self, template: Template, is_prefab: bool) -> None:
        self._template = template
        self._top = ObjectTemplate("", children=template.objects)
        self._is_prefab = is_prefab
        self._names: dict[int, dict[str, list[int]]] = {}
        self._parts: dict[int, dict[str, list[_Numbered]]] = {}

    def resolve(self, ref: Ref, holder: Route) -> None:
        """Fills in the route from `holder`. Raises EntryError or AlreadyReported."""
        path, component_name = ref.path.replace("\\", "/"), ""
        if ":" in path and not self._exists(path, holder):
            path, _, component_name = path.rpartition(":")
        route = self._follow(ref, path or ".", holder)
        self._choose_component(ref, self._at(route), component_name)
        shared = 0
        while shared < min(len(route), len(holder)) and route[shared] == holder[shared]:
            shared += 1
        ref.ups, ref.downs, ref.is_resolved = len(holder) - shared, route[shared:], True

    def _exists(self, path: str, holder: Route) -> bool:
        try:
            return bool(self._follow(Ref(path, None, Place()), path, holder, with_hint=False))
        except (EntryError, AlreadyReported):
            return False

    def _at(self, route: Route) -> ObjectTemplate:
        found = self._top
        for index in route:
            found = found.children[index]
        return found

    def _children_of(self, route: Route) -> dict[str, list[int]]:
        parent = self._at(route)
        if id(parent) not in self._names:
            names = self._names[id(parent)] = {}
            for index, child in enumerate(parent.children):
                names.setdefault(child.name, []).append(index)
        return self._names[id(parent)]

    def _follow(self, ref: Ref, path: str, holder: Route, with_hint: bool = True) -> Route:
        names = [name for name in path.split("/") if name] or ["."]
        route = holder if names[0] in (".", "..") else ()
        if self._is_prefab and not route and names[0] not in self._children_of(()):
            route = (0,)  # a prefab's paths may leave out its own name
        for name in names:
            if name == "..":
                if len(route) <= self._is_prefab:
                    raise EntryError(ref.place, Code.BAD_VALUE, f'"{path}" leads out of this file')
                route = route[:-1]
            elif name != ".":
                if self._at(route).is_partial:
                    raise AlreadyReported
                route = (*route, self._child(ref, route, name, with_hint))
        if not route:
            raise EntryError(
                ref.place, Code.BAD_VALUE, f'"{path}" is the top of the file, not an object'
            )
        return route

    def _child(self, ref: Ref, route: Route, name: str, with_hint: bool) -> int:
        children = self._children_of(route)
        where = f"under `{self._at(route).name}`" if route else "at the top of this file"
        if name not in children:
            hint = self._hint(name, children) if with_hint else ""
            raise EntryError(
                ref.place, Code.UNKNOWN_OBJECT, f"there is no object `{name}` {where}" + hint
            )
        if len(children[name]) > 1:
            raise EntryError(
                ref.place, Code.AMBIGUOUS, f"several objects {where} are named `{name}`; rename one"
            )
        return children[name][0]

    def _hint(self, name: str, siblings: Iterable[str]) -> str:
        if len(self._template.problems) >= MOST_HINTS:
            return ""
        return did_you_mean(name, siblings) or self._elsewhere(name)

    def _elsewhere(self, name: str) -> str:
        reached = [(child, child.name) for child in self._top.children]
        for each, path in reached:  # which grows as it goes
            if each.name == name:
                return with_fix(f'; did you mean ref("{path}")?', Fix(f'"{name}', f'"{path}'))
            if len(reached) < 2000:
                reached += [(child, f"{path}/{child.name}") for child in each.children]
        return ""

    def _components_of(self, target: ObjectTemplate) -> dict[str, list[_Numbered]]:
        """By their names and by their types' names. The empty name has them all."""
        if id(target) not in self._parts:
            parts = self._parts[id(target)] = {}
            for index, component in enumerate(target.components):
                for name in dict.fromkeys(("", component.name, component.kind.__name__)):
                    parts.setdefault(name, []).append((index, component))
        return self._parts[id(target)]

    def _choose_component(self, ref: Ref, target: ObjectTemplate, name: str) -> None:
        wanted = ref.wanted
        candidates = self._components_of(target).get(name, [])
        matches: list[tuple[int, Any]]
        if isinstance(wanted, types.InstanceType):
            matches = [
                (index, graph)
                for index, component in candidates
                for graph in component.graphs
                if graph.kind == wanted
            ]
        elif isinstance(wanted, ComponentType):
            matches = [(i, None) for i, each in candidates if issubclass(each.kind, wanted.python)]
        elif name and wanted is None:
            matches = [(index, None) for index, _ in candidates]
        elif name:
            raise EntryError(
                ref.place,
                Code.WRONG_TYPE,
                f"this takes an object, not a component; remove `:{name}`",
            )
        else:
            return
        what = f"{wanted.name if wanted else 'component'}" + (f" named `{name}`" if name else "")
        if not matches and target.is_partial:
            raise AlreadyReported
        if not matches:
            raise EntryError(ref.place, Code.MISSING_COMPONENT, f"`{target.name}` has no {what}")
        if len(matches) > 1:
            fix = f'name one, and write ref("{ref.path.partition(":")[0]}:ItsName")'
            raise EntryError(
                ref.place, Code.AMBIGUOUS, f"`{target.name}` has more than one {what}; {fix}"
            )
        ref.component, ref.graph = matches[0]

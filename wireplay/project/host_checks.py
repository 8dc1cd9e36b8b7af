"""Warning that a graph uses a component or a clip that its object lacks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from wireplay.project.clips import clips_of
from wireplay.project.hosts import Follower, Host, component_of, hosts_in
from wireplay.project.names import Named, written_names
from wireplay.project.project import Project
from wireplay.project.templates import ObjectTemplate, Template
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Input, Root, Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import Code, GraphError, Place, Problem, did_you_mean, it_has

_ADDED_IN_PYTHON = re.compile(r"add_component\(\s*(?:\w+\.)*(\w+)|\.(clips)\b")


class _Need(NamedTuple):
    """A component, or with `clip` one of an Animator's clips."""

    unit: Unit
    node: int
    place: Place
    owner: Input | None
    kind: types.Type
    clip: str = ""


def host_warnings(
    project: Project, templates: list[Template], units: Iterable[Unit], spawned: Collection[str]
) -> Iterator[Problem]:
    """`spawned` has the prefabs that something names as a value, and so may make as they are."""
    bases = {key for template in templates for key in template.needs if key not in spawned}
    needs = _Needs(project, units)
    lacking: dict[_Need, dict[tuple[str, str], ObjectTemplate]] = {}
    for host in hosts_in(project, (each for each in templates if each.key not in bases)):
        for need in needs.of(host):
            lineage = needs.followers[need.unit].object_at(need.owner, host)
            if lineage and _lacks(project, lineage[-1], need):
                # The copies of a prefab count once, as mending the prefab mends them all.
                file, entry = lineage[-1].origins[0]
                lacking.setdefault(need, {}).setdefault((file, entry.name), lineage[-1])
    for need, objects in lacking.items():
        (file, name), first = next(iter(objects.items()))
        yield _warning(project, need, first, f"`{name}` in {file}", len(objects) - 1)


def _lacks(project: Project, owner: ObjectTemplate, need: _Need) -> bool:
    component = component_of(owner, need.kind)
    if not need.clip:
        return component is None
    return component is not None and need.clip not in clips_of(project, owner)


def _warning(
    project: Project, need: _Need, owner: ObjectTemplate, who: str, others: int
) -> Problem:
    if need.clip and component_of(owner, need.kind):
        clips = clips_of(project, owner)
        hint = did_you_mean(need.clip, clips) or it_has(clips)
        code, message = Code.UNKNOWN_CLIP, f'{who} has no clip "{need.clip}"' + hint
    else:
        more = f", nor {'does 1 other' if others == 1 else f'do {others} others'}" * bool(others)
        code, message = Code.MISSING_COMPONENT, f"{who} has no {need.kind}{more}; add one to it"
    model = need.unit.model
    line = model.line_at(need.place)
    return Problem(message, model.file, need.place, line, need.node, True, code=code)


class _Needs:
    """What the game adds while it runs, or a graph tests for, is not asked of the files."""

    def __init__(self, project: Project, units: Iterable[Unit]) -> None:
        self._project = project
        self._by_root: dict[int, dict[int, list[_Need]]] = {}
        self._by_entry: dict[tuple[str, str], list[_Need]] = {}
        self._units = {unit.key: unit for unit in units}
        self._made_later = set(_added_in_python(project))
        self._made_later.update(name for unit in self._units.values() for name in _added_in(unit))
        self.followers: dict[Unit, Follower] = {}

    def of(self, host: Host) -> list[_Need]:
        entry = host.graph, host.root
        if entry not in self._by_entry:
            self._by_entry[entry] = list(self._reached(*entry))
        return self._by_entry[entry]

    def _reached(self, key: str, name: str) -> Iterator[_Need]:
        if (unit := self._units.get(key)) is None:
            return
        entered = (it for it in unit.roots if (it.name == name if name else it.kind is Kind.ON))
        roots: dict[Root, None] = dict.fromkeys([*unit.initialisers, *entered])
        pending = list(roots)
        for root in pending:  # which grows as it goes
            yield from self._in_unit(root.unit).get(root.node, ())
            callees = (link.callee for link in root.links if not link.on_instance)
            pending += (fresh := [each for each in dict.fromkeys(callees) if each not in roots])
            roots |= dict.fromkeys(fresh)

    def _in_unit(self, unit: Unit) -> dict[int, list[_Need]]:
        if id(unit) not in self._by_root:
            self.followers[unit] = Follower(unit)
            by_root = self._by_root[id(unit)] = {}
            if needs := {need.node: need for need in self._written(unit)}:
                for root in (*unit.roots, *unit.initialisers):
                    inside = _running_nodes(unit, root.node)
                    by_root[root.node] = [needs[each] for each in inside if each in needs]
        return self._by_root[id(unit)]

    def _written(self, unit: Unit) -> Iterator[_Need]:
        excused = self._made_later | set(_tested_in(unit))
        for node_id, kind in unit.node_types.items():
            if _is_object_method(unit, node_id, "get") and kind.name not in excused:
                owner = unit.inputs[node_id].get(OF)
                yield _Need(unit, node_id, unit.model[node_id].place, owner, kind)
        for pin, given, text in () if "clips" in excused else written_names(unit):
            if pin.named is Named.CLIP and pin.owner:
                yield _Need(unit, given.node, given.pin.place, pin.owner, pin.owner.type, text)


def _running_nodes(unit: Unit, root: int) -> list[int]:
    inside = list(structure.subtree(unit.model, root))
    loose = (each for each in inside if unit.model[each].kind is Kind.LOOSE)
    idle = set(structure.subtree(unit.model, *loose))
    return [each for each in inside if each not in idle]


def _is_object_method(unit: Unit, node_id: int, name: str) -> bool:
    node = accepting.declaration_at(unit, node_id)
    return node is not None and node.path == f"object/{name}"


def _added_in(unit: Unit) -> Iterator[str]:
    for node_id, kind in unit.node_types.items():
        if _is_object_method(unit, node_id, "add"):
            yield kind.name
        elif unit.model[node_id].kind is Kind.MEMBER and unit.model[node_id].name == "clips":
            yield "clips"


def _tested_in(unit: Unit) -> Iterator[str]:
    """The types of whatever it compares, as in `body != none`, or asks `is_valid` of."""
    for node_id, inputs in unit.inputs.items():
        node = unit.model[node_id]
        if node.kind is Kind.COMPARE or node.name == "is_valid":
            yield from (each.type.name for each in inputs.values())


def _added_in_python(project: Project) -> Iterator[str]:
    for listed in project.config.modules and project.files.keys((".py",)):
        with suppress(GraphError, MissingFile):
            found = _ADDED_IN_PYTHON.findall(project.files.text(listed))
            yield from (component or clips for component, clips in found)

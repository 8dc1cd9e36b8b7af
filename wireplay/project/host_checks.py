"""Warning that a graph uses a component or a clip that its object lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from wireplay.project.clips import clips_of
from wireplay.project.files import suffix_of
from wireplay.project.hosts import Follower, Way, component_of, hosts_in
from wireplay.project.names import Named, written_names
from wireplay.project.project import Project
from wireplay.project.templates import ObjectTemplate
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Root, Unit
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import Code, GraphError, Place, Problem, did_you_mean, it_has

if TYPE_CHECKING:
    from wireplay.project.reports import Report

_ADDED_IN_PYTHON = re.compile(r"add_component\(\s*(?:\w+\.)*(\w+)|\.(clips)\b")
_LACKS = "lacks"
# A graph's key, and some of its roots: a func, every `on` of one name, or its first values.
_Part = tuple[str, Kind, str]


class _Need(NamedTuple):
    """A component, or with `clip` one of an Animator's clips, on the object at a way's end."""

    way: Way
    kind: types.Type
    clip: str = ""


class _NeedAt(NamedTuple):
    need: _Need
    node: int
    place: Place


class _PartOutline(NamedTuple):
    """What a part needs and calls. It has no line numbers, so most edits leave it equal."""

    needs: set[_Need]
    callees: set[_Part]


# For each need of each part, the objects that lack it, by the file and name of their definitions.
_Lacking = dict[tuple[_Part, _Need], dict[tuple[str, str], ObjectTemplate]]


def host_warnings(project: Project, reports: list[Report]) -> Iterator[Problem]:
    """What the game adds while it runs, or a graph tests for, is not asked of the files.

    `reports` has at least those that are notable.
    """
    dependencies, get = project.dependencies, partial(_lacking_in, project)
    keys = dependencies.result(("scenes and prefabs",), lambda: _scenes_and_prefabs(project))
    found = dependencies.gathering(_LACKS, get).those(keys, bool)
    found |= {it.key: get(it.key) for it in reports if it.has_objects}  # some may be unlisted
    if not any(found.values()):
        return
    # A prefab that is only built on need not work as it is.
    bases = set[str]().union(*[it.bases for it in reports])
    bases.difference_update(*[it.spawned for it in reports])
    added = _added_in_python(project).union(*[it.added for it in reports])
    lacking: _Lacking = {}
    for key, each in found.items():
        for which, objects in each.items() if key not in bases else ():
            lacking[which] = lacking.get(which, {}) | objects
    for (part, need), objects in lacking.items():
        if ("clips" if need.clip else need.kind.name) not in added:
            (file, name), first = next(iter(objects.items()))
            code, message = _warning(project, need, first, f"`{name}` in {file}", len(objects) - 1)
            model = project.unit(part[0]).model
            for _, node, place in (it for it in _needs_in(project, part[0])[part] if it[0] == need):
                line = model.line_at(place)
                yield Problem(message, model.file, place, line, node, True, code=code)


def _scenes_and_prefabs(project: Project) -> list[str]:
    keys = project.files.keys()
    return [key for key in keys if suffix_of(key) != ".graph"]


def _lacking_in(project: Project, key: str) -> _Lacking:
    def find() -> _Lacking:
        lacking: _Lacking = {}
        reached = cache(partial(_needs_reached, project))
        for host in hosts_in(project, [project.draft(key)]):
            for part, need in reached(host.graph, host.root):
                lineage = need.way.end_from(host)
                if lineage and _lacks(project, lineage[-1], need):
                    # The copies of a prefab count once, as mending the prefab mends them all.
                    file, entry = lineage[-1].origins[0]
                    lacking.setdefault((part, need), {}).setdefault((file, entry.name), lineage[-1])
        return lacking

    return project.dependencies.result((_LACKS, key), find)


def _lacks(project: Project, owner: ObjectTemplate, need: _Need) -> bool:
    component = component_of(owner, need.kind)
    if not need.clip:
        return component is None
    return component is not None and need.clip not in clips_of(project, owner)


def _warning(
    project: Project, need: _Need, owner: ObjectTemplate, who: str, others: int
) -> tuple[Code, str]:
    if need.clip and component_of(owner, need.kind):
        clips = clips_of(project, owner)
        hint = did_you_mean(need.clip, clips) or it_has(clips)
        return Code.UNKNOWN_CLIP, f'{who} has no clip "{need.clip}"' + hint
    more = f", nor {'does 1 other' if others == 1 else f'do {others} others'}" * bool(others)
    return Code.MISSING_COMPONENT, f"{who} has no {need.kind}{more}; add one to it"


def _needs_reached(project: Project, key: str, name: str) -> list[tuple[_Part, _Need]]:
    """From a graph's roots of one name, or with no name from every `on`."""
    parts = [
        part
        for part in _outlines(project, key)
        if part[1] is Kind.VAR or (part[2] == name if name else part[1] is Kind.ON)
    ]
    found, seen = [], set(parts)
    for part in parts:  # which grows as it goes
        needs, callees = _outlines(project, part[0]).get(part, (set(), set()))
        found += [(part, need) for need in sorted(needs, key=repr)]
        parts += sorted(callees - seen)
        seen |= callees
    return found


def _outlines(project: Project, key: str) -> dict[_Part, _PartOutline]:
    """Of the parts that need or call anything."""

    def find() -> dict[_Part, _PartOutline]:
        found: dict[_Part, _PartOutline] = {}
        with suppress(GraphError):
            unit, by_part = project.unit(key), _needs_in(project, key)
            for root in (*unit.roots, *unit.initialisers):
                part = _part_of(root)
                needs = {it.need for it in by_part.get(part, ())}
                callees = {_part_of(it.callee) for it in root.links if not it.on_instance}
                if needs or callees:
                    found.setdefault(part, _PartOutline(needs, set())).callees.update(callees)
        return found

    return project.dependencies.summary(("needs and calls", key), find)


def _part_of(root: Root) -> _Part:
    is_first_value = root.kind not in (Kind.ON, Kind.FUNC)
    return (
        (root.unit.key, Kind.VAR, "") if is_first_value else (root.unit.key, root.kind, root.name)
    )


def _needs_in(project: Project, key: str) -> dict[_Part, list[_NeedAt]]:
    def find() -> dict[_Part, list[_NeedAt]]:
        unit, found = project.unit(key), dict[_Part, list[_NeedAt]]()
        if written := {it.node: it for it in _written(unit)}:
            for root in (*unit.roots, *unit.initialisers):
                inside = (written[it] for it in _running_nodes(unit, root.node) if it in written)
                found.setdefault(_part_of(root), []).extend(inside)
        return found

    return project.dependencies.result(("needs", key), find)


def _written(unit: Unit) -> Iterator[_NeedAt]:
    excused, follower = set(_tested_in(unit)), Follower(unit)
    for node_id, kind in unit.node_types.items():
        is_asked_for = _is_object_method(unit, node_id, "get") and kind.name not in excused
        if is_asked_for and (way := follower.way_to(unit.inputs[node_id].get(OF))):
            yield _NeedAt(_Need(way, kind), node_id, unit.model[node_id].place)
    for pin, given, text in written_names(unit):
        if pin.named is Named.CLIP and pin.owner and (way := follower.way_to(pin.owner)):
            yield _NeedAt(_Need(way, pin.owner.type, text), given.node, given.pin.place)


def _running_nodes(unit: Unit, root: int) -> list[int]:
    inside = list(structure.subtree(unit.model, root))
    loose = (each for each in inside if unit.model[each].kind is Kind.LOOSE)
    idle = set(structure.subtree(unit.model, *loose))
    return [each for each in inside if each not in idle]


def _is_object_method(unit: Unit, node_id: int, name: str) -> bool:
    node = accepting.declaration_at(unit, node_id)
    return node is not None and node.path == f"object/{name}"


def added_in(unit: Unit) -> Iterator[str]:
    """The types of the components that it adds, and "clips" if it may change any."""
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


def _added_in_python(project: Project) -> set[str]:
    def find() -> set[str]:
        texts = project.files.python_texts() if project.config.modules else ()
        return {kind or clips for it in texts for kind, clips in _ADDED_IN_PYTHON.findall(it)}

    return project.dependencies.result(("added in Python",), find)

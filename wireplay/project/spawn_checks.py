"""Checking the props that a graph's `spawn` gives against what its prefab takes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from wireplay.project.project import Project
from wireplay.project.spawn_props import SpawnProps
from wireplay_graphs import types
from wireplay_graphs.checking.fitting import cost, path_of
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Code, GraphError, Place
from wireplay_graphs.registry import Declaration


def node_calls(unit: Unit) -> Iterator[tuple[str, dict[str, Input]]]:
    """The name of each node that a graph calls, and the arguments that it gives, by name."""
    for meaning in unit.meanings.values():
        if isinstance(meaning, Applied) and isinstance(meaning.target, Declaration):
            pairs = zip(meaning.parameters, meaning.arguments, strict=True)
            yield meaning.target.name, {each.name: it for each, it in pairs if it}


def spawn_problems(project: Project, unit: Unit) -> Iterator[tuple[int, Place, Code, str]]:
    for name, given in node_calls(unit):
        if name == "spawn" and "prefab" in given and "props" in given:
            yield from _prop_problems(project, unit, given["prefab"], given["props"])


def _prop_problems(
    project: Project, unit: Unit, prefab: Input, props: Input
) -> Iterator[tuple[int, Place, Code, str]]:
    node, literal = props.expression, prefab.pin.literal
    if node is None or not (literal and isinstance(literal.value, str)):
        return
    with suppress(MissingFile, GraphError, IndexError):  # reported with the prefab
        key = project.files.key_of(path_of(prefab))
        if found := list(_misfits(project.spawn_props(key), unit, node)):
            project.plan(key)  # as its errors may be the cause
            yield from found


def _misfits(
    spawn_props: SpawnProps, unit: Unit, node: int
) -> Iterator[tuple[int, Place, Code, str]]:
    for pin_key, name in unit.named_maps.get(node, {}).items():
        given = unit.inputs[node][pin_key]
        if name and name not in spawn_props.targets:
            yield node, given.pin.place, Code.UNKNOWN_MEMBER, spawn_props.unknown(name)
        for _, _, wanted in spawn_props.targets.get(name, ()):
            if not _may_fit(unit, given, wanted):
                message = f"the prop `{name}` takes {wanted}, not {given.type}"
                yield node, given.pin.place, Code.WRONG_TYPE, message


def _may_fit(unit: Unit, given: Input, wanted: types.Type) -> bool:
    """Where only the value can tell, the spawn itself does."""
    from_text = types.Path | types.Enum | types.Choice
    is_open = isinstance(given.type, types.ListOf | types.MapOf) or given.type is types.UNKNOWN
    if given.type.name == "string" and (isinstance(wanted, from_text) or wanted.name == "color"):
        return True
    return is_open or cost(unit, given, wanted) is not None

"""What a file's `Networked` components ask for, checked along with the file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wireplay_engine.inside.components import info_of
from wireplay_engine.networking.networked import Networked
from wireplay_graphs import types
from wireplay_graphs.problems import Code, Problem, did_you_mean
from wireplay_nodes.binding.python_types import type_of

if TYPE_CHECKING:
    from wireplay.project.plan import Plan
    from wireplay.project.templates import ComponentTemplate, Template
    from wireplay_graphs.registry import Registry


def chosen_fields(
    plan: Plan, step: int, registry: Registry
) -> Iterator[tuple[int, str, types.Type]]:
    """The component's step, the name and the type of each of a `Networked`'s `fields`."""
    own = plan.components[step]
    siblings = plan.objects[own.owner].template.components
    for text in own.template.fields.get("fields", ()):
        index, name, kind = _find_field(text, siblings, registry)
        yield plan.components_of(own.owner)[index], name, kind


def networking_problems(template: Template, registry: Registry) -> Iterator[Problem]:
    stack = list(template.objects)
    while stack:
        each = stack.pop()
        stack += each.children
        for component in each.components:
            if not issubclass(component.kind, Networked):
                continue
            origins = (*each.origins, *component.origins)
            entry = next((it.entry for it in origins[::-1] if it.file == template.key), None)
            for text in component.fields.get("fields", ()) if entry else ():
                try:
                    _find_field(text, each.components, registry)
                except LookupError as error:
                    assert entry is not None
                    yield template.problem(entry.place, Code.UNKNOWN_MEMBER, str(error))


def _find_field(
    text: str, components: Sequence[ComponentTemplate], registry: Registry
) -> tuple[int, str, types.Type]:
    holder, _, name = text.partition(".")
    names = [each.name or each.kind.__name__ for each in components]
    if holder not in names:
        hint = did_you_mean(holder, names) or '; write it like "Sprite.color"'
        raise LookupError(f'"{text}" in `fields`: this object has no component `{holder}`' + hint)
    index = names.index(holder)
    annotations = {"enabled": bool, **info_of(components[index].kind).types}
    if name not in annotations:
        hint = "; declare a graph's own with `sync var`" if components[index].graph else ""
        hint = did_you_mean(name, annotations) or hint
        raise LookupError(f'"{text}" in `fields`: `{holder}` has no field `{name}`' + hint)
    kind = type_of(registry, annotations[name])
    if kind is None or types.contains(kind, types.ANY):
        raise LookupError(f'"{text}" in `fields`: only a type that graphs have can be sent')
    return index, name, kind

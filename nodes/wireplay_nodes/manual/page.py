"""Makes docs/nodes.md from the declarations. `python -m wireplay_nodes.manual.page` saves it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wireplay_engine.inside.components import info_of
from wireplay_engine.scene.component import Component
from wireplay_graphs import types
from wireplay_graphs.registry import REQUIRED, Declaration, Effect, Parameter, Registry
from wireplay_nodes import catalog
from wireplay_nodes.binding import components
from wireplay_nodes.manual.probing import has_native_form
from wireplay_nodes.manual.signatures import pins_text, signature_of, type_text
from wireplay_nodes.running import references

FILE = Path("docs/nodes.md")

_INTRODUCTION = """\
# Node reference

<!-- Made by `python -m wireplay_nodes.manual.page`. To change it, edit the nodes' docstrings. -->

`f(a, b)` can also be written `a.f(b)`. An entry that starts with a type, as `object.position`
does, is written after a value of that type: `self.position`. One with no brackets is a property.
Signal outputs are in braces; write only those you need. The marks are:

| Mark | Meaning |
|---|---|
| no mark | An expression: it has no effects, and may stand anywhere |
| *action* | Needs a statement of its own, or the whole right side of `let`, `=` or `return` |
| *waits* | An action that goes on in a later frame |
| *set* | A property that can be assigned |
| *native* | Needs no Python, if names are written out. Any other node is one call into Python. |
"""

_SWITCH = (
    "- `switch(value) { 1 { } 2 { } else { } }` *action, native*: Takes the case that equals a "
    "number, string, bool or enum choice, or `else`."
)
_EFFECTS = {Effect.CHANGES_FIRST: "action", Effect.ACTION: "action", Effect.WAITS: "waits"}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _entry(overloads: list[Declaration], default: Any = REQUIRED) -> str:
    node = overloads[0]
    marks = [
        _EFFECTS.get(node.effect),
        node.assign and "set",
        any(map(has_native_form, overloads)) and "native",
        node.only_in and f"only in `on {node.only_in}`",
    ]
    shown = ", ".join([str(mark) for mark in marks if mark])
    others = ", ".join(each.parameters[0].type.name for each in overloads[1:])
    also = f" Also for {others}." if others else ""
    head = f"`{signature_of(node, default)}`" + (f" *{shown}*" if shown else "")
    return f"- {head}: {_one_line(node.doc)}{also}"


def entries(nodes: Iterable[Declaration]) -> Iterator[str]:
    """Overloads that differ only in their types share an entry."""
    groups: dict[object, list[Declaration]] = {}
    for node in nodes:
        pins = tuple([pin.name for pin in node.parameters])
        groups.setdefault((node.name, node.doc, pins), []).append(node)
    for _, overloads in sorted(groups.items(), key=lambda group: group[1][0].name):
        yield _entry(overloads)


def _root(name: str, parameters: tuple[Parameter, ...], doc: str) -> str:
    pins = f"({pins_text(parameters)})" if parameters else ""
    return f"- `on {name}{pins}`: {_one_line(doc)}"


def _component(registry: Registry, python: type[Component], nodes: list[Declaration]) -> list[str]:
    summary = re.split(r"\n\s*\w+: ", inspect.cleandoc(python.__doc__ or ""))[0]
    defaults = info_of(python).defaults
    roots = components.root_kinds(registry, python)
    return [
        *(f"### {python.__name__}", "", _one_line(summary), ""),
        *[_entry([node], defaults.get(node.name, REQUIRED)) for node in nodes],
        *[_root(root.name, root.parameters, root.doc) for root in roots],
        "",
    ]


def _records(registry: Registry) -> Iterator[str]:
    for kind in registry.types.values():
        if isinstance(kind, types.Record):
            fields = ", ".join(f"{name}: {type_text(part)}" for name, part in kind.fields.items())
            yield f"- `{kind.name}` has `{fields}`."


def write_up(registry: Registry) -> str:
    by_category: dict[str, list[Declaration]] = {}
    for node in registry:
        by_category.setdefault(node.category, []).append(node)
    categories = sorted(name for name in by_category if not name.startswith("components/"))
    classes = [
        kind.python
        for kind in registry.types.values()
        if isinstance(kind, references.ComponentType) and kind is not references.COMPONENT
    ]
    lines = [_INTRODUCTION]
    for names in (["roots", *categories, "records"], [each.__name__ for each in classes]):
        lines += [" · ".join(f"[{name}](#{name.lower()})" for name in names), ""]
    lines += ["## Roots", "", "Components add [more](#components), and so does each `event`.", ""]
    of_components = {it.name for each in classes for it in components.root_kinds(registry, each)}
    general = (it for it in registry.roots.values() if it.name not in of_components)
    lines += [_root(it.name, it.parameters, it.doc) for it in general]
    for category in categories:
        lines += ["", f"## {category.capitalize()}", "", *entries(by_category[category])]
        lines += [_SWITCH] * (category == "flow")
    lines += ["", "## Records", "", *_records(registry), "", "## Components", ""]
    lines += ["Reach one with `self.get(Sprite)`. Scene files set the fields with a default.", ""]
    for python in classes:
        lines += _component(registry, python, by_category.get(f"components/{python.__name__}", []))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


if __name__ == "__main__":
    FILE.write_text(write_up(catalog.standard_registry()), encoding="utf-8", newline="\n")

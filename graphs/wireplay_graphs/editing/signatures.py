"""Commands for the lists in declarations: parameters, results, fields and choices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from wireplay_graphs.checking.declarations import resolve_type
from wireplay_graphs.editing import snippets, structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.file_set import FileSet
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Field, Kind, Node, Pin, Source
from wireplay_graphs.text.printer import print_expression, print_type


class FieldText(NamedTuple):
    """One parameter, result, field or choice. "" is no type, or no default."""

    name: str
    type: str = ""
    default: str = ""


def fields_of(graph: EditableGraph, node_id: int, *, results: bool = False) -> list[FieldText]:
    node = graph.model[node_id]
    return [
        FieldText(
            field.name,
            print_type(field.type) if field.type else "",
            print_expression(graph.model, node_id, pin) if pin and not results else "",
        )
        for field in (node.results if results else node.fields)
        for pin in [node.pin(field.name)]
    ]


def set_fields(
    graph: EditableGraph,
    node_id: int,
    fields: Sequence[FieldText],
    others: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Adds, removes, reorders and retypes those of a func, event, record or enum.

    Wires stay on the pins of the same name, here and in `others` (texts by key). What fed a
    removed pin is kept as loose. Gives the new text of each file that changed, this one too.
    """
    graph.require(node_id)
    node = graph.model[node_id]
    if node.kind not in (*structure.WITH_DEFAULTS, Kind.ENUM):
        raise Refusal(f"{structure.title(graph.model, node_id)} has no list to change")
    _validate(fields, is_typed=node.kind is not Kind.ENUM)
    files = FileSet(graph, others or {}, node.name)
    before, twins = [field.name for field in node.fields], files.twins(node_id)
    values = {it.name: _first_value(files, node_id, it) for it in fields if it.name not in before}
    for key, twin in twins:
        files.plan(files.units[key], partial(_declare, twin, fields))
    for unit, user in files.uses(twins):
        kind = unit.model[user].kind
        if kind is Kind.ON:
            files.plan(unit, partial(_rearrange_handler, user, before, fields))
        elif kind in (Kind.CALL, Kind.START, Kind.EMIT):
            files.plan(unit, partial(_rearrange, user, before, fields, values))
    with graph.atomic():
        return files.apply()


def set_results(graph: EditableGraph, func: int, results: Sequence[FieldText]) -> None:
    """A lone result may have the name "". Each `return` keeps its wires by name."""
    graph.require(func)
    if graph.model[func].kind is not Kind.FUNC:
        raise Refusal("only a func has results")
    is_lone = len(results) == 1 and not results[0].name
    _validate([results[0]._replace(name="lone")] if is_lone else results, is_typed=True)
    files = FileSet(graph, {}, "")
    values = {each.name: _first_value(files, func, each) for each in results}
    with graph.editing() as draft:
        node = draft.edit(func)
        before = [field.name for field in node.results]
        if results and before and (is_lone or before == [""]) and results[0].name not in before:
            before[0] = results[0].name
        node.results = _fields(node.results, results)
        plain = [each._replace(default="") for each in results]
        for each in list(structure.subtree(draft.model, func)):
            if draft.model[each].kind is Kind.RETURN:
                _rearrange(each, before, plain, values, draft)
                if len(results) == 1:
                    draft.edit(each).pins[0].label = ""


def _validate(fields: Sequence[FieldText], *, is_typed: bool) -> None:
    names = [each.name for each in fields]
    for each in fields:
        snippets.require_name(each.name)
        if names.count(each.name) > 1:
            raise Refusal(f"`{each.name}` is named twice")
        if bool(each.type) != is_typed or (each.default and not is_typed):
            raise Refusal(f"`{each.name}` needs a type" if is_typed else "a choice is only a name")


def _first_value(files: FileSet, node_id: int, field: FieldText) -> str:
    unit = files.units[files.graph.key]
    if not field.type:
        return "_"
    known = len(unit.problems)
    kind = resolve_type(files.workspace, unit, node_id, snippets.parse_type(field.type))
    del unit.problems[known:]  # they are about a type that is not in the text yet
    return snippets.first_value(unit, kind)


def _fields(old: Sequence[Field], new: Sequence[FieldText]) -> list[Field]:
    kept = {field.name: field for field in old}
    fields = [kept.get(each.name) or Field(each.name) for each in new]
    for field, each in zip(fields, new, strict=True):
        field.type = snippets.parse_type(each.type) if each.type else None
    return fields


def _declare(node_id: int, fields: Sequence[FieldText], draft: Draft) -> None:
    node, defaults = draft.edit(node_id), {each.name: each.default for each in fields}
    for pin in list(node.pins):
        if print_expression(draft.model, node_id, pin) != defaults.get(pin.key):
            draft.discard((node_id, pin.key))
            node.pins.remove(pin)
    for field in node.fields:
        if field.name not in defaults:
            draft.redirect(Source(node_id, field.name), None)
    node.fields = _fields(node.fields, fields)
    for name, default in defaults.items():
        if default and not node.pin(name):
            node.pins.append(Pin(name))
            draft.fill((node_id, name), snippets.expression(draft, default))


def _rearrange(
    node_id: int,
    before: Sequence[str],
    fields: Sequence[FieldText],
    values: Mapping[str, str],
    draft: Draft,
) -> None:
    node = draft.edit(node_id)
    wanted = [each.name for each in fields]
    by_name: dict[str, Pin] = {}
    for index, pin in enumerate(node.arguments):
        name = pin.label or (before[index] if index < len(before) else None)
        if name is None or name not in wanted or name in by_name:
            draft.remove_pin((node_id, pin.key))
        else:
            by_name[name] = pin
    ordered: list[Pin] = []
    for index, field in enumerate(fields):
        if field.name not in by_name and not field.default:
            content = snippets.expression(draft, values.get(field.name, "_"))
            by_name[field.name] = draft.pin(draft.add_pin(node_id, content=content))
        if kept := by_name.get(field.name):
            if index > len(ordered) or any(each.label for each in ordered):
                kept.label = field.name
            ordered.append(kept)
    node.pins = [each for each in node.pins if not each.key.isdigit()] + ordered


def _rearrange_handler(
    node_id: int, before: Sequence[str], fields: Sequence[FieldText], draft: Draft
) -> None:
    """An `on` names an event's values by position, and may leave the last ones out."""
    node: Node = draft.edit(node_id)
    named, wanted = dict(zip(before, node.fields, strict=False)), [it.name for it in fields]
    for name, field in named.items():
        if name not in wanted:
            draft.redirect(Source(node_id, field.name), None)
    count = max((wanted.index(name) + 1 for name in named if name in wanted), default=0)
    taken = [field.name for field in named.values()]
    node.fields = []
    for each in fields[:count]:
        field = named.get(each.name) or Field(structure.unused_name(each.name, taken))
        field.type = field.type and snippets.parse_type(each.type)
        node.fields.append(field)
        taken.append(field.name)

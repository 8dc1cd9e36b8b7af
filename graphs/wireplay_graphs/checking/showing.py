"""Which of a file's strings may come to be shown, so that no other pays for markup."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from wireplay_graphs import types
from wireplay_graphs.checking.accesses import declaration_of
from wireplay_graphs.checking.unit import Applied, FieldUse, Input, Root, Unit, VariableUse
from wireplay_graphs.model import OF, Kind, Source
from wireplay_graphs.registry import Effect, Markup

_SHOWN = "shown"  # or handed to another file, which may show it


def shown_expressions(unit: Unit, markup: Markup) -> set[Hashable]:
    """Has the `Source` of each expression whose text may reach the screen."""
    feeders: dict[Hashable, list[Hashable]] = {}
    for node_id, inputs in unit.inputs.items():
        for given in inputs.values():
            if given.source is not None and _may_hold_text(given.type):
                for destination in _destinations(unit, node_id, given, markup):
                    feeders.setdefault(destination, []).append(given.source)
    for node_id, meaning in unit.meanings.items():
        if isinstance(meaning, VariableUse):
            feeders.setdefault(Source(node_id), []).append(meaning.variable)
    waiting: list[Hashable] = [_SHOWN]
    for each in waiting:  # which grows as it goes
        waiting += feeders.pop(each, ())
    return set(waiting)


def turns_markup_on(unit: Unit, markup: Markup) -> bool:
    """Whether the file has a pin or a field for that."""
    for node_id, meaning in unit.meanings.items():
        if isinstance(meaning, Applied) and (node := declaration_of(unit, node_id)):
            pairs = zip(meaning.parameters, meaning.arguments, strict=True)
            is_switch = node.name == markup.switch and node.result is types.BOOL
            if is_switch or any(given and pin.name == markup.switch for pin, given in pairs):
                return True
    return False


def _may_hold_text(kind: types.Type) -> bool:
    kind = types.innermost_item(kind)
    return kind == types.STRING or (isinstance(kind, types.Record) and not kind.is_vector)


def _destinations(unit: Unit, node_id: int, given: Input, markup: Markup) -> Iterator[Hashable]:
    node, meaning = unit.model[node_id], unit.meanings.get(node_id)
    if node.kind in (Kind.LET, Kind.NODE, Kind.FOR, Kind.EACH):
        yield from (Source(node_id, name) for name in node.loop_names or [node.name])
    elif node.kind is Kind.ASSIGN:
        yield _holder(unit, unit.inputs[node_id]["target"], markup)
    elif node.kind in (Kind.PROP, Kind.VAR, Kind.CONST):
        yield unit.members.get(node_id)
    elif node.kind in (Kind.RETURN, Kind.EMIT, Kind.GLOBAL):
        yield _SHOWN
    elif isinstance(meaning, Applied) and given in meaning.arguments:
        target, first = meaning.target, meaning.arguments[0]
        pin = meaning.parameters[meaning.arguments.index(given)].name
        if isinstance(target, Root):
            yield Source(target.node, pin) if target.unit is unit else _SHOWN
        elif pin in markup.fields and any(it.name == markup.switch for it in meaning.parameters):
            yield _SHOWN
        elif first and getattr(target, "effect", None) is Effect.CHANGES_FIRST:
            yield from (_holder(unit, first, markup), Source(node_id))
        else:
            yield Source(node_id)
    elif node.kind is not Kind.INDEX or given.pin.key == OF:
        yield Source(node_id)


def _holder(unit: Unit, place: Input, markup: Markup) -> Hashable:
    """What a write changes."""
    while (node_id := place.expression) is not None:
        meaning = unit.meanings.get(node_id)
        if isinstance(meaning, VariableUse):
            variable = meaning.variable
            return variable if variable.unit is unit and variable.kind != Kind.GLOBAL else _SHOWN
        if not isinstance(meaning, FieldUse) and unit.model[node_id].kind is not Kind.INDEX:
            return _SHOWN if unit.model[node_id].name in markup.fields else None
        place = unit.inputs[node_id][OF]
    return place.source

"""What can be assigned."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import (
    Applied,
    CurrentState,
    FieldUse,
    Input,
    Unit,
    Variable,
    VariableUse,
)
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Declaration


def check_assignable(scope: Scope, target: Input) -> None:
    unit, place = scope.unit, target.pin.place
    while isinstance(meaning := unit.meanings.get(target.expression or 0), FieldUse):
        target = meaning.receiver
    node_id = target.expression
    if target.type is types.UNKNOWN:
        return
    if target.source is not None and node_id is None:
        if scope.nodes[target.source.node].kind is Kind.NODE:
            name = target.source.output
            scope.error(
                target.node,
                Code.READ_ONLY,
                f"`{name}` is a `node`; make it a `let` to assign it",
                place,
            )
        elif not scope.is_loose:
            scope.root.changes_values = True
            unit.assigned.add(target.source)
            scope.fresh_locals.discard(target.source)
        return
    node = scope.nodes[node_id or target.node]
    if node_id is not None and node.kind is Kind.INDEX:
        holder = unit.inputs[node_id][OF]
        if holder.type == types.STRING:
            scope.error(node_id, Code.READ_ONLY, "a string cannot be changed; build a new one")
        elif not check_changeable(scope, holder):
            scope.note("acts")
    elif isinstance(meaning, VariableUse) and meaning.variable.kind is Kind.CONST:
        scope.error(
            target.node,
            Code.READ_ONLY,
            f"`{node.name}` is a const; make it a `var` to assign it",
            place,
        )
    elif isinstance(meaning, VariableUse) or _has_setter(meaning):
        scope.note("acts")
    elif isinstance(meaning, CurrentState):
        scope.error(target.node, Code.READ_ONLY, "`current_state` is read-only; use `goto`", place)
    elif node_id is not None and node.kind in (Kind.NAME, Kind.MEMBER):
        is_uv = scope.root.is_per_pixel and node.name == "uv"
        fix = "; to move the picture, write `pixel.color = sample(another_uv)`" * is_uv
        scope.error(target.node, Code.READ_ONLY, f"`{node.name}` is read-only{fix}", place)
    else:
        scope.error(
            target.node,
            Code.READ_ONLY,
            "only a variable, a property or an item can be assigned",
            place,
        )


def _has_setter(meaning: object) -> bool:
    target = meaning.target if isinstance(meaning, Applied) else None
    return isinstance(target, Declaration) and target.assign is not None


def check_changeable(scope: Scope, holder: Input) -> bool:
    """Checks a list or map that is about to change. Returns whether only this root can see it."""
    scope.root.changes_values = True
    if const := const_behind(scope.unit, holder):
        message = f"`{const.name}` is a const; change a `copy` of it instead"
        scope.error(holder.node, Code.READ_ONLY, message, holder.pin.place)
    meaning = scope.unit.meanings.get(holder.expression or 0)
    getter = meaning.target if isinstance(meaning, Applied) else None
    if isinstance(getter, Declaration) and getter.changed_by:
        message = f"this changes only a copy of `{getter.name}`; use {getter.changed_by}"
        scope.unit.report(holder.node, Code.CHANGES_A_COPY, message, holder.pin.place, warning=True)
    return holder.source in scope.fresh_locals


def const_behind(unit: Unit, given: Input) -> Variable | None:
    """The const that a pin reads, itself or through its items and fields."""
    while (node_id := given.expression) is not None:
        meaning = unit.meanings.get(node_id)
        if isinstance(meaning, VariableUse) and meaning.variable.kind is Kind.CONST:
            return meaning.variable
        if not isinstance(meaning, FieldUse) and unit.model[node_id].kind is not Kind.INDEX:
            break
        given = unit.inputs[node_id][OF]
    return None

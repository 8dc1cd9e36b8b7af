"""Warns where one list or map stands in several places that look as if each had its own."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking.accesses import (
    Accesses,
    Change,
    Holder,
    declaration_of,
    first_value,
    holder_of,
    index_inputs,
    name_of,
    without_fields,
)
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.model import EACH, OF, Kind, Source
from wireplay_graphs.problems import Code

_SHOWS_IN_ALL = "so a change to one shows in all"


def warn_of_repeats(unit: Unit) -> None:
    """`repeat(row, 3)` and `[row, row]`."""
    for node_id, kind in unit.node_types.items():
        if not isinstance(kind, types.ListOf | types.MapOf) or not _holds_containers(kind):
            continue
        meaning, declaration = unit.meanings.get(node_id), declaration_of(unit, node_id)
        if isinstance(meaning, Applied) and declaration and declaration.path == "list/repeat":
            item, count = meaning.arguments
            assert item is not None and count is not None
            if not (count.pin.literal and count.pin.literal.value in (0, 1)):
                same = f"every item {_shares(item.type)}, {_SHOWS_IN_ALL}"
                message = f"{same}; make a new one for each, as in `[... for i in range(n)]`"
                unit.report(node_id, Code.SHARED_LIST, message, warning=True)
        elif unit.model[node_id].kind in (Kind.LIST, Kind.MAP):
            _check_literal(unit, node_id)
        elif unit.model[node_id].kind is Kind.COLLECT:
            _check_collected(unit, unit.inputs[node_id])


def warn_of_sharing(accesses: Accesses) -> None:
    """`append(grid, row)` in a loop, and `next[y][x] = 1` after `next = copy(grid)`."""
    unit = accesses.unit
    assigned = {holder_of(unit, target) for target, _ in accesses.assignments}
    has_new_items = {holder_of(unit, it.container) for it in accesses.changes if it.item}
    copies = {holder_of(unit, target) for target, it in accesses.assignments if _is_copy(unit, it)}
    for change in accesses.changes:
        row = _added_in_every_turn(accesses, change)
        if change.item is not None and row is not None and row not in assigned:
            same = f"every turn adds the same `{name_of(row)}`, {_SHOWS_IN_ALL}"
            _warn(unit, change.item, f"{same}; make a new one inside the loop")
        outer = index_inputs(unit, without_fields(unit, change.container)[0])
        holder = holder_of(unit, outer[OF]) if outer else None
        if holder is None or holder in has_new_items:
            continue
        is_local_copy = isinstance(holder, Source) and _is_copy(unit, first_value(unit, holder))
        if is_local_copy or holder in copies:
            same = f"`{name_of(holder)}` is a `copy` that shares the lists and maps inside it"
            _warn(unit, change.container, f"{same}, so this changes the original too; copy each")


def _warn(unit: Unit, given: Input, message: str) -> None:
    unit.report(given.node, Code.SHARED_LIST, message, given.pin.place, warning=True)


def _holds_containers(kind: types.ListOf | types.MapOf) -> bool:
    return types.has_containers(kind.item if isinstance(kind, types.ListOf) else kind.value)


def _shares(kind: types.Type) -> str:
    if isinstance(kind, types.GridOf):
        return "is the same grid"
    if isinstance(kind, types.Record):
        name = next(name for name, field in kind.fields.items() if types.has_containers(field))
        return f"has the same `{name}`"
    return f"is the same {'list' if isinstance(kind, types.ListOf) else 'map'}"


def _check_literal(unit: Unit, node_id: int) -> None:
    seen: set[Holder] = set()
    for given in unit.inputs.get(node_id, {}).values():
        holder = _kept_container(unit, given)
        if holder in seen:
            same = f"`{name_of(holder)}` stands here more than once, {_SHOWS_IN_ALL}"
            _warn(unit, given, f"{same}; make a new one for each, or make it a `const`")
            return
        if holder is not None:
            seen.add(holder)


def _check_collected(unit: Unit, inputs: dict[str, Input]) -> None:
    holder = _kept_container(unit, inputs["value"])
    is_the_item = isinstance(holder, Source) and holder.node == inputs[EACH].expression
    if holder is not None and not is_the_item:
        same = f"every item is the same `{name_of(holder)}`, {_SHOWS_IN_ALL}"
        _warn(unit, inputs["value"], f"{same}; make a new one for each, or make it a `const`")


def _kept_container(unit: Unit, given: Input) -> Holder | None:
    """What gives the same list or map each time that it is read. A `node` or a const does not."""
    holder = holder_of(unit, given) if types.has_containers(given.type) else None
    if holder is None:
        return None
    kind = unit.model[holder.node].kind if isinstance(holder, Source) else holder.kind
    return None if kind in (Kind.NODE, Kind.CONST) else holder


def _added_in_every_turn(accesses: Accesses, change: Change) -> Holder | None:
    unit = accesses.unit
    if change.item is None or not change.at.is_in_every_turn:
        return None
    row, grid = _kept_container(unit, change.item), holder_of(unit, change.container)
    if row is None or grid is None:
        return None
    declared_at = [accesses.numbers[it.node] for it in (row, grid) if isinstance(it, Source)]
    return row if max(declared_at, default=0) < change.at.loops[-1] else None


def _is_copy(unit: Unit, value: Input | None) -> bool:
    maker = declaration_of(unit, value.expression) if value else None
    return maker is not None and maker.path in ("list/copy", "map/copy", "grid/copy")

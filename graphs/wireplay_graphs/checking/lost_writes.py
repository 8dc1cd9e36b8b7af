"""Warns of writes that change only a copy, which is then thrown away."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.checking.accesses import (
    Accesses,
    Change,
    FieldPath,
    Write,
    declaration_of,
    first_value,
    holder_of,
    index_inputs,
    name_of,
    without_fields,
)
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Declaration

_COPIERS = (
    *("list/copy", "list/slice", "list/reversed", "list/sorted", "random/shuffled"),
    *("map/copy", "map/keys", "map/values", "grid/copy", "grid/values"),
)
# The nodes that give a new list or map, and what to do instead of changing it.
_GIVE_NEW_LISTS = {
    **dict.fromkeys(_COPIERS, "change the original"),
    "saving/saved": "keep it in a `let`, change that, and `save` it",
    "input/input.bindings": "keep it in a `let`, change that, and give it to `input.bind`",
    "tag/all_with_tag": "use an object's `add_tag`, `remove_tag` or `destroy`",
}


def warn_of_lost_writes(accesses: Accesses) -> None:
    unit = accesses.unit
    changed = {holder_of(unit, change.container) for change in accesses.changes}
    for write in accesses.writes:
        is_lost = write.local not in changed and _is_lost(accesses, write)
        if is_lost and (advice := _advice(unit, write)):
            _warn(unit, write.target, advice)
    for change in accesses.changes:
        if maker := _thrown_away_copy(accesses, change):
            message = f"this changes only the copy that `{maker.name}` gives, which nothing reads"
            advice = _GIVE_NEW_LISTS.get(maker.path) or f"use {maker.changed_by}"
            _warn(unit, change.container, f"{message}; {advice}")


def _warn(unit: Unit, given: Input, message: str) -> None:
    unit.report(given.node, Code.CHANGES_A_COPY, message, given.pin.place, warning=True)


def _is_lost(accesses: Accesses, write: Write) -> bool:
    declared_at = accesses.numbers[write.local.node]
    # In a loop that the local outlives, a read above the write comes after it in the next turn.
    loops = (number for number in write.at.loops if number > declared_at)
    earliest = next(loops, write.at.number + 1)
    reads = accesses.last_reads.get(write.local, {})
    later = [fields for fields, number in reads.items() if number >= earliest]
    if write.fields and _is_stored_record(accesses.unit, write.local):
        # `m.hp -= 1; if m.hp <= 0 { }` reads the field, but was meant to change the list.
        return () not in later
    return not any(fields[: len(write.fields)] == write.fields[: len(fields)] for fields in later)


def _is_stored_record(unit: Unit, local: Source) -> bool:
    """Whether it is a record, though no vector, that was taken out of a list or a map."""
    kind, value = unit.locals[local], first_value(unit, local)
    is_item = unit.model[local.node].kind is Kind.FOR or bool(value and index_inputs(unit, value))
    return is_item and isinstance(kind, types.Record) and not kind.is_vector


def _advice(unit: Unit, write: Write) -> str | None:
    name, declarer = write.local.output, unit.model[write.local.node].kind
    lost = f"this changes only `{name}`, which is a copy"
    if declarer is Kind.FOR:
        items = unit.inputs[write.local.node]["items"]
        loop = unit.model[write.local.node]
        if loop.alias and name == loop.name and items.type != types.STRING:
            place = f"{_name_or(unit, items, 'items')}[{loop.alias}]{_path(write.fields)}"
            return f"{lost} of the item; assign `{place}`"
        if loop.alias or not isinstance(items.type, types.ListOf):
            return f"{lost}, and is not used again"
        return f"{lost} of the item; {_loop_that_writes(unit, items, name, _path(write.fields))}"
    if declarer is Kind.FUNC:
        return f"{lost} of the argument; `return` it, and assign the result"
    value = first_value(unit, write.local)
    if value is None or _is_place(unit, value):
        return f"{lost}; assign it back afterwards, or change the original"
    return f"this has no effect, as `{name}` is not read again" if write.fields else None


def _path(fields: FieldPath) -> str:
    return "".join(f".{field}" for field in fields)


def _loop_that_writes(unit: Unit, items: Input, item: str, path: str) -> str:
    maker, meaning = (
        declaration_of(unit, items.expression),
        unit.meanings.get(items.expression or 0),
    )
    if maker and maker.path == "map/values" and isinstance(meaning, Applied):
        name = _name_or(unit, meaning.arguments[0], "entries")
        return f"write `for key in {name}` and assign `{name}[key]{path}`"
    name = _name_or(unit, items, "items")
    return f"write `for i, {item} in {name}` and assign `{name}[i]{path}`"


def _name_or(unit: Unit, given: Input | None, otherwise: str) -> str:
    holder = holder_of(unit, given) if given else None
    return otherwise if holder is None else name_of(holder)


def _is_place(unit: Unit, value: Input) -> bool:
    whole, _ = without_fields(unit, value)
    node_id = whole.expression
    if node_id is None:
        return whole.source is not None
    return unit.model[node_id].kind in (Kind.NAME, Kind.MEMBER, Kind.INDEX)


def _thrown_away_copy(accesses: Accesses, change: Change) -> Declaration | None:
    """The node that made the list or map, if nothing else can see that."""
    unit, made = accesses.unit, change.container
    local = holder_of(unit, made)
    if isinstance(local, Source):
        if local in accesses.last_reads or local in unit.assigned:
            return None
        made = first_value(unit, local) or made
    maker = declaration_of(unit, made.expression)
    # Changing a `changed_by` copy directly has a warning of its own.
    if maker and (maker.path in _GIVE_NEW_LISTS or (maker.changed_by and local)):
        return maker
    return None

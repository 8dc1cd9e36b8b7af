"""A graph's *interface* is all that other graphs can tell of it: everything but its bodies.

While an edit leaves the interface as it was, those graphs are not checked again. They are
*relinked*: what they hold of the old version is exchanged for the new version's.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar, cast

from wireplay_graphs.checking.unit import (
    Applied,
    CurrentState,
    DeclaredRecord,
    DefaultPin,
    Event,
    Root,
    Unit,
    UserRecord,
    Variable,
    VariableUse,
)
from wireplay_graphs.model import Kind, Model
from wireplay_graphs.registry import Parameter

M = TypeVar("M", bound=Root | Event | Variable)
_UNSEEN_FROM_OUTSIDE = (Kind.ON, Kind.LOOSE)
WITH_BODIES = (Kind.FUNC, Kind.STATE)


def written_interface(model: Model) -> dict[int, object]:
    """What each declaration says, by its node, without its place and its body."""
    found: dict[int, object] = {}
    for node_id in model.declarations:
        if (node := model[node_id]).kind not in _UNSEEN_FROM_OUTSIDE or node.unread:
            found[node_id] = (
                (node.kind, node.name, node.alias, node.modifier, node.type),
                (node.unread, bool(node.damage) and node.kind not in WITH_BODIES),
                [[(it.name, it.type) for it in fields] for fields in (node.fields, node.results)],
                _on_pins(model, node_id),
            )
    return found


def _on_pins(model: Model, declaration: int) -> list[object]:
    """Its first value, or its defaults."""
    order, numbers, facts = [declaration], {declaration: 0}, list[object]()
    for node_id in order:  # which grows as it goes
        node = model[node_id]
        facts += node.kind, node.name, node.alias, node.parts, node.formats
        facts += [(pin.key, pin.label, pin.literal) for pin in node.pins]
        for key, source in model.sources(node_id).items():
            if numbers.setdefault(source.node, len(order)) == len(order):
                order.append(source.node)
            facts.append((key, numbers[source.node], source.output))
    return facts


def written_interface_of(unit: Unit) -> dict[int, object]:
    if unit.interface is None:
        unit.interface = written_interface(unit.model)
    return unit.interface


def means_the_same(old: Unit, new: Unit) -> bool:
    """For two versions whose written interfaces are equal. Only `new` must be checked."""
    for before, after in _pairs(old, new).items():
        if before not in old.members or new.model[after].kind is Kind.STATE:
            continue
        if _meaning(old, before) != _meaning(new, after):
            return False
        was, now = old.members[before], new.members[after]
        if old.is_checked and getattr(was, "traits", None) != getattr(now, "traits", None):
            return False
    return not old.is_checked or _has_on(old) == _has_on(new)


def hand_over(old: Unit, new: Unit) -> None:
    """Other graphs keep the old record types, which must lead to the new defaults."""
    for before, after in _pairs(old, new).items():
        was, now = _record_type(old.members.get(before)), _record_type(new.members.get(after))
        if was is not None and now is not None:
            was.optional_fields[:] = now.optional_fields
            now.optional_fields = was.optional_fields


def _record_type(member: object) -> DeclaredRecord | None:
    kind = member.type if isinstance(member, UserRecord) else None
    return kind if isinstance(kind, DeclaredRecord) else None


def _pairs(old: Unit, new: Unit) -> dict[int, int]:
    return dict(zip(written_interface_of(old), written_interface_of(new), strict=True))


def _meaning(unit: Unit, node_id: int) -> object:
    member = unit.members[node_id]
    return (
        type(member),
        node_id in unit.faulty,
        [it.type for it in getattr(member, "parameters", ())],
        [getattr(member, name, None) for name in ("type", "result", "key")],
    )


def _has_on(unit: Unit) -> bool:
    return any(root.kind is Kind.ON for root in unit.roots)


class Relinking:
    """`units` has the present version of each file."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        self._pairs: dict[Unit, dict[int, int]] = {}

    def relink(self, unit: Unit) -> None:
        units = self._units
        if all(units[key] is other for key, other in unit.reads.items()):
            return
        unit.reads = {key: units[key] for key in unit.reads}
        unit.uses = [units.get(it.key, it) for it in unit.uses]
        for node_id, member in unit.members.items():
            if isinstance(member, Unit):
                unit.members[node_id] = units[member.key]
        for needed in unit.needs.values():
            needed[:] = [self._address(*it) for it in needed]
        for root in (*unit.roots, *unit.initialisers):
            root.links = [it._replace(callee=self._member(it.callee)) for it in root.links]
            if isinstance(root.trigger, Event):
                root.trigger = self._member(root.trigger)
                root.parameters = self._parameters(root.parameters)
        for node_id, meaning in unit.meanings.items():
            if isinstance(meaning, VariableUse):
                unit.meanings[node_id] = meaning._replace(variable=self._member(meaning.variable))
            elif isinstance(meaning, CurrentState):
                unit.meanings[node_id] = meaning._replace(unit=units[meaning.unit.key])
            elif isinstance(meaning, Applied):
                self._relink_call(meaning)

    def _relink_call(self, applied: Applied) -> None:
        target = applied.target
        if isinstance(target, Root | Event):
            applied.target = self._member(target)
        elif isinstance(target, UserRecord):
            applied.target = UserRecord(target.type, self._parameters(target.parameters))
        else:
            return
        applied.parameters = self._parameters(applied.parameters)

    def _address(self, unit: Unit, node_id: int) -> tuple[Unit, int]:
        if (present := self._units[unit.key]) is unit:
            return unit, node_id
        if unit not in self._pairs:
            self._pairs[unit] = _pairs(unit, present)
        return present, self._pairs[unit][node_id]

    def _member(self, member: M) -> M:
        unit, node_id = self._address(member.unit, member.node)
        return cast(M, unit.members[node_id])

    def _parameters(self, parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple([self._parameter(each) for each in parameters])

    def _parameter(self, parameter: Parameter) -> Parameter:
        if not isinstance(pin := parameter.default, DefaultPin):
            return parameter
        return replace(parameter, default=DefaultPin(*self._address(pin.unit, pin.node), pin.key))

"""Resolves `record` declarations, which may name each other in circles."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wireplay_graphs import types
from wireplay_graphs.checking import declarations
from wireplay_graphs.checking.unit import Address, DeclaredRecord, Member, Unit, UserRecord
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import Code
from wireplay_graphs.recursive_records import BadRecord, groups_from, tie
from wireplay_graphs.registry import Parameter

if TYPE_CHECKING:
    from wireplay_graphs.checking.workspace import Workspace


def resolve_from(workspace: Workspace, start: Address) -> Iterator[Address]:
    """Resolves a record and those that it leads to, and gives each one."""
    for group, is_recursive in groups_from(start, lambda it: _unresolved_in(workspace, *it)):
        if is_recursive:
            _resolve_together(workspace, group)
        else:
            unit, node_id = group[0]
            with workspace.working_on(unit, node_id):
                unit.members[node_id] = declarations.resolve(workspace, unit, node_id)
        yield from group


def _unresolved_in(workspace: Workspace, unit: Unit, node_id: int) -> Iterator[Address]:
    written = [field.type for field in unit.model[node_id].fields if field.type]
    for each in written:  # which grows as it goes
        written += each.arguments
        *files, name = each.name.split(".")
        owner: Member = unit
        for file in files:
            is_use = isinstance(owner, Unit) and owner.names.get(file) in owner.use_nodes
            owner = workspace.member(owner, file) if isinstance(owner, Unit) and is_use else None
        if isinstance(owner, Unit) and (found := owner.names.get(name)):
            is_record = owner.model[found].kind is Kind.RECORD
            if is_record and found not in owner.members:
                yield owner, found


def _resolve_together(workspace: Workspace, group: list[Address]) -> None:
    members: dict[int, tuple[Unit, int, UserRecord]] = {}
    for unit, node_id in group:
        node = unit.model[node_id]
        blanks = tuple(Parameter(field.name, types.UNKNOWN) for field in node.fields)
        member = UserRecord(DeclaredRecord(node.name, blanks, workspace.registry), blanks)
        members[id(member.type)] = unit, node_id, member
        unit.members[node_id] = member

    def fields_of(record: types.Record) -> dict[str, types.Type]:
        unit, node_id, member = members[id(record)]
        with workspace.working_on(unit, node_id):
            fields = unit.model[node_id].fields
            member.parameters = declarations.parameters_of(workspace, unit, node_id, fields)
        assert isinstance(record, DeclaredRecord)
        record.note_defaults(member.parameters)
        return {each.name: each.type for each in member.parameters}

    try:
        tie([member.type for _, _, member in members.values()], fields_of)
    except BadRecord as bad:
        unit, node_id, _ = members[id(bad.record)]
        name = bad.record.name
        if bad.is_endless:
            message = f"`{name}` is defined in terms of itself; hold a `list[{name}]` instead"
            unit.report(node_id, Code.CYCLE, message)
        else:
            declarations.report_size(unit, node_id, name)
        for unit, node_id in group:
            unit.members[node_id] = None
    for unit in {unit for unit, _ in group}:  # each field has been read twice
        unit.problems[:] = dict.fromkeys(unit.problems)

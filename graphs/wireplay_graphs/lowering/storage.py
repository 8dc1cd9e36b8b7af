"""The columns that hold a graph's variables and the compiler's own bookkeeping."""

from __future__ import annotations

from dataclasses import replace

from wireplay_graphs.checking.unit import Unit, Variable
from wireplay_graphs.ir.code import Column
from wireplay_graphs.machine.state import Now
from wireplay_graphs.model import Kind
from wireplay_graphs.types import Kind as LaneKind
from wireplay_graphs.types import Type, parts_of

GLOBALS = "globals"
LIBRARY_ROW, WAITING, CLAIM = "row of ", "waiting in ", "claim of "  # how such names begin
LIMIT = replace(Now.column("limit"), steady=True)
FUEL = Now.column("fuel")
RETURNED = Now.column("returned")
# The host counts up at the start and at the end of each pass over an update set.
PASS = Column("time", "pass", "int", steady=True)


def columns_for(table: str, name: str, kind: Type) -> list[Column]:
    """The type is part of the name, so a reloaded graph finds a value only if both still match."""
    return [
        Column(
            table,
            f"{name}{lane.suffix}:{kind.signature}",
            lane.kind,
            lane.zero,
            holds=part,
        )
        for lane, part in zip(kind.lanes, parts_of(kind), strict=True)
    ]


def variable_columns(variable: Variable) -> list[Column]:
    if variable.kind is Kind.GLOBAL:
        return columns_for(GLOBALS, variable.name, variable.type)
    if variable.kind is Kind.CONST:
        return columns_for(GLOBALS, f"{variable.name}@{variable.unit.key}", variable.type)
    return columns_for(variable.unit.instance_type.table, variable.name, variable.type)


def _own(unit: Unit, name: str, kind: LaneKind) -> Column:
    return Column(unit.instance_type.table, name, kind)


def member(unit: Unit) -> Column:
    """The instance's row among the members, or 0 if its graph has no need of one."""
    return _own(unit, "member", "int")


def library_row(user: Unit, library: Unit) -> Column:
    """The row of the library's instance on the same component, or 0 until it is first needed."""
    return _own(user, f"{LIBRARY_ROW}{_plain(library.key)}", "int")


def claim(table: str, name: str) -> Column:
    """The ticket of the latest tween of one lane of a value."""
    return Column(table, f"{CLAIM}{_plain(name)}", "int")


def _plain(name: str) -> str:
    """Only a variable's column has a `:` in its name, and only a node's memory an `@`."""
    return name.replace(":", " ").replace("@", " ")


def is_memory(column_name: str) -> bool:
    """Of a node, among an instance's columns."""
    return "@" in column_name.partition(":")[0] and not column_name.startswith("state@:")


def active(unit: Unit) -> Column:
    """Whether the instance's component is active. The host keeps it current."""
    return _own(unit, "active", "bool")


def state(unit: Unit) -> Column:
    """The state's number from 1, or 0 before the first is entered. No var's name has an `@`."""
    return _own(unit, f"state@:{unit.states.signature}", "int")


def entries_made(unit: Unit) -> Column:
    """Goes up when a state with several `on enter` roots is entered."""
    return _own(unit, "entries_made", "int")


def entered_in_pass(unit: Unit) -> Column:
    return _own(unit, "entered_in_pass", "int")


def exiting(unit: Unit) -> Column:
    return _own(unit, "exiting", "bool")


def waiting(unit: Unit, root: str) -> Column:
    """The task of a per-frame root's latest run. While that is running, no other begins."""
    return _own(unit, f"{WAITING}{root}", "int")

"""The columns that hold a graph's variables and the compiler's own bookkeeping."""

from __future__ import annotations

from wireplay_graphs.checking.unit import Unit, Variable
from wireplay_graphs.ir.code import Column
from wireplay_graphs.model import Kind
from wireplay_graphs.types import Kind as LaneKind
from wireplay_graphs.types import Type

GLOBALS = "globals"
# Loop turns and calls: how many a run may make without a wait, and how many this one has left.
LIMIT = Column("run", "limit", "int", steady=True)
FUEL = Column("run", "fuel", "int")
# How deep the current run was when it began, once it has waited: those callers have returned.
RETURNED = Column("run", "returned", "int")
# The host counts up at the start and at the end of each pass over an update set.
PASS = Column("time", "pass", "int", steady=True)


def columns_for(table: str, name: str, kind: Type) -> list[Column]:
    """The type is part of the name, so a reloaded graph finds a value only if both still match."""
    return [
        Column(table, f"{name}{lane.suffix}:{kind.signature}", lane.kind, lane.zero)
        for lane in kind.lanes
    ]


def variable_columns(variable: Variable) -> list[Column]:
    if variable.kind is Kind.GLOBAL:
        return columns_for(GLOBALS, variable.name, variable.type)
    if variable.kind is Kind.CONST:
        return columns_for(GLOBALS, f"{variable.name}@{variable.unit.key}", variable.type)
    return columns_for(variable.unit.instance_type.table, variable.name, variable.type)


def _own(unit: Unit, name: str, kind: LaneKind) -> Column:
    return Column(unit.instance_type.table, name, kind)


def instances(unit: Unit) -> Column:
    """The host's object for each instance."""
    return _own(unit, "instance", "object")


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


def has_state_runs(unit: Unit) -> Column:
    """Set by the host when a run begins that leaving the state must cancel."""
    return _own(unit, "has_state_runs", "bool")


def busy(unit: Unit, root: str) -> Column:
    """Set by the host while a per-frame root is waiting."""
    return _own(unit, f"busy:{root}", "bool")

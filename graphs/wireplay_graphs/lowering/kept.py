"""What the values that a function keeps across a wait stand for, so that a run can be saved.

Most are lanes of a graph's values, and have its types. The compiler's own have the types below.
"""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Function, Register
from wireplay_graphs.ir.values import Value
from wireplay_graphs.machine.routines import MACHINE
from wireplay_graphs.types import Type

OWN_ROW, OBJECT_ROW, DEPTH = (types.Scalar(it, "int", 0) for it in ("row", "object row", "depth"))
TICKET = types.Scalar("ticket", "int", 0)  # of a tween
UNCHECKED = types.Scalar("unchecked", "int", 0)  # machine code trusts it, so no file may give it
_FIXED = {code.ROW: OWN_ROW, code.OBJECT_ROW: OBJECT_ROW, code.DEPTH: DEPTH}


class _Derived(Type):
    lanes = types.INT.lanes

    def __init__(self, of: Type) -> None:
        super().__init__(f"{type(self).__name__}({of.name})", f"{type(self)}({of.signature})")
        self.of = of


class RowOf(_Derived):
    """The row that a reference names."""


class HandleOf(_Derived):
    """A list's or a map's handle in the heap."""


class Boxed(Type):
    """A list whose one item is that lane, which the branches of a fork share."""

    def __init__(self, register: Register) -> None:
        super().__init__("boxed")
        self.register = register


def meaning(value: Value, kind: Type) -> Value:
    """Notes what the value's one lane stands for, and gives the value."""
    if isinstance(value.lane, Register):
        value.lane.holds = kind
    return value


def types_of_kept(function: Function) -> dict[Register, Type]:
    """For every register of its pauses, and for those in their boxes."""
    statements = list(code.walk(function.body))
    sources: dict[Register, list[Register]] = {}
    for statement in statements:
        if isinstance(statement, code.Set):
            operands = [it for it in statement.operands if isinstance(it, Register)]
            sources.setdefault(statement.target, []).extend(operands)
    trusted = _trusted(statements, sources)
    found = _through_copies(statements)
    kept = [it for pause in function.pauses.values() for it, _ in pause.kept]
    kept += [it.holds.register for it in kept if isinstance(it.holds, Boxed)]
    return {
        it: _FIXED.get(it)
        or it.holds
        or found.get(it)
        or (UNCHECKED if it in trusted and it.kind == "int" else types.RAW[it.kind])
        for it in kept
    }


def _through_copies(statements: list[code.Statement]) -> dict[Register, Type]:
    """A register may have had no type until it was copied."""
    copies = [
        (it.target, operand)
        for it in statements
        if isinstance(it, code.Set) and it.operation.startswith(("copy_", "select_"))
        for operand in it.operands
        if isinstance(operand, Register) and operand.kind == it.target.kind == "object"
    ]
    found: dict[Register, Type] = {}
    count = -1
    while count < len(found):
        count = len(found)
        for target, source in copies:
            if kind := target.holds or found.get(target):
                found.setdefault(source, kind)
    return found


def _trusted(
    statements: list[code.Statement], sources: dict[Register, list[Register]]
) -> set[Register]:
    """The int registers used as a row or given to a routine, and those they are made from."""
    owed: list[code.Operand] = []
    for it in statements:
        if isinstance(it, code.Load | code.Store):
            owed.append(it.operands[0])
        elif isinstance(it, code.Move) or (
            isinstance(it, code.HostCall) and MACHINE in it.function.parameters
        ):
            owed += it.operands
    trusted: set[Register] = set()
    while owed:
        if isinstance(each := owed.pop(), Register) and each.kind == "int" and each not in trusted:
            trusted.add(each)
            owed += sources.get(each, ())
    return trusted

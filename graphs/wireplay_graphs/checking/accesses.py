"""What one root reads and writes, in the order that it is written."""

from __future__ import annotations

from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Applied, FieldUse, Input, Unit, Variable, VariableUse
from wireplay_graphs.model import OF, Kind, Source
from wireplay_graphs.registry import Declaration, Effect, Passing

Holder = Source | Variable  # a local, or a variable of the graph's own
FieldPath = tuple[str, ...]
# A `node` is evaluated wherever it is used, so its reads count as coming after every write.
_LAST = 1 << 62


class Position(NamedTuple):
    """A statement's number, and those of the loops and forks around it, from the outside in."""

    number: int
    loops: tuple[int, ...]
    is_in_every_turn: bool  # it stands directly in a loop's block


class Write(NamedTuple):
    """An assignment to a local, or to one of its fields."""

    target: Input
    local: Source
    fields: FieldPath
    at: Position


class Change(NamedTuple):
    """A list or map gains, loses or replaces an item. `item` is what it gains, if anything."""

    container: Input
    item: Input | None
    at: Position


class Accesses:
    def __init__(self, unit: Unit, root: int) -> None:
        self.unit = unit
        self.writes: list[Write] = []
        self.changes: list[Change] = []
        self.assignments: list[tuple[Input, Input]] = []  # each plain `=`: its target and value
        self.last_reads: dict[Source, dict[FieldPath, int]] = {}
        self.numbers: dict[int, int] = {root: 0}
        for branch in unit.model[root].branches:
            self._block(root, branch.key, (), False)

    def _block(self, owner: int, output: str, loops: tuple[int, ...], is_loop: bool) -> None:
        unit = self.unit
        for node_id in unit.block(owner, output):
            node = unit.model[node_id]
            if node.kind is Kind.LOOSE:
                continue
            number = self.numbers[node_id] = len(self.numbers)
            at = Position(number, loops, is_loop)
            if node.kind is Kind.ASSIGN:
                self._assignment(node_id, at)
            else:
                self._statement(
                    node_id, at._replace(number=_LAST) if node.kind is Kind.NODE else at
                )
            if node.branches:
                repeats = node.kind in (Kind.FOR, Kind.WHILE)
                repeats |= getattr(declaration_of(unit, node_id), "loops", False)
                inner = (*loops, number) if repeats or node.kind is Kind.FORK else loops
                for branch in node.branches:
                    self._block(node_id, branch.key, inner, repeats)

    def _assignment(self, node_id: int, at: Position) -> None:
        inputs, symbol = self.unit.inputs[node_id], self.unit.model[node_id].name
        target, value = inputs["target"], inputs["value"]
        if symbol == "+=" and isinstance(target.type, types.ListOf):
            self._change(target, None, at)
        else:
            self._write(target, value if symbol == "=" else None, at)
        if symbol == "=":
            self.assignments.append((target, value))
        self._read([value], at)

    def _statement(self, node_id: int, at: Position) -> None:
        inputs = list(self.unit.inputs.get(node_id, {}).values())
        meaning = self.unit.meanings.get(node_id)
        if isinstance(meaning, Applied) and isinstance(meaning.target, Declaration):
            first = meaning.arguments[0] if meaning.arguments else None
            if first is not None and meaning.target.effect is Effect.CHANGES_FIRST:
                adds = meaning.target.name in ("append", "insert")
                self._change(first, meaning.arguments[-1] if adds else None, at)
                inputs.remove(first)
            for parameter, given in zip(meaning.parameters, meaning.arguments, strict=True):
                if given is not None and parameter.passing is Passing.PLACE:
                    self._write(given, None, at)
                    inputs.remove(given)
        self._read(inputs, at)

    def _write(self, target: Input, value: Input | None, at: Position) -> None:
        whole, fields = without_fields(self.unit, target)
        if isinstance(local := holder_of(self.unit, whole), Source):
            self.writes.append(Write(target, local, fields, at))
        elif (inputs := index_inputs(self.unit, whole)) is not None:
            self._change(inputs[OF], None if fields else value, at)
            self._read([inputs["index"]], at)
        else:
            self._read([whole], at)

    def _change(self, container: Input, item: Input | None, at: Position) -> None:
        self.changes.append(Change(container, item, at))
        # A local that holds a list is not read by changing that list. A record's field is.
        if not isinstance(holder_of(self.unit, container), Source):
            self._read([container], at)

    def _read(self, inputs: list[Input], at: Position) -> None:
        unit = self.unit
        while inputs:
            given, fields = without_fields(unit, inputs.pop())
            if (node_id := given.expression) is not None:
                inputs += unit.inputs.get(node_id, {}).values()
            elif given.source is not None:
                reads = self.last_reads.setdefault(given.source, {})
                reads[fields] = max(at.number, reads.get(fields, 0))


def declaration_of(unit: Unit, node_id: int | None) -> Declaration | None:
    """The node that a call or a property stands for, unless it is a game's own."""
    meaning = unit.meanings.get(node_id or 0)
    target = meaning.target if isinstance(meaning, Applied) else None
    return target if isinstance(target, Declaration) and not target.is_custom else None


def without_fields(unit: Unit, given: Input) -> tuple[Input, FieldPath]:
    """`a.b.c` as `a` and the fields `b` and `c`."""
    fields: FieldPath = ()
    while isinstance(meaning := unit.meanings.get(given.expression or 0), FieldUse):
        given, fields = meaning.receiver, (unit.model[given.expression or 0].name, *fields)
    return given, fields


def index_inputs(unit: Unit, given: Input) -> dict[str, Input] | None:
    """The pins of `a[b]`, if that is what reaches a pin."""
    node_id = given.expression
    return unit.inputs[node_id] if node_id and unit.model[node_id].kind is Kind.INDEX else None


def holder_of(unit: Unit, given: Input) -> Holder | None:
    """The local or the variable that a pin reads, if it reads no more than that."""
    if given.expression is None:
        return given.source
    meaning = unit.meanings.get(given.expression)
    return meaning.variable if isinstance(meaning, VariableUse) and not meaning.receiver else None


def name_of(holder: Holder) -> str:
    return holder.output if isinstance(holder, Source) else holder.name


def first_value(unit: Unit, local: Source) -> Input | None:
    """What a `let` was given."""
    return unit.inputs[local.node]["value"] if unit.model[local.node].kind is Kind.LET else None

"""The state of lowering one function."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wireplay_graphs.checking.unit import Input, Root, Unit
from wireplay_graphs.compiler import storage
from wireplay_graphs.ir import boxing, code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Operand, Register, Site
from wireplay_graphs.ir.values import Slot, Value, load, scalar, store
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.registry import Target
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_graphs.compiler.lowering import Lowering

DEEPEST_CALL = 200
TOO_DEEP = f"calls and emits are nested more than {DEEPEST_CALL} deep; does this call itself?"
TOO_LONG = "too many loop turns and calls with no wait; is this loop endless?"


class RunEnded(Exception):
    """Ends a run with no error."""


@dataclass
class SharedLocals:
    """The assignable locals that the branches of a waiting `fork` reach, in one Python list."""

    cells: Register = field(default_factory=lambda: Register("object", "shared"))
    indexes: dict[Register, int] = field(default_factory=dict)


class Local:
    """An assignable local. Inside a waiting `fork` it lives in that fork's list."""

    def __init__(self, context: Context, initial: Value, name: str) -> None:
        self.type = initial.type
        self._context = context
        self._registers = Slot(initial, name).registers
        self._forks_outside = len(context.forks)

    def _cell(self, register: Register) -> tuple[Operand, Operand] | None:
        if len(self._context.forks) == self._forks_outside:
            return None
        shared = self._context.forks[self._forks_outside]
        return shared.cells, Constant(
            "int", shared.indexes.setdefault(register, len(shared.indexes))
        )

    def get(self) -> Value:
        builder = self._context.builder
        lanes: list[Operand] = []
        for register in self._registers:
            if cell := self._cell(register):
                lanes += builder.python("{0}[{1}]", cell, (register.kind,), pure=True)
            else:
                lanes.append(builder.read(register))
        return Value(builder, self.type, tuple(lanes))

    def set(self, value: Value) -> None:
        builder = self._context.builder
        for register, lane in zip(self._registers, value.lanes, strict=True):
            if cell := self._cell(register):
                builder.python("{0}[{1}] = {2}", (*cell, lane), pure=True)
            else:
                builder.assign(register, lane)

    def exists(self) -> Value:
        return scalar(self._context.builder, code.TRUE)


@dataclass
class ActionMemo:
    """The `node` expressions that one action has evaluated, for sure or perhaps."""

    block: code.Block
    position: int
    nesting: int
    certain: dict[int, Value] = field(default_factory=dict)
    possible: dict[int, tuple[Register, list[Register]]] = field(default_factory=dict)


class Context:
    def __init__(self, lowering: Lowering, root: Root, function: code.Function) -> None:
        self.lowering = lowering
        self.root = root
        self.unit: Unit = root.unit
        self.builder = Builder(function)
        function.parameters += code.FIXED
        self.locals: dict[Source, Value | Target] = {}
        self.forks: list[SharedLocals] = []
        self.memo = ActionMemo(function.body, 0, 0)
        self.spends = False
        self.memories: dict[int, int] = {}  # each node with memory, numbered in order
        self.builder.site = self.site(root.node)

    @property
    def row(self) -> Value:
        return scalar(self.builder, code.ROW)

    @property
    def object_row(self) -> Value:
        return scalar(self.builder, code.OBJECT_ROW)

    @property
    def depth(self) -> Value:
        return scalar(self.builder, code.DEPTH)

    def instance(self) -> Value:
        return load(self.builder, storage.instances(self.root.unit), self.row)

    def site(self, node_id: int) -> Site:
        model = self.unit.model
        node = model[node_id]
        label = node.name or " ".join(node.parts[:1]) if node.kind is not Kind.FORMAT else ""
        if node.kind in (Kind.ON, Kind.FOR, Kind.EMIT, Kind.GOTO, Kind.LET, Kind.START):
            label = f"{node.kind.value} {label}"
        return Site(
            model.file, node_id, node.place, label or node.kind.value, model.line_at(node.place)
        )

    def begin_action(self) -> None:
        self.memo = ActionMemo(self.builder.block, len(self.builder.block), self.builder.nesting)

    def value(self, given: Input) -> Value:
        return self.lowering.input(self, given)

    def block(self, owner: int, output: str) -> None:
        self.lowering.block(self, owner, output)

    def declare(self, node_id: int, name: str, value: Value) -> None:
        source = Source(node_id, name)
        self.locals[source] = Local(self, value, name) if source in self.unit.assigned else value
        for lane, part in zip(value.lanes, value.type.lanes, strict=True):
            if isinstance(lane, Register) and not lane.hint:
                lane.hint = name + part.suffix

    def parameter(self, name: str, kind: Type) -> Value:
        registers = tuple([Register(lane.kind, name + lane.suffix) for lane in kind.lanes])
        self.builder.function.parameters += registers
        return Value(self.builder, kind, registers)

    def spend(self) -> None:
        self.spends = True
        left = load(self.builder, storage.FUEL).apply("subtract_small", 1)
        (left < 0).is_an_error(TOO_LONG)
        store(storage.FUEL, None, left)

    def deeper(self, waits_with_caller: bool = False) -> Value:
        """Counts a call, and gives the depth inside it.

        Functions that wait count from where their run began, and allow for `RETURNED` themselves.
        """
        self.spend()
        depth = self.depth
        if self.builder.function.waits:
            depth = depth.apply("subtract_small", load(self.builder, storage.RETURNED))
        (depth >= DEEPEST_CALL).is_an_error(TOO_DEEP)
        return (self.depth if waits_with_caller else depth).apply("add_small", 1)

    def end_run(self) -> None:
        self.builder.python("raise {0}", (boxing.external(RunEnded),))


def lanes_of(values: Sequence[Value]) -> tuple[Operand, ...]:
    return tuple([lane for value in values for lane in value.lanes])

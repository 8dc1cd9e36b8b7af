"""The state of lowering one function."""

from __future__ import annotations

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wireplay_graphs.checking.unit import Input, Root, Unit
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Register, Site
from wireplay_graphs.ir.values import Value, load, parameter, scalar, store
from wireplay_graphs.lowering import storage
from wireplay_graphs.lowering.locals import Local, SharedLocals
from wireplay_graphs.machine.events import ENDLESS
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.registry import Target
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay_graphs.lowering.program import Lowering

DEEPEST_CALL = 200
TOO_DEEP = f"calls and emits are nested more than {DEEPEST_CALL} deep; does this call itself?"


@dataclass
class ActionMemo:
    """The `node` expressions that one action has evaluated, for sure or perhaps."""

    block: code.Block
    position: int
    nesting: int
    loops: int = 0  # the `for`s of lists around what is being lowered
    certain: dict[int, Value] = field(default_factory=dict)
    possible: dict[int, tuple[Register, list[Register]]] = field(default_factory=dict)


class Context:
    def __init__(self, lowering: Lowering, root: Root, function: code.Function) -> None:
        self.lowering = lowering
        self.root = root
        self.unit: Unit = root.unit
        self.builder = Builder(function)
        function.parameters += code.FIXED
        self.locals: MutableMapping[Source, Value | Target] = {}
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

    @property
    def member(self) -> Value:
        return load(self.builder, storage.member(self.root.unit), self.row)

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
        return parameter(self.builder, name, kind)

    def spend(self) -> None:
        self.spends = True
        left = load(self.builder, storage.FUEL).minus(1)
        (left < 0).is_an_error(ENDLESS, Cause.ENDLESS)
        store(storage.FUEL, None, left)

    def deeper(self, waits_with_caller: bool = False) -> Value:
        """Counts a call, and gives the depth inside it.

        Functions that wait count from where their run began, and allow for `RETURNED` themselves.
        """
        self.spend()
        depth = self.depth
        if self.builder.function.waits:
            depth = depth.minus(load(self.builder, storage.RETURNED))
        (depth >= DEEPEST_CALL).is_an_error(TOO_DEEP, Cause.TOO_DEEP)
        return (self.depth if waits_with_caller else depth).plus(1)

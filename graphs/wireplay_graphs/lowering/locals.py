"""The locals that can be assigned."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_graphs import types
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Register
from wireplay_graphs.ir.values import Mutable, Value, lanes_of, scalar
from wireplay_graphs.lowering import kept
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import Claim

if TYPE_CHECKING:
    from wireplay_graphs.lowering.context import Context


class SharedLocals:
    """The locals that the branches of a waiting `fork` reach. Each lane is in a list of its own."""

    def __init__(self) -> None:
        self._lists: dict[Register, Register] = {}

    def _list(self, builder: Builder, register: Register) -> Value:
        lane = self._lists.setdefault(register, Register("object", "shared"))
        lane.holds = lane.holds or kept.Boxed(register)
        return Value(builder, types.ListOf(types.RAW[register.kind]), (lane,))

    def get(self, builder: Builder, register: Register) -> Value:
        shared = self._list(builder, register)
        return operators.get_item(shared, shared.like(0), types.RAW[register.kind])

    def set(self, register: Register, lane: Value) -> None:
        operators.set_item(self._list(lane.builder, register), lane.like(0), lane)

    def share(self, builder: Builder) -> None:
        for register, lane in self._lists.items():
            kind = self._list(builder, register).type
            made = operators.new_list(builder, kind, [scalar(builder, builder.read(register))])
            builder.assign(lane, made.lane)

    def take_back(self, builder: Builder) -> None:
        for register in self._lists:
            builder.assign(register, self.get(builder, register).lane)


class Local:
    """In registers, unless it is reached from inside a waiting `fork`."""

    def __init__(self, context: Context, initial: Value, name: str) -> None:
        self.type = initial.type
        self._context = context
        self._function = context.builder.function
        self._registers = Mutable(initial, name).registers
        self._forks_outside = len(context.forks)
        self._claims: list[Claim] = []

    def _shared(self) -> SharedLocals | None:
        forks = self._context.forks
        return forks[self._forks_outside] if len(forks) > self._forks_outside else None

    def read(self, register: Register) -> Value:
        builder, shared = self._context.builder, self._shared()
        return shared.get(builder, register) if shared else scalar(builder, builder.read(register))

    def write(self, register: Register, lane: code.Operand) -> None:
        builder = self._context.builder
        if shared := self._shared():
            shared.set(register, scalar(builder, lane))
        else:
            builder.assign(register, lane)

    def get(self) -> Value:
        lanes = lanes_of([self.read(register) for register in self._registers])
        return Value(self._context.builder, self.type, lanes)

    def set(self, value: Value) -> None:
        for register, lane in zip(self._registers, value.lanes, strict=True):
            self.write(register, lane)

    def exists(self) -> Value:
        return scalar(self._context.builder, code.TRUE)

    def claims(self) -> list[Claim]:
        for _ in self._registers[len(self._claims) :]:
            ticket = Register("int", "claim", mutable=True)
            ticket.holds = kept.TICKET
            self._function.body.insert(0, code.Set(ticket, "copy_int", (code.ZERO,)))
            self._claims.append(_LocalClaim(self, ticket))
        return self._claims


class _LocalClaim:
    def __init__(self, local: Local, ticket: Register) -> None:
        self._local, self._ticket = local, ticket

    def get(self) -> Value:
        return self._local.read(self._ticket)

    def set(self, value: Value) -> None:
        self._local.write(self._ticket, value.lane)

    def release(self, ticket: Value) -> None:
        """It lasts as long as its local."""

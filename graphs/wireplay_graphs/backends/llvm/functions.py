"""Prints one function of the IR as an LLVM function."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, assert_never

from wireplay_graphs.backends.llvm import safepoints
from wireplay_graphs.backends.llvm.conventions import (
    CORE,
    IN_REGISTERS,
    Functions,
    NumberLink,
    Stop,
    ValueLink,
    count_in_registers,
)
from wireplay_graphs.backends.llvm.safepoints import Garbage, Lifetimes
from wireplay_graphs.backends.llvm.writer import STORED, Tables, Writer
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import code
from wireplay_graphs.ir.arithmetic import OVERFLOW
from wireplay_graphs.ir.code import Block, Constant, Function, Operand, Register, Site
from wireplay_graphs.ir.operations import LLVM_TYPES, OPERATIONS
from wireplay_graphs.machine.heap import NONE
from wireplay_graphs.types import Kind

_OVERFLOWING = {"+": "sadd", "-": "ssub", "*": "smul"}
_BYTES = {"i32": 4, "i64": 8, "double": 8}


class Module(Protocol):
    tables: Tables
    garbage: Garbage

    def symbol(self, function: Function) -> tuple[str, bool]:
        """Its name, and whether it is to be given the core's link table."""

    def host_symbol(self, function: code.HostFunction, site: Site | None) -> tuple[str, bool]: ...


class _Unwind:
    """The block that failures go to, with the stop that each comes from."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.sources: list[str] = []


class FunctionPrinter:
    """Each method for a statement returns whether control can go on past it."""

    def __init__(self, module: Module, function: Function) -> None:
        self.out = Writer(module.tables)
        self._module, self._function = module, function
        self._values: dict[Register, str] = {}
        self._in_memory = {it: self.out.allocate(LLVM_TYPES[it.kind]) for it in _not_ssa(function)}
        self._loops: list[tuple[str, str]] = []
        self._unwind = _Unwind("unwind")
        self._collects = not function.holds_raw_handles and module.garbage.from_block(function.body)
        self._lifetimes = Lifetimes(function) if self._collects else None
        self._handles: list[Register] = []  # those that have been set on every way here
        self._births = self.out.load(safepoints.BIRTHS) if self._collects else ""
        self._garbage = 0
        self._shown = 0  # handles, at the last safepoint: with many, the next comes later
        self.calls = 0

    def print_body(self) -> None:
        function, out = self._function, self.out
        for at, parameter in enumerate(function.parameters):
            self.define(parameter, f"%p{at}")
        if self.block(function.body):
            out.give(function.outputs, ())
        if self.place_unwind():
            out.give(function.outputs, (), failed="true")

    def define(self, register: Register, value: str) -> None:
        if register in self._in_memory:
            llvm_type = LLVM_TYPES[register.kind]
            self.out.lines.append(f"store {llvm_type} {value}, ptr {self._in_memory[register]}")
        else:
            self._values[register] = value
            if register.kind == "object":
                self._handles.append(register)

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, Constant):
            return self._constant(operand)
        if operand in self._in_memory:
            return self.out.value(
                f"load {LLVM_TYPES[operand.kind]}, ptr {self._in_memory[operand]}"
            )
        return self._values[operand]

    def _constant(self, constant: Constant) -> str:
        value = constant.value
        if constant.kind == "float":
            return f"0x{struct.pack('>d', value).hex()}"
        if constant.kind != "object":
            return str(value if constant.kind == "bool" else int(value)).lower()
        if value is None:
            return str(NONE)
        key: tuple[object, ...] = (
            "value",
            type(value),
            value if isinstance(value, str) else id(value),
        )
        return self.out.word(self.out.tables.slot(key, ValueLink(value)), "i64", is_constant=True)

    def block(self, block: Block) -> bool:
        known = len(self._handles)
        goes_on = self._statements(block)
        del self._handles[known:]
        return goes_on

    def _statements(self, block: Block) -> bool:
        for statement in block:
            if self._garbage >= safepoints.ALLOWANCE + self._shown // 2:
                self.safepoint(statement)
            if not self._statement(statement):
                return False
            self._garbage += self._collects and self._module.garbage.from_statement(statement)
        return True

    def _statement(self, statement: code.Statement) -> bool:
        out, operands = self.out, [self._operand(each) for each in statement.operands]
        match statement:
            case code.Set(target, operation):
                template = OPERATIONS[operation].llvm
                self.define(
                    target, out.value(template.format(*operands)) if template else operands[0]
                )
            case code.Number(target, thing):
                slot = out.tables.slot(("number", id(thing)), NumberLink(thing))
                self.define(target, out.word(slot, "i64", is_constant=True))
            case code.Load(target, column):
                self.define(target, out.load(column, operands[0]))
            case code.Store(column):
                out.store(column, operands[0], operands[1])
            case code.Move(column):
                self._move(column, *operands)
            case code.Checked(target, symbol, _, site):
                intrinsic = f"@llvm.{_OVERFLOWING[symbol]}.with.overflow.i64"
                pair = out.value(
                    f"call {{i64, i1}} {intrinsic}(i64 {operands[0]}, i64 {operands[1]})"
                )
                overflowed = out.value(f"extractvalue {{i64, i1}} {pair}, 1")
                self._fail_if(overflowed, Stop(site, Cause.OVERFLOW, OVERFLOW))
                self.define(target, out.value(f"extractvalue {{i64, i1}} {pair}, 0"))
            case code.FailIf(_, cause, message, site):
                self._fail_if(operands[0], Stop(site, cause, message))
            case code.If():
                return self._if(statement, operands[0])
            case code.Loop():
                return self._loop(statement)
            case code.Jump(keyword):
                out.go(self._loops[-1][keyword == "break"])
                return False
            case code.Try():
                return self._try(statement)
            case code.Steps():
                self._steps(statement, operands[0])
                return False
            case code.Goto(step):
                out.go(f"step{step}")
                return False
            case code.Return():
                out.give(self._function.outputs, operands)
                return False
            case code.Call(targets, function, _, site):
                self._call(
                    self._module.symbol(function), statement.operands, operands, targets, site
                )
            case code.HostCall(targets, function, _, site):
                callee = self._module.host_symbol(function, site)
                self._call(callee, statement.operands, operands, targets, site)
            case code.Invoke():
                self._invoke(statement, operands)
            case code.Wait():
                raise AssertionError("a function that waits must be made resumable first")
            case _:
                assert_never(statement)
        return True

    def _move(self, column: code.Column, to: str, source: str, count: str) -> None:
        out = self.out
        size = out.value(f"mul i64 {count}, {_BYTES[STORED[column.kind]]}")
        ends = f"ptr {out.cell(column, to)}, ptr {out.cell(column, source)}"
        tag = out.tables.tag(column)
        out.lines.append(f"call void @llvm.memmove.p0.p0.i64({ends}, i64 {size}, i1 false), {tag}")

    # Failures

    def _fail_if(self, condition: str, stop: Stop) -> None:
        out, stops, onward = self.out, self.out.tables.stops, self.out.name("on")
        number = -1 if stop.cause is Cause.ENDED else stops.setdefault(stop, len(stops))
        self._unwind.sources.append(f"[{number}, %{out.label}]")
        out.branch(condition, self._unwind.label, onward, is_rare=True)
        out.place(onward)

    def place_unwind(self) -> bool:
        out = self.out
        if out.place_if_reached(self._unwind.label):
            stop = out.value(f"phi i64 {', '.join(self._unwind.sources)}")
            out.lines.append(f"call void @core.note(ptr %link, i64 {stop})")
            return True
        return False

    def _try(self, statement: code.Try) -> bool:
        out, outer, known = self.out, self._unwind, len(self._handles)
        after, inner = out.name("after"), _Unwind(out.name("catch"))
        self._unwind, self._garbage = inner, min(self._garbage, safepoints.ALLOWANCE - 1)
        goes_on = self._statements(statement.body)
        self._unwind = outer
        if goes_on and self._statements(statement.otherwise):
            out.go(after)
        del self._handles[known:]
        self._unwind = inner
        is_reached = self.place_unwind()
        self._unwind = outer
        if is_reached:
            error = out.value(f"call i64 @core.catch(ptr {out.word(CORE, is_constant=True)})")
            self._fail_if(out.value(f"icmp slt i64 {error}, 0"), Stop(None))
            self.define(statement.error, error)
            if self.block(statement.handler):
                out.go(after)
            del self._handles[known:]
        return out.place_if_reached(after)

    # Control

    def _if(self, statement: code.If, condition: str) -> bool:
        out, before = self.out, self._garbage
        yes, no, after = out.name("yes"), out.name("no"), out.name("after")
        out.branch(condition, yes, no)
        most = before
        for label, block in ((yes, statement.then), (no, statement.otherwise)):
            out.place(label)
            self._garbage = before
            if self.block(block):
                most = max(most, self._garbage)
                out.go(after)
        self._garbage = most
        return out.place_if_reached(after)

    def _loop(self, loop: code.Loop) -> bool:
        out = self.out
        top, after = out.name("loop"), out.name("after")
        out.go(top)
        out.place(top)
        if self._collects and self._module.garbage.from_block(loop.body):
            self.safepoint(loop)
        self._loops.append((top, after))
        if self.block(loop.body):
            out.go(top)
        self._loops.pop()
        return out.place_if_reached(after)

    def _steps(self, steps: code.Steps, first: str) -> None:
        cases = " ".join([f"i64 {it}, label %step{it}" for it in steps.entrances[1:]])
        self.out.lines.append(f"switch i64 {first}, label %step{steps.entrances[0]} [{cases}]")
        for number, block in enumerate(steps.blocks):
            if block:
                self.out.place(f"step{number}")
                if self._collects and number not in steps.entrances:
                    self.safepoint(block[0])
                self.block(block)

    def safepoint(self, before: code.Statement) -> None:
        self._garbage = 0
        if self._lifetimes is None:
            return
        out, last_use = self.out, self._lifetimes.last_use
        here = self._lifetimes.position[id(before)]
        has_steps = isinstance(self._function.body[-1], code.Steps)
        live = [it for it in self._handles if last_use.get(it, -1) >= here]
        kept = (it for it in self._in_memory if it.kind == "object")
        live += [it for it in kept if has_steps or last_use.get(it, -1) >= here]
        self._shown = len(live)
        collect, onward = out.name("collect"), out.name("on")
        is_owed = out.value(f"icmp slt i64 {self._births}, {out.load(safepoints.OWED_BELOW)}")
        out.branch(is_owed, collect, onward, is_rare=True)
        out.place(collect)
        out.send(["object"] * len(live), [self._operand(each) for each in live])
        symbol = self._module.host_symbol(safepoints.COLLECT, None)
        self._call(symbol, (code.ZERO,), [self._births], (), None)
        out.go(onward)
        out.place(onward)

    # Calls

    def _call(
        self,
        callee: tuple[str, bool],
        operands: Sequence[Operand],
        values: Sequence[str],
        targets: Sequence[Register],
        site: Site | None,
    ) -> None:
        symbol, is_in_core = callee
        self.calls += 1
        link = self.out.word(CORE, is_constant=True) if is_in_core else "%link"
        arguments = [(each.kind, value) for each, value in zip(operands, values, strict=True)]
        failed, results = self.out.call(symbol, link, arguments, [each.kind for each in targets])
        self._fail_if(failed, Stop(site))
        for target, result in zip(targets, results, strict=True):
            self.define(target, result)

    def _invoke(self, statement: code.Invoke, operands: list[str]) -> None:
        out, (number, *values) = self.out, operands
        kinds: list[Kind] = [each.kind for each in statement.operands[1:]]
        direct = count_in_registers(kinds)
        out.send(kinds[direct:], values[direct:])
        status = call_exported(out, number, values[:direct])
        self._fail_if(out.value(f"icmp slt i64 {status}, 0"), Stop(statement.site))
        results = out.receive([each.kind for each in statement.targets])
        for target, result in zip(statement.targets, results, strict=True):
            self.define(target, result)


def call_exported(out: Writer, number: str, ints: Sequence[str], prefix: str = "") -> str:
    address, link = (
        out.value(f"inttoptr i64 {out.load(Functions.column(prefix + name), number)} to ptr")
        for name in ("address", "link")
    )
    arguments = "".join([f", i64 {each}" for each in [*ints, *["0"] * IN_REGISTERS][:IN_REGISTERS]])
    return out.value(f"call i64 {address}(ptr {link}, i64 {number}{arguments})")


def _not_ssa(function: Function) -> list[Register]:
    """The registers that are set more than once, or are read in another step than they are set."""
    last = function.body[-1] if function.body else None
    steps = last.blocks if isinstance(last, code.Steps) else []
    targets = (it for statement in code.walk(function.body) for it in code.targets_of(statement))
    counts = Counter([*function.parameters, *targets])
    found = {it: None for it, count in counts.items() if count > 1 or it.mutable}
    set_in = {it: number for number, block in enumerate(steps) for it in code.registers_set(block)}
    for number, block in enumerate(steps):
        found |= {it: None for it in code.registers_read(block) if set_in.get(it, number) != number}
    # One that is only set where control never comes is read only there too.
    return [*found, *[it for it in code.registers_read(function.body) if it not in counts]]

"""Prints a per-frame entry as an LLVM kernel that runs a stretch of an update set's slots.

A kernel holds one component's writes back in registers and commits them at its end. At anything
that it cannot do, it bails out with nothing written, and Python runs that component from the top.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field

from wireplay_graphs.compiler.llvm_columns import Access, Columns
from wireplay_graphs.compiler.llvm_writer import Bail, Writer
from wireplay_graphs.ir import code
from wireplay_graphs.ir.arithmetic import OVERFLOW
from wireplay_graphs.ir.code import Block, Column, Constant, Function, Operand, Register, Site
from wireplay_graphs.ir.operations import LLVM_HELPERS, LLVM_TYPES, OPERATIONS

MOST_STATEMENTS = 4000
_DEEPEST_NESTING = 100
_OVERFLOWING = {"+": "sadd", "-": "ssub", "*": "smul"}
_NO_VALUE = ""  # strings, lists and other Python objects are only passed along


class NotNative(Exception):
    """The entry stays in Python. The message says why."""


@dataclass
class KernelSource:
    """`kernel(addresses, slots, first, end, bail)` returns the first slot that it did not run.

    `addresses` has those of `columns`. If it stopped to bail out, it writes an index into
    `bails` to `bail`.
    """

    text: str
    columns: list[Column]
    bails: list[Bail]


def print_kernel(function: Function) -> KernelSource:
    survey = _Kernel({})  # finds out which columns are written, and so must be held
    survey.emit(function)
    return _Kernel(survey.accesses).emit(function)


@dataclass
class _Frame:
    """One inlined call."""

    values: dict[Register, str]
    results: list[str]
    end: str
    variables: dict[Register, str] = field(default_factory=dict)
    loops: list[tuple[str, str]] = field(default_factory=list)


class _Kernel:
    def __init__(self, known: dict[Column, Access]) -> None:
        self._out = Writer()
        self._columns = Columns(self._out, known)
        self._inlining: list[Function] = []
        self._statements = self._nesting = 0

    @property
    def accesses(self) -> dict[Column, Access]:
        return self._columns.accesses

    def emit(self, function: Function) -> KernelSource:
        self._columns.hold_all()
        if not self._inline(function, ["%row", "%object_row", "0"], []):
            bails = list(self._out.bails)
            bail = next((each for each in bails if not each.is_error), bails[0])
            raise NotNative(f"every path needs Python; {bail}")
        self._columns.commit_all()
        exits = [
            f"bail{number}:\n  store i64 {number}, ptr %bail\n  ret i64 %index"
            for number in self._out.bails.values()
        ]
        parts = {"entry": self._out.entry, "body": self._out.lines, "exits": exits}
        text = _KERNEL.format(**{name: "\n  ".join(it) for name, it in parts.items()})
        return KernelSource(
            text + LLVM_HELPERS, list(self._columns.pointers), list(self._out.bails)
        )

    # Statements. Each method returns whether control can go on past it.

    def _inline(self, function: Function, arguments: list[str], results: list[str]) -> bool:
        frame = _Frame(
            dict(zip(function.parameters, arguments, strict=True)), results, self._out.name("end")
        )
        self._inlining.append(function)
        if self._block(function.body, frame):
            self._out.go(frame.end)
        self._inlining.pop()
        return self._out.begin(frame.end)

    def _operand(self, operand: Operand, frame: _Frame) -> str:
        if operand.kind == "object":
            return _NO_VALUE
        if isinstance(operand, Constant):
            if operand.kind == "float":
                return f"0x{struct.pack('>d', operand.value).hex()}"
            return str(operand.value).lower()
        if operand.mutable:
            return self._out.value(
                f"load {LLVM_TYPES[operand.kind]}, ptr {self._variable(operand, frame)}"
            )
        return frame.values[operand]

    def _variable(self, register: Register, frame: _Frame) -> str:
        if register not in frame.variables:
            frame.variables[register] = self._out.allocate(LLVM_TYPES[register.kind])
        return frame.variables[register]

    def _block(self, block: Block, frame: _Frame) -> bool:
        self._nesting += 1
        self._statements += len(block)
        if self._statements > MOST_STATEMENTS or self._nesting > _DEEPEST_NESTING:
            raise NotNative("it is too large to be worth compiling")
        goes_on = True
        for statement in block:
            if not (goes_on := self._statement(statement, frame)):
                break
        self._nesting -= 1
        return goes_on

    def _statement(self, statement: code.Statement, frame: _Frame) -> bool:
        if isinstance(statement, code.Python):
            if statement.droppable and statement.targets[0].kind == "object":
                return True
            waits = "yield" in statement.template
            return self._out.bail(statement.site, "waits" if waits else "runs in Python")
        operands = [self._operand(operand, frame) for operand in statement.operands]
        match statement:
            case code.Set(target, operation) if target.kind != "object":
                template = OPERATIONS[operation].llvm
                value = self._out.value(template.format(*operands)) if template else operands[0]
                if target.mutable:
                    variable = self._variable(target, frame)
                    self._out.lines.append(
                        f"store {LLVM_TYPES[target.kind]} {value}, ptr {variable}"
                    )
                frame.values[target] = value
            case code.Load(target, column) if target.kind != "object":
                frame.values[target] = self._columns.load(column, operands[0])
            case code.Store(column, _, site):
                if column.kind == "object":
                    return self._out.bail(site, "stores a string, list or other Python value")
                self._columns.store(column, operands[0], operands[1], site)
            case code.Checked(target, symbol, _, site):
                intrinsic = f"@llvm.{_OVERFLOWING[symbol]}.with.overflow.i64"
                pair = self._out.value(
                    f"call {{i64, i1}} {intrinsic}(i64 {operands[0]}, i64 {operands[1]})"
                )
                frame.values[target] = self._out.value(f"extractvalue {{i64, i1}} {pair}, 0")
                overflowed = self._out.value(f"extractvalue {{i64, i1}} {pair}, 1")
                self._out.bail_if(overflowed, Bail(site, OVERFLOW, is_error=True))
            case code.FailIf(_, message, site):
                self._out.bail_if(operands[0], Bail(site, message, is_error=True))
            case code.If():
                return self._if(statement, operands[0], frame)
            case code.Loop(body):
                return self._loop(body, frame)
            case code.Jump(keyword):
                self._out.go(frame.loops[-1][keyword == "break"])
                return False
            case code.Return(values):
                for operand, value, result in zip(values, operands, frame.results, strict=True):
                    if result:
                        self._out.lines.append(
                            f"store {LLVM_TYPES[operand.kind]} {value}, ptr {result}"
                        )
                self._out.go(frame.end)
                return False
            case code.Call(targets, function, _, site):
                return self._call(function, operands, targets, site, frame)
            case code.Run(function):
                return self._call(function, operands, (), None, frame)
        return True

    def _if(self, statement: code.If, condition: str, frame: _Frame) -> bool:
        yes, no, after = self._out.name("yes"), self._out.name("no"), self._out.name("after")
        self._out.lines.append(f"br i1 {condition}, label %{yes}, label %{no}")
        for label, block in ((yes, statement.then), (no, statement.otherwise)):
            self._out.lines.append(f"{label}:")
            if self._block(block, frame):
                self._out.go(after)
        return self._out.begin(after)

    def _loop(self, body: Block, frame: _Frame) -> bool:
        top, after = self._out.name("loop"), self._out.name("after")
        self._out.go(top)
        self._out.begin(top)
        frame.loops.append((top, after))
        self._columns.loop_depth += 1
        if self._block(body, frame):
            self._out.go(top)
        self._columns.loop_depth -= 1
        frame.loops.pop()
        return self._out.begin(after)

    def _call(
        self,
        function: Function,
        arguments: list[str],
        targets: tuple[Register, ...],
        site: Site | None,
        frame: _Frame,
    ) -> bool:
        if function in self._inlining:
            return self._out.bail(site, "calls itself")
        results = [
            LLVM_TYPES[it.kind] and self._out.allocate(LLVM_TYPES[it.kind]) for it in targets
        ]
        if not self._inline(function, arguments, results):
            return False
        for target, result in zip(targets, results, strict=True):
            if result:
                frame.values[target] = self._out.value(
                    f"load {LLVM_TYPES[target.kind]}, ptr {result}"
                )
        return True


# A slot is three 32-bit ints: its runner's code (0 if it is vacant), its row and its object's row.
_KERNEL = """
define i64 @kernel(ptr noalias %addresses, ptr noalias %slots, i64 %first, i64 %end,
                   ptr noalias %bail) nounwind {{
entry:
  {entry}
  %first.at = getelementptr [3 x i32], ptr %slots, i64 %first
  %own = load i32, ptr %first.at
  br label %slot
slot:
  %index = phi i64 [%first, %entry], [%following, %next]
  %code.at = getelementptr [3 x i32], ptr %slots, i64 %index
  %code = load i32, ptr %code.at
  %is_own = icmp eq i32 %code, %own
  br i1 %is_own, label %run, label %other
other:
  %is_vacant = icmp eq i32 %code, 0
  br i1 %is_vacant, label %next, label %leave
leave:
  ret i64 %index
run:
  %row.at = getelementptr i32, ptr %code.at, i64 1
  %row.short = load i32, ptr %row.at
  %row = zext i32 %row.short to i64
  %object_row.at = getelementptr i32, ptr %code.at, i64 2
  %object_row.short = load i32, ptr %object_row.at
  %object_row = zext i32 %object_row.short to i64
  {body}
  br label %next
next:
  %following = add nuw nsw i64 %index, 1
  %more = icmp slt i64 %following, %end
  br i1 %more, label %slot, label %done
done:
  ret i64 %end
  {exits}
}}
!0 = !{{!"branch_weights", i32 1, i32 2000}}
"""

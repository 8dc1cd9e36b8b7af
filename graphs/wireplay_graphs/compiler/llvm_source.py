"""Prints a per-frame entry as an LLVM kernel that runs a stretch of an update set's slots.

A kernel holds one component's writes back in registers and commits them at its end. At anything
that it cannot do, it bails out with nothing written, and Python runs that component from the top.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field

from wireplay_graphs.ir import code
from wireplay_graphs.ir.arithmetic import OVERFLOW
from wireplay_graphs.ir.code import Block, Column, Constant, Function, Operand, Register, Site
from wireplay_graphs.ir.operations import LLVM_HELPERS, LLVM_TYPES, OPERATIONS

MOST_STATEMENTS = 4000
_DEEPEST_NESTING = 100
_OVERFLOWING = {"+": "sadd", "-": "ssub", "*": "smul"}
_STORED = {"float": "double", "int": "i64", "bool": "i8"}
_NO_VALUE = ""  # strings, lists and other Python objects are only passed along


class NotNative(Exception):
    """The entry stays in Python. The message says why."""


@dataclass(frozen=True, slots=True)
class Bail:
    site: Site | None
    reason: str
    is_error: bool = False

    def __str__(self) -> str:
        return f"line {self.site.place.line}: {self.reason}" if self.site else self.reason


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
    survey = _Kernel({})
    survey.emit(function)
    kernel = _Kernel(survey.accesses)
    return KernelSource(kernel.emit(function), list(kernel.columns), list(kernel.bails))


@dataclass
class _Access:
    rows: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)  # those of the rows
    in_loop: bool = False

    @property
    def only_row(self) -> str | None:
        """The one row that it is used at, if that is known from the start."""
        row = next(iter(self.rows))
        return row if len(self.rows) == 1 and row in ("0", "%row", "%object_row") else None


@dataclass
class _Frame:
    """One inlined call."""

    values: dict[Register, str]
    results: list[str]
    end: str
    variables: dict[Register, str] = field(default_factory=dict)
    loops: list[tuple[str, str]] = field(default_factory=list)


class _Kernel:
    def __init__(self, known: dict[Column, _Access]) -> None:
        self.accesses: dict[Column, _Access] = {}
        self.columns: dict[Column, str] = {}
        self.bails: dict[Bail, int] = {}
        self._held = {column: access for column, access in known.items() if access.written}
        self._entry: list[str] = []
        self._lines: list[str] = []
        self._reached: set[str] = set()
        self._inlining: list[Function] = []
        self._count = self._statements = self._loop_depth = self._nesting = 0

    def emit(self, function: Function) -> str:
        for column, access in self._held.items():
            self._hold(column, access)
        if not self._inline(function, ["%row", "%object_row", "0"], []):
            bail = next((each for each in self.bails if not each.is_error), next(iter(self.bails)))
            raise NotNative(f"every path needs Python; {bail}")
        for column, access in self._held.items():
            self._commit(column, access)
        exits = [
            f"bail{number}:\n  store i64 {number}, ptr %bail\n  ret i64 %index"
            for number in self.bails.values()
        ]
        parts = {"entry": self._entry, "body": self._lines, "exits": exits}
        return (
            _KERNEL.format(**{name: "\n  ".join(it) for name, it in parts.items()}) + LLVM_HELPERS
        )

    def _name(self, prefix: str = "%v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _value(self, instruction: str) -> str:
        name = self._name()
        self._lines.append(f"{name} = {instruction}")
        return name

    def _allocate(self, llvm_type: str, name: str = "") -> str:
        name = name or self._name()
        self._entry.append(f"{name} = alloca {llvm_type}")
        return name

    def _go(self, label: str) -> None:
        self._reached.add(label)
        self._lines.append(f"br label %{label}")

    def _begin(self, label: str) -> bool:
        """Starts a basic block, if anything leads to it."""
        if label in self._reached:
            self._lines.append(f"{label}:")
        return label in self._reached

    def _bail_label(self, bail: Bail) -> str:
        return f"bail{self.bails.setdefault(bail, len(self.bails))}"

    def _bail_if(self, condition: str, bail: Bail) -> None:
        onward = self._name("on")
        self._lines.append(
            f"br i1 {condition}, label %{self._bail_label(bail)}, label %{onward}, !prof !0"
        )
        self._lines.append(f"{onward}:")

    def _bail(self, site: Site | None, reason: str) -> bool:
        self._go(self._bail_label(Bail(site, f"`{site.label}` {reason}" if site else reason)))
        return False

    # Columns

    def _pointer(self, column: Column) -> str:
        if column not in self.columns:
            number = len(self.columns)
            self.columns[column] = name = f"%column{number}"
            self._entry.append(f"{name}.at = getelementptr ptr, ptr %addresses, i64 {number}")
            self._entry.append(f"{name} = load ptr, ptr {name}.at")
        return self.columns[column]

    def _cell(self, column: Column, row: str) -> str:
        return self._value(
            f"getelementptr {_STORED[column.kind]}, ptr {self._pointer(column)}, i64 {row}"
        )

    def _read(self, column: Column, row: str) -> str:
        stored = self._value(f"load {_STORED[column.kind]}, ptr {self._cell(column, row)}")
        return self._value(f"icmp ne i8 {stored}, 0") if column.kind == "bool" else stored

    def _note(self, column: Column, row: str) -> _Access:
        access = self.accesses.setdefault(column, _Access())
        access.rows.add(row)
        access.in_loop |= self._loop_depth > 0
        return access

    def _hold(self, column: Column, access: _Access) -> None:
        held, llvm_type = self._pointer(column), LLVM_TYPES[column.kind]
        for part, part_type in (("value", llvm_type), ("row", "i64"), ("dirty", "i1")):
            self._allocate(part_type, f"{held}.{part}")
        # Fetching it now spares a loop the question of whether it was written yet.
        eager = access.in_loop and access.only_row
        first = self._read(column, eager) if eager else "zeroinitializer"
        self._lines.append(f"store {llvm_type} {first}, ptr {held}.value")
        self._lines.append(f"store i64 0, ptr {held}.row")
        self._lines.append(f"store i1 {'true' if eager else 'false'}, ptr {held}.dirty")

    def _load(self, column: Column, row: str) -> str:
        self._note(column, row)
        if column.steady and row == "0" and column not in self._held:
            self._pointer(column)
            body, self._lines = self._lines, self._entry
            stored = self._read(column, row)
            self._lines = body
            return stored
        stored = self._read(column, row)
        if column not in self._held:
            return stored
        held, llvm_type = self.columns[column], LLVM_TYPES[column.kind]
        is_held = self._value(f"load i1, ptr {held}.dirty")
        if not self._held[column].only_row:
            same = self._value(f"icmp eq i64 {self._value(f'load i64, ptr {held}.row')}, {row}")
            is_held = self._value(f"and i1 {is_held}, {same}")
        value = self._value(f"load {llvm_type}, ptr {held}.value")
        return self._value(f"select i1 {is_held}, {llvm_type} {value}, {llvm_type} {stored}")

    def _store(self, column: Column, row: str, value: str, site: Site | None) -> None:
        written = self._note(column, row).written
        written.add(row)
        if column not in self._held:
            return
        held = self.columns[column]
        if not self._held[column].only_row and (len(written) > 1 or self._loop_depth):
            dirty = self._value(f"load i1, ptr {held}.dirty")
            other = self._value(f"icmp ne i64 {self._value(f'load i64, ptr {held}.row')}, {row}")
            clash = self._value(f"and i1 {dirty}, {other}")
            self._bail_if(clash, Bail(site, "it writes the same property of a second object"))
        self._lines.append(f"store {LLVM_TYPES[column.kind]} {value}, ptr {held}.value")
        self._lines.append(f"store i64 {row}, ptr {held}.row")
        self._lines.append(f"store i1 true, ptr {held}.dirty")

    def _commit(self, column: Column, access: _Access) -> None:
        held, write, onward = self.columns[column], self._name("write"), self._name("on")
        dirty = self._value(f"load i1, ptr {held}.dirty")
        self._lines += [f"br i1 {dirty}, label %{write}, label %{onward}", f"{write}:"]
        value = self._value(f"load {LLVM_TYPES[column.kind]}, ptr {held}.value")
        if column.kind == "bool":
            value = self._value(f"zext i1 {value} to i8")
        cell = self._cell(column, access.only_row or self._value(f"load i64, ptr {held}.row"))
        self._lines.append(f"store {_STORED[column.kind]} {value}, ptr {cell}")
        self._lines += [f"br label %{onward}", f"{onward}:"]

    # Statements. Each method returns whether control can go on past it.

    def _inline(self, function: Function, arguments: list[str], results: list[str]) -> bool:
        frame = _Frame(
            dict(zip(function.parameters, arguments, strict=True)), results, self._name("end")
        )
        self._inlining.append(function)
        if self._block(function.body, frame):
            self._go(frame.end)
        self._inlining.pop()
        return self._begin(frame.end)

    def _operand(self, operand: Operand, frame: _Frame) -> str:
        if operand.kind == "object":
            return _NO_VALUE
        if isinstance(operand, Constant):
            if operand.kind == "float":
                return f"0x{struct.pack('>d', operand.value).hex()}"
            return str(operand.value).lower()
        if operand.mutable:
            return self._value(
                f"load {LLVM_TYPES[operand.kind]}, ptr {self._variable(operand, frame)}"
            )
        return frame.values[operand]

    def _variable(self, register: Register, frame: _Frame) -> str:
        if register not in frame.variables:
            frame.variables[register] = self._allocate(LLVM_TYPES[register.kind])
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
            return self._bail(statement.site, "waits" if waits else "runs in Python")
        operands = [self._operand(operand, frame) for operand in statement.operands]
        match statement:
            case code.Set(target, operation) if target.kind != "object":
                template = OPERATIONS[operation].llvm
                value = self._value(template.format(*operands)) if template else operands[0]
                if target.mutable:
                    variable = self._variable(target, frame)
                    self._lines.append(f"store {LLVM_TYPES[target.kind]} {value}, ptr {variable}")
                frame.values[target] = value
            case code.Load(target, column) if target.kind != "object":
                frame.values[target] = self._load(column, operands[0])
            case code.Store(column, _, site):
                if column.kind == "object":
                    return self._bail(site, "stores a string, list or other Python value")
                self._store(column, operands[0], operands[1], site)
            case code.Checked(target, symbol, _, site):
                intrinsic = f"@llvm.{_OVERFLOWING[symbol]}.with.overflow.i64"
                pair = self._value(
                    f"call {{i64, i1}} {intrinsic}(i64 {operands[0]}, i64 {operands[1]})"
                )
                frame.values[target] = self._value(f"extractvalue {{i64, i1}} {pair}, 0")
                overflowed = self._value(f"extractvalue {{i64, i1}} {pair}, 1")
                self._bail_if(overflowed, Bail(site, OVERFLOW, is_error=True))
            case code.FailIf(_, message, site):
                self._bail_if(operands[0], Bail(site, message, is_error=True))
            case code.If():
                return self._if(statement, operands[0], frame)
            case code.Loop(body):
                return self._loop(body, frame)
            case code.Jump(keyword):
                self._go(frame.loops[-1][keyword == "break"])
                return False
            case code.Return(values):
                for operand, value, result in zip(values, operands, frame.results, strict=True):
                    if result:
                        self._lines.append(
                            f"store {LLVM_TYPES[operand.kind]} {value}, ptr {result}"
                        )
                self._go(frame.end)
                return False
            case code.Call(targets, function, _, site):
                return self._call(function, operands, targets, site, frame)
            case code.Run(function):
                return self._call(function, operands, (), None, frame)
        return True

    def _if(self, statement: code.If, condition: str, frame: _Frame) -> bool:
        yes, no, after = self._name("yes"), self._name("no"), self._name("after")
        self._lines.append(f"br i1 {condition}, label %{yes}, label %{no}")
        for label, block in ((yes, statement.then), (no, statement.otherwise)):
            self._lines.append(f"{label}:")
            if self._block(block, frame):
                self._go(after)
        return self._begin(after)

    def _loop(self, body: Block, frame: _Frame) -> bool:
        top, after = self._name("loop"), self._name("after")
        self._go(top)
        self._begin(top)
        frame.loops.append((top, after))
        self._loop_depth += 1
        if self._block(body, frame):
            self._go(top)
        self._loop_depth -= 1
        frame.loops.pop()
        return self._begin(after)

    def _call(
        self,
        function: Function,
        arguments: list[str],
        targets: tuple[Register, ...],
        site: Site | None,
        frame: _Frame,
    ) -> bool:
        if function in self._inlining:
            return self._bail(site, "calls itself")
        results = [LLVM_TYPES[it.kind] and self._allocate(LLVM_TYPES[it.kind]) for it in targets]
        if not self._inline(function, arguments, results):
            return False
        for target, result in zip(targets, results, strict=True):
            if result:
                frame.values[target] = self._value(f"load {LLVM_TYPES[target.kind]}, ptr {result}")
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

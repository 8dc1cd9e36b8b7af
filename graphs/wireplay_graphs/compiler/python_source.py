"""Prints a program as Python: the tier that can run everything."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any

from wireplay_graphs.compiler.flattening import flattened, nesting_of
from wireplay_graphs.compiler.lowering import Program
from wireplay_graphs.compiler.pruning import count_uses
from wireplay_graphs.compiler.python_names import HELPERS, Names
from wireplay_graphs.ir import code
from wireplay_graphs.ir.arithmetic import OVERFLOW
from wireplay_graphs.ir.code import Block, Column, Constant, Function, Operand, Register, Site
from wireplay_graphs.ir.operations import INT_MAX, INT_MIN, OPERATIONS
from wireplay_graphs.recursion import deep_recursion

SITES = "__sites__"
# CPython allows 100 indents and 20 nested loops and tries. A few are spent around an inlined root.
_DEEPEST_BLOCK, _DEEPEST_LOOP, _DEEPEST_EXPRESSION = 80, 14, 12
_ATOM = re.compile(r"[\w.]+(\[\w+\])?")


@dataclass
class PythonModule:
    """Run it once for each scene, with `host`, `scene` and each column's cells as globals."""

    program: Program
    source: str
    sites: list[Site | None]  # by line, from 1
    names: Names

    @property
    def columns(self) -> dict[Column, str]:
        return self.names.columns

    @cached_property
    def code(self) -> CodeType:
        return compile(self.source, f"<graph {self.program.unit.key!a}>", "exec")

    def namespace(self) -> dict[str, Any]:
        return {"__name__": __name__, SITES: self.sites, **HELPERS, **self.names.externals}


def print_python(program: Program) -> PythonModule:
    """A per-frame entry becomes a loop over an update set's slots, with its roots inlined."""
    printer = _Printer()
    with deep_recursion():
        per_frame = [entry.function for entry in program.entries.values() if entry.per_frame]
        for function in per_frame:
            printer.each_slot(function)
        for function in program.functions:
            if function not in printer.printed:
                printer.function(function)
    return PythonModule(program, "\n".join(printer.lines), printer.sites, printer.names)


class _Printer:
    def __init__(self) -> None:
        self.names = Names()
        self.lines: list[str] = []
        self.sites: list[Site | None] = [None]
        self.printed: set[Function] = set()
        self._indent = 0
        self._last_line = 0
        self._uses: Counter[Operand] = Counter()
        # Values that are used once wait here, to be written where they are used.
        self._pending: dict[Register, tuple[str, int]] = {}
        self._depth = 0
        self._hoisted: dict[Column, str] | None = None
        self._returns_by_break = False

    def _line(self, text: str, site: Site | None = None) -> None:
        if site is not None and site.place.line not in (0, self._last_line):
            self._last_line = site.place.line
            text += f"  # line {site.place.line}"
        self.lines.append("    " * self._indent + text)
        self.sites.append(site)

    @contextmanager
    def _under(self, heading: str) -> Iterator[None]:
        self._line(heading)
        self._indent += 1
        count = len(self.lines)
        yield
        self._flush()
        if len(self.lines) == count:
            self._line("pass")
        self._indent -= 1

    def _prepare(self, function: Function) -> Block:
        body = function.body if _fits(function.body) else flattened(function.body)
        self._uses.update(count_uses(body))
        self.printed.add(function)
        return body

    def function(self, function: Function) -> None:
        self._uses.clear()
        parameters = ", ".join([self.names.register(each) for each in function.parameters])
        with self._under(f"def {self.names.function(function)}({parameters}):"):
            if function.waits:
                self._line("yield from ()")
            self._block(self._prepare(function))
        self._line("")

    def each_slot(self, function: Function) -> None:
        self._hoisted = {}
        with self._under(f"def {self.names.function(function)}(slot, stop):"):
            self._line("runner = slot.runner")
            hoist_at = len(self.lines)
            with self._under("while True:"):
                self._line("row = slot.row")
                self._line("object_row = slot.object_row")
                self._block(self._prepare(function))
                self._line("slot = slot.next")
                self._line("if slot.runner is not runner or slot is stop: return slot")
        loads = [f"{name} = {self.names.column(each)}[0]" for each, name in self._hoisted.items()]
        self.lines[hoist_at:hoist_at] = [f"    {text}" for text in ("depth = 0", *loads)]
        self.sites[hoist_at + 1 : hoist_at + 1] = [None] * (1 + len(loads))
        self._hoisted = None
        self._line("")

    def _text(self, operand: Operand, bare: bool = False) -> str:
        if isinstance(operand, Constant):
            return self.names.constant(operand)
        if operand not in self._pending:
            return self.names.register(operand)
        text, depth = self._pending.pop(operand)
        self._depth = max(self._depth, depth)
        return text if bare or _ATOM.fullmatch(text) else f"({text})"

    def _texts(self, operands: tuple[Operand, ...], bare: bool = False) -> list[str]:
        self._depth = 0
        return [self._text(operand, bare) for operand in operands]

    def _flush(self) -> None:
        for register, (text, _) in self._pending.items():
            self._line(f"{self.names.register(register)} = {text}")
        self._pending.clear()

    def _define(self, target: Register, text: str) -> None:
        if target.mutable:
            self._flush()
        elif self._uses[target] == 1 and self._depth < _DEEPEST_EXPRESSION:
            self._pending[target] = text, self._depth + 1
            return
        self._line(f"{self.names.register(target)} = {text}")

    def _effect(self, targets: tuple[Register, ...], text: str, site: Site | None) -> None:
        self._flush()
        assigned = ", ".join([self.names.register(target) for target in targets])
        self._line(f"{assigned} = {text}" if targets else text, site)

    def _block(self, block: Block) -> None:
        for statement in block:
            match statement:
                case code.Set(target, operation, operands):
                    texts = self._texts(operands, bare=operation.startswith("copy"))
                    self._define(target, OPERATIONS[operation].python.format(*texts))
                case code.Load(target, column, operands):
                    self._load(target, column, self._texts(operands, bare=True)[0])
                case code.Store(column, operands, site):
                    row, value = self._texts(operands, bare=True)
                    self._effect((), f"{self.names.column(column)}[{row}] = {value}", site)
                case code.Checked():
                    self._checked(statement)
                case code.FailIf(operands, message, site):
                    (condition,) = self._texts(operands, bare=True)
                    self._line(f"if {condition}: raise RunFailure({message!a})", site)
                case code.If():
                    self._if(statement)
                case code.Loop(body):
                    self._flush()
                    with self._under("while True:"):
                        self._block(body)
                case code.Jump(keyword):
                    self._effect((), keyword, None)
                case code.Return(operands):
                    text = f"return {', '.join(self._texts(operands, bare=True))}".strip()
                    self._effect((), "break" if self._returns_by_break else text, None)
                case code.Call(targets, function, operands, site):
                    call = self._call(function, operands)
                    self._effect(targets, f"yield from {call}" if function.waits else call, site)
                case code.Run():
                    self._run(statement)
                case code.Python(targets, template, operands, site, droppable):
                    text = template.format(*self._texts(operands))
                    if droppable:
                        self._define(targets[0], text)
                    else:
                        self._effect(targets, text, site)

    def _load(self, target: Register, column: Column, row: str) -> None:
        if self._hoisted is not None and column.steady and row == "0":
            if column not in self._hoisted:
                self._hoisted[column] = self.names.fresh(column.name)
            self.names.registers[target] = self._hoisted[column]
        else:
            self._define(target, f"{self.names.column(column)}[{row}]")

    def _checked(self, statement: code.Checked) -> None:
        left, right = self._texts(statement.operands)
        name, step = self.names.register(statement.target), statement.operands[1]
        self._line(f"{name} = {left} {statement.operator} {right}", statement.site)
        test = f"not {INT_MIN} <= {name} <= {INT_MAX}"
        if isinstance(step, Constant) and statement.operator != "*":
            grows = (step.value > 0) == (statement.operator == "+")
            test = f"{name} > {INT_MAX}" if grows else f"{name} < {INT_MIN}"
        self._line(f"if {test}: raise RunFailure({OVERFLOW!a})", statement.site)

    def _if(self, statement: code.If) -> None:
        (condition,) = self._texts(statement.operands, bare=True)
        self._flush()
        with self._under(f"if {condition}:"):
            self._block(statement.then)
        if statement.otherwise:
            with self._under("else:"):
                self._block(statement.otherwise)

    def _call(self, function: Function, operands: tuple[Operand, ...]) -> str:
        return f"{self.names.function(function)}({', '.join(self._texts(operands, bare=True))})"

    def _run(self, run: code.Run) -> None:
        self._flush()
        function, instance = run.function, f"{self.names.column(run.instances)}[row]"
        if run.root is not None:
            kind, arguments = self.names.external(run.root), ", ".join(self._texts(run.operands))
            self._line(
                f"host.begin({instance}, {kind}, {self.names.function(function)}, ({arguments}))"
            )
            return
        with self._under("try:"):
            if self._hoisted is not None and _can_inline(function.body):
                self._inline(function)
            else:
                self._line(self._call(function, run.operands))
        self._line(f"except Exception as error: host.fail(error, {instance})")

    def _inline(self, function: Function) -> None:
        body = self._prepare(function)
        if not _returns(body):
            self._block(body)
            return
        self._returns_by_break = True
        with self._under("while True:"):
            self._block(body)
            self._effect((), "break", None)
        self._returns_by_break = False


def _fits(block: Block) -> bool:
    blocks, loops = nesting_of(block)
    return blocks <= _DEEPEST_BLOCK and loops <= _DEEPEST_LOOP


def _returns(block: Block) -> bool:
    return any(isinstance(statement, code.Return) for statement in code.walk(block))


def _can_inline(block: Block) -> bool:
    """An inlined `return` is a `break`, which cannot leave a loop of the root's own."""
    loops = (statement for statement in code.walk(block) if isinstance(statement, code.Loop))
    return _fits(block) and not any(_returns(loop.body) for loop in loops)

"""Prints functions as a Python module."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any, assert_never

from wireplay_graphs.backends.python import host_calls
from wireplay_graphs.backends.python.names import HELPERS, Names
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import code
from wireplay_graphs.ir.arithmetic import OVERFLOW
from wireplay_graphs.ir.code import Block, Column, Constant, Function, Operand, Register, Site
from wireplay_graphs.ir.operations import INT_MAX, INT_MIN, OPERATIONS
from wireplay_graphs.ir.pruning import count_uses
from wireplay_graphs.ir.regions import Region, changed_by
from wireplay_graphs.machine.state import Now

SITES = "__sites__"
_DEEPEST_EXPRESSION = 12
_DEEPEST_REGION = 3  # loops inside each other
_ATOM = re.compile(r"[\w.]+(\[\w+\])?")


@dataclass
class PythonModule:
    """Run it once for each scene, with what its `names` ask of the host as globals."""

    name: str
    source: str
    sites: list[Site | None]  # by line, from 1
    names: Names
    regions: list[Region]

    @property
    def columns(self) -> dict[Column, str]:
        return self.names.columns

    @cached_property
    def code(self) -> CodeType:
        return compile(self.source, f"<graph {self.name!a}>", "exec")

    def namespace(self) -> dict[str, Any]:
        return {"__name__": __name__, SITES: self.sites, **HELPERS, **self.names.externals}


def print_python(name: str, functions: Sequence[Function]) -> PythonModule:
    """One that `runs_slots` becomes a loop over them, with its roots written out in it."""
    printer = _Printer()
    for function in functions:
        if function.runs_slots:
            printer.each_slot(function)
    for function in functions:
        if function not in printer.printed:
            printer.function(function)
    source = "\n".join(printer.lines)
    return PythonModule(name, source, printer.sites, printer.names, printer.regions)


class _Printer:
    def __init__(self) -> None:
        self.names = Names()
        self.lines: list[str] = []
        self.sites: list[Site | None] = [None]
        self.printed: set[Function] = set()
        self.regions: list[Region] = []
        self._function = Function("")
        self._indent = self._loops = 0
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
        self._uses.update(count_uses(function.body))
        self.printed.add(function)
        self._function = function
        return function.body

    def function(self, function: Function) -> None:
        self._uses.clear()
        parameters = ", ".join([self.names.register(each) for each in function.parameters])
        with self._under(f"def {self.names.function(function)}({parameters}):"):
            body = self._prepare(function)
            if _calls_funcs(function):
                self._offer(Region(function))
            self._block(body)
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
                case code.Number(target, thing):
                    self.names.registers[target] = self.names.number(thing)
                case code.Load(target, column, operands):
                    self._load(target, column, self._texts(operands, bare=True)[0])
                case code.Store(column, operands, site):
                    cells, (row, value) = self.names.column(column), self._texts(operands, True)
                    is_held = column.kind == "object"
                    text = (
                        f"put({cells}, {row}, {value})" if is_held else f"{cells}[{row}] = {value}"
                    )
                    self._effect((), text, site)
                case code.Checked():
                    self._checked(statement)
                case code.FailIf(operands, cause, message, site):
                    (condition,) = self._texts(operands, bare=True)
                    self._line(f"if {condition}: {self._raising(cause, message)}", site)
                case code.If():
                    self._if(statement)
                case code.Loop():
                    self._loop(statement)
                case code.Jump(keyword):
                    self._effect((), keyword, None)
                case code.Try():
                    self._try(statement)
                case code.Steps(operands, blocks):
                    self._effect((), f"step = {self._texts(operands, bare=True)[0]}", None)
                    with self._under("while True:"):
                        self._steps([it for it in enumerate(blocks) if it[1]])
                case code.Goto(step):
                    self._effect((), f"step = {step}; continue", None)
                case code.Return(operands):
                    text = f"return {', '.join(self._texts(operands, bare=True))}".strip()
                    self._effect((), "break" if self._returns_by_break else text, None)
                case code.Call():
                    self._call(statement)
                case code.Invoke(targets, operands, site):
                    number, *arguments = self._texts(operands, bare=True)
                    self._effect(targets, f"FUNCTIONS[{number}]({', '.join(arguments)})", site)
                case code.HostCall():
                    self._host_call(statement)
                case code.Move() | code.Wait():
                    raise AssertionError(f"Python is never given a {type(statement).__name__}")
                case _:
                    assert_never(statement)

    def _raising(self, cause: Cause, message: str) -> str:
        return f"raise RunFailure({self.names.external(Cause)}.{cause.name}, {message!a})"

    def _load(self, target: Register, column: Column, row: str) -> None:
        if self._hoisted is not None and column.steady and row == "0":
            if column not in self._hoisted:
                self._hoisted[column] = self.names.fresh(column.name)
            self.names.registers[target] = self._hoisted[column]
        else:
            cell = f"{self.names.column(column)}[{row}]"
            self._define(target, f"VALUES[{cell}]" if column.kind == "object" else cell)

    def _checked(self, statement: code.Checked) -> None:
        left, right = self._texts(statement.operands)
        name, step = self.names.register(statement.target), statement.operands[1]
        self._line(f"{name} = {left} {statement.operator} {right}", statement.site)
        test = f"not {INT_MIN} <= {name} <= {INT_MAX}"
        if isinstance(step, Constant) and statement.operator != "*":
            grows = (step.value > 0) == (statement.operator == "+")
            test = f"{name} > {INT_MAX}" if grows else f"{name} < {INT_MIN}"
        self._line(f"if {test}: {self._raising(Cause.OVERFLOW, OVERFLOW)}", statement.site)

    def _if(self, statement: code.If) -> None:
        (condition,) = self._texts(statement.operands, bare=True)
        self._flush()
        with self._under(f"if {condition}:"):
            self._block(statement.then)
        if statement.otherwise:
            with self._under("else:"):
                self._block(statement.otherwise)

    def _loop(self, loop: code.Loop) -> None:
        self._flush()
        self._loops += 1
        with self._under("while True:"):
            if loop.may_be_long and self._loops <= _DEEPEST_REGION:
                self._offer(Region(self._function, loop, changed_by(loop, self._uses)))
            self._block(loop.body)
        self._loops -= 1

    def _offer(self, region: Region) -> None:
        """In a run that has gone on for long, machine code may do the rest of the region."""
        self.regions.append(region)
        fuel, patience = (self.names.column(Now.column(it)) for it in ("fuel", "patience"))
        asking = f"host.take_over({self.names.external(region)})"
        with self._under(f"if {fuel}[0] < {patience}[0] and (taken := {asking}):"):
            if region.loop is None or _returns(region.loop.body):
                self._line("if taken.has_returned: return taken.result")
            if region.changes:
                changed = ", ".join(map(self.names.register, region.changes))
                self._line(f"{changed}, = taken.changes")
            if region.loop is not None:
                self._line("break")

    def _try(self, statement: code.Try) -> None:
        self._flush()
        with self._under("try:"):
            self._block(statement.body)
        with self._under(f"except BaseException as {self.names.register(statement.error)}:"):
            self._block(statement.handler)
        if statement.otherwise:
            with self._under("else:"):
                self._block(statement.otherwise)

    def _steps(self, numbered: list[tuple[int, Block]]) -> None:
        if len(numbered) == 1:
            self._block(numbered[0][1])
            return
        middle = len(numbered) // 2
        with self._under(f"if step < {numbered[middle][0]}:"):
            self._steps(numbered[:middle])
        self._steps(numbered[middle:])

    def _host_call(self, call: code.HostCall) -> None:
        function, texts = call.function, self._texts(call.operands)
        text = host_calls.call_text(function, texts, self.names)
        if len(call.targets) == 1 and not host_calls.gives_parts(function):
            text = host_calls.lane_texts(function, text, self.names)[0]
            if function.effects is code.Effects.NONE:
                self._define(call.targets[0], text)
            else:
                self._effect(call.targets, text, call.site)
        elif call.targets:
            whole = Register("object")
            self._effect((whole,), text, call.site)
            lanes = host_calls.lane_texts(function, self.names.register(whole), self.names)
            self._effect(call.targets, ", ".join(lanes), call.site)
        else:
            self._effect((), text, call.site)

    def _call(self, call: code.Call) -> None:
        function = call.function
        if self._hoisted is not None and function.is_root and _can_inline(function):
            self._inline(function)
            return
        arguments = ", ".join(self._texts(call.operands, bare=True))
        self._effect(call.targets, f"{self.names.function(function)}({arguments})", call.site)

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


def _calls_funcs(function: Function) -> bool:
    """If so it may recurse, and be a long job with no loop."""
    calls = (each for each in code.walk(function.body) if isinstance(each, code.Call))
    return function.is_func and not function.waits and any(it.function.is_func for it in calls)


def _returns(block: Block) -> bool:
    return any(isinstance(statement, code.Return) for statement in code.walk(block))


def _can_inline(root: Function) -> bool:
    """An inlined `return` is a `break`, which cannot leave a loop of the root's own."""
    for statement in code.walk(root.body):
        if isinstance(statement, code.Steps):
            return False
        if isinstance(statement, code.Loop) and _returns(statement.body):
            return False
    return True

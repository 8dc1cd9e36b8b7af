"""Prints exported functions, with all that they call, as an LLVM module."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from wireplay_graphs.backends.llvm.arithmetic import ARITHMETIC
from wireplay_graphs.backends.llvm.conventions import (
    CORE,
    RESERVED_LINKS,
    HostLink,
    LlvmModule,
    argument_kinds,
    count_in_registers,
)
from wireplay_graphs.backends.llvm.functions import FunctionPrinter
from wireplay_graphs.backends.llvm.safepoints import Garbage
from wireplay_graphs.backends.llvm.writer import Tables, Writer, outcome_type, parameter_list
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Function, HostFunction, Site

# Past this many lines a function is not optimised, which would take seconds. A call may be inlined.
_MOST_OPTIMISED, _LINES_FOR_A_CALL = 12_000, 25
EXPORTED = "ptr %link, i64 %number, i64 %a0, i64 %a1, i64 %a2"
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_]+")
_FROM_THE_CORE = """
declare void @core.note(ptr, i64) cold nounwind
declare i64 @core.catch(ptr) cold nounwind
declare i1 @core.host(ptr, ptr) nounwind
"""
_INTRINSICS = "declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)\n"


def print_llvm(functions: Iterable[Function]) -> LlvmModule:
    printer = ModulePrinter(is_core=False)
    for function in functions:
        if function.is_exported:
            printer.export(function)
    return printer.finish(_FROM_THE_CORE)


class ModulePrinter:
    def __init__(self, is_core: bool) -> None:
        self.tables, self.garbage = Tables(), Garbage()
        self.texts: list[str] = []
        self._is_core = is_core
        self._symbols: dict[Function, str] = {}
        self._hosts: dict[HostFunction, tuple[str, bool]] = {}
        # Where each fast path is first used, and so the site of the one that is being printed.
        self._first_sites: dict[Function, Site | None] = {}
        self._site: Site | None = None
        self._owed: list[Function] = []
        self._exports: dict[Function, str] = {}
        self._export_bodies: dict[str, Writer] = {}

    def finish(self, declarations: str) -> LlvmModule:
        while self._owed:
            self._print(self._owed.pop())
        tables = self.tables
        # Told the link table's size, LLVM may read columns' addresses before a loop, not in it.
        link = f"ptr align 8 dereferenceable({8 * (RESERVED_LINKS + len(tables.links))})"
        for name, out in self._export_bodies.items():
            parameters = EXPORTED.replace("ptr", link)
            self.texts.append(out.text(f"define i64 @{name}({parameters}) nounwind"))
        text = "".join([*self.texts, declarations, _INTRINSICS, ARITHMETIC, tables.metadata()])
        return LlvmModule(text, tables.links, [*tables.stops], self._exports, tables.exchange_rows)

    def symbol(self, function: Function) -> tuple[str, bool]:
        is_elsewhere = function.is_shared and not self._is_core
        if function not in self._symbols:
            name = _NOT_PLAIN.sub("_", function.name[:48])
            prefix = "core" if function.is_shared else f"f{len(self._symbols)}"
            self._symbols[function] = f"@{prefix}.{name}"
            if is_elsewhere:
                self.texts.append(f"declare {self._signature(function)} nounwind\n")
            else:
                self._owed.append(function)
        return self._symbols[function], is_elsewhere

    def host_symbol(self, function: HostFunction, site: Site | None) -> tuple[str, bool]:
        if function not in self._hosts:
            fast = function.native(function) if function.native else None
            if fast is not None:
                self._first_sites.setdefault(fast, site)
                self._hosts[function] = self.symbol(fast)
            else:
                self._hosts[function] = (
                    self._crossing(replace(function, native=None), site or self._site),
                    False,
                )
        return self._hosts[function]

    def _signature(self, function: Function) -> str:
        parameters = parameter_list([each.kind for each in function.parameters])
        return f"{outcome_type(function.outputs)} {self._symbols[function]}({parameters})"

    def _print(self, function: Function) -> None:
        printer, self._site = FunctionPrinter(self, function), self._first_sites.get(function)
        printer.print_body()
        attributes = "inlinehint"
        size = len(printer.out.lines) + printer.calls * _LINES_FOR_A_CALL
        if size > _MOST_OPTIMISED:
            attributes = "noinline optnone"
        elif function.runs_slots:
            attributes = "alwaysinline"
        linkage = "" if function.is_shared else "internal "
        heading = f"define {linkage}{self._signature(function)} {attributes} nounwind"
        self.texts.append(printer.out.text(heading))

    def _crossing(self, function: HostFunction, site: Site | None) -> str:
        """A function that makes one host call, so that each use of that stays small."""
        out, kinds = Writer(self.tables), argument_kinds(function)
        results = [lane.kind for lane in function.result.lanes]
        slot = self.tables.slot(object(), HostLink(function, site))
        out.send(kinds, [f"%p{at}" for at in range(len(kinds))])
        core, callee = out.word(CORE, is_constant=True), out.word(slot)
        failed = out.value(f"call i1 @core.host(ptr {core}, ptr {callee})")
        out.give(results, out.receive(results), failed)
        signature = f"{outcome_type(results)} @host{slot}({parameter_list(kinds)})"
        self.texts.append(out.text(f"define internal {signature} cold noinline nounwind"))
        return f"@host{slot}"

    def export(self, function: Function) -> None:
        self._exports[function] = name = f"export{len(self._exports)}"
        out = self._over_slots(function) if function.runs_slots else self._once(function)
        self._export_bodies[name] = out

    def _once(self, function: Function) -> Writer:
        out, kinds = Writer(self.tables), [each.kind for each in function.parameters]
        direct = count_in_registers(kinds)
        values = [*[f"%a{at}" for at in range(direct)], *out.receive(kinds[direct:])]
        arguments = list(zip(kinds, values, strict=True))
        failed, results = out.call(self.symbol(function)[0], "%link", arguments, function.outputs)
        out.send(function.outputs, results)
        out.lines.append(f"ret i64 {out.value(f'sext i1 {failed} to i64')}")
        return out

    def _over_slots(self, function: Function) -> Writer:
        """A slot is three 32-bit ints: its runner's number or 0, its row and its object's row."""
        call = code.Call((), function, (code.ROW, code.OBJECT_ROW, code.ZERO), None)
        printer = FunctionPrinter(self, Function("", [code.ROW, code.OBJECT_ROW], [call]))
        out, tag = printer.out, self.tables.tag("slots")

        def part(number: int) -> str:
            at = out.value(
                f"getelementptr inbounds [3 x i32], ptr %slots, i64 %index, i64 {number}"
            )
            return out.value(f"zext i32 {out.value(f'load i32, ptr {at}, {tag}')} to i64")

        out.lines.append("%slots = inttoptr i64 %a0 to ptr")
        out.go("slot")
        out.place("slot")
        out.lines.append("%index = phi i64 [%a1, %entry], [%following, %next]")
        runner = part(0)
        out.branch(out.value(f"icmp ne i64 {runner}, %number"), "other", "run", is_rare=True)
        out.place("other")
        out.branch(out.value(f"icmp eq i64 {runner}, 0"), "next", "leave")
        out.place("leave")
        out.lines.append("ret i64 %index")
        out.place("run")
        printer.define(code.ROW, part(1))
        printer.define(code.OBJECT_ROW, part(2))
        printer.safepoint(call)
        printer.block([call])
        out.go("next")
        out.place("next")
        out.lines.append("%following = add nuw nsw i64 %index, 1")
        out.branch(out.value("icmp slt i64 %following, %a2"), "slot", "done")
        out.place("done")
        out.lines.append("ret i64 %a2")
        printer.place_unwind()
        out.lines.append("ret i64 -1")
        return out

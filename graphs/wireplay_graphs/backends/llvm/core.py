"""The module that all the others call: the shared routines, and the ways to and from Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from wireplay_graphs.backends.llvm.compiler import IS_X86
from wireplay_graphs.backends.llvm.conventions import (
    CORE,
    ENDED,
    FIRST_STOP,
    LONGEST_TRAIL,
    Functions,
    LlvmModule,
    ServiceLink,
    Unwinding,
)
from wireplay_graphs.backends.llvm.functions import call_exported
from wireplay_graphs.backends.llvm.printer import EXPORTED, ModulePrinter
from wireplay_graphs.backends.llvm.writer import Writer
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Function, Register
from wireplay_graphs.ir.values import scalar
from wireplay_graphs.machine import alarms, events, heap, routines, runs, sorting, texts
from wireplay_graphs.machine.translating import call_routine, translate

_MODULES = (alarms, events, heap, runs, sorting, texts)
_EXCEPTION, _LENGTH, _TRAIL, _CAUGHT, _REQUEST = Unwinding.columns()
# Other processors may not let a program read their cycles.
_COUNTER = "@llvm.readcyclecounter" if IS_X86 else "@llvm.readsteadycounter"
_DECLARATIONS = f"""
declare ptr @PyObject_CallNoArgs(ptr) nounwind
declare void @Py_DecRef(ptr) nounwind
declare void @PyErr_Fetch(ptr, ptr, ptr) nounwind
declare void @PyErr_NormalizeException(ptr, ptr, ptr) nounwind
declare ptr @PyLong_AsVoidPtr(ptr) nounwind
declare i64 @PyLong_AsLongLong(ptr) nounwind
declare ptr @PyLong_FromLongLong(i64) nounwind
declare i64 {_COUNTER}()
"""


def _exported(routine: Callable[..., None], int_count: int) -> Function:
    ints = [Register("int") for _ in range(int_count)]
    builder = Builder(Function(routine.__name__, ints, is_exported=True))
    call_routine(builder, routine, *[scalar(builder, each) for each in ints])
    return builder.function


RESUME_DUE, SLIDE = _exported(runs.resume_due, 1), _exported(heap.slide, 3)


@cache
def print_core() -> LlvmModule:
    printer, names = ModulePrinter(is_core=True), [module.__name__ for module in _MODULES]
    shared = [it for it, is_shared in routines.ROUTINES.items() if is_shared]
    for routine in sorted(shared, key=lambda it: names.index(it.__module__)):
        printer.symbol(translate(routine))
    printer.export(RESUME_DUE)
    printer.export(SLIDE)
    writers: dict[str, Callable[[Writer], None]] = {
        "i1 @core.host(ptr %link, ptr %callee) noinline": _host,
        "void @core.note(ptr %own, i64 %stop) cold noinline": _note,
        "i64 @core.catch(ptr %link) cold noinline": _catch,
        f"i64 @core.in_python({EXPORTED})": _in_python,
        f"i64 @core.timed({EXPORTED})": _timed,
        f"i64 @core.count({EXPORTED})": _count,
        f"i64 @core.stack({EXPORTED})": _stack,
        f"i64 @core.drive({EXPORTED})": _drive,
        "ptr @core.enter(ptr %self, ptr %arguments, i64 %count)": _enter,
    }
    for heading, write in writers.items():
        write(out := Writer(printer.tables))
        printer.texts.append(out.text(f"define {heading} nounwind"))
    return printer.finish(_DECLARATIONS)


def _host(out: Writer) -> None:
    """Calls Python, and gives whether that raised."""
    result = out.value("call ptr @PyObject_CallNoArgs(ptr %callee)")
    out.branch(out.value(f"icmp eq ptr {result}, null"), "raised", "done", is_rare=True)
    out.place("done")
    out.lines += (f"call void @Py_DecRef(ptr {result})", "ret i1 false")
    out.place("raised")
    parts = ", ".join([f"ptr {out.cell(_EXCEPTION, row)}" for row in range(3)])
    out.lines += (
        f"call void @PyErr_Fetch({parts})",
        f"call void @PyErr_NormalizeException({parts})",
    )
    out.lines.append("ret i1 true")


def _service(out: Writer, name: str) -> str:
    callee = out.word(out.tables.slot(name, ServiceLink(name)))
    return out.value(f"call i1 @core.host(ptr %link, ptr {callee})")


def _note(out: Writer) -> None:
    """Adds one of the calling module's stops to the trail, or for -1 that the run has ended."""
    out.lines.append(
        f"%link = load ptr, ptr {out.value(f'getelementptr i64, ptr %own, i64 {CORE}')}"
    )
    first = out.value(
        f"load i64, ptr {out.value(f'getelementptr i64, ptr %own, i64 {FIRST_STOP}')}"
    )
    has_ended, own = out.value("icmp slt i64 %stop, 0"), out.value(f"add i64 {first}, %stop")
    length = out.load(_LENGTH)
    out.branch(out.value(f"icmp slt i64 {length}, {LONGEST_TRAIL}"), "add", "done")
    out.place("add")
    out.store(_TRAIL, length, out.value(f"select i1 {has_ended}, i64 {ENDED}, i64 {own}"))
    out.store(_LENGTH, 0, out.value(f"add i64 {length}, 1"))
    out.go("done")
    out.place("done")
    out.lines.append("ret void")


def _catch(out: Writer) -> None:
    """Gives the failure's handle: 0 if it is no error, and -1 if asking for it failed."""
    is_own = out.value(f"icmp eq i64 {out.load(_EXCEPTION)}, 0")
    has_ended = out.value(f"icmp eq i64 {out.load(_TRAIL)}, {ENDED}")
    out.branch(out.value(f"and i1 {is_own}, {has_ended}"), "ended", "error")
    out.place("ended")
    out.store(_LENGTH, 0, "0")
    out.lines.append("ret i64 0")
    out.place("error")
    failed = _service(out, "catch")
    out.lines.append(f"ret i64 {out.value(f'select i1 {failed}, i64 -1, i64 {out.load(_CAUGHT)}')}")


def _in_python(out: Writer) -> None:
    """Stands in for each exported function that has no machine code."""
    for row, value in enumerate(("%number", "%a0", "%a1", "%a2")):
        out.store(_REQUEST, row, value)
    failed = _service(out, "run_requested")
    out.lines.append(f"ret i64 {out.value(f'sext i1 {failed} to i64')}")


def _timed(out: Writer) -> None:
    before = out.value(f"call i64 {_COUNTER}()")
    status = call_exported(out, "%number", ("%a0", "%a1", "%a2"), "timed_")
    spent = out.value(f"sub i64 {out.value(f'call i64 {_COUNTER}()')}, {before}")
    for name, more in (("cycles", spent), ("calls", "1")):
        column = Functions.column(name)
        out.store(column, "%number", out.value(f"add i64 {out.load(column, '%number')}, {more}"))
    out.lines.append(f"ret i64 {status}")


def _count(out: Writer) -> None:
    now = out.value(f"call i64 {_COUNTER}()")
    out.lines.append(f"ret i64 {out.value(f'and i64 {now}, {(1 << 63) - 1}')}")


def _stack(out: Writer) -> None:
    """Gives where the processor's stack has got to. It grows downwards."""
    cell = out.value("alloca i8")
    address = out.value(f"ptrtoint ptr {cell} to i64")
    out.lines.append(f"ret i64 {address}")


def _drive(out: Writer) -> None:
    """Takes what a function that runs slots takes. Gives the first slot that Python must run."""
    out.lines.append("%slots = inttoptr i64 %a0 to ptr")
    out.go("top")
    out.place("top")
    out.lines.append("%index = phi i64 [%a1, %entry], [%following, %skip], [%reached, %native]")
    out.branch(out.value("icmp ult i64 %index, %a2"), "slot", "leave")  # -1 is a failure
    out.place("slot")
    at = out.value("getelementptr [3 x i32], ptr %slots, i64 %index")
    runner = out.value(f"zext i32 {out.value(f'load i32, ptr {at}')} to i64")
    out.branch(out.value(f"icmp eq i64 {runner}, 0"), "skip", "look")
    out.place("skip")
    out.lines.append("%following = add i64 %index, 1")
    out.go("top")
    out.place("look")
    address = out.load(Functions.column("address"), runner)
    out.branch(out.value(f"icmp eq i64 {address}, 0"), "leave", "native")
    out.place("native")
    out.lines.append(
        f"%reached = add i64 {call_exported(out, runner, ('%a0', '%index', '%a2'))}, 0"
    )
    out.go("top")
    out.place("leave")
    out.lines.append("ret i64 %index")


def _enter(out: Writer) -> None:
    """A built-in Python function, bound to the core's link table: `enter(number, a, b, c)`."""
    out.lines.append("%link = call ptr @PyLong_AsVoidPtr(ptr %self)")
    cells = [out.value(f"getelementptr ptr, ptr %arguments, i64 {at}") for at in range(4)]
    objects = [out.value(f"load ptr, ptr {cell}") for cell in cells]
    number, *ints = (out.value(f"call i64 @PyLong_AsLongLong(ptr {it})") for it in objects)
    status = call_exported(out, number, ints)
    out.lines.append(f"ret ptr {out.value(f'call ptr @PyLong_FromLongLong(i64 {status})')}")

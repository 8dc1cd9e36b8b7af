"""Machine code for a graph's per-frame entries. It is shared by every scene."""

from __future__ import annotations

import ctypes
import platform
import sys
import threading
from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from wireplay_graphs.compiler import machine_code
from wireplay_graphs.compiler.entries import Entry
from wireplay_graphs.compiler.llvm_source import KernelSource, NotNative, print_kernel
from wireplay_graphs.compiler.machine_code import MachineCode

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

# The cells that Python and the driver share.
SLOTS, INDEX, END, KERNELS, BAIL, TIMED, STATE_SIZE = range(7)
# Those of each runner, by its code.
FUNCTION, ADDRESSES, CYCLES, RUNNER_SIZE = range(4)

# Other processors may not let a program read theirs.
HAS_CYCLE_COUNTER = platform.machine().lower() in ("x86_64", "amd64")
# While it compiles, the worker hands the GIL back this often, so that frames keep their pace.
_SWITCH_SECONDS = 0.0003

# Walks the slots from INDEX, through each one's kernel, and returns the first that Python must
# run: one with no kernel, or one whose kernel wrote to BAIL.
_DRIVER = f"""
declare i64 @llvm.readcyclecounter()
define i64 @drive(ptr %state) nounwind {{
entry:
  %slots = load ptr, ptr %state
  %index.at = getelementptr i64, ptr %state, i64 {INDEX}
  %first = load i64, ptr %index.at
  %end.at = getelementptr i64, ptr %state, i64 {END}
  %end = load i64, ptr %end.at
  %kernels.at = getelementptr i64, ptr %state, i64 {KERNELS}
  %kernels = load ptr, ptr %kernels.at
  %timed.at = getelementptr i64, ptr %state, i64 {TIMED}
  %timed.number = load i64, ptr %timed.at
  %timed = icmp ne i64 %timed.number, 0
  %bail = getelementptr i64, ptr %state, i64 {BAIL}
  store i64 -1, ptr %bail
  br label %top
top:
  %index = phi i64 [%first, %entry], [%following, %skip], [%reached, %ran]
  %more = icmp slt i64 %index, %end
  br i1 %more, label %slot, label %leave
slot:
  %code.at = getelementptr [3 x i32], ptr %slots, i64 %index
  %code = load i32, ptr %code.at
  %vacant = icmp eq i32 %code, 0
  br i1 %vacant, label %skip, label %look
skip:
  %following = add i64 %index, 1
  br label %top
look:
  %runner = getelementptr [{RUNNER_SIZE} x i64], ptr %kernels, i32 %code
  %kernel = load ptr, ptr %runner
  %in_python = icmp eq ptr %kernel, null
  br i1 %in_python, label %leave, label %native
native:
  %addresses.at = getelementptr i64, ptr %runner, i64 {ADDRESSES}
  %addresses = load ptr, ptr %addresses.at
  br i1 %timed, label %measure, label %plain
plain:
  %plain.reached = call i64 %kernel(ptr %addresses, ptr %slots, i64 %index, i64 %end, ptr %bail)
  br label %ran
measure:
  %before = call i64 @llvm.readcyclecounter()
  %timed.reached = call i64 %kernel(ptr %addresses, ptr %slots, i64 %index, i64 %end, ptr %bail)
  %after = call i64 @llvm.readcyclecounter()
  %spent = sub i64 %after, %before
  %cycles.at = getelementptr i64, ptr %runner, i64 {CYCLES}
  %cycles = load i64, ptr %cycles.at
  %total = add i64 %cycles, %spent
  store i64 %total, ptr %cycles.at
  br label %ran
ran:
  %reached = phi i64 [%plain.reached, %plain], [%timed.reached, %measure]
  %bail.number = load i64, ptr %bail
  %bailed = icmp sge i64 %bail.number, 0
  br i1 %bailed, label %bailed_out, label %top
bailed_out:
  ret i64 %reached
leave:
  ret i64 %index
}}
"""


@cache
def _driver_code() -> MachineCode:
    return MachineCode(_DRIVER, "drive")


def driver() -> Callable[[int], int]:
    """It keeps the GIL: letting go of it could cost a frame while the worker is busy."""
    return ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(_driver_code().address)


class Kernel:
    """Once `is_settled`, it has either `code` or a reason `why_not`."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self.code: MachineCode | None = None
        self.why_not = ""
        self.is_settled = False
        self._is_ordered = False

    @cached_property
    def source(self) -> KernelSource | None:
        try:
            return print_kernel(self._entry.function)
        except NotNative as refusal:
            self.why_not = str(refusal)
            return None

    def compile(self) -> None:
        with _compiling:
            if self.is_settled:
                return
            if not machine_code.is_available():
                self.why_not = "llvmlite is not installed"
            elif self.source is not None:
                try:
                    _driver_code()
                    self.code = MachineCode(self.source.text, "kernel")
                except (ImportError, OSError) as error:
                    self.why_not = f"llvmlite cannot be used: {error}"
            self.is_settled = True

    def compile_in_background(self) -> None:
        if not self._is_ordered:
            self._is_ordered = True
            _worker().submit(_compile_politely, self)


_compiling = threading.Lock()


def has_compiled_before() -> bool:
    return _driver_code.cache_info().currsize > 0


@cache
def _worker() -> ThreadPoolExecutor:
    """Python waits for it before any exit handler runs, so LLVM is never torn down under it."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "wireplay compiler")


def _compile_politely(kernel: Kernel) -> None:
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        kernel.compile()
    except Exception as error:  # no one waits on this thread, and Python can run the root
        kernel.why_not, kernel.is_settled = f"compiling failed: {error}", True
    finally:
        sys.setswitchinterval(interval)

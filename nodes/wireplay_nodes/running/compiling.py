"""Getting a module's machine code: from the cache, here and now, or in the background."""

from __future__ import annotations

import atexit
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from wireplay_graphs.backends.llvm import compiler
from wireplay_graphs.backends.llvm.conventions import LlvmModule

if TYPE_CHECKING:
    from wireplay_graphs.backends.llvm.cache import Shipped
    from wireplay_graphs.backends.llvm.loading import MachineCode
    from wireplay_graphs.backends.llvm.worker import Worker
    from wireplay_nodes.running.crossings import Crossings

# While it prints a module, the background thread hands the GIL back this often.
_SWITCH_SECONDS = 0.0003
_IDLE_SECONDS = 3.0  # after which the compiler's process ends


@dataclass
class NativeModule:
    llvm: LlvmModule
    code: MachineCode
    crossings: Crossings


class Job:
    """Once it `is_settled`, it has either a `module` or a reason `why_not`."""

    shipped: ClassVar[Shipped | None] = None  # then no code comes from anywhere else

    def __init__(self, print_module: Callable[[], LlvmModule]) -> None:
        self.print_module = print_module
        self._lock = threading.Lock()
        self.module: NativeModule | None = None
        self.why_not = ""
        self.is_settled = self.is_ordered = False

    def settle(self, compile_object: Callable[[str], bytes] = compiler.compile_object) -> None:
        if self is not CORE:
            CORE.settle(compile_object)
        with self._lock:
            if self.is_settled:
                return
            if not has_machine_code():
                self.why_not = "llvmlite is not installed"
            elif self is not CORE and CORE.module is None:
                self.why_not = CORE.why_not
            else:
                try:
                    self.module = self._build(compile_object)
                except (ImportError, OSError) as error:
                    self.why_not = f"machine code cannot be made here: {error}"
            self.is_settled = True

    def _build(self, compile_object: Callable[[str], bytes]) -> NativeModule:
        from wireplay_graphs.backends.llvm.loading import MachineCode
        from wireplay_nodes.running.crossings import Crossings

        llvm = self.print_module()
        shipped = self.shipped
        compiled = shipped.read(llvm.text) if shipped else object_file(llvm.text, compile_object)
        code = MachineCode(llvm.text, compiled, CORE.module.code if CORE.module else None)
        return NativeModule(llvm, code, Crossings(llvm))

    def order(self, is_urgent: bool = False) -> None:
        if not self.is_ordered and not self.is_settled:
            self.is_ordered = True
            _BACKGROUND.add(self, is_urgent)


def has_machine_code() -> bool:
    return Job.shipped is not None or compiler.is_available()


def object_file(
    source: str, compile_object: Callable[[str], bytes] = compiler.compile_object
) -> bytes:
    from wireplay_graphs.backends.llvm import cache

    if (compiled := cache.read(source)) is None:
        cache.write(source, compiled := compile_object(source))
    return compiled


def _print_core() -> LlvmModule:
    from wireplay_graphs.backends.llvm.core import print_core

    return print_core()


CORE = Job(_print_core)


class _Background:
    """One thread, which Python does not wait for on quitting, and LLVM in a process of its own."""

    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._changed = threading.Condition()
        self._is_running = False
        self._worker: Worker | None = None
        self._usual_switch = 0.0
        atexit.register(self._quit)

    def add(self, job: Job, is_urgent: bool) -> None:
        with self._changed:
            (self._jobs.appendleft if is_urgent else self._jobs.append)(job)
            self._changed.notify()
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._work, name="wireplay compiler", daemon=True).start()

    def _work(self) -> None:
        while (job := self._next()) is not None:
            self._usual_switch = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
            try:
                job.settle(self._compile)
            except Exception as error:  # no one waits on this thread, and Python can run the graph
                job.why_not, job.is_settled = f"compiling failed: {error!r}", True
            finally:
                sys.setswitchinterval(self._usual_switch)

    def _next(self) -> Job | None:
        with self._changed:
            if self._changed.wait_for(lambda: self._jobs, _IDLE_SECONDS):
                return self._jobs.popleft()
            self._is_running = False
            worker, self._worker = self._worker, None
        if worker is not None:
            worker.close()
        return None

    def _compile(self, source: str) -> bytes:
        from wireplay_graphs.backends.llvm.worker import Worker

        self._worker = worker = self._worker or Worker()
        try:
            return worker.compile(source)
        except OSError:
            self._worker = None
            worker.close()
            raise

    def _quit(self) -> None:
        self._jobs.clear()
        if self._worker is not None:
            self._worker.kill()


_BACKGROUND = _Background()

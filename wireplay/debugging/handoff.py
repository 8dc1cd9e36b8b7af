"""Lets a frame stop in its middle: it runs on a thread that takes strict turns with its caller."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

_STACK_BYTES = 64 << 20  # a thread on macOS has too little for calls 200 deep
_LOOK_UP_SECONDS = 0.05  # so that the caller's signal handlers get to run
_LAST_CHANCE_SECONDS = 5.0


class Handoff:
    """`start` and `resume` return when the work has paused or ended, and raise what it raised."""

    def __init__(self) -> None:
        self.is_paused = False
        self._thread: threading.Thread | None = None
        self._to_worker: SimpleQueue[None] = SimpleQueue()
        self._to_caller: SimpleQueue[BaseException | None] = SimpleQueue()

    @property
    def is_inside(self) -> bool:
        return threading.current_thread() is self._thread

    def start(self, work: Callable[[], object]) -> None:
        to_caller = self._to_caller = SimpleQueue()

        def run() -> None:
            try:
                work()
            except BaseException as error:
                to_caller.put(error)
            else:
                to_caller.put(None)

        self._thread = threading.Thread(target=run, name="debugged frame", daemon=True)
        usual = threading.stack_size(_STACK_BYTES)
        try:
            self._thread.start()
        finally:
            threading.stack_size(usual)
        self._wait()

    def pause(self) -> None:
        """Called by the work. It returns once it is resumed."""
        self.is_paused = True
        self._to_caller.put(None)
        self._to_worker.get()

    def resume(self) -> None:
        self.is_paused = False
        self._to_worker.put(None)
        self._wait()

    def _wait(self) -> None:
        try:
            error = self._next_word()
        except BaseException as interruption:
            self._interrupt(type(interruption))
            raise
        if self._thread and not self.is_paused:
            self._thread.join()
        if error is not None:
            raise error

    def _next_word(self) -> BaseException | None:
        while True:
            with suppress(Empty):
                return self._to_caller.get(timeout=_LOOK_UP_SECONDS)

    def _interrupt(self, kind: type[BaseException]) -> None:
        """What interrupts the caller, such as a time limit, must end the work too."""
        thread, self._thread = self._thread, None
        assert thread is not None and thread.ident is not None
        identity = ctypes.c_ulong(thread.ident)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(kind))
        if self.is_paused:
            self.is_paused = False
            self._to_worker.put(None)
        thread.join(_LAST_CHANCE_SECONDS)

"""Breaking out of Python code that never returns."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 20.0


class Stuck(BaseException):
    """Not an Exception, or the scene would log it and run the same loop again."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises Stuck in the block after that much processor time. Windows has no such timer."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise Stuck(f"it ran for {seconds:g} seconds without returning; is there an endless loop?")

    handler = signal.signal(signal.SIGVTALRM, interrupt)
    outer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer)
        signal.signal(signal.SIGVTALRM, handler)

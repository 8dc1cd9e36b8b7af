"""Keeps connections alive while the game is busy, as in a long load or a drag of its window."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

_TURN_SECONDS = 0.1


class StandIn:
    """Calls `work` on a thread, whenever the owner has stayed out of `with stand_in:` for a while.

    `work` never runs during such a block. It stops after `longest` seconds of one absence, so that
    a game that hangs does time out.
    """

    def __init__(self, work: Callable[[], None], longest: float) -> None:
        self._work, self._longest = work, longest
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._left_at = 0.0

    def start(self) -> None:
        self._left_at = time.perf_counter()
        threading.Thread(target=self._run, name="network stand-in", daemon=True).start()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *exception: object) -> None:
        self._left_at = time.perf_counter()
        self._lock.release()

    def close(self) -> None:
        with self._lock:
            self._closed.set()

    def _run(self) -> None:
        while not self._closed.wait(_TURN_SECONDS):
            with self._lock:
                absence = time.perf_counter() - self._left_at
                if _TURN_SECONDS < absence < self._longest and not self._closed.is_set():
                    self._work()

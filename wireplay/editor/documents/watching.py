"""Learning that files have changed on the disk."""

from __future__ import annotations

import logging
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

import watchfiles

logging.getLogger("watchfiles").setLevel(logging.ERROR)


class Watcher:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._keys: deque[str] = deque()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="file watcher", daemon=True)
        self._thread.start()

    def take(self) -> list[str]:
        """The keys of the files and folders that have changed since the last call."""
        return sorted({self._keys.popleft() for _ in range(len(self._keys))})

    def close(self) -> None:
        self._stop.set()
        self._thread.join(2)

    def _watch(self) -> None:
        # The system's notifications can run out, and then polling still works.
        for polling in (None, True):
            with suppress(OSError, RuntimeError):
                for changes in watchfiles.watch(
                    self._root,
                    watch_filter=None,
                    debounce=400,
                    stop_event=self._stop,
                    force_polling=polling,
                    ignore_permission_denied=True,
                ):
                    for _, path in changes:
                        self._note(Path(path))
                return

    def _note(self, path: Path) -> None:
        parts = path.relative_to(self._root).parts if path.is_relative_to(self._root) else ()
        if parts and not any(part[0] == "." or part == "__pycache__" for part in parts):
            self._keys.append("/".join(parts))

"""Learning that a game's files have changed on the disk."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_QUIET_MILLISECONDS = 30  # an editor's save is often several writes


class Watcher:
    """Watches all that is under `root`, or only what is directly in some of its `folders`."""

    def __init__(self, root: Path, folders: Sequence[Path] = ()) -> None:
        self._root, self._folders = root, folders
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
        import watchfiles  # here, so that no frame waits for it

        logging.getLogger("watchfiles").setLevel(logging.ERROR)
        # The system's notifications can run out, and then polling still works.
        for polling in (None, True):
            with suppress(OSError, RuntimeError):
                for changes in watchfiles.watch(
                    *(self._folders or [self._root]),
                    watch_filter=None,
                    debounce=400,
                    step=_QUIET_MILLISECONDS,
                    stop_event=self._stop,
                    force_polling=polling,
                    recursive=not self._folders,
                    ignore_permission_denied=True,
                ):
                    self._keys.extend(filter(None, [self._key_of(it) for _, it in changes]))
                return

    def _key_of(self, changed: str) -> str:
        path = Path(changed)
        parts = path.relative_to(self._root).parts if path.is_relative_to(self._root) else ()
        is_hidden = any(part[0] == "." or part == "__pycache__" for part in parts)
        return "" if is_hidden else "/".join(parts)

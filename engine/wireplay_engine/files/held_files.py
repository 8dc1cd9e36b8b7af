"""Windows refuses to replace a file that a virus scanner, an indexer or a backup has open."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 1.5
_PAUSE_SECONDS = 0.01


def patiently(action: Callable[[], T], seconds: float = PATIENCE_SECONDS) -> T:
    """Tries a file operation again for as long as such a program usually holds the file."""
    deadline = time.perf_counter() + (seconds if sys.platform == "win32" else 0)
    while True:
        try:
            return action()
        except PermissionError:
            if time.perf_counter() >= deadline:
                raise
            time.sleep(_PAUSE_SECONDS)

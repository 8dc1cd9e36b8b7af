"""Room to recurse along the longest chain that a file can hold."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_ROOMY = 200_000_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Lifts the recursion limit, and holds back the collector while big structures are built.

    A plain call from Python to Python uses no C stack, so this is safe for code that recurses
    only through such calls: no generators, `*args` or built-ins on the way down.
    """
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(_ROOMY)
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()

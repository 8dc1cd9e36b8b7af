"""What a parser gives, kept on disk by the text that it was given."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any, TypeVar

from wireplay_graphs.disk_cache import DiskCache
from wireplay_graphs.text.syntax import collector_paused

T = TypeVar("T", bound=Any)  # it has a `file` and `problems`


@collector_paused()
def cached_parse(
    cache: DiskCache,
    version: str,
    parse: Callable[[str, str], T],
    text: str,
    file: str,
    pickled: Callable[[T], bytes] = lambda it: pickle.dumps(it, pickle.HIGHEST_PROTOCOL),
) -> T:
    """What `parse(text, file)` gives. One with problems is not kept, as those name the file."""
    key = f"{version}\n{text}"
    if (stored := cache.read(key)) is not None:
        parsed: T = pickle.loads(stored)
        parsed.file = file
        return parsed
    parsed = parse(text, file)
    if not parsed.problems:
        cache.write(key, pickled(parsed))
    return parsed

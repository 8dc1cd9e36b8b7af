"""The library of effects. A game takes a copy of one, which is then its own to change."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from wireplay.templates.creating import templates

FOLDER = "effects"  # in the example of that name, and in a game


class LibraryEffect(NamedTuple):
    key: str
    summary: str
    text: str


@cache
def library_effects() -> dict[str, LibraryEffect]:
    example, found = templates().get(FOLDER), {}
    for file in sorted(example.glob(f"{FOLDER}/*.graph")) if example else ():
        text = file.read_text(encoding="utf-8")
        summary = text.partition("\n")[0].lstrip("# ").partition(". ")[0].rstrip(".")
        found[file.stem] = LibraryEffect(f"{FOLDER}/{file.name}", f"{summary}.", text)
    return found

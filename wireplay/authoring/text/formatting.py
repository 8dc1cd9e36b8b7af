"""A text in its canonical form, and the small replacements that lead from one text to another."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from wireplay_graphs.problems import Code, GraphError, Place, Problem
from wireplay_graphs.scenes.parser import parse_scene
from wireplay_graphs.scenes.printer import print_scene
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model

_MOST_LINES_COMPARED = 2000  # as matching lines may take the square of their number


class Replacement(NamedTuple):
    start: Place
    end: Place
    text: str


def formatted(text: str, file: str) -> str:
    """Raises GraphError for a syntax error."""
    if file.lower().endswith(".graph"):
        return print_model(parse_model(text, file))
    if file.lower().endswith((".scene", ".prefab")):
        return print_scene(parse_scene(text, file))
    message = "this is not a .graph, .scene or .prefab file"
    raise GraphError([Problem(message, file, code=Code.WRONG_FILE)])


def replacements(old: str, new: str) -> Iterator[Replacement]:
    """What is alike stays untouched, and with it an editor's cursor and marks."""
    before, after = _lines(old), _lines(new)
    for first, last, start, end in _changed(before, after):
        if last - first == end - start:
            pairs = zip(before[first:last], after[start:end], strict=True)
            changed = ((first + at, one, other) for at, (one, other) in enumerate(pairs))
            yield from (_trimmed(*each) for each in changed if each[1] != each[2])
        else:
            yield _trimmed(first, "".join(before[first:last]), "".join(after[start:end]))


def _lines(text: str) -> list[str]:
    """With their ends. The last has none, and may be empty."""
    *whole, last = text.split("\n")
    return [*(f"{line}\n" for line in whole), last]


def _changed(before: list[str], after: list[str]) -> list[tuple[int, int, int, int]]:
    if len(before) == len(after) or max(len(before), len(after)) > _MOST_LINES_COMPARED:
        return [(0, len(before), 0, len(after))]
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [step[1:] for step in steps if step[0] != "equal"]


def _trimmed(line: int, old: str, new: str) -> Replacement:
    """For whole lines from the one of that index. It never cuts a word."""
    start = _alike(old, new)
    while start and _is_in_word(old[start - 1]):
        start -= 1
    kept = _alike(old[start:][::-1], new[start:][::-1])
    while kept and _is_in_word(old[-kept]):
        kept -= 1

    def place(offset: int) -> Place:
        return Place(line + old.count("\n", 0, offset) + 1, offset - old.rfind("\n", 0, offset))

    return Replacement(place(start), place(len(old) - kept), new[start : len(new) - kept])


def _alike(one: str, other: str) -> int:
    """The length of the start that they share."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_in_word(letter: str) -> bool:
    return letter.isalnum() or letter == "_"

"""Stretches of one line, and finding them in a text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wireplay_graphs.problems import Place, Problem

# With the marks that combine with a letter, which `\w` leaves out.
WORD = re.compile(r"(?:\w|(?![\x00-\x7f])[\u0300-\u036f\u0483-\u1dff\u20d0-\u20ff\u3099\u309a])+")
_LINES_SEARCHED = 20


class Span(NamedTuple):
    """`length` characters from a place. Lines and columns count from 1."""

    line: int
    column: int
    length: int = 0

    @property
    def place(self) -> Place:
        return Place(self.line, self.column)

    @property
    def end(self) -> Place:
        return Place(self.line, self.column + self.length)

    def touches(self, place: Place) -> bool:
        return self.place <= place <= self.end


class Location(NamedTuple):
    """`file` is a key, or the whole path of a file that is not the project's."""

    file: str
    span: Span


def offset_of(text: str, place: Place) -> int:
    """A place beyond its line's end, or the text's, counts as that end."""
    lines = text.split("\n", max(place.line, 1))
    if place.line > len(lines):
        return len(text)
    line = max(place.line - 1, 0)
    return sum(map(len, lines[:line])) + line + min(max(place.column - 1, 0), len(lines[line]))


def place_of(text: str, offset: int) -> Place:
    return Place(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def name_from(lines: Sequence[str], place: Place, name: str) -> Span | None:
    """The first whole `name` at or after a place. Its accents may be typed as separate marks."""
    line, start = place.line, max(place.column - 1, 0)
    for text in lines[line - 1 : line - 1 + _LINES_SEARCHED] if line > 0 and name else ():
        end = start + len(name)
        if text.startswith(name, start) and not WORD.match(text, end):
            return Span(line, start + 1, len(name))
        for word in WORD.finditer(text, start):
            if unicodedata.normalize("NFC", word[0]) == name:
                return Span(line, word.start() + 1, len(word[0]))
        line, start = line + 1, 0
    return None


def nearest(line: str, place: Place, wanted: str) -> Span | None:
    """`wanted` in a place's line, and not as part of a word: there, after, or else before."""
    found = [it.start() for it in _pattern(wanted).finditer(line)] if wanted else []
    later = (start for start in found if start + len(wanted) >= place.column)
    start = next(later, found[-1] if found else None)
    return None if start is None else Span(place.line, start + 1, len(wanted))


@lru_cache(maxsize=256)
def _pattern(wanted: str) -> re.Pattern[str]:
    before = r"(?<!\w)" if WORD.match(wanted[0]) else ""
    after = r"(?!\w)" if WORD.match(wanted[-1]) else ""
    return re.compile(before + re.escape(wanted) + after)


def quick_fix(problem: Problem) -> tuple[Span, str] | None:
    """What to replace in a problem's file, and with what, to follow its "did you mean"."""
    fix = problem.fix
    span = nearest(problem.source_line, problem.place, fix.old) if fix else None
    return (span, fix.new) if span and fix else None

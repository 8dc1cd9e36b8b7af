"""A data file while it is being read: its text, and the problems found at places in it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache

from wireplay_graphs.problems import Code, GraphError, Place, Problem

MOST_CELLS = 1_000_000

_MOST_ERRORS = 50
_LONGEST_SHOWN = 40


class BadValue(ValueError):
    """A cell is no value of its type. The message says why."""


class Source:
    """A place in it is an offset into `text`."""

    def __init__(self, key: str, text: str) -> None:
        self.key, self.text = key, text
        self.problems: list[Problem] = []
        self._errors = 0

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_of(self, at: int) -> int:
        return bisect_right(self._line_starts, at)

    def problem(self, at: int, code: Code, message: str, is_warning: bool = False) -> Problem:
        line = self.line_of(at)
        start, end = self._line_starts[line - 1], self.text.find("\n", at)
        shown = self.text[start : end if end >= 0 else None]
        return Problem(
            message, self.key, Place(line, at - start + 1), shown, None, is_warning, code=code
        )

    def error(self, at: int, code: Code, message: str) -> None:
        """Raises GraphError once there are too many to be of use."""
        self.problems.append(self.problem(at, code, message))
        self._errors += 1
        if self._errors >= _MOST_ERRORS:
            raise self.refusal(at, Code.LIMIT, f"reading stops here, after {_MOST_ERRORS} errors")

    def warn(self, at: int, code: Code, message: str) -> None:
        if len(self.problems) < _MOST_ERRORS:
            self.problems.append(self.problem(at, code, message, is_warning=True))

    def refusal(self, at: int, code: Code, message: str) -> GraphError:
        """For an error after which nothing more can be read."""
        return GraphError([*self.problems, self.problem(at, code, message)])


@lru_cache(4096)
def folded(name: str) -> str:
    """What `Max HP`, `max_hp` and `maxHp` have in common."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def quoted(text: str) -> str:
    shown = " ".join(text[: _LONGEST_SHOWN + 1].split("\n"))
    return f'"{shown[:_LONGEST_SHOWN]}..."' if len(shown) > _LONGEST_SHOWN else f'"{shown}"'

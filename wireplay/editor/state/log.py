"""What games print, and what goes wrong in them or in the editor."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import islice

from wireplay_graphs.problems import Problem

_MOST_LINES = 5000
_MOST_OLD_ERRORS = 1000


@dataclass
class LogLine:
    text: str
    is_error: bool = False
    source: Problem | None = None  # where a click goes
    count: int = 1


class Log:
    def __init__(self) -> None:
        self.lines: deque[LogLine] = deque()
        self.errors = 0

    def write(self, text: str, is_error: bool = False, source: Problem | None = None) -> LogLine:
        last = self.lines[-1] if self.lines else None
        if last and (last.text, last.is_error) == (text, is_error):
            last.count += 1
            return last
        self.errors += is_error
        if len(self.lines) >= _MOST_LINES:  # a game that prints a lot must not push its errors out
            oldest = enumerate(islice(self.lines, _MOST_OLD_ERRORS))
            del self.lines[next((at for at, line in oldest if not line.is_error), 0)]
        self.lines.append(LogLine(text, is_error, source))
        return self.lines[-1]

    def clear(self) -> None:
        self.lines.clear()
        self.errors = 0

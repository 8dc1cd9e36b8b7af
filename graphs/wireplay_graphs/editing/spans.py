"""Which lines of a graph's text belong to which declaration."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from wireplay_graphs.model import Model

_OPENS_LINE = re.compile(r"[\s;]*(?:\w+\s+){0,2}")


@dataclass(slots=True)
class FileSpans:
    """Lines count from 0. Declarations that share a line share a span."""

    header_end: int
    spans: dict[tuple[int, ...], range]  # with the comments and blank lines above
    footer_start: int
    header: list[str]  # the comments that open the file
    is_empty: bool = False  # the file has no declarations


def code_end(lines: Sequence[str], line: int) -> int:
    """The number of the last line, up to this one, that is neither blank nor a comment."""
    while line and lines[line - 1].strip(" \t;\r")[:1] in ("", "#"):
        line -= 1
    return line


def file_spans(model: Model, lines: Sequence[str]) -> FileSpans:
    header = model.comments.above
    if not model.declarations:
        return FileSpans(0, {}, len(lines), header, is_empty=True)
    places = [model[each].place for each in model.declarations]
    opens = [_OPENS_LINE.fullmatch(model.line_at(at)[: at.column - 1]) for at in places] + [True]
    starts = [code_end(lines, at.line - 1) for at in places] + [code_end(lines, len(lines))]
    blanks = (number + 1 for number in range(places[0].line - 1) if not lines[number].strip())
    starts[0] = max(blanks, default=0)
    firsts = [0, *(number for number in range(1, len(opens)) if opens[number])]
    spans = {
        tuple(model.declarations[first:end]): range(starts[first], starts[end])
        for first, end in pairwise(firsts)
    }
    return FileSpans(starts[0], spans, starts[-1], header)

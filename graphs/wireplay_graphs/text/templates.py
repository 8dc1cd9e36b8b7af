"""Finds the ends of a string with interpolation, whose holes may hold further strings."""

from __future__ import annotations

import re

from wireplay_graphs.text.syntax import MAX_DEPTH

_PLAIN_PIECE = re.compile(r'(?:[^"\\\n{]++|\\.|\{\{)*+')
# A string in a hole may also be written with `\"`, and is then escaped once more than usual.
_ESCAPED_STRING = r'\\"(?:[^\\\n"]|\\\\\\["\\]|\\\\[^\\\n"]|\\[^\\"\n])*+\\"'
_IN_HOLE = re.compile(_ESCAPED_STRING + r'|\\.|[()\[\]{}:#;"\n]')
_FORMAT = re.compile(r'(?:[^"\\\n}]++|\\.)*+\}')


class NestedTooDeep(Exception):
    """Strings stand inside each other more than `MAX_DEPTH` deep."""


def end_of_string(text: str, start: int, depth: int = 0) -> int | None:
    """Just past the string whose opening quote is at `start`. None if something is left open."""
    if depth >= MAX_DEPTH:
        raise NestedTooDeep
    position = start + 1
    while piece := _PLAIN_PIECE.match(text, position):
        sign = text[piece.end() : piece.end() + 1]
        if sign != "{":
            return piece.end() + 1 if sign == '"' else None
        end, _ = end_of_hole(text, piece.end() + 1, depth)
        if end is None or not (ending := _FORMAT.match(text, end)):
            break
        position = ending.end()
    return None


def end_of_hole(text: str, start: int, depth: int = 0) -> tuple[int | None, bool]:
    """Where a hole's value meets a `:`, `}`, `#` or `;`, and whether it has unescaped quotes."""
    brackets, has_quotes = 0, False
    position: int | None = start
    while position is not None and (found := _IN_HOLE.search(text, position)):
        sign, position = found[0], found.end()
        if sign == "\n":
            break
        if sign == '"':
            position, has_quotes = end_of_string(text, found.start(), depth + 1), True
        elif sign in "#;" or (sign in ":}" and brackets <= 0):
            return found.start(), has_quotes
        brackets += (sign in "([{") - (sign in ")]}")
    return None, has_quotes

"""Where text may be cut: between characters as a reader sees them, and between lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

_WORD = re.compile(r" *[^ ]+| +")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ROUNDING = 1e-9  # text that is wrapped to its own measured width must still fit


def without_surrogates(text: str) -> str:
    """Python's strings may hold half a character, which other libraries refuse."""
    return _SURROGATE.sub("\ufffd", text)


def graphemes(text: str) -> list[str]:
    """A letter with its marks is one, and so is an emoji that is made of several."""
    if text.isascii():
        return list(text)
    import unicode_segmentation_rs

    return unicode_segmentation_rs.graphemes(without_surrogates(text), True)


def grapheme_edges(text: str) -> list[int]:
    return [0, *accumulate(map(len, graphemes(text)))]


def wrap(paragraph: str, advances: Sequence[float], room: float, is_plain: bool) -> list[range]:
    """Its lines. Plain text breaks only at spaces, and other text by Unicode's rules (UAX #14)."""
    reach, room = [0.0, *accumulate(advances)], room + _ROUNDING
    lines, start, end = [], 0, 0
    for first, last in pairwise(_word_edges(paragraph, is_plain)):
        if reach[last] - reach[start] > room:
            first = last - len(paragraph[first:last].lstrip(" "))
            if first < last and start < end:
                lines.append(range(start, end))
                start = end = first
            elif start == end:
                start = end = first
        stops: Sequence[int] = [last] if first < last else [end]
        if reach[last] - reach[first] > room:
            word = paragraph[first:last]
            edges = range(len(word) + 1) if is_plain else grapheme_edges(word)
            stops = [first + edge for edge in edges[1:]]
        for stop in stops:
            if reach[stop] - reach[start] > room and start < end:
                lines.append(range(start, end))
                start = end
            end = stop
    return [*lines, range(start, end)]


def _word_edges(paragraph: str, is_plain: bool) -> list[int]:
    """The spaces between two words go with the second, which drops them if it starts a line."""
    if is_plain:
        return [0, *(word.end() for word in _WORD.finditer(paragraph))]
    import unicode_segmentation_rs

    units = unicode_segmentation_rs.line_break_units(paragraph)
    ends = zip(accumulate(map(len, units)), units, strict=True)
    edges = [end - len(unit) + len(unit.rstrip(" ")) for end, unit in ends]
    return list(dict.fromkeys([0, *edges, len(paragraph)]))

"""Splits any text into pieces, however broken it is, and says which brackets are left open."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from wireplay_graphs.text.scanner import TOKEN

QUOTE, HOLE = '"', "hole"
CLOSERS = {"(": ")", "[": "]", "{": "}", QUOTE: '"', HOLE: "}"}

_SCENE_TEXT = re.compile(r'(?:[^"\\\n]++|\\.?)*+')
_GRAPH_TEXT = re.compile(r'(?:[^"\\\n{]++|\\.?|\{\{)*+')
_ESCAPED_STRING = re.compile(r'[ \t]*+\\"(?:[^"\n]*+"|[^\n]*+)')
_FORMAT = re.compile(r'[^}"\n]*+')
_OPENING_QUOTE = re.compile(r'[ \t]*+"')
_KINDS = {"word": "word", "NUMBER": "number", "comment": "comment", "newline": "newline"}


class Piece(NamedTuple):
    """`kind` is "word", "number", "sign", "string", "comment" or "newline".

    A string with interpolation is several pieces, around those of its holes.
    """

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Opener(NamedTuple):
    """`kind` is a key of `CLOSERS`."""

    kind: str
    start: int


class Lexer:
    """Once `pieces` has run out, `open` has what the text leaves open, from the outside in."""

    def __init__(self, text: str, is_graph: bool) -> None:
        self._text = text
        self._plain = _GRAPH_TEXT if is_graph else _SCENE_TEXT
        self.open: list[Opener] = []
        self._strings: list[int] = []  # where each open string is in `open`

    def pieces(self, start: int = 0, end: int | None = None) -> Iterator[Piece]:
        end = len(self._text) if end is None else end
        while start < end and (piece := self._next(start, end)):
            start = piece.end
            yield piece

    def _next(self, at: int, end: int) -> Piece | None:
        text, inside = self._text, self.open[-1].kind if self.open else ""
        if inside == QUOTE and text[at] != "\n":
            return self._string(at, at, end)
        if self._strings and (escaped := _ESCAPED_STRING.match(text, at, end)):
            return Piece("string", escaped[0], at)
        if quote := _OPENING_QUOTE.match(text, at, end):
            self._strings.append(len(self.open))
            self.open.append(Opener(QUOTE, quote.end() - 1))
            return self._string(quote.end() - 1, quote.end(), end)
        found = TOKEN.match(text, at, end)
        if found is None or (group := found.lastgroup or "end") == "end":
            return None
        word, start = found[group], found.start(group)
        if word == "\n" and self._strings:  # no string goes on past its line
            del self.open[self._strings[0] :], self._strings[:]
        elif inside == HOLE and word == ":" and (form := _FORMAT.match(text, start, end)):
            return Piece("string", form[0], start)
        elif word in ("(", "[", "{"):
            self.open.append(Opener(word, start))
        elif word in (")", "]", "}"):
            self._close(word)
        return Piece(_KINDS.get(group, "sign"), word, start)

    def _string(self, start: int, at: int, end: int) -> Piece:
        plain = self._plain.match(self._text, at, end)
        at = plain.end() if plain else at
        if (stop := self._text[at : min(at + 1, end)]) == '"':
            self.open.pop()
            self._strings.pop()
        elif stop == "{":
            self.open.append(Opener(HOLE, at))
        return Piece("string", self._text[start : at + (stop in ('"', "{"))], start)

    def _close(self, closer: str) -> None:
        """A `}` also ends the brackets that its block left open."""
        while closer == "}" and self.open and self.open[-1].kind in ("(", "["):
            self.open.pop()
        if self.open and CLOSERS[self.open[-1].kind] == closer:
            self.open.pop()

"""A place in half-typed text, and drafts of that text which the parser can read.

A draft has `MARKER` in the place of what is being typed. The checker then says what stands there.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from wireplay.authoring.text.lexing import CLOSERS, QUOTE, Lexer, Piece
from wireplay.authoring.text.spans import WORD, Span, offset_of, place_of
from wireplay_graphs.problems import Place

MARKER = "being_typed__"

# Declarations are told by their first column, so a mistake in one does not hide the next.
_GRAPH_DECLARATION = re.compile(
    r"^(?:sync|server|client|on|func|state|prop|var|const|global|event|enum|record|use)[ \t]++"
    r"(?![-+*/=.(])",
    re.MULTILINE,
)
_SCENE_DECLARATION = re.compile(r"^(?:object|scene)\b", re.MULTILINE)
_REST_OF_STRING = re.compile(
    r'((?:[^"\\\n]|\\.)*+)"(?:[^"\n#]|"(?:[^"\\\n]|\\.)*+")*+(?:#|$)', re.M
)
# What may have to follow the marker, and what may have to follow the statement that it is in.
_GRAPH_ENDINGS = (("", ": _", " else _"), ("", " {}", " = _"))
_SCENE_ENDINGS = (("", " = 0", ": 0", " {}"), ("",))


class Draft(NamedTuple):
    """`declaration` is the part of `text` that has the marker. Other lines keep their numbers."""

    text: str
    declaration: str


class Call(NamedTuple):
    """The brackets that a place is in. `label` is the name of its argument, if that has one."""

    name: Piece
    position: int
    label: str


class Cursor:
    """`start` and `end` enclose what a suggestion replaces: a word, or a string's text."""

    def __init__(self, text: str, place: Place, is_graph: bool) -> None:
        self.text, self.is_graph = text, is_graph
        self.offset = offset = offset_of(text, place)
        self._first, self._last = _declaration_around(text, offset, is_graph)
        lexer = Lexer(text, is_graph)
        self._pieces = pieces = list(lexer.pieces(self._first, offset))
        self.open = lexer.open
        self.is_in_string = bool(self.open) and self.open[-1].kind == QUOTE
        last = pieces[-1] if pieces and pieces[-1].end == offset else Piece("", "", offset)
        self.start = last.start if last.kind == "word" else offset
        rest = WORD.match(text, offset)
        self.end = rest.end() if rest else offset
        self._quote = '"' * self.is_in_string  # if the string still needs it
        if self.is_in_string:
            self.start = self.open[-1].start + 1
            if closed := _REST_OF_STRING.match(text, offset):
                self.end, self._quote = closed.end(1), ""
        is_after_value = last.kind in ("number", "string") or last.text in (")", "]")
        is_in_hole = last.kind == "string" and last.text.endswith("{")
        self.takes_a_name = last.kind != "comment" and (
            self.is_in_string or is_in_hole or not is_after_value
        )

    @property
    def span(self) -> Span:
        return Span(*place_of(self.text, self.start), self.end - self.start)

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def rest_of_line(self) -> str:
        end = self.text.find("\n", self.end)
        return self.text[self.end : end if end >= 0 else None].strip()

    @property
    def declaration_keyword(self) -> str:
        return self._pieces[0].text if self._pieces else ""

    @property
    def words_before(self) -> list[str]:
        """The pieces of its statement, up to the word."""
        found: list[str] = []
        for piece in reversed(self._pieces):
            if piece.kind == "newline" or piece.text in ("{", "}", ";"):
                break
            if piece.end <= self.start:
                found.append(piece.text)
        return found[::-1]

    def call(self) -> Call | None:
        """The innermost, unless a block lies between."""
        before = {piece.end: piece for piece in self._pieces if piece.kind == "word"}
        for opener in reversed(self.open):
            if opener.kind == "(" and (name := before.get(opener.start)):
                return Call(name, *self._argument(opener.start))
        return None

    def _argument(self, bracket: int) -> tuple[int, str]:
        lexer, position, label, previous = Lexer(self.text, self.is_graph), 0, "", ""
        for piece in lexer.pieces(bracket + 1, self.offset):
            if not lexer.open and piece.text in (",", "="):
                position += piece.text == ","
                label = previous if piece.text == "=" else ""
            previous = piece.text
        return position, label

    def draft(self, count_errors: Callable[[str], int | None]) -> Draft | None:
        """`count_errors` gives those of a declaration, or None if the marker is lost among them."""
        best: tuple[int, str] | None = None
        for declaration in dict.fromkeys(self._attempts()):
            errors = count_errors(declaration)
            if errors is not None and (best is None or errors < best[0]):
                best = errors, declaration
            if errors == 0:
                break
        if best is None:
            return None
        lost = self.text.count("\n", self._first, self._last) - best[1].count("\n")
        text = self.text[: self._first] + best[1] + "\n" * lost + self.text[self._last :]
        return Draft(text, best[1])

    def _attempts(self) -> Iterator[str]:
        """First with the rest of the declaration, and then cut off and closed."""
        head = self.text[self._first : self.start] + MARKER
        rest = self._quote + self.text[self.end : self._last]
        after_marker, after_statement = _GRAPH_ENDINGS if self.is_graph else _SCENE_ENDINGS
        yield head + rest
        if not self.is_graph and not self.is_in_string:
            yield head + after_marker[1] + rest
        kinds = [each.kind for each in reversed(self.open)]
        blocks = kinds.index("{") if "{" in kinds else len(kinds)
        inner, outer = (
            "".join(map(CLOSERS.__getitem__, it)) for it in (kinds[:blocks], kinds[blocks:])
        )
        for ending, block in product([""] if self.is_in_string else after_marker, after_statement):
            yield head + ending + inner + block + outer


def _declaration_around(text: str, offset: int, is_graph: bool) -> tuple[int, int]:
    first = 0
    for found in (_GRAPH_DECLARATION if is_graph else _SCENE_DECLARATION).finditer(text):
        if found.start() > offset:
            return first, found.start()
        first = found.start()
    return first, len(text)

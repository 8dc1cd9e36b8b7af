"""Tokens and parse trees, and the small tools that walk them."""

from __future__ import annotations

import gc
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from wireplay_graphs.problems import Code, Place

MAX_DEPTH = 64
CONSTANTS = {"true": True, "false": False, "none": None}
OPERATOR_WORDS = frozenset({"and", "or", "not", "in", "if", "else"})
STATEMENT_WORDS = frozenset(
    {"let", "node", "while", "for", "break", "continue", "return", "fork", "emit", "goto", "loose"}
)
RESERVED = frozenset({"func", *CONSTANTS, *OPERATOR_WORDS, *STATEMENT_WORDS})

# A piece of work that yields the work which must be done before it goes on.
Steps: TypeAlias = Iterator["Steps"]


class Mistake(Exception):
    """A syntax error, before it is given its file and the text of its line."""

    def __init__(self, place: Place, message: str, code: Code = Code.SYNTAX) -> None:
        super().__init__(place, message)
        self.place = place
        self.message = message
        self.code = code


class Token:
    """A word, a literal or a sign. Commas and separators have no `index` of their own."""

    __slots__ = ("column", "index", "kind", "line", "starts_line", "text")

    def __init__(
        self, kind: str, text: str, line: int, column: int, index: int, starts_line: bool
    ) -> None:
        self.kind = kind
        self.text = text
        self.line = line
        self.column = column
        self.index = index
        self.starts_line = starts_line

    @property
    def first(self) -> Token:
        return self

    last = first

    @property
    def children(self) -> list[Syntax]:
        return []

    @property
    def place(self) -> Place:
        return Place(self.line, self.column)


class Template(Token):
    """A string with interpolation: its plain pieces as typed, around the holes."""

    __slots__ = ("formats", "holes", "pieces")
    pieces: list[str]
    holes: list[Syntax]
    formats: list[str]


class Tree:
    """What one rule of the grammar matched."""

    __slots__ = ("children", "first", "kind", "last")

    def __init__(self, kind: str, children: list[Syntax], first: Token, last: Token) -> None:
        self.kind = kind
        self.children = children
        self.first = first
        self.last = last

    @property
    def place(self) -> Place:
        return self.first.place

    @property
    def text(self) -> str:
        """The tokens run together, for short trees such as a dotted name."""
        return "".join(part.text for part in self.children)


Syntax: TypeAlias = Token | Tree


def child(tree: Syntax, kind: str) -> Syntax | None:
    return next((part for part in tree.children if part.kind == kind), None)


def is_plain_name(text: str) -> bool:
    """Whether `text` is read back as this very name. Graphs also have `RESERVED` words."""
    return text.isidentifier() and unicodedata.is_normalized("NFC", text) and text not in CONSTANTS


def run(steps: Steps) -> None:
    """Do nested work on a list, not on the call stack, so that a chain may have any length."""
    stack = [steps]
    while stack:
        inner = next(stack[-1], None)
        if inner is None:
            stack.pop()
        else:
            stack.append(inner)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building a large model makes no garbage, but would set off many full collections."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

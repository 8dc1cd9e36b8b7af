"""The words of the language, and the small tools that walk parse trees."""

from __future__ import annotations

import gc
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from wireplay_graphs.problems import Code, Place, Problem

if TYPE_CHECKING:
    from wireplay_graphs.text.trees import Token, Tree

END = "$END"  # the kind of the token after the last, by lark's name for it
MAX_DEPTH = 64
CONSTANTS = {"true": True, "false": False, "none": None}
OPERATOR_WORDS = frozenset({"and", "or", "not", "in", "if", "else"})
STATEMENT_WORDS = frozenset(
    {"let", "node", "while", "for", "break", "continue", "return", "fork", "emit", "goto", "loose"}
)
RESERVED = frozenset({"func", *CONSTANTS, *OPERATOR_WORDS, *STATEMENT_WORDS})
DECLARATION_WORDS = frozenset(
    {"use", "prop", "var", "global", "const", "enum", "record", "event", "on", "func", "state"}
)
MODIFIERS = frozenset({"sync", "server", "client"})

# A piece of work that yields the work which must be done before it goes on.
Steps: TypeAlias = Iterator["Steps"]
Syntax: TypeAlias = "Token | Tree"


class ParseError(Exception):
    """A syntax error, before it is given its file and the text of its line."""

    def __init__(self, place: Place, message: str, code: Code = Code.SYNTAX) -> None:
        super().__init__(place, message)
        self.place = place
        self.message = message
        self.code = code

    def problem(self, file: str, lines: Sequence[str]) -> Problem:
        return Problem(self.message, file, self.place, lines[self.place.line - 1], code=self.code)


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

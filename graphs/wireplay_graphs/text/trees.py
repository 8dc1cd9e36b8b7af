"""The tokens that lark's parser is given, and the trees that it makes of them."""

from __future__ import annotations

import lark

from wireplay_graphs.problems import Place
from wireplay_graphs.text.syntax import Syntax

_SEPARATORS = frozenset({"SEP", ","})


class Token(lark.Token):
    """A word, a literal or a sign. Commas and separators have no `index` of their own.

    `kind` is as the grammar spells it, such as `+=` or NAME, and `type` is lark's name for that.
    """

    __slots__ = ("index", "kind", "starts_line", "text")
    kind: str
    text: str
    line: int
    column: int
    index: int  # type: ignore[assignment]
    starts_line: bool
    start_pos = end_pos = end_line = end_column = None
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__

    def __new__(
        cls, type: str, kind: str, text: str, line: int, column: int, index: int, starts_line: bool
    ) -> Token:
        token = str.__new__(cls, text)
        token.type = type
        token.kind = kind
        token.text = token.value = text
        token.line = line
        token.column = column
        token.index = index
        token.starts_line = starts_line
        return token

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
    first: Token
    last: Token

    def __init__(self, kind: str, children: list[Syntax]) -> None:
        self.kind = kind
        self.children = children
        # lark spreads a rule that starts with `_` into its parent.
        if children and kind[0] != "_":
            if len(children) > 1:
                children = self.children = [it for it in children if it.kind not in _SEPARATORS]
            self.first = children[0].first
            self.last = children[-1].last

    @property
    def place(self) -> Place:
        return self.first.place

    @property
    def text(self) -> str:
        """The tokens run together, for short trees such as a dotted name."""
        return "".join([part.text for part in self.children])

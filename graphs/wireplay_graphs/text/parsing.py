"""Runs lark's parser over a scanner's tokens, and words the failure if it stops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, cast

from lark import UnexpectedToken

from wireplay_graphs.problems import Place
from wireplay_graphs.text.scanner import Scanner
from wireplay_graphs.text.syntax import ParseError
from wireplay_graphs.text.tables import grammar
from wireplay_graphs.text.templates import end_of_hole
from wireplay_graphs.text.trees import Template, Token, Tree
from wireplay_graphs.text.trivia import Trivia

if TYPE_CHECKING:
    from lark.parsers.lalr_interactive_parser import InteractiveParser

_PLAIN_PIECE = re.compile(r"(?:[^{]++|\{\{)*+")
_FORMAT = re.compile(r"(?::([^{}\\]*+))?\}")
_BRACE_ADVICE = "write `{{` for a plain brace"


class Piece(NamedTuple):
    """A text that is to be read as `goal`. It starts at `origin` of a file with these lines."""

    text: str
    goal: str
    lines: list[str]
    unread: Mapping[Place, str] = {}  # what each BROKEN token stands for
    origin: Place = Place(1, 1)
    depth: int = 0

    def scanner(
        self, trivia: Trivia, finish: Callable[[Token, int], Token] | None = None
    ) -> Scanner:
        return Scanner(
            self.text,
            trivia,
            finish or self.finish,
            is_scene=self.goal in ("document", "lone_value"),
            origin=self.origin,
            depth=self.depth,
        )

    def finish(self, token: Token, depth: int) -> Token:
        if token.kind == "TEMPLATE":
            return _interpolated(token, self.lines, depth)
        token.text = self.unread.get(token.place, token.text)
        return token


def new_parser(goal: str, scan: Callable[[], Iterator[Token]] | None = None) -> InteractiveParser:
    return grammar().parser.parse_interactive(scan, start=goal)


def tree_of(piece: Piece, trivia: Trivia) -> Tree | None:
    """None if the text has a syntax error. The tree's `last` token is the end of the text."""
    scanner = piece.scanner(trivia)
    parser = new_parser(piece.goal, lambda: scanner.tokens(grammar().terminals, choices))
    choices = parser.choices
    try:
        tree = cast(Tree, parser.resume_parse())
    except (UnexpectedToken, ParseError):
        return None
    finally:
        # Breaks the cycle from the parser to itself, which would keep the tree until a collection.
        choices = dict
    tree.first, tree.last = tree.first if tree.children else scanner.end, scanner.end
    return tree


def value_tree(piece: Piece, trivia: Trivia) -> Tree:
    """The tree of one value. It has no statements to recover at, so this raises ParseError."""
    if tree := tree_of(piece, trivia):
        return tree
    from wireplay_graphs.text.diagnosis import explain
    from wireplay_graphs.text.failure import Failure

    scanner, parser, fed = piece.scanner(Trivia()), new_parser(piece.goal), list[Token]()
    for token in tokens_and_end(scanner, parser):
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            break
        fed.append(token)
    expected, previous = expected_after(new_parser(piece.goal), fed), fed[-1] if fed else None
    raise explain(Failure(token, previous, expected, scanner.brackets, piece.lines, piece.goal))


def tokens_and_end(scanner: Scanner, parser: InteractiveParser) -> Iterator[Token]:
    yield from scanner.tokens(grammar().terminals, parser.choices)
    yield scanner.end


def expected_after(earlier: InteractiveParser, tokens: Iterable[Token]) -> set[str]:
    """The kinds that may follow. A parser that has failed may have reduced too far to tell."""
    parser = earlier.copy(deepcopy_values=False)
    for token in tokens:
        parser.feed_token(token)
    accepted = parser.accepts() - {"BROKEN"}
    return {kind for kind, name in grammar().terminals.items() if name in accepted}


def _interpolated(token: Token, lines: list[str], depth: int) -> Token:
    raw = token.text[1:-1]
    template = Template(
        token.type, token.kind, token.text, *token.place, token.index, token.starts_line
    )
    template.pieces, template.holes, template.formats = [], [], []
    position = 0
    while piece := _PLAIN_PIECE.match(raw, position):
        template.pieces.append(piece[0])
        if piece.end() == len(raw):
            break
        start = piece.end() + 1
        brace = Place(token.line, token.column + start)
        inside, end = _hole_at(raw, start, brace)
        origin = Place(brace.line, brace.column + 1)
        hole = value_tree(Piece(inside, "hole", lines, origin=origin, depth=depth), Trivia())
        ending = _FORMAT.match(raw, end)
        if not ending:
            message = "the format after `:` must be plain text up to a `}`, as in `{t:.1f}`"
            raise ParseError(brace, message)
        template.holes.append(hole.children[0])
        template.formats.append(ending[1] or "")
        position = ending.end()
    if template.holes:
        return template
    token.type = token.kind = "STRING"
    return token


def _hole_at(raw: str, start: int, brace: Place) -> tuple[str, int]:
    """The text of a value between braces, and where it ends."""
    end, has_quotes = end_of_hole(raw, start)
    if end is None:
        raise ParseError(
            brace, f"this `{{` in a string is never closed; close it, or {_BRACE_ADVICE}"
        )
    if raw[end] in "#;":
        message = f"`{raw[end]}` cannot stand between a string's braces; {_BRACE_ADVICE}"
        raise ParseError(brace, message)
    inside = raw[start:end]
    if not inside.strip():
        raise ParseError(brace, f"put a value between the braces, or {_BRACE_ADVICE}")
    if not has_quotes:
        inside = inside.replace("\\\\", "\0").replace('\\"', '"').replace("\0", "\\")
    return inside, end

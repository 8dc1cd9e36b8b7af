"""What each stretch of a text is, for colouring it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from wireplay.authoring.text.keywords import marked_words
from wireplay.authoring.text.lexing import Lexer
from wireplay.authoring.text.navigation import mentions
from wireplay.authoring.text.spans import Span
from wireplay.authoring.text.subjects import Role
from wireplay.project.files import suffix_of
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError

LITERALS = ("string", "number", "comment")


class Highlight(NamedTuple):
    """`kind` is a `Role`, or one of `LITERALS`."""

    span: Span
    kind: str
    is_declaration: bool = False


def highlights(project: Project, key: str) -> Iterator[Highlight]:
    """In the order of the text, and never overlapping."""
    try:
        text, is_graph = project.files.text(key), suffix_of(key) == ".graph"
    except GraphError:
        return
    named = {each.span: each.subject for each in mentions(project, key)}
    lines, line, line_start = text.split("\n"), 1, 0
    keywords: set[int] | None = None
    for piece in Lexer(text, is_graph).pieces():
        span = Span(line, piece.start - line_start + 1, len(piece.text))
        if piece.kind == "newline":
            line, line_start, keywords = line + 1, piece.end, None
        elif piece.kind in LITERALS and piece.text:
            yield Highlight(span, piece.kind)
        elif subject := named.get(span):
            yield Highlight(span, subject.role, subject.home == (key, span))
        elif piece.kind == "word":
            if keywords is None:
                marked = marked_words(lines[line - 1], is_graph)
                keywords = {column + 1 for column, _, is_ours in marked if is_ours}
            if span.column in keywords:
                yield Highlight(span, Role.KEYWORD)

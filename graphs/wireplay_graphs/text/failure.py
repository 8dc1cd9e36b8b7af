"""Where the parser stopped, and the text around that place."""

from __future__ import annotations

from dataclasses import dataclass

from wireplay_graphs.text.scanner import TOKEN
from wireplay_graphs.text.trees import Token


@dataclass(slots=True)
class Failure:
    """Where the parser stopped. `brackets` are those still open, and `goal` is what it read."""

    token: Token
    previous: Token | None
    expected: set[str]
    brackets: list[Token]
    lines: list[str]
    goal: str
    branches: Token | None = None  # the innermost `{`, if it opens a call's branches

    @property
    def line(self) -> str:
        return self.lines[self.token.line - 1]

    @property
    def before(self) -> str:
        return self.line[: self.token.column - 1]

    @property
    def rest(self) -> str:
        return self.line[self.token.column - 1 :]

    @property
    def is_scene(self) -> bool:
        return self.goal in ("document", "lone_value")


def tokens_up_to(failure: Failure) -> list[Token]:
    """The last few tokens of the failing line, as far as the one that failed."""
    stop = failure.token.column - 1 + len(failure.token.text)
    start = 0 if stop < 1000 else failure.token.column - 1
    tokens = []
    for found in TOKEN.finditer(failure.line, start, stop):
        kind = found.lastgroup or ""
        if kind != "end":
            tokens.append(
                Token(kind, kind, found[kind], failure.token.line, found.start(kind) + 1, 0, False)
            )
    return tokens


def quoted(token: Token) -> str:
    return f"`{token.text[:40]}{'...' if len(token.text) > 40 else ''}`"

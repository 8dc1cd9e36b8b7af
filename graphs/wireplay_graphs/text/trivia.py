"""Comments and blank lines, filed by token until the thing that they belong to claims them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, NamedTuple

from wireplay_graphs.model import Comments
from wireplay_graphs.text.syntax import Syntax

if TYPE_CHECKING:
    from wireplay_graphs.text.trees import Token


class EntryLayout(NamedTuple):
    on_new_line: bool
    comments: Comments | None


class ListLayout(NamedTuple):
    """How the entries between two brackets were laid out."""

    entries: list[EntryLayout]
    on_many_lines: bool
    below: list[str]


class Trivia:
    """Each comment is handed out once. `sweep` collects those that nothing claimed."""

    def __init__(self) -> None:
        self._above: dict[int, list[str]] = {}
        self._beside: dict[int, tuple[str, int]] = {}
        self._commented: list[int] = []

    def file_above(self, index: int, text: str) -> None:
        lines = self._above.setdefault(index, [])
        if text:
            self._commented.append(index)
        if text or not lines or lines[-1]:
            lines.append(text)

    def file_beside(self, index: int, text: str, column: int) -> None:
        self._beside[index] = (text, column)
        self._commented.append(index)

    def above(self, token: Token, *, is_first: bool = False) -> list[str]:
        lines = self._above.pop(token.index, [])
        return lines[1:] if is_first and lines and not lines[0] else lines

    def below(self, closer: Token, *, is_first: bool = False) -> list[str]:
        lines = self.above(closer, is_first=is_first)
        return lines[:-1] if lines and not lines[-1] else lines

    def beside(self, token: Token, comments: Comments | None = None) -> Comments | None:
        """`comments`, with the one that ends this token's line."""
        if token.index in self._beside:
            comments = comments or Comments()
            comments.beside, comments.column = self._beside.pop(token.index)
        return comments

    def lower(self, token: Token) -> None:
        """Move the comment beside a token onto a line of its own, above the next token."""
        if token.index in self._beside:
            self._above.setdefault(token.index + 1, []).insert(0, self._beside.pop(token.index)[0])

    def header(self, first: Token) -> list[str]:
        """The comments that open a file, if a blank line parts them from what follows."""
        lines = self.above(first, is_first=True)
        cut = max((number + 1 for number, text in enumerate(lines) if not text), default=0)
        self._above[first.index] = lines[cut:]
        return lines[: max(cut - 1, 0)]

    def around(
        self, item: Syntax, *, is_first: bool = False, comments: Comments | None = None
    ) -> Comments | None:
        """`comments`, with those above an item and beside its end."""
        if above := self.above(item.first, is_first=is_first):
            comments = comments or Comments()
            comments.above = above
        return self.beside(item.last, comments)

    def sweep(self, item: Syntax, comments: Comments | None) -> Comments | None:
        """`comments`, with every unclaimed one inside an item added above it."""
        first, last = item.first.index, item.last.index
        start, stop = bisect_left(self._commented, first), bisect_right(self._commented, last)
        for index in self._commented[start:stop]:
            found = [text for text in self._above.pop(index, ()) if text]
            if index in self._beside:
                found.append(self._beside.pop(index)[0])
            if found:
                comments = comments or Comments()
                comments.above += found
        return comments

    def layout(self, brackets: Syntax) -> ListLayout:
        """Claim the comments of a list whose first and last children are its brackets."""
        items = brackets.children[1:-1]
        if brackets.first.line == brackets.last.line:
            return ListLayout([EntryLayout(False, None)] * len(items), False, [])
        self.lower(brackets.first)
        comments = [self.around(item, is_first=item is items[0]) for item in items]
        breaks = [item.first.starts_line for item in items]
        below = self.below(brackets.last, is_first=not items)
        if not items:
            return ListLayout([], False, below)
        if below or (comments[-1] and comments[-1].beside):
            breaks[0] = True
        one_to_a_line = all(breaks)
        entries = [
            EntryLayout(starts_line and not one_to_a_line, found)
            for starts_line, found in zip(breaks, comments, strict=True)
        ]
        return ListLayout(entries, one_to_a_line, below)


def with_below(comments: Comments | None, below: list[str]) -> Comments | None:
    if below:
        comments = comments or Comments()
        comments.below = below
    return comments


def with_closing(comments: Comments | None, closing: list[str]) -> Comments | None:
    if closing:
        comments = comments or Comments()
        comments.closing = closing
    return comments

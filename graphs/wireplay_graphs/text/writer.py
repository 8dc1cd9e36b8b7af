"""Lines of output with their comments: the layout that graphs and scenes share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from wireplay_graphs.model import Comments
from wireplay_graphs.text.syntax import Steps

_INDENT = "    "


class ListItem(Protocol):
    """Something that stands between brackets, such as an argument."""

    @property
    def on_new_line(self) -> bool: ...

    @property
    def comments(self) -> Comments | None: ...


@dataclass(slots=True)
class _Line:
    indent: int
    code: list[str] = field(default_factory=list)
    comment: str = ""
    column: int = 0

    def __str__(self) -> str:
        code = "".join(self.code)
        if code and self.comment:
            # The author's column stays put, so changing one value never moves its neighbours.
            code = f"{code}  ".ljust(self.column)
        return _INDENT * self.indent + code + self.comment if code or self.comment else ""


class Writer:
    """A flat writer keeps an expression on one line and collects its comments in `left_out`."""

    def __init__(self, *, is_flat: bool = False) -> None:
        self.is_flat = is_flat
        self.left_out: list[str] = []
        self._lines: list[_Line] = [_Line(0)] if is_flat else []

    def text(self) -> str:
        if self.is_flat:
            return str(self._lines[0])
        return "".join(f"{line}\n" for line in self._lines)

    @property
    def indent(self) -> int:
        return self._lines[-1].indent

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def write(self, code: str) -> None:
        self._lines[-1].code.append(code)

    def new_line(self, indent: int, comments: Comments | None = None, first: bool = False) -> None:
        """Start a line, after the comments above it. No blank line opens a block."""
        if comments:
            self._own_lines(comments.above, indent, first)
        self._lines.append(_Line(indent))

    def header(self, texts: Sequence[str], *, is_followed: bool) -> None:
        """The comments that open a file. A blank line parts them from its first item."""
        self.below(texts, 0)
        if is_followed and self._lines:
            self._lines.append(_Line(0))

    def below(self, texts: Sequence[str], indent: int, first: bool = False) -> None:
        """The comments that end a block. No blank line closes one."""
        end = max((number + 1 for number, text in enumerate(texts) if text), default=0)
        self._own_lines(texts[:end], indent, first)

    def beside(self, comments: Comments | None) -> None:
        if not comments or not comments.beside:
            return
        line, texts = self._lines[-1], _comment_lines(comments.beside)
        if self.is_flat or line.comment or len(texts) > 1:
            self.hoist(texts)
        else:
            line.comment, line.column = texts[0], comments.column

    def hoist(self, texts: Iterable[str]) -> None:
        """Put comments that have no place of their own above the current line."""
        lines = [line for text in texts if text for line in _comment_lines(text)]
        if self.is_flat:
            self.left_out += lines
        else:
            self._lines[-1:-1] = [_Line(self.indent, comment=line) for line in lines]

    def close(self, opened: int, indent: int, *, items: int, joined_by: str | None) -> bool:
        """Write the `}` of a block whose `{` was written when `line_count` was `opened`.

        With `joined_by`, the block becomes one line if its items allow. Says whether it did.
        """
        body = self._lines[opened:]
        if joined_by is None or len(body) != items or any(line.comment for line in body):
            self.new_line(indent)
            self.write("}")
            return False
        del self._lines[opened:]
        inside = joined_by.join("".join(line.code) for line in body)
        self.write(f" {inside} }}" if inside else " }")
        return True

    def entries(
        self,
        brackets: tuple[str, str],
        entries: Sequence[ListItem],
        write_entry: Callable[[int, int], Steps],
        *,
        on_many_lines: bool = False,
        below: Sequence[str] = (),
        line_end: str = ",",
    ) -> Steps:
        """A list in brackets. `write_entry` gets an entry's number and the indent for a break."""
        opener, closer = brackets
        indent = self.indent
        breaks = [False] * len(entries)
        if self.is_flat:
            self.hoist(below)
        else:
            breaks = _breaks(entries, on_many_lines, any(below))
        hangs = breaks[0] if entries else any(below) and not self.is_flat
        self.write(opener.rstrip() if hangs else opener if entries else opener[0])
        for number, entry in enumerate(entries):
            if breaks[number]:
                self.new_line(indent + 1, entry.comments, number == 0)
            elif entry.comments:
                self.hoist(entry.comments.above)
            yield write_entry(number, indent + 1)
            if number + 1 < len(entries):
                self.write(line_end if breaks[number + 1] else ", ")
            elif hangs:
                self.write(line_end)
            self.beside(entry.comments)
        if hangs:
            self.below(below, indent + 1, not entries)
            self.new_line(indent)
        self.write(closer.lstrip() if hangs else closer)

    def _own_lines(self, texts: Sequence[str], indent: int, first: bool) -> None:
        after_blank = (
            first or not self._lines or not (self._lines[-1].code or self._lines[-1].comment)
        )
        for text in texts:
            if text:
                self._lines += [_Line(indent, comment=line) for line in _comment_lines(text)]
            elif not after_blank:
                self._lines.append(_Line(0))
            after_blank = not text


def _breaks(entries: Sequence[ListItem], on_many_lines: bool, has_below: bool) -> list[bool]:
    """Which entries start a line: those that did, and those that a comment forces to."""
    breaks = []
    after_comment = False
    for entry in entries:
        comments = entry.comments
        has_above = bool(comments and comments.above)
        breaks.append(on_many_lines or entry.on_new_line or after_comment or has_above)
        after_comment = bool(comments and comments.beside)
    if breaks and (after_comment or has_below):
        breaks[0] = True
    return breaks


def _comment_lines(text: str) -> list[str]:
    """A comment typed in the editor may lack its `#` or span lines; it must never become code."""
    lines = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(line if line.startswith("#") else f"# {line}").rstrip() for line in lines]

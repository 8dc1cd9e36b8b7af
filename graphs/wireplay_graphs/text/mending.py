"""A text from which broken parts are blanked, and guesses at how far such a part reaches.

Brackets cannot be trusted near a syntax error, so the guesses also go by indentation.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from wireplay_graphs.problems import Place
from wireplay_graphs.text.scanner import GAP, without_strings_and_comments
from wireplay_graphs.text.syntax import DECLARATION_WORDS, MODIFIERS, OPERATOR_WORDS

_GRAPH_HEADING = (
    rf"(?:(?:{'|'.join(sorted(MODIFIERS))})[ \t]+)?(?:{'|'.join(sorted(DECLARATION_WORDS))})"
    rf'[ \t]+(?!(?:{"|".join(sorted(OPERATOR_WORDS))})\b)["\w]|loose[ \t]*\{{'
)
_SCENE_HEADING = r'object[ \t]+["\w]|scene[ \t]*\{'
_CODE_LINE = re.compile(r"^([ \t]*+)([^\n]+)", re.MULTILINE)
# No statement starts so, and nor does a comment or a conflict of another kind.
_GOES_ON = re.compile(r"[-+*%&|^,.:=<>()\[\]{](?![<=>|]{6})|/(?![/*])|else\b")
_ELSE = re.compile(r"\s*else\b")
_STRUCTURE = re.compile(r"[()\[\]{};\n]")
_OPENERS = {")": "(", "]": "[", "}": "{"}


class MendedText:
    """Everything keeps its place. Positions are offsets into `text`, and into `code` alike."""

    def __init__(self, text: str, *, is_scene: bool) -> None:
        self.text = text
        self.code = without_strings_and_comments(text)
        self.unread: dict[Place, str] = {}  # what stood at each gap
        self._original = text.split("\n")
        heading = _SCENE_HEADING if is_scene else _GRAPH_HEADING
        self._heading = re.compile(heading)
        self._heading_line = re.compile(rf"^([ \t]*+)(?:{heading})", re.MULTILINE)
        self._find_lines()

    def _find_lines(self) -> None:
        self.lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, place: Place) -> int:
        return self._starts[place.line - 1] + place.column - 1

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(line, offset - self._starts[line - 1] + 1)

    def line_end(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset)] - 1

    def code_end(self, start: int, end: int) -> int:
        """`end`, without the comments and blank lines before it."""
        return start + len(self.code[start:end].rstrip(" \t\n"))

    def indent(self, place: Place) -> int | None:
        """None unless the place is the first thing on its line."""
        before = self.lines[place.line - 1][: place.column - 1]
        return None if before.strip(" \t") else _width(before)

    def line_indent(self, place: Place) -> int:
        line = self.lines[place.line - 1]
        return _width(line[: len(line) - len(line.lstrip(" \t"))])

    def is_indented_under(self, place: Place, brace: Place) -> bool:
        return (self.indent(place) or 0) > self.line_indent(brace)

    def is_heading(self, offset: int) -> bool:
        return self._heading.match(self.code, offset) is not None

    def braces(self, start: int, end: int) -> int:
        """How many more are opened than closed."""
        return self.code.count("{", start, end) - self.code.count("}", start, end)

    def declaration_end(self, offset: int, indent: int) -> int:
        """The end of the line before the next heading that is indented no further."""
        headings = self._heading_line.finditer(self.code, self.line_end(offset))
        return next((it.start() - 1 for it in headings if _width(it[1]) <= indent), len(self.code))

    def entry_ends(self, start: int, error: int, limit: int) -> list[int]:
        """Where a statement or the like that holds an error may end, the likeliest first."""
        by_brackets, is_clean = self._end_by_brackets(start, error, limit)
        ends = [] if by_brackets is None else [by_brackets]
        if (indent := self.indent(self.place(start))) is not None:
            by_layout = self._end_by_layout(start, indent, limit)
            is_surer = (
                ends and is_clean and (ends[0] > by_layout or self.code.startswith(";", ends[0]))
            )
            ends.insert(1 if is_surer else 0, by_layout)
        return [end for end in (self.code_end(start, end) for end in ends) if end > start]

    def _end_by_layout(self, start: int, indent: int, limit: int) -> int:
        end = self.line_end(start)
        for line in _CODE_LINE.finditer(self.code, end, limit):
            closes = line[2][0] == "}"
            if _width(line[1]) + closes <= indent and not _GOES_ON.match(line[2]):
                break
            end = line.end()
        return end

    def _end_by_brackets(self, start: int, error: int, limit: int) -> tuple[int | None, bool]:
        """The end, if its braces match, and whether all its brackets do."""
        opened, is_clean = list[str](), True
        for found in _STRUCTURE.finditer(self.code, start, limit):
            sign, at = found[0], found.start()
            if sign in "([{":
                opened.append(sign)
            elif sign in ";\n":
                if not opened and at >= error and not _ELSE.match(self.code, at):
                    return at, is_clean
            elif opened and opened[-1] == _OPENERS[sign]:
                opened.pop()
            elif sign != "}":
                is_clean = False
            else:
                while opened and opened[-1] != "{":
                    opened.pop()
                    is_clean = False
                if not opened:
                    return at, is_clean
                opened.pop()
        return None if "{" in opened else limit, is_clean and not opened

    def odd_brace(self, start: int, end: int) -> Place | None:
        """The first brace of a declaration that its indentation belies.

        That is a `{` which is still open where the lines have left it, or a `}` that comes early.
        """
        opened: list[tuple[int, int]] = []  # each one's offset, and the indent of its statement
        lines = list(_CODE_LINE.finditer(self.code, self._starts[self.place(start).line - 1], end))
        if len(lines) < 2 or _width(lines[1][1]) <= _width(lines[0][1]):
            return None
        indent = brackets = 0
        for line in lines:
            width, code = _width(line[1]), line[2]
            if opened and width < opened[-1][1] + (code[0] != "}"):
                return self.place(opened[-1][0])
            if opened and code[0] == "}" and width > opened[-1][1]:
                return self.place(line.start(2))
            indent = indent if brackets > 0 else width
            for found in _STRUCTURE.finditer(code):
                brackets += (found[0] in "([") - (found[0] in ")]")
                if found[0] == "{":
                    opened.append((line.start(2) + found.start(), indent))
                elif found[0] == "}" and opened:
                    opened.pop()
        return None

    def blank(self, start: int, end: int, filler: str = "") -> None:
        """Only at the end of a line may the filler be longer than what it replaces."""
        if filler.startswith(GAP):
            first, last = self.place(start), self.place(end)
            lines = self._original[first.line - 1 : last.line]
            lines[-1] = lines[-1][: last.column - 1]
            self.unread[first] = "\n".join(lines)[first.column - 1 :]
        head, *rest = (" " * len(line) for line in self.text[start:end].split("\n"))
        blanks = "\n".join([filler + head[len(filler) :], *rest])
        self.text = self.text[:start] + blanks + self.text[end:]
        self.code = self.code[:start] + blanks + self.code[end:]
        self._find_lines()


def _width(indent: str) -> int:
    return len(indent.expandtabs(4))

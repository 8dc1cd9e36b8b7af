"""Finds every syntax error of a file, and makes of it a text that parses.

The interactive parser is copied at the start of each *entry*: a declaration, a statement
or a part of a scene. When it fails, the entry's text gives way to a gap, which the grammar takes as
BROKEN, and the copy goes on from there. If braces do not match, the rest of the declaration goes.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from lark import UnexpectedToken

from wireplay_graphs.problems import Code, Place
from wireplay_graphs.text.diagnosis import MERGE_MARKER, explain, never_closed
from wireplay_graphs.text.failure import Failure
from wireplay_graphs.text.mending import MendedText
from wireplay_graphs.text.parsing import Piece, expected_after, new_parser, tokens_and_end
from wireplay_graphs.text.scanner import GAP
from wireplay_graphs.text.syntax import END, ParseError
from wireplay_graphs.text.trees import Token
from wireplay_graphs.text.trivia import Trivia

if TYPE_CHECKING:
    from lark.parsers.lalr_interactive_parser import InteractiveParser

MOST_ERRORS = 50
_HAS_STATEMENTS = re.compile(r"(?:(?:server|client)\s+)?(?:on|func|for|while)\b")
_CONFLICT = re.compile(r"(<{7}.*)\n(?>(?s:.*?)^(?=={7}|\|{7}))((?s:.*?)^>{7}.*)", re.MULTILINE)


class Fault(NamedTuple):
    """Damage to the declaration that `place` is in."""

    place: Place
    mistake: ParseError | None
    shapeless_from: Place | None = None  # the first declaration whose blocks are now a guess


class _Block(NamedTuple):
    """Braces that hold entries, or branches. `owner` is the entry that they are part of."""

    brace: Token
    owner: _Entry
    holds_statements: bool
    holds_branches: bool


@dataclass(slots=True)
class _Entry:
    start: Place
    parser: InteractiveParser  # as it was before the first token
    blocks: tuple[_Block, ...]  # those around it, from the outside in
    heading: Token | None = None  # its first token or its latest `else if`, until a block follows

    @property
    def declaration(self) -> _Entry:
        return self.blocks[0].owner if self.blocks else self


class _Stop(NamedTuple):
    """Where reading failed. `token` is what the parser refused, or None if the scanner gave up."""

    mistake: ParseError
    entry: _Entry
    blocks: tuple[_Block, ...] = ()  # those that were open
    token: Token | None = None
    brackets: tuple[Token, ...] = ()  # all that were open
    could_close: bool = False  # a `}` would have been taken instead
    earlier: _Entry | None = None  # the entry before `entry`


class Recovery:
    def __init__(self, text: str, goal: str) -> None:
        self.faults: list[Fault] = []
        self._goal = goal
        self._text = MendedText(text, is_scene=goal == "document")
        self._failed_at: set[Place] = set()
        # The last declaration that is not indented further than the one before it.
        self._outermost: tuple[Place, int] | None = None

    def mended(self) -> tuple[str, dict[Place, str]]:
        """A text with no syntax error, and what stood at each of its gaps."""
        text, entry, rounds = self._text, _Entry(Place(1, 1), new_parser(self._goal), ()), 0
        while stop := self._read_from(entry):
            if (rounds := rounds + 1) <= MOST_ERRORS:
                entry = self._mend(stop)
                continue
            entry = stop.entry.declaration
            message = f"reading stops here, after {MOST_ERRORS} syntax errors; mend those first"
            mistake = ParseError(stop.mistake.place, message, Code.LIMIT)
            self.faults.append(Fault(entry.start, mistake, entry.start))
            text.blank(text.offset(entry.start), len(text.text), GAP)
        return text.text, text.unread

    def _read_from(self, entry: _Entry) -> _Stop | None:
        """Parses on from an entry, keeping track of the current one. None if the rest parses."""
        text, in_strings = self._text, list[ParseError]()
        piece = Piece(
            text.text[text.offset(entry.start) :], self._goal, text.lines, {}, entry.start
        )

        def finish(token: Token, depth: int) -> Token:
            try:
                return piece.finish(token, depth)
            except ParseError as mistake:
                in_strings.append(mistake)
                token.type = "BAD"
                return token

        scanner, parser = piece.scanner(Trivia(), finish), entry.parser.copy(deepcopy_values=False)
        blocks, brackets = entry.blocks, scanner.brackets
        brackets += [block.brace for block in blocks]
        copied, fed, previous, may_start = entry.parser, list[Token](), None, True
        earlier = None
        try:
            for token in tokens_and_end(scanner, parser):
                kind = token.kind
                is_inert = kind in ("SEP", ",", END) or (
                    blocks and (kind == "}" or blocks[-1].holds_branches)
                )
                if may_start and not is_inert:
                    earlier = entry if previous is not None else None
                    entry = self._begin(token, parser, blocks)
                    copied, fed = entry.parser, []
                parser.feed_token(token)
                fed.append(token)
                may_start = len(brackets) == len(blocks) and (
                    kind == "SEP" or (kind == "," and self._goal == "document")
                )
                # What the parser would take next tells a block from a map or a list of fields.
                if kind == "{" and {"BROKEN", "ELSE"} & (choices := parser.choices()).keys():
                    holds = "LET" in choices, "ELSE" in choices
                    blocks, may_start = (*blocks, _Block(token, entry, *holds)), True
                    entry.heading = None
                elif kind == "}" and len(brackets) == len(blocks):
                    entry, blocks = blocks[-1].owner, blocks[:-1]
                    may_start = not blocks or not blocks[-1].holds_statements
                elif kind == "if" and fed[-2:-1] and fed[-2].kind == "else" and not entry.heading:
                    entry.heading = token
                previous = token
        except ParseError as mistake:
            return _Stop(mistake, entry)
        except UnexpectedToken:
            expected = expected_after(copied, fed)
            failure = Failure(token, previous, expected, brackets, text.lines, self._goal)
            braces = [bracket for bracket in brackets if bracket.kind == "{"]
            if blocks and blocks[-1].holds_branches and braces[-1] is blocks[-1].brace:
                failure.branches = braces[-1]
            could_close = "}" in expected and len(brackets) == len(blocks)
            found = in_strings[0] if in_strings else explain(failure)
            return _Stop(found, entry, blocks, token, tuple(brackets), could_close, earlier)
        return None

    def _begin(self, token: Token, parser: InteractiveParser, blocks: tuple[_Block, ...]) -> _Entry:
        text, (line, column) = self._text, token.place
        # A bad letter's token stands at that letter, which may be in the middle of a word.
        while token.kind == "BAD" and column > 1:
            if not f"a{text.lines[line - 1][column - 2]}".isidentifier():
                break
            column -= 1
        start = Place(line, column)
        indent = text.indent(start) if not blocks and text.is_heading(text.offset(start)) else None
        if indent is not None and (self._outermost is None or indent <= self._outermost[1]):
            self._outermost = start, indent
        return _Entry(start, parser.copy(deepcopy_values=False), blocks, token)

    def _mend(self, stop: _Stop) -> _Entry:
        """Notes the fault and changes the text. Gives the entry to go on from."""
        text, entry, declaration = self._text, stop.entry, stop.entry.declaration
        top, start = text.offset(declaration.start), text.offset(entry.start)
        own_indent = text.indent(declaration.start) if text.is_heading(top) else 0
        indent = max(self._outermost[1] if self._outermost else 0, own_indent or 0)
        failed_at = stop.token.place if stop.token is not None else stop.mistake.place
        mistake = None if failed_at in self._failed_at else stop.mistake
        self._failed_at.add(failed_at)
        error, limit = text.offset(failed_at), text.declaration_end(top, indent)
        if stop.token is None:
            self.faults.append(Fault(declaration.start, mistake, declaration.start))
            text.blank(top, text.code_end(top, text.declaration_end(error, indent)), GAP)
            return declaration
        if self._drop_foreign_text(stop.mistake):
            # The entry may have gone with it, and no line end may come before a `}`.
            return entry if start < text.offset(stop.mistake.place) else stop.earlier or declaration
        # An error in the next declaration only follows from a bracket that this one left open.
        left_open = [it for it in stop.brackets if text.offset(it.place) < limit]
        if mistake and left_open and start < limit < text.offset(mistake.place):
            mistake = never_closed(left_open[-1].kind, left_open[-1].place)
        # Text with too many `}` is the rest of the declaration above, which one of them ended.
        is_left_over = not entry.blocks and not text.is_heading(top) and text.braces(top, limit) < 0
        if not is_left_over and (
            self._skip_heading(entry, error) or self._skip_entry(stop, error, limit, indent)
        ):
            self.faults.append(Fault(declaration.start, mistake))
            return entry
        first = self._outermost[0] if is_left_over and self._outermost else declaration.start
        if mistake:
            mistake = self._odd_brace(text.offset(first), error, limit) or mistake
        self.faults.append(Fault(declaration.start, mistake, first))
        end = text.code_end(top, limit)  # the comments after it are the next declaration's
        if start > limit or (stop.could_close and (error >= limit or stop.token.kind == END)):
            text.blank(end, text.line_end(end), "}" * text.braces(top, limit))
        else:
            text.blank(start, text.line_end(end), GAP + "}" * len(entry.blocks))
        return declaration

    def _odd_brace(self, start: int, error: int, limit: int) -> ParseError | None:
        """The parser stops long after a brace that is missing or is one too many."""
        text = self._text
        brace, surplus = (
            text.odd_brace(start, min(limit, text.line_end(error))),
            text.braces(start, limit),
        )
        if brace and surplus > 0 and text.code[text.offset(brace)] == "{":
            return never_closed("{", brace)
        if brace and surplus < 0 and text.code[text.offset(brace)] == "}":
            return ParseError(
                brace, "this `}` ends a block too early; remove it, or add the `{` that it closes"
            )
        return None

    def _drop_foreign_text(self, mistake: ParseError) -> bool:
        """A merge conflict or a `/* */` comment is one error. Of a conflict, our side is read."""
        text, start = self._text, self._text.offset(mistake.place)
        is_marker = mistake.place.column == 1 and MERGE_MARKER.match(text.text, start)
        if is_marker and (conflict := _CONFLICT.match(text.text, start)):
            spans = [conflict.span(1), conflict.span(2)]
        elif text.text.startswith("/*", start) and (end := text.text.find("*/", start + 2)) >= 0:
            spans = [(start, end + 2)]
        else:
            return False
        for span in spans:
            self.faults.append(Fault(text.place(span[0]), mistake if span is spans[0] else None))
            text.blank(*span)
        return True

    def _skip_heading(self, entry: _Entry, error: int) -> bool:
        """Blanks only what comes before a `{` that ends the line, if statements follow it."""
        text = self._text
        if entry.heading is None or self._goal != "graph":
            return False
        start = text.offset(entry.heading.place)
        brace = text.code_end(start, text.line_end(start)) - 1
        if entry.heading.kind == "if":
            start += len("if")
        elif not _HAS_STATEMENTS.match(text.code, start):
            return False
        if entry.heading.kind == "NAME" or error <= text.offset(entry.start):
            return False  # it cannot stand here at all
        if not re.fullmatch(rf"[^{{}}{GAP}]+\{{", text.code[start : brace + 1]):
            return False
        text.blank(start, brace, GAP)
        return True

    def _skip_entry(self, stop: _Stop, error: int, limit: int, indent: int) -> bool:
        """Blanks the entry, if what is left of its declaration then looks whole."""
        text, entry, token = self._text, stop.entry, stop.token
        assert token is not None
        start, depth = text.offset(entry.start), len(entry.blocks)
        if stop.could_close and token.kind == END:
            return False
        ends = text.entry_ends(start, error, text.declaration_end(start, indent))
        ends = [end for end in ends if end > error or text.text[start] != GAP]
        # Where nothing is indented, a line that looks like a heading may be inside a block.
        heading = entry.declaration.start
        is_flat = entry.start.line > heading.line and text.line_indent(entry.start) <= indent
        fitting = [
            end
            for end in ends
            if (end <= limit and depth + text.braces(end, limit) == 0)
            or (is_flat and depth + text.braces(end, len(text.code)) == 0)
        ]
        if not fitting and ends and depth and start < limit and not text.is_heading(start):
            # Its own braces match, so the one that is missing is another mistake.
            written, block = text.text[start : ends[0]], entry.blocks[-1]
            is_plain = block.holds_statements or self._goal == "document"
            is_plain &= len(stop.blocks) == depth and token.kind not in ("else", "{", "}", END)
            places = (entry.start, token.place) if token.starts_line else (entry.start,)
            if is_plain and all(text.is_indented_under(it, block.brace.place) for it in places):
                fitting = ends if written.count("{") == written.count("}") else []
        if fitting:
            text.blank(start, fitting[0], GAP)
        return bool(fitting)

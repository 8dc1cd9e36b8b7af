"""Splits text into tokens, asking the parser which of a word's meanings it can take."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping

from wireplay_graphs.problems import Code, Place
from wireplay_graphs.text.syntax import (
    CONSTANTS,
    END,
    MAX_DEPTH,
    OPERATOR_WORDS,
    RESERVED,
    ParseError,
)
from wireplay_graphs.text.templates import NestedTooDeep, end_of_string
from wireplay_graphs.text.trees import Token
from wireplay_graphs.text.trivia import Trivia

GAP = "\0"  # marks where recovery has blanked some text; no file may hold this character
_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
_EXPONENT = rf"[eE][-+]?{_DIGITS}"
_LETTER = r"(?:[A-Za-z_]|[^\x00-\x7f])"
_WORD = rf"{_LETTER}[^\x00-/:-@\[-^`{{-\x7f]*+"
_NUMBER = (
    r"0[xX](?:_?[0-9a-fA-F])++|0[bB](?:_?[01])++|0[oO](?:_?[0-7])++"
    rf"|(?:{_DIGITS}(?:\.(?:{_DIGITS}|(?={_EXPONENT})|(?![A-Za-z_.])))?|\.{_DIGITS})(?:{_EXPONENT})?"
)
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
TOKEN = re.compile(
    rf"[ \t]*+(?:(?P<word>{_WORD})|(?P<NUMBER>(?>{_NUMBER})(?![A-Za-z0-9_]))"
    r"|(?P<sign>(?:\*\*|//|<<|>>|[+*/%<>=!&|^])=|-[=>]|\*\*|//|<<|>>|&(?!&)|\|(?!\|)|~(?!=)"
    r"|[-+*/%<>=:,;^()\[\]{}]|\.(?![0-9]))"
    rf"|(?P<newline>\n)|(?P<STRING>{_STRING})|(?P<comment>#.*)"
    rf"|(?P<BROKEN>{GAP})|(?P<BAD>\.?[0-9][\w.]*|.)|(?P<end>\Z))"
)
_BEFORE_EQUALS = re.compile(r"[ \t]*=(?!=)")
_BEFORE_CALL = re.compile(rf'[ \t]+(?:({_WORD})|[(\["0-9])')
_JOINS_LINES_AFTER = frozenset({"{", ",", END})
_JOINS_LINES_BEFORE = frozenset({"}", ",", "else"})
_UNFINISHED = frozenset({"TEMPLATE", "BROKEN"})
_BLANK_LINES = re.compile(r"(?:[ \t]*+\n)++")


class Scanner:
    """Scans `text`, which starts at `origin` inside `depth` brackets.

    `finish` is given each TEMPLATE and BROKEN token with its depth, to fill in what it holds.
    """

    def __init__(
        self,
        text: str,
        trivia: Trivia,
        finish: Callable[[Token, int], Token],
        *,
        is_scene: bool,
        origin: Place,
        depth: int = 0,
    ) -> None:
        self._finish = finish
        self._text = text
        self._trivia = trivia
        self._reserved: Container[str] = CONSTANTS if is_scene else RESERVED
        self._origin = origin
        self._depth = depth
        self.brackets: list[Token] = []
        self.end = Token(END, END, "", *origin, 0, True)  # in its place once `tokens` has ended

    def tokens(
        self, terminals: Mapping[str, str], choices: Callable[[], Container[str]]
    ) -> Iterator[Token]:
        """`terminals` has lark's name for each kind, and `choices` the names that may come next."""
        source, brackets, reserved = self._text, self.brackets, self._reserved
        line, line_start = self._origin.line, 1 - self._origin.column
        index, position, last_line, previous = 0, 0, 0, END
        separator: Token | None = None
        while found := TOKEN.match(source, position):
            kind = found.lastgroup or ""
            text, position = found[kind], found.end()
            column = position - len(text) - line_start + 1
            if kind == "end":
                break
            if kind == "comment":
                code = source[max(line_start, 0) : found.start(kind)]
                self._comment(text.rstrip(), code, index, is_beside=last_line == line)
                continue
            if kind == "newline" or text == ";":
                if not brackets or brackets[-1].kind == "{":
                    separator = separator or Token("SEP", "SEP", text, line, column, index, False)
                elif text == ";":
                    yield Token("BAD", "BAD", text, line, column, index, False)
                if kind == "newline":
                    line += 1
                    if blank := _BLANK_LINES.match(source, position):
                        self._trivia.file_above(index, "")
                        line, position = line + blank[0].count("\n"), blank.end()
                    line_start = position
                continue
            if separator:
                is_label = text == "else" and _BEFORE_EQUALS.match(source, position)
                joins = text in _JOINS_LINES_BEFORE and not is_label
                if not joins and previous not in _JOINS_LINES_AFTER:
                    yield separator
                separator = None
            if kind == "sign":
                kind = text
            elif kind == "STRING" and "{" in text and "TEMPLATE" in choices():
                try:
                    position = end_of_string(source, found.start(kind)) or position
                except NestedTooDeep:
                    raise _too_deep("strings", Place(line, column)) from None
                kind, text = "TEMPLATE", source[found.start(kind) : position]
            elif kind == "word":
                if previous == ".":
                    kind = "NAME"
                elif _BEFORE_EQUALS.match(source, position) and "LABEL" in choices():
                    kind = "LABEL"
                elif text in reserved:
                    kind = text
                elif text in terminals and terminals[text] in choices():
                    kind = text if self._is_keyword(text, position) else "NAME"
                else:
                    kind = "NAME"
                if not text.isascii():
                    if text.isidentifier():
                        text = unicodedata.normalize("NFC", text)
                    else:
                        good = _length_of_name(text)
                        kind, text, column = "BAD", text[good], column + good
            token = Token(terminals[kind], kind, text, line, column, index, line != last_line)
            yield self._finish(token, self.depth) if kind in _UNFINISHED else token
            previous = kind
            if kind != ",":
                index, last_line = index + 1, line
            if kind in "([{":
                brackets.append(token)
                if self.depth > MAX_DEPTH:
                    raise _too_deep("blocks and brackets", token.place)
            elif kind in ")]}":
                brackets.pop()
        column = len(source) - line_start + 1
        place = separator.place if separator else Place(line, column)
        self.end = Token(END, END, "", *place, index, True)

    @property
    def depth(self) -> int:
        return self._depth + len(self.brackets)

    def _is_keyword(self, word: str, end: int) -> bool:
        """Whether a word that the parser would take as a keyword here is meant as one."""
        if word == "start":
            following = _BEFORE_CALL.match(self._text, end)
            return following is not None and following[1] not in OPERATOR_WORDS
        return word.islower()

    def _comment(self, text: str, code: str, index: int, *, is_beside: bool) -> None:
        if not is_beside:
            self._trivia.file_above(index, text)
            return
        code = code.lstrip().expandtabs(4)
        is_aligned = code.endswith("   ")
        self._trivia.file_beside(index - 1, text, len(code) if is_aligned else 0)


def without_strings_and_comments(text: str) -> str:
    """Each character keeps its place. A string becomes a run of quotes, and a comment spaces."""
    return re.sub(rf"{_STRING}?|#.*", lambda it: it[0][0].replace("#", " ") * len(it[0]), text)


def _too_deep(what: str, place: Place) -> ParseError:
    message = (
        f"{what} are nested more than {MAX_DEPTH} deep, which is the limit; "
        "move the inner part out and give it a name"
    )
    return ParseError(place, message, Code.LIMIT)


def _length_of_name(word: str) -> int:
    if not word[0].isidentifier():
        return 0
    return next(at for at, letter in enumerate(word) if not f"a{letter}".isidentifier())
